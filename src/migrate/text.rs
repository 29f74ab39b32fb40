//! A migration's plan for a terminal.

use super::{Differences, Migration};
use crate::terminal::{GREEN, Page, YELLOW};
use crate::words;

fn list(page: &mut Page, title: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) {
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 {
            page.heading(title);
        }
        page.bullet(line.as_ref());
    }
}

fn differences(differences: &Differences, page: &mut Page) {
    differences.permissions.iter().for_each(|change| change.write(page));
    for listed in &differences.listings {
        let [before, after] = [&listed.before, &listed.after].map(|state| state.as_deref().unwrap_or("absent"));
        let arrow = page.mark("→", "->");
        page.put(YELLOW, "* ").flow(
            crate::terminal::PLAIN,
            &format!("the {} `{}`: {before} {arrow} {after}", listed.kind, listed.name),
            2,
        );
    }
    if !differences.undecided.is_empty() {
        page.line(&format!("Undecided: {}.", words::codes(&differences.undecided, "and")));
    }
}

pub fn write(migration: &Migration, page: &mut Page) {
    if migration.files.is_empty() && !migration.already_migrated.is_empty() {
        page.line("This setup is in 2.x's spelling already. Nothing to change.");
        return;
    }
    if !migration.untouched.is_empty() {
        page.heading("If you upgrade and touch nothing (+ permits more, - permits less)");
        differences(&migration.untouched, page);
    }
    migration.files.iter().for_each(|file| file.write(page));
    list(page, "To keep the meaning", &migration.adjustments);
    list(page, "Settings that 2.x has no place for, kept as comments", &migration.lost);
    list(page, "Rules that were dead on 1.x", &migration.revived);
    list(page, "In 2.x's spelling already, and taken as meant", &migration.already_migrated);
    list(page, "Differences that no config can remove", migration.limits.iter().map(|limit| limit.message));
    list(
        page,
        "opencode's own defaults, which are left as 2.x has them",
        migration.remaining.defaults.iter().map(|change| change.headline(page.terminal.unicode)).collect::<Vec<_>>(),
    );
    if migration.same {
        page.gap().flow(GREEN, "Result: same. Apart from the above, every agent decides every call as before, and the same models, agents, skills, commands and MCP servers are listed.", 0);
    } else {
        page.heading("Result: these differences remain");
        differences(&migration.remaining, page);
    }
    page.gap();
    if migration.files.is_empty() {
        page.line("Nothing to change.");
    } else if !migration.starts_on_1x {
        page.flow(YELLOW, "opencode 1.x will not start on the new files. For a team that uses both, run `ocdoctor migrate --keep-1x`.", 0);
    }
}
