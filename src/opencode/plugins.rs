//! The plugins that a setup names or holds. None is ever run, so what they do stays unknown.

use std::path::{Path, PathBuf};

use super::{Setup, Version};
use crate::host::{Kind, path};
use crate::source::{Node, Span};

#[derive(Clone, Debug)]
pub struct Plugin {
    /// A package, or a path as written.
    pub name: String,
    /// The file or folder, for a local plugin.
    pub path: Option<PathBuf>,
    /// The entry that names it, unless it was found in a plugin folder.
    pub entry: Option<Span>,
}

/// The scripts directly in the `name` and `name`s folders of each config folder.
pub fn scripts(setup: &Setup, name: &str) -> Vec<PathBuf> {
    let is_script = |file: &Path| file.extension().is_some_and(|extension| extension == "js" || extension == "ts");
    let mut found = Vec::new();
    for folder in setup.folders().flat_map(|(folder, _)| [folder.join(name), folder.join(format!("{name}s"))]) {
        for entry in setup.host.list(&folder) {
            let inner = folder.join(&entry.name);
            let is_package =
                || ["index.js", "index.ts", "package.json"].iter().any(|file| setup.host.is_file(&inner.join(file)));
            if if entry.kind == Kind::Folder { setup.version == Version::V2 && is_package() } else { is_script(&inner) }
            {
                found.push(inner);
            }
        }
    }
    found
}

/// The package or path of an entry: a string, a `[name, options]` pair, or `{package, options}`.
pub(super) fn specifier(entry: &Node) -> &Node {
    entry.items().first().or_else(|| entry.get("package")).unwrap_or(entry)
}

/// Where a specifier leads, if it is a path. It starts from its config file.
pub(super) fn local_path(setup: &Setup, specifier: &Node) -> Option<PathBuf> {
    let (host, text) = (&setup.host, specifier.as_str()?);
    if text.starts_with("file://") {
        return url::Url::parse(text).ok().and_then(|url| url.to_file_path().ok()).or_else(|| Some(text[5..].into()));
    }
    let relative =
        text.starts_with("./") || text.starts_with("../") || (setup.version == Version::V1 && text.starts_with('.'));
    let folder = setup.sources.path(specifier.span.file).and_then(Path::parent).unwrap_or(&host.cwd);
    (relative || host.is_absolute(text)).then(|| host.resolve(folder, text))
}

impl Setup {
    pub fn plugins(&self) -> &[Plugin] {
        self.plugins.get_or_init(|| self.find_plugins())
    }

    fn find_plugins(&self) -> Vec<Plugin> {
        let entries = self.config.items_of(self.version.names().plugins).iter().map(specifier);
        let named = entries.filter(|entry| entry.span.is_written()).filter_map(|entry| {
            let name = entry.as_str().filter(|name| !name.starts_with('-'))?;
            Some(Plugin { name: name.to_owned(), path: local_path(self, entry), entry: Some(entry.span) })
        });
        let mut plugins: Vec<_> = named.collect();
        for file in scripts(self, "plugin") {
            if plugins.iter().all(|plugin| plugin.path.as_ref() != Some(&file)) {
                plugins.push(Plugin { name: path::name(&file).to_owned(), path: Some(file), entry: None });
            }
        }
        plugins
    }
}

/// Whether a script surely lacks what 2.x needs. One that hands on another module's export is not judged.
pub fn is_for_v1_only(setup: &Setup, script: &Path) -> bool {
    setup
        .host
        .read_text(script)
        .is_ok_and(|text| !["setup", "effect", "default } from", "export *"].iter().any(|word| text.contains(word)))
}
