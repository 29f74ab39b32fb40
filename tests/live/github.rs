//! Debian's gh and the newest one, against a stand-in for GitHub's API.

use std::path::PathBuf;

use crate::support::bench::assert_found;
use crate::support::{Bench, Reply, Server};
use crate::tools::tool;

fn api() -> Server {
    Server::start(|request| {
        let reply = |status, headers: &str, body: &str| {
            Reply::With(status, format!("Content-Type: application/json\r\n{headers}"), body.to_owned())
        };
        match request.lines().find_map(|line| line.strip_prefix("Authorization: token ghp_")) {
            Some("good") => reply(200, "X-Oauth-Scopes: repo, read:org\r\n", r#"{"login": "octocat"}"#),
            Some("narrow") => reply(403, "X-Oauth-Scopes: gist\r\nX-Accepted-Oauth-Scopes: read:user\r\n", "{}"),
            Some("sso") => reply(403, "X-Github-Sso: required; url=https://example.com/private\r\n", "{}"),
            Some("busy") => reply(403, "X-Ratelimit-Remaining: 0\r\n", "{}"),
            Some("stuck") => Reply::Hang,
            _ => reply(401, "", r#"{"message": "Bad credentials"}"#),
        }
    })
}

fn about_gh(bench: &Bench) -> Vec<String> {
    bench.findings("").into_iter().filter(|finding| finding.contains("[gh-")).collect()
}

#[test]
fn each_answer_has_its_own_remedy() {
    for gh in [PathBuf::from("/usr/bin/gh"), tool("conda/bin/gh")] {
        let (mut bench, api) = (Bench::with(r#"{"permission": {"bash": {"gh *": "allow"}}}"#), api());
        assert_found(&about_gh(&bench), "note[gh-missing]", &[]);
        bench.install("gh", &gh);
        assert_found(&about_gh(&bench), "warning[gh-login]", &["not logged in", "gh auth login"]);

        bench.set("GH_HOST", "github.localhost").set("HTTP_PROXY", format!("http://127.0.0.1:{}", api.port));
        let refusals =
            [("revoked", "(401)"), ("narrow", "`read:user`"), ("sso", "single sign-on"), ("busy", "rate limit")];
        for (token, words) in refusals {
            assert_found(&about_gh(bench.set("GH_TOKEN", format!("ghp_{token}"))), "warning[gh-login]", &[words]);
        }
        assert_found(&about_gh(bench.set("GH_TOKEN", "ghp_stuck")), "warning[gh-offline]", &["in time"]);
        assert_eq!(about_gh(bench.set("GH_TOKEN", "ghp_good")), [""; 0]);
        bench.run("check").says("logged in as octocat, with repo, read:org").never_says("ghp_");

        bench.write("~/.config/gh/hosts.yml", "github.localhost:\n  user: octocat\n  oauth_token: ghp_good\n  users:\n    octocat:\n      oauth_token: ghp_good\n");
        bench.write("~/.config/gh/config.yml", "version: 1\n");
        assert_found(&about_gh(&bench), "note[gh-token-variable]", &["unset GH_TOKEN"]);
        bench.env.remove("GH_TOKEN");
        assert_eq!(about_gh(&bench), [""; 0]);

        let offline = about_gh(bench.set("HTTP_PROXY", "http://127.0.0.1:1"));
        assert_found(&offline, "warning[gh-offline]", &["network"]);
        assert_found(&about_gh(bench.write("opencode.json", "{}")), "note[gh-offline]", &[]);
    }
}
