//! Files and renames that exist only in memory.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::path_index::{PathIndex, below};
use super::{Os, Renames};

#[derive(Clone, Default)]
pub struct Overlay {
    files: PathIndex<(PathBuf, Arc<[u8]>)>,
    renames: Arc<Renames>,
}

pub(super) enum Lookup<'a> {
    File(&'a [u8]),
    Gone,
    /// Whatever the base holds at this path.
    Base(Cow<'a, Path>),
}

impl Overlay {
    /// Renames files and folders of the base.
    pub fn renaming(renames: Arc<Renames>) -> Self {
        Self { files: PathIndex::default(), renames }
    }

    /// Puts a file at `path`, which is its name after every rename.
    pub fn write(&mut self, path: impl Into<PathBuf>, bytes: impl AsRef<[u8]>) {
        let path = path.into();
        self.files.insert(&path, (path.clone(), bytes.as_ref().into()));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.renames.list().is_empty()
    }

    pub(super) fn lookup<'a>(&'a self, path: &'a Path, os: Os) -> Lookup<'a> {
        match self.files.at(path).iter().rfind(|(known, _)| below(path, known, os).is_some()) {
            Some((_, bytes)) => Lookup::File(bytes),
            None => self.renames.origin(path, os).map_or(Lookup::Gone, Lookup::Base),
        }
    }

    /// The names that the overlay adds to `folder`, perhaps more than once.
    pub(super) fn children<'a>(&'a self, folder: &'a Path, os: Os) -> impl Iterator<Item = &'a OsStr> {
        let paths = self.files.within(folder).map(|(path, _)| path).chain(self.renames.arrivals(folder));
        paths.filter_map(move |path| below(path, folder, os)?.iter().next())
    }
}
