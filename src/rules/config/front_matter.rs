//! Front matter that opencode cannot read, or reads as something else than it seems to say.

use std::ops::Range;

use super::effect;
use crate::opencode::{FileKind, Problem, Setup};
use crate::rules::finding::lints;
use crate::rules::{Finding, Step};
use crate::source::front_matter::{self, Matter};
use crate::source::{Node, Span, Splice, json, spliced, tokens};

lints! {
    FRONT_MATTER = "front-matter" in Agents: "The YAML at the top of an agent, command or skill cannot be read",
        "2.x drops the file. 1.x drops it too, or loads it with no settings at all, so that an agent loses its \
         permission rules. The usual causes are an unquoted `*` or `@`, a repeated key, a missing space after a \
         colon, and tabs in place of spaces.";
}

fn same_keys(one: &Node, other: &Node) -> bool {
    one.members().count() == other.members().count()
        && one.members().all(|(key, inner)| other.get(key).is_some_and(|other| same_keys(inner, other)))
}

/// The finding for a file that has a `problem`, if it would be read differently with spaces for its tabs.
pub fn tabs(setup: &Setup, problem: &Problem) -> Option<Finding> {
    let file = problem.span.file;
    let source = setup.sources.get(file).filter(|source| source.is_markdown())?;
    let (text, matter) = (&source.text, front_matter::split(&source.text)?.matter);
    let tabbed: Vec<_> = tokens::indentations(text, matter).filter(|(_, indent)| indent.contains('\t')).collect();
    let &(first, indent) = tabbed.first()?;
    let mend = ["  ", "    "].into_iter().find_map(|spaces| {
        let each = tabbed
            .iter()
            .map(|&(start, indent)| Splice::new(start..start + indent.len(), indent.replace('\t', spaces)));
        match front_matter::read(&spliced(text, each.clone().collect()), file).0 {
            Matter::Parsed(meant) | Matter::Repaired(meant, _) => Some((meant, each.collect())),
            _ => None,
        }
    });
    let (_, splices) = mend.filter(|(meant, _)| source.tree.as_ref().is_none_or(|read| !same_keys(read, meant)))?;
    let message = format!("{}: this line is indented with a tab, which YAML does not count", effect(setup, problem));
    let finding = FRONT_MATTER.error(Span::new(file, first..first + indent.len()), message);
    Some(finding.help("Indent the front matter with spaces.").fix([Step::Splices(file, splices)]))
}

fn invisible(setup: &Setup, span: Span, matter: Range<usize>, effect: &str) -> Option<Finding> {
    let (why, mend) = tokens::invisible_slip(&setup.sources[span.file].text, matter)?;
    let finding = FRONT_MATTER.error(span, format!("{effect}: {why}")).help("Use ordinary spaces and line ends.");
    Some(finding.fix([Step::Splices(span.file, mend)]))
}

/// Front matter in which no colon is followed by a space is valid YAML: one long text, without any key.
pub fn keyless(setup: &Setup, found: &mut Vec<Finding>) {
    const EFFECT: &str = "opencode ignores every setting in this file";
    for (_, source) in
        setup.sources.iter().filter(|(file, source)| source.is_markdown() && setup.kind(*file) != FileKind::Skill)
    {
        let text = source.tree.as_ref().filter(|keys| keys.is_empty() && setup.sources.text(keys.span).contains(':'));
        found.extend(text.map(|text| {
            let plain = || {
                FRONT_MATTER
                    .error(text.span, format!("{EFFECT}: its front matter has no keys"))
                    .help("Put a space after each colon.")
            };
            invisible(setup, text.span, text.span.range(), EFFECT).unwrap_or_else(plain)
        }));
    }
}

pub fn unreadable(setup: &Setup, problem: &Problem, message: &str) -> Finding {
    let (span, effect) = (problem.span, effect(setup, problem));
    let line = setup.sources.text(span);
    let text = &setup.sources[span.file].text;
    let matter = front_matter::split(text).map_or(0..0, |parts| parts.matter);
    if let Some(finding) = invisible(setup, span, matter.clone(), &effect) {
        return finding;
    }
    let splices = all_quoting(text, matter);
    let (why, help) = match quoting(line) {
        Some(splice) => ("this line needs quotes", format!("Write `{}`.", spliced(line, vec![splice]))),
        None if message == "a repeated key" => ("this key is written twice", "Remove one of the two.".to_owned()),
        None if front_matter::split(text).is_some_and(|parts| !parts.closed) => {
            ("the front matter is never closed", "End it with a line of `---`.".to_owned())
        }
        None if message.contains("escape") || message.contains("hexadecimal") => (
            "a backslash between double quotes has a special meaning",
            "Use single quotes, or write each backslash twice.".to_owned(),
        ),
        None if message.contains("trailing content") => {
            ("text follows the closing quote", "Put the whole value in quotes of the other kind.".to_owned())
        }
        None if message.contains("mapping values") => (
            "this line holds a colon, but is indented as part of the value above",
            "If it starts a new key, indent it like the other keys. If not, write `>-` after the key above, and \
             all of its text in indented lines below."
                .to_owned(),
        ),
        None => (
            "its front matter is not valid YAML",
            format!(
                "Correct this line or the one before it ({message}). Put a space after each colon, and quote values with special characters."
            ),
        ),
    };
    FRONT_MATTER
        .error(span, format!("{effect}: {why}"))
        .help(help)
        .fix((!splices.is_empty()).then_some(Step::Splices(span.file, splices)))
}

/// Quotes for each line that needs them. The lines of a `|` or `>` block are text, and stay as they are.
fn all_quoting(text: &str, matter: Range<usize>) -> Vec<Splice> {
    let (mut splices, mut next, mut block) = (Vec::new(), matter.start, None);
    for line in text[matter].split_inclusive('\n') {
        let (start, depth) = (next, tokens::indentation(text, next).len());
        next += line.len();
        let line = line.trim_end();
        if line.is_empty() || block.is_some_and(|key_depth| depth > key_depth) {
            continue;
        }
        block =
            line.split_once(": ").is_some_and(|(_, value)| value.trim_start().starts_with(['|', '>'])).then_some(depth);
        splices.extend(quoting(line).map(|own| Splice::new(start + own.range.start..start + own.range.end, own.text)));
    }
    splices
}

/// Quotes for a key or value that YAML would read as something other than text.
fn quoting(line: &str) -> Option<Splice> {
    let indent = line.len() - line.trim_start().len();
    let (key, value) = line[indent..].split_once(": ").filter(|(key, _)| !key.starts_with(['#', '-', '"', '\'']))?;
    let value = value.trim_start();
    let is_bracketed = |text: &str| text.starts_with('[') && (!text.ends_with(']') || text.contains("] ["));
    if key.starts_with(['*', '@', '`']) {
        Some(Splice::new(indent..indent + key.len(), json::quoted(key)))
    } else if value.starts_with(['*', '@', '`', '%'])
        || value.starts_with("- ")
        || (value.starts_with('!') && !value.starts_with("!!"))
        || (is_bracketed(value) && value.contains(']'))
        || (value.contains(": ") && !value.starts_with(['"', '\'', '{', '[']))
    {
        Some(Splice::new(line.len() - value.len()..line.len(), json::quoted(value)))
    } else {
        None
    }
}
