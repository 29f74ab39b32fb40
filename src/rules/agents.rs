//! Agents that are named but cannot be used.

use super::finding::lints;
use super::{Finding, Severity, Step};
use crate::opencode::{FileKind, Mode, Setup, Version};
use crate::source::{Node, Span};
use crate::words;

lints! {
    DEFAULT_AGENT = "default-agent" in Agents: "`default_agent` names an agent that cannot be the default",
        "It must exist, and be neither a subagent nor hidden. Otherwise every prompt fails on 1.x, and 2.x falls back to `build`.";
    UNKNOWN_AGENT = "unknown-agent" in Agents: "A command names an agent that does not exist",
        "opencode notices only when the command is run. An agent's name is its file's path below `agents/`, without `.md`.";
    AGENT_NOT_FOUND = "agent-not-found" in Agents: "Agents lie in a folder that opencode does not read",
        "opencode reads skills from `.claude`, but agents and commands only from `.opencode` and its global folder.";
}

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    let dropped_any = setup.documents.iter().any(|document| document.info.is_none())
        || found.iter().any(|finding| finding.message.starts_with("opencode drops all of `agent"));
    let knows_all = setup.is_complete() && !dropped_any && setup.plugins().is_empty();
    let suggestion = |node: &Node| words::nearest(node.as_str()?, setup.agents.iter().map(|agent| agent.id.as_str()));
    let missing = |node: &Node, finding: Finding| match suggestion(node) {
        Some(near) => finding.help(format!("Did you mean `{near}`?")).fix([Step::string(node.span, near)]),
        None => finding.help(format!(
            "Name {}, or run `ocdoctor add agent`.",
            words::codes(setup.agents.iter().filter(|agent| agent.is_selectable()).map(|agent| &agent.id), "or")
        )),
    };
    let fatal = setup.version == Version::V1;
    if let Some(node) = setup
        .config
        .get("default_agent")
        .filter(|node| setup.chosen_agent().is_none() && !setup.sources.is_uncertain(node.span))
    {
        let id = setup.sources.written(node);
        let effect = if fatal {
            "every prompt fails".to_owned()
        } else {
            format!("opencode starts with `{}`", setup.default_agent().map_or("build", |agent| &agent.id))
        };
        let finding = |why: &str| {
            DEFAULT_AGENT.error(node.span, format!("{effect}: the default agent `{id}` {why}")).first(fatal)
        };
        found.extend(match setup.agents.iter().find(|agent| agent.id == id) {
            Some(agent) if agent.mode == Mode::Subagent => {
                Some(finding("is a subagent").help("Give it `mode: primary` or `mode: all`, or pick another."))
            }
            Some(_) => Some(finding("is hidden").help("Remove its `hidden`, or pick another.")),
            None if knows_all => Some(missing(node, finding("does not exist"))),
            None if setup.is_complete() && !dropped_any => Some(Finding {
                severity: Severity::Note,
                ..missing(node, finding("does not exist, unless a plugin adds it"))
            }),
            None => None,
        });
    } else if setup.default_agent().is_none() {
        let place = setup.config.at(&[setup.version.names().agents, "build"]).map_or(Span::NOWHERE, |entry| entry.key);
        found.push(
            DEFAULT_AGENT
                .error(place, "every prompt fails: no primary agent is left")
                .help("Enable `build` or `plan`, or give an agent `mode: primary`.")
                .first(true),
        );
    }
    for (name, node) in
        setup.commands().filter_map(|(name, entry)| Some((name, entry.get("agent")?))).filter(|_| knows_all)
    {
        if node.as_str().is_some_and(|id| setup.agent(id).is_none()) && !setup.sources.is_uncertain(node.span) {
            found.push(missing(
                node,
                UNKNOWN_AGENT.warning(
                    node.span,
                    format!("the command `/{name}` fails: there is no agent `{}`", setup.sources.written(node)),
                ),
            ));
        }
    }
    let claude = setup.places.project().join(".claude").join("agents");
    let has_own = setup.sources.iter().any(|(file, _)| setup.kind(file) == FileKind::Agent);
    if !setup.is_fragment && !has_own && !setup.host.list(&claude).is_empty() {
        found.push(
            AGENT_NOT_FOUND
                .note(claude.as_path(), "opencode does not load the agents in `.claude/agents`")
                .help("To use them here, copy them to `.opencode/agents` and run `ocdoctor check --fix`."),
        );
    }
}
