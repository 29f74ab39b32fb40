//! Model servers that do not answer as opencode needs them to.

use crate::host::{Host, Os};
use crate::opencode::credentials::Credential;
use crate::opencode::models::is_loopback;
use crate::opencode::{Setup, Version};
use crate::probe::completion::Trial;
use crate::probe::http::Failure;
use crate::probe::server::{Server, State};
use crate::probe::{Facts, ollama};
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity, models};
use crate::source::Span;

lints! {
    SERVER_DOWN = "server-unreachable" in Provider: "A model server does not answer",
        "It is not installed, not running, at another address or too slow. A container and WSL each have a \
         `localhost` of their own, and `host.docker.internal` exists only inside a container.";
    WRONG_SERVER = "wrong-server" in Provider: "The address answers, but not as an OpenAI-compatible server",
        "The path is wrong, or another program has that port.";
    PROXY = "proxy-takes-localhost" in Provider: "1.x sends local requests to `HTTP_PROXY`",
        "The proxy cannot reach your machine's own server. List `localhost` and `127.0.0.1` in `NO_PROXY`.";
    KEY_REFUSED = "key-refused" in Provider: "A server wants a key, or refuses the one that it gets",
        "401 means that the key is missing, wrong or revoked. 403 means that it is valid but may not do this.";
    NO_TOOL_CALL = "no-tool-call" in Provider: "The model did not answer a test request with a tool call",
        "opencode reads and edits only through tool calls. Small models often describe a call in place of making it.";
    NOT_PROBED = "not-probed" in Provider: "A server was not contacted",
        "A default check contacts only this machine and the servers of your own global config. `--deep` asks first, then contacts the rest.";
}

/// Whether the provider is the one that a prompt would go to.
pub fn is_chosen(setup: &Setup, id: &str) -> bool {
    setup.default_model().map_or(setup.providers().count() == 1, |model| model.provider == id)
}

fn place(setup: &Setup, id: &str) -> Span {
    let provider = setup.provider(id);
    provider
        .map(|own| own.address().map_or(own.entry.key, |node| node.span))
        .or(setup.default_model().map(|model| model.span))
        .unwrap_or(Span::NOWHERE)
}

pub fn check(setup: &Setup, facts: &Facts, found: &mut Vec<Finding>) {
    let explains_absence = found.iter().any(|finding| finding.is_cause_of_others);
    for server in &facts.servers {
        let Some(id) = server.provider.as_deref() else {
            let is_told = explains_absence || facts.servers.iter().any(|other| other.found_at.is_some());
            found.extend((!is_told).then(|| super::served::unnamed(setup, server)).flatten());
            continue;
        };
        let place = place(setup, id);
        let severity = if is_chosen(setup, id) { Severity::Error } else { Severity::Warning };
        let is_tried = facts.trials.iter().any(|trial| trial.provider == id);
        match &server.state {
            _ if found
                .iter()
                .any(|finding| finding.span() == place && finding.lint.id == models::PROVIDER_ADDRESS.id) => {}
            State::NotProbed(_) | State::Failed(Failure::Status(401 | 403)) if is_tried => {}
            State::NotProbed(why) => found.push(
                NOT_PROBED
                    .note(place, format!("`{id}` is not probed: {why}"))
                    .help("`ocdoctor check --deep` asks before it contacts such a server."),
            ),
            State::Failed(Failure::Status(401 | 403))
                if !matches!(setup.credential(id), Credential::Missing(_))
                    || setup.provider(id).is_some_and(|own| own.headers().is_some()) => {}
            State::Failed(failure) => {
                let (lint, message, help) = failed(setup, facts, server, id, *failure);
                found.push(lint.at(severity, place, message).help(help));
            }
            State::Serves(served) => {
                found.extend(proxied(setup, server).map(|finding| Finding {
                    severity,
                    place: place.into(),
                    ..finding
                }));
                super::served::check(setup, server, id, served, found);
            }
        }
    }
    let has_error = |id: &str| {
        found.iter().any(|finding| {
            finding.severity == Severity::Error
                && setup.provider(id).is_some_and(|own| own.entry.whole().contains(finding.span()))
        })
    };
    let trials: Vec<_> =
        facts.trials.iter().filter(|one| !has_error(&one.provider)).filter_map(|one| trial(setup, one)).collect();
    found.extend(trials);
}

pub fn ollama_remedy(host: &Host) -> String {
    match (ollama::is_installed(host), host.os) {
        (true, Os::Linux) => "Start it with `ollama serve`, or with `sudo systemctl start ollama`.".to_owned(),
        (true, _) => "Open the Ollama app, or run `ollama serve`.".to_owned(),
        (false, Os::Linux) => "Install it with `curl -fsSL https://ollama.com/install.sh | sh`.".to_owned(),
        (false, Os::Windows) => "Install it with `winget install Ollama.Ollama`.".to_owned(),
        (false, Os::MacOs) => "Install it from https://ollama.com/download.".to_owned(),
    }
}

fn failed(
    setup: &Setup,
    facts: &Facts,
    server: &Server,
    id: &str,
    failure: Failure,
) -> (&'static crate::rules::Lint, String, String) {
    let (host, address) = (&setup.host, &server.address);
    let is_ollama = id == "ollama" || setup.provider(id).is_some_and(|provider| provider.looks_like_ollama());
    let (is_own, is_docker_name) = (is_loopback(&server.url), server.url.host_str() == Some("host.docker.internal"));
    let fails = format!("the models of `{id}` cannot answer");
    let down = |why: String, help: String| (&SERVER_DOWN, format!("{fails}: {why}"), help);
    let is_here = is_ollama && ollama::is_installed(host);
    match (failure, &server.found_at) {
        (Failure::Refused | Failure::Unresolved, Some(other)) => down(format!("nothing answers at {address}, but Ollama runs at {other}"), format!("Set `baseURL` to `{other}`.")),
        (_, Some(other)) => (&WRONG_SERVER, format!("{fails}: the server is there, but the path in {address} is wrong"), format!("Set `baseURL` to `{other}`.")),
        (Failure::Unresolved, _) if is_docker_name && facts.isolation.container => {
            down("`host.docker.internal` does not resolve in this container".to_owned(), "Start the container with `--add-host=host.docker.internal:host-gateway`.".to_owned())
        }
        (Failure::Unresolved | Failure::Refused, _) if is_docker_name && !facts.isolation.container => down("`host.docker.internal` works only inside a container".to_owned(), "Write `localhost` in its place.".to_owned()),
        (Failure::Refused, _) if is_docker_name => {
            down("the host refuses the connection".to_owned(), "Start the server on the host with `OLLAMA_HOST=0.0.0.0`. That also opens it to your network, so keep a firewall on.".to_owned())
        }
        (Failure::Refused, _) if is_own && facts.isolation.container && !is_here => down(
            format!("nothing answers at {address}, and in a container `localhost` is the container itself"),
            "If the server runs on the host, write `host.docker.internal` and start the container with `--add-host=host.docker.internal:host-gateway`.".to_owned(),
        ),
        (Failure::Refused, _) if is_own && host.is_wsl() && !is_here => down(
            format!("nothing answers at {address}, and WSL has a `localhost` of its own"),
            "For a server on Windows, put `networkingMode=mirrored` under `[wsl2]` in `%USERPROFILE%\\.wslconfig` and run `wsl --shutdown`. Or install it inside WSL.".to_owned(),
        ),
        (Failure::Refused, _) if is_own && is_ollama => down(if is_here { "Ollama is not running" } else { "Ollama is not installed" }.to_owned(), ollama_remedy(host)),
        (Failure::Refused, _) => down(format!("nothing answers at {address}"), "Start the server, or correct the address.".to_owned()),
        (Failure::Unresolved | Failure::Tls, _) => down(format!("{address} {}", failure.phrase()), "Check the address, whether it needs `http` or `https`, and your network.".to_owned()),
        (Failure::Timeout, _) => down(format!("{address} {}", failure.phrase()), "It may be busy or stuck, or behind a firewall. Restart it and check again.".to_owned()),
        (Failure::Status(403), _) if is_ollama => down("Ollama refuses this host name".to_owned(), "Use its IP address, or start it with `OLLAMA_HOST=0.0.0.0`.".to_owned()),
        (Failure::Status(401 | 403), _) => (&KEY_REFUSED, format!("{fails}: the server wants a key, and none is set"), format!("Add `\"apiKey\": \"{{env:NAME}}\"` to its `{}`.", setup.version.names().settings)),
        (Failure::Status(500..), _) => down(format!("{address} {}", failure.phrase()), "Look at the server's log, and restart it.".to_owned()),
        _ => (&WRONG_SERVER, format!("{fails}: what listens at {address} {}", failure.phrase()), "It is no OpenAI-compatible server. Check the port and the path.".to_owned()),
    }
}

fn proxied(setup: &Setup, server: &Server) -> Option<Finding> {
    let host = &setup.host;
    let variable = ["http_proxy", "HTTP_PROXY"].into_iter().find(|name| host.variable(name).is_some())?;
    let exempt = ["no_proxy", "NO_PROXY"]
        .into_iter()
        .filter_map(|name| host.variable(name))
        .flat_map(|list| list.split(','))
        .map(str::trim);
    let is_exempt = exempt
        .into_iter()
        .any(|entry| entry == "*" || Some(entry) == server.url.host_str() || entry == server.url.authority());
    (setup.version == Version::V1 && is_loopback(&server.url) && server.url.scheme() == "http" && !is_exempt).then(
        || {
            PROXY
                .error(
                    Span::NOWHERE,
                    format!("opencode 1.x sends these requests to the proxy in `{variable}`, not to your own server"),
                )
                .help(format!(
                    "Run `{}` before you start opencode.",
                    host.export_line("NO_PROXY", "localhost,127.0.0.1")
                ))
        },
    )
}

fn trial(setup: &Setup, trial: &Trial) -> Option<Finding> {
    let id = &trial.provider;
    let (place, severity) = (place(setup, id), if is_chosen(setup, id) { Severity::Error } else { Severity::Warning });
    let (failure, asked) = match (&trial.completion, trial.listing) {
        (Some((model, Ok(false))), _) => {
            return Some(
                NO_TOOL_CALL
                    .warning(place, format!("`{model}` replies, but did not call the tool that it was told to call"))
                    .help("Try a larger model, or one that is trained for tools."),
            );
        }
        (Some((model, Err(failure))), _) => (*failure, format!("a request to `{model}`")),
        (None, Err(failure)) if failure != Failure::Status(404) => (failure, "its list of models".to_owned()),
        _ => return None,
    };
    let (lint, why, help) = match failure {
        Failure::Status(401) if trial.sent_key => {
            (&KEY_REFUSED, "rejects the key (401)".to_owned(), "It is wrong, expired or revoked. Create a new one.")
        }
        Failure::Status(401) => {
            (&KEY_REFUSED, "wants a key (401)".to_owned(), "Run `opencode auth login`, or set `apiKey`.")
        }
        Failure::Status(403) => (
            &KEY_REFUSED,
            "knows the key, but does not let it do this (403)".to_owned(),
            "Check the key's rights, the account's plan and its region.",
        ),
        Failure::Status(402 | 429) => {
            (&KEY_REFUSED, failure.phrase(), "The account is out of credit or over its rate limit.")
        }
        Failure::Status(400 | 404) => {
            (&NO_TOOL_CALL, failure.phrase(), "Check the model's name, and that it supports tools.")
        }
        _ => (&SERVER_DOWN, failure.phrase(), "Check the address and your network."),
    };
    Some(lint.at(severity, place, format!("`{id}` {why} for {asked}")).help(help))
}
