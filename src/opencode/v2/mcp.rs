//! MCP servers in either spelling, as 2.x holds them.

use super::normalise::Normaliser;
use super::shape;
use crate::opencode::schema::Decoder;
use crate::opencode::{Cause, v1};
use crate::source::{Node, Object};

/// The keys of `oauth` in 1.x and in 2.x.
pub const OAUTH_KEYS: [(&str, &str); 5] = [
    ("clientId", "client_id"),
    ("clientSecret", "client_secret"),
    ("scope", "scope"),
    ("callbackPort", "callback_port"),
    ("redirectUri", "redirect_uri"),
];

pub(super) fn normalise(file: &mut Normaliser) {
    let Some(written) = file.table("mcp", v1::shape) else { return };
    let is_section = |name: &str, entry: &Node| {
        matches!(name, "servers" | "timeout") && !matches!(entry.text_of("type"), Some("local" | "remote"))
    };
    let section = |name: &str| written.get(name).filter(|entry| is_section(name, entry));
    let legacy =
        written.table(written.members().map(|(name, entry)| (name, (!is_section(name, entry)).then(|| entry.clone()))));
    let native = section("servers")
        .and_then(|servers| file.decoder.expect(servers.is_object(), shape(&["mcp", "servers"]), servers));

    let mut mcp = Normaliser { rest: written.clone(), info: written.with(Object::default()), decoder: file.decoder };
    mcp.add_entries("servers", Some(legacy), legacy_server);
    mcp.add_entries("servers", native.cloned(), |entry, decoder| {
        decoder.take(shape(&["mcp", "servers", "*"]), &with_timeout_table(entry))
    });
    let timeout =
        section("timeout").map(timeout_table).and_then(|timeout| {
            mcp.decoder.expect(timeout.is_object(), shape(&["mcp", "timeout"]), &timeout)?;
            Some(timeout.table(
                timeout.members().map(|(name, field)| (name, mcp.field(shape(&["mcp", "timeout"]), name, field))),
            ))
        });
    let parts = [("timeout", timeout), ("servers", mcp.info.get("servers").cloned())];
    let kept = written.table(parts.map(|(key, part)| (key, part.filter(|part| !part.is_empty()))));
    if !kept.is_empty() || written.is_empty() {
        file.info.set("mcp", kept);
    }
}

/// A number stands for all three timeouts.
fn timeout_table(timeout: &Node) -> Node {
    match timeout.as_number() {
        Some(_) => timeout.table(["startup", "catalog", "execution"].map(|key| (key, Some(timeout.clone())))),
        None => timeout.clone(),
    }
}

fn with_timeout_table(server: &Node) -> Node {
    let mut server = server.clone();
    if let Some(timeout) = server.get_mut("timeout") {
        *timeout = timeout_table(timeout);
    }
    server
}

fn legacy_server(entry: &Node, decoder: &mut Decoder) -> Option<Node> {
    let alternatives = v1::shape(&["mcp", "*"]);
    if entry.flag_of("enabled").is_some() && ["type", "command", "url"].iter().all(|key| entry.get(key).is_none()) {
        decoder.ignore(Some(entry), Cause::McpSwitchOnly);
        return None;
    }
    let mut written = entry.clone();
    let codemode = written.remove("codemode").filter(|flag| flag.as_bool().is_some());
    let mut server = with_timeout_table(&decoder.take(alternatives.intended(entry).unwrap_or(alternatives), &written)?);
    if let Some(enabled) = server.remove("enabled") {
        server.set("disabled", enabled.as_bool().map_or(enabled.clone(), |on| enabled.with(!on)));
    }
    codemode.into_iter().for_each(|flag| server.set("codemode", flag));
    if let Some(oauth) = server.get_mut("oauth").filter(|oauth| oauth.is_object()) {
        *oauth = oauth.table(OAUTH_KEYS.map(|(camel, snake)| (snake, oauth.get(camel).cloned())));
    }
    Some(server)
}
