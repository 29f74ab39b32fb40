//! Agents and commands in 2.x, and the rules that each agent starts with.

use super::normalise::{Normaliser, legacy_model, native_entry, rules, with_model_in_parts};
use super::shape;
use crate::host::path;
use crate::opencode::Action::{Allow, Deny};
use crate::opencode::schema::Decoder;
use crate::opencode::{Agent, Cause, Effect, FileKind, Mode, Permissions, Setup, v1};
use crate::source::{Node, Object, Span, Text};

/// Front matter that has any of these is read in 2.x's own spelling.
const MARKERS: [&str; 4] = ["permissions", "request", "system", "disabled"];

pub fn has_native_key(keys: &Node) -> bool {
    MARKERS.iter().any(|marker| keys.get(marker).is_some())
}

pub(super) fn normalise(file: &mut Normaliser) {
    let (agents, modes) = (file.table("agent", v1::shape), file.table("mode", v1::shape));
    file.add_entries("agents", agents, |entry, decoder| legacy(entry, entry.span, decoder));
    let small = file.take(&["small_model"], v1::shape);
    if let Some(model) = legacy_model(small.as_ref(), None, file.decoder)
        && file.info.at(&["agents", "title", "model"]).is_none()
    {
        file.info.set_at(&["agents", "title", "model"], model);
    }
    file.add_entries("agents", modes, |entry, decoder| legacy(entry, entry.span, decoder).map(primary));
    let native = file.table("agents", shape);
    file.add_entries("agents", native, |entry, decoder| {
        native_entry("agents", &without_bad_color(entry, decoder), decoder)
    });
}

fn primary(mut agent: Node) -> Node {
    agent.set("mode", Node::new("primary", agent.key));
    agent
}

fn without_bad_color(entry: &Node, decoder: &mut Decoder) -> Node {
    let mut entry = entry.clone();
    if let Some(color) = entry.get("color")
        && decoder.take_or(shape(&["agents", "*", "color"]), color, Effect::Ignored).is_none()
    {
        entry.remove("color");
    }
    entry
}

/// An agent in 1.x's spelling. If it is invalid, what stands at `whole` is lost.
pub(super) fn legacy(written: &Node, whole: Span, decoder: &mut Decoder) -> Option<Node> {
    let effect = if whole.is_whole_file() { Effect::FileSkipped } else { Effect::Dropped(whole) };
    let known = v1::shape(&["agent", "*"]);
    // Unlike 1.x, 2.x takes patterns under these two.
    let mut checked = written.clone();
    for tool in ["webfetch", "todowrite"] {
        if let Some(patterns) = checked.remove_at(&["permission", tool]) {
            decoder.take_or(v1::shape(&["permission", "*"]), &patterns, effect)?;
        }
    }
    decoder.take_or(known, &checked, effect)?;
    decoder.ignore(written.get("name").filter(|_| !whole.is_whole_file()), Cause::Unsupported);

    let mut body = written.get("options").cloned().unwrap_or_else(|| Node::new(Object::default(), written.span));
    let passed_on =
        |key: &str| matches!(key, "temperature" | "top_p") || (key != "name" && known.listed(key).is_none());
    written.members().filter(|(key, _)| passed_on(key)).for_each(|(key, value)| body.set(key, value.clone()));
    let permission = v1::own_permission(written);
    let color = written
        .get("color")
        .map(|color| if shape(&["agents", "*", "color"]).fits(color) { color.clone() } else { color.with("#aaaaaa") });
    let same = |key| (key, written.get(key).cloned());
    Some(written.table([
        same("description"),
        same("mode"),
        ("model", legacy_model(written.get("model"), written.get("variant"), decoder)),
        ("request", (!body.is_empty()).then(|| body.table([("body", Some(body.clone()))]))),
        ("system", written.get("prompt").cloned()),
        same("hidden"),
        ("color", color),
        ("steps", written.get("steps").or(written.get("maxSteps")).cloned()),
        ("disabled", written.get("disable").cloned()),
        ("permissions", Some(permission.with(rules(&permission, |_, _| {}))).filter(|list| !list.is_empty())),
    ]))
}

/// The entry that a markdown agent or command stands for. `name` is never read.
pub fn definition(kind: FileKind, keys: &Node, body: Node, decoder: &mut Decoder) -> Option<Node> {
    let mut entry = keys.clone();
    if kind == FileKind::Command {
        entry.remove("name");
        entry.set("template", body);
        return decoder.take_or(shape(&["commands", "*"]), &entry, Effect::FileSkipped).map(with_model_in_parts);
    }
    let native = shape(&["agents", "*"]);
    let is_foreign = |key: &str| key != "variant" && native.listed(key).is_none();
    let marker = MARKERS.into_iter().find(|marker| keys.get(marker).is_some());
    // The body takes the place of these before anything is validated.
    entry.remove("prompt");
    entry.remove("system");
    let mut agent = match marker {
        None if keys.members().any(|(key, _)| is_foreign(key)) => {
            legacy(&entry, Span::of_file(body.span.file), decoder)?
        }
        _ => {
            let variant = entry.remove("variant");
            let foreign = || keys.members().filter(|(key, _)| is_foreign(key));
            for (key, _) in foreign() {
                entry.remove(key);
            }
            let entry = without_bad_color(&entry, decoder);
            let mut agent = with_model_in_parts(decoder.take_or(native, &entry, Effect::FileSkipped)?);
            for (_, value) in foreign() {
                decoder.ignore(Some(value), Cause::BesideNativeKey(marker.unwrap_or_default()));
            }
            if let Some((model, variant)) =
                agent.get_mut("model").filter(|model| model.get("variant").is_none()).zip(variant)
            {
                model.set("variant", variant);
            }
            agent
        }
    };
    agent.set("system", body);
    Some(if kind == FileKind::Mode { primary(agent) } else { agent })
}

/// `removed` names the agents that some layer disabled, which lose their built-in rules for good.
pub(super) fn build(setup: &mut Setup, removed: &[Text]) {
    let make = setup.rule_maker();
    let was_removed = |id: &str| removed.iter().any(|gone| gone == id);
    let mut agents = Agent::all(setup.config.get("agents"), Mode::Primary, was_removed);
    agents.retain(|agent| agent.entry.flag_of("disabled") != Some(true));
    for agent in &mut agents {
        agent.built_in_rules = match agent.id.as_str() {
            _ if !agent.built_in => Vec::new(),
            "plan" => {
                let plans = path::slashed(&setup.places.home) + "/.opencode/plan/*";
                vec![make.built_in("edit", "*", Deny), make.built_in("edit", &plans, Allow)]
            }
            "general" => make.whole(&["subagent"], Deny),
            "explore" => {
                let tools = make.whole(&["shell", "grep", "glob", "webfetch", "websearch", "read"], Allow);
                [
                    make.whole(&["*"], Deny),
                    tools,
                    make.env_files(),
                    make.whole(&["subagent"], Deny),
                    make.whole(&["external_directory"], Allow),
                ]
                .concat()
            }
            _ if agent.is_internal() => make.whole(&["*"], Deny),
            _ => Vec::new(),
        };
        agent.rules = make.written(agent.entry.get("permissions"));
        agent.closing_rules = vec![make.built_in("browser", "*", Deny), make.built_in("skill", "browser", Deny)];
    }
    let policies = setup.config.items_of("policies").iter().filter_map(|policy| make.listed(policy));
    setup.permissions = Permissions {
        defaults: [make.whole(&["*"], Allow), make.env_files()].concat(),
        top: make.written(setup.config.get("permissions")),
        policies: policies.filter(|policy| policy.permission == "tool.use").collect(),
    };
    setup.agents = agents;
}
