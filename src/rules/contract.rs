//! `AGENTS.md` and `instructions` that never reach the model.

use super::finding::lints;
use super::{Finding, Severity, Step};
use crate::host::{Kind, path};
use crate::opencode::instructions::{self, AGENTS_FILE, CLAUDE_FILE, Match};
use crate::opencode::{Scope, Setup, Version};

lints! {
    UNREAD_INSTRUCTIONS = "unread-instructions" in Contract: "An instruction file has a name or place that opencode does not read",
        "The name is exactly `AGENTS.md`, at the top of the project and not in `.opencode`. 1.x falls back to \
         `CLAUDE.md`, and 2.x never reads it.";
    MISSING_INSTRUCTIONS = "missing-instructions" in Contract: "An entry of `instructions` matches no file",
        "opencode passes over it in silence. A relative entry starts at the working directory or a folder above it, \
         never at the config file.";
}

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    if setup.is_fragment {
        return;
    }
    let host = &setup.host;
    let mut configured = Vec::new();
    for entry in setup.config.items_of("instructions").iter().filter(|entry| !setup.sources.is_uncertain(entry.span)) {
        let Some(text) = entry.as_str() else { continue };
        match instructions::first_match(setup, text) {
            Match::Found(file) => configured.push(file),
            Match::NotChecked => {}
            Match::Nothing => {
                let beside = setup
                    .sources
                    .path(entry.span.file)
                    .and_then(|file| file.parent())
                    .map(|folder| host.resolve(folder, text))
                    .filter(|file| host.is_file(file));
                // A global entry is meant for whichever projects have such a file.
                let is_optional = beside.is_none()
                    && setup.scope(entry.span.file) == Scope::Global
                    && !host.is_absolute(text)
                    && !text.starts_with('~');
                let finding = MISSING_INSTRUCTIONS.at(
                    if is_optional { Severity::Note } else { Severity::Warning },
                    entry.span,
                    format!("the model never sees `{}`: no file matches it", setup.sources.written(entry)),
                );
                found.push(
                    match beside.map(|file| {
                        if setup.scope(entry.span.file) == Scope::Project {
                            path::relative(&file, setup.places.project())
                        } else {
                            host.display(&file)
                        }
                    }) {
                        Some(meant) => finding
                            .help(format!("The path does not start at this config file. Write `{meant}`."))
                            .fix([Step::string(entry.span, &meant)]),
                        None => finding.help("Correct the path, create the file, or remove the entry."),
                    },
                );
            }
        }
    }
    let automatic = instructions::automatic(setup);
    let folders = setup.places.up_to(setup.places.project()).map(|folder| (folder.to_owned(), folder.to_owned()));
    let inner = (setup.places.project().join(".opencode"), setup.places.project().to_owned());
    let global = (setup.global_folder().to_owned(), setup.global_folder().to_owned());
    for (folder, home) in folders.chain([inner, global]) {
        let target = home.join(AGENTS_FILE);
        if host.is_file(&target) {
            continue;
        }
        for file in
            host.list(&folder).into_iter().filter(|entry| entry.kind == Kind::File).map(|entry| folder.join(entry.name))
        {
            let name = path::name(&file);
            let is_near = ["agents.md", "agent.md", "agents.md.txt", "agents.txt", "agents.md.md", "opencode.md"]
                .iter()
                .any(|near| name.eq_ignore_ascii_case(near));
            if configured.contains(&file) || automatic.contains(&file) {
                continue;
            } else if is_near {
                let why = if name == AGENTS_FILE {
                    "it does not look in `.opencode`"
                } else {
                    "the name must be exactly `AGENTS.md`"
                };
                found.push(
                    (UNREAD_INSTRUCTIONS
                        .error(file.as_path(), format!("opencode does not read `{}`: {why}", host.display(&file))))
                    .help(format!("Rename it to `{}`.", host.display(&target)))
                    .fix([Step::Rename(file.clone(), target.clone())]),
                );
            } else if name == CLAUDE_FILE && setup.version == Version::V2 && folder == home {
                found.push(
                    (UNREAD_INSTRUCTIONS.warning(
                        file.as_path(),
                        "opencode 2.x does not read `CLAUDE.md`, and there is no `AGENTS.md`",
                    ))
                    .help("Add \"CLAUDE.md\" to `instructions`, or rename it to `AGENTS.md`."),
                );
            }
        }
    }
}
