//! Permission rules, and the lists that they are kept in.

use std::fmt;
use std::path::Path;

use super::wildcard::{self, Pattern};
use super::{Agent, Version};
use crate::host::{Host, Os, path};
use crate::source::{Node, Span, Text};

/// From the most to the least permissive.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Allow,
    Ask,
    Deny,
}

impl Action {
    pub const ALL: [Self; 3] = [Self::Allow, Self::Ask, Self::Deny];

    pub fn word(self) -> &'static str {
        ["allow", "ask", "deny"][self as usize]
    }

    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|action| action.word() == word)
    }

    /// Completes "`git push` …".
    pub fn phrase(self) -> &'static str {
        ["is allowed", "asks first", "is denied"][self as usize]
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.word())
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// A pattern for the names of tools.
    pub permission: Text,
    /// As written, before `~` is expanded.
    pub pattern: Text,
    pub action: Action,
    pub matcher: Pattern,
    /// The whole rule. [`Span::NOWHERE`] if it is built in.
    pub span: Span,
    /// Where the tool's name is written.
    pub name_span: Span,
    folds_case: bool,
}

impl Rule {
    pub fn applies_to(&self, tool: &str) -> bool {
        wildcard::is_match(&self.permission, tool, self.folds_case)
    }

    /// Its tool, pattern and action, as they are written.
    pub fn parts(&self) -> (&str, &str, Action) {
        (&self.permission, &self.pattern, self.action)
    }

    pub fn is_built_in(&self) -> bool {
        !self.span.is_written()
    }
}

/// The rules that all agents share.
#[derive(Default)]
pub struct Permissions {
    pub defaults: Vec<Rule>,
    /// The top-level rules of every layer.
    pub top: Vec<Rule>,
    /// 2.x's `tool.use` policies. Each pattern is matched against `tool:text`.
    pub policies: Vec<Rule>,
}

impl Permissions {
    /// An agent's rules, earliest first.
    pub fn of<'a>(&'a self, agent: &'a Agent) -> impl DoubleEndedIterator<Item = &'a Rule> + Clone {
        [&self.defaults, &agent.built_in_rules, &self.top, &agent.rules, &agent.closing_rules].into_iter().flatten()
    }
}

/// Makes rules as one version does on one host.
#[derive(Clone, Copy)]
pub(super) struct RuleMaker<'a> {
    pub host: &'a Host,
    pub version: Version,
}

impl RuleMaker<'_> {
    pub fn rule(self, permission: &str, pattern: &str, action: Action, span: Span, name_span: Span) -> Rule {
        let expands = self.version == Version::V1 || matches!(permission, "read" | "edit" | "external_directory");
        let below_home = pattern.strip_prefix('~').or_else(|| pattern.strip_prefix("$HOME"));
        let folds_case = self.host.os == Os::Windows;
        let matcher = match below_home.filter(|rest| expands && (rest.is_empty() || rest.starts_with('/'))) {
            Some(rest) => Pattern::new(&(path::slashed(&self.host.home) + rest), folds_case),
            None => Pattern::new(pattern, folds_case),
        };
        Rule { permission: permission.into(), pattern: pattern.into(), action, matcher, span, name_span, folds_case }
    }

    pub fn built_in(self, permission: &str, pattern: &str, action: Action) -> Rule {
        self.rule(permission, pattern, action, Span::NOWHERE, Span::NOWHERE)
    }

    /// A built-in rule for each of `tools` as a whole.
    pub fn whole(self, tools: &[&str], action: Action) -> Vec<Rule> {
        tools.iter().map(|tool| self.built_in(tool, "*", action)).collect()
    }

    pub fn allow_outside(self, folder: &Path) -> Rule {
        self.built_in("external_directory", &(path::slashed(folder) + "/*"), Action::Allow)
    }

    pub fn env_files(self) -> Vec<Rule> {
        let rules = [("*.env", Action::Ask), ("*.env.*", Action::Ask), ("*.env.example", Action::Allow)];
        rules.map(|(pattern, action)| self.built_in("read", pattern, action)).into()
    }

    /// The rules of a 1.x table or a 2.x list, in order.
    pub fn written(self, permissions: Option<&Node>) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (name, entry) in permissions.into_iter().flat_map(Node::members) {
            for (pattern, node) in entry.as_str().map(|_| ("*", entry)).into_iter().chain(entry.members()) {
                let action = node.as_str().and_then(Action::parse);
                rules.extend(action.map(|action| self.rule(name, pattern, action, node.whole(), entry.key)));
            }
        }
        rules.extend(permissions.into_iter().flat_map(Node::items).filter_map(|item| self.listed(item)));
        rules
    }

    /// The rule that an `{action, resource, effect}` stands for.
    pub fn listed(self, item: &Node) -> Option<Rule> {
        let (name, action) = (item.get("action")?, Action::parse(item.text_of("effect")?)?);
        Some(self.rule(name.as_str()?, item.text_of("resource")?, action, item.whole(), name.span))
    }
}
