//! Adds rules until 2.x decides as 1.x did.
//!
//! Wherever the two differ, the rule that won on 1.x is said again at the end, followed by every later
//! rule that overrode it. Whatever those match then gets 1.x's answer, and nothing else changes.

use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};

use super::guards::{Group, Guards};
use super::patterns::{self, Fate};
use super::{Pass, Work};
use crate::edit::Result;
use crate::edit::rule::{self, NewRule};
use crate::opencode::{Agent, FileKind, Rule, Scope, Setup, Version, wildcard};
use crate::permission::analysis::{Change, compare, overlaps};
use crate::permission::tools;
use crate::words;

/// Wider names go first, since restating them disturbs the narrower ones. A renamed skill may need one more turn.
const WIDTHS: [u8; 4] = [0, 1, 2, 2];

const EVERYONE: &str = "all agents";

fn width(tool: &str) -> u8 {
    u8::from(tool != "*") + u8::from(!tool.contains(['*', '?']))
}

/// Whether both decisions are opencode's own, and either 2.x is the stricter or it is its folder for plans.
pub fn is_own_default(change: &Change) -> bool {
    let [before, after] = [change.before, change.after].map(|side| side.rule.filter(|rule| rule.is_built_in()));
    let opens_old_plans = before.is_some_and(|rule| rule.pattern.ends_with("/plans/*")) && !change.permits_more();
    opens_old_plans
        || before
            .zip(after)
            .is_some_and(|(_, after)| !change.permits_more() || after.pattern.ends_with("/.opencode/plan/*"))
}

fn holds(rules: &[Rule], rule: &Rule) -> bool {
    rules.as_ptr_range().contains(&std::ptr::from_ref(rule))
}

/// Whether a rule applies to all agents.
fn is_shared(setup: &Setup, rule: Option<&Rule>) -> bool {
    rule.is_some_and(|rule| {
        holds(&setup.permissions.defaults, rule)
            || holds(&setup.permissions.top, rule)
            || setup.agents.iter().take(4).any(|agent| holds(&agent.closing_rules, rule))
    })
}

/// The rules to add for one tool: the `changes`' winners among `rules`, and what overrode them.
fn again<'a>(
    old: &'a Setup,
    new: &Setup,
    rules: impl Iterator<Item = &'a Rule>,
    tool: &str,
    changes: &[&Change],
) -> Vec<Rule> {
    let old_tool = Version::V1.tool(tool);
    let identity = |rule: &Rule| (rule.span, rule.permission.clone(), rule.pattern.clone(), rule.action);
    let mut witnesses: IndexMap<_, Vec<&str>> = IndexMap::new();
    for (rule, change) in changes.iter().filter_map(|change| Some((change.before.rule?, change))) {
        witnesses.entry(identity(rule)).or_default().push(&change.witness);
    }
    let is_renamed =
        |id: &str| tool == "skill" && old.skills.listed().any(|skill| skill.folder == id && skill.id != id);
    let mut chosen: Vec<Rule> = Vec::new();
    let rules: Vec<_> = rules.filter(|rule| rule.applies_to(old_tool)).collect();
    // Of built-in rules that say the same, only the last can have won.
    let last: foldhash::HashMap<_, _> = rules.iter().enumerate().map(|(index, rule)| (identity(rule), index)).collect();
    for (index, rule) in rules.into_iter().enumerate() {
        let Some(pattern) = patterns::translated(old, rule, old_tool) else { continue };
        let restated = new.imagined_rule(tool, &pattern, rule.action);
        // A path rule that 2.x would not match where it is needed is of no use.
        let helps = |witness: &&str| {
            !is_renamed(witness)
                && restated.matcher.matches(&wildcard::units(witness, old.host.os == crate::host::Os::Windows))
        };
        let won = last[&identity(rule)] == index
            && witnesses.get(&identity(rule)).is_some_and(|witnesses| witnesses.iter().any(helps));
        if won || chosen.iter().any(|earlier| earlier.action != rule.action && overlaps(earlier, &restated)) {
            chosen.retain(|earlier| pattern != "*" && earlier.pattern != pattern);
            chosen.push(restated);
        }
    }
    let renamed = changes.iter().filter(|change| is_renamed(&change.witness));
    chosen.extend(renamed.map(|change| new.imagined_rule(tool, &change.witness, change.before.action)));
    chosen
}

fn reason(old: &Setup, tool: &str, change: &Change) -> String {
    match change.before.rule {
        Some(rule) if rule.is_built_in() && tool == tools::OUTSIDE && rule.pattern == "*" => {
            "1.x asked before leaving the project, and 2.x does not.".to_owned()
        }
        Some(rule) if rule.is_built_in() => format!("1.x had other built-in rules for `{tool}`."),
        _ if tool == "skill" && old.skills.listed().any(|skill| skill.id != skill.folder) => {
            "2.x knows a skill by its folder.".to_owned()
        }
        _ => format!("On 1.x these rules had the last word on `{tool}`."),
    }
}

impl Work<'_> {
    fn is_left_alone(&self, pass: &Pass, new: &Setup, change: &Change) -> bool {
        let old = pass.old;
        let in_managed = |setup: &Setup, rule: Option<&Rule>| {
            rule.is_some_and(|rule| rule.span.is_written() && setup.scope(rule.span.file) == Scope::Managed)
        };
        let was_dead = |rule: &Rule| {
            let is_twin =
                |own: &&Rule| own.pattern == rule.pattern && own.permission == rule.permission && patterns::stays(own);
            patterns::written(old)
                .filter(is_twin)
                .any(|own| matches!(patterns::fate(old, own, &own.permission), Fate::Dead))
        };
        let is_for_2x = |rule: &Rule| {
            rule.permission == "tool.use"
                || new.sources.path(rule.span.file).is_some_and(|path| self.native.contains(path))
        };
        // An allow in a global agent would beat the denies of every project. And 1.x's subagents do not delegate either.
        let is_kept =
            pass.scope == Scope::Global || change.permits_more() || change.tool == Version::V2.names().delegate;
        (is_own_default(change) && is_kept)
            || self.excluded.contains(&change.tool)
            || in_managed(old, change.before.rule)
            || in_managed(new, change.after.rule)
            || change.after.rule.is_some_and(|rule| {
                is_for_2x(rule) || (tools::subject(Version::V2, &change.tool) == tools::Subject::Path && was_dead(rule))
            })
    }

    /// Adds rules after all others of an agent, or after all top-level ones.
    fn append(&mut self, pass: &Pass, new: &Setup, agent: Option<&Agent>, rules: &[Rule], why: &str) -> Result<()> {
        let id = agent.map(|agent| agent.id.to_string());
        if self.keeps_1x {
            let each = rules.iter().map(|rule| NewRule {
                agent: id.clone(),
                tool: rule.permission.to_string(),
                pattern: rule.pattern.to_string(),
                action: rule.action,
            });
            return each.into_iter().try_for_each(|rule| rule::insert(&mut self.plan, pass.old, pass.scope, &rule));
        }
        let last = pass.last_file(new);
        let files = agent
            .into_iter()
            .flat_map(|agent| agent.rules.iter().map(|rule| rule.span.file).chain([agent.entry.key.file]));
        let own = files.filter(|&file| pass.owns(new, file) && new.kind(file) != FileKind::Config).max();
        let markdown = own
            .filter(|&file| new.sources.find(&last).is_none_or(|last| last < file))
            .and_then(|file| new.sources.path(file));
        let path: Vec<_> =
            id.iter().filter(|_| markdown.is_none()).flat_map(|id| ["agents", id]).chain(["permissions"]).collect();
        let items = rule::as_list(rules.iter().map(Rule::parts));
        self.plan.edit(&markdown.map_or(last, PathBuf::from), |document| document.extend(&path, items.as_array()?, why))
    }
}

pub fn all(work: &mut Work, pass: &Pass) -> Result<()> {
    let old = pass.old;
    let mut new = pass.load_new(&work.plan);
    let (mut done, mut turns) =
        (IndexSet::new(), [true, false].into_iter().flat_map(|shared| WIDTHS.map(|width| (shared, width))));
    let mut told: IndexMap<String, IndexSet<String>> = IndexMap::new();
    // They go first, so that a deny which one of them weakens is said again after it.
    let guards = Guards::of(old);
    let groups = if work.keeps_1x { Vec::new() } else { guards.needed(&new, pass.scope) };
    for Group { agent, rules, reason } in &groups {
        work.append(pass, &new, *agent, rules, reason)?;
        told.entry((*reason).to_owned()).or_default().insert(agent.map_or(EVERYONE, |agent| &agent.id).to_owned());
    }
    if !groups.is_empty() {
        new = pass.load_new(&work.plan);
    }
    'reload: loop {
        let comparison = compare(old, &new);
        let open: Vec<_> = comparison
            .changes
            .iter()
            .filter(|change| !guards.explain(change) && !work.is_left_alone(pass, &new, change))
            .collect();
        for (shared, wanted) in turns.by_ref() {
            let mut groups: IndexMap<(Option<&str>, &str), Vec<&Change>> = IndexMap::new();
            for &change in open.iter().filter(|change| width(&change.tool) == wanted) {
                if !shared {
                    change
                        .agents
                        .iter()
                        .for_each(|agent| groups.entry((Some(agent), &change.tool)).or_default().push(change));
                } else if is_shared(old, change.before.rule) && is_shared(&new, change.after.rule) {
                    groups.entry((None, &change.tool)).or_default().push(change);
                }
            }
            let count = done.len();
            for ((id, tool), changes) in groups {
                let agents = id.map(|id| old.agent(id).zip(new.agent(id)));
                let rules = match (agents, old.default_agent()) {
                    (Some(Some((agent, _))), _) => again(old, &new, old.permissions.of(agent), tool, &changes),
                    (None, Some(agent)) => again(
                        old,
                        &new,
                        old.permissions.defaults.iter().chain(&old.permissions.top).chain(&agent.closing_rules),
                        tool,
                        &changes,
                    ),
                    _ => continue,
                };
                let key: Vec<_> =
                    rules.iter().map(|rule| (rule.permission.clone(), rule.pattern.clone(), rule.action)).collect();
                if !rules.is_empty() && done.insert((id.map(str::to_owned), key)) {
                    let why = reason(
                        old,
                        tool,
                        changes.iter().max_by_key(|change| change.permits_more()).unwrap_or(&changes[0]),
                    );
                    work.append(pass, &new, agents.flatten().map(|(_, agent)| agent), &rules, &why)?;
                    told.entry(why).or_default().insert(id.unwrap_or(EVERYONE).to_owned());
                }
            }
            if done.len() > count {
                new = pass.load_new(&work.plan);
                continue 'reload;
            }
        }
        break;
    }
    work.adjustments
        .extend(told.iter().map(|(why, whom)| format!("{why} Rules are added for {}.", words::joined(whom, "and"))));
    Ok(())
}
