//! Rules for tools that do not exist under that name.

use crate::host::{Os, path};
use crate::opencode::{Agent, Rule, Setup, Version, plugins};
use crate::permission::tools;
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity, Step};
use crate::source::Span;
use crate::words;

lints! {
    UNKNOWN_TOOL = "unknown-tool" in Permissions: "A rule names a tool that this version does not have",
        "Writing and patching are checked as `edit`. The shell is `bash` on 1.x, and `shell` in 2.x's `permissions` \
         list, where names are not translated. Any other name is taken for an MCP tool, so a misspelling matches nothing.";
    PERMISSION_VARIABLE = "permission-variable" in Permissions: "`OPENCODE_PERMISSION` is set, and 2.x does not read it",
        "A job that relies on it runs with the files' rules alone. Put the rules in `OPENCODE_CONFIG_CONTENT`.";
}

pub fn check(setup: &Setup, written: &[(Option<&Agent>, &Rule)], found: &mut Vec<Finding>) {
    let known = tools::built_in(setup.version);
    for run in written.chunk_by(|a, b| a.1.name_span == b.1.name_span) {
        let (agent, rule) = run[0];
        let is_known = known
            .iter()
            .any(|tool| rule.applies_to(tool) && (rule.permission == *tool || setup.host.os == Os::Windows));
        if !is_known && rule.permission != "*" {
            found.extend(finding(setup, &known, agent.map_or(&setup.permissions.top, |agent| &agent.rules), rule));
        }
    }
    if setup.version == Version::V2 && setup.host.variable("OPENCODE_PERMISSION").is_some() {
        found.push(
            (PERMISSION_VARIABLE.error(
                Span::NOWHERE,
                "the rules in `OPENCODE_PERMISSION` do not hold: 2.x does not read that variable",
            ))
            .help(
                r#"Set `OPENCODE_CONFIG_CONTENT` to `{"permission": …}` with the same rules. Both versions read it."#,
            ),
        );
    }
}

fn finding(setup: &Setup, known: &[&'static str], siblings: &[Rule], rule: &Rule) -> Option<Finding> {
    let (name, version) = (rule.permission.as_str(), setup.version);
    let way = setup.sources.way_to(rule.name_span);
    if name.contains([' ', '(']) {
        let example = super::patterns::from_claude(name).unwrap_or_else(|| name.to_owned());
        let help =
            format!("A command is a pattern under the tool: `\"bash\": {{ \"{example}\": \"{}\" }}`.", rule.action);
        return Some(
            UNKNOWN_TOOL
                .error(rule.name_span, format!("this rule never applies: `{name}` stands where a tool's name belongs"))
                .help(help),
        );
    }
    let renamed = Some(if name == "multiedit" { "edit" } else { version.tool(name) }).filter(|own| *own != name);
    let is_provided = || {
        setup.mcp_servers().any(|server| name.starts_with(&server.tool_name("")))
            || plugins::scripts(setup, "tool")
                .iter()
                .any(|file| path::name(file).split('.').next().is_some_and(|stem| name.starts_with(stem)))
    };
    let spellings = known.iter().copied().chain(["bash", "task", "write"]);
    let meant = renamed.or_else(|| {
        words::nearest(name, spellings).filter(|_| !name.contains('*') && !is_provided()).map(|near| version.tool(near))
    })?;
    // In a 1.x table, the 1.x name is the one that both versions read.
    let in_list = way.last().is_some_and(|(key, _)| key == "action");
    let meant = if in_list { meant } else { Version::V1.tool(meant) };
    let own = siblings.iter().filter(|other| other.permission == name);
    let is_repeat = own.into_iter().all(|own| {
        siblings.iter().any(|other| {
            other.permission == version.tool(meant) && other.pattern == own.pattern && other.action == own.action
        })
    });
    let grants_what_is_given = rule.action == crate::opencode::Action::Allow
        && siblings.iter().all(|other| other.action == rule.action || !other.applies_to(version.tool(meant)));
    let why = if renamed.is_some() {
        format!("opencode {version} checks that tool as `{meant}`")
    } else {
        "there is no such tool".to_owned()
    };
    let severity = if is_repeat || grants_what_is_given { Severity::Note } else { Severity::Error };
    let finding = UNKNOWN_TOOL.at(severity, rule.name_span, format!("the rules for `{name}` never apply: {why}"));
    let [.., (_, table), (_, member)] = &way[..] else { return Some(finding.help(format!("Write `{meant}`."))) };
    Some(match (in_list, table.get(meant)) {
        _ if is_repeat => finding.help(format!("The rules for `{meant}` say the same, so these can go.")),
        (true, _) => finding.help(format!("Write `{meant}`.")).fix([Step::string(rule.name_span, meant)]),
        (false, None) => {
            finding.help(format!("Rename it to `{meant}`.")).fix([Step::rename_key(&setup.sources, member, meant)])
        }
        (false, Some(_)) => finding.help(format!("Put them under `{meant}`.")),
    })
}
