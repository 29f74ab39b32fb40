//! What keeps its meaning only by a further setting or another file name.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::{Pass, Work};
use crate::edit::print::Format;
use crate::edit::{Document, Mode as FileMode, Result};
use crate::host::path;
use crate::opencode::models::{Listing, Provider, compatible_package};
use crate::opencode::{CONFIG_NAMES, FileKind, Mode, Scope, Setup, Version, instructions};
use crate::source::{Node, Span};

/// What 1.x prefers in a model's id when no default is set, best first.
const PREFERRED: [&str; 5] = ["gemini-3-pro", "big-pickle", "claude-sonnet-4", "gpt-5", "latest"];

impl Work<'_> {
    fn spelling(&self) -> Version {
        if self.keeps_1x { Version::V1 } else { Version::V2 }
    }

    fn set(&mut self, file: &Path, keys: &[&str], value: &Json, why: &str) -> Result<()> {
        self.plan.edit(file, |document| {
            if document.format == Format::Yaml && !document.text.starts_with("---") {
                document.text.insert_str(0, &format!("---{0}---{0}", crate::source::tokens::newline(&document.text)));
            }
            document.set(keys, value)?;
            document.remark(document.tree()?.at(keys)?.whole().range(), why);
            Some(())
        })?;
        let said = format!("{why} `{}` is set.", keys.last().unwrap_or(&""));
        self.adjustments.extend((!self.adjustments.contains(&said)).then_some(said));
        Ok(())
    }

    /// Makes the renames in order, or none of them.
    fn rename(&mut self, old: &Setup, renames: &[(PathBuf, PathBuf)], why: &str) {
        let mut plan = self.plan.clone();
        if renames.iter().all(|(from, to)| plan.rename(from, to).is_ok()) {
            self.plan = plan;
            self.adjustments.extend(
                renames
                    .last()
                    .map(|(from, to)| format!("{why} `{}` becomes `{}`.", old.host.display(from), path::name(to))),
            );
        }
    }
}

/// Gives files the names under which 2.x takes them as 1.x did.
pub fn move_files(work: &mut Work, pass: &Pass) -> Result<()> {
    let old = pass.old;
    for document in old.documents.iter().filter(|document| pass.owns(old, document.file)) {
        let (Some(file), Some(info)) = (old.sources.path(document.file), &document.info) else { continue };
        if old.kind(document.file) == FileKind::Config {
            if file == old.places.global.join("config.json") {
                let [json, jsonc] = CONFIG_NAMES.map(|name| file.with_file_name(name));
                let make_room = old.host.is_file(&json).then(|| (json.clone(), jsonc));
                work.rename(
                    old,
                    &make_room.into_iter().chain([(file.to_owned(), json)]).collect::<Vec<_>>(),
                    "2.x does not read `config.json`.",
                );
            }
            continue;
        }
        let name = old.sources[document.file].tree.as_ref().and_then(|keys| keys.text_of("name"));
        let is_plain = |name: &&str| {
            !name.is_empty() && name.chars().all(|character| character.is_alphanumeric() || "-_ ".contains(character))
        };
        let folders = file.ancestors().skip(1);
        let root = folders
            .into_iter()
            .find(|folder| ["agent", "mode", "command"].contains(&path::name(folder).trim_end_matches('s')));
        if let Some(target) = name
            .filter(is_plain)
            .zip(root)
            .map(|(name, root)| root.join(format!("{name}.md")))
            .filter(|target| target != file && !info.is_empty())
        {
            work.rename(old, &[(file.to_owned(), target)], "2.x goes by the file's name, not by `name`.");
        }
    }
    Ok(())
}

/// Moves a global file's terminal settings into `cli.json`, and returns their spans.
///
/// Beside a `tui.json` 1.x ignores them, and 2.x converts that file by itself.
pub fn move_terminal(work: &mut Work, old: &Setup, scope: Scope, written: &Node) -> Result<Vec<Span>> {
    let folder = old.places.extra.as_ref().unwrap_or(&old.places.global);
    let moves: [(&[&str], &[&str]); 4] = [
        (&["theme"], &["theme", "name"]),
        (&["keybinds"], &["keybinds"]),
        (&["tui", "scroll_speed"], &["scroll", "speed"]),
        (&["tui", "scroll_acceleration", "enabled"], &["scroll", "acceleration"]),
    ];
    let file = folder.join("cli.json");
    let text = work.plan.text(&file)?.map_or("{}\n".to_owned(), |(text, _)| text);
    let (mut document, mut moved) = (Document::new(text, Format::Json), Vec::new());
    for (from, to) in
        moves.into_iter().filter(|_| scope != Scope::Project && !old.host.is_file(&folder.join("tui.json")))
    {
        let is_free = document.tree().is_some_and(|tree| tree.at(to).is_none());
        // `cli.json` takes no references.
        let value = written.at(from).filter(|value| {
            is_free && !["{env:", "{file:"].iter().any(|mark| value.to_json().to_string().contains(mark))
        });
        if let Some(value) = value.filter(|value| document.set(to, &value.to_json()).is_some()) {
            moved.push(if from.len() > 2 { written.at(&from[..2]).unwrap_or(value).span } else { value.span });
        }
    }
    if !moved.is_empty() {
        work.plan.write(&file, &document.text, FileMode::Ordinary)?;
        work.adjustments
            .push(format!("2.x keeps terminal settings in `{}`. They move there.", old.host.display(&file)));
        moved.extend(
            written
                .get("tui")
                .filter(|table| table.children().all(|setting| moved.contains(&setting.span)))
                .map(|table| table.span),
        );
    }
    Ok(moved)
}

/// `CLAUDE.md` and the like become entries of `instructions`.
pub fn keep_instructions(work: &mut Work, pass: &Pass) -> Result<()> {
    let old = pass.old;
    let is_own = |file: &PathBuf| file.starts_with(old.places.home.join(".claude")) == (pass.scope == Scope::Global);
    let dropped = instructions::automatic(old)
        .into_iter()
        .filter(|file| path::name(file) != instructions::AGENTS_FILE && is_own(file));
    for file in dropped {
        let new = pass.load_new(&work.plan);
        let entry = if pass.scope == Scope::Global { "~/.claude/CLAUDE.md" } else { path::name(&file) };
        if new.config.items_of("instructions").iter().all(|own| own.as_str() != Some(entry)) {
            let why = format!("2.x does not read `{}` by itself.", path::name(&file));
            work.plan
                .edit(&pass.last_file(&new), |document| document.extend(&["instructions"], &[json!(entry)], &why))?;
            work.adjustments.push(format!("{why} It is added to `instructions`."));
        }
    }
    Ok(())
}

/// The model that `opencode run` takes on 1.x without a default: of the first provider with a block.
pub fn fallback(old: &Setup) -> Option<String> {
    let listed: Vec<_> = old.declared_models().filter(|(.., listing)| *listing == Listing::Listed).collect();
    let first = listed.first()?.0.id;
    let rank = |key: &str| PREFERRED.iter().rev().position(|part| key.contains(part));
    let keys = listed.iter().filter(|(provider, ..)| provider.id == first).map(|(_, model, _)| model.key);
    keys.max_by_key(|key| (rank(key), *key)).map(|key| format!("{first}/{key}"))
}

fn keep_models(work: &mut Work, pass: &Pass, new: &Setup, provider: Provider) -> Result<()> {
    let (old, names, id) = (pass.old, work.spelling().names(), provider.id);
    let Some(block) = new.provider(id) else { return Ok(()) };
    let own = Some(block.entry.key.file).filter(|&file| pass.owns(new, file)).and_then(|file| new.sources.path(file));
    let Some(file) = own
        .map(Path::to_owned)
        .or((pass.scope == Scope::Project && pass.owns(old, provider.entry.key.file)).then(|| pass.last_file(new)))
    else {
        return Ok(());
    };
    if block.package().is_none() && old.known_provider(id).is_none() && block.address().is_some() {
        let package = compatible_package(work.spelling());
        work.set(
            &file,
            &[names.providers, id, names.package],
            &json!(package),
            "1.x assumed this package, and 2.x does not.",
        )?;
    }
    let known = old
        .known_provider(id)
        .and_then(|known| known.models())
        .into_iter()
        .flat_map(|models| models.keys().map(String::as_str));
    let barred = provider
        .entry
        .items_of("blacklist")
        .iter()
        .filter_map(Node::as_str)
        .filter(|_| old.known_provider(id).is_some());
    for key in provider.models().map(|model| model.key).chain(known).chain(barred).collect::<indexmap::IndexSet<_>>() {
        if matches!(old.listing(id, key), Listing::Unlisted(_))
            && old.provider_ban(id).is_none()
            && !matches!(new.listing(id, key), Listing::Unlisted(_))
        {
            let (switch, off) = if work.keeps_1x { ("status", json!("deprecated")) } else { ("disabled", json!(true)) };
            work.set(
                &file,
                &[names.providers, id, "models", key, switch],
                &off,
                "1.x did not list this model, and 2.x has no such filter.",
            )?;
        }
    }
    Ok(())
}

/// Agents' modes, packages, filtered models, the default model and switched-off MCP servers.
pub fn keep(work: &mut Work, pass: &Pass) -> Result<()> {
    let (old, new) = (pass.old, pass.load_new(&work.plan));
    let last = pass.last_file(&new);
    let usable_both_ways: foldhash::HashSet<_> =
        old.agents.iter().filter(|agent| agent.mode == Mode::All).map(|agent| &agent.id).collect();
    for agent in
        new.agents.iter().filter(|agent| agent.entry.get("mode").is_none() && usable_both_ways.contains(&agent.id))
    {
        let file = agent.entry.key.file;
        if let Some(path) = new.sources.path(file).filter(|path| pass.owns(&new, file) && !work.native.contains(*path))
        {
            let keys = [work.spelling().names().agents, &agent.id, "mode"];
            let keys = if new.kind(file) == FileKind::Config { &keys[..] } else { &keys[2..] };
            work.set(path, keys, &json!("all"), "Without a mode, 2.x would not use this agent as a subagent.")?;
        }
    }
    old.providers().try_for_each(|provider| keep_models(work, pass, &new, provider))?;
    let is_own = |model: &String| {
        old.provider(model.split('/').next().unwrap_or_default())
            .is_some_and(|provider| pass.owns(old, provider.entry.key.file))
    };
    if let Some(model) =
        fallback(old).filter(|model| old.default_model().is_none() && new.default_model().is_none() && is_own(model))
    {
        work.set(
            &last,
            &["model"],
            &json!(model),
            "Without a default, 1.x took this model, and 2.x would take a hosted one.",
        )?;
    }
    for server in new.mcp_servers().filter(|server| server.enabled && !work.keeps_1x) {
        if old
            .config
            .at(&["mcp", server.name, "enabled"])
            .is_some_and(|switch| switch.as_bool() == Some(false) && pass.owns(old, switch.span.file))
        {
            let why = "2.x takes no bare switch for an MCP server of another file.";
            let policy = json!({"action": "mcp.use", "resource": server.name, "effect": "deny"});
            work.plan.edit(&last, |document| document.extend(&["policies"], &[policy], why))?;
            work.adjustments.push(format!("{why} A policy keeps `{}` off.", server.name));
        }
    }
    Ok(())
}
