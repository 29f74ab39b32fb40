//! Whether each model server answers, and what it serves. No credential is sent.

use std::time::Instant;

use serde::Serialize;
use url::Url;

use super::http::{self, Failure, Headers};
use super::ollama::{self, Ollama};
use crate::opencode::models::{DISCOVERED, OLLAMA_PORT, Provider, is_local, is_loopback, web_address};
use crate::opencode::{Scope, Setup};

#[derive(Serialize)]
pub struct Server {
    /// `None` for an Ollama that no provider names.
    pub provider: Option<String>,
    /// As the config writes it.
    pub address: String,
    #[serde(skip)]
    pub url: Url,
    pub state: State,
    pub ollama: Option<Ollama>,
    /// Another address at which it does answer.
    pub found_at: Option<String>,
}

#[derive(Serialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    NotProbed(&'static str),
    Failed(Failure),
    Serves(Vec<String>),
}

/// The ids at `BASE/models`.
pub fn models(base: &Url, headers: &Headers, deadline: Instant) -> Result<Vec<String>, Failure> {
    let answer = http::json(&http::below(base, "models"), headers, None, deadline)?;
    // An Ollama without models sends null.
    let list = answer.get("data").filter(|data| data.is_array() || data.is_null()).ok_or(Failure::WrongContent)?;
    Ok(list.as_array().into_iter().flatten().filter_map(|model| model["id"].as_str().map(str::to_owned)).collect())
}

fn on_loopback(port: u16) -> Option<Url> {
    web_address(&format!("http://127.0.0.1:{port}/v1"))
}

/// A provider's address, or the one that opencode assumes for a local server.
pub fn address(setup: &Setup, id: &str) -> Option<Url> {
    match setup.provider(id).filter(|provider| provider.address().is_some()) {
        Some(provider) => provider.url(),
        None => DISCOVERED
            .iter()
            .find(|(known, _)| *known == id && (setup.discovers(id) || id == "lmstudio"))
            .and_then(|(_, port)| on_loopback(*port)),
    }
}

/// The address without its `/v1`, where Ollama's own interface starts.
pub fn root(base: &Url) -> Url {
    let mut root = base.clone();
    root.set_path(base.path().trim_end_matches('/').strip_suffix("/v1").unwrap_or("/"));
    root
}

/// Why a default check must not contact an address. A repository may have been written by anyone.
pub fn objection(setup: &Setup, provider: Option<Provider>, url: &Url) -> Option<&'static str> {
    if !setup.host.sees_machine() {
        return Some("it is an address inside the container");
    }
    let node = provider?.address()?;
    let written = setup.sources.written(node);
    let is_substituted = setup.sources.references_in(node.span).next().is_some();
    match () {
        () if !provider?.speaks_openai() => Some("it is not an OpenAI-compatible server"),
        () if setup.sources.is_uncertain(node.span) || written.contains('$') => Some("its address is not fully known"),
        () if setup.scope(node.span.file) != Scope::Project => None,
        () if !is_local(url) => Some("a project's file names an address outside this machine"),
        () if is_substituted
            && !(is_loopback(url) && (matches!(url.path(), "/" | "/v1" | "/v1/") || written.ends_with(url.path()))) =>
        {
            Some("a project's file fills a variable into its address")
        }
        () => None,
    }
}

/// The providers that are in use: those with a block, and the default model's.
pub fn provider_ids(setup: &Setup) -> Vec<String> {
    let ids: indexmap::IndexSet<_> = setup
        .providers()
        .map(|provider| provider.id.to_owned())
        .chain(setup.default_model().map(|model| model.provider))
        .collect();
    ids.into_iter().filter(|id| !id.is_empty() && setup.provider_ban(id).is_none()).collect()
}

/// Whether two addresses lead to the same server.
pub fn is_same(one: &Url, other: &Url) -> bool {
    one.port() == other.port() && (one.host() == other.host() || (is_loopback(one) && is_loopback(other)))
}

pub fn probe(setup: &Setup, deadline: Instant) -> Vec<Server> {
    let mut targets: Vec<_> =
        provider_ids(setup).into_iter().filter_map(|id| Some((address(setup, &id)?, Some(id)))).collect();
    let unnamed = ollama::address(&setup.host).filter(|own| !targets.iter().any(|(url, _)| is_same(url, own)));
    targets.extend(unnamed.map(|own| (http::below(&own, "v1"), None)));
    let mut servers = super::side_by_side(targets, |(url, id)| one(setup, id, http::bare(&url), deadline));
    servers.retain(|server| server.provider.is_some() || server.ollama.is_some());
    servers
}

fn one(setup: &Setup, id: Option<String>, url: Url, deadline: Instant) -> Server {
    let provider = id.as_deref().and_then(|id| setup.provider(id));
    let address = provider
        .and_then(|provider| provider.address())
        .map_or_else(|| url.to_string(), |node| setup.sources.written(node));
    let state = objection(setup, provider, &url).map_or_else(
        || models(&url, &Vec::new(), deadline).map_or_else(State::Failed, State::Serves),
        State::NotProbed,
    );
    let mut server = Server { address, state, ollama: None, found_at: None, provider: id, url };
    let answers = |base: &Url| *base != server.url && models(base, &Vec::new(), deadline).is_ok();
    match server.state {
        State::Serves(_) => server.ollama = ollama::probe(&root(&server.url), deadline).ok(),
        State::Failed(Failure::Status(404) | Failure::WrongContent | Failure::Redirect) => {
            server.found_at = server.url.join("/v1").ok().filter(answers).map(String::from)
        }
        State::Failed(Failure::Refused | Failure::Unresolved)
            if server.provider.as_deref() == Some("ollama") || provider.is_some_and(|own| own.looks_like_ollama()) =>
        {
            let named = ollama::address(&setup.host).map(|other| http::below(&other, "v1"));
            // With `OLLAMA_HOST` set, that is where the user's server is meant to be.
            server.found_at = named.or_else(|| on_loopback(OLLAMA_PORT)).filter(answers).map(String::from);
        }
        _ => {}
    }
    server
}
