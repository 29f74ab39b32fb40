//! Keys that opencode does not know: misspelt, at the wrong depth, or from the other version.

use super::{Site, is_comment_key, syntax};
use crate::opencode::schema::Shape;
use crate::opencode::{Cause, Effect, FileKind, Version};
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity, Step};
use crate::source::{Node, Span};
use crate::words;

lints! {
    UNKNOWN_KEY = "unknown-key" in Config: "A key is misspelt or unknown",
        "Both versions pass over a key that they do not know, so `permision` or `baseUrl` silently does nothing. \
         In tables that take any key, such as model options, only a near miss of a known key is reported.";
    MISPLACED_KEY = "misplaced-key" in Config: "A right key stands at the wrong depth",
        "`baseURL` belongs in a provider's `options`, `models` beside them, and `bash` in `permission`. Anywhere \
         else the key is ignored. A closing brace in the wrong place has the same effect.";
}

/// Keys that mean the same in the two spellings.
const COUNTERPARTS: [(&str, &str); 9] = [
    ("options", "settings"),
    ("npm", "package"),
    ("id", "modelID"),
    ("prompt", "system"),
    ("disable", "disabled"),
    ("permission", "permissions"),
    ("subtask", "subagent"),
    ("maxSteps", "steps"),
    ("tool_call", "capabilities"),
];
/// What other programs call a key.
const ALIASES: [(&str, &str); 12] = [
    ("env", "environment"),
    ("url", "baseURL"),
    ("endpoint", "baseURL"),
    ("api_base", "baseURL"),
    ("default_model", "model"),
    ("defaultModel", "model"),
    ("rules", "instructions"),
    ("contextWindow", "context"),
    ("context_length", "context"),
    ("maxTokens", "output"),
    ("max_tokens", "output"),
    ("tools", "tool_call"),
];

/// The keys of a table. 2.x does not list the options that it hands to a provider's package.
fn known_keys(site: &Site, shape: Shape) -> Vec<&'static str> {
    let mut keys = shape.keys();
    match site.path()[..] {
        [_] if site.kind() == FileKind::Config => keys.extend(Shape::root(Version::V1).keys()),
        ["providers", _, "settings", _] => keys.extend(["apiKey", "baseURL"]),
        _ => {}
    }
    keys
}

pub fn finding(site: &Site) -> Option<Finding> {
    let Cause::UnknownKey(shape) = site.problem.cause else { return None };
    let (key, node, effect) = (site.key(), site.node, site.effect());
    let keys = known_keys(site, shape);
    if is_comment_key(key) || keys.contains(&key) || node.key == node.span {
        return None;
    }
    let is_open = site.problem.effect == Effect::Kept;
    let lost = syntax::lost_denies(Some(node));
    let rename = |to: &str| {
        let fits = shape.listed(to).is_none_or(|inner| inner.fits(node)) && site.parent().get(to).is_none();
        fits.then(|| Step::rename_key(&site.setup.sources, node, to))
    };
    let counterpart = COUNTERPARTS
        .iter()
        .flat_map(|&(one, two)| [(one, two), (two, one)])
        .find(|(written, own)| *written == key && keys.contains(own));
    if let Some((_, own)) = counterpart {
        let message = format!(
            "{effect}: that is the {} spelling, and this entry is read in the {} one",
            shape.version.other(),
            shape.version
        );
        return Some(
            super::versions::OTHER_VERSION
                .error(node.key, message)
                .help(format!("Write `{own}` here.{lost}"))
                .fix(rename(own)),
        );
    }
    if let Some(own) = [("enabled", "disabled"), ("disabled", "enabled"), ("enabled", "disable")]
        .iter()
        .find(|(written, own)| *written == key && keys.contains(own))
        .map(|pair| pair.1)
    {
        return switch(site, own);
    }
    let alias =
        ALIASES.iter().find(|(written, own)| *written == key && keys.contains(own) && !is_open).map(|(_, own)| *own);
    // In an open table, a word that merely resembles a key is as likely one of the provider's own options.
    let near = words::nearest(key, keys.iter().copied()).filter(|near| {
        !is_open || (site.parent().get(near).is_none() && shape.listed(near).is_none_or(|inner| inner.fits(node)))
    });
    if let Some(meant) = near.or(alias) {
        return Some(
            UNKNOWN_KEY
                .error(node.key, format!("{effect}: there is no such setting"))
                .label(format!("did you mean `{meant}`?"))
                .help(format!("Rename it to `{meant}`.{lost}"))
                .fix(rename(meant)),
        );
    }
    if let Some(home) = home(site, shape, is_open) {
        let free = site.root.at(&home.iter().map(String::as_str).collect::<Vec<_>>()).is_none();
        let finding = MISPLACED_KEY
            .error(node.key, format!("{effect}: `{key}` is at the wrong depth"))
            .help(format!("Move it to `{}`.{lost}", home.join(".")));
        return Some(finding.fix(free.then(|| Step::Rehome(node.whole(), home))));
    }
    let of_other_version = site.kind() == FileKind::Config
        && Shape::root(shape.version.other()).at(&site.path()[..site.path().len() - 1]).listed(key).is_some();
    Some(match (site.kind(), key) {
        (FileKind::Agent, "disallowedTools" | "permissionMode" | "allowed-tools" | "allowedTools")
        | (FileKind::Command, "allowed-tools" | "tools" | "permission") => (super::foreign::FOREIGN_SHAPE
            .warning(node.key, format!("`{key}` restricts nothing in opencode")))
        .help("Set `permission` on an agent. A command runs with the permissions of the agent that its `agent` names."),
        _ if is_open => return None,
        (FileKind::Config, _) if of_other_version => super::versions::OTHER_VERSION
            .error(node.key, format!("{effect}: only the {} spelling has this setting", shape.version.other()))
            .help("Remove it."),
        (FileKind::Config, _) => {
            let severity = if matches!(key, "description" | "name" | "version" | "notes" | "$id") {
                Severity::Note
            } else {
                Severity::Error
            };
            let choices = if keys.len() <= 7 {
                format!(" The keys here are {}.", words::codes(&keys, "and"))
            } else {
                String::new()
            };
            UNKNOWN_KEY
                .at(severity, node.key, format!("{effect}: there is no such setting"))
                .help(format!("Remove it.{choices}{lost}"))
        }
        // Front matter is often shared with other tools.
        _ => return None,
    })
}

/// `enabled` where only `disabled` counts, or the reverse.
fn switch(site: &Site, own: &str) -> Option<Finding> {
    let (key, node) = (site.key(), site.node);
    let value = node.as_bool()?;
    let meant_off = value == (key == "disabled");
    let step = [Step::rename_key(&site.setup.sources, node, own), Step::replace(node.span, (!value).to_string())];
    let name = site.path().iter().nth_back(1).map_or_else(|| "this agent".to_owned(), |name| format!("`{name}`"));
    let finding = match meant_off && site.parent().flag_of(own) != Some(!value) {
        true => {
            crate::rules::mcp::STILL_ON.error(node.whole(), format!("{name} stays on: opencode ignores `{key}` here"))
        }
        false => UNKNOWN_KEY.note(node.whole(), format!("{}, which changes nothing", site.effect())),
    };
    Some(
        finding
            .help(format!("Write `\"{own}\": {}`.", !value))
            .fix(step.into_iter().filter(|_| site.parent().get(own).is_none() && meant_off)),
    )
}

/// The one path, a level up or down, at which this key and its value fit.
fn home(site: &Site, shape: Shape, is_open: bool) -> Option<Vec<String>> {
    let (key, path) = (site.key(), site.path());
    let table = &path[..path.len() - 1];
    let takes = |inner: Shape| inner.listed(key).is_some_and(|own| own.fits(site.node));
    let inner_shape = |inner: &str| {
        if inner == "settings" {
            Shape::root(Version::V1).at(&["provider", "*", "options"])
        } else {
            shape.at(&[inner])
        }
    };
    let below = known_keys(site, shape)
        .into_iter()
        .filter(|inner| !matches!(*inner, "agent" | "mode" | "cost" | "modalities" | "provider"));
    let below = below.filter(|inner| {
        takes(inner_shape(inner))
            || (table.is_empty() && *inner == "permission" && takes(Shape::root(Version::V1).at(&[inner])))
    });
    let mut homes: Vec<Vec<&str>> =
        below.collect::<indexmap::IndexSet<_>>().into_iter().map(|inner| [table, &[inner]].concat()).collect();
    if site.kind() == FileKind::Config && (!is_open || matches!(key, "models" | "npm" | "package")) {
        homes.extend(
            (0..table.len())
                .rev()
                .map(|depth| table[..depth].to_vec())
                .find(|above| takes(Shape::root(shape.version).at(above))),
        );
    }
    let [home] = &homes[..] else { return None };
    Some(home.iter().chain([&key]).map(|&step| step.to_owned()).collect())
}

/// A top-level setting inside a table of named entries, where a closing brace came too late.
pub fn misplaced_section(site: &Site) -> Option<(Span, Finding)> {
    let [table @ ("provider" | "providers" | "mcp" | "agent" | "agents" | "command"), name, ..] = site.path()[..]
    else {
        return None;
    };
    let entry: &Node = site.at_depth(2);
    let root = Shape::root(Version::V1);
    let is_section = root.listed(name).is_some_and(|own| own.fits(entry))
        && entry.members().all(|(key, _)| root.at(&[table, "*"]).listed(key).is_none());
    is_section.then(|| {
        let effect =
            if site.problem.effect == Effect::Fatal { site.effect() } else { format!("`{name}` has no effect") };
        let finding =
            (MISPLACED_KEY.error(entry.key, format!("{effect}: `{name}` stands inside `{table}`"))).help(format!(
                "Move it to the top level. The `}}` that closes `{table}` may belong above it.{}",
                syntax::lost_denies(Some(entry))
            ));
        (
            entry.span,
            finding.fix(site.root.get(name).is_none().then(|| Step::Rehome(entry.whole(), vec![name.to_owned()]))),
        )
    })
}
