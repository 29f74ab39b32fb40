//! `{env:}` and `{file:}` that give nothing, shell syntax that is never expanded, and secrets written out.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::host::{ReadError, path};
use crate::opencode::{FileKind, Setup, Version};
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity, Step};
use crate::source::substitute::{self, Outcome, Reference, Target};
use crate::source::{FileId, Node, Source, Span, json, secret};

lints! {
    UNSET_VARIABLE = "unset-variable" in Config: "An `{env:NAME}` names a variable that is not set",
        "opencode puts empty text in its place, so a key is empty and a request fails later with 401. `.env` files \
         are not read: set the variable in the shell that starts opencode.";
    MISSING_FILE = "missing-file" in Config: "A `{file:PATH}` names a file that cannot be read",
        "1.x does not start, and 2.x puts empty text in its place. A relative path starts at the config file's folder. \
         The reference counts even in a comment, unless its line starts with `//`.";
    SHELL_VARIABLE = "shell-variable" in Config: "`${NAME}` is never expanded",
        "opencode knows only `{env:NAME}`. `${NAME}`, `$NAME` and `%NAME%` are sent as they are.";
    LITERAL_SECRET = "literal-secret" in Config: "A key or token is written out in a file",
        "In a repository this is an error, since a commit publishes it. In a private file it is a note. Keep the \
         secret in a variable or in a file of its own, and revoke one that was ever committed.";
    OPEN_KEY_FILE = "open-key-file" in Config: "Other users can read a file that holds a key",
        "Close it with `chmod 600`. Files on a Windows drive are not judged, since their mode means nothing.";
}

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    let files: indexmap::IndexSet<FileId> = setup.config_documents().map(|document| document.file).collect();
    for file in files {
        let source = &setup.sources[file];
        let mut seen = foldhash::HashSet::default();
        found.extend(
            source
                .references
                .iter()
                .filter(|one| source.tree.is_some() || !substitute::runs_on(setup.sources.text(one.span)))
                .filter(|one| one.in_comment || seen.insert(setup.sources.text(one.span)))
                .filter_map(|one| reference(setup, one)),
        );
        if let Some(root) = source.tree.as_ref().filter(|_| {
            source.text.contains('%')
                || source.text.matches('$').nth(usize::from(source.text.contains("\"$schema\""))).is_some()
        }) {
            root.members()
                .filter(|(key, _)| matches!(*key, "provider" | "providers" | "mcp" | "model" | "small_model"))
                .for_each(|(key, node)| shell_syntax(setup, key, node, found));
        }
        secrets(setup, file, source, found);
    }
    for (file, source) in setup.sources.iter().filter(|(file, _)| setup.kind(*file) == FileKind::Agent) {
        let in_settings = |key| source.tree.as_ref().is_some_and(|root| root.get(key).is_some());
        if ["options", "request", "apiKey", "headers"].into_iter().any(in_settings) {
            secrets(setup, file, source, found);
        }
    }
}

/// Whether the value at `span` belongs to a provider or server that is switched off, and so is never used.
fn is_unused(setup: &Setup, span: Span) -> bool {
    let way = setup.sources.way_to(span);
    let is_banned = matches!(&way[..], [(table, _), (id, _), ..] if table.starts_with("provider") && setup.provider_ban(id).is_some());
    is_banned
        || way.iter().any(|(_, node)| node.flag_of("enabled") == Some(false) || node.flag_of("disabled") == Some(true))
}

fn reference(setup: &Setup, reference: &Reference) -> Option<Finding> {
    let (host, span) = (&setup.host, reference.span);
    let way = setup.sources.way_to(span);
    let key = way.last().map_or("", |(key, _)| key.as_str());
    Some(match (&reference.target, &reference.outcome) {
        (Target::Variable(name), Outcome::Unset) if !reference.in_comment => {
            let is_name = name.chars().all(|character| character.is_alphanumeric() || character == '_');
            let in_dot_env = || setup.is_in_dot_env(name).then_some(" It is in `.env`, which opencode does not read.");
            let help = match is_name {
                true => format!(
                    "Set it before you start opencode: `{}`.{}",
                    host.export_line(name, "..."),
                    in_dot_env().unwrap_or_default()
                ),
                false => {
                    "Write only the variable's name between `{env:` and `}`. There are no defaults, and spaces count."
                        .to_owned()
                }
            };
            let is_needed = way.first().is_none_or(|(table, _)| table != "mcp")
                && (secret::names_a_secret(key) || key == "baseURL" || key == "model");
            let is_chosen =
                || way.get(1).is_none_or(|(id, _)| setup.default_model().is_some_and(|model| model.provider == *id));
            let breaks = setup
                .problems
                .iter()
                .any(|problem| problem.effect == crate::opencode::Effect::Fatal && problem.span.contains(span));
            let severity = match () {
                () if breaks || (is_needed && is_chosen()) => Severity::Error,
                () if is_unused(setup, span) => Severity::Note,
                () => Severity::Warning,
            };
            let effect = if breaks { "opencode will not start" } else { "opencode puts empty text here" };
            UNSET_VARIABLE
                .at(severity, span, format!("{effect}: the variable `{name}` is not set"))
                .help(help)
                .first(breaks)
        }
        (Target::File(file), Outcome::Unreadable(error)) if setup.version == Version::V2 && reference.in_comment => {
            MISSING_FILE
                .note(span, format!("opencode logs a warning for this comment: `{}` {error}", host.display(file)))
                .help("Remove the reference, or start its line with `//`.")
        }
        (Target::File(file), Outcome::Unreadable(error)) => {
            let fatal = setup.version == Version::V1;
            let effect = if fatal { "opencode will not start" } else { "opencode puts empty text here" };
            let help = match error {
                _ if reference.in_comment => {
                    "The reference is followed even in a comment, unless its line starts with `//`. Remove it."
                }
                ReadError::Missing => {
                    "Create the file, or correct the path. A relative one starts at this config file's folder."
                }
                _ => "Name an ordinary, readable file.",
            };
            MISSING_FILE.error(span, format!("{effect}: `{}` {error}", host.display(file))).help(help).first(fatal)
        }
        (Target::File(file), Outcome::Value(_))
            if secret::names_a_secret(key)
                && !file.starts_with("/mnt")
                && !file.starts_with("/run")
                && host.is_readable_by_others(file) =>
        {
            let name = host.display(file);
            OPEN_KEY_FILE
                .warning(span, format!("other users of this machine can read the key in `{name}`"))
                .help(format!("Run `chmod 600 {}`.", host.quoted(&name)))
        }
        _ => return None,
    })
}

fn shell_syntax(setup: &Setup, key: &str, node: &Node, found: &mut Vec<Finding>) {
    static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$\{(?:env:)?([A-Za-z_]\w*)\}|\$\{\{\s*(?:env|secrets)\.(\w+)\s*\}\}|\$env:(\w+)|\$([A-Z][A-Z0-9_]{2,})|%([A-Z][A-Z_]{2}[A-Z0-9_]*)%").expect("a valid pattern")
    });
    // A shell that a server's command starts expands these itself.
    if node.items().iter().any(|word| {
        matches!(
            word.as_str(),
            Some("-c" | "-lc" | "-ic" | "/c" | "/C" | "-Command" | "mcp-remote" | "mcp-remote@latest")
        )
    }) {
        return;
    }
    node.members().for_each(|(key, member)| shell_syntax(setup, key, member, found));
    node.items().iter().for_each(|item| shell_syntax(setup, key, item, found));
    let written = setup.sources.text(node.span);
    let in_address = matches!(key, "baseURL" | "api");
    for captures in node.as_str().into_iter().flat_map(|_| VARIABLE.captures_iter(written)) {
        let (Some(whole), Some(name)) = (captures.get(0), captures.iter().skip(1).flatten().next()) else { continue };
        let span =
            Span::new(node.span.file, node.span.start as usize + whole.start()..node.span.start as usize + whole.end());
        let (text, name) = (whole.as_str(), name.as_str());
        // Both versions fill `${NAME}` into a provider's address, as the catalogue's own addresses need.
        if in_address && text == format!("${{{name}}}") {
            continue;
        }
        let is_editors = matches!(name, "workspaceFolder" | "workspaceRoot" | "userHome");
        let effect = if text.starts_with("${env:") {
            format!("the `$` of `{text}` stays in the value")
        } else {
            format!("`{text}` is used as it is, because opencode never expands it")
        };
        let finding =
            SHELL_VARIABLE.at(if is_unused(setup, span) { Severity::Note } else { Severity::Error }, span, effect);
        found.push(if is_editors {
            finding.help("Write the path itself. A server starts in the project's folder.")
        } else {
            finding.help(format!("Write `{{env:{name}}}`.")).fix([Step::replace(span, format!("{{env:{name}}}"))])
        });
    }
}

fn secrets(setup: &Setup, file: FileId, source: &Source, found: &mut Vec<Finding>) {
    let Some(location) = source.path() else { return };
    let mut certain = source.secrets().iter().filter(|secret| secret.certain).peekable();
    let shared = certain.peek().is_some() && setup.host.is_shared_by_git(location);
    for secret in certain {
        let span = Span::new(file, secret.range.clone());
        let way = setup.sources.way_to(span);
        let in_value = way.last().is_some_and(|(_, node)| node.as_str().is_some() && node.span.contains(span));
        let owner = way.iter().skip(1).map(|(key, _)| key.as_str()).find(|key| *key != "servers").unwrap_or("api");
        let stem: String =
            owner.chars().map(|character| if character.is_ascii_alphanumeric() { character } else { '-' }).collect();
        let names = (1..100)
            .map(|number| setup.places.key_file(&if number == 1 { stem.clone() } else { format!("{stem}-{number}") }));
        let is_free = |target: &std::path::PathBuf| {
            setup.host.kind(target).is_none()
                || setup.host.read_text(target).is_ok_and(|own| own.trim() == setup.sources.text(span))
        };
        let target = names
            .into_iter()
            .find(is_free)
            .filter(|_| shared && in_value && setup.host.sees_machine() && !source.is_markdown());
        let steps = target.and_then(|target| {
            let value: String = serde_json::from_str(&format!("\"{}\"", &source.text[span.range()])).ok()?;
            let reference = format!("{{file:~/{}}}", path::relative(&target, &setup.host.home));
            Some([Step::Private(target, value), Step::replace(span, json::escaped(&reference))])
        });
        let variable = stem.to_uppercase().replace('-', "_") + "_KEY";
        let advice = format!("Write `{{env:{variable}}}` or `{{file:PATH}}` in its place");
        found.push(match shared {
            true => LITERAL_SECRET
                .error(span, "a secret is written out in a file that git will share")
                .help(format!("{advice}, and revoke this key if it was ever committed."))
                .fix(steps.into_iter().flatten()),
            false => LITERAL_SECRET
                .note(span, "a secret is written out in this file")
                .help(format!("{advice}, so that the file is safe to show.")),
        });
    }
}
