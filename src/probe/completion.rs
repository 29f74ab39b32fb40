//! `--deep` for models: each provider's list with its key, then one small completion that should call a tool.

use std::time::Instant;

use serde::Serialize;
use serde_json::json;
use url::Url;

use super::http::{self, Failure, Headers};
use super::server::{self, Server, State};
use crate::opencode::Setup;
use crate::opencode::credentials::Credential;
use crate::opencode::models::web_address;

/// The OpenAI-compatible addresses of providers whose own package knows its address, so that the catalogue has none.
const HOSTED: [(&str, &str); 7] = [
    ("openai", "https://api.openai.com/v1"),
    ("anthropic", "https://api.anthropic.com/v1"),
    ("google", "https://generativelanguage.googleapis.com/v1beta/openai"),
    ("openrouter", "https://openrouter.ai/api/v1"),
    ("groq", "https://api.groq.com/openai/v1"),
    ("mistral", "https://api.mistral.ai/v1"),
    ("deepseek", "https://api.deepseek.com/v1"),
];

#[derive(Serialize)]
pub struct Trial {
    pub provider: String,
    pub sent_key: bool,
    /// How many models it lists.
    pub listing: Result<usize, Failure>,
    /// The model that was asked, and whether it called the tool.
    pub completion: Option<(String, Result<bool, Failure>)>,
}

struct Target {
    id: String,
    url: Url,
    /// The model to ask, by the name that the server knows.
    model: Option<String>,
}

fn targets(setup: &Setup) -> Vec<Target> {
    let first =
        || setup.declared_models().next().map(|(provider, model, _)| (provider.id.to_owned(), model.key.to_owned()));
    let chosen = setup.default_model().map(|model| (model.provider, model.model)).or_else(first);
    let each = server::provider_ids(setup).into_iter().filter(|_| setup.host.sees_machine()).filter_map(|id| {
        let provider = setup.provider(&id);
        let known = || {
            setup
                .known_provider(&id)?
                .address
                .or_else(|| HOSTED.iter().find(|(known, _)| *known == id).map(|(_, address)| *address))
                .and_then(web_address)
        };
        let url = if provider.is_some_and(|own| own.address().is_some()) {
            provider?.url()?
        } else {
            server::address(setup, &id).or_else(known)?
        };
        let served = |key: &str| {
            provider
                .and_then(|own| own.models().find(|model| model.key == key))
                .map_or(key, |model| model.served_as)
                .to_owned()
        };
        let model = chosen.as_ref().filter(|(owner, _)| *owner == id).map(|(_, key)| served(key));
        // A login that ocdoctor does not read would only be reported as refused.
        let is_unread = matches!(setup.credential(&id), Credential::Stored) && setup.secret_key(&id).is_none();
        (!is_unread).then_some(Target { id, url, model })
    });
    each.collect()
}

pub fn plan(setup: &Setup) -> Vec<String> {
    let each = targets(setup).into_iter().map(|target| {
        let provider = setup.provider(&target.id);
        let key = match setup.credential(&target.id) {
            Credential::InConfig => provider.and_then(|own| own.setting("apiKey")).map(|key| {
                match setup.sources.references_in(key.span).next() {
                    Some(_) => format!("the key `{}`", setup.sources.written(key)),
                    None => format!("the key at {}", setup.place_of(key.span)),
                }
            }),
            Credential::Variable(name) => Some(format!("the key in `{name}`")),
            Credential::Stored => Some("the key in `auth.json`".to_owned()),
            _ => None,
        };
        let headers = provider.and_then(|own| own.headers()).into_iter().flat_map(|headers| headers.members());
        let sent: Vec<_> = key
            .into_iter()
            .chain(headers.map(|(name, value)| format!("the header `{name}: {}`", setup.sources.written(value))))
            .collect();
        let address = provider
            .and_then(|own| own.address())
            .map_or_else(|| target.url.to_string(), |node| setup.sources.written(node));
        let completion =
            target.model.map(|model| format!(", and ask `{model}` for one short reply")).unwrap_or_default();
        format!(
            "send {} to {address} for `{}`{completion}",
            if sent.is_empty() { "no key".to_owned() } else { sent.join(" and ") },
            target.id
        )
    });
    each.collect()
}

pub fn probe(setup: &Setup, servers: &[Server], deadline: Instant) -> Vec<Trial> {
    // A server that is down has its finding already.
    let is_down = |id: &str| {
        servers.iter().any(|server| {
            server.provider.as_deref() == Some(id)
                && matches!(server.state, State::Failed(failure) if !matches!(failure, Failure::Status(401 | 403)))
        })
    };
    super::side_by_side(targets(setup).into_iter().filter(|target| !is_down(&target.id)), |target| {
        let key = setup.secret_key(&target.id).filter(|key| !key.is_empty());
        let mut headers = http::pairs(setup.provider(&target.id).and_then(|own| own.headers()));
        headers.extend(key.iter().map(|key| ("Authorization".to_owned(), format!("Bearer {key}"))));
        if target.id == "anthropic" {
            headers.extend(key.iter().flat_map(|key| {
                [("x-api-key".to_owned(), key.clone()), ("anthropic-version".to_owned(), "2023-06-01".to_owned())]
            }));
        }
        let listing = server::models(&target.url, &headers, deadline).map(|models| models.len());
        let completion = target.model.filter(|_| matches!(listing, Ok(_) | Err(Failure::Status(404)))).map(|model| {
            let called = calls_tool(&target.url, &headers, &model, deadline);
            (model, called)
        });
        Trial { provider: target.id, sent_key: key.is_some(), listing, completion }
    })
}

fn calls_tool(base: &Url, headers: &Headers, model: &str, deadline: Instant) -> Result<bool, Failure> {
    let tool = json!({"name": "read", "description": "Read a file", "parameters": {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}});
    // OpenAI's newer models refuse the older name of this limit, and local servers ignore the newer one.
    let limit = if base.host_str() == Some("api.openai.com") { "max_completion_tokens" } else { "max_tokens" };
    let request = json!({
        "model": model, limit: 1024, "tools": [{"type": "function", "function": tool}],
        "messages": [{"role": "user", "content": "Use the read tool to read README.md."}],
    });
    let answer = http::json(&http::below(base, "chat/completions"), headers, Some(&request), deadline)?;
    let message = answer["choices"][0].get("message").ok_or(Failure::WrongContent)?;
    Ok(message["tool_calls"].as_array().is_some_and(|calls| !calls.is_empty()))
}
