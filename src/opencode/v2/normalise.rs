//! Turns one file, in either spelling, into a 2.x document.

use super::{agents, mcp, provider, shape};
use crate::opencode::schema::{Decoder, Shape};
use crate::opencode::{Cause, Effect, Problem, v1};
use crate::source::{Node, Object};

type Path = &'static [&'static str];

const UNSUPPORTED: [Path; 11] = [
    &["logLevel"],
    &["server"],
    &["layout"],
    &["subagent_depth"],
    &["compaction", "prune"],
    &["compaction", "tail_turns"],
    &["experimental", "disable_paste_summary"],
    &["experimental", "batch_tool"],
    &["experimental", "openTelemetry"],
    &["experimental", "primary_tools"],
    &["experimental", "continue_loop_on_deny"],
];

/// Each 1.x key that only moves, and where to.
const MOVED: [(Path, Path); 4] = [
    (&["snapshot"], &["snapshots"]),
    (&["attachment"], &["media"]),
    (&["compaction", "preserve_recent_tokens"], &["compaction", "keep", "tokens"]),
    (&["compaction", "reserved"], &["compaction", "buffer"]),
];

/// A file on its way to a document. Each step takes its keys out of `rest`.
pub(super) struct Normaliser<'a, 'b> {
    pub rest: Node,
    pub info: Node,
    pub decoder: &'a mut Decoder<'b>,
}

pub fn document(root: &Node, decoder: &mut Decoder) -> Node {
    let mut file = Normaliser { rest: root.clone(), info: root.with(Object::default()), decoder };
    for key in v1::TERMINAL_KEYS {
        file.decoder.ignore(file.rest.remove(key).as_ref(), Cause::TerminalSetting);
    }
    for path in UNSUPPORTED {
        file.decoder.ignore(file.rest.remove_at(path).as_ref(), Cause::Unsupported);
    }
    let mut legacy = file.legacy_values();
    file.default_model();
    file.permissions();
    file.policies();
    file.lists();
    agents::normalise(&mut file);
    file.entries("command", "commands", legacy_command, |entry, decoder| native_entry("commands", entry, decoder));
    file.entries(
        "reference",
        "references",
        |entry, decoder| decoder.take(v1::shape(&["reference", "*"]), entry),
        |entry, decoder| native_entry("references", entry, decoder),
    );
    provider::normalise(&mut file);
    mcp::normalise(&mut file);
    file.remaining_keys(root);
    for (path, value) in legacy.drain(..) {
        let value = file.decoder.prefer(file.info.at(path).cloned(), Some(value));
        value.into_iter().for_each(|value| file.info.set_at(path, value));
    }
    file.info
}

/// A model as `{providerID, model, variant}`. `None` unless it is `provider/model`, perhaps with `#variant`.
pub fn model(written: &Node) -> Option<Node> {
    let Some(text) = written.as_str() else { return written.is_object().then(|| written.clone()) };
    let (provider, rest) = text.split_once('/')?;
    let (model, variant) = rest.split_once('#').map_or((rest, None), |(model, variant)| (model, Some(variant)));
    let parts = [("providerID", Some(provider)), ("model", Some(model)), ("variant", variant)];
    let valid = parts.iter().filter_map(|(_, part)| *part).all(|part| !part.is_empty() && !part.contains('#'));
    valid.then(|| written.table(parts.map(|(key, part)| (key, part.map(|part| written.with(part))))))
}

fn with_current_provider(mut model: Node) -> Node {
    if let Some(id) = model.get_mut("providerID") {
        *id = id.with(provider::current_id(id.as_str().unwrap_or_default()));
    }
    model
}

/// A 1.x `model` joined with its `variant`. Only a plain `provider/model` is supported.
pub(super) fn legacy_model(written: Option<&Node>, variant: Option<&Node>, decoder: &mut Decoder) -> Option<Node> {
    let mut joined = written.and_then(model).filter(|model| model.get("variant").is_none()).map(with_current_provider);
    match (&mut joined, written) {
        (Some(model), _) => match variant.filter(|variant| shape(&["model", "variant"]).fits(variant)) {
            Some(variant) => model.set("variant", variant.clone()),
            None => decoder.ignore(variant, Cause::Unsupported),
        },
        (None, Some(written)) if decoder.source.is_not_checked(written.span) => return Some(written.clone()),
        (None, Some(written)) => {
            let has_variant = written.as_str().is_some_and(|text| text.contains('/'));
            decoder.ignore(Some(written), if has_variant { Cause::Unsupported } else { Cause::ModelWithoutProvider });
        }
        (None, None) => decoder.ignore(variant, Cause::Unsupported),
    }
    joined
}

/// A valid entry of a 2.x table, with its model in parts.
pub(super) fn native_entry(table: &str, entry: &Node, decoder: &mut Decoder) -> Option<Node> {
    decoder.take(shape(&[table, "*"]), entry).map(with_model_in_parts)
}

pub(super) fn with_model_in_parts(mut entry: Node) -> Node {
    if let Some(parts) = entry.get("model").and_then(model) {
        entry.set("model", parts);
    }
    entry
}

pub(super) fn legacy_command(entry: &Node, decoder: &mut Decoder) -> Option<Node> {
    let entry = decoder.take(v1::shape(&["command", "*"]), entry)?;
    let model = legacy_model(entry.get("model"), entry.get("variant"), decoder);
    let kept = ["template", "description", "agent"].map(|key| (key, entry.get(key).cloned()));
    Some(entry.table(kept.into_iter().chain([("model", model), ("subagent", entry.get("subtask").cloned())])))
}

/// An `{action, resource, effect}` that stands for `origin`.
pub(super) fn rule(origin: &Node, action: Node, resource: Node, effect: Node) -> Node {
    origin.table([("action", Some(action)), ("resource", Some(resource)), ("effect", Some(effect))])
}

/// The rules of a 1.x `permission`. `bad` is told of each entry that is no action, and of the shape it lacks.
pub(super) fn rules(permission: &Node, mut bad: impl FnMut(&Node, Shape)) -> Vec<Node> {
    let word = v1::shape(&["permission", "*", "*"]);
    let whole = permission.table([("*", Some(permission.clone()))]);
    let mut rules = Vec::new();
    for (name, entry) in if permission.is_object() { permission } else { &whole }.members() {
        let tool = Node::new(super::Version::V2.tool(name), entry.key);
        let patterns = entry.members().map(|(pattern, action)| (Node::new(pattern, action.key), action));
        for (pattern, action) in
            (!entry.is_object()).then(|| (Node::new("*", entry.key), entry)).into_iter().chain(patterns)
        {
            match word.fits(action) {
                true => rules.push(rule(action, tool.clone(), pattern, action.clone())),
                false => bad(action, if action.span == entry.span { v1::shape(&["permission", "*"]) } else { word }),
            }
        }
    }
    rules
}

impl Normaliser<'_, '_> {
    /// Takes a key out, and keeps its value if it fits.
    pub fn take(&mut self, path: &[&str], shape: impl FnOnce(&[&str]) -> Shape) -> Option<Node> {
        let value = self.rest.remove_at(path)?;
        self.decoder.take(shape(path), &value)
    }

    /// Takes a table out.
    pub fn table(&mut self, key: &str, shape: fn(&[&str]) -> Shape) -> Option<Node> {
        let value = self.rest.remove(key)?;
        self.decoder.expect(value.is_object(), shape(&[key]), &value).cloned()
    }

    /// Takes a list out, and keeps the items that fit.
    fn list(&mut self, path: &[&str], shape: Shape) -> Option<Node> {
        let list = self.rest.remove_at(path)?;
        self.decoder.expect(list.is_array(), shape, &list)?;
        Some(
            list.with(
                list.items().iter().filter_map(|item| self.decoder.take(shape.at(&["*"]), item)).collect::<Vec<_>>(),
            ),
        )
    }

    /// Sets `key` to the items of all `lists`, if there is any list.
    fn concatenate(&mut self, key: &str, lists: impl IntoIterator<Item = Option<Node>>) {
        let lists: Vec<Node> = lists.into_iter().flatten().collect();
        if let Some(first) = lists.first() {
            self.info.set(key, first.with(lists.iter().flat_map(Node::items).cloned().collect::<Vec<_>>()));
        }
    }

    /// Adds the entries of `from` to the table at `to`. Each replaces an entry of the same name.
    pub fn add_entries(
        &mut self,
        to: &str,
        from: Option<Node>,
        mut convert: impl FnMut(&Node, &mut Decoder) -> Option<Node>,
    ) {
        let Some(from) = from else { return };
        let mut table = self.info.remove(to).unwrap_or_else(|| from.with(Object::default()));
        for (name, entry) in from.members() {
            let entry = convert(entry, self.decoder);
            self.decoder.prefer(entry, table.get(name).cloned()).into_iter().for_each(|entry| table.set(name, entry));
        }
        self.info.set(to, table);
    }

    fn entries(
        &mut self,
        old: &str,
        new: &str,
        legacy: fn(&Node, &mut Decoder) -> Option<Node>,
        native: fn(&Node, &mut Decoder) -> Option<Node>,
    ) {
        let (old_table, new_table) = (self.table(old, v1::shape), self.table(new, shape));
        self.add_entries(new, old_table, legacy);
        self.add_entries(new, new_table, native);
    }

    /// Single 1.x values at their 2.x paths. They count only where the 2.x spelling is absent.
    fn legacy_values(&mut self) -> Vec<(Path, Node)> {
        let mut values: Vec<(Path, Node)> =
            MOVED.iter().filter_map(|&(from, to)| Some((to, self.take(from, |_| shape(to))?))).collect();
        if let Some(update) = self.take(&["autoupdate"], v1::shape) {
            values.push((
                &["update"],
                update.as_bool().map_or(update.clone(), |on| update.with(if on { "auto" } else { "disable" })),
            ));
        }
        if let Some(share) = self.take(&["autoshare"], v1::shape).filter(|share| share.as_bool() == Some(true)) {
            values.push((&["share"], share.with("auto")));
        }
        if let Some(timeout) = self.take(&["experimental", "mcp_timeout"], v1::shape) {
            values.extend([
                (&["mcp", "timeout", "catalog"] as Path, timeout.clone()),
                (&["mcp", "timeout", "execution"], timeout),
            ]);
        }
        values
    }

    fn default_model(&mut self) {
        let Some(written) = self.rest.remove("model") else { return };
        let parts = match written.as_str() {
            Some(_) if self.decoder.source.is_not_checked(written.span) => Some(written),
            Some(text) if !text.contains('/') => {
                return self.decoder.ignore(Some(&written), Cause::ModelWithoutProvider);
            }
            Some(_) if model(&written).is_some() => model(&written),
            _ => self.decoder.take(shape(&["model"]), &written),
        };
        parts.into_iter().for_each(|parts| self.info.set("model", with_current_provider(parts)));
    }

    fn permissions(&mut self) {
        let tools = self.table("tools", v1::shape).map(|tools| {
            let switches = tools.members().filter_map(|(name, on)| {
                let allowed = self.decoder.take(v1::shape(&["tools", name]), on)?.as_bool()?;
                let tool = Node::new(super::Version::V2.tool(name), on.key);
                Some(rule(on, tool, on.with("*"), on.with(if allowed { "allow" } else { "deny" })))
            });
            tools.with(switches.collect::<Vec<_>>())
        });
        let permission = self.rest.remove("permission").map(|table| {
            table.with(rules(&table, |action, shape| {
                self.decoder.expect(false, shape, action);
            }))
        });
        let legacy = [tools, permission].map(|list| list.filter(|list| !list.is_empty()));
        let native = self
            .rest
            .get("permissions")
            .is_some()
            .then(|| self.list(&["permissions"], shape(&["permissions"])))
            .flatten();
        self.concatenate("permissions", legacy.into_iter().chain([native]));
    }

    fn policies(&mut self) {
        let policy = |origin: &Node, id: &str, effect: &str| {
            rule(origin, origin.with("provider.use"), origin.with(provider::current_id(id)), origin.with(effect))
        };
        let each = |list: &Node, effect: &str| {
            list.items().iter().map(|id| policy(id, id.as_str().unwrap_or_default(), effect)).collect::<Vec<_>>()
        };
        // An empty list allows no provider, but one whose entries are all invalid counts as absent.
        let allows_none = self.rest.get("enabled_providers").is_some_and(Node::is_empty);
        let [enabled, disabled] =
            ["enabled_providers", "disabled_providers"].map(|key| self.list(&[key], v1::shape(&[key])));
        let enabled = enabled
            .filter(|list| allows_none || !list.is_empty())
            .map(|list| list.with([vec![policy(&list, "*", "deny")], each(&list, "allow")].concat()));
        let disabled = disabled.map(|list| list.with(each(&list, "deny"))).filter(|list| !list.is_empty());
        let own = [&["experimental", "policies"][..], &["policies"]].map(|path| {
            let list = self.rest.at(path).is_some().then(|| self.list(path, shape(path)))??;
            Some(list.with(list.items().iter().map(specific_policy).collect::<Vec<_>>()))
        });
        self.concatenate("policies", [enabled, disabled].into_iter().chain(own));
    }

    fn lists(&mut self) {
        let instructions = self.list(&["instructions"], v1::shape(&["instructions"]));
        self.concatenate("instructions", [instructions]);

        let skills = match self.rest.get("skills").map(Node::is_object) {
            Some(true) => {
                let lists = ["paths", "urls"].map(|key| self.list(&["skills", key], v1::shape(&["skills", key])));
                let items: Vec<_> = lists.iter().flatten().flat_map(Node::items).cloned().collect();
                self.take(&["skills"], v1::shape).map(|table| table.with(items))
            }
            Some(false) => self.list(&["skills"], shape(&["skills"])),
            None => None,
        };
        self.concatenate("skills", [skills]);

        let legacy = self.list(&["plugin"], v1::shape(&["plugin"])).map(|list| {
            let entries = list.items().iter().map(|entry| match entry.items() {
                [package, options] => {
                    entry.table([("package", Some(package.clone())), ("options", Some(options.clone()))])
                }
                _ => entry.clone(),
            });
            list.with(entries.collect::<Vec<_>>())
        });
        let native = self.rest.get("plugins").is_some().then(|| self.list(&["plugins"], shape(&["plugins"]))).flatten();
        self.concatenate("plugins", [legacy, native]);

        if let Some(ignore) = self.list(&["watcher", "ignore"], v1::shape(&["watcher", "ignore"])) {
            self.rest.set_at(&["watcher", "ignore"], ignore);
        }
    }

    /// The keys that are the same in a file and a document, and the unknown ones.
    fn remaining_keys(&mut self, root: &Node) {
        for (key, value) in self.rest.clone().members() {
            let kept = match shape(&[]).listed(key) {
                None => {
                    self.decoder.ignore(Some(value), Cause::UnknownKey(shape(&[])));
                    None
                }
                Some(table)
                    if value.is_object() && matches!(key, "compaction" | "experimental" | "formatter" | "lsp") =>
                {
                    (self.fields(key, table, value))
                        .filter(|kept| !kept.is_empty() || root.get(key).is_some_and(Node::is_empty))
                }
                Some(shape) if key == "worktree" => self.decoder.take(shape, &with_trimmed_directory(value)),
                Some(shape) => self.decoder.take(shape, value).and_then(|kept| self.with_durations(key, kept)),
            };
            kept.into_iter().for_each(|kept| self.info.set(key, kept));
        }
    }

    /// A table that loses only those of its fields that do not fit.
    fn fields(&mut self, key: &str, table: Shape, written: &Node) -> Option<Node> {
        let fields = written.members().map(|(name, field)| {
            let field = self.field(table, name, field);
            match (key, name) {
                ("compaction", "keep") => (name, field.filter(|keep| !keep.is_empty())),
                ("experimental", "image_generate") => (name, field.map(with_model_in_parts)),
                _ => (name, field),
            }
        });
        let kept = written.table(fields);
        self.with_durations(key, kept)
    }

    pub fn field(&mut self, table: Shape, name: &str, field: &Node) -> Option<Node> {
        let shape = table.listed(name).or_else(|| table.entry());
        self.decoder.ignore(shape.is_none().then_some(field), Cause::UnknownKey(table));
        self.decoder.take(shape?, field)
    }

    /// Durations are written like `5 minutes`, and held in milliseconds.
    fn with_durations(&mut self, key: &str, mut value: Node) -> Option<Node> {
        let fields: &[&str] = match key {
            "warming" => &["interval", "duration"],
            "experimental" => &["location_idle_timeout"],
            _ => &[],
        };
        for &field in fields {
            let Some(written) = value.get(field).filter(|written| written.as_str().is_some()).cloned() else {
                continue;
            };
            match written.as_str().and_then(milliseconds) {
                Some(millis) => value.set(field, written.with(format!("{millis} millis").as_str())),
                None if key == "warming" => {
                    self.decoder.problems.push(Problem::new(
                        written.span,
                        Cause::NoDuration,
                        Effect::Dropped(value.span),
                    ));
                    return None;
                }
                None => self.decoder.ignore(value.remove(field).as_ref(), Cause::NoDuration),
            }
        }
        Some(value)
    }
}

/// A worktree's `directory` is trimmed, and a blank one counts as missing.
fn with_trimmed_directory(worktree: &Node) -> Node {
    let mut trimmed = worktree.clone();
    match worktree.get("directory").and_then(|directory| Some((directory, directory.as_str()?.trim()))) {
        Some((_, "")) => drop(trimmed.remove("directory")),
        Some((directory, text)) => trimmed.set("directory", directory.with(text)),
        None => {}
    }
    trimmed
}

fn milliseconds(duration: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 6] =
        [("milli", 1.0), ("second", 1e3), ("minute", 6e4), ("hour", 3.6e6), ("day", 8.64e7), ("week", 6.048e8)];
    let (amount, unit) = duration.split_once(' ')?;
    let unit = unit.trim_start();
    let (_, factor) = UNITS.iter().find(|(name, _)| unit.strip_suffix('s').unwrap_or(unit) == *name)?;
    Some(amount.parse::<f64>().ok()? * factor)
}

/// An `integration.use` policy on `mcp:X`, `skill:X` or `plugin:X` is the narrower policy on X.
fn specific_policy(policy: &Node) -> Node {
    let mut specific = policy.clone();
    if policy.text_of("action") == Some("integration.use")
        && let Some((kind @ ("mcp" | "skill" | "plugin"), name)) =
            policy.text_of("resource").and_then(|resource| resource.split_once(':'))
    {
        specific.set("action", policy.with(format!("{kind}.use").as_str()));
        specific.set("resource", policy.with(name));
    }
    specific
}
