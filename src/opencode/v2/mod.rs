//! opencode 2.x: each file is translated on its own, bad values are dropped, and a list of documents is kept.

mod agents;
mod combine;
mod mcp;
mod normalise;
mod provider;

use std::path::Path;

pub(super) use agents::definition;
pub use agents::has_native_key;
pub(super) use mcp::OAUTH_KEYS;
pub(super) use normalise::{document, model};

use super::loader::{Layer, Loader};
use super::schema::{Decoder, Shape};
use super::skills::{Root, shared_folders};
use super::{FileKind, Names, Places, Problem, Scope, Version};
use crate::host::{Host, path};
use crate::source::{Node, Source};

pub(super) static NAMES: Names = Names {
    providers: "providers",
    package: "package",
    settings: "settings",
    model_id: "modelID",
    agents: "agents",
    commands: "commands",
    plugins: "plugins",
    mcp_servers: &["mcp", "servers"],
    permissions: "permissions",
    shell: "shell",
    delegate: "subagent",
};

pub(super) fn shape(path: &[&str]) -> Shape {
    Shape::root(Version::V2).at(path)
}

/// The folders from the root down to the working directory, unless project config is off.
fn walk<'a>(host: &Host, places: &'a Places) -> Vec<&'a Path> {
    const SWITCH: &str = "OPENCODE_CONFIG_PROJECT_DISABLE";
    let off = host.flag(if host.variable(SWITCH).is_some() { SWITCH } else { "OPENCODE_DISABLE_PROJECT_CONFIG" });
    let at_home = [places.extra.as_ref().unwrap_or(&places.global), &places.managed].contains(&&places.cwd);
    let mut folders: Vec<_> = path::upward(&places.cwd).filter(|_| !off && !at_home).collect();
    folders.reverse();
    folders
}

pub(super) fn layers(host: &Host, places: &Places) -> Vec<Layer> {
    let global = places.extra.as_ref().unwrap_or(&places.global);
    let walk = walk(host, places);
    let mut layers: Vec<_> = Layer::files_and_folder(global, Scope::Global).collect();
    layers.extend(Layer::named(host));
    let is_global = |file: &Path| {
        host.is_file(file)
            && [global, &places.managed].iter().any(|own| host.real_path(file).parent() == Some(&host.real_path(own)))
    };
    let files = walk.iter().flat_map(|folder| Layer::files(folder, Scope::Project));
    layers.extend(files.filter(|layer| !matches!(layer, Layer::File(file, _) if is_global(file))));
    for folder in walk.iter().map(|folder| folder.join(".opencode")) {
        if host.is_folder(&folder) && host.real_path(&folder) != host.real_path(global) {
            let scope = if folder.parent() == Some(&places.home) { Scope::Global } else { Scope::Project };
            layers.extend(Layer::files_and_folder(&folder, scope));
        }
    }
    layers.extend(host.raw_variable("OPENCODE_CONFIG_CONTENT").map(|text| Layer::Content(text.to_owned())));
    layers.extend(Layer::managed(host, &places.managed));
    layers
}

pub(super) fn finish(loader: &mut Loader) {
    let restarted = combine::combine(loader.setup);
    let setup = &*loader.setup;
    let above: Vec<&Path> =
        std::iter::once(setup.places.home.as_path()).chain(walk(&setup.host, &setup.places)).collect();
    let roots = shared_folders(&setup.host)
        .iter()
        .flat_map(|tool| above.iter().map(|above| Root::shared(setup, above, tool)))
        .collect();
    let configured = setup.config.items_of("skills").to_vec();
    loader.find_skills(roots, &configured);
    agents::build(loader.setup, &restarted);
}

/// A config, or the front matter of an agent or command, in 2.x's own spelling, and what that loses.
pub fn native(source: &Source, written: &Node, kind: FileKind) -> (Option<Node>, Vec<Problem>) {
    let mut problems = Vec::new();
    let decoder = &mut Decoder { source, problems: &mut problems };
    let native = match kind {
        FileKind::Config => Some(document(written, decoder)),
        FileKind::Command => normalise::legacy_command(written, decoder),
        _ => agents::legacy(written, written.span, decoder),
    };
    (native, problems)
}
