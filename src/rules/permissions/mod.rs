//! Permission rules that do not do what they look like.

pub mod advice;
pub mod expectations;
pub mod names;
pub mod order;
pub mod patterns;

use super::{Finding, Step};
use crate::opencode::{Agent, Rule, Setup};
use crate::permission::analysis::Analysis;
use crate::source::Node;

pub fn check<'a>(setup: &'a Setup, analysis: &Analysis<'a>, found: &mut Vec<Finding>) {
    let first = found.len();
    let owned = setup.working_agents().flat_map(|agent| agent.rules.iter().map(move |rule| (Some(agent), rule)));
    let written: Vec<(Option<&Agent>, &Rule)> =
        setup.permissions.top.iter().map(|rule| (None, rule)).chain(owned).collect();
    names::check(setup, &written, found);
    found.extend(written.iter().filter_map(|&(agent, rule)| {
        Some(patterns::finding(setup, agent.or(setup.default_agent())?, rule)?.undoing(rule.action))
    }));
    // A rule that cannot match has no place in the order to get wrong.
    let broken: foldhash::HashSet<_> = found[first..].iter().map(Finding::span).collect();
    order::check(setup, analysis, &|rule| broken.contains(&rule.span) || broken.contains(&rule.name_span), found);
    advice::check(setup, analysis, found);
}

/// The member or item that a rule is written as.
fn written<'a>(setup: &'a Setup, rule: &Rule) -> Option<&'a Node> {
    setup.sources.way_to(rule.span).last().map(|step| step.1)
}

/// The step that gives a rule another pattern.
pub fn repattern(setup: &Setup, rule: &Rule, pattern: &str) -> Option<Step> {
    let way = setup.sources.way_to(rule.span);
    let [.., (_, table), (_, node)] = &way[..] else { return None };
    match node.get("resource") {
        Some(resource) => Some(Step::string(resource.span, pattern)),
        None => (node.key != rule.name_span && table.get(pattern).is_none()).then(|| Step::string(node.key, pattern)),
    }
}
