//! Agents and commands in 1.x, and the rules that each agent starts with.

use std::path::Path;

use super::shape;
use crate::host::path;
use crate::opencode::Action::{Allow, Ask, Deny};
use crate::opencode::schema::Decoder;
use crate::opencode::{Agent, Effect, FileKind, Mode, Permissions, Rule, Setup};
use crate::source::{Node, Object, Span, Text};

/// A `permission` as a table. A word stands for `{"*": word}`.
pub(super) fn permission_table(permission: &Node) -> Node {
    if permission.is_object() { permission.clone() } else { permission.table([("*", Some(permission.clone()))]) }
}

/// The rules that a `tools` table stands for.
pub(super) fn tools_as_permissions(tools: &Node) -> Node {
    tools.table(tools.members().map(|(name, on)| {
        let action = on.as_bool().map(|allowed| on.with(if allowed { "allow" } else { "deny" }));
        (if matches!(name, "write" | "patch") { "edit" } else { name }, action)
    }))
}

/// An agent's `tools`, with each key of its `permission` replacing or following them.
pub fn own_permission(entry: &Node) -> Node {
    let written = entry.get("permission").map(permission_table);
    let Some(mut permission) = entry.get("tools").map(tools_as_permissions) else {
        return written.unwrap_or_else(|| Node::new(Object::default(), entry.span));
    };
    written.iter().flat_map(Node::members).for_each(|(name, rules)| permission.set(name, rules.clone()));
    permission
}

/// A valid agent as 1.x holds it: with `tools` folded into `permission`, and unknown keys into `options`.
pub(super) fn normalised(entry: &Node) -> Node {
    let known = shape(&["agent", "*"]);
    let mut options = entry.get("options").cloned().unwrap_or_else(|| Node::new(Object::default(), entry.span));
    for (key, value) in entry.members().filter(|(key, _)| *key != "name" && known.listed(key).is_none()) {
        options.set(key, value.clone());
    }
    let mut agent = entry.clone();
    agent.set("options", options);
    agent.set("permission", own_permission(entry));
    if let Some(steps) = entry.get("steps").or(entry.get("maxSteps")) {
        agent.set("steps", steps.clone());
    }
    agent
}

/// The name and entry that a markdown agent or command adds to the config.
pub fn definition(name: &str, kind: FileKind, keys: &Node, body: Node, decoder: &mut Decoder) -> Option<(Text, Node)> {
    let mut entry = keys.clone();
    let whole = Span::of_file(body.span.file);
    let renamed = keys.get("name").map(|own| own.as_str().map_or_else(|| own.to_json().to_string().into(), Text::from));
    let entry = if kind == FileKind::Command {
        entry.remove("name");
        entry.set("template", body);
        decoder.insist(shape(&["command", name]), &entry)
    } else {
        entry.set("name", keys.get("name").cloned().unwrap_or_else(|| Node::new(name, whole)));
        entry.set("prompt", body);
        let agent = shape(&["agent", "*"]);
        if kind == FileKind::Mode {
            entry = decoder.take_or(agent, &entry, Effect::FileSkipped)?;
            entry.set("mode", Node::new("primary", whole));
            normalised(&entry)
        } else {
            normalised(&decoder.insist(agent, &entry))
        }
    };
    Some((renamed.unwrap_or_else(|| name.into()), entry))
}

/// Ask about outside folders, apart from opencode's own, skills and references.
fn outside(setup: &Setup) -> Vec<Rule> {
    let (make, places) = (setup.rule_maker(), &setup.places);
    let skills = setup.skills.found.iter().filter_map(|skill| setup.sources.path(skill.file)?.parent());
    let references = ["reference", "references"].into_iter().flat_map(|key| setup.config.members_of(key)).filter_map(
        |(_, entry)| {
            let text = entry.text_of("path").or(entry.as_str().filter(|text| text.starts_with(['.', '/', '~'])))?;
            let folder = setup.sources.path(entry.span.file).and_then(Path::parent).unwrap_or(&places.cwd);
            Some(setup.host.expand(folder, text))
        },
    );
    let mut rules = make.whole(&["external_directory"], Ask);
    rules.extend([&places.data.join("tool-output"), &places.temporary].map(|folder| make.allow_outside(folder)));
    // A folder inside the project is never checked, so it needs no exemption.
    rules
        .extend(skills.filter(|folder| !folder.starts_with(places.project())).map(|folder| make.allow_outside(folder)));
    rules.extend(references.map(|folder| make.allow_outside(&folder)));
    rules
}

pub(super) fn build(setup: &mut Setup) {
    let (make, places) = (setup.rule_maker(), &setup.places);
    let outside = outside(setup);
    let defaults = [
        make.whole(&["*"], Allow),
        make.whole(&["doom_loop"], Ask),
        outside.clone(),
        make.whole(&["read"], Allow),
        make.env_files(),
    ];
    let top = make.written(setup.config.get("permission"));
    let tool_output = make.allow_outside(&places.data.join("tool-output"));
    let refuses_output = |rule: &Rule| {
        rule.action == Deny && rule.permission == "external_directory" && rule.matcher == tool_output.matcher
    };
    let all_refuse_output = top.iter().any(refuses_output);
    let plans = places.data.join("plans");

    let mut agents = Agent::all(setup.config.get("agent"), Mode::All, |_| false);
    agents.retain(|agent| agent.entry.flag_of("disable") != Some(true));
    for agent in &mut agents {
        agent.built_in_rules = match agent.id.as_str() {
            "plan" => vec![
                make.built_in("task", "general", Deny),
                make.allow_outside(&plans),
                make.built_in("edit", "*", Deny),
                make.built_in("edit", ".opencode/plans/*.md", Allow),
                make.built_in("edit", &(path::relative(&plans, places.worktree()) + "/*.md"), Allow),
            ],
            "general" => make.whole(&["todowrite"], Deny),
            "explore" => {
                let tools = ["grep", "glob", "list", "bash", "webfetch", "websearch", "read"];
                [make.whole(&["*"], Deny), make.whole(&tools, Allow), outside.clone()].concat()
            }
            _ if agent.is_internal() => make.whole(&["*"], Deny),
            _ => Vec::new(),
        };
        agent.rules = make.written(agent.entry.get("permission"));
        if !all_refuse_output && !agent.rules.iter().any(refuses_output) {
            agent.closing_rules = vec![tool_output.clone()];
        }
    }
    setup.permissions = Permissions { defaults: defaults.concat(), top, policies: Vec::new() };
    setup.agents = agents;
}
