//! A whole setup, as one version of opencode sees it.

use std::path::Path;

use super::catalogue::Catalogue;
use super::loader::{Layer, Loader, Wanted};
use super::permissions::RuleMaker;
use super::skills::Skills;
use super::{Agent, Document, Effect, Permissions, Places, Problem, Rule, Scope, Version, v1, v2, wildcard};
use crate::host::{Host, path};
use crate::source::substitute::Outcome;
use crate::source::{Encoding, FileId, Node, Object, Origin, Source, Sources, Span};

/// What a file is to opencode, going by its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Config,
    Agent,
    /// An agent in the older `mode` folder.
    Mode,
    Command,
    Skill,
}

impl FileKind {
    pub fn of(file: &Path) -> Option<Self> {
        if file.extension().is_none_or(|extension| extension != "md") {
            return Some(Self::Config);
        }
        if path::name(file).eq_ignore_ascii_case("SKILL.md") {
            return Some(Self::Skill);
        }
        file.ancestors().skip(1).find_map(|folder| match path::name(folder) {
            "agent" | "agents" => Some(Self::Agent),
            "mode" | "modes" => Some(Self::Mode),
            "command" | "commands" => Some(Self::Command),
            "skill" | "skills" => Some(Self::Skill),
            _ => None,
        })
    }
}

impl Version {
    fn layers(self, host: &Host, places: &Places) -> Vec<Layer> {
        match self {
            Self::V1 => v1::layers(host, places),
            Self::V2 => v2::layers(host, places),
        }
    }
}

pub struct Setup {
    pub version: Version,
    pub host: Host,
    pub places: Places,
    pub sources: Sources,
    /// The layers that were found, lowest priority first.
    pub documents: Vec<Document>,
    /// All layers together, in this version's own spelling.
    pub config: Node,
    pub problems: Vec<Problem>,
    pub agents: Vec<Agent>,
    pub skills: Skills,
    pub permissions: Permissions,
    /// Whether this is one file on its own, so that nothing can be said of what other files declare.
    pub is_fragment: bool,
    /// What each source is, and the scope that it belongs to.
    pub(super) roles: Vec<(FileKind, Scope)>,
    /// The folders that hold agents, commands, skills and plugins.
    pub(super) folders: Vec<(std::path::PathBuf, Scope)>,
    pub(super) catalogue: Catalogue,
    pub(super) plugins: std::sync::OnceLock<Vec<super::plugins::Plugin>>,
}

impl Setup {
    pub fn load(host: &Host, version: Version) -> Self {
        Self::load_only(host, version, &|_, _| true)
    }

    /// Loads every config file, but only the markdown files and skill folders that are `wanted`.
    pub fn load_only(host: &Host, version: Version, wanted: Wanted) -> Self {
        let places = Places::of(host);
        let layers = version.layers(host, &places);
        Self::from_layers(host, version, places, layers, false, wanted)
    }

    /// Loads a setup with `text` as its last layer, where an administrator's file stands.
    pub fn load_with_managed(host: &Host, version: Version, text: &str) -> Self {
        let places = Places::of(host);
        let layers = version.layers(host, &places).into_iter().chain([Layer::Content(text.to_owned())]).collect();
        Self::from_layers(host, version, places, layers, false, &|_, _| true)
    }

    /// Loads one file as if opencode read it and nothing else.
    pub fn load_alone(host: &Host, version: Version, file: &Path, kind: FileKind) -> Self {
        Self::from_layers(host, version, Places::of(host), vec![Layer::Alone(file.to_owned(), kind)], true, &|_, _| {
            true
        })
    }

    fn from_layers(
        host: &Host,
        version: Version,
        places: Places,
        layers: Vec<Layer>,
        is_fragment: bool,
        wanted: Wanted,
    ) -> Self {
        let mut setup = Self {
            version,
            host: host.clone(),
            places,
            sources: Sources::default(),
            documents: Vec::new(),
            config: Node::new(Object::default(), Span::NOWHERE),
            problems: Vec::new(),
            agents: Vec::new(),
            skills: Skills::default(),
            permissions: Permissions::default(),
            is_fragment,
            roles: Vec::new(),
            folders: Vec::new(),
            catalogue: Catalogue::default(),
            plugins: Default::default(),
        };
        let mut loader = Loader::new(&mut setup, wanted);
        layers.into_iter().for_each(|layer| loader.read(layer));
        match version {
            Version::V1 => v1::finish(&mut loader),
            Version::V2 => v2::finish(&mut loader),
        }
        setup
    }

    /// Whether a session can start and take its first prompt.
    pub fn starts(&self) -> bool {
        let references = self.sources.iter().flat_map(|(_, source)| &source.references);
        let strict = self.version == Version::V1;
        let unreadable =
            strict && references.into_iter().any(|reference| matches!(reference.outcome, Outcome::Unreadable(_)));
        let agent_wanted = self.config.get("default_agent").is_some_and(|id| !self.sources.is_uncertain(id.span));
        let no_agent =
            if agent_wanted && self.is_complete() { self.chosen_agent() } else { self.default_agent() }.is_none();
        !(unreadable || (strict && no_agent) || self.problems.iter().any(|problem| problem.effect == Effect::Fatal))
    }

    /// Whether every layer that opencode will read was within reach.
    pub fn is_complete(&self) -> bool {
        !self.is_fragment && (self.host.sees_machine() || self.host.config_dir.is_some())
    }

    /// The config files that opencode cannot use at all.
    pub fn unread_files(&self) -> impl Iterator<Item = FileId> {
        let unread = self.documents.iter().filter(|document| document.info.is_none());
        unread.map(|document| document.file).filter(|&file| self.kind(file) == FileKind::Config)
    }

    pub fn kind(&self, file: FileId) -> FileKind {
        self.roles.get(file.0 as usize).map_or(FileKind::Config, |role| role.0)
    }

    pub fn scope(&self, file: FileId) -> Scope {
        self.roles.get(file.0 as usize).map_or(Scope::Environment, |role| role.1)
    }

    /// Whether a source is a file of the user's own that can be written back without loss.
    pub fn is_editable(&self, file: FileId) -> bool {
        let is_text = |source: &Source| {
            source.path().is_some() && !matches!(source.encoding, Encoding::Lossy | Encoding::Converted)
        };
        self.sources.get(file).is_some_and(is_text) && self.scope(file) != Scope::Managed
    }

    /// The layers that are JSON, as opposed to markdown.
    pub fn config_documents(&self) -> impl DoubleEndedIterator<Item = &Document> {
        self.documents.iter().filter(|document| self.kind(document.file) == FileKind::Config)
    }

    pub fn folders(&self) -> impl Iterator<Item = (&Path, Scope)> {
        self.folders.iter().map(|(folder, scope)| (folder.as_path(), *scope))
    }

    /// The folder whose files are the user's global settings.
    pub fn global_folder(&self) -> &Path {
        self.places.extra.as_deref().filter(|_| self.version == Version::V2).unwrap_or(&self.places.global)
    }

    /// A source as the user would name it.
    pub fn name_of(&self, file: FileId) -> String {
        match self.sources.get(file).map(|source| &source.origin) {
            Some(Origin::File(path)) => self.host.display(path),
            Some(Origin::Variable(name)) => (*name).to_owned(),
            None => "built in".to_owned(),
        }
    }

    pub fn line_of(&self, span: Span) -> Option<usize> {
        self.sources.get(span.file).filter(|_| !span.is_whole_file()).map(|source| source.line(span.start))
    }

    /// `file:line`, or "built in".
    pub fn place_of(&self, span: Span) -> String {
        let name = self.name_of(span.file);
        self.line_of(span).map(|line| format!("{name}:{line}")).unwrap_or(name)
    }

    /// The rules of a 1.x `permission` table or a 2.x `permissions` list.
    pub fn rules_in(&self, permissions: Option<&Node>) -> Vec<Rule> {
        self.rule_maker().written(permissions)
    }

    /// A rule that nobody wrote.
    pub fn imagined_rule(&self, permission: &str, pattern: &str, action: super::Action) -> Rule {
        self.rule_maker().built_in(permission, pattern, action)
    }

    pub(super) fn rule_maker(&self) -> RuleMaker<'_> {
        RuleMaker { host: &self.host, version: self.version }
    }

    /// The 2.x policy that denies `action` on `resource`, if the last one that matches does.
    pub fn denying_policy(&self, action: &str, resource: &str) -> Option<&Node> {
        let matches = |policy: &&Node| {
            policy.text_of("action") == Some(action)
                && policy.text_of("resource").is_some_and(|pattern| wildcard::is_match(pattern, resource, false))
        };
        self.config.items_of("policies").iter().rfind(matches).filter(|policy| policy.text_of("effect") == Some("deny"))
    }
}
