//! The folders that opencode knows, on each OS.

use std::path::{Path, PathBuf};

use crate::host::{Host, Os, path};

#[derive(Clone, Debug)]
pub struct Places {
    /// The home directory for `~/.opencode`, `~/.claude` and `~/.agents`.
    pub home: PathBuf,
    /// `~/.config/opencode` on every OS, unless it is moved.
    pub global: PathBuf,
    /// What `OPENCODE_CONFIG_DIR` names.
    pub extra: Option<PathBuf>,
    pub managed: PathBuf,
    pub data: PathBuf,
    pub cache: PathBuf,
    pub temporary: PathBuf,
    pub repository: Option<PathBuf>,
    pub cwd: PathBuf,
}

impl Places {
    pub fn of(host: &Host) -> Self {
        let named = |variable: &str| host.variable(variable).map(|folder| host.resolve(&host.cwd, folder));
        let managed = match host.os {
            Os::Linux => "/etc/opencode".into(),
            Os::MacOs => "/Library/Application Support/opencode".into(),
            Os::Windows => {
                named("ProgramData").unwrap_or_else(|| host.resolve(&host.cwd, "C:/ProgramData")).join("opencode")
            }
        };
        let temporary = if host.os == Os::Windows { named("TEMP").or_else(|| named("TMP")) } else { named("TMPDIR") };
        Self {
            home: named("OPENCODE_TEST_HOME").unwrap_or_else(|| host.home.clone()),
            global: host.config_dir.clone().unwrap_or_else(|| host.xdg("XDG_CONFIG_HOME", ".config").join("opencode")),
            extra: named("OPENCODE_CONFIG_DIR"),
            managed,
            data: host.xdg("XDG_DATA_HOME", ".local/share").join("opencode"),
            cache: host.xdg("XDG_CACHE_HOME", ".cache").join("opencode"),
            temporary: temporary.unwrap_or_else(|| "/tmp".into()).join("opencode"),
            repository: host.repository(&host.cwd),
            cwd: host.cwd.clone(),
        }
    }

    /// The repository's top, or without one the root of the file system.
    pub fn worktree(&self) -> &Path {
        self.repository.as_deref().or_else(|| path::upward(&self.cwd).last()).unwrap_or(&self.cwd)
    }

    /// The repository's top, or without one the working directory.
    pub fn project(&self) -> &Path {
        self.repository.as_deref().unwrap_or(&self.cwd)
    }

    /// The working directory and each folder above it, as far as `top`.
    pub fn up_to<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = &'a Path> {
        path::upward(&self.cwd).take_while(move |folder| folder.starts_with(top))
    }

    /// Where ocdoctor puts a key: outside the global folder, which people often keep in a repository.
    pub fn key_file(&self, name: &str) -> PathBuf {
        self.home.join(".secrets").join(format!("opencode-{name}-key"))
    }

    /// The macOS profiles that may hold managed settings. The first that exists counts.
    pub(super) fn profiles(host: &Host) -> Vec<PathBuf> {
        let folder = Path::new("/Library/Managed Preferences");
        let folders = host.variable("USER").map(|user| folder.join(user)).into_iter().chain([folder.to_owned()]);
        folders.filter(|_| host.os == Os::MacOs).map(|folder| folder.join("ai.opencode.managed.plist")).collect()
    }
}
