//! Rules on a command's text that stand in for what 1.x did with the command apart from its rules.
//!
//! 1.x treats `rm ../x` as leaving the project, and 2.x does not. 1.x never checks `cd $X`, and 2.x does.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::patterns;
use crate::host::path;
use crate::opencode::{Action, Rule, Setup, Version, wildcard};
use crate::permission::analysis::Change;
use crate::permission::shell::TOUCHES_FILES;
use crate::permission::tools::OUTSIDE;
use crate::permission::{judge, paths, withholding};

const FOR_OUTSIDE: &str = "1.x also checked the outside folders in `rm`, `cp`, `cat` and the like.";
const FOR_UNCHECKED: &str = "1.x ran these commands without looking at the rules.";

const UNCHECKED: [&str; 4] = ["cd *", "pushd *", "popd *", "[ *"];

pub struct Guards<'a> {
    old: &'a Setup,
    /// Patterns for commands that name an outside folder, wider ones first, with what 1.x does about that folder.
    outside: IndexMap<String, Action>,
}

/// The folder that a rule covers whole. No pattern can tell the project's absolute paths from those beside it,
/// so a folder that holds the project is left out.
fn covered(old: &Setup, rule: &Rule) -> Option<PathBuf> {
    let text = rule.pattern.strip_suffix('*')?.trim_end_matches('*').strip_suffix('/')?.replacen("$HOME", "~", 1);
    let is_plain = !text.contains(['*', '?']) && old.sources.references_in(rule.span).next().is_none();
    let folder = old.host.expand(&old.host.cwd, &text);
    let is_outside = !old.places.cwd.starts_with(&folder) && !paths::is_inside(old, &folder);
    (is_plain && is_outside && (text.starts_with("~/") || old.host.is_absolute(&text))).then_some(folder)
}

/// Patterns for the arguments of a command that names something in `folder`.
fn spellings(old: &Setup, folder: &Path) -> Vec<String> {
    let whole = patterns::shortened(old, folder);
    let mut all = match whole.starts_with("~/") {
        true => vec![format!("*{whole}/*")],
        false => vec![format!("{whole}/*"), format!("* {whole}/*")],
    };
    let relative = path::relative(folder, &old.places.cwd);
    all.extend((!relative.starts_with("../../") && !relative.starts_with("../.")).then(|| format!("*{relative}/*")));
    all
}

impl<'a> Guards<'a> {
    pub fn of(old: &'a Setup) -> Self {
        let mut outside = IndexMap::new();
        let Some(agent) = old.default_agent() else { return Self { old, outside } };
        let parent = old.places.cwd.parent().unwrap_or(&old.places.cwd);
        let anywhere = [("*../*", parent), ("*~/*", &old.host.home)]
            .map(|(pattern, folder)| (folder.join("elsewhere"), vec![pattern.to_owned()]));
        let rules = old.permissions.top.iter().filter(|rule| rule.applies_to(OUTSIDE));
        let mut named: Vec<_> = rules.filter_map(|rule| covered(old, rule)).collect();
        named.sort();
        for (folder, arguments) in
            anywhere.into_iter().chain(named.iter().map(|folder| (folder.clone(), spellings(old, folder))))
        {
            let action = judge(old, agent, OUTSIDE, &paths::folder_text(&folder)).action;
            for program in TOUCHES_FILES {
                outside.extend(arguments.iter().map(|arguments| (format!("{program} {arguments}"), action)));
            }
        }
        Self { old, outside }
    }

    /// The guards that `new` lacks, in groups with their reason.
    pub fn needed(&self, new: &Setup) -> Vec<(&'static str, Vec<Rule>)> {
        let Some((before, after)) = self.old.default_agent().zip(new.default_agent()) else { return Vec::new() };
        let shell = Version::V2.names().shell;
        let mut outside: Vec<Rule> = Vec::new();
        for (pattern, &action) in &self.outside {
            let sample = pattern.replace("* ", "x ").replace('*', "");
            let units = wildcard::units(&sample, new.host.os == crate::host::Os::Windows);
            let verdict = judge(new, after, shell, &sample);
            let Some(winner) = outside.iter().rfind(|rule| rule.matcher.matches(&units)).or(verdict.winner()) else {
                continue;
            };
            if winner.action < action {
                outside.push(new.imagined_rule(shell, pattern, action));
            } else if self.outside.contains_key(winner.pattern.as_str()) {
                // An exception to a wider guard goes back to what the rules for the shell said.
                let wanted = action.max(judge(self.old, before, Version::V1.names().shell, &sample).action);
                outside.extend((wanted < winner.action).then(|| new.imagined_rule(shell, pattern, wanted)));
            }
        }
        // A rule that names one of these was meant to hold.
        let is_caught = |pattern: &&str| {
            let winner = judge(new, after, shell, &pattern.replace('*', "x")).winner();
            winner.is_some_and(|rule| rule.pattern == "*" && rule.action != Action::Allow)
        };
        let unchecked = UNCHECKED.into_iter().filter(|pattern| self.has_shell(&before.id) && is_caught(pattern));
        let unchecked = unchecked.map(|pattern| new.imagined_rule(shell, pattern, Action::Allow)).collect();
        [(FOR_OUTSIDE, outside), (FOR_UNCHECKED, unchecked)]
            .into_iter()
            .filter(|(_, rules)| !rules.is_empty())
            .collect()
    }

    fn has_shell(&self, agent: &str) -> bool {
        self.old.agent(agent).is_some_and(|agent| withholding(self.old, agent, Version::V1.names().shell).is_none())
    }

    /// Whether a change only shows a guard at work, so that the call as a whole is decided as before.
    pub fn explain(&self, change: &Change) -> bool {
        let Some(rule) = change.after.rule.filter(|_| change.tool == Version::V2.names().shell) else { return false };
        match change.permits_more() {
            true => {
                UNCHECKED.contains(&rule.pattern.as_str()) && change.agents.iter().all(|agent| self.has_shell(agent))
            }
            false => self.outside.get(rule.pattern.as_str()) == Some(&change.after.action),
        }
    }
}
