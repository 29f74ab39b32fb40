//! Settings of the other major version, and ones that are on their way out.

use serde_json::json;

use super::{Site, syntax};
use crate::opencode::{Cause, FileKind, Setup, Version};
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity, Step, mcp};
use crate::source::{Node, json};

lints! {
    OTHER_VERSION = "other-version" in Config: "A setting belongs to the other major version",
        "1.x ignores 2.x's `providers` and `plugins`, and does not start with `permissions`. 2.x drops several 1.x \
         settings, such as `whitelist` and `server`. Within one entry the two spellings do not mix: \
         `provider.ID.options.apiKey` and `providers.ID.settings.apiKey` work, and their crosses do not.";
    BOTH_SPELLINGS = "both-spellings" in Config: "A setting is given in both spellings, with different values",
        "Each version keeps the one in its own spelling and drops the other whole. Keep one.";
    DEPRECATED = "deprecated-key" in Config: "A key has a newer replacement",
        "`tools` became `permission`, `mode` became `agent`, `autoshare` became `share` and `maxSteps` became \
         `steps`. They still work. `theme`, `keybinds` and `tui` have moved to a file of their own, and are ignored here.";
}

/// Settings that describe a model or an entry, and whose loss changes little.
const DESCRIPTIVE: [&str; 10] = [
    "release_date",
    "attachment",
    "reasoning",
    "temperature",
    "status",
    "name",
    "id",
    "layout",
    "experimental",
    "interleaved",
];

pub fn finding(site: &Site) -> Option<Finding> {
    let (setup, key, node, effect) = (site.setup, site.key(), site.node, site.effect());
    let version = setup.version;
    Some(match &site.problem.cause {
        Cause::Unsupported if key == "model" || key == "small_model" => OTHER_VERSION
            .error(node.span, format!("opencode {version} does not take a `#variant` in this place"))
            .help("Write plain `provider/model`, and set `variant` on an agent."),
        Cause::Unsupported if version == Version::V1 => {
            let (help, fix) = match key {
                "providers" => (
                    "On 1.x write `provider`, with `npm` for `package` and `options` for `settings`.",
                    lowered_providers(site),
                ),
                "plugins" => ("On 1.x write `plugin`.", Vec::new()),
                _ => ("Remove it, or upgrade to 2.x.", Vec::new()),
            };
            OTHER_VERSION
                .error(node.key, format!("{effect}: it is a setting of 2.x, and this is 1.x"))
                .help(help)
                .fix(fix)
        }
        Cause::Unsupported => {
            let help = match key {
                "whitelist" | "blacklist" => {
                    "Every model is listed. To hide one, give it `\"disabled\": true` under `providers`, or run `ocdoctor migrate`."
                }
                "variant" => "It counts only beside a `model`. Add one, or remove it.",
                _ => "Remove it, or run `ocdoctor migrate`, which keeps it as a comment.",
            };
            let severity = if DESCRIPTIVE.contains(&key) { Severity::Warning } else { Severity::Error };
            OTHER_VERSION.at(severity, node.key, format!("{effect}: 2.x no longer has this setting")).help(help)
        }
        Cause::NativePermissions => native_permissions(site),
        Cause::Conflict(winner) => {
            let winner = setup.sources.way_to(*winner).last().map_or(*winner, |step| step.1.key);
            (BOTH_SPELLINGS
                .error(node.key, format!("{effect}: the same setting is also given another way"))
                .label("is dropped"))
            .related(winner, "wins")
            .help(format!("Join the two into one.{}", syntax::lost_denies(Some(node))))
        }
        Cause::TerminalSetting => {
            let (file, moves) = if version == Version::V1 {
                ("tui.json", ", as its terminal interface does when it next starts")
            } else {
                ("cli.json", "")
            };
            DEPRECATED.warning(node.key, format!("{effect} in this file")).help(format!(
                "Move it to `{file}`{}{moves}.",
                if version == Version::V1 { "" } else { " in the global folder" }
            ))
        }
        Cause::McpSwitchOnly => {
            let is_on = setup.mcp_servers().find(|server| server.name == key).map(|server| server.enabled);
            let help = "2.x replaces a server whole. Repeat its `type` and its `command` or `url` here.";
            match (is_on, node.flag_of("enabled")) {
                (Some(true), Some(false)) => mcp::STILL_ON
                    .error(
                        node.whole(),
                        format!("the MCP server `{key}` stays on: 2.x ignores an entry that has only `enabled`"),
                    )
                    .help(help),
                _ => OTHER_VERSION
                    .error(node.whole(), format!("{effect}: an entry that has only `enabled` switches nothing on 2.x"))
                    .help(help),
            }
        }
        Cause::BesideNativeKey(_) if key == "name" => return None,
        Cause::BesideNativeKey(marker) => (OTHER_VERSION
            .error(node.key, format!("{effect}: `{marker}` makes it read this file in the 2.x spelling")))
        .help(format!(
            "Use one spelling in the file. `ocdoctor migrate` shows the 2.x one.{}",
            syntax::lost_denies(Some(node))
        )),
        _ => return None,
    })
}

fn lowered_providers(site: &Site) -> Vec<Step> {
    let rename = |member: Option<&Node>, key| member.map(|member| Step::rename_key(&site.setup.sources, member, key));
    let mut steps: Vec<_> =
        rename(Some(site.node), "provider").into_iter().filter(|_| site.root.get("provider").is_none()).collect();
    for entry in site.node.children().filter(|_| site.root.get("provider").is_none()) {
        if let Some(package) = entry.get("package") {
            let npm = package.as_str().and_then(|name| {
                name.strip_prefix("aisdk:")
                    .map(str::to_owned)
                    .or_else(|| Some(format!("@ai-sdk/{}", name.strip_prefix("@opencode/ai/providers/")?)))
            });
            let Some(npm) = npm else { return Vec::new() };
            steps.push(Step::string(package.span, &npm));
        }
        steps.extend(
            [("package", "npm"), ("settings", "options")]
                .into_iter()
                .filter_map(|(from, to)| rename(entry.get(from), to)),
        );
        steps.extend(entry.members_of("models").filter_map(|(_, model)| rename(model.get("modelID"), "id")));
    }
    steps
}

/// 2.x's list as a 1.x table, if the table can keep the order.
fn as_table(list: &Node) -> Option<serde_json::Value> {
    let mut table = serde_json::Map::new();
    for rule in list.items() {
        let tool = Version::V1.tool(rule.text_of("action")?);
        if table.contains_key(tool) && table.keys().next_back()? != tool && table.keys().any(|name| name.contains('*'))
        {
            return None;
        }
        let rules = table.entry(tool).or_insert_with(|| json!({})).as_object_mut()?;
        rules.shift_remove(rule.text_of("resource")?);
        rules.insert(rule.text_of("resource")?.to_owned(), rule.text_of("effect")?.into());
    }
    for rules in table
        .values_mut()
        .filter(|rules| rules.as_object().is_some_and(|rules| rules.len() == 1 && rules.contains_key("*")))
    {
        *rules = rules["*"].take();
    }
    Some(table.into())
}

fn native_permissions(site: &Site) -> Finding {
    let (node, sources) = (site.node, &site.setup.sources);
    let finding =
        OTHER_VERSION.error(node.key, format!("{}: `permissions` is the 2.x spelling, and this is 1.x", site.effect()));
    let rename = site.parent().get("permission").is_none().then(|| Step::rename_key(sources, node, "permission"));
    if !node.is_array() {
        return finding.help("Rename it to `permission`.").fix(rename);
    }
    let table = as_table(node).filter(|_| sources.references_in(node.span).next().is_none());
    let steps = rename.zip(table).map(|(rename, table)| [rename, Step::replace(node.span, json::inline(&table))]);
    finding
        .help(r#"On 1.x write a table, such as `"permission": { "bash": { "git *": "allow" } }`, or upgrade to 2.x."#)
        .fix(steps.into_iter().flatten())
}

/// One note for each old key that still works.
pub fn deprecated(setup: &Setup, found: &mut Vec<Finding>) {
    let configs = || setup.config_documents().filter_map(|document| setup.sources[document.file].tree.as_ref());
    let markdown = setup
        .sources
        .iter()
        .filter(|(file, _)| setup.kind(*file) == FileKind::Agent)
        .filter_map(|(_, source)| source.tree.as_ref());
    let agents: Vec<&Node> =
        configs().flat_map(|root| root.members_of("agent").map(|(_, entry)| entry)).chain(markdown).collect();
    for (old, new, of_agents) in [
        ("tools", "permission", true),
        ("mode", "agent", false),
        ("autoshare", "share", false),
        ("maxSteps", "steps", true),
    ] {
        let mut uses = configs()
            .chain(agents.iter().copied().filter(|_| of_agents))
            .filter_map(|table| table.get(old))
            .filter(|value| value.as_str().is_none() && !value.is_array());
        if let Some(first) = uses.next() {
            let others = Some(uses.count())
                .filter(|more| *more > 0)
                .map(|more| format!(", here and in {}", crate::words::count(more, "other place")));
            found.push(
                DEPRECATED
                    .note(first.key, format!("`{old}` still works, but is deprecated{}", others.unwrap_or_default()))
                    .help(format!("Use `{new}`.")),
            );
        }
    }
}
