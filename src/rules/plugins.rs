//! Local plugins and custom tools that do not load.

use super::Finding;
use super::finding::lints;
use crate::host::{Kind, path};
use crate::opencode::{Setup, Version, plugins};
use crate::source::Span;

lints! {
    MISSING_PLUGIN = "missing-plugin" in Plugins: "A local plugin does not exist, or on 2.x is a file",
        "The path starts at the config file. 2.x takes only a folder there, and loads single files from `.opencode/plugins`.";
    OLD_PLUGIN = "old-plugin" in Plugins: "Code for 1.x does not load on 2.x",
        "2.x wants a default export with `id` and `setup`, and no longer reads `tool/` and `tools/`.";
}

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    let (host, is_new) = (&setup.host, setup.version == Version::V2);
    for plugin in setup.plugins() {
        let Some(file) = plugin.path.as_deref().filter(|file| host.knows(file) && !setup.is_fragment) else { continue };
        let entry = plugin.entry.unwrap_or(Span::NOWHERE);
        let in_plugin_folder = || plugins::scripts(setup, "plugin").iter().any(|script| script == file);
        let is_missing = || {
            [".js", ".ts"]
                .iter()
                .all(|ending| is_new || !host.is_file(&file.with_file_name(format!("{}{ending}", path::name(file)))))
        };
        match host.kind(file) {
            None if !setup.sources.is_uncertain(entry) && is_missing() => {
                found.push(
                    MISSING_PLUGIN
                        .error(entry, format!("this plugin does not load: `{}` does not exist", host.display(file)))
                        .help("Correct the path, which starts at this config file, or remove the entry."),
                );
            }
            Some(Kind::File) if is_new && plugin.entry.is_some() && !in_plugin_folder() => {
                found.push(
                    MISSING_PLUGIN
                        .error(entry, "this plugin does not load: on 2.x its path must be a folder")
                        .help("Move the file to `.opencode/plugins` and remove this entry."),
                );
            }
            Some(Kind::File) if is_new && plugins::is_for_v1_only(setup, file) => {
                found.push(
                    OLD_PLUGIN
                        .warning(file, "2.x fails to load this plugin: it has no default export with `setup`")
                        .help("Rewrite it for 2.x. `ocdoctor add plugin NAME` shows the form."),
                );
            }
            _ => {}
        }
    }
    if let Some(tool) = if is_new { plugins::scripts(setup, "tool") } else { Vec::new() }.first() {
        let folder = host.display(tool.parent().unwrap_or(tool));
        found.push(
            OLD_PLUGIN
                .warning(tool.as_path(), format!("2.x does not load the custom tools in `{folder}`"))
                .help("Offer them through a plugin or an MCP server."),
        );
    }
}
