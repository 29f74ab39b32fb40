//! The machine as a value: its OS, environment, home, working directory and a view of its files.
//!
//! Nothing else reads any of these, so every OS's rules are tested on any OS, and judging a git
//! revision or a planned edit is just another load.

mod database;
mod disk;
mod fence;
mod files;
pub mod git;
mod git_tree;
mod overlay;
pub mod path;
mod path_index;
mod renames;
pub mod shell;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use disk::MAX_FILE_BYTES;
use fence::Fence;
use files::Base;
pub use files::{Entry, Kind, ReadError};
pub use git_tree::GitTree;
pub use overlay::Overlay;
pub use renames::Renames;

/// The operating system whose conventions apply. WSL is Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    MacOs,
    Windows,
}

/// How much of the machine a load may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Every scope, and the environment.
    Machine,
    /// The repository alone, so that the result is the same everywhere.
    Project,
    /// Files that will be read inside a container, whose paths and variables are not this machine's.
    Container,
}

#[derive(Clone)]
pub struct Host {
    pub os: Os,
    pub home: PathBuf,
    pub cwd: PathBuf,
    pub reach: Reach,
    /// Stands in for opencode's global folder.
    pub config_dir: Option<PathBuf>,
    /// Where files are copied before they are changed. `None` without a home directory.
    pub backups: Option<PathBuf>,
    /// This executable.
    pub program: Option<PathBuf>,
    env: Arc<BTreeMap<String, String>>,
    base: Base,
    overlay: Arc<Overlay>,
    fence: Option<Arc<Fence>>,
}

/// The home directory of a load that must not know the real one.
const UNKNOWN_HOME: &str = "/home/someone";

impl Host {
    /// The machine that this process runs on.
    pub fn current() -> io::Result<Self> {
        let os = match std::env::consts::OS {
            "windows" => Os::Windows,
            "macos" => Os::MacOs,
            _ => Os::Linux,
        };
        let variables = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()));
        let cwd = dunce::simplified(&std::env::current_dir()?).to_owned();
        let home = std::env::home_dir().unwrap_or_else(|| UNKNOWN_HOME.into());
        let mut host = Self::imaginary(os, home, cwd).with_variables(variables);
        host.base = Base::Disk;
        host.program = std::env::current_exe().ok();
        let is_placed = host.home != Path::new(UNKNOWN_HOME) || host.variable("XDG_STATE_HOME").is_some();
        host.backups = is_placed.then(|| host.xdg("XDG_STATE_HOME", ".local/state").join("ocdoctor").join("backups"));
        Ok(host)
    }

    /// A machine with no files and no variables, to be filled through [`Host::with_overlay`].
    pub fn imaginary(os: Os, home: impl Into<PathBuf>, cwd: impl Into<PathBuf>) -> Self {
        Self {
            os,
            home: home.into(),
            cwd: cwd.into(),
            reach: Reach::Machine,
            config_dir: None,
            backups: None,
            program: None,
            env: Arc::default(),
            base: Base::Nothing,
            overlay: Arc::default(),
            fence: None,
        }
    }

    #[must_use]
    pub fn with_variables(mut self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let fold = self.os == Os::Windows;
        let named = variables.into_iter().map(|(name, value)| (if fold { name.to_uppercase() } else { name }, value));
        Arc::make_mut(&mut self.env).extend(named);
        self
    }

    #[must_use]
    pub fn without_variables(mut self, names: &[&str]) -> Self {
        Arc::make_mut(&mut self.env).retain(|name, _| !names.contains(&name.as_str()));
        self
    }

    /// The same machine with planned changes laid over its files.
    #[must_use]
    pub fn with_overlay(&self, overlay: Overlay) -> Self {
        Self { overlay: Arc::new(overlay), ..self.clone() }
    }

    /// The same machine, with another working directory.
    #[must_use]
    pub fn in_folder(&self, folder: &Path) -> Self {
        Self { cwd: folder.to_owned(), ..self.clone() }
    }

    /// The same machine with a git tree or index in place of the repository's working files.
    #[must_use]
    pub fn with_tree(&self, tree: GitTree) -> Self {
        Self { base: Base::Git(Arc::new(tree)), ..self.clone() }
    }

    /// The same machine, seen no further than `reach`.
    #[must_use]
    pub fn narrowed(&self, reach: Reach) -> Self {
        if reach == Reach::Machine {
            return self.clone();
        }

        let hide_ignored = reach == Reach::Project && !matches!(self.base, Base::Git(_));
        let fence = Fence::new(self.project(), self.config_dir.clone(), hide_ignored);
        Self { reach, home: UNKNOWN_HOME.into(), env: Arc::default(), fence: Some(Arc::new(fence)), ..self.clone() }
    }

    /// Whether the environment and the home directory are the ones that opencode will meet.
    pub fn sees_machine(&self) -> bool {
        self.reach == Reach::Machine
    }

    /// A variable's value, even an empty one.
    pub fn raw_variable(&self, name: &str) -> Option<&str> {
        let found = if self.os == Os::Windows { self.env.get(&name.to_uppercase()) } else { self.env.get(name) };
        found.map(String::as_str)
    }

    /// A variable's value. An empty one counts as unset.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.raw_variable(name).filter(|value| !value.is_empty())
    }

    pub fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.env.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether a switch is on, as opencode reads switches.
    pub fn flag(&self, name: &str) -> bool {
        self.variable(name).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
    }

    /// The folder that an XDG variable names, or else `fallback` in the home directory.
    pub fn xdg(&self, variable: &str, fallback: &str) -> PathBuf {
        match self.variable(variable) {
            Some(folder) => self.resolve(&self.cwd, folder),
            None => self.resolve(&self.home, fallback),
        }
    }

    pub fn is_wsl(&self) -> bool {
        self.os == Os::Linux && (self.variable("WSL_DISTRO_NAME").is_some() || self.variable("WSL_INTEROP").is_some())
    }

    /// The top of the git working tree that holds `folder`, if git would accept the nearest `.git`.
    pub fn repository(&self, folder: &Path) -> Option<PathBuf> {
        let top = path::upward(folder).find(|above| self.kind(&above.join(".git")).is_some())?;
        let git = self.git_folder(top)?;
        let has = |name: &str| self.unfenced().kind(&git.join(name)).is_some();
        (has("HEAD") && (has("commondir") || (has("objects") && has("refs")))).then(|| top.to_owned())
    }

    /// The top of the repository around the working directory, or without one that directory.
    pub fn project(&self) -> PathBuf {
        self.repository(&self.cwd).unwrap_or_else(|| self.cwd.clone())
    }

    /// Whether there is no project but the home directory.
    pub fn is_at_home(&self) -> bool {
        self.real_path(&self.project()) == self.real_path(&self.home)
    }

    /// Where the repository at `top` keeps its `HEAD` and index.
    fn git_folder(&self, top: &Path) -> Option<PathBuf> {
        let entry = top.join(".git");
        if self.is_folder(&entry) {
            return Some(entry);
        }
        let pointer = self.read_text(&entry).ok()?;
        Some(self.resolve(top, pointer.strip_prefix("gitdir:")?.trim()))
    }

    /// The same machine, with nothing hidden.
    #[must_use]
    pub fn unfenced(&self) -> Self {
        Self { fence: None, ..self.clone() }
    }
}
