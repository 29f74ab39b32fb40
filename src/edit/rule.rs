//! Puts a permission rule where it takes effect without undoing others, and proves that it does.

use std::path::PathBuf;

use serde_json::json;

use super::{Document, Plan, Refusal, Result, config_file};
use crate::host::Host;
use crate::opencode::{Action, Rule, Scope, Setup, Version, wildcard};
use crate::permission::analysis::{Analysis, Change, compare, includes, is_exception, overlaps};
use crate::permission::tools::{self, Subject};
use crate::source::Node;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NewRule {
    /// `None` for the top level.
    pub agent: Option<String>,
    pub tool: String,
    pub pattern: String,
    pub action: Action,
}

/// How many of `rules` go before `new`: all that it is an exception to, but not its own exceptions.
fn position(rules: &[Rule], new: &Rule) -> usize {
    let rivals: Vec<_> = rules.iter().enumerate().filter(|(_, rule)| overlaps(rule, new)).collect();
    let goes_before = |rule: &Rule| includes(rule, new) || (rule.action < new.action && !includes(new, rule));
    let least = rivals.iter().rfind(|(_, rule)| goes_before(rule)).map_or(0, |(index, _)| index + 1);
    rivals
        .iter()
        .find(|(index, rule)| *index >= least && rule.action != new.action)
        .map_or(rules.len(), |(index, _)| *index)
}

/// Adds a member or an item to `container`, whose `rules` are given, at the place for `new`.
fn place(
    document: &mut Document,
    container: &Node,
    rules: &[Rule],
    new: &Rule,
    key: Option<&str>,
    value: &serde_json::Value,
) {
    let next =
        rules.get(position(rules, new)).and_then(|rule| container.way_to(rule.span).first().map(|step| step.1.whole()));
    match next {
        Some(next) => document.insert(next.range(), false, key, value),
        None => document.append(container, key, value),
    }
}

/// Removes the rule that `new` replaces, unless it stands at the right place and can be changed there.
fn replace_twin(
    document: &mut Document,
    rules: &[Rule],
    new: &Rule,
    effect: impl Fn(&Rule) -> Option<std::ops::Range<usize>>,
) -> Option<bool> {
    let twin = rules.iter().rposition(|rule| rule.permission == new.permission && rule.pattern == new.pattern)?;
    let stays = rules[twin + 1..].iter().all(|later| !includes(later, new));
    match effect(&rules[twin]).filter(|_| stays) {
        Some(range) if rules[twin].action != new.action => {
            document.splice(vec![crate::source::Splice::new(range, json!(new.action).to_string())])
        }
        Some(_) => {}
        None => document.remove(rules[twin].span.range()),
    }
    Some(stays)
}

fn into_list(document: &mut Document, setup: &Setup, path: &[&str], rule: &NewRule) -> Option<()> {
    let tool = Version::V2.tool(&rule.tool);
    let item = as_list([(tool, rule.pattern.as_str(), rule.action)])[0].take();
    let Some(list) = document.tree()?.at(path).cloned() else { return document.set(path, &json!([item])) };
    let (rules, new) = (setup.rules_in(Some(&list)), setup.imagined_rule(tool, &rule.pattern, rule.action));
    match replace_twin(document, &rules, &new, |twin| {
        Some(list.way_to(twin.span).first()?.1.get("effect")?.span.range())
    }) {
        Some(true) => Some(()),
        Some(false) => into_list(document, setup, path, rule),
        None => list.is_array().then(|| place(document, &list, &rules, &new, None, &item)),
    }
}

fn into_table(document: &mut Document, setup: &Setup, path: &[&str], rule: &NewRule) -> Option<()> {
    let table = document.tree()?.at(path).cloned();
    if let Some(word) = table.as_ref().and_then(Node::as_str) {
        document.set(path, &json!({"*": word}))?;
        return into_table(document, setup, path, rule);
    }
    let usual = Version::V1.tool(&rule.tool);
    let mut names = table.iter().flat_map(Node::members).map(|(name, _)| name);
    let name = names.rfind(|name| *name == usual || *name == setup.version.tool(usual)).unwrap_or(usual);
    let (new, inner) = (setup.imagined_rule(name, &rule.pattern, rule.action), [path, &[name]].concat());
    // On 1.x a word and a table replace each other, so another file's kind of entry is kept.
    let owner = rule.agent.as_ref().and_then(|id| setup.agent(id)).map_or(&setup.config, |agent| &agent.entry);
    let merged = owner.at(&["permission", name]);
    let Some((table, entry)) = table.as_ref().and_then(|table| Some((table, table.get(name)?))) else {
        let entry = match (merged.and_then(Node::as_str), rule.pattern.as_str()) {
            (_, "*") if !merged.is_some_and(Node::is_object) => json!(rule.action),
            (Some(word), pattern) => json!({"*": word, pattern: rule.action}),
            (None, pattern) => json!({pattern: rule.action}),
        };
        return match &table {
            Some(table) => table
                .is_object()
                .then(|| place(document, table, &setup.rules_in(Some(table)), &new, Some(name), &entry)),
            None => document.set(&inner, &entry),
        };
    };
    match entry.as_str() {
        Some(_) if rule.pattern == "*" => return document.set(&inner, &json!(rule.action)),
        Some(word) => return document.set(&inner, &json!({"*": word, &rule.pattern: rule.action})),
        None => {}
    }
    let rules = setup.rules_in(Some(&table.table([(name, Some(entry.clone()))])));
    match replace_twin(document, &rules, &new, |twin| Some(entry.get(&twin.pattern)?.span.range())) {
        Some(true) => Some(()),
        Some(false) => into_table(document, setup, path, rule),
        None => {
            entry.is_object().then(|| place(document, entry, &rules, &new, Some(&rule.pattern), &json!(rule.action)))
        }
    }
}

/// The file of `scope` whose rules for the agent, or for all agents, are read last.
fn file_for(setup: &Setup, scope: Scope, agent: Option<&str>) -> PathBuf {
    let rules = agent.and_then(|id| setup.agent(id)).into_iter().flat_map(|agent| &agent.rules);
    let own = rules.map(|rule| rule.span.file).rfind(|&file| setup.scope(file) == scope && setup.is_editable(file));
    own.and_then(|file| setup.sources.path(file))
        .map_or_else(|| config_file(setup, scope, &["permission", "permissions"]), PathBuf::from)
}

/// Writes the rule in the file's own spelling, without a proof.
pub fn insert(plan: &mut Plan, setup: &Setup, scope: Scope, rule: &NewRule) -> Result<()> {
    plan.edit(&file_for(setup, scope, rule.agent.as_deref()), |document| {
        let tree = document.tree()?;
        let is_native = setup.version == Version::V2 && Version::of_spelling(&tree) == Version::V2;
        let (mut path, is_list) = match rule.agent.as_deref().filter(|_| document.format == super::print::Format::Json)
        {
            None => (Vec::new(), is_native),
            Some(id) if tree.at(&["agent", id]).is_none() && is_native => (vec!["agents", id], true),
            Some(id) if tree.at(&["agents", id]).is_some() && setup.version == Version::V2 => {
                (vec!["agents", id], true)
            }
            Some(id) => (vec!["agent", id], false),
        };
        path.push(if is_list { "permissions" } else { "permission" });
        if is_list { into_list(document, setup, &path, rule) } else { into_table(document, setup, &path, rule) }
    })
}

/// The rules that bring back what `added` has taken from another rule.
fn repairs(before: &Setup, added: &NewRule, change: &Change) -> Vec<NewRule> {
    let new = before.imagined_rule(before.version.tool(&added.tool), &added.pattern, added.action);
    let Some(old) = change.before.rule else { return Vec::new() };
    if old.is_built_in() && old.action == Action::Deny && added.agent.is_none() {
        let for_agent = |id: &String| NewRule { agent: Some(id.clone()), action: Action::Deny, ..added.clone() };
        return change.agents.iter().map(for_agent).collect();
    }
    let is_undone =
        !includes(old, &new) && (old.action > new.action || (is_exception(old, &new) && !old.is_built_in()));
    let is_pinned = before.version == Version::V1 && added.agent.is_none() && !old.is_built_in();
    let patterns =
        wildcard::respellings(&old.pattern).filter(|_| is_pinned).unwrap_or_else(|| vec![old.pattern.to_string()]);
    let repeat = |pattern| NewRule { tool: change.tool.clone(), pattern, action: old.action, ..added.clone() };
    patterns.into_iter().filter(|_| is_undone).map(repeat).collect()
}

/// Adds the rule, and after it the rules that it would undo. Returns the result, and those further rules.
///
/// `before` is what `load` makes of the plan's view.
pub fn add(
    plan: &mut Plan,
    before: &Setup,
    scope: Scope,
    rule: &NewRule,
    load: &dyn Fn(&Host) -> Setup,
) -> Result<(Setup, Vec<NewRule>)> {
    let (version, tool) = (before.version, before.version.tool(&rule.tool));
    let takes_patterns = tools::subject(version, tool) != Subject::Nothing
        && !matches!((version, tool), (Version::V1, "webfetch" | "websearch") | (_, "websearch"));
    if rule.pattern != "*" && !takes_patterns && tool != "*" {
        return Err(Refusal(format!(
            "opencode {version} takes no pattern for `{tool}`. Give `*`, for the tool as a whole"
        )));
    }
    insert(plan, before, scope, rule)?;
    let mut after = load(&plan.view());
    let undone = |after: &Setup| -> indexmap::IndexSet<_> {
        compare(before, after).changes.iter().flat_map(|change| repairs(before, rule, change)).collect()
    };
    let repeated = undone(&after);
    if !repeated.is_empty() {
        repeated.iter().try_for_each(|repeat| insert(plan, before, scope, repeat))?;
        after = load(&plan.view());
        if let Some(lost) = undone(&after).first() {
            return Err(Refusal(format!(
                "this rule would undo `{}`, and no place in this file avoids that",
                lost.pattern
            )));
        }
    }
    let agent = rule.agent.as_ref().map_or(after.default_agent(), |id| after.agent(id)).filter(|_| after.starts());
    let agent = agent.ok_or_else(|| Refusal("opencode would not start with this rule".to_owned()))?;
    let new = after.imagined_rule(tool, &rule.pattern, rule.action);
    let analysis = Analysis::new(&after);
    let is_overruled = |outcome: crate::permission::analysis::Outcome| {
        outcome.action != rule.action
            && outcome.rule.is_none_or(|winner| includes(winner, &new) || winner.permission == "tool.use")
    };
    if let Ok(Some((outcome, witness))) = analysis.example(agent, tool, &new.matcher, is_overruled) {
        let place = outcome.rule.map_or("a default".to_owned(), |winner| after.place_of(winner.span));
        let call = tools::describe(version, tool, &witness);
        return Err(Refusal(format!(
            "the rule would not take effect: {call} still {}, by {place}. Change that rule",
            outcome.action.phrase()
        )));
    }
    drop(analysis);
    Ok((after, repeated.into_iter().collect()))
}

/// `rules` as a 2.x list.
pub fn as_list<'a>(rules: impl IntoIterator<Item = (&'a str, &'a str, Action)>) -> serde_json::Value {
    let each = rules.into_iter();
    each.map(|(tool, pattern, action)| json!({"action": Version::V2.tool(tool), "resource": pattern, "effect": action}))
        .collect()
}

/// `rules` as a 1.x table. It means the same only if no two rules for one tool have a wider name between them.
pub fn as_table<'a>(rules: impl IntoIterator<Item = (&'a str, &'a str, Action)>) -> serde_json::Value {
    let mut tools = indexmap::IndexMap::<&str, serde_json::Map<_, _>>::new();
    for (tool, pattern, action) in rules {
        let name = Version::V1.tool(tool);
        let mut patterns = tools.shift_remove(name).filter(|_| pattern != "*").unwrap_or_default();
        patterns.shift_remove(pattern);
        patterns.insert(pattern.to_owned(), json!(action));
        tools.insert(name, patterns);
    }
    let entry = |patterns: serde_json::Map<_, _>| {
        patterns.get("*").filter(|_| patterns.len() == 1).cloned().unwrap_or(patterns.into())
    };
    tools.into_iter().map(|(name, patterns)| (name, entry(patterns))).collect()
}
