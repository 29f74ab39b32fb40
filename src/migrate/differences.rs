//! How a setup on 2.x differs from one on 1.x.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use super::guards::Guards;
use super::patterns;
use super::restate::is_own_default;
use crate::diff::Change;
use crate::opencode::instructions::{self, Match};
use crate::opencode::models::{Listing, ModelRef};
use crate::opencode::{Action, Rule, Setup, Version, plugins};
use crate::permission::analysis::compare;
use crate::permission::judge;
use crate::permission::tools::{self, Subject};
use crate::source::Mask;

#[derive(Default, Serialize)]
pub struct Differences {
    pub permissions: Vec<Change>,
    /// Where opencode's own defaults differ. No rule of the user's is involved.
    pub defaults: Vec<Change>,
    pub undecided: Vec<String>,
    /// Models, agents, skills, commands, MCP servers, plugins and instruction files.
    pub listings: Vec<Listed>,
}

#[derive(Serialize)]
pub struct Listed {
    pub kind: &'static str,
    pub name: String,
    /// `None` where it is absent.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Everything that a setup lists, by kind and name, with what else must stay the same about it.
fn inventory<'a>(
    setup: &Setup,
    models: impl Iterator<Item = &'a (String, String)>,
) -> BTreeMap<(&'static str, String), String> {
    let with_model = |entry: &crate::source::Node| {
        entry.get("model").and_then(ModelRef::of).map(|model| format!(", with {}", model.id())).unwrap_or_default()
    };
    let listed = || "listed".to_owned();
    let mut all = BTreeMap::new();
    all.extend(models.filter_map(|(provider, key)| {
        let state = match setup.listing(provider, key) {
            Listing::Unlisted(_) => return None,
            Listing::Listed | Listing::Unknown(_) => listed(),
        };
        Some((("model", format!("{provider}/{key}")), state))
    }));
    let whitelists = setup.providers().filter(|provider| provider.entry.get("whitelist").is_some());
    let unknown =
        whitelists.filter(|provider| setup.known_provider(provider.id).is_some_and(|known| known.models().is_none()));
    all.extend(unknown.map(|provider| (("whitelist of", provider.id.to_owned()), "in force".to_owned())));
    all.extend(setup.default_model().map(|model| (("default", "model".to_owned()), model.id())));
    all.extend(setup.default_agent().map(|agent| (("default", "agent".to_owned()), agent.id.to_string())));
    all.extend(setup.working_agents().map(|agent| {
        (("agent", agent.name.to_string()), format!("{}{}", agent.mode.word(), with_model(&agent.entry)))
    }));
    all.extend(setup.skills.listed().map(|skill| (("skill", skill.id.to_string()), listed())));
    all.extend(setup.switched_on_command().map(|name| (("command", name.to_owned()), listed())));
    all.extend(setup.commands().map(|(name, entry)| (("command", name.to_owned()), listed() + &with_model(entry))));
    for server in setup.mcp_servers().filter(|server| server.enabled) {
        let keys = ["environment", "headers"]
            .iter()
            .flat_map(|key| server.entry.members_of(key))
            .map(|(key, _)| key.to_owned());
        let words = server
            .command()
            .into_iter()
            .flat_map(|command| command.items())
            .chain(server.url())
            .map(|word| setup.sources.written(word));
        all.insert(
            ("MCP server", server.name.to_owned()),
            format!("on ({})", words.chain(keys.collect::<BTreeSet<_>>()).collect::<Vec<_>>().join(" ")),
        );
    }
    all.extend(setup.plugins().iter().map(|plugin| {
        (
            ("plugin", plugin.path.as_ref().map_or(plugin.name.clone(), |path| setup.host.display(path))),
            "named".to_owned(),
        )
    }));
    let entries = setup.config.items_of("instructions").iter().filter_map(|entry| {
        match instructions::first_match(setup, entry.as_str()?) {
            Match::Found(file) => Some(file),
            Match::Nothing | Match::NotChecked => None,
        }
    });
    all.extend(
        entries
            .chain(instructions::automatic(setup))
            .map(|file| (("instruction file", setup.host.display(&file)), "read".to_owned())),
    );
    all
}

impl Differences {
    /// What the files in `native` say is taken as meant.
    pub fn between(old: &Setup, new: &Setup, native: &BTreeSet<PathBuf>) -> Self {
        let is_native =
            |span: crate::source::Span| new.sources.path(span.file).is_some_and(|path| native.contains(path));
        let (mut comparison, guards) = (compare(old, new), Guards::of(old));
        // An agent that only one side has is a difference of its own.
        comparison
            .changes
            .iter_mut()
            .for_each(|change| change.agents.retain(|agent| !comparison.added_agents.contains(agent)));
        comparison.changes.retain(|change| {
            !change.agents.is_empty()
                && !guards.explain(change)
                && !change.after.rule.is_some_and(|rule| is_native(rule.span))
        });
        let (defaults, permissions): (Vec<_>, Vec<_>) = comparison.changes.into_iter().partition(is_own_default);
        let declared = [old, new].into_iter().flat_map(Setup::declared_models);
        let judged =
            declared.filter(|(provider, ..)| !new.provider(provider.id).is_some_and(|own| is_native(own.entry.key)));
        let models: BTreeSet<_> =
            judged.map(|(provider, model, _)| (provider.id.to_owned(), model.key.to_owned())).collect();
        let [before, after] = [old, new].map(|setup| inventory(setup, models.iter()));
        let masks = [old, new].map(|setup| Mask::new(&setup.sources));
        let masked = |text: &String| masks[1].text(&masks[0].text(text));
        let keys: BTreeSet<_> =
            before.keys().chain(after.keys()).filter(|key| before.get(key) != after.get(key)).collect();
        // Naming the model that 1.x fell back to changes nothing.
        let keys = keys.into_iter().filter(|key| {
            key.0 != "default" || before.contains_key(key) || after.get(key) != super::settings::fallback(old).as_ref()
        });
        let listings = keys.map(|key| Listed {
            kind: key.0,
            name: masked(&key.1),
            before: before.get(key).map(masked),
            after: after.get(key).map(masked),
        });
        let mut listings: Vec<_> = listings.collect();
        if let Some(model) =
            super::settings::fallback(old).filter(|_| old.default_model().is_none() && new.default_model().is_none())
        {
            listings.push(Listed {
                kind: "default",
                name: "model".to_owned(),
                before: Some(masked(&model)),
                after: Some("a hosted one".to_owned()),
            });
        }
        Self {
            permissions: Change::all([old, new], &permissions),
            defaults: Change::all([old, new], &defaults),
            undecided: comparison.undecided.into_iter().collect(),
            listings,
        }
    }

    /// Whether nothing differs but opencode's own defaults.
    pub fn is_empty(&self) -> bool {
        self.permissions.is_empty() && self.undecided.is_empty() && self.listings.is_empty()
    }
}

/// A difference that no config can remove.
#[derive(Serialize)]
pub struct Limit {
    pub kind: &'static str,
    pub message: &'static str,
}

impl Limit {
    pub fn touching(old: &Setup) -> Vec<Self> {
        let has_rule = |wanted: &dyn Fn(&Rule) -> bool| patterns::written(old).any(wanted);
        let is_anchored = |rule: &Rule| {
            tools::subject(Version::V1, &rule.permission) == Subject::Path && !rule.pattern.starts_with('*')
        };
        let guards_outside = has_rule(&|rule| rule.applies_to(tools::OUTSIDE) && rule.action != Action::Allow)
            || old
                .default_agent()
                .is_some_and(|agent| judge(old, agent, tools::OUTSIDE, "/elsewhere/*").action != Action::Allow);
        let has_code = !old.plugins().is_empty() || !plugins::scripts(old, "tool").is_empty();
        let all = [
            (
                "shell-splitting",
                has_rule(&|rule| rule.applies_to("bash") && rule.action != Action::Allow),
                "2.x splits some command lines differently, so they may be permitted more or less. For example, it keeps \
                 a redirection with its command.",
            ),
            (
                "unscannable-commands",
                old.working_agents().any(|agent| judge(old, agent, "bash", "ls").action != Action::Deny)
                    || has_rule(&|rule| rule.permission == "bash" && rule.action != Action::Deny),
                "2.x refuses a command that it cannot scan, such as one with an open quote, whatever the rules say.",
            ),
            (
                "shell-outside-folders",
                guards_outside,
                "In a shell command 2.x checks an outside folder only for `cd`, so `cat /etc/hosts` is permitted more: \
                 the rules for the shell alone decide it. Those that stand in for the check go by the text, so they may \
                 also stop a command that 1.x let through. And `~/x` is now the home directory to `read` and `edit`.",
            ),
            (
                "subfolder",
                has_rule(&is_anchored),
                "2.x starts a path at the working directory, and 1.x at the repository's top. Started in a subfolder, \
                 path rules match other files, so calls may be permitted more or less.",
            ),
            (
                "plugin-code",
                has_code,
                "Plugins written for 1.x do not load on 2.x, and `tools/` is not read. Their code needs rewriting.",
            ),
            (
                "permission-variable",
                old.host.variable("OPENCODE_PERMISSION").is_some(),
                "2.x ignores `OPENCODE_PERMISSION`. Put its rules into `OPENCODE_CONFIG_CONTENT`, as `{\"permission\": ...}`.",
            ),
        ];
        all.into_iter().filter(|(_, touches, _)| *touches).map(|(kind, _, message)| Self { kind, message }).collect()
    }
}
