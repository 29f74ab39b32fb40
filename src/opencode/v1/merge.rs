//! Merges the layers into one config, and applies what the environment adds.

use std::path::Path;

use super::{agents, shape};
use crate::opencode::loader::Loader;
use crate::opencode::{Cause, Document, Effect, FileKind, Scope, Setup, plugins};
use crate::source::{Node, Object, Origin, Rewrite, Source, Span, json, repair};

const SCHEMA_URL: &str = "https://opencode.ai/config.json";

pub(super) fn merge(loader: &mut Loader) {
    let mut config = layers_merged(loader.setup);
    for (name, entry) in config.clone().members_of("mode") {
        let mut primary = entry.clone();
        primary.set("mode", Node::new("primary", entry.key));
        config.merge(&entry.table([("agent", Some(entry.table([(name, Some(primary))])))]));
    }
    if let Some(layer) = permission_variable(loader) {
        config.merge(&layer);
    }
    if let Some(tools) = config.get("tools") {
        let mut permission = agents::tools_as_permissions(tools);
        config.get("permission").into_iter().for_each(|written| permission.merge(written));
        config.set("permission", permission);
    }
    if let Some(autoshare) =
        config.get("autoshare").filter(|flag| flag.as_bool() == Some(true) && config.get("share").is_none())
    {
        config.set("share", autoshare.with("auto"));
    }
    for (variable, key) in [("OPENCODE_DISABLE_AUTOCOMPACT", "auto"), ("OPENCODE_DISABLE_PRUNE", "prune")] {
        if loader.setup.host.flag(variable) {
            config.set_at(&["compaction", key], Node::new(false, Span::NOWHERE));
        }
    }
    // opencode fills these in by itself, so they say nothing about the setup.
    for key in ["agent", "mode", "command", "plugin", "username", "$schema"] {
        if config
            .get(key)
            .is_some_and(|value| value.as_str().map_or(value.is_empty(), |text| ["", SCHEMA_URL].contains(&text)))
        {
            config.remove(key);
        }
    }
    loader.setup.config = config;
}

fn layers_merged(setup: &Setup) -> Node {
    let mut config = Node::new(Object::default(), Span::NOWHERE);
    let (mut instructions, mut plugins) = (None::<Node>, Vec::new());
    let mut among_global_files = true;
    for document in &setup.documents {
        let Some(info) = &document.info else { continue };
        // Among the global files, these two lists replace each other like any other.
        among_global_files &= setup.scope(document.file) == Scope::Global
            && setup.sources.path(document.file).and_then(Path::parent) == Some(&setup.places.global);
        if let Some(list) = info.get("instructions") {
            let earlier = instructions.as_ref().filter(|_| !among_global_files);
            instructions =
                Some(earlier.map_or_else(
                    || list.clone(),
                    |earlier| list.with(unique(earlier.items().iter().chain(list.items()))),
                ));
        }
        if let Some(list) = info.get("plugin") {
            plugins.retain(|_| !among_global_files);
            plugins.extend(list.items().iter().map(|entry| with_file_url(setup, entry)));
        }
        config.merge(info);
        for table in ["reference", "references"] {
            info.members_of(table).for_each(|(name, whole)| config.set_at(&[table, name], whole.clone()));
        }
    }
    instructions.into_iter().for_each(|list| config.set("instructions", list));
    plugins
        .extend(plugins::scripts(setup, "plugin").iter().map(|file| Node::new(file_url(file).as_str(), Span::NOWHERE)));
    let mut seen = foldhash::HashSet::default();
    let mut last_of_each: Vec<_> =
        plugins.into_iter().rev().filter(|entry| seen.insert(plugin_identity(entry))).collect();
    last_of_each.reverse();
    let list = config.get("plugin").unwrap_or(&config).with(last_of_each);
    config.set("plugin", list);
    config
}

fn unique<'a>(items: impl Iterator<Item = &'a Node>) -> Vec<Node> {
    let mut seen = foldhash::HashSet::default();
    items.filter(|item| seen.insert(item.as_str())).cloned().collect()
}

fn file_url(file: &Path) -> String {
    url::Url::from_file_path(file).map_or_else(|()| format!("file:///{}", file.display()), String::from)
}

fn with_file_url(setup: &Setup, entry: &Node) -> Node {
    let specifier = plugins::specifier(entry);
    let is_url = specifier.as_str().is_some_and(|text| text.starts_with("file://"));
    let Some(mut target) = plugins::local_path(setup, specifier).filter(|_| !is_url) else { return entry.clone() };
    if !setup.host.is_file(&target.join("package.json")) {
        let entry_points = ["ts", "tsx", "js", "mjs", "cjs"].map(|extension| target.join(format!("index.{extension}")));
        target = entry_points.into_iter().find(|file| setup.host.is_file(file)).unwrap_or(target);
    }
    let url = specifier.with(file_url(&target).as_str());
    entry.items().get(1).map_or(url.clone(), |options| entry.with(vec![url, options.clone()]))
}

/// A package's name without its version, or a file's URL.
fn plugin_identity(entry: &Node) -> String {
    let text = plugins::specifier(entry).as_str().unwrap_or_default();
    let version = text.match_indices('@').map(|(at, _)| at).find(|&at| at > 0 && !text.starts_with("file://"));
    text[..version.unwrap_or(text.len())].to_owned()
}

/// `OPENCODE_PERMISSION` as a layer. It must be strict JSON.
fn permission_variable(loader: &mut Loader) -> Option<Node> {
    const NAME: &str = "OPENCODE_PERMISSION";
    let text = loader.setup.host.variable(NAME).filter(|_| !loader.setup.is_fragment)?.to_owned();
    let file = loader.add(
        Source::new(Origin::Variable(NAME), text.clone().into_bytes()),
        FileKind::Config,
        Scope::Environment,
    );
    let strict = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
    let Some(parsed) = json::parse(&Rewrite::new(&text), file).ok().filter(|_| strict) else {
        loader.problem(Span::of_file(file), Cause::Syntax(Box::new(repair::diagnose(&text))), Effect::FileSkipped);
        return None;
    };
    loader.setup.sources[file].tree = Some(parsed.root.clone());
    let table = shape(&["permission"]).branches().into_iter().find(|branch| branch.kind() == Some("object"))?;
    let info = parsed
        .root
        .table([("permission", Some(loader.decoder(file).insist(table, &parsed.root)).filter(Node::is_object))]);
    loader.setup.documents.push(Document { file, info: Some(info.clone()) });
    Some(info)
}
