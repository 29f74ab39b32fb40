//! Providers and models that are not listed, and listed ones that cannot work.

use super::finding::lints;
use super::{Finding, Severity, Step};
use crate::opencode::credentials::Credential;
use crate::opencode::models::{HOSTED, Listing, Model, ModelRef, Provider, Reason, output_limit};
use crate::opencode::{Effect, Setup, Version};
use crate::source::{Node, Span, Splice};
use crate::words;

lints! {
    PROVIDER_OFF = "provider-not-enabled" in Provider: "A declared provider is ruled out",
        "With `enabled_providers`, every provider that it does not name is off. On 2.x the global file's list outranks the project's.";
    NO_MODELS = "provider-without-models" in Provider: "A provider lists no models",
        "opencode does not ask a server what it offers, apart from 2.x for `ollama`, `lmstudio` and `vllm`. Name each \
         model under `models`, or run `ocdoctor add models`.";
    HIDDEN_MODEL = "hidden-model" in Provider: "A declared model is not listed",
        "A `whitelist` or `blacklist` takes exact model keys, with no wildcard and no provider in front. A model that \
         is `deprecated`, or on 1.x `alpha`, is left out too.";
    UNUSABLE_MODEL = "unusable-model" in Provider: "The default, small, agent or command model is not listed",
        "1.x then fails each prompt with \"Unexpected server error\". 2.x silently takes another model, which may be a hosted one.";
    MODEL_WITHOUT_PROVIDER = "model-without-provider" in Provider: "A model is not written as `provider/model`",
        "A bare name such as `sonnet` or `qwen3:8b` matches nothing. Put the provider's id in front.";
    PROVIDER_ADDRESS = "provider-address" in Provider: "A provider's address cannot work",
        "`baseURL` is what comes before `/chat/completions`. For Ollama and LM Studio it ends in `/v1`.";
    PROVIDER_PACKAGE = "provider-package" in Provider: "A provider of your own names no package",
        "1.x assumes `@ai-sdk/openai-compatible`. 2.x lists the models and then fails with \"Unsupported package\".";
    NO_CREDENTIAL = "no-credential" in Provider: "The chosen provider has no key",
        "A key comes from the provider's variable, from `opencode auth login`, or from `apiKey`. `.env` files are \
         not read, and 2.x does not read the `auth.json` of 1.x once it has its own database.";
    HOSTED_FALLBACK = "hosted-fallback" in Provider: "2.x sends your code to a hosted model although the provider is local",
        "Without a usable `model`, 2.x picks the newest listed model, which is one of opencode's free hosted ones. Set `model`.";
    ENDLESS_COMPACTION = "endless-compaction" in Provider: "A `limit` makes 1.x compact after every reply",
        "1.x reserves `limit.output`, up to 32,000 tokens, out of `limit.context`. If nothing is left it summarises without end.";
    NUM_CTX = "num-ctx" in Provider: "`num_ctx` in the config does nothing",
        "Ollama ignores it on the `/v1` interface that opencode uses. Create a model with that context, or start \
         the server with `OLLAMA_CONTEXT_LENGTH`.";
}

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    // What is missing may be in the part that opencode could not read, which has a finding already.
    let lost_provider = setup.problems.iter().any(|problem| {
        let top = || setup.sources.way_to(problem.span).first().map(|step| step.0.clone()).unwrap_or_default();
        let cuts_deep = !matches!(problem.effect, Effect::Kept)
            && (problem.effect != Effect::Ignored || setup.sources.way_to(problem.span).len() <= 3);
        (cuts_deep || setup.sources.text(problem.span).starts_with('{')) && strsim::levenshtein(&top(), "provider") <= 2
    });
    let is_whole = !lost_provider
        && setup.unread_files().next().is_none()
        && !found.iter().any(|finding| finding.is_cause_of_others && finding.lint.id == "unread-file");
    let default = setup.default_model();
    for provider in setup.providers() {
        let is_default = default.as_ref().is_some_and(|model| model.provider == provider.id);
        match setup.provider_ban(provider.id) {
            Some(ban) if !is_default => found.push(banned(setup, provider, ban)),
            Some(_) => {}
            None => {
                let is_damaged = found
                    .iter()
                    .any(|finding| finding.severity == Severity::Error && provider.entry.span.contains(finding.span()));
                found.extend((is_whole && !is_damaged).then(|| incomplete(setup, provider, is_default)).flatten());
                found.extend(address(setup, provider));
                found.extend(provider.setting("num_ctx").map(num_ctx));
                provider.models().for_each(|model| declared(setup, provider, model, found));
            }
        }
    }
    let uses =
        default.iter().map(|model| ("the default model".to_owned(), model.clone())).chain(setup.other_model_uses());
    let mut reported: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
    for (user, model) in uses.filter(|(_, model)| !setup.sources.is_uncertain(model.span)) {
        match reported.get(&model.id()) {
            Some(&first) if !model.provider.is_empty() => {
                found[first].related.push((model.span.into(), format!("{user} needs it too")))
            }
            _ => {
                let finding = unusable(setup, &user, &model, Some(&model) == default.as_ref())
                    .filter(|_| is_whole || model.provider.is_empty());
                reported.extend(finding.is_some().then(|| (model.id(), found.len())));
                found.extend(finding);
            }
        }
    }
    let has_model_key = setup
        .config_documents()
        .any(|document| setup.sources[document.file].tree.as_ref().is_some_and(|root| root.get("model").is_some()));
    found.extend((is_whole && !has_model_key).then(|| hosted_fallback(setup)).flatten());
}

fn listed_ids(setup: &Setup) -> Vec<(String, String)> {
    setup
        .declared_models()
        .filter(|(.., listing)| *listing == Listing::Listed)
        .map(|(provider, model, _)| (provider.id.to_owned(), model.key.to_owned()))
        .collect()
}

fn banned(setup: &Setup, provider: Provider, ban: Span) -> Finding {
    let by_omission = setup.sources.way_to(ban).first().is_some_and(|(key, _)| key == "enabled_providers");
    let severity = if by_omission && ban.file == provider.entry.key.file && provider.models().next().is_some() {
        Severity::Warning
    } else {
        Severity::Note
    };
    let message =
        format!("no model of `{}` is listed: {}", provider.id, Reason::NotAllowed(ban).describe(setup, provider.id));
    let help = if by_omission {
        format!("Add \"{}\" to `enabled_providers`, or remove the provider.", provider.id)
    } else {
        "Take it out of there if you want to use it.".to_owned()
    };
    PROVIDER_OFF.at(severity, provider.entry.key, message).related(ban, "rules it out").help(help)
}

/// What a provider lacks before any of its models can answer.
fn incomplete(setup: &Setup, provider: Provider, is_default: bool) -> Option<Finding> {
    let (id, place, names) = (provider.id, provider.entry.key, setup.version.names());
    if !setup.is_complete() || setup.discovers(id) || !setup.plugins().is_empty() {
        return None;
    }
    if setup.known_provider(id).is_some() {
        let Credential::Missing(hint) = setup.credential(id) else { return None };
        let has_own_way =
            provider.address().is_some() || provider.headers().is_some() || matches!(id, HOSTED | "lmstudio");
        let reason = Reason::NoCredential(hint);
        let severity = if is_default { Severity::Error } else { Severity::Note };
        return (!has_own_way).then(|| {
            NO_CREDENTIAL
                .at(
                    severity,
                    place,
                    format!("the models of `{id}` are listed, but cannot answer: {}", reason.describe(setup, id)),
                )
                .help(remedy(setup, id, "", &reason))
        });
    }
    let own = |key: &str| provider.models().any(|model| model.entry.get(key).or(model.entry.get("provider")).is_some());
    if provider.models().next().is_none() {
        let near = words::nearest(id, setup.known_provider_ids())
            .map(|near| format!(" If you meant the built-in `{near}`, correct its id."));
        let finding = NO_MODELS.warning(place, format!("`{id}` does not appear in opencode: it declares no `models`"));
        return (!is_default).then(|| {
            finding.help(format!(
                "Add `\"models\": {{ \"NAME\": {{}} }}`, or run `ocdoctor add models`.{}",
                near.unwrap_or_default()
            ))
        });
    }
    if setup.version == Version::V2
        && provider.package().is_none()
        && !own("package")
        && provider.entry.get("canonical").is_none()
    {
        let way = setup.sources.way_to(provider.entry.span);
        let (key, package) = if way.first().is_some_and(|(table, _)| table == "provider") {
            ("npm", "@ai-sdk/openai-compatible")
        } else {
            ("package", "@opencode/ai/providers/openai-compatible")
        };
        let fix = way.first().map(|(table, _)| Step::set(place.file, &[table, id, key], package));
        return Some(
            PROVIDER_PACKAGE
                .error(place, format!("the models of `{id}` are listed, but 2.x cannot call them without a package"))
                .help(format!("Add `\"{key}\": \"{package}\"`."))
                .fix(fix),
        );
    }
    let lacks_address = provider.address().is_none()
        && !own("settings")
        && provider.package().is_none_or(|package| package.ends_with("openai-compatible"))
        && provider.entry.get("canonical").is_none();
    lacks_address.then(|| {
        PROVIDER_ADDRESS
            .error(place, format!("the models of `{id}` are listed, but it has no address"))
            .help(format!("Add `baseURL` to its `{}`.", names.settings))
    })
}

fn address(setup: &Setup, provider: Provider) -> Option<Finding> {
    let node = provider.address().filter(|node| !setup.sources.is_uncertain(node.span))?;
    let text = node.as_str().filter(|text| !text.contains('$') && !text.is_empty())?;
    let written = setup.sources.written(node);
    let Some(url) = provider.url() else {
        let with_scheme = format!("http://{}", written.trim());
        let fix = (!text.contains("://")
            && url::Url::parse(&with_scheme).is_ok_and(|url| crate::opencode::models::is_local(&url)))
        .then(|| Step::string(node.span, &with_scheme));
        return Some(
            PROVIDER_ADDRESS
                .error(node.span, format!("no request reaches `{}`: its address is no URL", provider.id))
                .help("Start it with `http://` or `https://`.")
                .fix(fix),
        );
    };
    let path = url.path().trim_end_matches('/');
    let is_known_server = provider.looks_like_ollama() || url.port() == Some(1234);
    let wrong_end = ["/v1/chat/completions", "/v1/v1", "/api/v1", "/api/chat", "/api/generate", "/api", ""]
        .into_iter()
        .find(|end| path == *end && is_known_server);
    let (end, right) = wrong_end
        .map(|end| (end, "/v1"))
        .or_else(|| path.ends_with("/chat/completions").then_some(("/chat/completions", "")))?;
    let meant = written
        .trim_end_matches('/')
        .strip_suffix(end)
        .map(|start| format!("{start}{right}"))
        .filter(|_| provider.speaks_openai())?;
    let why =
        if right.is_empty() { "opencode adds `/chat/completions` itself" } else { "its address must end in `/v1`" };
    Some(
        PROVIDER_ADDRESS
            .error(node.span, format!("every request to `{}` gets 404: {why}", provider.id))
            .help(format!("Write `{meant}`."))
            .fix([Step::string(node.span, &meant)]),
    )
}

fn num_ctx(node: &Node) -> Finding {
    (NUM_CTX.warning(node.whole(), "`num_ctx` does nothing here: Ollama ignores it in the requests that opencode sends"))
        .help("Start Ollama with `OLLAMA_CONTEXT_LENGTH=32768`, or let `ocdoctor init` create a variant of the model with that context.")
}

fn declared(setup: &Setup, provider: Provider, model: Model, found: &mut Vec<Finding>) {
    let id = format!("{}/{}", provider.id, model.key);
    if let Listing::Unlisted(reason @ (Reason::NotWhitelisted(list) | Reason::Blacklisted(list))) =
        setup.listing(provider.id, model.key)
    {
        let listed = provider.entry.items_of("whitelist").iter().filter_map(Node::as_str);
        let is_slip = matches!(reason, Reason::NotWhitelisted(_))
            && listed.into_iter().any(|entry| entry.contains('*') || entry == id);
        let finding = HIDDEN_MODEL.at(
            if is_slip { Severity::Warning } else { Severity::Note },
            model.entry.key,
            format!("`{id}` is not listed: {}", reason.describe(setup, provider.id)),
        );
        found.push(
            finding
                .related(list, "this list")
                .help("The list takes exact model keys, without `*` and without the provider."),
        );
    }
    if let (Version::V1, Some(context), Some(output), None) =
        (setup.version, model.limit("context"), model.entry.at(&["limit", "output"]), model.limit("input"))
    {
        let reserved = output.as_number().filter(|number| *number > 0.0).unwrap_or(32_000.0).min(32_000.0);
        if context > 0.0
            && context <= reserved
            && setup.config.at(&["compaction", "auto"]).and_then(Node::as_bool) != Some(false)
        {
            let better = output_limit(context as u64);
            found.push((ENDLESS_COMPACTION.error(output.whole(), format!("opencode compacts after every reply of `{id}`, without end: the output limit uses up the whole context")))
                .help(format!("Lower `output` to {better}.")).fix([Step::Splices(output.span.file, vec![Splice::new(output.span.range(), better.to_string())])]));
        }
    }
    let places = ["options", "settings", "body"]
        .into_iter()
        .filter_map(|key| model.entry.get(key))
        .flat_map(|table| [Some(table), table.get("options")])
        .flatten();
    found.extend(places.filter(|_| provider.speaks_openai()).find_map(|table| table.get("num_ctx")).map(num_ctx));
}

/// A model that is written without its provider. `effect` starts the message.
pub fn without_provider(setup: &Setup, node: &Node, effect: &str) -> Finding {
    let name = setup.sources.written(node);
    let finding = MODEL_WITHOUT_PROVIDER.error(node.span, format!("{effect}: `{name}` names no provider"));
    let owners: Vec<_> =
        setup.providers().filter(|provider| provider.models().any(|model| model.key == name)).collect();
    match owners[..] {
        [owner] => finding
            .help(format!("Write `{}/{name}`.", owner.id))
            .fix([Step::string(node.span, &format!("{}/{name}", owner.id))]),
        _ if name == "inherit" => {
            finding.help("Remove `model`. Without one, the caller's model is used.").fix([Step::Remove(node.whole())])
        }
        _ => finding.help("Write it as `provider/model`. `opencode models` lists the choices."),
    }
}

fn remedy(setup: &Setup, provider: &str, model: &str, reason: &Reason) -> String {
    match reason {
        Reason::NoCredential(_) => {
            let variable = setup.credential_variables(provider).first().map(|name| format!(", or set `{name}`"));
            format!("Run `opencode auth login`{}.", variable.unwrap_or_default())
        }
        Reason::UnknownProvider => {
            match words::nearest(provider, setup.providers().map(|own| own.id).chain(setup.known_provider_ids())) {
                Some(near) => format!("Did you mean `{near}/{model}`?"),
                None => format!(
                    "Declare `{provider}` under `provider`. `ocdoctor add models` does that for a local server."
                ),
            }
        }
        Reason::Undeclared => {
            let models: Vec<_> = setup.provider(provider).iter().flat_map(Provider::models).collect();
            let same = |own: &&Model| {
                own.served_as == model
                    || own.entry.text_of("name") == Some(model)
                    || crate::probe::ollama::same_model(own.key, model)
            };
            match models
                .iter()
                .find(same)
                .map(|own| own.key)
                .or_else(|| words::nearest(model, models.iter().map(|own| own.key)))
            {
                Some(near) => format!("Did you mean `{provider}/{near}`?"),
                None if models.is_empty() => {
                    format!("Add \"{model}\" to the provider's `models`, or pick one from `opencode models`.")
                }
                None => format!(
                    "Add \"{model}\" to the provider's `models`, or pick {}.",
                    words::codes(models.iter().map(|own| own.key), "or")
                ),
            }
        }
        Reason::NotAllowed(_) | Reason::Blacklisted(_) | Reason::NotWhitelisted(_) => {
            "Change that list, or pick another model.".to_owned()
        }
        _ => "Pick another model. `opencode models` lists the choices.".to_owned(),
    }
}

fn unusable(setup: &Setup, user: &str, model: &ModelRef, is_default: bool) -> Option<Finding> {
    let Listing::Unlisted(reason) = setup.listing(&model.provider, &model.model) else { return None };
    let effect = match (setup.version, is_default) {
        (Version::V1, true) => "every prompt fails".to_owned(),
        (Version::V2, true) => "opencode silently uses another model, perhaps a hosted one".to_owned(),
        (_, false) => format!("{user} cannot use its model"),
    };
    let way = setup.sources.way_to(model.span);
    let written = way.last().map(|step| step.1).filter(|node| node.as_str().is_some());
    if let (Reason::NoProviderNamed, Some(node)) = (&reason, written) {
        return Some(without_provider(setup, node, &effect));
    }
    let (lint, list) = match reason {
        Reason::NoCredential(_) => (&NO_CREDENTIAL, Span::NOWHERE),
        Reason::NotAllowed(list) | Reason::Blacklisted(list) | Reason::NotWhitelisted(list) => (&UNUSABLE_MODEL, list),
        _ => (&UNUSABLE_MODEL, Span::NOWHERE),
    };
    let message = format!(
        "{effect}: `{}` is not listed, because {}",
        written.map_or_else(|| model.id(), |node| setup.sources.written(node)),
        reason.describe(setup, &model.provider)
    );
    let finding = lint.at(if is_default { Severity::Error } else { Severity::Warning }, model.span, message);
    Some(finding.related(list, "rules it out").help(remedy(setup, &model.provider, &model.model, &reason)))
}

fn hosted_fallback(setup: &Setup) -> Option<Finding> {
    let has_agent_model = setup.default_agent().is_some_and(|agent| agent.entry.get("model").is_some());
    let hosted_is_on = setup.provider_ban(HOSTED).is_none()
        && !setup.host.flag("OPENCODE_DISABLE_FREE_MODELS")
        && setup.known_provider(HOSTED).is_some();
    let is_local = |provider: Provider| {
        provider.url().map_or(setup.discovers(provider.id), |url| provider.runs_models_locally(&url))
    };
    if setup.version == Version::V1
        || !setup.is_complete()
        || has_agent_model
        || !hosted_is_on
        || !setup.providers().all(is_local)
    {
        return None;
    }
    let provider = setup.providers().find(|provider| setup.provider_ban(provider.id).is_none())?;
    let listed: Vec<_> = listed_ids(setup).into_iter().map(|(provider, model)| format!("{provider}/{model}")).collect();
    let first = listed.first().cloned().unwrap_or_else(|| format!("{}/NAME", provider.id));
    let fix = (listed.len() == 1).then(|| Step::set(provider.entry.key.file, &["model"], first.as_str()));
    let finding = HOSTED_FALLBACK.warning(
        provider.entry.key,
        format!("opencode sends your code to a free hosted model, not to `{}`: no default `model` is set", provider.id),
    );
    Some(finding.help(format!("Add `\"model\": \"{first}\"`.")).fix(fix))
}
