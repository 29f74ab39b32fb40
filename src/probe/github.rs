//! Whether gh can reach GitHub. Nothing that gh or the server writes is passed on as it is.

use std::time::Instant;

use serde::Serialize;

use super::process;
use crate::opencode::{Action, Setup};

#[derive(Serialize)]
pub struct GitHub {
    pub state: State,
    /// The variable whose token gh takes in place of its login.
    pub token_variable: Option<&'static str>,
    pub has_stored_login: bool,
    /// Whether the repository or the config shows that GitHub is used.
    pub in_use: bool,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Missing,
    LoggedOut,
    /// A fine-grained token has no scopes.
    LoggedIn {
        account: String,
        scopes: Vec<String>,
    },
    BadToken,
    MissingScope(String),
    Sso,
    RateLimit,
    /// An app's token, as in Actions, which may not ask who it is.
    AppToken,
    Status(u16),
    Offline,
    Timeout,
}

pub fn probe(setup: &Setup, deadline: Instant) -> GitHub {
    let host = &setup.host;
    let remotes =
        setup.places.repository.as_ref().and_then(|top| host.read_text(&top.join(".git").join("config")).ok());
    let in_use = remotes.is_some_and(|config| config.contains("github.com"))
        || setup.permissions.top.iter().any(|rule| rule.pattern.starts_with("gh ") && rule.action != Action::Deny);
    let token_variable = ["GH_TOKEN", "GITHUB_TOKEN"].into_iter().find(|name| host.variable(name).is_some());
    let on_windows = host.variable("APPDATA").map(|folder| host.resolve(&host.cwd, folder).join("GitHub CLI"));
    let folder = host
        .variable("GH_CONFIG_DIR")
        .map(|folder| host.resolve(&host.cwd, folder))
        .or(on_windows)
        .unwrap_or_else(|| host.xdg("XDG_CONFIG_HOME", ".config").join("gh"));
    let has_stored_login = host.read_text(&folder.join("hosts.yml")).is_ok_and(|text| text.contains("user"));
    let ask =
        |program: &std::path::Path| {
            let empty = tempfile::tempdir().ok()?;
            let mut command = process::command(host, program, empty.path());
            for noisy in ["CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG", "DEBUG"] {
                command.env_remove(noisy);
            }
            command
                .envs([
                    ("GH_TELEMETRY", "0"),
                    ("GH_NO_UPDATE_NOTIFIER", "1"),
                    ("GH_PROMPT_DISABLED", "1"),
                    ("NO_COLOR", "1"),
                ])
                .args(["api", "-i", "user"]);
            Some(process::output(&mut command, deadline).ok()?.map_or(State::Timeout, |(code, text)| {
                state(code, &text, token_variable.is_some() || has_stored_login)
            }))
        };
    let state = host.programs("gh").first().and_then(|program| ask(program)).unwrap_or(State::Missing);
    GitHub { state, token_variable, has_stored_login, in_use }
}

fn state(code: i32, output: &str, has_token: bool) -> State {
    let Some(status) =
        output.strip_prefix("HTTP/").and_then(|rest| rest.split_whitespace().nth(1)?.parse::<u16>().ok())
    else {
        return if code == 4 { State::LoggedOut } else { State::Offline };
    };
    let (head, body) = output.split_once("\r\n\r\n").or_else(|| output.split_once("\n\n")).unwrap_or((output, ""));
    let header = |name: &str| {
        head.lines()
            .filter_map(|line| line.split_once(':'))
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim())
    };
    let word = |text: &str| {
        text.chars()
            .filter(|character| character.is_ascii_alphanumeric() || ":_-[]".contains(*character))
            .take(40)
            .collect::<String>()
    };
    let list = |name: &str| {
        header(name).unwrap_or_default().split(',').map(word).filter(|scope| !scope.is_empty()).collect::<Vec<_>>()
    };
    let (scopes, accepted) = (list("x-oauth-scopes"), list("x-accepted-oauth-scopes"));
    let body: serde_json::Value = serde_json::from_str(body).unwrap_or_default();
    let message = body["message"].as_str().unwrap_or_default();
    match (status, body["login"].as_str(), accepted.first()) {
        (200, Some(login), _) => State::LoggedIn { account: word(login), scopes },
        (401, ..) if has_token => State::BadToken,
        (401, ..) => State::LoggedOut,
        (403, ..) if header("x-github-sso").is_some() => State::Sso,
        (403 | 429, ..) if header("x-ratelimit-remaining") == Some("0") || message.contains("rate limit") => {
            State::RateLimit
        }
        (403, ..) if message.contains("by integration") => State::AppToken,
        (403, _, Some(scope)) if !accepted.iter().any(|scope| scopes.contains(scope)) => {
            State::MissingScope(scope.clone())
        }
        _ => State::Status(status),
    }
}
