//! Finds things by path without visiting the others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Os;

/// It ignores letter case, so what it finds are candidates, which [`below`] settles.
#[derive(Clone, PartialEq)]
pub(super) struct PathIndex<T>(BTreeMap<PathBuf, Vec<T>>);

/// What follows `prefix` in `path`. Names are case-blind except on Linux.
pub(super) fn below<'a>(path: &'a Path, prefix: &Path, os: Os) -> Option<&'a Path> {
    if os == Os::Linux {
        return path.strip_prefix(prefix).ok();
    }
    let mut rest = path.components();
    let same =
        prefix.components().all(|part| rest.next().is_some_and(|own| own.as_os_str().eq_ignore_ascii_case(part)));
    same.then_some(rest.as_path())
}

fn folded(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}

impl<T> Default for PathIndex<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> PathIndex<T> {
    pub fn insert(&mut self, path: &Path, item: T) {
        self.0.entry(folded(path)).or_default().push(item);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Earliest first.
    pub fn at(&self, path: &Path) -> &[T] {
        if self.is_empty() { &[] } else { self.0.get(&folded(path)).map_or(&[], Vec::as_slice) }
    }

    /// What is at `folder` or below it.
    pub fn within(&self, folder: &Path) -> impl Iterator<Item = &T> + use<'_, T> {
        let folder = folded(folder);
        let paths = self.0.range(folder.clone()..).take_while(move |(path, _)| path.starts_with(&folder));
        paths.flat_map(|(_, items)| items)
    }
}
