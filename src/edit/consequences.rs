//! What makes a change unsafe, found by comparing the setup before and after it.

use indexmap::IndexMap;

use crate::opencode::Setup;
use crate::opencode::models::{is_loopback, web_address};
use crate::permission::analysis::compare;
use crate::permission::tools;
use crate::source::{Mask, Node};
use crate::words;

/// Everything that a setup runs or sends, by what it really is, with how to say it.
fn exposure(setup: &Setup) -> IndexMap<String, String> {
    let mut found = IndexMap::new();
    let line =
        |command: &Node| command.items().iter().map(|word| setup.sources.written(word)).collect::<Vec<_>>().join(" ");
    let values = |table: Option<&Node>| {
        table.into_iter().flat_map(Node::children).filter_map(Node::as_str).map(str::to_owned).collect::<Vec<_>>()
    };
    for server in setup.mcp_servers().filter(|server| server.enabled) {
        let name = server.name;
        let (identity, how) = match (server.command(), server.url()) {
            (Some(command), _) => (command.to_json().to_string(), format!("starts `{}`", line(command))),
            (_, Some(url)) => (url.to_json().to_string(), format!("connects to {}", setup.sources.written(url))),
            _ => continue,
        };
        for value in ["environment", "headers"].into_iter().flat_map(|key| values(server.entry.get(key))) {
            found.insert(
                format!("{identity} {value}"),
                format!("{how} for the MCP server `{name}`, with new variables or headers"),
            );
        }
        found.insert(identity, format!("{how} for the MCP server `{name}`"));
    }
    for key in ["formatter", "lsp"] {
        let commands = setup.config.members_of(key).filter_map(|(_, entry)| entry.get("command"));
        found.extend(commands.map(|command| (command.to_json().to_string(), format!("may run `{}`", line(command)))));
    }
    for (name, entry) in setup.commands() {
        let template = entry.text_of("template").filter(|template| template.contains("!`"));
        found.extend(
            template
                .map(|template| (template.to_owned(), format!("runs the shell lines of `/{name}` when it is used"))),
        );
    }
    found.extend(
        setup.plugins().iter().map(|plugin| (plugin.name.clone(), format!("runs the plugin `{}`", plugin.name))),
    );
    for provider in setup.providers().filter(|provider| setup.provider_ban(provider.id).is_none()) {
        let address = provider.address().map(|address| setup.sources.written(address));
        let url = provider.address().and_then(Node::as_str).and_then(web_address);
        let origin = url.as_ref().map_or(provider.id.to_owned(), |url| url.origin().ascii_serialization());
        let is_dummy = |node: &&Node| {
            let is_secret = setup.sources.get(node.span.file).is_some_and(|source| {
                source.secrets().iter().any(|secret| secret.certain && node.span.range().contains(&secret.range.start))
            });
            url.as_ref().is_some_and(is_loopback)
                && !is_secret
                && setup.sources.references_in(node.span).next().is_none()
        };
        let written =
            provider.setting("apiKey").into_iter().chain(provider.headers().into_iter().flat_map(Node::children));
        let stored = provider.setting("apiKey").is_none()
            && !setup.credential_variables(provider.id).is_empty()
            && address.is_some();
        let credentials =
            written.filter(|node| !is_dummy(node)).filter_map(Node::as_str).chain(stored.then_some("its own"));
        let how =
            format!("sends a credential of `{}` to {}", provider.id, address.as_deref().unwrap_or("that provider"));
        found.extend(credentials.map(|credential| (format!("{origin} {credential}"), how.clone())));
        let package = provider.package().map(|package| package.trim_start_matches("aisdk:"));
        let foreign = package.filter(|package| !package.starts_with("@ai-sdk/") && !package.starts_with("@opencode/"));
        found.extend(foreign.map(|package| (package.to_owned(), format!("installs and runs the package `{package}`"))));
    }
    if setup.config.text_of("share") == Some("auto") {
        found.insert("share".to_owned(), "publishes every session".to_owned());
    }
    found
}

/// The references that opencode fills in, by their values, so that moving a value into a file is nothing new.
fn new_references(before: &Setup, after: &Setup) -> Vec<String> {
    let mut found = Vec::new();
    for (file, source) in after.sources.iter().filter(|(_, source)| !source.references.is_empty()) {
        let Some(old) = source.path().and_then(|path| before.sources.find(path)).map(|old| &before.sources[old].text)
        else {
            continue;
        };
        let is_new =
            |text: &str, value: Option<&str>| !old.contains(text) && value.is_none_or(|value| !old.contains(value));
        let written = source.references.iter().map(|reference| (after.sources.text(reference.span), reference.value()));
        let added = written.filter(|(text, value)| is_new(text, *value));
        found.extend(added.map(|(text, _)| format!("opencode fills `{text}` into `{}`", after.name_of(file))));
    }
    found
}

/// Each way in which `after` permits more, runs something new or sends a credential somewhere new. Secrets are masked.
pub fn of(before: &Setup, after: &Setup) -> Vec<String> {
    let comparison = compare(before, after);
    // What lifts one of the user's own rules comes first.
    let mut wider: Vec<_> = comparison.changes.iter().filter(|change| change.permits_more()).collect();
    wider.sort_by_key(|change| (change.before.rule.is_some_and(|rule| rule.is_built_in()), change.after.action));
    let wider = wider.into_iter().map(|change| {
        let call = tools::describe(after.version, &change.tool, &change.witness);
        let agents = words::codes(&change.agents, "and");
        let source = if change.before.rule.is_some_and(|rule| rule.is_built_in()) { "by default" } else { "now" };
        format!(
            "{call} {} for {agents}, where {source} it {}",
            change.after.action.phrase(),
            change.before.action.phrase()
        )
    });
    let undecided =
        comparison.undecided.iter().map(|tool| format!("it is undecided whether `{tool}` is permitted more"));
    let known = exposure(before);
    let new = exposure(after)
        .into_iter()
        .filter(|(identity, _)| !known.contains_key(identity))
        .map(|(_, how)| format!("opencode {how}"));
    let masks = [Mask::new(&before.sources), Mask::new(&after.sources)];
    let all = new.chain(new_references(before, after)).chain(undecided).chain(wider);
    let unique: indexmap::IndexSet<_> = all.map(|text| masks[1].text(&masks[0].text(&text))).collect();
    unique.into_iter().collect()
}
