//! Files whose text opencode cannot read.

use super::effect;
use super::front_matter::{self, FRONT_MATTER};
use crate::host::Os;
use crate::opencode::{Cause, Effect, Problem, Setup};
use crate::rules::finding::lints;
use crate::rules::{Finding, Step};
use crate::source::repair::{Diagnosis, Fault, Slip};
use crate::source::{Node, Span, Splice, substitute};
use crate::words;

lints! {
    SYNTAX = "syntax" in Config: "A config file is not valid JSON",
        "opencode takes JSON with `//` and `/* */` comments and trailing commas, and nothing looser. With anything \
         else 1.x does not start, and 2.x skips the whole file, its denies included, and carries on.";
    ENCODING = "encoding" in Config: "A file is saved as UTF-16",
        "Windows PowerShell's `>` and Notepad's \"Unicode\" write UTF-16, which opencode reads as noise. Save it as UTF-8.";
    UNREADABLE = "unreadable-file" in Config: "A file cannot be read",
        "It is a folder, a pipe or a device, closed to this user, larger than 16 MiB, or nested more than 128 levels deep.";
    DUPLICATE_KEY = "duplicate-key" in Config: "A table has the same key twice",
        "The later value replaces the earlier one whole, so a second `permission` block removes every rule of the first.";
}

pub fn finding(setup: &Setup, problem: &Problem) -> Option<Finding> {
    let (span, effect) = (problem.span, effect(setup, problem));
    let references = setup.sources.get(span.file).into_iter().flat_map(|source| &source.references);
    let open_reference =
        references.into_iter().find(|reference| substitute::runs_on(setup.sources.text(reference.span)));
    Some(match &problem.cause {
        Cause::Syntax(diagnosis) => syntax(setup, problem, diagnosis),
        Cause::SyntaxAfterSubstitution if open_reference.is_some() => {
            let start = open_reference?.span;
            let end = start.range().start + setup.sources.text(start).find(['"', '\r', '\n'])?;
            SYNTAX
                .error(
                    Span::new(span.file, start.range().start..end),
                    format!("{effect}: this reference lacks its closing `}}`"),
                )
                .help("Add the `}`.")
                .fix([Step::Splices(span.file, vec![Splice::insert(end, "}")])])
        }
        Cause::SyntaxAfterSubstitution => {
            let references = &setup.sources[span.file].references;
            let reference =
                references.iter().find(|reference| span.contains(reference.span) || reference.span.contains(span));
            let reference = reference
                .or_else(|| references.iter().rfind(|reference| reference.span.start <= span.start))
                .map_or(span, |reference| reference.span);
            (SYNTAX.error(reference, format!("{effect}: it is no longer valid JSON once `{}` is filled in", setup.sources.text(reference))))
                .help("The value is put in as it is. Set it, give it no quotes, backslashes or line breaks, and keep the reference between quotes.")
        }
        Cause::Utf16 => {
            let name = setup.host.quoted(&setup.name_of(span.file));
            let how = if setup.host.os == Os::Windows {
                format!(": `(Get-Content {name}) | Set-Content -Encoding utf8 {name}`")
            } else {
                ".".to_owned()
            };
            ENCODING
                .error(span, format!("{effect}: it is saved as UTF-16, as PowerShell's `>` does"))
                .help(format!("Save it as UTF-8{how}"))
                .fix([Step::Recode(span.file)])
        }
        Cause::Unreadable(crate::host::ReadError::TooLarge) => UNREADABLE
            .error(span, "this file is not checked: it is larger than the limit of 16 MiB")
            .help("Make it smaller, or move it away."),
        Cause::Unreadable(error) => UNREADABLE
            .error(span, format!("{effect}: `{}` {error}", setup.name_of(span.file)))
            .help("Put an ordinary, readable file in its place, or remove it."),
        Cause::TooDeep => UNREADABLE
            .error(span, "this file is not checked: it is nested more than 128 levels deep")
            .help("Flatten it."),
        Cause::RepeatedKey { lost } => repeated(setup, span, lost)?,
        Cause::FrontMatter { message } => front_matter::unreadable(setup, problem, message),
        Cause::Script => FRONT_MATTER
            .warning(span, "opencode runs this front matter as JavaScript, so its settings are not checked")
            .help("Write it as YAML, after a plain `---`."),
        _ => return None,
    })
}

/// What is wrong, and what to do.
fn describe(setup: &Setup, problem: &Problem, fault: &Fault) -> (String, String) {
    let said = |what: &str, todo: &str| (what.to_owned(), todo.to_owned());
    match fault.slip {
        Slip::Empty => said("the file holds no JSON", "Write `{}` in it, or delete it."),
        Slip::MissingComma => said("a comma is missing", "Add a `,` after the marked text."),
        Slip::ExtraComma => said("there is a comma too many", "Remove it."),
        Slip::MissingColon => said("a colon is missing", "Put a `:` between the key and its value."),
        Slip::MissingValue => said("a value is missing", "Write the value, or remove the key."),
        Slip::MissingClose(bracket, opened) => {
            let line = setup.sources[problem.span.file].line(opened as u32);
            (
                format!("a closing `{bracket}` is missing"),
                format!("Add `{bracket}` after the marked text. It closes what line {line} opens."),
            )
        }
        Slip::MissingOpen => said("an opening `{` is missing", "Add it at the marked place."),
        Slip::ExtraClose => said("there is a closing bracket too many", "Remove it."),
        Slip::WrongClose(bracket) => ("this is the wrong kind of bracket".to_owned(), format!("Write `{bracket}`.")),
        Slip::SmartQuotes => said(
            "these are typographic quotes",
            "Type plain double quotes (\") in their place. Word processors and web pages curl them.",
        ),
        Slip::SingleQuotes => said("JSON has no single quotes", "Use double quotes."),
        Slip::OpenString => said("a string has no closing quote", "Add the `\"` on the same line."),
        Slip::UnquotedKey => said("a key has no quotes", "Put it in double quotes."),
        Slip::UnquotedValue => said(
            "this is no JSON value",
            "Put text in double quotes, and write `true`, `false` and `null` in lower case.",
        ),
        Slip::Backslash => {
            said("a backslash starts an escape in JSON", "Write the path with `/`, or double each backslash.")
        }
        Slip::ControlCharacter => said(
            "a string holds a tab or another control character",
            "Remove it, or write it as an escape such as `\\t`.",
        ),
        Slip::HashComment => said("`#` starts no comment in JSON", "Start the comment with `//`."),
        Slip::OpenComment => said("a comment is never closed", "End it with `*/`."),
        Slip::ConflictMarker => said(
            "git left conflict markers in it",
            "Keep the lines that you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines.",
        ),
        Slip::CodeFence => said("backticks were pasted along with the JSON", "Delete that line."),
        Slip::OddSpace => {
            said("this is not an ordinary space", "Delete it and type a space. It often comes along from a web page.")
        }
        Slip::TwoObjects => said("a second `{ }` block follows the first", "Move its settings into the first block."),
        Slip::Unexpected => {
            said("this does not belong here in JSON", "Remove it, or check the quotes and brackets before it.")
        }
    }
}

/// The patterns and tools that `node` denies.
fn denies(node: &Node, found: &mut Vec<String>) {
    if node.text_of("effect") == Some("deny") {
        return found.extend(
            node.text_of("resource").filter(|resource| *resource != "*").or(node.text_of("action")).map(str::to_owned),
        );
    }
    found.extend(node.members().filter(|(_, value)| value.as_str() == Some("deny")).map(|(key, _)| key.to_owned()));
    node.children().for_each(|child| denies(child, found));
}

/// A sentence about the denies that are lost along with `node`.
pub fn lost_denies(node: Option<&Node>) -> String {
    let mut lost = Vec::new();
    node.into_iter().for_each(|node| denies(node, &mut lost));
    if lost.is_empty() {
        String::new()
    } else {
        format!(" Until then these denies do not hold: {}.", words::codes(lost, "and"))
    }
}

fn syntax(setup: &Setup, problem: &Problem, diagnosis: &Diagnosis) -> Finding {
    const MOST_SHOWN: usize = 4;
    let (file, effect) = (problem.span.file, effect(setup, problem));
    let Some(first) = diagnosis.faults.first() else {
        let strict = setup.sources.path(file).map_or(" Comments and trailing commas are not allowed here.", |_| "");
        return SYNTAX
            .error(problem.span, format!("{effect}: it is not valid JSON"))
            .help(format!("Correct the marked text.{strict}"));
    };
    let (what, mut todo) = describe(setup, problem, first);
    let mend = diagnosis.mend.iter().flatten().filter(|splice| splice.range.start == first.range.end);
    if let Slip::MissingClose(bracket, _) = first.slip
        && mend.into_iter().any(|splice| splice.text.ends_with(','))
    {
        todo = todo.replacen(bracket, &format!("{bracket},"), 1);
    }
    let lost = lost_denies(diagnosis.meant.as_ref().filter(|_| problem.effect != Effect::Fatal));
    let label = if matches!(first.slip, Slip::MissingComma | Slip::MissingClose(..)) { "after this" } else { "" };
    let finding =
        SYNTAX.error(Span::new(file, first.range.clone()), format!("{effect}: {what}")).label(label).help(todo + &lost);
    let others = diagnosis.faults[1..].iter().take(MOST_SHOWN);
    others
        .fold(finding, |finding, fault| {
            finding.related(
                Span::new(file, fault.range.clone()),
                if fault.slip == first.slip { "and here".to_owned() } else { describe(setup, problem, fault).0 },
            )
        })
        .fix(diagnosis.mend.clone().map(|splices| Step::Splices(file, splices)))
}

fn repeated(setup: &Setup, kept: Span, lost: &Node) -> Option<Finding> {
    let way = setup.sources.way_to(kept);
    let (key, winner) = way.last().filter(|(_, node)| node.span == kept)?;
    let finding = if *winner == lost {
        DUPLICATE_KEY.note(winner.key, format!("`{key}` is written twice with the same value")).help("Remove one.")
    } else if super::is_comment_key(key) {
        return None;
    } else {
        let disjoint = lost.is_object()
            && !lost.is_empty()
            && winner.is_object()
            && lost.members().all(|(key, _)| winner.get(key).is_none());
        // The earlier table is the one that keeps its place, so its rules stay ahead of the later one's.
        let fix = disjoint.then(|| {
            let inner = setup.sources.text(lost.span);
            let last = lost.children().map(|member| (member.span.end - lost.span.start) as usize).max().unwrap_or(1);
            let comma = if inner[last..].trim_start().starts_with(',') { "" } else { "," };
            let members = format!("{}{comma}{}", &inner[1..last], inner[last..inner.len() - 1].trim_end());
            [
                Step::Remove(lost.whole()),
                Step::Splices(kept.file, vec![Splice::insert(kept.start as usize + 1, members)]),
            ]
        });
        (DUPLICATE_KEY
            .error(lost.key, format!("opencode ignores the first `{key}`, because the same key follows"))
            .label("is lost"))
        .help(format!("Join the two into one `{key}`.{}", lost_denies(Some(lost))))
        .related(winner.key, "replaces it")
        .fix(fix.into_iter().flatten())
    };
    Some(finding)
}
