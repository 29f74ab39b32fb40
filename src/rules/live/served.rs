//! The models that a server offers, against those that the config declares.

use crate::opencode::Setup;
use crate::opencode::models::{Listing, Model};
use crate::probe::ollama::{self, GOOD_CONTEXT, LEAST_CONTEXT, Pulled};
use crate::probe::server::Server;
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity};
use crate::source::Span;
use crate::words;

lints! {
    NOT_SERVED = "model-not-served" in Provider: "The server does not have a declared model",
        "opencode lists it all the same, and the first prompt fails. To Ollama, a name without a tag means `:latest`.";
    UNDECLARED = "model-not-declared" in Provider: "The server has models that opencode does not list",
        "`ocdoctor add models` adds them.";
    NO_TOOLS = "model-without-tools" in Provider: "A model cannot call tools",
        "opencode sends its tools with every request, and Ollama refuses them for such a model.";
    SHORT_CONTEXT = "short-context" in Provider: "A model's context is too short for opencode, or is unknown",
        "opencode's first request takes 5,000 to 8,000 tokens, and Ollama silently cuts what does not fit. Without a \
         large GPU its default is 4,096. The server's own setting shows only while a model is loaded.";
    LIMIT_TOO_HIGH = "limit-above-context" in Provider: "`limit.context` is more than the server gives",
        "opencode then compacts too late, and Ollama drops the oldest messages without a word.";
}

pub fn unnamed(setup: &Setup, server: &Server) -> Option<Finding> {
    let count = words::count(server.ollama.as_ref()?.models.len(), "model");
    let is_found_anyway = setup.discovers("ollama") && server.url.port() == Some(crate::opencode::models::OLLAMA_PORT);
    (!is_found_anyway).then(|| {
        UNDECLARED
            .note(Span::NOWHERE, format!("Ollama is running with {count}, but no provider names it"))
            .help("Run `ocdoctor add models`.")
    })
}

pub fn check(setup: &Setup, server: &Server, id: &str, served: &[String], found: &mut Vec<Finding>) {
    let declared: Vec<Model> = setup.models_of(id).collect();
    let default = setup.default_model().filter(|model| model.provider == id);
    let listed = declared
        .iter()
        .filter(|model| setup.listing(id, model.key) == Listing::Listed)
        .map(|model| (model.key, model.served_as, model.entry.key, Some(model)));
    let discovered = default
        .iter()
        .filter(|chosen| setup.discovers(id) && declared.iter().all(|model| model.key != chosen.model))
        .map(|chosen| (chosen.model.as_str(), chosen.model.as_str(), chosen.span, None));
    let is_same =
        |one: &str, other: &str| if server.ollama.is_some() { ollama::same_model(one, other) } else { one == other };
    let mut named_as_near = Vec::new();
    for (key, name, place, model) in listed.chain(discovered).filter(|(_, name, ..)| !ollama::is_cloud(name)) {
        let is_chosen = default
            .as_ref()
            .map_or(declared.len() == 1 && super::server::is_chosen(setup, id), |chosen| chosen.model == key);
        let severity = if is_chosen { Severity::Error } else { Severity::Warning };
        // What a reference gave is never shown.
        let shown = model
            .and_then(|model| model.entry.get(setup.version.names().model_id))
            .map_or(name.to_owned(), |node| setup.sources.written(node));
        if !served.iter().any(|own| is_same(own, name)) {
            let stem =
                |name: &str| name.rsplit('/').next().unwrap_or(name).split(':').next().unwrap_or(name).to_lowercase();
            let near = served
                .iter()
                .map(String::as_str)
                .find(|own| stem(own) == stem(name))
                .or_else(|| words::nearest(name, served.iter().map(|own| own.trim_end_matches(":latest"))));
            named_as_near.extend(near);
            let pull = format!("`ollama pull {}`", setup.host.quoted(&shown));
            let help = match (near, &server.ollama) {
                (Some(near), Some(_)) => format!("`{near}` is there. Write that name, or run {pull}."),
                (None, Some(_)) => format!("Run {pull}."),
                (_, None) if served.is_empty() => "Load a model in the server.".to_owned(),
                (near, None) => format!(
                    "Write {}.",
                    words::codes(near.map_or(served.iter().map(String::as_str).collect(), |near| vec![near]), "or")
                ),
            };
            // llama.cpp serves its one model under any name.
            let severity = if server.ollama.is_none() && served.len() == 1 && served[0].ends_with(".gguf") {
                Severity::Note
            } else {
                severity
            };
            found.push(
                NOT_SERVED
                    .at(
                        severity,
                        place,
                        format!(
                            "`{shown}` is listed, but {}",
                            if server.ollama.is_some() {
                                "has not been pulled"
                            } else {
                                "the server has no model of that name"
                            }
                        ),
                    )
                    .help(help),
            );
        } else if let Some(pulled) = server
            .ollama
            .iter()
            .flat_map(|ollama| &ollama.models)
            .find(|pulled| is_same(&pulled.name, name) && !pulled.is_cloud)
        {
            found.extend(ability(setup, pulled, model, place, severity));
        }
    }
    let extra: Vec<_> = served
        .iter()
        .filter(|own| {
            !own.contains("embed")
                && server
                    .ollama
                    .iter()
                    .flat_map(|ollama| &ollama.models)
                    .all(|pulled| pulled.name != **own || pulled.may_work())
                && !named_as_near.iter().any(|near| is_same(near, own))
                && !declared.iter().any(|model| is_same(model.served_as, own))
        })
        .collect();
    if let Some(provider) = setup
        .provider(id)
        .filter(|_| !extra.is_empty() && !setup.discovers(id) && crate::opencode::models::is_local(&server.url))
    {
        found.push(
            UNDECLARED
                .note(
                    provider.entry.key,
                    format!("the server also has {}, which opencode does not list", words::codes(extra, "and")),
                )
                .help("Run `ocdoctor add models`."),
        );
    }
}

fn ability(setup: &Setup, pulled: &Pulled, model: Option<&Model>, place: Span, severity: Severity) -> Option<Finding> {
    let name = pulled.short_name();
    if pulled.can("tools") == Some(false) {
        let why =
            if pulled.can("completion") == Some(false) { "it is an embedding model" } else { "it cannot call tools" };
        return Some(
            NO_TOOLS
                .at(severity, place, format!("every prompt to `{name}` fails: {why}"))
                .help("Pick a model with the \"tools\" tag from https://ollama.com/search?c=tools."),
        );
    }
    let remedy = format!(
        "Run `ocdoctor init`, which creates and uses `{}` with {GOOD_CONTEXT} tokens. Or restart Ollama after `{}`.",
        pulled.variant_name(),
        setup.host.export_line("OLLAMA_CONTEXT_LENGTH", &GOOD_CONTEXT.to_string())
    );
    let Some(context) = pulled.context() else {
        let message = format!(
            "the context of `{name}` cannot be known until it is loaded, and Ollama's usual 4096 tokens are too few"
        );
        return (severity == Severity::Error).then(|| SHORT_CONTEXT.note(place, message).help(remedy));
    };
    if context < LEAST_CONTEXT {
        let is_cut = context <= LEAST_CONTEXT / 2;
        let effect = if is_cut {
            "Ollama silently cuts opencode's prompt"
        } else {
            "opencode's prompt leaves little room for your code"
        };
        let help = match (pulled.trained_context, pulled.num_ctx) {
            (Some(trained), _) if trained < LEAST_CONTEXT => {
                format!("It was trained for only {trained}, so pick another model.")
            }
            (_, Some(_)) => format!(
                "Its own `num_ctx` sets that. Run `ocdoctor init`, which creates and uses `{}`.",
                pulled.variant_name()
            ),
            _ => remedy,
        };
        return Some(
            SHORT_CONTEXT
                .at(
                    if is_cut { severity } else { Severity::Warning },
                    place,
                    format!("{effect}: `{name}` has a context of {context} tokens"),
                )
                .help(help),
        );
    }
    let limit = model?
        .entry
        .at(&["limit", "context"])
        .filter(|limit| limit.as_number().is_some_and(|limit| limit > context as f64))?;
    Some(
        LIMIT_TOO_HIGH
            .warning(
                limit.whole(),
                format!("long sessions lose their start: Ollama gives `{name}` only {context} tokens"),
            )
            .help(format!("Set `context` to {context}.")),
    )
}
