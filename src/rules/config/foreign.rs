//! Shapes copied from other tools: MCP servers as Claude and VS Code write them, and Claude Code's agents.

use serde_json::json;

use super::{Site, syntax};
use crate::opencode::{Action, Cause, Effect, FileKind, Version};
use crate::rules::finding::lints;
use crate::rules::{Finding, Step};
use crate::source::{Node, Sources, Span, json};
use crate::words;

lints! {
    FOREIGN_SHAPE = "foreign-shape" in Config: "A setting is written for another tool",
        "opencode wants `mcp`, not `mcpServers`. A server has `\"type\": \"local\"` with the program and its arguments \
         in one `command` list and its variables in `environment`, or `\"type\": \"remote\"` with a `url`. An agent's \
         tools are limited by `permission`, not by Claude Code's `tools: Read, Grep`.";
}

/// The finding, and the value that it speaks for.
pub fn finding(site: &Site) -> Option<(Span, Finding)> {
    if !matches!(
        site.problem.cause,
        Cause::Mismatch(_) | Cause::MissingKey(..) | Cause::UnknownKey(_) | Cause::BesideNativeKey(_)
    ) {
        return None;
    }
    match (site.kind(), &site.path()[..]) {
        (FileKind::Config, ["mcpServers" | "mcp_servers" | "servers"]) => Some(servers_table(site)),
        (FileKind::Config, ["mcp", "servers", _, ..]) => server(site, 3),
        (FileKind::Config, ["mcp", _, ..]) => server(site, 2),
        (FileKind::Agent, ["tools"]) | (FileKind::Config, ["agent", _, "tools"]) => tool_list(site),
        (_, [.., "permissions"]) if site.node.is_object() => Some(plural_permissions(site)),
        _ => None,
    }
}

/// What differs from opencode's shape in a server, and the steps that convert it.
fn conversion(sources: &Sources, entry: &Node) -> (Vec<&'static str>, Vec<Step>) {
    let (mut changes, mut steps) = (Vec::new(), Vec::new());
    let Some(anchor) = entry.get("command").or(entry.get("url")).or(entry.get("serverUrl")) else {
        return (changes, steps);
    };
    let (kind, write_type) = if entry.get("command").is_some() {
        ("local", r#"write `"type": "local"`"#)
    } else {
        ("remote", r#"write `"type": "remote"`"#)
    };
    match entry.get("type") {
        Some(written) if matches!(written.as_str(), Some("local" | "remote")) => {}
        written => {
            changes.push(write_type);
            steps.push(written.map_or_else(
                || Step::InsertAfter(anchor.whole(), Some("type".to_owned()), json!(kind)),
                |written| Step::string(written.span, kind),
            ));
        }
    }
    if let Some(command) = entry.get("command").filter(|command| !command.is_array() || entry.get("args").is_some()) {
        let line = sources.written(command);
        let split = || {
            shlex::split(&line)
                .filter(|_| entry.get("args").is_none() && !line.contains('\\'))
                .unwrap_or_else(|| vec![line.clone()])
        };
        let mut parts = if command.is_array() {
            command.items().iter().map(|part| sources.written(part)).collect()
        } else {
            split()
        };
        parts.extend(entry.items_of("args").iter().map(|part| sources.written(part)));
        changes.push("put the program and its arguments in one `command` list");
        steps.push(Step::replace(command.span, json::inline(&json!(parts))));
        steps.extend(entry.get("args").map(|arguments| Step::Remove(arguments.whole())));
    }
    for (from, to, change) in
        [("env", "environment", "rename `env` to `environment`"), ("serverUrl", "url", "rename `serverUrl` to `url`")]
    {
        if let Some(member) = entry.get(from).filter(|_| entry.get(to).is_none() && (from != "env" || kind == "local"))
        {
            changes.push(change);
            steps.push(Step::rename_key(sources, member, to));
        }
    }
    (changes, steps)
}

fn sentence(changes: &[&str]) -> String {
    let text = words::joined(changes, "and");
    text[..1].to_uppercase() + &text[1..] + "."
}

fn servers_table(site: &Site) -> (Span, Finding) {
    let (node, sources) = (site.node, &site.setup.sources);
    let (mut changes, mut steps) =
        (indexmap::IndexSet::from(["rename it to `mcp`"]), vec![Step::rename_key(sources, node, "mcp")]);
    for (more_changes, more_steps) in node.children().map(|entry| conversion(sources, entry)) {
        changes.extend(more_changes);
        steps.extend(more_steps);
    }
    let finding = FOREIGN_SHAPE.error(
        node.key,
        format!("{}, so none of these servers starts: that key belongs to other tools", site.effect()),
    );
    (
        node.span,
        finding
            .help(sentence(&Vec::from_iter(changes)))
            .fix(steps.into_iter().filter(|_| site.root.get("mcp").is_none())),
    )
}

fn server(site: &Site, depth: usize) -> Option<(Span, Finding)> {
    let entry = site.at_depth(depth);
    let (changes, steps) = conversion(&site.setup.sources, entry);
    let is_about_shape =
        site.node.span == entry.span || matches!(site.key(), "type" | "command" | "args" | "env" | "serverUrl");
    if changes.is_empty() || !is_about_shape {
        return None;
    }
    let name = site.path()[depth - 1].to_owned();
    let message = match site.problem.effect {
        Effect::Dropped(_) => format!("opencode drops the MCP server `{name}`: it is written in another tool's shape"),
        _ => format!("{}: the MCP server `{name}` is written in another tool's shape", site.effect()),
    };
    let place = if site.node.span == entry.span { entry.key } else { site.node.whole() };
    Some((entry.span, FOREIGN_SHAPE.error(place, message).help(sentence(&changes)).fix(steps)))
}

/// `tools: Read, Grep`, by which Claude Code allows only those.
fn tool_list(site: &Site) -> Option<(Span, Finding)> {
    let node = site.node;
    let names: Vec<&str> = node
        .as_str()
        .map(|text| text.split(',').map(str::trim).collect())
        .or_else(|| node.items().iter().map(Node::as_str).collect::<Option<_>>().filter(|_| node.is_array()))?;
    let known = crate::permission::tools::built_in(Version::V1);
    let own = |name: &&str| match name.to_lowercase().as_str() {
        "ls" => Some("list"),
        "multiedit" | "notebookedit" => Some("edit"),
        lower => known.iter().copied().find(|tool| *tool == Version::V1.tool(lower)),
    };
    let allowed: Option<indexmap::IndexSet<_>> = names.iter().map(own).collect();
    // Denying what is not named leaves the named tools to the rules that hold for every agent.
    let table = allowed.map(|allowed| {
        let denied = ["bash", "edit", "read", "glob", "grep", "webfetch", "websearch", "task"]
            .into_iter()
            .filter(|tool| !allowed.contains(tool));
        denied.map(|tool| (tool.to_owned(), json!(Action::Deny))).collect::<serde_json::Value>()
    });
    let steps = table.filter(|_| site.parent().get("permission").is_none()).map(|table| {
        [Step::Remove(node.whole()), Step::InsertAfter(node.whole(), Some("permission".to_owned()), table)]
    });
    let finding =
        FOREIGN_SHAPE.error(node.whole(), format!("{}: `tools` is a list of names, as in Claude Code", site.effect()));
    Some((
        node.span,
        finding
            .help("Replace `tools` with `permission`, and deny there what the agent may not use, such as `edit: deny`.")
            .fix(steps.into_iter().flatten()),
    ))
}

fn plural_permissions(site: &Site) -> (Span, Finding) {
    let node = site.node;
    let is_claudes = node.members().any(|(key, value)| Action::parse(key).is_some() && value.is_array());
    let in_native_entry = site.path().first() == Some(&"agents");
    let finding = FOREIGN_SHAPE
        .error(node.key, format!("{}: a table of rules must be called `permission`, without the s", site.effect()));
    let finding = match (is_claudes, in_native_entry) {
        (true, _) => finding.help(r#"These lists are Claude Code's. Write `"permission": { "bash": { "git *": "allow" } }`."#),
        (_, true) => finding.help("Under `agents`, write a list of `{ action, resource, effect }`. Or move the entry to `agent` and call the table `permission`."),
        _ => (finding.help(format!("Rename it to `permission`.{}", syntax::lost_denies(Some(node)))))
            .fix(site.parent().get("permission").is_none().then(|| Step::rename_key(&site.setup.sources, node, "permission"))),
    };
    (node.span, finding)
}
