//! Explanations for a terminal.

use super::overview::{Entry, Overview};
use super::{Explanation, Text};
use crate::permission::tools::OUTSIDE;
use crate::terminal::{BOLD, DIM, PLAIN, Page, RED, YELLOW, action_style, column_width, columns};
use crate::words;

/// Earlier matching rules beyond this many are only counted.
const MOST_RULES: usize = 8;

fn trace(permission: &str, text: &Text, page: &mut Page) {
    let label = if permission == OUTSIDE { "outside folder " } else { "" };
    page.gap().cell(action_style(text.decision), text.decision.word(), 7).put(PLAIN, label).put(BOLD, &text.text).end();
    let shown = &text.matching[text.matching.len().saturating_sub(MOST_RULES)..];
    if shown.len() < text.matching.len() {
        page.put(DIM, &format!("    ({})", words::count(text.matching.len() - shown.len(), "earlier rule"))).end();
    }
    let width = column_width(shown.iter().map(super::RuleView::title));
    for (index, rule) in shown.iter().enumerate() {
        let wins = index + 1 == shown.len();
        let (mark, style) = if wins { (page.mark("  → ", "  > "), PLAIN) } else { ("    ", DIM) };
        page.put(BOLD, mark).cell(style, rule.action.word(), 7).cell(style, &rule.title(), width - 2).put(PLAIN, "  ");
        page.put(style, &rule.written.place).put(BOLD, if wins { "  (last match wins)" } else { "" }).end();
    }
    for miss in &text.near_misses {
        let rule = &miss.rule;
        page.put(YELLOW, "    near miss").put(PLAIN, ": ");
        page.flow(
            PLAIN,
            &format!("the {} `{}` at {} does not match: {}", rule.action, rule.pattern, rule.written.place, miss.why),
            6,
        );
    }
}

/// The verdict, and the rules that led to it.
pub fn verdict(explanation: &Explanation, page: &mut Page) {
    for warning in &explanation.warnings {
        page.flow(YELLOW, warning, 0).gap();
    }
    page.flow(explanation.decision.map_or(RED, action_style), &explanation.summary, 0);
    for check in &explanation.checks {
        check.texts.iter().for_each(|text| trace(&check.permission, text, page));
    }
    page.gap();
}

pub fn write(explanation: &Explanation, assumption: &str, page: &mut Page) {
    verdict(explanation, page);
    for note in &explanation.notes {
        page.line(note);
    }
    for advice in &explanation.advice {
        page.heading(["To allow it:", "To be asked first:", "To deny it:"][advice.decision as usize]);
        for step in &advice.steps {
            let how =
                if step.needs_repeats { "with the rules that it would undo after it, as this does" } else { "or run" };
            let first = step.replaces.map(|line| format!("take out the rule at line {line} and ")).unwrap_or_default();
            page.indented(&format!(
                "{first}put `{}` under `{}` at {}, {how}",
                step.rule, step.under, step.written.place
            ));
            page.put(PLAIN, "    ").put(BOLD, &step.command).end();
        }
    }
    page.gap().flow(DIM, assumption, 0);
}

/// A line for each of many inputs.
pub fn brief(explanation: &Explanation, page: &mut Page) {
    let Some(action) = explanation.decision else {
        page.flow(RED, &explanation.summary, 0);
        return;
    };
    let mut texts = explanation.checks.iter().rev().flat_map(|check| &check.texts);
    let rule = texts.find(|text| text.decision == action).and_then(|text| text.rule.as_ref());
    page.cell(action_style(action), action.word(), 7).put(PLAIN, &explanation.input);
    page.put(DIM, &rule.map(|rule| format!("  ({})", rule.written.place)).unwrap_or_default()).end();
}

fn cell(entry: &Entry) -> String {
    format!("{}{}", entry.decision, if entry.exceptions.is_empty() { "" } else { "*" })
}

/// Where an entry's decision and its exceptions come from.
fn sources(entry: &Entry, agents: usize, page: &mut Page) {
    let whose = if entry.agents.len() == agents && agents > 1 {
        "all agents".to_owned()
    } else {
        words::joined(&entry.agents, "and")
    };
    let place = entry.rule.as_ref().map_or("no rule", |rule| &rule.written.place);
    page.put(PLAIN, "  ").cell(action_style(entry.decision), entry.decision.word(), 6).flow(
        PLAIN,
        &format!("for {whose} ({place})"),
        8,
    );
    for exceptions in &entry.exceptions {
        let mut rules: Vec<_> =
            exceptions.rules.iter().map(|rule| format!("`{}` ({})", rule.pattern, rule.written.place)).collect();
        rules.extend((exceptions.more > 0).then(|| format!("{} more", exceptions.more)));
        page.put(PLAIN, "        but ").put(action_style(exceptions.decision), exceptions.decision.word());
        page.put(PLAIN, " ").flow(PLAIN, &rules.join(", "), 12);
    }
}

pub fn overview(overview: &Overview, assumption: &str, page: &mut Page) {
    for warning in &overview.warnings {
        page.flow(YELLOW, warning, 0).gap();
    }
    if !overview.starts {
        return;
    }
    let cells: foldhash::HashMap<_, _> = (overview.entries.iter())
        .flat_map(|entry| entry.agents.iter().map(move |agent| ((agent.as_str(), entry.tool.as_str()), entry)))
        .collect();
    let title = |tool: &str| if tool == OUTSIDE { "outside".to_owned() } else { tool.to_owned() };
    let (first, width) = (column_width(&overview.agents).max(7), |tool: &str| columns(&title(tool)).max(6) + 1);
    let mut rest = &overview.tools[..];
    // Tools that do not fit the terminal get a table of their own.
    while !rest.is_empty() {
        let ends = (1..=rest.len()).map(|count| first + rest[..count].iter().map(|tool| width(tool)).sum::<usize>());
        let fitting = ends.take_while(|end| page.terminal.width.is_none_or(|most| *end <= most + 1)).count().max(1);
        let (tools, later) = rest.split_at(fitting);
        rest = later;
        page.gap().cell(BOLD, "agent", first);
        tools.iter().for_each(|tool| _ = page.cell(BOLD, &title(tool), width(tool)));
        page.end();
        for agent in &overview.agents {
            page.cell(PLAIN, agent, first - 1).put(PLAIN, " ");
            for entry in tools.iter().filter_map(|tool| cells.get(&(agent.as_str(), tool.as_str()))) {
                page.cell(action_style(entry.decision), &cell(entry), width(&entry.tool));
            }
            page.end();
        }
    }
    page.gap().flow(DIM, "allow runs unasked. * marks exceptions, which are listed below.", 0);
    // Tools for which the same is to be said share a heading.
    let mut sections: indexmap::IndexMap<String, Vec<&str>> = indexmap::IndexMap::new();
    for entries in overview.entries.chunk_by(|a, b| a.tool == b.tool) {
        let mut section = Page::new(page.terminal);
        entries.iter().for_each(|entry| sources(entry, overview.agents.len(), &mut section));
        sections.entry(section.text).or_default().push(&entries[0].tool);
    }
    for (section, tools) in sections {
        page.heading(tools.join(", ")).text.push_str(&section);
    }
    page.gap().flow(DIM, assumption, 0);
}
