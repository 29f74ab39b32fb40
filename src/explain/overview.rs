//! What each agent may do with each tool, and where that comes from.

use indexmap::IndexMap;
use serde::Serialize;

use super::{RuleView, obstacles};
use crate::opencode::wildcard::Pattern;
use crate::opencode::{Action, Agent, Setup, Version};
use crate::permission::analysis::Analysis;
use crate::permission::{judge_by, tools};
use crate::source::Mask;

/// Further rules of one action are only counted.
const MOST_EXCEPTIONS: usize = 6;

#[derive(Serialize)]
pub struct Overview {
    pub opencode: Version,
    pub starts: bool,
    pub warnings: Vec<String>,
    pub agents: Vec<String>,
    pub tools: Vec<String>,
    pub entries: Vec<Entry>,
}

/// What some agents may do with one tool.
#[derive(Serialize)]
pub struct Entry {
    pub tool: String,
    pub agents: Vec<String>,
    /// For a call that no pattern names.
    pub decision: Action,
    pub rule: Option<RuleView>,
    pub exceptions: Vec<Exceptions>,
}

/// The calls that get another action.
#[derive(Serialize)]
pub struct Exceptions {
    pub decision: Action,
    /// The first few, each of which decides some call.
    pub rules: Vec<RuleView>,
    pub more: usize,
}

fn entry<'a>(setup: &'a Setup, mask: &Mask, analysis: &Analysis<'a>, agent: &'a Agent, tool: &str) -> Entry {
    let rules = analysis.rules(agent, tool);
    let usual = judge_by(setup, rules.iter().copied(), tool, "\u{1}");
    let everything = Pattern::new("*", false);
    let has_texts = tools::subject(setup.version, tool) != tools::Subject::Nothing;
    let mut later: Vec<_> = (rules.into_iter().rev())
        .take_while(|rule| !usual.winner().is_some_and(|winner| std::ptr::eq(winner, *rule)))
        .filter(|rule| has_texts && rule.action != usual.action)
        .collect();
    later.reverse();
    let exceptions =
        Action::ALL.into_iter().filter(|action| has_texts && *action != usual.action).filter_map(|action| {
            let mut candidates = later.iter().copied().filter(|rule| rule.action == action);
            let wins = |rule: &&crate::opencode::Rule| {
                analysis
                    .example(agent, tool, &rule.matcher, |outcome| {
                        outcome.rule.is_some_and(|winner| std::ptr::eq(winner, *rule))
                    })
                    .is_ok_and(|found| found.is_some())
            };
            let mut rules: Vec<_> = candidates.by_ref().filter(wins).take(MOST_EXCEPTIONS).collect();
            if rules.is_empty() && action == Action::Deny && !setup.permissions.policies.is_empty() {
                rules.extend(
                    analysis.example(agent, tool, &everything, |outcome| outcome.action == action).ok()??.0.rule,
                );
            }
            let rules: Vec<_> = rules.into_iter().map(|rule| RuleView::of(setup, mask, rule)).collect();
            (!rules.is_empty()).then(|| Exceptions { decision: action, rules, more: candidates.count() })
        });
    let rule = usual.winner().map(|rule| RuleView::of(setup, mask, rule));
    Entry { tool: tool.to_owned(), agents: Vec::new(), decision: usual.action, rule, exceptions: exceptions.collect() }
}

impl Overview {
    /// For one agent or tool, or for all of them.
    pub fn new(setup: &Setup, only_agent: Option<&Agent>, only_tool: Option<&str>) -> Self {
        let (mask, analysis) = (Mask::new(&setup.sources), Analysis::new(setup));
        let usual = tools::main_tools(setup.version).into_iter().map(str::to_owned).chain(tools::mcp_patterns(setup));
        let tools: Vec<_> = only_tool.map_or_else(|| usual.collect(), |tool| vec![setup.version.tool(tool).to_owned()]);
        let agents: Vec<_> = only_agent.map_or_else(|| setup.working_agents().collect(), |agent| vec![agent]);
        let agents = if setup.starts() { agents } else { Vec::new() };
        let mut entries = Vec::new();
        for tool in &tools {
            // Agents with the same rules are worked out once, and those with the same result are shown together.
            let mut by_rules = foldhash::HashMap::default();
            let mut by_result: IndexMap<String, Entry> = IndexMap::new();
            for &agent in &agents {
                let own = agent.rules.iter().rfind(|rule| rule.applies_to(tool)).map(|rule| rule.span);
                let index = *by_rules.entry((analysis.signature(agent, tool), own)).or_insert_with(|| {
                    let entry = entry(setup, &mask, &analysis, agent, tool);
                    let slot = by_result.entry(serde_json::to_string(&entry).unwrap_or_default());
                    let index = slot.index();
                    slot.or_insert(entry);
                    index
                });
                by_result[index].agents.push(agent.id.to_string());
            }
            entries.extend(by_result.into_values());
        }
        let agents = agents.iter().map(|agent| agent.id.to_string()).collect();
        Self { opencode: setup.version, starts: setup.starts(), warnings: obstacles(setup), agents, tools, entries }
    }
}
