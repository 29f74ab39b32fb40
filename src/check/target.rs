//! Which version of opencode to assume, and why.

use std::path::Path;

use crate::host::Host;
use crate::opencode::{FileKind, Setup, Version};
use crate::probe::install::Install;
use crate::settings::{SETTINGS_FILE, SettingsFile};
use crate::words;

#[derive(Clone)]
pub struct Target {
    /// One or both, oldest first.
    pub versions: Vec<Version>,
    /// Completes "because …".
    pub why: String,
}

impl Target {
    /// `install` is asked only if the answer depends on it. `file` stands in for the setup's own files.
    pub fn choose(
        host: &Host,
        flag: Option<Version>,
        settings: &SettingsFile,
        install: impl FnOnce() -> Install,
        file: Option<&Path>,
    ) -> Self {
        let one = |version, why: &str| Self { versions: vec![version], why: why.to_owned() };
        if let Some(version) = flag {
            return one(version, "`--opencode` says so");
        }
        if !settings.settings.opencode.is_empty() {
            return Self { versions: settings.settings.opencode.clone(), why: format!("`{SETTINGS_FILE}` says so") };
        }
        if let Some(release) = host.sees_machine().then(install).and_then(|install| install.main()?.release) {
            return one(release.version(), &format!("{} is installed", String::from(release)));
        }
        let setup = match file {
            Some(file) => Setup::load_alone(host, Version::V1, file, FileKind::of(file).unwrap_or(FileKind::Agent)),
            None => Setup::load_only(host, Version::V1, &|_, _| false),
        };
        let native = setup
            .sources
            .iter()
            .find(|(_, source)| source.tree.as_ref().map(Version::of_spelling) == Some(Version::V2));
        match native {
            Some((file, _)) => one(Version::V2, &format!("`{}` is in its spelling", setup.name_of(file))),
            None => one(Version::V1, "no file is in 2.x's own spelling"),
        }
    }

    /// The one to use where only one can be shown.
    pub fn first(&self) -> Version {
        self.versions[0]
    }

    /// The same choice, of one version.
    #[must_use]
    pub fn only_first(self) -> Self {
        Self { versions: vec![self.first()], ..self }
    }

    pub fn sentence(&self) -> String {
        format!(
            "Assuming opencode {}, because {}.",
            words::joined(self.versions.iter().map(Version::to_string), "and"),
            self.why
        )
    }
}
