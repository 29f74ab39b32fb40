//! The report for a person at a terminal, and for pasting into a request for help.

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Report, Status};
use crate::host::{Host, path};
use crate::rules::Severity;
use crate::terminal::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, Terminal, YELLOW, fenced, markdown};
use crate::words;

pub fn write(report: &Report, page: &mut Page) {
    page.line(&report.assumption);
    if !report.areas.is_empty() {
        page.flow(PLAIN, &files(report), 2).gap();
    }
    for line in &report.areas {
        let (style, mark) = match line.status {
            Status::Ok => (GREEN, page.mark("✓", "+")),
            Status::Warning => (YELLOW, "!"),
            Status::Error => (RED, page.mark("✗", "x")),
            Status::NotChecked => (DIM, "-"),
        };
        page.cell(style, mark, 2).cell(BOLD, line.area.word(), 13).flow(PLAIN, &line.summary, 15);
    }
    findings(report, page);
    page.gap();
    if !report.not_checked.is_empty() {
        page.flow(DIM, &format!("Not checked: {}.", report.not_checked.join("; ")), 0);
    }
    page.flow(BOLD, &tally(report), 0);
}

fn files(report: &Report) -> String {
    let names = report.files.iter().map(|file| format!("{}{}", file.name, if file.used { "" } else { " (unusable)" }));
    match report.files.len() {
        0 => "Found no config file.".to_owned(),
        _ => format!("Read {}.", names.collect::<Vec<_>>().join(", ")),
    }
}

pub fn tally(report: &Report) -> String {
    let counts =
        [Severity::Error, Severity::Warning, Severity::Note].map(|severity| (report.count(severity), severity.word()));
    let found: Vec<_> =
        counts.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| words::count(*number, noun)).collect();
    let tally = match (counts[0].0 + counts[1].0, &found[..]) {
        (0, []) => "No problems found.".to_owned(),
        (0, [notes]) => format!("No problems found, {notes}."),
        _ => format!("{}.", found.join(", ")),
    };
    match report.diagnostics.iter().filter(|diagnostic| diagnostic.fixable).count() {
        0 => tally,
        fixable => format!("{tally} `ocdoctor check --fix` offers a fix for {fixable}."),
    }
}

pub fn findings(report: &Report, page: &mut Page) {
    for diagnostic in &report.diagnostics {
        let style = [RED, YELLOW, CYAN][diagnostic.severity as usize];
        let emphasis = if diagnostic.severity == Severity::Note { PLAIN } else { BOLD };
        page.gap().put(style, &format!("{}[{}]", diagnostic.severity.word(), diagnostic.rule)).put(PLAIN, ": ");
        page.flow(emphasis, &report.headline(diagnostic), 2);
        excerpts(diagnostic, page);
        let is_shown = |location| {
            diagnostic.excerpts.iter().flat_map(|excerpt| &excerpt.marks).any(|mark| mark.location == location)
        };
        if !diagnostic.location.name.is_empty() && !is_shown(diagnostic.location.clone()) {
            page.put(DIM, "  at ").put(PLAIN, &diagnostic.location.position()).end();
        }
        const MOST_RELATED: usize = 5;
        let others: Vec<_> = diagnostic.related.iter().filter(|related| !is_shown(related.location.clone())).collect();
        for related in others.iter().take(MOST_RELATED) {
            page.put(DIM, "  at ").flow(PLAIN, &format!("{}: {}", related.location.position(), related.message), 5);
        }
        if others.len() > MOST_RELATED {
            page.put(DIM, &format!("  and at {}", words::count(others.len() - MOST_RELATED, "more place"))).end();
        }
        let fixable = if diagnostic.fixable { " (`--fix` offers this.)" } else { "" };
        page.put(GREEN, "  help").put(PLAIN, ": ").flow(PLAIN, &format!("{}{fixable}", diagnostic.help), 8);
    }
}

fn excerpts(diagnostic: &Diagnostic, page: &mut Page) {
    let Terminal { width, unicode, color } = page.terminal;
    let renderer = (if color { Renderer::styled() } else { Renderer::plain() })
        .decor_style(if unicode { DecorStyle::Unicode } else { DecorStyle::Ascii })
        .term_width(width.unwrap_or(240).max(40));
    for of_file in diagnostic.excerpts.chunk_by(|a, b| a.location.name == b.location.name) {
        let is_primary = of_file[0].location.name == diagnostic.location.name && diagnostic.location.line.is_some();
        let location = if is_primary { &diagnostic.location } else { &of_file[0].location };
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let snippets = of_file.iter().enumerate().map(|(index, excerpt)| {
            let marks = excerpt.marks.iter().map(|mark| {
                let kind = if mark.is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
                kind.span(mark.range.clone()).label(Some(mark.label.as_str()).filter(|label| !label.is_empty()))
            });
            let snippet =
                Snippet::source(excerpt.text.trim_end_matches('\n')).line_start(excerpt.first_line).fold(false);
            snippet.path((index == 0).then_some("FILE")).annotations(marks)
        });
        let drawn = renderer.render(&[Group::with_level(level).elements(snippets)]);
        // The library would count the column in the clipped and masked line.
        let (start, rest) = drawn.split_once("FILE").unwrap_or_default();
        page.text.push_str(start);
        page.put(PLAIN, &location.position()).text.push_str(&rest[rest.find('\n').unwrap_or(0)..]);
        page.end();
    }
}

/// The whole report as Markdown, with the home directory shortened.
pub fn for_help(report: &Report, host: &Host) -> String {
    let mut text = format!(
        "## ocdoctor {} on {:?}{}\n\n",
        env!("CARGO_PKG_VERSION"),
        host.os,
        if host.is_wsl() { " (WSL)" } else { "" }
    );
    text +=
        &format!("{} {}\n\n| Area | Status | Summary |\n|---|---|---|\n", report.assumption, markdown(&files(report)));
    let short = |text: &str| match host.home.parent() {
        Some(_) => text.replace(&*host.home.to_string_lossy(), "~").replace(&path::slashed(&host.home), "~"),
        None => text.to_owned(),
    };
    for line in &report.areas {
        let status = ["ok", "warning", "error", "not checked"][line.status as usize];
        text += &format!("| {} | {status} | {} |\n", line.area.word(), markdown(&short(&line.summary)));
    }
    let mut page = Page::new(Terminal { width: Some(100), unicode: false, color: false });
    findings(report, &mut page);
    if !page.text.is_empty() {
        text += &format!("\n{}", fenced(&short(&page.text)));
    }
    format!("{text}\n{}\n", tally(report))
}
