//! Probes against servers and programs that misbehave, and what a default check must never do.

use serde_json::json;

use crate::support::bench::{GLOBAL, assert_found};
use crate::support::server::provider_config;
use crate::support::{Bench, Reply, Server};

fn about_servers(bench: &Bench, options: &str) -> Vec<String> {
    bench
        .problems(options)
        .into_iter()
        .filter(|finding| !finding.contains("[opencode-") && !finding.contains("[container-"))
        .collect()
}

#[test]
fn each_misbehaving_server_gives_one_finding() {
    let elsewhere = Server::serving(&["m"]);
    let replies = [
        (Reply::Hang, "in time"),
        (Reply::Drip, "in time"),
        (Reply::Endless, "8 MiB"),
        (Reply::NotHttp, "HTTP"),
        (Reply::With(302, format!("Location: {}/models\r\n", elsewhere.url()), String::new()), "redirect"),
        (Reply::With(200, String::new(), "<html>\u{1b}[2J</html>".to_owned()), "other than the expected JSON"),
        (Reply::status(500), "500"),
        (Reply::status(401), "wants a key"),
    ];
    std::thread::scope(|scope| {
        for (reply, words) in replies {
            scope.spawn(move || {
                let server = Server::start(move |_| reply.clone());
                let findings = about_servers(&Bench::with(&provider_config("lab", &server.url(), "m")), "");
                assert!(
                    findings.len() == 1 && findings[0].starts_with("error") && findings[0].contains(words),
                    "{words}: {findings:?}"
                );
            });
        }
    });
    assert_eq!(elsewhere.requests(), [""; 0]);
}

#[test]
fn other_servers_are_asked_through_their_model_list() {
    let server = Server::serving(&["qwen/coder-7b", "other"]);
    let bench = Bench::with(&provider_config("lmstudio", &server.url(), "coder-7b"));
    assert_found(&about_servers(&bench, ""), "error[model-not-served]", &["qwen/coder-7b"]);
    bench.replace("opencode.json", "coder-7b", "qwen/coder-7b");
    assert_eq!(about_servers(&bench, ""), [""; 0]);
    assert_eq!(bench.run("check --format json").json()["probes"]["servers"][0]["state"]["serves"][1], "other");
}

#[test]
fn a_default_check_sends_no_secret_and_starts_nothing() {
    let server = Server::serving(&["m"]);
    let (url, secret) = (server.url(), "the-secret-value");
    let options = json!({"baseURL": url, "apiKey": "{env:SECRET}", "headers": {"X-Key": "{env:SECRET}"}});
    let providers = json!({
        "a": {"options": options, "models": {"m": {}, "{env:SECRET}": {}}},
        "b": {"options": {"baseURL": format!("{url}/{{env:SECRET}}")}, "models": {"m": {}}},
        "c": {"options": {"baseURL": format!("http://u:{{env:SECRET}}@127.0.0.1:{}/v1?k={{env:SECRET}}", server.port)}, "models": {"m": {}}},
    });
    let mcp = json!({"x": {"type": "local", "command": ["git", "init", "marker"]}, "y": {"type": "remote", "url": url, "headers": {"K": "{env:SECRET}"}}});
    let mut bench = Bench::with(&json!({"model": "a/m", "provider": providers, "mcp": mcp}).to_string());
    bench.set("SECRET", secret).set("OLLAMA_HOST", format!("127.0.0.1:{}", server.port));
    for line in ["check --offline", "check --project", "show", "explain ls"] {
        bench.run(line);
    }
    assert_eq!(server.requests(), [""; 0]);
    bench.run("check").never_says(secret);
    bench.run("check --deep").exits(2).says("start `git init marker`").says("{env:SECRET}").never_says(secret);
    let sent = server.requests().concat();
    assert!(
        sent.contains("GET /v1/models") && !sent.contains(secret) && !sent.to_lowercase().contains("authorization"),
        "{sent}"
    );
    assert!(!bench.path("marker").exists());
    bench.run("check --deep --yes").never_says(secret);
    assert!(server.requests().concat().contains(&format!("Bearer {secret}")) && bench.path("marker").exists());
}

#[test]
fn deep_tells_a_wrong_key_from_a_forbidden_one_and_wants_a_tool_call() {
    let server = Server::start(|request| {
        match request.lines().find_map(|line| line.split_once("Bearer ")).map(|(_, key)| key) {
            Some("forbidden") => Reply::status(403),
            Some("good" | "chatty") if request.starts_with("GET") => Reply::json(json!({"data": [{"id": "m"}]})),
            Some("good") => Reply::json(json!({"choices": [{"message": {"tool_calls": [{}]}}]})),
            Some("chatty") => Reply::json(json!({"choices": [{"message": {"content": "pong"}}]})),
            _ => Reply::status(401),
        }
    });
    let mut bench = Bench::new();
    bench.write(
        GLOBAL,
        provider_config("lab", &server.url(), "m").replace("\"baseURL\"", "\"apiKey\": \"{env:KEY}\", \"baseURL\""),
    );
    assert_eq!(about_servers(bench.set("KEY", "wrong"), ""), [""; 0]);
    assert_found(&about_servers(&bench, "--deep --yes"), "error[key-refused]", &["401"]);
    assert_found(&about_servers(bench.set("KEY", "forbidden"), "--deep --yes"), "error[key-refused]", &["403"]);
    assert_found(&about_servers(bench.set("KEY", "chatty"), "--deep --yes"), "warning[no-tool-call]", &[]);
    bench.set("KEY", "good").run("check --deep --yes").says("m called a tool");
}

#[test]
fn the_report_for_help_shortens_the_home_directory() {
    let bench = Bench::new();
    bench.write(
        GLOBAL,
        format!("{{\"instructions\": [\"{}\"]}}", ocdoctor::host::path::slashed(&bench.path("~/gone.md"))),
    );
    bench
        .run("check --report")
        .says("| contract | warning |")
        .says("~/gone.md")
        .never_says(&ocdoctor::host::path::slashed(&bench.path("~/")));
}

/// Where `localhost` leads depends on containers and WSL, which are given here as facts.
#[test]
fn containers_and_wsl() {
    use ocdoctor::host::{Host, Os, Overlay};
    use ocdoctor::opencode::{Setup, Version};
    use ocdoctor::probe::{Facts, github, http::Failure, isolation, server};

    let findings = |url: &str, failure, variables: &[(&str, &str)], files: &[(&str, &str)]| {
        let mut overlay = Overlay::default();
        overlay.write(
            "/app/opencode.json",
            provider_config("ollama", url, "m").replacen('{', "{\"permission\": \"allow\",", 1),
        );
        files.iter().for_each(|(file, text)| overlay.write(file, text));
        let host = Host::imaginary(Os::Linux, "/home/u", "/app")
            .with_overlay(overlay)
            .with_variables(variables.iter().map(|(a, b)| (a.to_string(), b.to_string())));
        let state = server::State::Failed(failure);
        let servers = vec![server::Server {
            provider: Some("ollama".into()),
            address: url.into(),
            url: url.parse().unwrap(),
            state,
            ollama: None,
            found_at: None,
        }];
        let github = github::GitHub {
            state: github::State::Missing,
            token_variable: None,
            has_stored_login: false,
            in_use: false,
        };
        let facts = Facts {
            opencode: Default::default(),
            servers,
            github,
            mcp: Vec::new(),
            isolation: isolation::probe(&host),
            trials: Vec::new(),
        };
        let found = ocdoctor::rules::run(&Setup::load(&host, Version::V1), Some(&facts), &[]);
        found
            .iter()
            .map(|finding| format!("[{}] {} {}", finding.lint.id, finding.message, finding.help))
            .collect::<Vec<_>>()
    };
    let (local, docker, inside) =
        ("http://localhost:11434/v1", "http://host.docker.internal:11434/v1", [("/.dockerenv", "")]);
    assert_found(&findings(local, Failure::Refused, &[], &inside), "[server-unreachable]", &["host.docker.internal"]);
    assert_found(
        &findings(local, Failure::Refused, &[("WSL_DISTRO_NAME", "x")], &[]),
        "[server-unreachable]",
        &["mirrored"],
    );
    assert_found(&findings(local, Failure::Refused, &[], &[]), "[server-unreachable]", &["not installed"]);
    assert_found(&findings(docker, Failure::Unresolved, &[], &inside), "[server-unreachable]", &["--add-host"]);
    assert_found(
        &findings(docker, Failure::Unresolved, &[], &[]),
        "[server-unreachable]",
        &["only inside a container"],
    );
    assert_found(&findings(local, Failure::Refused, &[], &[]), "[unconfined]", &[]);
    let mounts = "1 1 0:1 / /home/u/.ssh rw\n1 1 0:1 / /run/docker.sock rw\n1 1 0:1 / /app rw\n";
    let exposed = findings(
        local,
        Failure::Refused,
        &[],
        &[inside[0], ("/proc/self/mountinfo", mounts), ("/proc/self/status", "Uid:\t0\t0\n")],
    );
    assert_found(&exposed, "[container-mount]", &["~/.ssh", "docker.sock"]);
    assert_found(&exposed, "[container-root]", &["USER"]);
}

#[cfg(unix)]
mod programs {
    use super::*;

    #[test]
    fn a_gh_or_an_opencode_that_never_exits() {
        let bench = Bench::with(r#"{"permission": {"bash": {"gh *": "allow"}}}"#);
        for name in ["gh", "opencode"] {
            bench.script(&format!("../bin/{name}"), &format!("touch {}; sleep 600", bench.path(name).display()));
        }
        bench.run("check --offline");
        bench.run("check --project");
        assert!(!bench.path("gh").exists() && !bench.path("opencode").exists());
        let findings = bench.problems("");
        assert_found(&findings, "warning[gh-offline]", &["in time"]);
        assert_found(&findings, "warning[opencode-version]", &["does not tell"]);
    }

    #[test]
    fn no_program_is_taken_from_the_working_directory() {
        let mut bench = Bench::new();
        for name in ["gh", "opencode", "git"] {
            bench.script(name, &format!("touch {}", bench.path("sprung").display()));
        }
        bench.set("PATH", ".::").run("check");
        bench.run("diff");
        assert!(!bench.path("sprung").exists());
    }

    #[test]
    fn a_newer_release_and_another_way_to_run_opencode() {
        let bench = Bench::new();
        assert_found(&bench.findings(""), "error[opencode-missing]", &["opencode.ai/install"]);
        bench.write("~/.config/opencode-docker/template/opencode.json", "{}");
        assert_found(&bench.findings(""), "note[opencode-missing]", &["launcher"]);
        bench.script("../bin/opencode", "echo opencode v2.99.0");
        assert_found(&bench.findings(""), "note[opencode-version]", &["2.99.0"]);
    }
}
