//! opencode 1.x: every file is validated strictly, and all are merged into one config.

mod agents;
mod lower;
mod merge;

use std::path::{Path, PathBuf};

pub(super) use agents::{definition, own_permission};

use super::loader::{Layer, Loader};
use super::schema::{Decoder, Shape};
use super::skills::{Root, shared_folders};
use super::{Cause, Effect, Names, Places, Scope, Version};
use crate::host::Host;
use crate::source::Node;

pub(super) static NAMES: Names = Names {
    providers: "provider",
    package: "npm",
    settings: "options",
    model_id: "id",
    agents: "agent",
    commands: "command",
    plugins: "plugin",
    mcp_servers: &["mcp"],
    permissions: "permission",
    shell: "bash",
    delegate: "task",
};

/// Keys that once configured the terminal.
pub(super) const TERMINAL_KEYS: [&str; 3] = ["theme", "keybinds", "tui"];

pub(super) fn shape(path: &[&str]) -> Shape {
    Shape::root(Version::V1).at(path)
}

pub(super) fn layers(host: &Host, places: &Places) -> Vec<Layer> {
    let global = &places.global;
    let walk: Vec<&Path> =
        places.up_to(places.worktree()).filter(|_| !host.flag("OPENCODE_DISABLE_PROJECT_CONFIG")).collect();
    let mut layers = vec![Layer::Toml(global.join("config")), Layer::File(global.join("config.json"), Scope::Global)];
    layers.extend(Layer::files(global, Scope::Global));
    layers.extend(Layer::named(host));
    layers.extend(walk.iter().rev().flat_map(|folder| Layer::files(folder, Scope::Project)));
    layers.push(Layer::Folder(global.clone(), Scope::Global));

    let own = places.home.join(".opencode");
    let mut folders: Vec<PathBuf> = walk.iter().map(|folder| folder.join(".opencode")).collect();
    for folder in [Some(&own), places.extra.as_ref()].into_iter().flatten() {
        if !folders.contains(folder) && folder != global {
            folders.push(folder.clone());
        }
    }
    for folder in folders.iter().filter(|folder| host.kind(folder).is_some()) {
        let scope = match () {
            () if *folder == own => Scope::Global,
            () if Some(folder) == places.extra.as_ref() => Scope::Environment,
            () => Scope::Project,
        };
        layers.extend(Layer::files_and_folder(folder, scope));
    }
    layers.extend(host.variable("OPENCODE_CONFIG_CONTENT").map(|text| Layer::Content(text.to_owned())));
    let managed = host.variable("OPENCODE_TEST_MANAGED_CONFIG_DIR").map(|folder| host.resolve(&host.cwd, folder));
    layers.extend(Layer::managed(host, managed.as_ref().unwrap_or(&places.managed)));
    layers
}

/// The settings of the TOML file, with `provider` and `model` joined.
pub(super) fn from_toml(bytes: &[u8]) -> Option<serde_json::Value> {
    let mut settings: serde_json::Map<String, serde_json::Value> = toml::from_slice(bytes).ok()?;
    if let (Some(provider), Some(model)) = (settings.shift_remove("provider"), settings.shift_remove("model")) {
        settings.insert("model".to_owned(), format!("{}/{}", provider.as_str()?, model.as_str()?).into());
    }
    Some(settings.into())
}

/// What 1.x takes from one config file.
pub(super) fn document(root: &Node, decoder: &mut Decoder) -> Node {
    let mut config = root.clone();
    for key in TERMINAL_KEYS {
        decoder.ignore(config.remove(key).as_ref(), Cause::TerminalSetting);
    }
    lower::lower(&mut config, decoder);
    shrink_broken_servers(&mut config, decoder);
    let mut config = decoder.insist(shape(&[]), &config);
    if let Some(word) = config.get_mut("permission") {
        *word = agents::permission_table(word);
    }
    for table in ["agent", "mode"] {
        if let Some(entries) = config.get_mut(table) {
            *entries = entries.table(entries.members().map(|(name, entry)| (name, Some(agents::normalised(entry)))));
        }
    }
    config
}

/// A server that fits no alternative but the last, `{enabled}`, loses everything else without a word.
fn shrink_broken_servers(config: &mut Node, decoder: &mut Decoder) {
    for (name, server) in config.clone().members_of("mcp") {
        let Some(enabled) = server.get("enabled").filter(|enabled| enabled.as_bool().is_some()) else { continue };
        let Some(meant) = shape(&["mcp", name]).intended(server).filter(|_| server.members().count() > 1) else {
            continue;
        };
        if !meant.check(server, Some(decoder.source)).errors.is_empty() {
            decoder.take_or(meant, server, Effect::Dropped(server.span));
            config.set_at(&["mcp", name], server.table([("enabled", Some(enabled.clone()))]));
        }
    }
}

pub(super) fn finish(loader: &mut Loader) {
    merge::merge(loader);
    let setup = &*loader.setup;
    let external = if setup.host.flag("OPENCODE_DISABLE_EXTERNAL_SKILLS") { &[] } else { shared_folders(&setup.host) };
    let places = &setup.places;
    let above = std::iter::once(places.home.as_path()).chain(places.up_to(places.worktree()));
    let roots = above.flat_map(|above| external.iter().map(move |tool| Root::shared(setup, above, tool))).collect();
    let configured = setup.config.at(&["skills", "paths"]).cloned();
    loader.find_skills(roots, configured.as_ref().map_or(&[], Node::items));
    agents::build(loader.setup);
}
