//! MCP servers that do not start, and rules for tools that they do not have.

use crate::opencode::Setup;
use crate::probe::http::Failure;
use crate::probe::mcp::{Mcp, State};
use crate::rules::Finding;
use crate::rules::finding::lints;
use crate::words;

lints! {
    MCP_FAILS = "mcp-fails" in Mcp: "An MCP server's program is missing, or the server does not answer",
        "opencode starts without its tools. A default check only looks for the program. `--deep` starts each server or connects to it.";
    MCP_TOOL = "mcp-tool-name" in Mcp: "A rule names no tool of its MCP server",
        "A tool is checked as `SERVER_TOOL`. Only `--deep` knows the real names.";
    MCP_CONTEXT = "mcp-context" in Mcp: "An MCP server's tools take much of the context",
        "Their descriptions are sent with every request. Deny the tools that you do not need, and they are left out.";
}

const HEAVY_TOKENS: usize = 8000;

pub fn check(setup: &Setup, facts: &[Mcp], found: &mut Vec<Finding>) {
    for (server, fact) in
        setup.mcp_servers().filter_map(|server| Some((server, facts.iter().find(|fact| fact.name == server.name)?)))
    {
        let name = server.name;
        let Some(target) = server.command().or(server.url()) else { continue };
        if found
            .iter()
            .any(|finding| finding.severity == crate::rules::Severity::Error && target.span.contains(finding.span()))
        {
            continue;
        }
        let fails = |why: String, help: &str| {
            MCP_FAILS.error(target.span, format!("the MCP server `{name}` has no tools: {why}")).help(help)
        };
        match &fact.state {
            State::NotStarted => {}
            State::ProgramMissing => {
                let program = target.items().first().map(|node| setup.sources.written(node)).unwrap_or_default();
                let help = match program.as_str() {
                    "npx" | "node" => "Install Node.js from https://nodejs.org.",
                    "uvx" | "uv" => "Install uv from https://docs.astral.sh/uv.",
                    _ => "Install it, or write its full path.",
                };
                found.push(fails(
                    format!(
                        "`{program}` {}",
                        if program.contains(['/', '\\']) { "does not exist" } else { "is not on PATH" }
                    ),
                    help,
                ));
            }
            State::Broken => found.push(fails(
                "it ends or refuses before it lists them".to_owned(),
                "Run its command in a terminal to see why.",
            )),
            State::Failed(Failure::Status(401))
                if server.entry.get("headers").is_none() && server.entry.flag_of("oauth") != Some(false) =>
            {
                found.push(
                    MCP_FAILS
                        .note(target.span, format!("the tools of `{name}` are not checked: it wants a login"))
                        .help(format!("`opencode mcp auth {}` signs in.", setup.host.quoted(name))),
                );
            }
            State::Failed(failure @ Failure::Status(401 | 403)) => {
                found.push(fails(format!("it {}", failure.phrase()), "Check the token in its `headers`."))
            }
            State::Failed(failure) => found
                .push(fails(format!("it {}", failure.phrase()), "Check its command or URL, and that it is running.")),
            State::Offers { tools, tokens } => {
                if *tokens > HEAVY_TOKENS {
                    let message = format!(
                        "the {} of `{name}` take about {tokens} tokens of every request",
                        words::count(tools.len(), "tool")
                    );
                    found.push(MCP_CONTEXT.note(server.entry.key, message).help(format!(
                        "Deny `{}*`, and allow only the tools that you need after it.",
                        server.tool_name("")
                    )));
                }
                let (prefix, names): (_, Vec<_>) =
                    (server.tool_name(""), tools.iter().map(|tool| server.tool_name(tool)).collect());
                let is_anothers = |permission: &str| {
                    setup
                        .mcp_servers()
                        .any(|other| other.name.len() > name.len() && permission.starts_with(&other.tool_name("")))
                };
                let rules = setup.permissions.top.iter().chain(setup.agents.iter().flat_map(|agent| &agent.rules));
                for rule in rules.filter(|rule| {
                    rule.permission.starts_with(&prefix)
                        && !is_anothers(&rule.permission)
                        && !names.iter().any(|tool| rule.applies_to(tool))
                }) {
                    let help = words::nearest(&rule.permission, names.iter().map(String::as_str)).map_or_else(
                        || format!("It has {}.", words::codes(&names, "and")),
                        |near| format!("Did you mean `{near}`?"),
                    );
                    found.push(
                        MCP_TOOL
                            .warning(
                                rule.name_span,
                                format!("the rule for `{}` never applies: `{name}` has no such tool", rule.permission),
                            )
                            .help(help),
                    );
                }
            }
        }
    }
}
