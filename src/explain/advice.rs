//! The rules to add for another outcome. Each is offered only after loading and evaluating its result.

use serde::Serialize;

use super::bears_on;
use crate::edit::Plan;
use crate::edit::rule::{self, NewRule};
use crate::host::Host;
use crate::opencode::{Action, Agent, FileKind, Rule, Scope, Setup};
use crate::permission::tools::{self, Subject};
use crate::permission::{Decision, Request, decide, judge};
use crate::show::Written;
use crate::source::Mask;

/// A line with more commands than this gets no advice to allow them all.
const MOST_RULES: usize = 4;

#[derive(Serialize)]
pub struct Advice {
    pub decision: Action,
    pub steps: Vec<Step>,
}

#[derive(Serialize)]
pub struct Step {
    /// The rule as it would be written.
    pub rule: String,
    /// The dotted key of its table or list.
    pub under: String,
    #[serde(flatten)]
    pub written: Written,
    /// The line of a rule with the same pattern, which has to go.
    pub replaces: Option<usize>,
    /// Whether other rules must be repeated after it, as `command` does.
    pub needs_repeats: bool,
    pub command: String,
}

/// The rules that would give `action`, each with the text that it is for.
fn wanted(setup: &Setup, agent: &Agent, decision: &Decision, action: Action) -> Vec<(NewRule, String)> {
    let verdicts = decision.checks.iter().flat_map(|check| check.verdicts.iter().map(move |verdict| (check, verdict)));
    let mut chosen: Vec<_> = verdicts.clone().filter(|(_, verdict)| verdict.action > action).collect();
    if action > decision.action {
        chosen.extend(verdicts.into_iter().next_back());
    }
    let is_default = setup.default_agent().is_some_and(|default| default.id == agent.id);
    let each = chosen.into_iter().map(|(check, verdict)| {
        let is_own = verdict.winner().is_some_and(|winner| agent.rules.iter().any(|own| std::ptr::eq(own, winner)));
        let open = format!("{} *", verdict.text);
        let pattern = match tools::subject(setup.version, &check.permission) {
            Subject::Command if action != Action::Allow || check.always.contains(&open) => open,
            Subject::Address if setup.version == crate::opencode::Version::V1 => "*".to_owned(),
            _ => verdict.text.clone(),
        };
        let agent = (is_own || !is_default).then(|| agent.id.to_string());
        (NewRule { agent, tool: check.permission.clone(), pattern, action }, verdict.text.clone())
    });
    each.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

fn command(host: &Host, scope: Scope, rule: &NewRule) -> String {
    let tool = crate::opencode::Version::V1.tool(&rule.tool);
    let options = [
        (tool != "bash").then(|| format!("--tool {} ", host.quoted(tool))),
        rule.agent.as_ref().map(|agent| format!("--agent {} ", host.quoted(agent))),
        (scope == Scope::Global).then(|| "--global ".to_owned()),
        rule.pattern.starts_with('-').then(|| "-- ".to_owned()),
    ];
    format!(
        "ocdoctor add permission {} {}{}",
        rule.action,
        options.into_iter().flatten().collect::<String>(),
        host.quoted(&rule.pattern)
    )
}

pub fn all(setup: &Setup, mask: &Mask, agent: &Agent, request: Request) -> Vec<Advice> {
    let (host, project) = (&setup.host, setup.places.project());
    let scope = if host.is_at_home() { Scope::Global } else { Scope::Project };
    let decision = decide(setup, agent, request);
    // Other agents' files cannot change this one's rules.
    let files = agent.rules.iter().map(|rule| rule.span.file).chain([agent.entry.key.file]);
    let own: foldhash::HashSet<_> = files.filter_map(|file| setup.sources.path(file)).collect();
    let load = |host: &Host| {
        Setup::load_only(host, setup.version, &|path, kind| {
            own.contains(path) || (kind == FileKind::Skill && bears_on(project, "", path, kind))
        })
    };
    let before = load(host);
    let for_action = |action: Action| {
        let rules = Some(wanted(setup, agent, &decision, action)).filter(|rules| rules.len() <= MOST_RULES)?;
        let (mut plan, mut after, mut repeats) = (Plan::new(host), None, Vec::new());
        for (new, _) in &rules {
            let (result, repeated) = rule::add(&mut plan, after.as_ref().unwrap_or(&before), scope, new, &load).ok()?;
            after = Some(result);
            repeats.push(!repeated.is_empty());
        }
        let after = after?;
        let changed = after.agent(&agent.id).filter(|agent| decide(&after, agent, request).action == action)?;
        let steps = rules.iter().zip(repeats).map(|((new, text), needs_repeats)| {
            let span = judge(&after, changed, &new.tool, text).winner()?.span;
            let way = after.sources.way_to(span);
            let keys: Vec<_> = way[..way.len().checked_sub(1)?].iter().map(|(key, _)| key.as_str()).collect();
            let (rule, command) = (mask.text(after.sources.text(span)), mask.text(&command(host, scope, new)));
            let is_twin = |own: &&Rule| {
                own.pattern == new.pattern
                    && own.applies_to(&new.tool)
                    && setup.sources.path(own.span.file) == after.sources.path(span.file)
            };
            let rivals = if new.agent.is_some() { &agent.rules } else { &setup.permissions.top };
            let replaces = rivals
                .iter()
                .filter(|own| own.permission != "*")
                .rfind(is_twin)
                .and_then(|twin| setup.line_of(twin.span));
            Some(Step {
                rule,
                replaces,
                under: keys.join("."),
                written: Written::at(&after, span),
                needs_repeats,
                command,
            })
        });
        Some(Advice { decision: action, steps: steps.collect::<Option<_>>()? })
    };
    Action::ALL.into_iter().filter(|action| *action != decision.action).filter_map(for_action).collect()
}
