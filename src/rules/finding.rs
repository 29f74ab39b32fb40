//! What a rule is, what it finds, and the fix that it may offer.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::opencode::Setup;
use crate::source::{FileId, Node, Span, Splice, json};

/// In the order in which a broken one spoils the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    Install,
    Config,
    Provider,
    Contract,
    Permissions,
    Agents,
    Skills,
    Plugins,
    GitHub,
    Mcp,
    Isolation,
}

impl Area {
    pub fn word(self) -> &'static str {
        [
            "install",
            "config",
            "provider",
            "contract",
            "permissions",
            "agents",
            "skills",
            "plugins",
            "github",
            "mcp",
            "isolation",
        ][self as usize]
    }
}

pub struct Lint {
    pub id: &'static str,
    pub area: Area,
    pub summary: &'static str,
    /// What opencode does, and what to do about it.
    pub doc: &'static str,
}

/// Declares a file's rules, and lists them in `LINTS` for the table.
macro_rules! lints {
    ($($name:ident = $id:literal in $area:ident: $summary:literal, $doc:literal;)+) => {
        $(pub static $name: $crate::rules::Lint =
            $crate::rules::Lint { id: $id, area: $crate::rules::Area::$area, summary: $summary, doc: $doc };)+
        pub static LINTS: &[&$crate::rules::Lint] = &[$(&$name),+];
    };
}
pub(super) use lints;

/// From the most to the least grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn word(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// [`Span::NOWHERE`] for a finding about the machine.
    Text(Span),
    /// A file or folder that opencode does not read.
    Path(PathBuf),
}

impl Place {
    pub fn path<'a>(&'a self, setup: &'a Setup) -> Option<&'a Path> {
        match self {
            Self::Text(span) => setup.sources.path(span.file),
            Self::Path(path) => Some(path),
        }
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Self::Text(span)
    }
}

impl From<&Path> for Place {
    fn from(path: &Path) -> Self {
        Self::Path(path.to_owned())
    }
}

/// One change. A span names a member or item of a file as it is written.
#[derive(Clone, Debug)]
pub enum Step {
    Splices(FileId, Vec<Splice>),
    Remove(Span),
    /// Puts a member at another place in its own table or list.
    Move {
        member: Span,
        beside: Span,
        after: bool,
    },
    /// Takes a member out of its table and puts it at a path from the top of its file.
    Rehome(Span, Vec<String>),
    Set(FileId, Vec<String>, serde_json::Value),
    /// Adds a member or an item right after another.
    InsertAfter(Span, Option<String>, serde_json::Value),
    /// Saves a file as UTF-8.
    Recode(FileId),
    Rename(PathBuf, PathBuf),
    /// A new file that only its owner may read.
    Private(PathBuf, String),
}

impl Step {
    /// The file whose text it changes.
    pub fn file(&self) -> Option<FileId> {
        match self {
            Self::Splices(file, _) | Self::Set(file, ..) | Self::Recode(file) => Some(*file),
            Self::Remove(span)
            | Self::Move { member: span, .. }
            | Self::Rehome(span, _)
            | Self::InsertAfter(span, ..) => Some(span.file),
            Self::Rename(..) | Self::Private(..) => None,
        }
    }

    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self::Splices(span.file, vec![Splice::new(span.range(), text)])
    }

    /// Puts a string in place of a key or a value. JSON's quoting is valid in front matter too.
    pub fn string(span: Span, text: &str) -> Self {
        Self::replace(span, json::quoted(text))
    }

    /// Gives a member another key, which is quoted only if the old one was.
    pub fn rename_key(sources: &crate::source::Sources, member: &Node, key: &str) -> Self {
        let bare = !sources.text(member.key).starts_with('"');
        Self::replace(member.key, if bare { crate::source::front_matter::scalar(key) } else { json::quoted(key) })
    }

    pub fn set(file: FileId, path: &[&str], value: impl Into<serde_json::Value>) -> Self {
        Self::Set(file, path.iter().map(|&key| key.to_owned()).collect(), value.into())
    }
}

#[derive(Clone)]
pub struct Finding {
    pub lint: &'static Lint,
    pub severity: Severity,
    /// The effect first.
    pub message: String,
    /// Something to do.
    pub help: String,
    pub place: Place,
    pub label: String,
    pub related: Vec<(Place, String)>,
    /// Empty unless the intent is beyond doubt.
    pub fix: Vec<Step>,
    /// Whether it keeps opencode from starting, or from reading a whole config file.
    pub is_cause_of_others: bool,
    /// Whether a deny that someone wrote does not hold, which the hook does not let through.
    pub undoes_deny: bool,
}

impl Lint {
    pub fn at(&'static self, severity: Severity, place: impl Into<Place>, message: impl Into<String>) -> Finding {
        let (place, message) = (place.into(), message.into());
        Finding {
            lint: self,
            severity,
            message,
            help: String::new(),
            place,
            label: String::new(),
            related: Vec::new(),
            fix: Vec::new(),
            is_cause_of_others: false,
            undoes_deny: false,
        }
    }

    pub fn error(&'static self, place: impl Into<Place>, message: impl Into<String>) -> Finding {
        self.at(Severity::Error, place, message)
    }

    pub fn warning(&'static self, place: impl Into<Place>, message: impl Into<String>) -> Finding {
        self.at(Severity::Warning, place, message)
    }

    pub fn note(&'static self, place: impl Into<Place>, message: impl Into<String>) -> Finding {
        self.at(Severity::Note, place, message)
    }
}

impl Finding {
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    #[must_use]
    pub fn related(mut self, place: impl Into<Place>, message: impl Into<String>) -> Self {
        let place = place.into();
        self.related
            .extend((place != Place::Text(Span::NOWHERE) && place != self.place).then(|| (place, message.into())));
        self
    }

    #[must_use]
    pub fn fix(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.fix.extend(steps);
        self
    }

    #[must_use]
    pub fn first(self, is_cause_of_others: bool) -> Self {
        Self { is_cause_of_others, ..self }
    }

    #[must_use]
    pub fn undoing(self, action: crate::opencode::Action) -> Self {
        Self { undoes_deny: action == crate::opencode::Action::Deny, ..self }
    }

    /// Whether it has a fix, in files that can be written back.
    pub fn is_fixable(&self, setup: &Setup) -> bool {
        !self.fix.is_empty() && self.fix.iter().filter_map(Step::file).all(|file| setup.is_editable(file))
    }

    pub fn span(&self) -> Span {
        if let Place::Text(span) = self.place { span } else { Span::NOWHERE }
    }
}
