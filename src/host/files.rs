//! The view of the files: a base, planned changes over it, and a fence around it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::overlay::Lookup;
use super::{GitTree, Host, Os, disk};

#[derive(Clone)]
pub(super) enum Base {
    Disk,
    Git(Arc<GitTree>),
    Nothing,
}

/// What a path leads to, after symlinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A FIFO, a device or a socket.
    Special,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: OsString,
    pub kind: Kind,
    pub is_link: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("does not exist")]
    Missing,
    #[error("is a folder, not a file")]
    Folder,
    #[error("lies below something that is a file, not a folder")]
    BelowFile,
    #[error("is a pipe or a device, not a file")]
    Special,
    #[error("is larger than the limit of 16 MiB")]
    TooLarge,
    #[error("may not be read by this user")]
    Denied,
    #[error("cannot be read: {0}")]
    Other(String),
}

impl Host {
    /// Whether this view can say anything about `path`. What it cannot know is "not checked".
    pub fn knows(&self, path: &Path) -> bool {
        !self.is_foreign_share(path) && self.fence.as_ref().is_none_or(|fence| fence.admits(self, path))
    }

    /// Opening a UNC path hands the user's login to its server, so only shares already in use count.
    fn is_foreign_share(&self, path: &Path) -> bool {
        let on_share =
            self.os == Os::Windows && matches!(path.as_os_str().as_encoded_bytes(), [b'/' | b'\\', b'/' | b'\\', ..]);
        on_share && ![&self.cwd, &self.home].iter().any(|own| own.components().next() == path.components().next())
    }

    fn tree_for(&self, path: &Path) -> Option<&GitTree> {
        match &self.base {
            Base::Git(tree) if tree.covers(path) => Some(tree),
            _ => None,
        }
    }

    /// Asks the base about a path: the git tree if it covers the path, else the disk.
    fn ask_base<T>(&self, path: &Path, nothing: T, tree: impl FnOnce(&GitTree) -> T, disk: impl FnOnce() -> T) -> T {
        match (self.tree_for(path), &self.base) {
            (Some(found), _) => tree(found),
            (None, Base::Nothing) => nothing,
            (None, _) => disk(),
        }
    }

    pub fn kind(&self, path: &Path) -> Option<Kind> {
        if !self.knows(path) {
            return None;
        }
        match self.overlay.lookup(path, self.os) {
            Lookup::File(_) => Some(Kind::File),
            Lookup::Gone => None,
            Lookup::Base(real) => self
                .ask_base(&real, None, |tree| tree.kind(&real), || disk::kind(&real))
                .or_else(|| self.overlay.children(path, self.os).next().map(|_| Kind::Folder)),
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::File)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::Folder)
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        if !self.knows(path) {
            return Err(ReadError::Missing);
        }
        match self.overlay.lookup(path, self.os) {
            Lookup::File(bytes) => Ok(bytes.to_vec()),
            Lookup::Gone => Err(ReadError::Missing),
            Lookup::Base(real) => {
                self.ask_base(&real, Err(ReadError::Missing), |tree| tree.read(&real), || disk::read(&real))
            }
        }
    }

    pub fn read_text(&self, path: &Path) -> Result<String, ReadError> {
        self.read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The last `length` bytes of a file of any size.
    pub fn read_tail(&self, path: &Path, length: u64) -> Option<Vec<u8>> {
        self.read(path).ok().or_else(|| self.on_disk(path).then(|| disk::read_tail(path, length).ok())?)
    }

    /// A folder's entries in order of name, without broken links. Anything else has none.
    pub fn list(&self, folder: &Path) -> Vec<Entry> {
        if !self.knows(folder) {
            return Vec::new();
        }
        let mut entries = match self.overlay.lookup(folder, self.os) {
            Lookup::Base(real) => self.ask_base(&real, Vec::new(), |tree| tree.list(&real), || disk::list(&real)),
            _ => Vec::new(),
        };
        if !self.overlay.is_empty() {
            let added: foldhash::HashSet<_> = self.overlay.children(folder, self.os).collect();
            entries.retain(|entry| {
                !added.contains(&entry.name.as_os_str())
                    && !matches!(self.overlay.lookup(&folder.join(&entry.name), Os::Linux), Lookup::Gone)
            });
            entries.extend(added.into_iter().filter_map(|name| {
                Some(Entry { name: name.to_owned(), kind: self.kind(&folder.join(name))?, is_link: false })
            }));
        }
        if self.fence.is_some() {
            entries.retain(|entry| self.knows(&folder.join(&entry.name)));
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        entries
    }

    /// `path` with its symlinks followed, or as it is if it leads nowhere.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let real = self
            .knows(path)
            .then(|| self.ask_base(path, None, |tree| tree.real_path(path), || dunce::canonicalize(path).ok()));
        real.flatten().unwrap_or_else(|| path.to_owned())
    }

    /// Whether users other than its owner may read a file. Unknown counts as no.
    pub fn is_readable_by_others(&self, path: &Path) -> bool {
        self.on_disk(path) && self.os != Os::Windows && disk::is_readable_by_others(path)
    }

    /// Whether `path` names the real disk's file, so that the OS can be asked about it.
    pub(super) fn on_disk(&self, path: &Path) -> bool {
        self.knows(path)
            && matches!(self.overlay.lookup(path, self.os), Lookup::Base(real) if real == path)
            && self.ask_base(path, false, |_| false, || true)
    }

    /// The programs called `name` on `PATH`, in order. One in the working directory never counts.
    pub fn programs(&self, name: &str) -> Vec<PathBuf> {
        let folders =
            std::env::split_paths(self.variable("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute());
        let Ok(search) = std::env::join_paths(folders) else { return Vec::new() };
        let found = which::which_in_global(name, Some(&search)).into_iter().flatten();
        // An empty `PATH` stands for the working directory.
        found.filter(|program| !search.is_empty() && self.on_disk(program)).collect()
    }
}
