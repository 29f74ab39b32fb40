//! The names under which opencode checks its tools.

use crate::opencode::schema::Shape;
use crate::opencode::{Setup, Version};

pub const OUTSIDE: &str = "external_directory";

/// What a tool's texts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Command,
    Path,
    Folder,
    Address,
    /// A skill, an agent or a search expression.
    Name,
    /// Every call has the text `*`, as for an MCP tool.
    Nothing,
}

pub fn subject(version: Version, tool: &str) -> Subject {
    match tool {
        _ if tool == version.names().shell => Subject::Command,
        "read" | "edit" => Subject::Path,
        OUTSIDE => Subject::Folder,
        "webfetch" => Subject::Address,
        "skill" | "glob" | "grep" | "websearch" | "list" | "lsp" => Subject::Name,
        _ if tool == version.names().delegate => Subject::Name,
        _ => Subject::Nothing,
    }
}

/// The tools that matter most, in the order in which they are shown.
pub fn main_tools(version: Version) -> [&'static str; 9] {
    let names = version.names();
    [names.shell, "edit", "read", OUTSIDE, "webfetch", names.delegate, "skill", "glob", "grep"]
}

/// Every permission name of opencode's own.
pub fn built_in(version: Version) -> Vec<&'static str> {
    let listed = Shape::root(Version::V1).at(&["permission"]).keys().into_iter().map(|name| version.tool(name));
    listed.chain(["plan_enter", "plan_exit", "browser", "execute"]).collect()
}

/// A name that stands for the tools of each MCP server.
pub fn mcp_patterns(setup: &Setup) -> Vec<String> {
    setup.mcp_servers().map(|server| server.tool_name("") + "*").collect()
}

/// A call in words, as the subject of a sentence.
pub fn describe(version: Version, tool: &str, text: &str) -> String {
    match (tool, subject(version, tool)) {
        ("*", _) => "any other tool".to_owned(),
        (_, Subject::Command) => format!("`{text}`"),
        (_, Subject::Nothing) => format!("the tool `{tool}`"),
        ("read", _) => format!("reading `{text}`"),
        ("edit", _) => format!("editing `{text}`"),
        ("skill", _) => format!("the skill `{text}`"),
        (_, Subject::Folder) => format!("the outside folder `{}`", text.strip_suffix("/*").unwrap_or(text)),
        (_, Subject::Address) => format!("fetching `{text}`"),
        _ if tool == version.names().delegate => format!("delegating to `{text}`"),
        _ => format!("`{tool}` for `{text}`"),
    }
}
