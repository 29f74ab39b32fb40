//! A gh that the agent could not use.

use crate::host::Os;
use crate::opencode::Setup;
use crate::probe::github::{GitHub, State};
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity};
use crate::source::Span;

lints! {
    GH_MISSING = "gh-missing" in GitHub: "The GitHub CLI is not installed",
        "The agent uses `gh` for issues and pull requests. Nothing else needs it.";
    GH_LOGIN = "gh-login" in GitHub: "gh is logged out, or GitHub refuses its token",
        "401 calls for a new login. 403 is a missing scope, single sign-on or the rate limit, and logging in again \
         mends none of these. It is a note if the repository and the rules show no use of GitHub.";
    GH_OFFLINE = "gh-offline" in GitHub: "gh cannot reach GitHub", "The token is not to blame, whatever `gh auth status` says.";
    GH_TOKEN = "gh-token-variable" in GitHub: "A variable overrides gh's login",
        "`GH_TOKEN`, then `GITHUB_TOKEN`, win over `gh auth login`, so logging in again changes nothing.";
}

pub fn finding(setup: &Setup, github: &GitHub) -> Option<Finding> {
    let host = &setup.host;
    let unset = github.token_variable.map(|name| (name, host.unset_line(name)));
    let (lint, message, help) = match (&github.state, &unset) {
        _ if !host.sees_machine() => return None,
        (State::Missing, _) => {
            let how = [(Os::Windows, "`winget install GitHub.cli`"), (Os::MacOs, "`brew install gh`")]
                .iter()
                .find(|(os, _)| *os == host.os)
                .map_or("`sudo apt install gh`, or see https://cli.github.com", |(_, line)| line);
            return github.in_use.then(|| {
                GH_MISSING
                    .note(Span::NOWHERE, "the agent cannot work with issues and pull requests: gh is not installed")
                    .help(format!("Run {how}."))
            });
        }
        (State::LoggedIn { .. }, Some((name, line))) if github.has_stored_login => {
            return Some(
                GH_TOKEN
                    .note(Span::NOWHERE, format!("gh uses the token in `{name}`, not your login"))
                    .help(format!("If you did not mean that, run `{line}`.")),
            );
        }
        (State::LoggedIn { .. } | State::AppToken, _) => return None,
        (State::LoggedOut, _) => (&GH_LOGIN, "gh is not logged in".to_owned(), "Run `gh auth login`.".to_owned()),
        (State::BadToken, Some((name, line))) => (
            &GH_LOGIN,
            format!("GitHub rejects the token in `{name}` (401)"),
            format!("It overrides any login. Replace it, or run `{line}` and `gh auth login`."),
        ),
        (State::BadToken, None) => (
            &GH_LOGIN,
            "GitHub rejects gh's login (401)".to_owned(),
            "It has expired or was revoked. Run `gh auth login` again.".to_owned(),
        ),
        (State::MissingScope(scope), _) => {
            let help = unset.as_ref().map_or_else(
                || format!("Run `gh auth refresh -s {scope}`."),
                |(name, _)| format!("Give the token in `{name}` that scope at https://github.com/settings/tokens."),
            );
            (&GH_LOGIN, format!("gh's token lacks the scope `{scope}` (403)"), help)
        }
        (State::Sso, _) => (
            &GH_LOGIN,
            "gh's token is not authorised for your organisation's single sign-on (403)".to_owned(),
            "Run `gh auth refresh`, or choose \"Configure SSO\" at https://github.com/settings/tokens.".to_owned(),
        ),
        (State::RateLimit, _) => (
            &GH_LOGIN,
            "GitHub's rate limit is used up (403)".to_owned(),
            "The token is fine. Wait: `gh api rate_limit` shows until when.".to_owned(),
        ),
        (State::Status(status), _) => (
            &GH_OFFLINE,
            format!("GitHub answers gh with status {status}"),
            "Run `gh api user` to see its reason.".to_owned(),
        ),
        (State::Offline, _) => (
            &GH_OFFLINE,
            "gh cannot reach GitHub, so its login is not checked".to_owned(),
            "Check your network and proxy. `gh api user` shows the reason.".to_owned(),
        ),
        (State::Timeout, _) => (
            &GH_OFFLINE,
            "gh did not answer in time, so its login is not checked".to_owned(),
            "Check your network and proxy. `gh api user` shows whether it hangs.".to_owned(),
        ),
    };
    Some(lint.at(if github.in_use { Severity::Warning } else { Severity::Note }, Span::NOWHERE, message).help(help))
}
