//! What 2.x's list of documents amounts to.

use crate::opencode::{Document, Scope, Setup};
use crate::source::{Node, Object, Span, Text};

/// Sets the effective config, and returns the agents that some layer disabled.
pub(super) fn combine(setup: &mut Setup) -> Vec<Text> {
    put_managed_policies_first(setup);
    let mut config = Node::new(Object::default(), Span::NOWHERE);
    let mut removed = Vec::new();
    let infos = || setup.documents.iter().filter_map(|document| document.info.as_ref());
    for (key, value) in infos().flat_map(Node::members) {
        match key {
            "policies" | "$schema" => {}
            "instructions" | "skills" | "plugins" | "permissions" => append(&mut config, &[key], value),
            "watcher" => value.members().for_each(|(name, list)| append(&mut config, &[key, name], list)),
            "commands" | "references" => {
                value.members().for_each(|(name, entry)| config.set_at(&[key, name], entry.clone()))
            }
            "agents" => value.members().for_each(|(name, entry)| add_agent(&mut config, name, entry, &mut removed)),
            "mcp" => {
                for (section, table) in value.members() {
                    table.members().for_each(|(name, entry)| config.set_at(&[key, section, name], entry.clone()));
                }
            }
            "providers" | "formatter" | "lsp" | "compaction" | "media" => {
                config.merge(&value.table([(key, Some(value.clone()))]))
            }
            _ => config.set(key, value.clone()),
        }
    }
    // The earliest document has the last word on policies.
    infos().rev().filter_map(|info| info.get("policies")).for_each(|list| append(&mut config, &["policies"], list));
    setup.config = config;
    removed
}

/// The policies of each managed file become a document of their own, ahead of all others.
fn put_managed_policies_first(setup: &mut Setup) {
    let mut documents = std::mem::take(&mut setup.documents);
    let managed = documents.iter_mut().rev().filter(|document| setup.scope(document.file) == Scope::Managed);
    let policies = managed.filter_map(|document| {
        let list = document.info.as_mut()?.remove("policies")?;
        Some(Document { file: document.file, info: Some(list.table([("policies", Some(list.clone()))])) })
    });
    setup.documents = policies.collect();
    setup.documents.append(&mut documents);
}

fn append(config: &mut Node, path: &[&str], list: &Node) {
    let joined =
        config.at(path).map_or_else(|| list.clone(), |earlier| list.with([earlier.items(), list.items()].concat()));
    config.set_at(path, joined);
}

/// Disabling removes an agent with all that came before, so a later entry starts afresh.
fn add_agent(config: &mut Node, name: &str, entry: &Node, removed: &mut Vec<Text>) {
    let is_disabled = |entry: &Node| entry.flag_of("disabled") == Some(true);
    let mut agent = match config.at(&["agents", name]) {
        Some(earlier) if !is_disabled(earlier) && !is_disabled(entry) => earlier.clone(),
        _ => entry.with(Object::default()),
    };
    for (key, value) in entry.members() {
        match key {
            "permissions" => append(&mut agent, &[key], value),
            "request" => agent.merge(&entry.table([(key, Some(value.clone()))])),
            _ => agent.set(key, value.clone()),
        }
    }
    removed.extend(is_disabled(entry).then(|| name.into()));
    config.set_at(&["agents", name], agent);
}
