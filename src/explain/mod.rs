//! One permission decision with its trace, and what each agent may do.

mod advice;
mod near_miss;
pub mod overview;
pub mod text;

use std::path::Path;

use serde::Serialize;

pub use advice::Advice;

use crate::host::{Host, path};
use crate::opencode::{Action, Agent, Effect, FileKind, Rule, Setup, Version};
use crate::permission::tools::{self, OUTSIDE};
use crate::permission::{Decision, Request, decide};
use crate::show::Written;
use crate::source::Mask;
use crate::words;

#[derive(Serialize)]
pub struct Explanation {
    pub opencode: Version,
    pub agent: Option<String>,
    pub tool: String,
    pub input: String,
    /// `None` if opencode does not start, or has no such agent.
    pub decision: Option<Action>,
    /// The verdict in a sentence.
    pub summary: String,
    /// Files that opencode skips.
    pub warnings: Vec<String>,
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
    pub advice: Vec<Advice>,
}

#[derive(Serialize)]
pub struct Check {
    pub permission: String,
    pub decision: Action,
    pub texts: Vec<Text>,
    pub always: Vec<String>,
}

#[derive(Serialize)]
pub struct Text {
    pub text: String,
    pub decision: Action,
    pub rule: Option<RuleView>,
    /// Earliest first, ending in `rule`.
    pub matching: Vec<RuleView>,
    pub near_misses: Vec<NearMiss>,
}

#[derive(Serialize)]
pub struct NearMiss {
    pub rule: RuleView,
    pub why: String,
}

#[derive(Clone, Serialize)]
pub struct RuleView {
    pub permission: String,
    pub pattern: String,
    pub action: Action,
    #[serde(flatten)]
    pub written: Written,
}

impl RuleView {
    pub fn of(setup: &Setup, mask: &Mask, rule: &Rule) -> Self {
        let in_home =
            rule.pattern.strip_prefix(&(path::slashed(&setup.host.home) + "/")).filter(|_| rule.is_built_in());
        let (permission, pattern) =
            (mask.text(&rule.permission), in_home.map_or_else(|| mask.text(&rule.pattern), |rest| format!("~/{rest}")));
        Self { permission, pattern, action: rule.action, written: Written::at(setup, rule.span) }
    }

    /// Such as `bash "git *"`, or the name alone for a rule about a whole tool.
    pub fn title(&self) -> String {
        if self.pattern == "*" { self.permission.clone() } else { format!("{} \"{}\"", self.permission, self.pattern) }
    }
}

/// Whether a markdown file or skill folder can bear on a call of `tool`. A skill outside the project opens its folder.
fn bears_on(project: &Path, tool: &str, path: &Path, kind: FileKind) -> bool {
    kind != FileKind::Skill || tool == "skill" || !path.starts_with(project)
}

/// Loads as much of a setup as a call of `tool` depends on.
pub fn load(host: &Host, version: Version, tool: &str) -> Setup {
    let project = host.project();
    Setup::load_only(host, version, &|path, kind| bears_on(&project, tool, path, kind))
}

/// What keeps rules from holding at all, to be said first.
pub fn obstacles(setup: &Setup) -> Vec<String> {
    let fatal = setup.problems.iter().find(|problem| problem.effect == Effect::Fatal);
    if !setup.starts() {
        let place = fatal.map(|problem| format!(", because of {}", setup.place_of(problem.span))).unwrap_or_default();
        return vec![format!("opencode {} will not start{place}. `ocdoctor check` says why.", setup.version)];
    }
    let lost = setup.problems.iter().filter(|problem| {
        matches!(problem.effect, Effect::FileSkipped | Effect::ReadAsText)
            && matches!(setup.kind(problem.span.file), FileKind::Config | FileKind::Agent)
    });
    let names: indexmap::IndexSet<_> = lost.map(|problem| setup.name_of(problem.span.file)).collect();
    let sentence = format!(
        "opencode skips the settings of {}, so no rule there holds. `ocdoctor check` says why.",
        words::codes(&names, "and")
    );
    Vec::from_iter((!names.is_empty()).then_some(sentence))
}

/// The agent of that name, or the default one.
pub fn agent<'a>(setup: &'a Setup, name: Option<&str>) -> Result<&'a Agent, String> {
    let Some(name) = name else { return setup.default_agent().ok_or_else(|| "There is no default agent.".to_owned()) };
    let ids = || setup.working_agents().map(|agent| agent.id.as_str());
    setup.agent(name).ok_or_else(|| match words::nearest(name, ids()) {
        Some(near) => format!("There is no agent `{name}`. Did you mean `{near}`?"),
        None => format!("There is no agent `{name}`, only {}.", words::codes(ids(), "and")),
    })
}

/// The action alone. `None` if opencode does not start, or has no such agent.
pub fn action(setup: &Setup, name: Option<&str>, request: Request) -> Option<Action> {
    agent(setup, name).ok().filter(|_| setup.starts()).map(|agent| decide(setup, agent, request).action)
}

impl Explanation {
    pub fn new(setup: &Setup, mask: &Mask, name: Option<&str>, request: Request) -> Self {
        let tool = setup.version.tool(request.tool);
        let mut explanation = Self {
            opencode: setup.version,
            agent: name.map(str::to_owned),
            tool: tool.to_owned(),
            input: mask.text(request.input),
            decision: None,
            summary: String::new(),
            warnings: obstacles(setup),
            checks: Vec::new(),
            notes: Vec::new(),
            advice: Vec::new(),
        };
        let agent = match agent(setup, name) {
            _ if !setup.starts() => return Self { summary: explanation.warnings.remove(0), ..explanation },
            Err(summary) => return Self { summary, ..explanation },
            Ok(agent) => agent,
        };
        let decision = decide(setup, agent, request);
        let view = |rule: &Rule| RuleView::of(setup, mask, rule);
        for check in &decision.checks {
            let texts = check.verdicts.iter().map(|verdict| Text {
                text: mask.text(&verdict.text),
                decision: verdict.action,
                rule: verdict.winner().map(view),
                matching: verdict.matching.iter().copied().map(view).collect(),
                near_misses: (near_miss::find(setup, agent, &check.permission, verdict, request.input).into_iter())
                    .map(|(rule, why)| NearMiss { rule: view(rule), why: mask.text(&why) })
                    .collect(),
            });
            let always = check.always.iter().map(|pattern| mask.text(pattern)).collect();
            explanation.checks.push(Check {
                permission: check.permission.clone(),
                decision: check.action,
                texts: texts.collect(),
                always,
            });
        }
        let call = tools::describe(setup.version, tool, request.input);
        Self {
            agent: Some(agent.id.to_string()),
            decision: Some(decision.action),
            summary: mask.text(&format!(
                "{} {} for the agent `{}`.",
                words::capitalised(&call),
                decision.action.phrase(),
                agent.id
            )),
            notes: notes(setup, tool, &decision).iter().map(|note| mask.text(note)).collect(),
            ..explanation
        }
    }

    /// Adds the changes that lead to each other outcome.
    pub fn advise(&mut self, setup: &Setup, mask: &Mask, request: Request) {
        if let Some(agent) = self.decision.and_then(|_| agent(setup, self.agent.as_deref()).ok()) {
            self.advice = advice::all(setup, mask, agent, request);
        }
    }

    /// Adds a note if the other major version decides otherwise.
    pub fn contrast(&mut self, other: Option<Action>, starts: bool) {
        let version = self.opencode.other();
        self.notes.extend(match other {
            _ if other == self.decision || self.decision.is_none() => None,
            Some(action) => Some(format!("On opencode {version} it {}.", action.phrase())),
            None if starts => Some(format!("opencode {version} has no such agent.")),
            None => Some(format!("opencode {version} would not start on these files.")),
        });
    }
}

/// What the decision means in practice.
fn notes(setup: &Setup, tool: &str, decision: &Decision) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(why) = decision.refusal {
        notes.push(format!("2.x refuses a command that it cannot scan, whatever the rules say. This one has {why}."));
    }
    if let Some(rule) = decision.withheld_by {
        let place = if rule.is_built_in() { "a built-in rule".to_owned() } else { setup.place_of(rule.span) };
        notes.push(format!("The model is not even offered `{tool}`: {place} denies the whole tool."));
    } else if decision.checks.is_empty() && decision.refusal.is_none() {
        notes.push("It holds no command that opencode checks, so no rule applies.".to_owned());
    }
    if tool != OUTSIDE && decision.checks.iter().any(|check| check.permission == OUTSIDE) {
        notes.push(format!("It reaches outside the project, so `{OUTSIDE}` is checked as well."));
    }
    if tool == "read" && decision.action != Action::Allow {
        notes.push("A rule for `read` does not restrain a shell command such as `cat`.".to_owned());
    }
    if decision.action == Action::Ask {
        let asking = decision.checks.iter().filter(|check| check.action == Action::Ask);
        let saved = words::codes(asking.flat_map(|check| &check.always).collect::<indexmap::IndexSet<_>>(), "and");
        let reach =
            if setup.version == Version::V1 { "until opencode exits, even over a deny" } else { "in this project" };
        notes.push(format!("Answering \"always\" allows {saved} {reach}."));
        notes.push("`opencode run` rejects an ask, and `opencode run --auto` approves it.".to_owned());
    }
    notes
}
