//! Rules on a command's text that stand in for what 1.x did with the command apart from its rules.
//!
//! 1.x treats `rm ../x` as leaving the project, and 2.x does not. 1.x never checks `cd $X`, and 2.x does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::patterns;
use crate::host::path;
use crate::opencode::{Action, Agent, Rule, Scope, Setup};
use crate::permission::analysis::Change;
use crate::permission::shell::TOUCHES_FILES;
use crate::permission::tools::OUTSIDE;
use crate::permission::{paths, winner, withholding};

const FOR_OUTSIDE: &str = "1.x also checked the outside folders in `rm`, `cp`, `cat` and the like.";
const FOR_UNCHECKED: &str = "1.x ran these commands without looking at the rules.";

const SHELL: &str = "shell";
const UNCHECKED: [&str; 4] = ["cd *", "pushd *", "popd *", "[ *"];

pub struct Guards<'a> {
    old: &'a Setup,
    /// By their patterns, wider ones first.
    outside: IndexMap<String, Guard>,
}

/// Commands of one program that name an outside folder.
struct Guard {
    sample: String,
    /// The text of 1.x's check for that folder.
    folder: String,
    /// What the rules that all agents share said to the folder and to the command.
    shared: [Action; 2],
}

/// Rules to add, for one agent or for all.
pub struct Group<'a> {
    pub agent: Option<&'a Agent>,
    pub rules: Vec<Rule>,
    pub reason: &'static str,
}

fn shared(setup: &Setup) -> impl DoubleEndedIterator<Item = &Rule> {
    setup.permissions.defaults.iter().chain(&setup.permissions.top)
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
        let parent = old.places.cwd.parent().unwrap_or(&old.places.cwd);
        let anywhere = [("*../*", parent), ("*~/*", &old.host.home)]
            .map(|(pattern, folder)| (vec![pattern.to_owned()], folder.join("elsewhere")));
        let rules = patterns::written(old).filter(|rule| rule.applies_to(OUTSIDE));
        let named: BTreeSet<_> = rules.filter_map(|rule| covered(old, rule)).collect();
        let mut outside = IndexMap::new();
        for (all, folder) in
            anywhere.into_iter().chain(named.into_iter().map(|folder| (spellings(old, &folder), folder)))
        {
            let folder = paths::folder_text(&folder);
            for pattern in
                TOUCHES_FILES.iter().flat_map(|program| all.iter().map(move |rest| format!("{program} {rest}")))
            {
                let sample = pattern.replace("* ", "x ").replace('*', "");
                let shared = [(OUTSIDE, &folder), ("bash", &sample)]
                    .map(|(tool, text)| winner(old, shared(old), tool, text).map_or(Action::Ask, |rule| rule.action));
                outside.insert(pattern, Guard { sample, folder: folder.clone(), shared });
            }
        }
        Self { old, outside }
    }

    /// What 1.x said to a guard's folder and to its command.
    fn before(&self, guard: &Guard, agent: Option<&str>) -> [Action; 2] {
        let own = agent.and_then(|id| self.old.agent(id)).map_or(&[][..], |agent| &agent.rules);
        [(OUTSIDE, &guard.folder, guard.shared[0]), ("bash", &guard.sample, guard.shared[1])]
            .map(|(tool, text, shared)| winner(self.old, own.iter(), tool, text).map_or(shared, |rule| rule.action))
    }

    /// The guards to follow an agent's own rules or the shared ones. `inherited` has what wins each sample before them.
    fn lacking(&self, new: &Setup, scope: Scope, agent: Option<&Agent>, inherited: &[Option<Rule>]) -> Vec<Rule> {
        let mut added: Vec<Rule> = Vec::new();
        for ((pattern, guard), inherited) in self.outside.iter().zip(inherited) {
            let own = winner(new, agent.into_iter().flat_map(|agent| &agent.rules).chain(&added), SHELL, &guard.sample);
            let Some(now) = own.or(inherited.as_ref()) else { continue };
            let [folder, command] = self.before(guard, agent.map(|agent| agent.id.as_str()));
            // An exception to a wider guard goes back to what the rules for the shell said.
            let is_exception = self.outside.contains_key(now.pattern.as_str()) && folder.max(command) < now.action;
            let action = if is_exception { folder.max(command) } else { folder };
            // A global agent's rule would beat the denies of every project, unless one of its own does so already.
            let is_safe = scope != Scope::Global || agent.is_none() || own.is_some() || action == Action::Deny;
            if (now.action < folder || is_exception) && is_safe {
                added.push(new.imagined_rule(SHELL, pattern, action));
            }
        }
        added
    }

    /// The guards that `new` lacks.
    pub fn needed<'n>(&self, new: &'n Setup, scope: Scope) -> Vec<Group<'n>> {
        let winners = |rules: &'_ [Rule]| -> Vec<Option<Rule>> {
            let each = self.outside.values().map(|guard| winner(new, shared(new).chain(rules), SHELL, &guard.sample));
            each.map(Option::<&Rule>::cloned).collect()
        };
        let for_all = self.lacking(new, scope, None, &winners(&[]));
        let inherited = winners(&for_all);
        // A rule that names one of these commands was meant to hold.
        let is_caught = |pattern: &&str| {
            winner(new, shared(new), SHELL, &pattern.replace('*', "x"))
                .is_some_and(|rule| rule.pattern == "*" && rule.action != Action::Allow)
        };
        let has_shell = self.old.default_agent().is_some_and(|agent| self.has_shell(&agent.id));
        let unchecked = UNCHECKED.into_iter().filter(|pattern| has_shell && is_caught(pattern));
        let unchecked = unchecked.map(|pattern| new.imagined_rule(SHELL, pattern, Action::Allow)).collect();
        let agents = new.working_agents().filter(|agent| self.old.agent(&agent.id).is_some());
        let each = agents.map(|agent| (Some(agent), self.lacking(new, scope, Some(agent), &inherited), FOR_OUTSIDE));
        let all = [(None, for_all, FOR_OUTSIDE), (None, unchecked, FOR_UNCHECKED)].into_iter().chain(each);
        all.filter(|(_, rules, _)| !rules.is_empty())
            .map(|(agent, rules, reason)| Group { agent, rules, reason })
            .collect()
    }

    fn has_shell(&self, agent: &str) -> bool {
        self.old.agent(agent).is_some_and(|agent| withholding(self.old, agent, "bash").is_none())
    }

    /// Whether a change only shows a guard at work, so that the call as a whole is decided as before.
    pub fn explain(&self, change: &Change) -> bool {
        let Some(rule) = change.after.rule.filter(|_| change.tool == SHELL) else { return false };
        let guard = self.outside.get(rule.pattern.as_str());
        change.agents.iter().all(|agent| match change.permits_more() {
            true => UNCHECKED.contains(&rule.pattern.as_str()) && self.has_shell(agent),
            false => guard.is_some_and(|guard| {
                [guard.shared[0], self.before(guard, Some(agent))[0]].contains(&change.after.action)
            }),
        })
    }
}
