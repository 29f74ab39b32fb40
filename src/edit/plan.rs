//! Changes that exist only in memory, and the machine as it would be with them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::print::Format;
use super::{Document, Refusal, Result};
use crate::host::{Host, Overlay, ReadError, Renames, path};
use crate::source::{Encoding, decode};

/// The permissions of a new file. An existing one keeps its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Ordinary,
    /// It holds a secret: only its owner may read it, and no diff shows it.
    Private,
    Executable,
}

#[derive(Clone, PartialEq)]
pub(super) struct Draft {
    /// `None` for a new file.
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
    pub mode: Mode,
}

#[derive(Clone)]
pub struct Plan {
    pub(super) host: Host,
    /// By each file's path before any rename.
    pub(super) drafts: IndexMap<PathBuf, Draft>,
    /// Made in order, after the drafts are written.
    pub(super) renames: Arc<Renames>,
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.drafts == other.drafts && self.renames == other.renames
    }
}

/// Whether renaming would replace something. Where case does not count, a file is not in its own way.
pub(super) fn is_taken(host: &Host, from: &Path, to: &Path) -> bool {
    let is_listed = || host.list(to.parent().unwrap_or(to)).iter().any(|entry| Some(&*entry.name) == to.file_name());
    host.kind(to).is_some() && (!from.as_os_str().eq_ignore_ascii_case(to) || is_listed())
}

impl Plan {
    pub fn new(host: &Host) -> Self {
        Self { host: host.clone(), drafts: IndexMap::new(), renames: Arc::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.drafts.is_empty() && self.renames.list().is_empty()
    }

    /// What the file at `origin` is called once the plan is carried out.
    pub fn destination(&self, origin: &Path) -> PathBuf {
        self.renames.destination(origin, self.host.os)
    }

    fn origin(&self, path: &Path) -> PathBuf {
        self.renames.origin(path, self.host.os).as_deref().unwrap_or(path).to_owned()
    }

    /// The machine once the plan is carried out.
    pub fn view(&self) -> Host {
        self.view_with(|_| true)
    }

    fn view_with(&self, wanted: fn(&Draft) -> bool) -> Host {
        let mut overlay = Overlay::renaming(self.renames.clone());
        let drafts = self.drafts.iter().filter(|(_, draft)| wanted(draft));
        drafts.for_each(|(origin, draft)| overlay.write(self.destination(origin), &draft.after));
        self.host.with_overlay(overlay)
    }

    pub(super) fn refusal(&self, path: &Path, why: impl std::fmt::Display) -> Refusal {
        Refusal(format!("`{}` {why}", self.host.display(path)))
    }

    fn original(&self, origin: &Path) -> Result<Option<Vec<u8>>> {
        match self.host.read(origin) {
            Err(ReadError::Missing) => Ok(None),
            read => read.map(Some).map_err(|error| self.refusal(origin, error)),
        }
    }

    /// A file's text as the plan leaves it, if the file exists.
    pub fn text(&self, path: &Path) -> Result<Option<(String, Encoding)>> {
        let origin = self.origin(path);
        let bytes =
            self.drafts.get(&origin).map_or_else(|| self.original(&origin), |draft| Ok(Some(draft.after.clone())))?;
        match bytes.map(decode) {
            Some((_, Encoding::Lossy)) => Err(self.refusal(path, "is not valid UTF-8. Save it as UTF-8 first")),
            text => Ok(text),
        }
    }

    /// Gives a file this text in UTF-8, after its byte order mark if it has one.
    pub fn write(&mut self, path: &Path, text: &str, mode: Mode) -> Result<()> {
        let origin = self.origin(path);
        let before =
            self.drafts.get(&origin).map_or_else(|| self.original(&origin), |draft| Ok(draft.before.clone()))?;
        let mark =
            if before.as_ref().is_some_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) { "\u{feff}" } else { "" };
        let after = [mark, text].concat().into_bytes();
        if before.as_ref() == Some(&after) {
            self.drafts.shift_remove(&origin);
        } else {
            self.drafts.insert(origin, Draft { before, after, mode });
        }
        Ok(())
    }

    /// Writes a file unless there is one, and says whether it did.
    pub fn create(&mut self, path: &Path, text: &str, mode: Mode) -> Result<bool> {
        let is_new = self.text(path)?.is_none();
        is_new.then(|| self.write(path, text, mode)).transpose().map(|_| is_new)
    }

    /// A config or markdown file, ready for changes. A missing or empty config starts with its `$schema`.
    pub fn open(&self, path: &Path) -> Result<Document> {
        let text = self.text(path)?.map(|(text, _)| text).unwrap_or_default();
        Ok(match path::name(path).ends_with(".md") {
            true => Document::new(text, Format::Yaml),
            false if text.trim().is_empty() => Document::new_config(),
            false => Document::new(text, Format::Json),
        })
    }

    /// Changes a file that parses. `change` gives `None` if what stands there is in its way.
    pub fn edit(&mut self, path: &Path, change: impl FnOnce(&mut Document) -> Option<()>) -> Result<()> {
        let mut document = self.open(path)?;
        let done = change(&mut document).and_then(|()| document.tree());
        done.ok_or_else(|| self.refusal(path, "has a mistake that is in the way. `ocdoctor check --fix` may mend it"))?;
        self.write(path, &document.text, Mode::Ordinary)
    }

    /// Renames a file or folder, but never over another.
    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        // Only new files change what exists.
        let view = self.view_with(|draft| draft.before.is_none());
        if view.kind(from).is_none() || is_taken(&view, from, to) || to.starts_with(from) {
            return Err(self.refusal(from, format!("cannot become `{}`", self.host.display(to))));
        }
        // The view shares the renames, which would be copied while it lives.
        drop(view);
        Arc::make_mut(&mut self.renames).push(from, to);
        Ok(())
    }
}
