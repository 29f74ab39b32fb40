//! MCP servers, as far as the files tell.

use super::Finding;
use super::finding::lints;
use crate::opencode::models::{is_local, web_address};
use crate::opencode::{Scope, Setup};
use crate::words;

lints! {
    STILL_ON = "still-on" in Mcp: "A server or agent stays on although it was switched off",
        "The 1.x spelling has `\"enabled\": false` and the 2.x one, under `mcp.servers`, has `\"disabled\": true`. On \
         2.x an entry with nothing but `enabled` is ignored, so it cannot switch off a server of the global file.";
    MCP_ADDRESS = "mcp-address" in Mcp: "An MCP server has no usable command or URL",
        "A local server's `command` lists the program and each argument apart. A remote server's `url` starts with \
         `https://`, or with `http://` on this machine.";
    GLOBAL_MCP = "global-mcp" in Mcp: "An MCP server is on in every project",
        "The description of each of its tools is sent with every request, which crowds a small model's context. \
         Declare it in the projects that need it.";
}

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    let enabled = || setup.mcp_servers().filter(|server| server.enabled);
    for server in enabled() {
        let name = server.name;
        if let Some(node) = server
            .url()
            .filter(|node| !setup.sources.is_uncertain(node.span) && !setup.sources.text(node.span).contains('$'))
        {
            match node.as_str().and_then(web_address) {
                None => found.push(
                    MCP_ADDRESS
                        .error(node.span, format!("the MCP server `{name}` cannot connect: this is no URL"))
                        .help("Start it with `https://`."),
                ),
                Some(url)
                    if url.scheme() == "http"
                        && !is_local(&url)
                        && url.domain().is_some_and(|domain| domain.contains('.'))
                        && server.entry.get("headers").is_some() =>
                {
                    found.push(
                        MCP_ADDRESS
                            .note(node.span, format!("the headers of `{name}` travel unencrypted"))
                            .help("Use `https://` if the server offers it."),
                    );
                }
                Some(_) => {}
            }
        }
        if let Some(command) = server.command() {
            let is_one_line =
                |program: &str| program.split_once(' ').is_some_and(|(first, _)| !first.contains(['/', '\\']));
            match command.items().first().and_then(|program| program.as_str()) {
                None if command.is_empty() => found.push(
                    MCP_ADDRESS
                        .error(command.span, format!("the MCP server `{name}` cannot start: its `command` is empty"))
                        .help("List the program and its arguments."),
                ),
                Some(program) if is_one_line(program) && !setup.sources.is_uncertain(command.items()[0].span) => found
                    .push(
                    (MCP_ADDRESS.error(
                        command.span,
                        format!(
                            "the MCP server `{name}` cannot start: the whole first item is taken as the program's name"
                        ),
                    ))
                    .help(r#"Give each word its own item, such as `["npx", "-y", "NAME"]`."#),
                ),
                _ => {}
            }
        }
    }
    let global: Vec<_> = enabled()
        .filter(|server| setup.scope(server.entry.key.file) == Scope::Global && setup.host.config_dir.is_none())
        .collect();
    found.extend(global.first().map(|first| {
        let names = words::codes(global.iter().map(|server| server.name), "and");
        GLOBAL_MCP
            .note(first.entry.key, format!("the tools of {names} take up context in every project"))
            .help("Move a server to the `opencode.json` of the projects that need it.")
    }));
}
