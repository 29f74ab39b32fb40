//! Values of the wrong type or form.

use serde_json::json;

use super::{Site, syntax};
use crate::opencode::schema::Shape;
use crate::opencode::{Action, Cause, Effect, FileKind};
use crate::rules::finding::lints;
use crate::rules::{Finding, Step, models};
use crate::source::{Node, Value, json};
use crate::words;

lints! {
    INVALID_VALUE = "invalid-value" in Config: "A setting has a value that opencode refuses",
        "One bad value in any file keeps 1.x from starting. 2.x drops the value, often together with the whole \
         provider, agent or server that holds it, and says so only in its log.";
    MISSING_KEY = "missing-key" in Config: "An entry lacks a key that it must have",
        "A command needs `template`, an MCP server `type` with `command` or `url`, and a model's `limit` both \
         `context` and `output`. 1.x does not start without it, and 2.x drops the entry.";
}

const COLORS: [(&str, &str); 10] = [
    ("red", "#e5484d"),
    ("blue", "#3e63dd"),
    ("green", "#30a46c"),
    ("yellow", "#f5d90a"),
    ("purple", "#8e4ec6"),
    ("orange", "#f76b15"),
    ("pink", "#d6409f"),
    ("cyan", "#00a2c7"),
    ("magenta", "#ab4aba"),
    ("gray", "#8d8d8d"),
];
/// What people write for a choice, and the choice that it can only mean.
const SYNONYMS: [(&str, &str); 16] = [
    ("block", "deny"),
    ("blocked", "deny"),
    ("denied", "deny"),
    ("never", "deny"),
    ("reject", "deny"),
    ("forbid", "deny"),
    ("disallow", "deny"),
    ("false", "deny"),
    ("allowed", "allow"),
    ("always", "allow"),
    ("true", "allow"),
    ("prompt", "ask"),
    ("confirm", "ask"),
    ("false", "disabled"),
    ("off", "disabled"),
    ("main", "primary"),
];

pub fn finding(site: &Site) -> Option<Finding> {
    let (effect, node) = (site.effect(), site.node);
    let lost = match site.problem.effect {
        Effect::Dropped(span) => syntax::lost_denies(site.setup.sources.way_to(span).last().map(|step| step.1)),
        _ => String::new(),
    };
    Some(match &site.problem.cause {
        Cause::Mismatch(_) if site.path().is_empty() => INVALID_VALUE
            .error(node.span, format!("{effect}: it holds {}, not a `{{ }}` table of settings", kind_of(node)))
            .help("Put the settings between `{` and `}`."),
        Cause::Mismatch(_) if site.key() == "model" && node.as_str().is_some_and(|text| !text.contains('/')) => {
            models::without_provider(site.setup, node, &effect)
        }
        Cause::Mismatch(shape) => {
            let name = if site.parent().is_array() {
                format!("each item of `{}`", site.path().iter().nth_back(1).unwrap_or(&""))
            } else {
                format!("`{}`", site.key())
            };
            let message = format!("{effect}: {name} must be {}, not {}", expected(*shape), described(site, node));
            let (help, fix) = match meant(site, *shape) {
                Some(text) => (
                    format!("Write `{text}`."),
                    Some(Step::replace(
                        node.span,
                        if node.span == node.key { format!("{}: {text}", site.key()) } else { text },
                    )),
                ),
                None => (advice(site, *shape).to_owned(), None),
            };
            // An empty YAML value has no text of its own to replace.
            INVALID_VALUE
                .error(node.span, message)
                .help(help + &lost)
                .fix(fix.filter(|_| node.span != node.key || site.parent().is_array()))
        }
        Cause::MissingKey(key, shape) => {
            let near =
                words::nearest(key, node.members().map(|(own, _)| own).filter(|own| shape.listed(own).is_none()))
                    .or_else(|| (*key == "template").then(|| node.get("prompt").map(|_| "prompt"))?);
            let finding = MISSING_KEY.error(node.key, format!("{effect}: `{}` has no `{key}`", site.key()));
            match (near.and_then(|near| Some((near, node.get(near)?))), *key, node.get("context").and_then(Node::as_number)) {
                (Some((near, member)), ..) => finding.help(format!("Rename `{near}` to `{key}`.")).fix([Step::rename_key(&site.setup.sources, member, key)]),
                (None, "output", Some(context)) => {
                    let output = crate::opencode::models::output_limit(context as u64);
                    let path = [&site.path()[..], &["output"]].concat();
                    finding.help(format!("Add `\"output\": {output}`, the most tokens in one reply.")).fix([Step::set(node.span.file, &path, output)])
                }
                (None, "type", _) => finding.help(r#"Write the whole server here: `"type": "local"` with a `command`, or `"type": "remote"` with a `url`."#),
                _ => finding.help(format!("Add `{key}` with {}.{lost}", expected(shape.at(&[key])))),
            }
        }
        Cause::NoDuration => INVALID_VALUE
            .error(node.span, format!("{effect}: this is no duration"))
            .help("Write a number and a unit, such as `\"5 minutes\"`."),
        Cause::ModelWithoutProvider => models::without_provider(site.setup, node, &effect),
        Cause::LspWithoutExtensions => MISSING_KEY
            .error(node.key, format!("{effect}: a language server of your own needs `extensions`"))
            .help(r#"Add the file endings that it serves, such as `"extensions": [".ml"]`."#),
        _ => return None,
    })
}

fn kind_of(node: &Node) -> &'static str {
    match node.value {
        Value::Null => "null",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Date(_) => "a date",
        Value::Array(_) => "a list",
        Value::Object(_) => "a table",
    }
}

fn described(site: &Site, node: &Node) -> String {
    let written = site.setup.sources.text(node.span);
    match node.value {
        Value::Null if site.kind() != FileKind::Config => "empty".to_owned(),
        Value::Bool(_) | Value::Number(_) | Value::String(_)
            if written.len() <= 24 && !crate::source::secret::names_a_secret(site.key()) =>
        {
            format!("`{written}`")
        }
        _ => kind_of(node).to_owned(),
    }
}

pub fn expected(shape: Shape) -> String {
    let each = shape.branches().into_iter().flat_map(|branch| match (branch.kind(), branch.least()) {
        _ if !branch.choices().is_empty() => branch
            .choices()
            .iter()
            .map(|choice| format!("`{}`", choice.as_str().map_or_else(|| choice.to_string(), str::to_owned)))
            .collect(),
        (Some("string"), _) if branch.pattern().is_some_and(|pattern| pattern.contains("a-f")) => {
            vec!["a colour such as `\"#3e63dd\"`".to_owned()]
        }
        (Some("string"), _) if branch.pattern().is_some_and(|pattern| pattern.contains('/')) => {
            vec!["`provider/model`".to_owned()]
        }
        (Some("integer"), Some(least)) => vec![format!("a whole number from {least}")],
        (kind, _) => {
            let kinds = [
                ("string", "text"),
                ("integer", "a whole number"),
                ("number", "a number"),
                ("boolean", "true or false"),
                ("array", "a list"),
                ("object", "a table"),
            ];
            kinds.iter().filter(|(name, _)| Some(*name) == kind).map(|(_, said)| (*said).to_owned()).collect()
        }
    });
    words::joined(each.collect::<indexmap::IndexSet<_>>(), "or")
}

/// The JSON that the writer can only have meant, if it fits.
fn meant(site: &Site, shape: Shape) -> Option<String> {
    let (node, sources) = (site.node, &site.setup.sources);
    if sources.references_in(node.span).next().is_some() || node.is_object() {
        return None;
    }
    let word = sources.written(node).to_lowercase();
    let choices: Vec<&str> =
        shape.branches().iter().flat_map(|branch| branch.choices()).filter_map(|choice| choice.as_str()).collect();
    let synonyms = SYNONYMS
        .iter()
        .filter(|(written, _)| *written == word)
        .map(|(_, choice)| *choice)
        .filter(|choice| choices.contains(choice));
    let colors = COLORS.iter().filter(|(name, _)| site.key() == "color" && *name == word).map(|(_, code)| *code);
    let mut candidates: Vec<_> = synonyms
        .chain(colors)
        .chain(words::nearest(&sources.written(node), choices.iter().copied()))
        .map(|text| json!(text))
        .collect();
    match &node.value {
        Value::String(text) => {
            candidates.extend(
                serde_json::from_str::<serde_json::Value>(&word)
                    .ok()
                    .filter(|plain| plain.is_number() || plain.is_boolean()),
            );
            candidates.extend((site.key() != "command").then(|| json!([text.as_str()])));
        }
        Value::Number(_) | Value::Date(_) | Value::Bool(_) if choices.is_empty() => {
            candidates.push(json!(sources.text(node.span)))
        }
        Value::Array(items) if site.key() == "models" => {
            candidates.extend(
                items
                    .iter()
                    .map(|item| Some((item.as_str()?.to_owned(), json!({}))))
                    .collect::<Option<serde_json::Map<_, _>>>()
                    .map(Into::into),
            );
        }
        _ => {}
    }
    candidates
        .into_iter()
        .find(|candidate| shape.fits(&Node::from_json(candidate, node.span)))
        .map(|candidate| json::inline(&candidate))
}

fn advice(site: &Site, shape: Shape) -> &'static str {
    let is_action = shape
        .branches()
        .iter()
        .any(|branch| branch.choices().first().and_then(|choice| choice.as_str()).and_then(Action::parse).is_some());
    match site.node.value {
        Value::Null if site.key() == "color" => "Put the colour in quotes: an unquoted `#` starts a comment.",
        Value::Null => "Give it a value, or remove the key. `null` does not unset anything.",
        Value::Object(_) if is_action => "This tool takes no patterns on this version. Give it one action.",
        _ if site.key() == "models" => r#"Write each model as a key, such as `"models": { "qwen3:8b": {} }`."#,
        _ if is_action => "Write `allow`, `ask` or `deny`.",
        _ => "Correct the value, or remove the key.",
    }
}
