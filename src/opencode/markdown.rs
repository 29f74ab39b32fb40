//! Finds and reads the markdown files that define agents, commands and skills.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::loader::Loader;
use super::{Cause, Document, Effect, FileKind, Scope, Version, v1, v2};
use crate::host::{Entry, Host, Kind, ReadError, path};
use crate::source::front_matter::{self, Matter};
use crate::source::{Encoding, FileId, MAX_DEPTH, Node, Object, Origin, Source, Span};

/// Below this many files, starting threads costs more than it saves.
const WORTH_THREADS: usize = 48;

fn map_in_parallel<T: Send, U: Send>(items: Vec<T>, each: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    if items.len() < WORTH_THREADS {
        items.into_iter().map(each).collect()
    } else {
        items.into_par_iter().map(each).collect()
    }
}

/// The `.md` files below `root`, in order of path. `enter` sees a folder's depth, its entries and one subfolder.
pub(super) fn walk(
    host: &Host,
    root: &Path,
    enter: &(impl Fn(usize, &[Entry], &Entry) -> bool + Sync),
) -> Vec<PathBuf> {
    const MOST_FOLDERS: usize = 100_000;
    let (mut files, mut level, mut visited) = (Vec::new(), vec![root.to_owned()], 0);
    let mut linked = foldhash::HashSet::default();
    for depth in 0..MAX_DEPTH {
        visited += level.len();
        let listed = map_in_parallel(std::mem::take(&mut level), |folder| (host.list(&folder), folder));
        for (entries, folder) in &listed {
            for entry in entries {
                if entry.kind != Kind::Folder {
                    let is_markdown = Path::new(&entry.name)
                        .extension()
                        .is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
                    files.extend(is_markdown.then(|| folder.join(&entry.name)));
                } else if enter(depth, entries, entry) {
                    let inner = folder.join(&entry.name);
                    // A link back to a folder above would repeat its files without end.
                    let real = entry.is_link.then(|| host.real_path(&inner));
                    if real.is_none_or(|real| {
                        !host.real_path(folder).starts_with(&real)
                            && linked.insert((host.real_path(folder), entry.name.clone()))
                    }) {
                        level.push(inner);
                    }
                }
            }
        }
        if level.is_empty() || visited > MOST_FOLDERS {
            break;
        }
    }
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files
}

/// A markdown file that opencode has read.
pub(super) struct Markdown {
    pub file: FileId,
    /// The front matter. It is an empty table if there is none.
    pub keys: Node,
    /// The trimmed text after the front matter.
    pub body: Span,
    /// Whether a problem with the front matter is recorded already.
    pub damaged: bool,
}

struct Read {
    source: Source,
    matter: Matter,
    body: usize,
    error: Option<ReadError>,
}

fn read(host: &Host, path: PathBuf, file: FileId, kind: FileKind) -> Read {
    let (bytes, error) = host.read(&path).map_or_else(|error| (Vec::new(), Some(error)), |bytes| (bytes, None));
    let mut source = Source::new(Origin::File(path), bytes);
    let (matter, body) =
        if source.encoding == Encoding::Utf16 { (Matter::Absent, 0) } else { front_matter::read(&source.text, file) };
    if kind == FileKind::Skill && body > 0 {
        // A skill's text is never needed, and may be long.
        source.text.truncate(body);
        source.text.shrink_to_fit();
    }
    Read { source, matter, body, error }
}

impl Loader<'_> {
    /// Reads each file. `None` stands for one that opencode drops.
    pub fn read_markdown(&mut self, paths: Vec<(PathBuf, Scope)>, kind: FileKind) -> Vec<(FileId, Option<Markdown>)> {
        let (host, first) = (&self.setup.host, self.setup.sources.next_id().0);
        let numbered = (first..).zip(paths).collect();
        let files =
            map_in_parallel(numbered, |(number, (path, scope))| (read(host, path, FileId(number), kind), scope));
        files.into_iter().map(|(read, scope)| self.accept(read, kind, scope)).collect()
    }

    fn accept(
        &mut self,
        Read { source, matter, body, error }: Read,
        kind: FileKind,
        scope: Scope,
    ) -> (FileId, Option<Markdown>) {
        let (file, version) = (self.setup.sources.next_id(), self.setup.version);
        let whole = Span::of_file(file);
        // 1.x remembers a text that failed once as having no front matter, and skips the repair after a BOM.
        let unrepaired = version == Version::V1 && source.encoding == Encoding::Utf8WithBom;
        let unread = if version == Version::V1 { Effect::ReadAsText } else { Effect::FileSkipped };
        let yaml = |error: front_matter::YamlError, effect| {
            Err((error.span, Cause::FrontMatter { message: error.message }, effect))
        };
        let keys = match matter {
            _ if error.is_some() => {
                Err((whole, Cause::Unreadable(error.unwrap_or(ReadError::Missing)), Effect::FileSkipped))
            }
            _ if source.encoding == Encoding::Utf16 => Err((whole, Cause::Utf16, Effect::ReadAsText)),
            Matter::Absent => Ok(Node::new(Object::default(), whole)),
            Matter::Script => Err((Span::new(file, 0..3), Cause::Script, Effect::Kept)),
            Matter::Repaired(_, error)
                if unrepaired || (version == Version::V1 && !self.repaired.insert(source.text.clone())) =>
            {
                yaml(error, unread)
            }
            Matter::Parsed(keys) | Matter::Repaired(keys, _) => Ok(keys),
            Matter::Broken { error, after_repair } => {
                yaml(error, if after_repair && !unrepaired { Effect::FileSkipped } else { unread })
            }
        };
        let rest = &source.text[if matches!(keys, Err((.., Effect::ReadAsText))) { 0 } else { body }..];
        let start = source.text.len() - rest.trim_start().len();
        let body = Span::new(file, start..start + rest.trim().len());
        let empty = source.text.is_empty() && version == Version::V2 && kind != FileKind::Command;
        self.add(Source { tree: keys.as_ref().ok().cloned(), ..source }, kind, scope);
        let markdown = match keys {
            Ok(keys) => (!empty).then_some(Markdown { file, keys, body, damaged: false }),
            Err((span, cause, effect)) => {
                self.problem(span, cause, effect);
                (effect != Effect::FileSkipped).then(|| Markdown {
                    file,
                    keys: Node::new(Object::default(), whole),
                    body,
                    damaged: true,
                })
            }
        };
        (file, markdown)
    }

    pub fn read_folder(&mut self, folder: PathBuf, scope: Scope) {
        if !self.setup.host.is_folder(&folder) {
            return;
        }
        let kinds = [("command", FileKind::Command), ("agent", FileKind::Agent), ("mode", FileKind::Mode)];
        for (name, kind) in kinds {
            for root in [folder.join(name), folder.join(format!("{name}s"))] {
                let mut files = walk(&self.setup.host, &root, &|_, _, _| kind != FileKind::Mode);
                files.retain(|file| {
                    file.extension().is_some_and(|extension| extension == "md") && (self.wanted)(file, kind)
                });
                self.read_definitions(&root, files, kind, scope);
            }
        }
        self.setup.folders.push((folder, scope));
    }

    /// Reads agents or commands, each as a layer of its own.
    pub fn read_definitions(&mut self, root: &Path, files: Vec<PathBuf>, kind: FileKind, scope: Scope) {
        let names: Vec<_> = files.iter().map(|file| path::slashed(file.strip_prefix(root).unwrap_or(file))).collect();
        let read = self.read_markdown(files.into_iter().map(|file| (file, scope)).collect(), kind);
        for (name, (file, markdown)) in names.iter().zip(read) {
            let (name, version) = (name.strip_suffix(".md").unwrap_or(name), self.setup.version);
            let info = markdown.and_then(|markdown| {
                let body = Node::new(self.setup.sources.text(markdown.body), markdown.body);
                let decoder = &mut self.decoder(file);
                let (name, entry) = match version {
                    Version::V1 => v1::definition(name, kind, &markdown.keys, body, decoder)?,
                    Version::V2 => (name.into(), v2::definition(kind, &markdown.keys, body, decoder)?),
                };
                let table = if kind == FileKind::Command { version.names().commands } else { version.names().agents };
                let whole = Node::new(Object::default(), Span::of_file(file));
                let entry = Node { span: whole.span, key: whole.span, ..entry };
                Some(whole.table([(table, Some(whole.table([(name.as_str(), Some(entry))])))]))
            });
            self.setup.documents.push(Document { file, info });
        }
    }
}
