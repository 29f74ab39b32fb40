//! Files and renames that exist only in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Os;

#[derive(Clone, Default)]
pub struct Overlay {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
    renames: Vec<(PathBuf, PathBuf)>,
}

pub(super) enum Lookup<'a> {
    File(&'a [u8]),
    Gone,
    /// Whatever the base holds at this path.
    Base(Cow<'a, Path>),
}

/// What follows `prefix` in `path`. Names are case-blind except on Linux.
fn below<'a>(path: &'a Path, prefix: &Path, os: Os) -> Option<&'a Path> {
    if os == Os::Linux {
        return path.strip_prefix(prefix).ok();
    }
    let mut rest = path.components();
    let same =
        prefix.components().all(|part| rest.next().is_some_and(|own| own.as_os_str().eq_ignore_ascii_case(part)));
    same.then_some(rest.as_path())
}

impl Overlay {
    /// Puts a file at `path`, which is its name after every rename.
    pub fn write(&mut self, path: impl Into<PathBuf>, bytes: impl AsRef<[u8]>) {
        self.files.insert(path.into(), bytes.as_ref().into());
    }

    /// Renames a file or a folder of the base.
    pub fn rename(&mut self, from: PathBuf, to: PathBuf) {
        self.renames.push((from, to));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.renames.is_empty()
    }

    pub(super) fn lookup<'a>(&'a self, path: &'a Path, os: Os) -> Lookup<'a> {
        let same = |known: &Path| below(path, known, os).is_some_and(|rest| rest.as_os_str().is_empty());
        let folded = || self.files.iter().find(|(known, _)| same(known)).map(|(_, bytes)| bytes);
        if let Some(bytes) = self.files.get(path).or_else(|| (os != Os::Linux).then(folded)?) {
            return Lookup::File(bytes);
        }
        let mut real = Cow::Borrowed(path);
        for (from, to) in self.renames.iter().rev() {
            if let Some(rest) = below(&real, to, os) {
                real = Cow::Owned(from.components().chain(rest.components()).collect());
            } else if below(&real, from, os).is_some() {
                return Lookup::Gone;
            }
        }
        Lookup::Base(real)
    }

    /// The names that the overlay adds to `folder`, perhaps more than once.
    pub(super) fn children<'a>(&'a self, folder: &'a Path, os: Os) -> impl Iterator<Item = &'a OsStr> {
        // Where case counts, the files below a folder stand together.
        let first = if os == Os::Linux { folder } else { Path::new("") };
        let files = self.files.range::<Path, _>((Bound::Included(first), Bound::Unbounded)).map(|(path, _)| path);
        let paths = files.take_while(move |path| path.starts_with(first)).chain(self.renames.iter().map(|(_, to)| to));
        paths.filter_map(move |path| below(path, folder, os)?.iter().next())
    }
}
