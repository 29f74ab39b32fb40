//! Reads one layer after another into a setup: substitution, parsing and each version's validation.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::schema::{Decoder, Shape};
use super::{Cause, Effect, FileKind, Places, Problem, Setup, Version, v1, v2};
use crate::host::{Host, ReadError};
use crate::source::json::{self, Malformed};
use crate::source::substitute::{Lookup, substitute};
use crate::source::{Encoding, FileId, Node, Origin, Source, Span, repair};

/// The only names that a folder's config can have, in the order in which they are read.
pub const CONFIG_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Global,
    /// Named or given by a variable.
    Environment,
    Project,
    Managed,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub file: FileId,
    /// What opencode takes from it, in this version's spelling. `None` if it cannot be used.
    pub info: Option<Node>,
}

pub(super) enum Layer {
    File(PathBuf, Scope),
    /// A folder of agents, commands, skills and plugins.
    Folder(PathBuf, Scope),
    /// `OPENCODE_CONFIG_CONTENT`.
    Content(String),
    /// The TOML file that early releases used.
    Toml(PathBuf),
    /// A macOS configuration profile.
    Profile(PathBuf),
    Alone(PathBuf, FileKind),
}

impl Layer {
    pub fn files(folder: &Path, scope: Scope) -> [Self; 2] {
        CONFIG_NAMES.map(|name| Self::File(folder.join(name), scope))
    }

    pub fn files_and_folder(folder: &Path, scope: Scope) -> impl Iterator<Item = Self> + use<> {
        Self::files(folder, scope).into_iter().chain([Self::Folder(folder.to_owned(), scope)])
    }

    /// The file that `OPENCODE_CONFIG` names.
    pub fn named(host: &Host) -> Option<Self> {
        host.variable("OPENCODE_CONFIG").map(|file| Self::File(host.resolve(&host.cwd, file), Scope::Environment))
    }

    pub fn managed(host: &Host, folder: &Path) -> impl Iterator<Item = Self> + use<> {
        let profile = Places::profiles(host).into_iter().find(|profile| host.is_file(profile));
        Self::files(folder, Scope::Managed).into_iter().chain(profile.map(Self::Profile))
    }
}

/// Picks the markdown files and skill folders to read.
pub type Wanted<'a> = &'a dyn Fn(&Path, FileKind) -> bool;

pub(super) struct Loader<'a> {
    pub wanted: Wanted<'a>,
    pub setup: &'a mut Setup,
    /// The markdown texts whose front matter needed the repair.
    pub repaired: HashSet<String>,
}

impl<'a> Loader<'a> {
    pub fn new(setup: &'a mut Setup, wanted: Wanted<'a>) -> Self {
        Self { wanted, setup, repaired: HashSet::default() }
    }

    pub fn add(&mut self, source: Source, kind: FileKind, scope: Scope) -> FileId {
        self.setup.roles.push((kind, scope));
        self.setup.sources.add(source)
    }

    pub fn decoder(&mut self, file: FileId) -> Decoder<'_> {
        Decoder { source: &self.setup.sources[file], problems: &mut self.setup.problems }
    }

    pub fn problem(&mut self, span: Span, cause: Cause, effect: Effect) {
        self.setup.problems.push(Problem::new(span, cause, effect));
    }

    /// What a config file that cannot be used does to the start.
    fn failure(&self) -> Effect {
        if self.setup.version == Version::V1 { Effect::Fatal } else { Effect::FileSkipped }
    }

    pub fn read(&mut self, layer: Layer) {
        match layer {
            Layer::File(path, scope) => self.read_file(path, scope),
            Layer::Alone(path, FileKind::Config) => self.read_file(path, Scope::Project),
            Layer::Alone(path, FileKind::Skill) => self.read_skills(vec![(path, Scope::Project)]),
            Layer::Alone(path, kind) => {
                self.read_definitions(path.parent().unwrap_or(&path), vec![path.clone()], kind, Scope::Project)
            }
            Layer::Folder(folder, scope) => self.read_folder(folder, scope),
            Layer::Content(text) => {
                self.read_json(
                    Source::new(Origin::Variable("OPENCODE_CONFIG_CONTENT"), text.into_bytes()),
                    Scope::Environment,
                );
            }
            Layer::Toml(path) => self.read_converted(path, Scope::Global, v1::from_toml),
            Layer::Profile(path) => self.read_converted(path, Scope::Managed, |bytes| {
                let mut settings: serde_json::Map<_, _> = plist::from_bytes(bytes).ok()?;
                settings.retain(|key, _| !key.starts_with("Payload") && key != "_manualProfile");
                Some(settings.into())
            }),
        }
    }

    /// Reads a file that opencode first turns into JSON.
    fn read_converted(&mut self, path: PathBuf, scope: Scope, convert: impl Fn(&[u8]) -> Option<serde_json::Value>) {
        let Some(settings) = self.setup.host.read(&path).ok().and_then(|bytes| convert(&bytes)) else { return };
        let text = format!("{settings:#}").into_bytes();
        self.read_json(Source { encoding: Encoding::Converted, ..Source::new(Origin::File(path), text) }, scope);
    }

    fn read_file(&mut self, path: PathBuf, scope: Scope) {
        let version = self.setup.version;
        let again =
            self.setup.config_documents().find(|document| self.setup.sources.path(document.file) == Some(&path));
        if let Some(document) = again.cloned() {
            return self.setup.documents.push(document);
        }
        let error = match self.setup.host.read(&path) {
            Ok(bytes) if bytes.is_empty() && version == Version::V1 => return,
            Ok(bytes) => return self.read_json(Source::new(Origin::File(path), bytes), scope),
            Err(ReadError::Missing) => return,
            Err(ReadError::BelowFile)
                if version == Version::V2 || !path.parent().is_some_and(|folder| folder.ends_with(".opencode")) =>
            {
                return;
            }
            Err(error) => error,
        };
        // Both names fail alike below a file or a closed folder.
        let is_twin =
            matches!(error, ReadError::BelowFile | ReadError::Denied) && self.setup.host.kind(&path).is_none();
        if is_twin && path.ends_with(CONFIG_NAMES[1]) {
            return;
        }
        let effect = if error == ReadError::Denied { Effect::FileSkipped } else { Effect::Fatal };
        let file = self.add(Source::new(Origin::File(path), Vec::new()), FileKind::Config, scope);
        self.problem(Span::of_file(file), Cause::Unreadable(error), effect);
        self.setup.documents.push(Document { file, info: None });
    }

    fn read_json(&mut self, mut source: Source, scope: Scope) {
        let (file, version) = (self.setup.sources.next_id(), self.setup.version);
        let parsed = self.parse(&mut source, file);
        source.tree = parsed.as_ref().ok().map(|parsed| parsed.root.clone());
        self.add(source, FileKind::Config, scope);
        let parsed = parsed.and_then(|parsed| match parsed.root.is_object() {
            true => Ok(parsed),
            false => Err((parsed.root.span, Cause::Mismatch(Shape::root(version)))),
        });
        let info = match parsed {
            Ok(json::Parsed { root, repeats }) => {
                for repeat in repeats {
                    self.problem(repeat.kept.span, Cause::RepeatedKey { lost: repeat.lost }, Effect::Ignored);
                }
                Some(match version {
                    Version::V1 => v1::document(&root, &mut self.decoder(file)),
                    Version::V2 => v2::document(&root, &mut self.decoder(file)),
                })
            }
            Err((span, cause)) => {
                self.problem(span, cause, self.failure());
                None
            }
        };
        self.setup.documents.push(Document { file, info });
    }

    fn parse(&self, source: &mut Source, file: FileId) -> Result<json::Parsed, (Span, Cause)> {
        if source.encoding == Encoding::Utf16 {
            return Err((Span::of_file(file), Cause::Utf16));
        }
        let host = &self.setup.host;
        let folder = source.path().and_then(Path::parent).unwrap_or(&host.cwd);
        let attempt = |lookup| {
            let (rewrite, references) = substitute(&source.text, file, lookup);
            (json::parse(&rewrite, file), references)
        };
        let (mut parsed, mut references) = attempt(Lookup::On { host, folder, escape_variables: false });
        if parsed.is_err() && self.setup.version == Version::V2 && source.text.contains("{env:") {
            (parsed, references) = attempt(Lookup::On { host, folder, escape_variables: true });
        }
        let outcome = parsed.map_err(|malformed| match malformed {
            Malformed::TooDeep(span) => (span, Cause::TooDeep),
            Malformed::At(span) if !references.is_empty() && attempt(Lookup::AsWritten).0.is_ok() => {
                (span, Cause::SyntaxAfterSubstitution)
            }
            Malformed::At(span) => (span, Cause::Syntax(Box::new(repair::diagnose(&source.text)))),
        });
        source.references = references;
        outcome
    }
}
