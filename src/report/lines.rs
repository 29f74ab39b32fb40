//! The formats with one line for each finding: an editor's, and GitHub's workflow commands.

use std::fmt::Write;
use std::path::Path;

use super::Report;
use crate::source::printable;

/// `path:line:column: severity[rule]: message`. A finding without a line points to the first.
pub fn short(report: &Report) -> String {
    let mut text = String::new();
    for diagnostic in &report.diagnostics {
        let location = &diagnostic.location;
        let name = match &location.path {
            // Editors do not expand `~`.
            Some(path) if location.name.starts_with('~') => path,
            _ if location.name.is_empty() => "ocdoctor",
            _ => &location.name,
        };
        let (line, column) = (location.line.unwrap_or(1), location.column.unwrap_or(1));
        let finding = format!(
            "{name}:{line}:{column}: {}[{}]: {}",
            diagnostic.severity.word(),
            diagnostic.rule,
            report.headline(diagnostic)
        );
        let _ = writeln!(text, "{}", printable(&finding));
    }
    text
}

/// Annotations whose paths start at `top`.
pub fn github(report: &Report, top: &Path) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut text = String::new();
    for diagnostic in &report.diagnostics {
        let location = &diagnostic.location;
        let mut properties = format!("title={}", diagnostic.rule);
        let mut message = report.headline(diagnostic);
        match location.within(top) {
            Some(file) => {
                let _ = write!(properties, ",file={}", property(&file));
                if let Some((line, column)) = location.line.zip(location.column) {
                    let _ = write!(properties, ",line={line},col={column}");
                }
            }
            None if location.name.is_empty() => {}
            None => message = format!("{}: {message}", location.position()),
        }
        let command = ["error", "warning", "notice"][diagnostic.severity as usize];
        let _ = writeln!(text, "::{command} {properties}::{}%0A{}", data(&message), data(&diagnostic.help));
    }
    text
}
