//! The decision for one tool call, with every step that led to it.

use super::shell::{self, Dialect};
use super::tools::{self, OUTSIDE, Subject};
use super::{always, paths};
use crate::host::Os;
use crate::opencode::{Action, Agent, Rule, Setup, Version, wildcard};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// In either version's spelling.
    pub tool: &'a str,
    pub input: &'a str,
    /// Stands in for the shell that opencode would use.
    pub shell: Option<&'a str>,
}

pub struct Decision<'a> {
    pub action: Action,
    /// The rule by which the model is not even offered the tool.
    pub withheld_by: Option<&'a Rule>,
    /// Why 2.x refuses the command, whatever the rules say.
    pub refusal: Option<&'static str>,
    /// In the order in which opencode makes them.
    pub checks: Vec<Check<'a>>,
}

pub struct Check<'a> {
    pub permission: String,
    pub action: Action,
    pub verdicts: Vec<Verdict<'a>>,
    /// The patterns that answering "always" would save.
    pub always: Vec<String>,
}

pub struct Verdict<'a> {
    pub text: String,
    pub action: Action,
    /// Every rule that matches, earliest first. A denying policy comes last.
    pub matching: Vec<&'a Rule>,
}

impl<'a> Verdict<'a> {
    pub fn winner(&self) -> Option<&'a Rule> {
        self.matching.last().copied()
    }
}

impl<'a> Decision<'a> {
    /// The first text that has the decision's own action, and the permission that it was checked under.
    pub fn deciding(&self) -> Option<(&str, &Verdict<'a>)> {
        let mut verdicts = self
            .checks
            .iter()
            .flat_map(|check| check.verdicts.iter().map(move |verdict| (check.permission.as_str(), verdict)));
        // An allowed outside folder is never the reason why a call runs.
        verdicts.find(|(permission, verdict)| {
            verdict.action == self.action
                && (self.action != Action::Allow || *permission != OUTSIDE || self.checks.len() == 1)
        })
    }

    pub fn deciding_rule(&self) -> Option<&'a Rule> {
        self.withheld_by.or_else(|| self.deciding()?.1.winner())
    }
}

fn matches(setup: &Setup, permission: &str, text: &str) -> impl Fn(&&Rule) -> bool {
    let units = wildcard::units(text, setup.host.os == Os::Windows);
    move |rule| rule.matcher.matches(&units) && rule.applies_to(permission)
}

/// The last of `rules` that matches a text.
pub fn winner<'a>(
    setup: &Setup,
    mut rules: impl DoubleEndedIterator<Item = &'a Rule>,
    permission: &str,
    text: &str,
) -> Option<&'a Rule> {
    rules.rfind(matches(setup, permission, text))
}

/// What an agent's rules say to one text.
pub fn judge<'a>(setup: &'a Setup, agent: &'a Agent, permission: &str, text: &str) -> Verdict<'a> {
    judge_by(setup, setup.permissions.of(agent), permission, text)
}

/// What `rules` and the policies say to one text.
pub fn judge_by<'a>(
    setup: &'a Setup,
    rules: impl Iterator<Item = &'a Rule>,
    permission: &str,
    text: &str,
) -> Verdict<'a> {
    let fold = setup.host.os == Os::Windows;
    let mut matching: Vec<_> = rules.filter(matches(setup, permission, text)).collect();
    let qualified = wildcard::units(&format!("{permission}:{text}"), fold);
    let policy = setup.permissions.policies.iter().rfind(|policy| policy.matcher.matches(&qualified));
    matching.extend(policy.filter(|policy| policy.action == Action::Deny));
    Verdict { text: text.to_owned(), action: matching.last().map_or(Action::Ask, |rule| rule.action), matching }
}

/// The rule by which the agent is not even offered the tool.
pub fn withholding<'a>(setup: &'a Setup, agent: &'a Agent, tool: &str) -> Option<&'a Rule> {
    let last = setup.permissions.of(agent).rfind(|rule| rule.applies_to(tool));
    last.filter(|rule| rule.pattern == "*" && rule.action == Action::Deny)
}

pub fn decide<'a>(setup: &'a Setup, agent: &'a Agent, request: Request) -> Decision<'a> {
    let (version, input) = (setup.version, request.input);
    let tool = version.tool(request.tool);
    let withheld_by = withholding(setup, agent, tool);
    let (mut folders, mut refusal) = (Vec::new(), None);
    let (mut texts, mut always) = (vec![input.to_owned()], vec!["*".to_owned()]);
    match tools::subject(version, tool) {
        Subject::Command => {
            let split = shell::split(setup, input, Dialect::of(setup, request.shell));
            always = always::patterns(version, &split.commands);
            texts = split.commands.into_iter().map(|command| command.text).collect();
            (folders, refusal) = (split.folders, split.refusal);
        }
        Subject::Path => {
            let target = paths::argument(setup, input);
            let folder =
                if tool == "read" { paths::nearest_folder(setup, &target) } else { target.parent().unwrap_or(&target) };
            folders.extend((!paths::is_inside(setup, &target)).then(|| folder.to_owned()));
            texts = vec![paths::text(setup, &target)];
        }
        Subject::Folder if !input.ends_with('*') => {
            texts = vec![paths::folder_text(&setup.host.expand(&setup.host.cwd, input))]
        }
        Subject::Nothing => texts = vec!["*".to_owned()],
        _ if tool == "skill" || (version == Version::V2 && tool == "subagent") => always = texts.clone(),
        _ => {}
    }
    let outside = unique(folders.iter().map(|folder| paths::folder_text(folder)));
    let steps = [(OUTSIDE, outside.clone(), outside), (tool, texts, always)];
    let checks: Vec<_> = (steps.into_iter().filter(|(_, texts, _)| !texts.is_empty()))
        .map(|(permission, texts, always)| {
            let verdicts: Vec<_> = texts.iter().map(|text| judge(setup, agent, permission, text)).collect();
            let action = verdicts.iter().map(|verdict| verdict.action).max().unwrap_or(Action::Allow);
            Check { permission: permission.to_owned(), action, verdicts, always }
        })
        .collect();
    let by_rules = checks.iter().map(|check| check.action).max().unwrap_or(Action::Allow);
    let action = if withheld_by.is_some() || refusal.is_some() { Action::Deny } else { by_rules };
    Decision { action, withheld_by, refusal, checks }
}

fn unique(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    texts.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect()
}
