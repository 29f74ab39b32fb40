//! Agents, commands and MCP servers, in the same form for both versions.

use std::collections::BTreeSet;

use super::{Rule, Setup, Version};
use crate::source::{Node, Object, Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Primary,
    Subagent,
    All,
}

impl Mode {
    pub fn word(self) -> &'static str {
        ["primary", "subagent", "all"][self as usize]
    }
}

#[derive(Clone)]
pub struct Agent {
    /// What `--agent` and `default_agent` call it.
    pub id: Text,
    pub name: Text,
    pub built_in: bool,
    pub mode: Mode,
    pub hidden: bool,
    /// Its entry in the effective config.
    pub entry: Node,
    pub built_in_rules: Vec<Rule>,
    pub rules: Vec<Rule>,
    /// Built-in rules that come after the user's.
    pub closing_rules: Vec<Rule>,
}

const BUILT_IN: [(&str, Mode, bool); 7] = [
    ("build", Mode::Primary, false),
    ("plan", Mode::Primary, false),
    ("general", Mode::Subagent, false),
    ("explore", Mode::Subagent, false),
    ("compaction", Mode::Primary, true),
    ("title", Mode::Primary, true),
    ("summary", Mode::Primary, true),
];

impl Agent {
    /// The built-in agents, then the others of `entries`, each with its entry applied. They have no rules yet.
    pub(super) fn all(entries: Option<&Node>, default_mode: Mode, starts_afresh: impl Fn(&str) -> bool) -> Vec<Self> {
        let nothing = Node::new(Object::default(), Span::NOWHERE);
        let entries = entries.unwrap_or(&nothing);
        let built_in = BUILT_IN.iter().map(|&(id, ..)| (id, entries.get(id).unwrap_or(&nothing)));
        let custom = entries.members().filter(|(id, _)| BUILT_IN.iter().all(|(known, ..)| known != id));
        let agents = built_in.chain(custom).map(|(id, entry)| {
            let base = BUILT_IN.iter().find(|(known, ..)| *known == id && !starts_afresh(id));
            let mode = match entry.text_of("mode") {
                Some("primary") => Mode::Primary,
                Some("subagent") => Mode::Subagent,
                Some("all") => Mode::All,
                _ => base.map_or(default_mode, |&(_, mode, _)| mode),
            };
            Self {
                id: id.into(),
                name: entry.text_of("name").unwrap_or(id).into(),
                built_in: base.is_some(),
                mode,
                hidden: entry.flag_of("hidden").unwrap_or(base.is_some_and(|&(.., hidden)| hidden)),
                entry: entry.clone(),
                built_in_rules: Vec::new(),
                rules: Vec::new(),
                closing_rules: Vec::new(),
            }
        });
        agents.collect()
    }

    /// Whether a user can talk to it, and so make it the default.
    pub fn is_selectable(&self) -> bool {
        self.mode != Mode::Subagent && !self.hidden
    }

    /// Whether it is one of opencode's own helpers, which are given no tools.
    pub fn is_internal(&self) -> bool {
        BUILT_IN.iter().any(|&(id, _, hidden)| hidden && id == self.id)
    }
}

#[derive(Clone, Copy)]
pub struct McpServer<'a> {
    pub name: &'a str,
    pub entry: &'a Node,
    pub enabled: bool,
}

impl<'a> McpServer<'a> {
    /// The program and its arguments, for a local server.
    pub fn command(&self) -> Option<&'a Node> {
        self.entry.get("command").filter(|_| self.entry.text_of("type") == Some("local"))
    }

    pub fn url(&self) -> Option<&'a Node> {
        self.entry.get("url").filter(|_| self.entry.text_of("type") == Some("remote"))
    }

    /// The name under which permissions know one of its tools.
    pub fn tool_name(&self, tool: &str) -> String {
        format!("{}_{tool}", self.name)
            .replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_")
    }
}

impl Setup {
    pub fn agent(&self, id: &str) -> Option<&Agent> {
        self.agents.iter().find(|agent| agent.id == id).or_else(|| self.agents.iter().find(|agent| agent.name == id))
    }

    /// The agents that can call tools.
    pub fn working_agents(&self) -> impl Iterator<Item = &Agent> + Clone {
        self.agents.iter().filter(|agent| !agent.is_internal())
    }

    /// The agent that `default_agent` names, if it can be used.
    pub fn chosen_agent(&self) -> Option<&Agent> {
        let id = self.config.text_of("default_agent")?;
        self.agents.iter().find(|agent| agent.id == id && agent.is_selectable())
    }

    pub fn default_agent(&self) -> Option<&Agent> {
        self.chosen_agent().or_else(|| self.agents.iter().find(|agent| agent.is_selectable()))
    }

    /// The commands that the user defines, by name.
    pub fn commands(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.config.members_of(self.version.names().commands)
    }

    /// The built-in command that exists only with a setting.
    pub fn switched_on_command(&self) -> Option<&'static str> {
        (self.config.get("experimental")?.flag_of("schedules")?).then_some("schedule")
    }

    /// The names of all commands, without those that stand for a skill.
    pub fn command_names(&self) -> BTreeSet<&str> {
        let built_in = ["init", "review"].into_iter().chain((self.version == Version::V2).then_some("goal"));
        built_in.chain(self.switched_on_command()).chain(self.commands().map(|(name, _)| name)).collect()
    }

    pub fn mcp_servers(&self) -> impl Iterator<Item = McpServer<'_>> {
        let entries = self.config.at(self.version.names().mcp_servers).into_iter().flat_map(Node::members);
        entries.filter(|(_, entry)| entry.get("type").is_some()).map(|(name, entry)| {
            let switched_off = entry.flag_of("enabled") == Some(false) || entry.flag_of("disabled") == Some(true);
            McpServer { name, entry, enabled: !switched_off && self.denying_policy("mcp.use", name).is_none() }
        })
    }
}
