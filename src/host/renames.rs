//! Renames that are made one after another, and what a path is called before and after them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::Os;
use super::path_index::{PathIndex, below};

#[derive(Clone, Default, PartialEq)]
pub struct Renames {
    list: Vec<(PathBuf, PathBuf)>,
    /// The positions in `list`, under both of their paths.
    positions: PathIndex<usize>,
}

fn rebased(path: &Path, from: &Path, to: &Path, os: Os) -> Option<PathBuf> {
    below(path, from, os).map(|rest| to.components().chain(rest.components()).collect())
}

impl Renames {
    pub fn push(&mut self, from: &Path, to: &Path) {
        self.positions.insert(from, self.list.len());
        self.positions.insert(to, self.list.len());
        self.list.push((from.to_owned(), to.to_owned()));
    }

    /// Each old and new path, in order.
    pub fn list(&self) -> &[(PathBuf, PathBuf)] {
        &self.list
    }

    /// The positions of the renames that may move `path`.
    fn above(&self, path: &Path) -> impl Iterator<Item = usize> {
        let folders = (!self.list.is_empty()).then(|| path.ancestors()).into_iter().flatten();
        folders.flat_map(|folder| self.positions.at(folder)).copied()
    }

    /// Whether a rename may move `path`, or something in it.
    pub fn concern(&self, path: &Path) -> bool {
        self.above(path).next().is_some() || self.positions.within(path).next().is_some()
    }

    /// The new paths that may be in `folder`.
    pub(super) fn arrivals(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> + use<'_> {
        self.positions.within(folder).map(|&position| &self.list[position].1)
    }

    /// What `path` was called before. `None` if what was there has moved away.
    pub fn origin<'a>(&self, path: &'a Path, os: Os) -> Option<Cow<'a, Path>> {
        let (mut path, mut end) = (Cow::Borrowed(path), self.list.len());
        while let Some(position) = self.above(&path).filter(|&position| position < end).max() {
            let (from, to) = &self.list[position];
            match rebased(&path, to, from, os) {
                Some(older) => path = Cow::Owned(older),
                None if below(&path, from, os).is_some() => return None,
                None => {}
            }
            end = position;
        }
        Some(path)
    }

    /// What `origin` is called afterwards.
    pub fn destination(&self, origin: &Path, os: Os) -> PathBuf {
        let (mut path, mut start) = (origin.to_owned(), 0);
        while let Some(position) = self.above(&path).filter(|&position| position >= start).min() {
            let (from, to) = &self.list[position];
            path = rebased(&path, from, to, os).unwrap_or(path);
            start = position + 1;
        }
        path
    }
}
