//! The effective setup: each value with its file and line and what it overrode, and what opencode lists.

pub mod text;

use foldhash::HashMap;
use serde::Serialize;
use serde_json::Value as Json;

use crate::check::Target;
use crate::opencode::models::Listing;
use crate::opencode::{Mode, Setup, Version};
use crate::report::{self, File};
use crate::source::{Mask, Node, Span};

#[derive(Serialize)]
pub struct Shown {
    pub opencode: Version,
    pub assumption: String,
    pub starts: bool,
    pub files: Vec<File>,
    #[serde(skip_serializing_if = "Json::is_null")]
    pub config: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub documents: Option<Vec<Document>>,
    pub values: Vec<Setting>,
    pub skills: Vec<Named>,
    pub agents: Vec<Named>,
    pub commands: Vec<Named>,
    pub models: Vec<Model>,
}

#[derive(Serialize)]
pub struct Document {
    path: Option<String>,
    info: Json,
}

/// Where something is written.
#[derive(Clone, Serialize)]
pub struct Written {
    pub path: Option<String>,
    pub line: Option<usize>,
    #[serde(skip)]
    pub place: String,
}

impl Written {
    pub fn at(setup: &Setup, span: Span) -> Self {
        let path = setup.sources.path(span.file).map(|path| path.to_string_lossy().into_owned());
        Self { path, line: setup.line_of(span), place: setup.place_of(span) }
    }
}

#[derive(Serialize)]
pub struct Setting {
    pub key: Vec<String>,
    pub value: Json,
    #[serde(flatten)]
    pub written: Written,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Setting>,
}

#[derive(Serialize)]
pub struct Named {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    #[serde(flatten)]
    pub written: Written,
}

#[derive(Serialize)]
pub struct Model {
    pub id: String,
    /// `None` where the files cannot tell.
    pub listed: Option<bool>,
    pub reason: Option<String>,
}

/// Calls `visit` for each value that is not a table with members.
fn leaves<'a>(node: &'a Node, path: &mut Vec<&'a str>, visit: &mut impl FnMut(&[&'a str], &'a Node)) {
    if !node.is_object() || (node.is_empty() && !path.is_empty()) {
        return visit(path, node);
    }
    for (key, value) in node.members() {
        path.push(key);
        leaves(value, path, visit);
        path.pop();
    }
}

struct Viewer<'a> {
    setup: &'a Setup,
    /// Absent under `--reveal`.
    mask: Option<Mask<'a>>,
}

impl Viewer<'_> {
    fn json(&self, node: &Node) -> Json {
        self.mask.as_ref().map_or_else(|| node.to_json(), |mask| mask.json(node))
    }

    fn word(&self, text: &str) -> String {
        self.mask.as_ref().map_or_else(|| text.to_owned(), |mask| mask.text(text))
    }

    fn setting(&self, path: &[&str], node: &Node) -> Setting {
        let key = path.iter().map(|key| self.word(key)).collect();
        Setting { key, value: self.json(node), written: Written::at(self.setup, node.whole()), overrides: Vec::new() }
    }

    /// For each path of the effective config, the values of other layers that lost to what stands there.
    fn losers(&self) -> HashMap<Vec<&str>, Vec<Setting>> {
        let mut losers: HashMap<_, Vec<_>> = HashMap::default();
        for info in self.setup.documents.iter().filter_map(|document| document.info.as_ref()) {
            leaves(info, &mut Vec::new(), &mut |path, node| {
                let (mut winner, mut reached) = (&self.setup.config, Vec::new());
                while let Some(inner) = path.get(reached.len()).and_then(|key| winner.get(key)) {
                    reached.push(path[reached.len()]);
                    winner = inner;
                }
                let is_kept =
                    winner.span == node.span || node.items().first().is_some_and(|item| winner.items().contains(item));
                if is_kept || reached.is_empty() || (node.is_object() && winner.is_object()) || reached[0] == "plugin" {
                    return;
                }
                while let Some((key, inner)) = winner.members().next() {
                    reached.push(key);
                    winner = inner;
                }
                losers.entry(reached).or_default().push(self.setting(path, node));
            });
        }
        losers
    }

    fn values(&self, wanted: &dyn Fn(&[&str]) -> bool) -> Vec<Setting> {
        let (mut losers, mut values) = (self.losers(), Vec::new());
        leaves(&self.setup.config, &mut Vec::new(), &mut |path, node| {
            // opencode fills in empty tables of its own.
            if !wanted(path) || (node.is_object() && path.len() > 1) {
                return;
            }
            let first = values.len();
            if path.len() == 1 && !node.items().is_empty() || path.last() == Some(&"permissions") {
                values.extend(node.items().iter().map(|item| self.setting(path, item)));
            } else {
                values.push(self.setting(path, node));
            }
            if let Some((setting, lost)) = values.get_mut(first).zip(losers.remove(path)) {
                setting.overrides = lost;
            }
        });
        values
    }

    fn models(&self) -> Vec<Model> {
        let setup = self.setup;
        let declared =
            setup.declared_models().map(|(provider, model, _)| (provider.id.to_owned(), model.key.to_owned()));
        let used =
            setup.default_model().into_iter().chain(setup.other_model_uses().into_iter().map(|(_, model)| model));
        let known = setup.providers().flat_map(|provider| {
            let models = setup.known_provider(provider.id).and_then(|known| known.models());
            models.into_iter().flatten().map(move |(key, _)| (provider.id.to_owned(), key.clone()))
        });
        let all: indexmap::IndexSet<_> =
            declared.chain(known).chain(used.map(|model| (model.provider, model.model))).collect();
        let each = all.iter().map(|(provider, key)| {
            let (listed, reason) = match setup.listing(provider, key) {
                Listing::Listed => (Some(true), None),
                Listing::Unknown(why) => (None, Some(why.to_owned())),
                Listing::Unlisted(reason) => (Some(false), Some(self.word(&reason.describe(setup, provider)))),
            };
            Model { id: self.word(format!("{provider}/{key}").trim_start_matches('/')), listed, reason }
        });
        each.collect()
    }
}

/// `key` with its first part as `version` spells it.
fn respelt(key: &str, version: Version) -> String {
    let (first, rest) = key.split_at(key.find('.').unwrap_or(key.len()));
    let names = version.names();
    let own = [names.providers, names.agents, names.commands, names.plugins, names.permissions];
    let same = own.into_iter().find(|name| name.trim_end_matches('s') == first.trim_end_matches('s'));
    format!("{}{rest}", same.unwrap_or(first))
}

impl Shown {
    /// With a dotted `key`, only the values at or below it, or the list of that name. `as_tree` adds the nested config.
    pub fn new(setup: &Setup, target: &Target, key: Option<&str>, reveal: bool, as_tree: bool) -> Self {
        let viewer = Viewer { setup, mask: (!reveal).then(|| Mask::new(&setup.sources)) };
        let prefix = key.map(|key| respelt(key, setup.version) + ".");
        let wanted = |path: &[&str]| prefix.as_ref().is_none_or(|prefix| (path.join(".") + ".").starts_with(prefix));
        let lists = |name: &str| key.is_none_or(|key| key == name);
        let named = |name: &str, mode, span| Named { name: viewer.word(name), mode, written: Written::at(setup, span) };
        let commands = setup.config.get(setup.version.names().commands);
        let documents = setup.config_documents().filter_map(|document| {
            let path = Written::at(setup, Span::of_file(document.file)).path;
            Some(Document { path, info: viewer.json(document.info.as_ref()?) })
        });
        let as_tree = as_tree && key.is_none();
        Self {
            opencode: setup.version,
            assumption: target.sentence(),
            starts: setup.starts(),
            files: report::files(&setup.host, setup),
            config: if as_tree { viewer.json(&setup.config) } else { Json::Null },
            documents: (as_tree && setup.version == Version::V2).then(|| documents.collect()),
            values: viewer.values(&wanted),
            skills: (setup.skills.listed().filter(|_| lists("skills")))
                .map(|skill| named(&skill.id, None, Span::of_file(skill.file)))
                .collect(),
            agents: (setup.agents.iter().filter(|_| lists("agents")))
                .map(|agent| named(&agent.name, Some(agent.mode), agent.entry.key))
                .collect(),
            commands: (setup.command_names().into_iter().filter(|_| lists("commands")))
                .map(|name| {
                    named(
                        name,
                        None,
                        commands.and_then(|table| table.get(name)).map_or(Span::NOWHERE, |entry| entry.key),
                    )
                })
                .collect(),
            models: if lists("models") { viewer.models() } else { Vec::new() },
        }
    }
}
