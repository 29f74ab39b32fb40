//! What a correct rule list still lets through.

use crate::opencode::wildcard::Pattern;
use crate::opencode::{Action, Agent, Setup, Version};
use crate::permission::analysis::Analysis;
use crate::permission::judge;
use crate::rules::finding::lints;
use crate::rules::{Area, Finding, Place, Severity, Step};
use crate::source::Span;
use crate::words;

lints! {
    PLAN_CAN_EDIT = "plan-can-edit" in Permissions: "A top-level rule lets the plan or explore agent edit",
        "Your top-level rules come after an agent's built-in ones, so `\"edit\": \"allow\"` or `\"*\": \"allow\"` lifts \
         the deny that makes these agents read-only. Deny `edit` again on the agent.";
    NO_PERMISSIONS = "no-permissions" in Permissions: "There are no permission rules",
        "By default opencode runs every command and makes every edit without asking.";
    ENV_READABLE = "env-readable" in Permissions: "`.env` can be read without asking",
        "opencode asks before reading `.env`, until a later `\"*\": \"allow\"` or `\"read\": \"allow\"` lifts that. A \
         `read` rule never restrains `cat`.";
    BROAD_ALLOW = "broad-allow" in Permissions: "An allow also covers commands that do harm",
        "`git *` includes force pushes and aliases that run any program. An interpreter or a package runner runs anything.";
    DENY_LIST = "deny-list-gaps" in Permissions: "A deny list under a general allow is easily side-stepped",
        "Nothing is unwrapped before matching, so `rm *` misses `sudo rm`, `FOO=1 rm` and `bash -c`. A deny list guards \
         against slips. To restrain the model, ask by default or use a container.";
}

const HARMFUL: [&str; 14] = [
    "git push --force",
    "git reset --hard",
    "git -c alias.x='!sh' x",
    "npm exec anything",
    "npx anything",
    "python -c 'anything'",
    "python3 -c 'anything'",
    "node -e 'anything'",
    "bash -c 'anything'",
    "find . -delete",
    "docker run -v /:/host alpine",
    "gh repo delete",
    "sed -i d notes.txt",
    "xargs rm",
];

pub fn check<'a>(setup: &'a Setup, analysis: &Analysis<'a>, found: &mut Vec<Finding>) {
    let Some(agent) = setup.default_agent() else { return };
    let top = &setup.permissions.top;
    if top.is_empty() && agent.rules.is_empty() && setup.permissions.policies.is_empty() {
        // Rules may be written, but lost through a mistake that has its own finding.
        let is_unread =
            |finding: &Finding| matches!(finding.place, Place::Path(_)) && finding.lint.area == Area::Config;
        let texts = setup.config_documents().map(|document| &setup.sources[document.file].text);
        let looks_guarded = texts.into_iter().any(|text| text.contains("\"deny\"") || text.contains("\"ask\""));
        let is_sure = setup.is_complete()
            && setup.unread_files().next().is_none()
            && !looks_guarded
            && !found.iter().any(is_unread);
        found.extend(is_sure.then(|| {
            NO_PERMISSIONS
                .note(Span::NOWHERE, "every command and edit runs without asking: there are no permission rules")
                .help("Run `ocdoctor init` to pick a preset.")
        }));
        return;
    }
    found.extend(read_only_agents(setup, analysis));
    if let Some(rule) = judge(setup, agent, "read", ".env")
        .winner()
        .filter(|rule| rule.action == Action::Allow && !rule.is_built_in() && !rule.pattern.contains(".env"))
    {
        found.push(
            ENV_READABLE
                .note(rule.span, "`.env` can be read without asking: this rule lifts the built-in prompt")
                .help("Run `ocdoctor add permission deny --tool read \"*.env\"`."),
        );
    }
    shell(setup, agent, found);
}

fn read_only_agents<'a>(setup: &'a Setup, analysis: &Analysis<'a>) -> Option<Finding> {
    let everything = Pattern::new("*", false);
    let unlocked = |action: Action| -> Vec<_> {
        let agents =
            setup.agents.iter().filter(|agent| agent.built_in && matches!(agent.id.as_str(), "plan" | "explore"));
        let each = agents.filter_map(|agent| {
            let by_top = |span: Span| span.is_written() && agent.rules.iter().all(|own| own.span != span);
            let (outcome, _) = analysis
                .example(agent, "edit", &everything, |outcome| {
                    outcome.action == action && outcome.rule.is_some_and(|rule| by_top(rule.span))
                })
                .ok()??;
            Some((agent, outcome.rule?))
        });
        each.collect()
    };
    let (action, agents) = [Action::Allow, Action::Ask]
        .into_iter()
        .map(|action| (action, unlocked(action)))
        .find(|(_, agents)| !agents.is_empty())?;
    let (rule, names) = (agents[0].1, words::codes(agents.iter().map(|(agent, _)| &agent.id), "and"));
    let (severity, how) = if action == Action::Allow {
        (Severity::Warning, "without asking")
    } else {
        (Severity::Note, "if you approve")
    };
    let only = if rule.pattern == "*" { "files".to_owned() } else { format!("`{}`", rule.pattern) };
    let message =
        format!("the read-only {} {names} can edit {only} {how}", if agents.len() == 1 { "agent" } else { "agents" });
    let root = setup.sources[rule.span.file].tree.as_ref()?;
    let is_native = setup.version == Version::V2 && (root.get("permissions").is_some() || root.get("agents").is_some());
    let line = if is_native {
        r#""agents": { "NAME": { "permissions": [{ "action": "edit", "resource": "*", "effect": "deny" }] } }"#
    } else {
        r#""agent": { "NAME": { "permission": { "edit": "deny" } } }"#
    };
    let steps = agents
        .iter()
        .filter(|(agent, _)| !is_native && action == Action::Allow && agent.rules.is_empty())
        .map(|(agent, _)| Step::set(rule.span.file, &["agent", &agent.id, "permission", "edit"], "deny"));
    let help = format!("Deny it again for each, such as `{}`.", line.replace("NAME", &agents[0].0.id));
    Some(PLAN_CAN_EDIT.at(severity, rule.span, message).label("comes after their built-in deny").help(help).fix(steps))
}

fn shell(setup: &Setup, agent: &Agent, found: &mut Vec<Finding>) {
    let tool = setup.version.names().shell;
    let verdict = |command: &str| judge(setup, agent, tool, command);
    if verdict("some-program").action == Action::Allow {
        let denies = setup
            .permissions
            .of(agent)
            .filter(|rule| rule.action == Action::Deny && rule.permission == tool && !rule.pattern.starts_with('*'));
        let gaps = denies.take(20).find_map(|rule| {
            let command = rule.pattern.replace('*', "x");
            let spellings = [format!("sudo {command}"), format!("FOO=1 {command}"), format!("bash -c '{command}'")];
            let open: Vec<_> =
                spellings.into_iter().filter(|spelling| verdict(spelling).action == Action::Allow).collect();
            (!open.is_empty() && verdict(&command).action == Action::Deny).then_some((rule, open))
        });
        return found.extend(gaps.map(|(rule, open)| {
            DENY_LIST
                .note(rule.span, format!("this deny does not stop {}", words::codes(open, "or")))
                .help("Start the shell rules with `\"*\": \"ask\"` and allow what you trust, or work in a container.")
        }));
    }
    let mut by_rule: indexmap::IndexMap<Span, (&str, Vec<&str>)> = indexmap::IndexMap::new();
    for command in HARMFUL {
        if let Some(rule) = verdict(command)
            .winner()
            .filter(|rule| rule.action == Action::Allow && rule.pattern.ends_with('*') && !rule.is_built_in())
        {
            by_rule.entry(rule.span).or_insert((&rule.pattern, Vec::new())).1.push(command);
        }
    }
    let mut rules = by_rule.into_iter();
    found.extend(rules.next().map(|(span, (pattern, commands))| {
        let finding = BROAD_ALLOW
            .note(span, format!("`{pattern}` also allows {}", words::codes(commands, "and")))
            .help("Allow the subcommands that you need, or deny these after it.");
        rules.fold(finding, |finding, (span, (_, commands))| finding.related(span, format!("allows `{}`", commands[0])))
    }));
}
