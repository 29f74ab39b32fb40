//! What belongs to a repository, worked out without running git.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Host, path};

/// Hides whatever a fresh clone would not have.
pub(super) struct Fence {
    project: PathBuf,
    config_dir: Option<PathBuf>,
    hide_ignored: bool,
    /// For each folder, the `.gitignore` files that speak about it, nearest first.
    lists: Mutex<HashMap<PathBuf, Vec<Arc<Gitignore>>>>,
    index: OnceLock<Vec<u8>>,
    /// For each folder, whether a symlink leads it out of the project.
    escapes: Mutex<HashMap<PathBuf, bool>>,
}

impl Fence {
    pub(super) fn new(project: PathBuf, config_dir: Option<PathBuf>, hide_ignored: bool) -> Self {
        Self {
            project,
            config_dir,
            hide_ignored,
            lists: Mutex::default(),
            index: OnceLock::new(),
            escapes: Mutex::default(),
        }
    }

    pub(super) fn admits(&self, host: &Host, path: &Path) -> bool {
        self.config_dir.as_ref().is_some_and(|folder| path.starts_with(folder))
            || (path.starts_with(&self.project)
                && !(self.hide_ignored
                    && ((self.ignores(host, path) && !self.tracks(host, path)) || self.escapes(host, path))))
    }

    /// Whether a symlink leads `path` out of the project, where each machine has something else.
    fn escapes(&self, host: &Host, path: &Path) -> bool {
        let Some(folder) = path.parent().filter(|_| path != self.project) else { return false };
        let known = self.escapes.lock().ok().and_then(|escapes| escapes.get(folder).copied());
        let above = known.unwrap_or_else(|| {
            let escapes = self.escapes(host, folder);
            self.escapes.lock().map(|mut known| known.insert(folder.to_owned(), escapes)).ok();
            escapes
        });
        above
            || (path.is_symlink()
                && !path.ends_with(".git")
                && !host.unfenced().real_path(path).starts_with(host.unfenced().real_path(&self.project)))
    }

    fn lists(&self, host: &Host, folder: &Path) -> Vec<Arc<Gitignore>> {
        if let Some(known) = self.lists.lock().ok().and_then(|lists| lists.get(folder).cloned()) {
            return known;
        }
        let above = folder.parent().filter(|_| folder != self.project);
        let mut lists = above.map(|above| self.lists(host, above)).unwrap_or_default();
        if let Ok(text) = host.unfenced().read_text(&folder.join(".gitignore")) {
            let mut builder = GitignoreBuilder::new(folder);
            for line in text.trim_start_matches('\u{feff}').lines() {
                // Like git, pass over a line that is no pattern.
                let _ = builder.add_line(None, line);
            }
            lists.splice(0..0, builder.build().map(Arc::new));
        }
        if let Ok(mut known) = self.lists.lock() {
            known.insert(folder.to_owned(), lists.clone());
        }
        lists
    }

    fn ignores(&self, host: &Host, path: &Path) -> bool {
        let Some(folder) = path.parent().filter(|_| path != self.project && !path.ends_with(".git")) else {
            return false;
        };
        let lists = self.lists(host, folder);
        let verdict =
            lists.iter().map(|list| list.matched_path_or_any_parents(path, false)).find(|found| !found.is_none());
        verdict.is_some_and(|found| found.is_ignore())
    }

    /// Whether the index names `path` or something below it. The index holds each path as plain text.
    fn tracks(&self, host: &Host, path: &Path) -> bool {
        const LONGEST_INDEX: u64 = 256 << 20;
        let index = self.index.get_or_init(|| {
            let host = host.unfenced();
            host.git_folder(&self.project)
                .and_then(|git| host.read_tail(&git.join("index"), LONGEST_INDEX))
                .unwrap_or_default()
        });
        let name = path::relative(path, &self.project);
        memchr::memmem::find_iter(index, &name).any(|at| {
            // A path follows its length, so a tail of a longer path is no match.
            let end = memchr::memchr(0, &index[at..]).unwrap_or(0);
            at > 0 && index[at - 1] == end as u8 && matches!(index.get(at + name.len()), Some(0 | b'/'))
        })
    }
}

impl Host {
    /// Whether committing the repository around `path` would publish it.
    pub fn is_shared_by_git(&self, path: &Path) -> bool {
        let host = self.unfenced();
        let real = host.real_path(path);
        let Some(top) = real.parent().and_then(|folder| host.repository(folder)) else { return false };
        // A repository of dotfiles holds only what was added to it.
        let takes_new_files = top != host.home && host.cwd.starts_with(&top);
        let fence = Fence::new(top, None, true);
        (takes_new_files && !fence.ignores(&host, &real)) || fence.tracks(&host, &real)
    }
}
