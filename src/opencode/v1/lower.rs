//! The keys of 2.x that 1.x understands, rewrites, ignores or refuses.

use super::shape;
use crate::opencode::schema::{Decoder, Shape};
use crate::opencode::skills::is_url;
use crate::opencode::v2::{self, OAUTH_KEYS};
use crate::opencode::{Cause, Effect, Problem};
use crate::source::Node;

const BUILT_IN_LANGUAGE_SERVERS: &str = "astro,bash,biome,clangd,clojure-lsp,csharp,dart,deno,dockerfile,elixir-ls,eslint,\
    fsharp,gleam,gopls,haskell-language-server,jdtls,julials,kotlin-ls,lua-ls,nixd,ocaml-lsp,oxlint,php intelephense,prisma,\
    pyright,razor,ruby-lsp,rust,sourcekit-lsp,svelte,terraform,texlab,tinymist,ty,typescript,vue,yaml-ls,zls";

/// Each 2.x key that only moves, and where to.
const MOVED: [(&[&str], &[&str]); 5] = [
    (&["snapshots"], &["snapshot"]),
    (&["media"], &["attachment"]),
    (&["experimental", "subagent_depth"], &["subagent_depth"]),
    (&["compaction", "keep", "tokens"], &["compaction", "preserve_recent_tokens"]),
    (&["compaction", "buffer"], &["compaction", "reserved"]),
];

pub(super) fn lower(config: &mut Node, decoder: &mut Decoder) {
    refuse_permissions(config, decoder);
    for path in
        [&["providers"][..], &["plugins"], &["websearch"], &["warming"], &["experimental", "portable_shell_scanner"]]
    {
        decoder.ignore(config.remove_at(path).as_ref(), Cause::Unsupported);
    }
    for (from, to) in MOVED {
        let value = config.remove_at(from).and_then(|value| decoder.take(shape(to), &value));
        place(config, to, value, decoder);
    }
    if let Some(keep) = config.remove_at(&["compaction", "keep"]) {
        decoder.take(v2::shape(&["compaction", "keep"]), &keep);
    }
    if let Some(written) =
        config.get("model").filter(|model| model.is_object() || model.as_str().is_some_and(|text| text.contains('#')))
        && v2::shape(&["model"]).fits(written)
    {
        let (model, variant) = split_model(written);
        decoder.ignore(variant.as_ref(), Cause::Unsupported);
        config.set("model", model);
    }
    if let Some(list) =
        config.get("skills").filter(|list| list.is_array() && list.items().iter().all(|item| item.as_str().is_some()))
    {
        let (urls, paths): (Vec<_>, Vec<_>) =
            list.items().iter().cloned().partition(|item| item.as_str().is_some_and(is_url));
        config.set("skills", list.table([("paths", Some(list.with(paths))), ("urls", Some(list.with(urls)))]));
    }
    lower_entries(config, "agents", "agent", agent, decoder);
    lower_entries(config, "commands", "command", command, decoder);
    lower_mcp(config, decoder);
    for (name, server) in config.clone().members_of("lsp") {
        let is_custom =
            server.get("command").is_some() && !BUILT_IN_LANGUAGE_SERVERS.split(',').any(|known| known == name);
        if is_custom
            && server.get("extensions").is_none()
            && server.flag_of("disabled") != Some(true)
            && v2::shape(&["lsp", name]).fits(server)
        {
            decoder.ignore(config.remove_at(&["lsp", name]).as_ref(), Cause::LspWithoutExtensions);
        }
    }
}

fn refuse_permissions(config: &mut Node, decoder: &mut Decoder) {
    let written = config.clone();
    let entries = ["agent", "agents", "mode"]
        .into_iter()
        .flat_map(|table| written.members_of(table).map(move |(name, _)| vec![table, name, "permissions"]));
    for path in entries.chain([vec!["permissions"]]) {
        let refused = config.remove_at(&path);
        decoder.problems.extend(refused.map(|node| Problem::new(node.span, Cause::NativePermissions, Effect::Fatal)));
    }
}

/// Puts a lowered value at `path`, unless the 1.x spelling is there already.
fn place(config: &mut Node, path: &[&str], value: Option<Node>, decoder: &mut Decoder) {
    if let Some(value) = decoder.prefer(config.at(path).cloned(), value) {
        config.set_at(path, value);
    }
}

/// A 2.x model as 1.x's `provider/model`, and its variant.
fn split_model(written: &Node) -> (Node, Option<Node>) {
    let model = v2::model(written).unwrap_or_else(|| written.clone());
    let id =
        format!("{}/{}", model.text_of("providerID").unwrap_or_default(), model.text_of("model").unwrap_or_default());
    (written.with(id.as_str()), model.get("variant").cloned())
}

fn lower_entries(
    config: &mut Node,
    from: &str,
    to: &str,
    lower: fn(&Node, &mut Decoder) -> Node,
    decoder: &mut Decoder,
) {
    let Some(table) = config.remove(from) else { return };
    decoder.expect(table.is_object(), v2::shape(&[from]), &table);
    for (name, entry) in table.members() {
        let lowered = decoder.take(v2::shape(&[from, name]), entry).map(|entry| lower(&entry, decoder));
        place(config, &[to, name], lowered, decoder);
    }
}

/// `entry` with the keys in `kept` as they are, and its model split.
fn common(entry: &Node, kept: &[&'static str]) -> Node {
    let (model, variant) = entry.get("model").map(split_model).unzip();
    entry.table(
        kept.iter()
            .map(|&key| (key, entry.get(key).cloned()))
            .chain([("model", model), ("variant", variant.flatten())]),
    )
}

fn agent(entry: &Node, decoder: &mut Decoder) -> Node {
    decoder.ignore(entry.at(&["request", "headers"]), Cause::Unsupported);
    let mut lowered = common(entry, &["description", "mode", "hidden", "color", "steps"]);
    for (from, to) in [(&["system"][..], "prompt"), (&["disabled"], "disable"), (&["request", "body"], "options")] {
        if let Some(value) = entry.at(from) {
            lowered.set(to, value.clone());
        }
    }
    lowered
}

fn command(entry: &Node, decoder: &mut Decoder) -> Node {
    decoder.ignore(entry.get("subagent"), Cause::Unsupported);
    common(entry, &["template", "description", "agent", "subtask"])
}

/// The one number that a table of timeouts stands for, if 1.x can express it.
fn uniform(timeout: &Node, decoder: &mut Decoder) -> Option<Node> {
    let same = timeout
        .get("catalog")
        .filter(|catalog| timeout.get("execution") == Some(catalog) && timeout.get("startup").is_none());
    decoder.ignore(Some(timeout).filter(|_| same.is_none() && !timeout.is_empty()), Cause::Unsupported);
    same.cloned()
}

fn lower_mcp(config: &mut Node, decoder: &mut Decoder) {
    let Some(written) = config.get("mcp").cloned() else { return };
    let is_server =
        |entry: &Node| ["type", "enabled"].iter().any(|key| entry.get(key).is_some_and(|value| !value.is_object()));
    let is_timeouts = |entry: &Node| {
        let timeouts = v2::shape(&["mcp", "timeout"]);
        timeouts.fits(entry) && (entry.is_empty() || entry.members().any(|(key, _)| timeouts.listed(key).is_some()))
    };
    let is_section = |name: &str, entry: &Node| {
        entry.is_object() && !is_server(entry) && (name == "servers" || (name == "timeout" && is_timeouts(entry)))
    };
    for (name, entry) in written.members().filter(|(name, entry)| !is_section(name, entry)) {
        let snake_case = entry.members_of("oauth").any(|(key, _)| key.contains('_'));
        let is_native = snake_case
            || entry.get("disabled").or(entry.get("codemode")).is_some()
            || entry.get("timeout").is_some_and(Node::is_object);
        if is_native && native_server().fits(entry) && entry.get("timeout").is_none_or(|timeout| timeout.is_object()) {
            config.set_at(&["mcp", name], server(entry, decoder).unwrap_or_else(|| entry.clone()));
        }
    }
    for (name, section) in written.members().filter(|(name, entry)| is_section(name, entry)) {
        config.remove_at(&["mcp", name]);
        if name == "timeout" {
            let timeout =
                decoder.take(v2::shape(&["mcp", name]), section).and_then(|timeout| uniform(&timeout, decoder));
            place(config, &["experimental", "mcp_timeout"], timeout, decoder);
        }
    }
    for (name, entry) in
        written.get("servers").filter(|section| is_section("servers", section)).into_iter().flat_map(Node::members)
    {
        let as_it_is = entry.flag_of("enabled").is_some() && entry.get("disabled").is_none();
        let lowered = if as_it_is { Some(entry.clone()) } else { server(entry, decoder) };
        place(config, &["mcp", name], lowered, decoder);
    }
}

fn native_server() -> Shape {
    v2::shape(&["mcp", "servers", "*"])
}

fn server(entry: &Node, decoder: &mut Decoder) -> Option<Node> {
    let mut native = entry.clone();
    let enabled = native.remove("enabled");
    let mut server = decoder.take(native_server(), &native)?;
    let disabled = server.remove("disabled");
    let implied = disabled.as_ref().unwrap_or(entry).with(disabled.as_ref().and_then(Node::as_bool) != Some(true));
    let enabled = decoder.prefer(enabled, disabled.map(|_| implied.clone())).unwrap_or(implied);
    server.set("enabled", enabled);
    decoder.ignore(server.remove("codemode").as_ref(), Cause::Unsupported);
    decoder.ignore(server.remove("protocol").as_ref(), Cause::Unsupported);
    if let Some(timeout) = server.remove("timeout").and_then(|timeout| uniform(&timeout, decoder)) {
        server.set("timeout", timeout);
    }
    if let Some(oauth) = server.get_mut("oauth").filter(|oauth| oauth.is_object()) {
        *oauth = oauth.table(OAUTH_KEYS.map(|(camel, snake)| (camel, oauth.get(snake).cloned())));
    }
    Some(server)
}
