//! A 1.x `provider` block as 2.x translates it.

use super::normalise::{Normaliser, native_entry};
use super::shape;
use crate::opencode::models::compatible_package;
use crate::opencode::schema::Decoder;
use crate::opencode::{Cause, Effect, Version, v1};
use crate::source::{Node, Object, Value};

const VERTEX_ANTHROPIC: &str = "google-vertex-anthropic";
/// The options that stay settings for the OpenAI-compatible package. The others go into the request's body.
const COMPATIBLE_SETTINGS: [&str; 13] = [
    "apiKey",
    "baseURL",
    "body",
    "chunkTimeout",
    "disabled",
    "extraBody",
    "headers",
    "headerTimeout",
    "reasoningEffort",
    "strictJsonSchema",
    "textVerbosity",
    "timeout",
    "user",
];

pub(super) fn current_id(id: &str) -> &str {
    match id {
        "azure-cognitive-services" => "azure",
        VERTEX_ANTHROPIC => "google-vertex",
        other => other,
    }
}

pub(super) fn normalise(file: &mut Normaliser) {
    let legacy = file.table("provider", v1::shape).map(|table| {
        let valid = table.table(table.members().map(|(id, entry)| (id, provider(id, entry, file.decoder))));
        let superseded = |id: &str| current_id(id) != id && valid.get(current_id(id)).is_some();
        valid.table(valid.members().map(|(id, entry)| (current_id(id), (!superseded(id)).then(|| entry.clone()))))
    });
    file.add_entries("providers", legacy, |entry, _| Some(entry.clone()));
    let native = file.table("providers", shape);
    file.add_entries("providers", native, |entry, decoder| native_entry("providers", entry, decoder));
}

fn package(npm: &Node) -> Node {
    let name = npm.as_str().unwrap_or_default();
    if name.starts_with("@opencode/ai/") { npm.clone() } else { npm.with(format!("aisdk:{name}").as_str()) }
}

/// An empty address or package, as an unset `{env:}` gives, counts as absent.
fn given(text: Option<&Node>) -> Option<&Node> {
    text.filter(|text| text.as_str() != Some(""))
}

fn filled(table: Node) -> Option<Node> {
    Some(table).filter(|table| !table.is_empty())
}

/// Whether the options meet the three demands that 2.x adds to 1.x's.
fn has_valid_options(entry: &Node, decoder: &mut Decoder) -> bool {
    let demands = [
        ("headers", ["providers", "*", "headers"]),
        ("body", ["providers", "*", "body"]),
        ("chunkTimeout", ["mcp", "timeout", "startup"]),
    ];
    demands.iter().all(|(key, path)| {
        entry
            .at(&["options", key])
            .is_none_or(|option| decoder.take_or(shape(path), option, Effect::Dropped(entry.span)).is_some())
    })
}

/// 1.x takes any value for these options, and one that does not fit stops 2.x.
fn insist_on_settings(settings: Option<&Node>, path: &[&str], decoder: &mut Decoder) {
    for key in ["cache", "compaction", "transport", "encoding"] {
        if let Some(setting) = settings.and_then(|settings| settings.get(key)) {
            decoder.insist(shape(path).at(&[key]), setting);
        }
    }
}

fn provider(id: &str, entry: &Node, decoder: &mut Decoder) -> Option<Node> {
    // 2.x does not know this key, so no value of it is invalid.
    let mut known = entry.clone();
    for (key, _) in entry.members_of("models").filter(|(_, model)| model.get("reasoning_options").is_some()) {
        decoder.ignore(known.remove_at(&["models", key, "reasoning_options"]).as_ref(), Cause::Unsupported);
    }
    let entry = decoder.take(v1::shape(&["provider", id]), &known).filter(|entry| has_valid_options(entry, decoder))?;
    for key in ["id", "whitelist", "blacklist"] {
        decoder.ignore(entry.get(key), Cause::Unsupported);
    }
    let mut settings = entry.get("options").cloned();
    let [headers, body, cache_key] = ["headers", "body", "setCacheKey"].map(|key| settings.as_mut()?.remove(key));
    if let Some(api) = given(entry.get("api")) {
        let settings = settings.get_or_insert_with(|| api.with(Object::default()));
        let address = decoder.prefer(Some(api.clone()), settings.get("baseURL").cloned());
        address.into_iter().for_each(|address| settings.set("baseURL", address));
    }
    insist_on_settings(settings.as_ref(), &["providers", id, "settings"], decoder);
    let mut npm = given(entry.get("npm")).cloned();
    let handed_down =
        (id == VERTEX_ANTHROPIC).then(|| npm.take().unwrap_or_else(|| entry.with("@ai-sdk/google-vertex/anthropic")));
    let models = entry.get("models").map(|models| {
        models.table(
            models.members().map(|(key, entry)| (key, Some(model(entry, npm.as_ref(), handed_down.as_ref(), decoder)))),
        )
    });
    Some(entry.table([
        ("name", entry.get("name").cloned()),
        ("env", entry.get("env").cloned()),
        ("package", npm.as_ref().map(package)),
        ("compatibility", cache_key.map(|flag| flag.table([("supportsPromptCacheKey", Some(flag.clone()))]))),
        ("settings", settings),
        ("headers", headers),
        ("body", body),
        ("models", models),
    ]))
}

/// Options as settings, and as what goes into the request's body.
fn split(options: &Node, compatible: bool) -> [(&'static str, Option<Node>); 2] {
    let part = |settings: bool| {
        options.table(
            options
                .members()
                .map(|(key, value)| (key, (COMPATIBLE_SETTINGS.contains(&key) == settings).then(|| value.clone()))),
        )
    };
    if compatible {
        [("settings", Some(part(true))), ("body", filled(part(false)))]
    } else {
        [("settings", Some(options.clone())), ("body", None)]
    }
}

/// Takes `blockBinding: false` out of the options.
fn block_binding(options: &mut Node) -> Option<Node> {
    ["thinking", "reasoningConfig"].into_iter().fold(None, |found, key| {
        if options.at(&[key, "blockBinding"]).and_then(Node::as_bool) != Some(false) {
            return found;
        }
        let flag = options.remove_at(&[key, "blockBinding"]);
        if options.get(key).is_some_and(Node::is_empty) {
            options.remove(key);
        }
        flag
    })
}

fn cost(written: &Node, tier: Option<Node>) -> Node {
    let cache =
        written.table([("read", written.get("cache_read").cloned()), ("write", written.get("cache_write").cloned())]);
    written.table([
        ("tier", tier),
        ("input", written.get("input").cloned()),
        ("output", written.get("output").cloned()),
        ("cache", Some(cache)),
    ])
}

fn model(entry: &Node, npm: Option<&Node>, handed_down: Option<&Node>, decoder: &mut Decoder) -> Node {
    let deprecated = entry.get("status").filter(|status| status.as_str() == Some("deprecated"));
    let lost = ["release_date", "attachment", "reasoning", "temperature", "experimental"].map(|key| entry.get(key));
    let plain_switch = entry.get("interleaved").filter(|interleaved| interleaved.as_bool().is_some());
    for setting in lost.into_iter().chain([entry.get("status").filter(|_| deprecated.is_none()), plain_switch]) {
        decoder.ignore(setting, Cause::Unsupported);
    }
    let own_npm = given(entry.at(&["provider", "npm"])).or(handed_down);
    let compatible = own_npm.or(npm).and_then(Node::as_str) == Some(compatible_package(Version::V1));
    let mut options = entry.get("options").cloned();
    let binding = options.as_mut().and_then(block_binding);
    let [(_, mut settings), body] =
        options.as_ref().map_or([("settings", None), ("body", None)], |options| split(options, compatible));
    if let Some(api) = given(entry.at(&["provider", "api"])) {
        settings.get_or_insert_with(|| api.with(Object::default())).set("baseURL", api.clone());
    }
    insist_on_settings(settings.as_ref(), &["providers", "*", "models", "*", "settings"], decoder);

    let field = entry
        .get("interleaved")
        .map(|interleaved| interleaved.get("field").unwrap_or(interleaved))
        .filter(|field| field.as_str().is_some());
    let made = |origin: &Node, json| Node::from_json(&json, origin.span);
    let capabilities =
        entry.get("tool_call").or(entry.get("modalities").filter(|kinds| !kinds.is_empty())).map(|origin| {
            let modality =
                |key, usual| Some(entry.at(&["modalities", key]).cloned().unwrap_or_else(|| made(origin, usual)));
            origin.table([
                ("tools", Some(entry.get("tool_call").cloned().unwrap_or_else(|| origin.with(true)))),
                ("input", modality("input", serde_json::json!(["text", "image"]))),
                ("output", modality("output", serde_json::json!(["text"]))),
            ])
        });
    let variants = entry.get("variants").map(|variants| {
        let items = variants.members().map(|(id, options)| {
            options.table([("id", Some(Node::new(id, options.key)))].into_iter().chain(split(options, compatible)))
        });
        variants.with(items.collect::<Vec<_>>())
    });
    let costs = entry.get("cost").map(|base| {
        let long = base
            .get("context_over_200k")
            .map(|long| cost(long, Some(made(long, serde_json::json!({"type": "context", "size": 200_000})))));
        base.with(std::iter::once(cost(base, None)).chain(long).collect::<Vec<_>>())
    });
    let whole =
        |limit: &Node| limit.as_number().map_or(limit.clone(), |number| limit.with(Value::Number(number.trunc())));
    entry.table([
        ("modelID", entry.get("id").cloned()),
        ("name", entry.get("name").cloned()),
        ("family", entry.get("family").cloned()),
        (
            "compatibility",
            filled(
                field
                    .or(binding.as_ref())
                    .unwrap_or(entry)
                    .table([("reasoningField", field.cloned()), ("supportsThinkingBlockBinding", binding.clone())]),
            ),
        ),
        ("package", own_npm.map(package)),
        ("settings", settings),
        ("headers", entry.get("headers").cloned()),
        body,
        ("capabilities", capabilities),
        ("variants", variants),
        ("cost", costs),
        ("disabled", deprecated.map(|status| status.with(true))),
        (
            "limit",
            entry.get("limit").map(|limit| limit.table(limit.members().map(|(key, value)| (key, Some(whole(value)))))),
        ),
    ])
}
