//! Text with spans: JSONC, front matter, substitution and masking. Knows nothing of findings.

pub mod front_matter;
pub mod json;
mod mask;
mod node;
pub mod repair;
mod rewrite;
pub mod secret;
pub mod substitute;
pub mod tokens;
mod yaml;

use std::ops::{Index, IndexMut, Range};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use mask::{Mask, printable};
pub use node::{Node, Object, Text, Value};
pub use rewrite::{Rewrite, Splice, spliced};
use substitute::Reference;

/// How deep tables and lists may nest.
pub const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// Bytes of a source's text as it was written, before any substitution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of a value that opencode or ocdoctor makes up.
    pub const NOWHERE: Self = Self { file: FileId(u32::MAX), start: 0, end: 0 };

    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// Stands for a source as a whole.
    pub fn of_file(file: FileId) -> Self {
        Self { file, start: 0, end: 0 }
    }

    pub fn is_whole_file(self) -> bool {
        self.end == 0
    }

    pub fn is_written(self) -> bool {
        self.file != Self::NOWHERE.file
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[must_use]
    pub fn to(self, later: Self) -> Self {
        if self.file == later.file && self.start <= later.start { Self { end: later.end, ..self } } else { later }
    }

    pub fn contains(self, other: Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    File(PathBuf),
    Variable(&'static str),
}

/// How the bytes of a file differ from plain UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    /// Not valid UTF-8, so some bytes are read as U+FFFD.
    Lossy,
    /// opencode cannot read it. The text is what the user sees in an editor.
    Utf16,
    /// The file is TOML or a property list. The text is the JSON that opencode makes of it.
    Converted,
}

pub struct Source {
    pub origin: Origin,
    pub text: String,
    pub encoding: Encoding,
    /// What the text says, if it parses.
    pub tree: Option<Node>,
    pub references: Vec<Reference>,
    pub(crate) line_starts: OnceLock<Vec<u32>>,
    pub(crate) secrets: OnceLock<Vec<secret::Secret>>,
}

impl Source {
    pub fn new(origin: Origin, bytes: Vec<u8>) -> Self {
        let (text, encoding) = decode(bytes);
        Self {
            origin,
            text,
            encoding,
            tree: None,
            references: Vec::new(),
            line_starts: OnceLock::new(),
            secrets: OnceLock::new(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub fn is_markdown(&self) -> bool {
        self.path().and_then(Path::extension).is_some_and(|extension| extension == "md")
    }

    fn line_starts(&self) -> &[u32] {
        let after_newlines = || memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_newlines()).collect())
    }

    /// The line of an offset, counted from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The column of an offset in characters, counted from 1.
    pub fn column(&self, offset: u32) -> usize {
        let start = self.line_starts()[self.line(offset) - 1];
        self.text.get(start as usize..offset as usize).map_or(0, |before| before.chars().count()) + 1
    }

    /// The bytes of a line, without its ending.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = self.line_starts()[line - 1] as usize;
        let end = self.line_starts().get(line).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// The files that its `{file:}` references name.
    pub fn referenced_files(&self) -> impl Iterator<Item = &Path> {
        self.references.iter().filter_map(|reference| match &reference.target {
            substitute::Target::File(path) => Some(path.as_path()),
            substitute::Target::Variable(_) => None,
        })
    }

    /// Whether the value at `span` holds a reference that was not looked up.
    pub fn is_not_checked(&self, span: Span) -> bool {
        self.references_in(span).any(|reference| reference.outcome == substitute::Outcome::NotChecked)
    }

    /// The references that stand within `span`.
    pub fn references_in(&self, span: Span) -> impl Iterator<Item = &Reference> {
        let first = self.references.partition_point(|reference| reference.span.start < span.start);
        self.references[first..].iter().take_while(move |reference| reference.span.start < span.end)
    }
}

/// A file's text without its byte order mark.
pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    let marked = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let bytes = match (marked, String::from_utf8(bytes)) {
        (None, Ok(text)) => return (text, Encoding::Utf8),
        (_, other) => other.map_or_else(|error| error.into_bytes(), String::into_bytes),
    };
    let (text, used, damaged) = encoding_rs::UTF_8.decode(&bytes);
    let encoding = match (used == encoding_rs::UTF_8, damaged) {
        (false, _) => Encoding::Utf16,
        (true, true) => Encoding::Lossy,
        (true, false) => Encoding::Utf8WithBom,
    };
    (text.into_owned(), encoding)
}

/// Every text that one load has read.
#[derive(Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn next_id(&self) -> FileId {
        FileId(self.0.len() as u32)
    }

    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(source);
        FileId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, file: FileId) -> Option<&Source> {
        self.0.get(file.0 as usize)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (FileId, &Source)> {
        self.0.iter().enumerate().map(|(index, source)| (FileId(index as u32), source))
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.iter().find(|(_, source)| source.path() == Some(path)).map(|(file, _)| file)
    }

    pub fn path(&self, file: FileId) -> Option<&Path> {
        self.get(file)?.path()
    }

    /// The text at `span` as it was written.
    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).and_then(|source| source.text.get(span.range())).unwrap_or_default()
    }

    /// The way through the file as written to the value at `span`.
    pub fn way_to(&self, span: Span) -> Vec<(Text, &Node)> {
        self.get(span.file).and_then(|source| source.tree.as_ref()).map(|tree| tree.way_to(span)).unwrap_or_default()
    }

    pub fn references_in(&self, span: Span) -> impl Iterator<Item = &Reference> {
        self.get(span.file).into_iter().flat_map(move |source| source.references_in(span))
    }

    /// A string as it is written, with its references in place of their values.
    pub fn written(&self, node: &Node) -> String {
        match self.references_in(node.span).next() {
            None => node.as_str().map_or_else(|| node.to_json().to_string(), str::to_owned),
            Some(_) => serde_json::from_str(self.text(node.span))
                .unwrap_or_else(|_| self.text(node.span).trim_matches('"').to_owned()),
        }
    }

    /// Whether the value at `span` rests on a reference that gave nothing or was not looked up.
    pub fn is_uncertain(&self, span: Span) -> bool {
        self.references_in(span).any(|reference| reference.value().is_none())
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }
}

impl IndexMut<FileId> for Sources {
    fn index_mut(&mut self, file: FileId) -> &mut Source {
        &mut self.0[file.0 as usize]
    }
}
