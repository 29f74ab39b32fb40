//! The major versions of opencode, and the words that each one uses.

use std::fmt;

use crate::source::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Version {
    V1,
    V2,
}

/// Keys of the effective config, and names of tools.
pub struct Names {
    pub providers: &'static str,
    pub package: &'static str,
    pub settings: &'static str,
    pub model_id: &'static str,
    pub agents: &'static str,
    pub commands: &'static str,
    pub plugins: &'static str,
    pub mcp_servers: &'static [&'static str],
    pub permissions: &'static str,
    pub shell: &'static str,
    pub delegate: &'static str,
}

impl Version {
    pub const ALL: [Self; 2] = [Self::V1, Self::V2];

    /// The release from which the behaviour was recorded.
    pub fn recorded(self) -> [u32; 3] {
        match self {
            Self::V1 => [1, 19, 5],
            Self::V2 => [2, 2, 5],
        }
    }

    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::V1 => Self::V2,
            Self::V2 => Self::V1,
        }
    }

    /// The version in whose own spelling a config or front matter is. A plural key over 1.x's contents is a slip.
    pub fn of_spelling(tree: &Node) -> Self {
        let has_rule_list = |entry: &Node| entry.items_of("permissions").iter().any(Node::is_object);
        let has = |version: Self| {
            let names = version.names();
            [names.providers, names.agents, names.commands, names.plugins].iter().any(|key| tree.get(key).is_some())
        };
        let entries = || tree.members_of("providers").chain(tree.members_of("agents")).map(|(_, entry)| entry);
        let old_keys = ["npm", "options", "prompt", "permission", "tools"];
        let has_old = has(Self::V1)
            || tree.get("permission").is_some()
            || entries().any(|entry| old_keys.iter().any(|key| entry.get(key).is_some()));
        let has_new = has(Self::V2)
            || tree.get("policies").is_some()
            || tree.at(&["mcp", "servers"]).is_some_and(|servers| servers.get("type").is_none());
        if has_rule_list(tree) || entries().any(has_rule_list) || (has_new && !has_old) { Self::V2 } else { Self::V1 }
    }

    pub fn names(self) -> &'static Names {
        match self {
            Self::V1 => &super::v1::NAMES,
            Self::V2 => &super::v2::NAMES,
        }
    }

    /// This version's name for the permission of a tool that is spelt as in either version.
    pub fn tool(self, name: &str) -> &str {
        match name {
            "bash" | "shell" => self.names().shell,
            "task" | "subagent" => self.names().delegate,
            "write" | "patch" | "apply_patch" => "edit",
            other => other,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.x", u8::from(*self))
    }
}

impl From<Version> for u8 {
    fn from(version: Version) -> Self {
        version as u8 + 1
    }
}

impl TryFrom<u8> for Version {
    type Error = &'static str;

    fn try_from(major: u8) -> Result<Self, Self::Error> {
        Self::ALL
            .into_iter()
            .find(|&version| u8::from(version) == major)
            .ok_or("the major version of opencode is 1 or 2")
    }
}
