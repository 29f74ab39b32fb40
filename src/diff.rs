//! What became more or less permitted between two setups, for a terminal, a program or a pull request.

use serde::Serialize;

use crate::explain::{RuleView, obstacles};
use crate::opencode::{Action, Setup, Version};
use crate::permission::analysis::{self, Outcome, compare};
use crate::permission::tools;
use crate::source::Mask;
use crate::terminal::{DIM, GREEN, PLAIN, Page, RED, YELLOW, markdown};
use crate::words;

const COVERAGE: &str = "The proof covers every text that rules are matched against: each single command, path, address and \
    name. It cannot tell what an allowed program then does.";
const ACROSS_VERSIONS: &str =
    "The two versions also split some command lines differently, which `ocdoctor explain` shows.";

#[derive(Serialize)]
pub struct Difference {
    /// What the two sides are, such as "HEAD" and "the working tree".
    pub before: String,
    pub after: String,
    pub opencode: [Version; 2],
    /// Whether anything became more permitted, or that cannot be ruled out.
    pub new_access: bool,
    pub warnings: Vec<String>,
    pub changes: Vec<Change>,
    pub undecided: Vec<String>,
    pub added_agents: Vec<String>,
    pub removed_agents: Vec<String>,
}

#[derive(Serialize)]
pub struct Change {
    pub permits_more: bool,
    pub tool: String,
    pub agents: Vec<String>,
    pub witness: String,
    pub before: Side,
    pub after: Side,
    #[serde(skip)]
    call: String,
}

#[derive(Serialize)]
pub struct Side {
    pub decision: Action,
    pub rule: Option<RuleView>,
}

impl Side {
    fn source(&self) -> String {
        self.rule.as_ref().map_or("no rule".to_owned(), |rule| format!("{}, {}", rule.title(), rule.written.place))
    }
}

impl Change {
    pub fn all(setups: [&Setup; 2], changes: &[analysis::Change]) -> Vec<Self> {
        let masks = setups.map(|setup| Mask::new(&setup.sources));
        let masked = |text: &str| masks[1].text(&masks[0].text(text));
        let side = |index: usize, outcome: Outcome| Side {
            decision: outcome.action,
            rule: outcome.rule.map(|rule| RuleView::of(setups[index], &masks[index], rule)),
        };
        let each = changes.iter().map(|change| Self {
            permits_more: change.permits_more(),
            tool: masked(&change.tool),
            agents: change.agents.clone(),
            witness: masked(&change.witness),
            before: side(0, change.before),
            after: side(1, change.after),
            call: masked(&tools::describe(setups[1].version, &change.tool, &change.witness)),
        });
        let mut all: Vec<_> = each.collect();
        all.sort_by_key(|change| !change.permits_more);
        all
    }

    pub fn headline(&self, unicode: bool) -> String {
        let (before, arrow, after) = (self.before.decision, if unicode { "→" } else { "->" }, self.after.decision);
        format!("{}: {before} {arrow} {after}, for {}", self.call, words::joined(&self.agents, "and"))
    }

    pub fn write(&self, page: &mut Page) {
        let (style, mark) = if self.permits_more { (RED, "+ ") } else { (GREEN, "- ") };
        let headline = self.headline(page.terminal.unicode);
        page.put(style, mark).flow(PLAIN, &headline, 2);
        page.put(DIM, "    before: ").flow(PLAIN, &self.before.source(), 12);
        page.put(DIM, "    after:  ").flow(PLAIN, &self.after.source(), 12);
    }
}

/// The changes under a heading for each direction.
fn write_changes(changes: &[Change], page: &mut Page) {
    for group in changes.chunk_by(|a, b| a.permits_more == b.permits_more) {
        page.heading(if group[0].permits_more { "More permitted" } else { "Less permitted" });
        group.iter().for_each(|change| change.write(page));
    }
}

impl Difference {
    pub fn new(setups: [&Setup; 2], [before, after]: [String; 2]) -> Self {
        let comparison = compare(setups[0], setups[1]);
        let warn = |setup: &Setup, name: &str| {
            obstacles(setup).iter().map(|warning| format!("With {name}: {warning}")).collect::<Vec<_>>()
        };
        Self {
            opencode: setups.map(|setup| setup.version),
            // Nothing is proved about files that opencode will not start on.
            new_access: comparison.may_permit_more() || !setups[1].starts(),
            warnings: [warn(setups[0], &before), warn(setups[1], &after)].concat(),
            changes: if setups[1].starts() { Change::all(setups, &comparison.changes) } else { Vec::new() },
            undecided: comparison.undecided.into_iter().collect(),
            added_agents: comparison.added_agents,
            removed_agents: comparison.removed_agents,
            before,
            after,
        }
    }

    fn headline(&self) -> String {
        let more = self.changes.iter().filter(|change| change.permits_more).count();
        let on = if self.opencode[0] == self.opencode[1] {
            format!(", on opencode {}", self.opencode[0])
        } else {
            String::new()
        };
        let outcome = match (more, self.changes.len() - more) {
            (0, 0) if self.new_access => "nothing can be proved".to_owned(),
            (0, 0) => "no decision changes".to_owned(),
            (more, less) => format!("{more} more permitted, {less} less"),
        };
        format!("From {} to {}{on}: {outcome}.", self.before, self.after)
    }

    fn remarks(&self) -> Vec<String> {
        let listed = |names: &[String], start: &str, end: &str| {
            (!names.is_empty()).then(|| format!("{start} {}{end}", words::joined(names, "and")))
        };
        let remarks = [
            listed(&self.undecided, "Undecided, which counts as more permitted:", "."),
            listed(&self.added_agents, "New agents:", ". Each is compared with the earlier default agent."),
            listed(&self.removed_agents, "Removed agents:", "."),
        ];
        remarks.into_iter().flatten().collect()
    }

    fn coverage(&self) -> String {
        if self.opencode[0] == self.opencode[1] { COVERAGE.to_owned() } else { format!("{COVERAGE} {ACROSS_VERSIONS}") }
    }

    pub fn write(&self, page: &mut Page) {
        page.gap();
        self.warnings.iter().for_each(|warning| _ = page.flow(YELLOW, warning, 0));
        page.heading(self.headline());
        write_changes(&self.changes, page);
        page.gap();
        self.remarks().iter().for_each(|remark| _ = page.line(remark));
        page.flow(DIM, &self.coverage(), 0);
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("### opencode permissions\n\n{}\n\n", markdown(&self.headline()));
        text.extend(self.warnings.iter().chain(&self.remarks()).map(|remark| format!("{}\n\n", markdown(remark))));
        if !self.changes.is_empty() {
            text += "| | Tool | For example | Agents | Before | After |\n|---|---|---|---|---|---|\n";
        }
        for change in &self.changes {
            let [before, after] = [&change.before, &change.after]
                .map(|side| format!("**{}**: {}", side.decision, markdown(&side.source())));
            let [tool, witness, agents] =
                [&change.tool, &change.witness, &words::joined(&change.agents, "and")].map(|cell| markdown(cell));
            let direction = if change.permits_more { "more" } else { "less" };
            text += &format!("| {direction} | {tool} | {witness} | {agents} | {before} | {after} |\n");
        }
        format!("{}\n\n{}\n", text.trim_end(), self.coverage())
    }
}
