//! `add`, and `init` as far as it goes without Ollama.

use serde_json::json;

use crate::support::bench::GLOBAL;
use crate::support::{Bench, Server};

fn decisions<const N: usize>(bench: &Bench, version: u8, requests: [&str; N]) -> [String; N] {
    requests.map(|request| bench.decision(&format!("--opencode {version} {request}")))
}

#[test]
fn everything_that_is_added_is_clean_on_both_versions_and_added_once() {
    let kinds = [
        "config",
        "agents-md",
        "skill notes",
        "agent reviewer",
        "command test",
        "mcp docs --url https://example.com/mcp",
        "mcp github",
        "permission deny 'sudo *'",
    ];
    for scope in ["--project", "--global"] {
        let mut bench = Bench::new();
        bench.set("GITHUB_PERSONAL_ACCESS_TOKEN", "x");
        for kind in kinds {
            let before = bench.files();
            bench.run(&format!("add {kind} {scope}")).exits(2).says("--yes");
            assert_eq!(bench.files(), before);
            bench.run(&format!("add {kind} {scope} --yes")).exits(0);
            let after = bench.files();
            bench.run(&format!("add --yes {kind} {scope}")).exits(0).says("Nothing to change");
            assert!(after != before && bench.files() == after, "{kind}");
        }
        let folder = bench.path(if scope == "--global" { "~/" } else { "" });
        assert!(bench.files().keys().all(|file| file.starts_with(&folder)));
        assert_eq!([1, 2].map(|version| bench.problems(&format!("--offline --opencode {version}"))).concat(), [""; 0]);
    }
}

#[test]
fn awkward_names_are_refused_and_awkward_texts_stay_text() {
    let bench = Bench::new();
    for name in ["../up", "a/b", "a\"b", "a: b", "a\nb", "..", "", "{env:X}"] {
        for kind in ["skill", "agent", "command", "plugin", "mcp --url http://localhost/"] {
            bench.run(&format!("add --yes {kind} {}", shlex::try_quote(name).unwrap())).exits(2).says("is no name");
        }
    }
    assert!(bench.files().is_empty());
    let text = "say \"hi\": it's\n---\nmode: all # \\";
    bench.run(&format!("add --yes agent a --description {}", shlex::try_quote(text).unwrap())).exits(0);
    bench.run(&format!("add --yes permission deny {}", shlex::try_quote(text).unwrap())).exits(0);
    let config = bench.run("show --format json").json()["config"].clone();
    assert_eq!(
        (&config["agent"]["a"]["description"], &config["permission"]["bash"][text]),
        (&json!(text), &json!("deny"))
    );
    bench.run("add --yes mcp a -- server --token ghp_4fT9xQ2mZ7bK1nV8cR3wL6yH4fT9xQ2mZ7bK").exits(2).never_says("ghp_");
}

#[test]
fn a_new_rule_undoes_no_other() {
    for version in [1, 2] {
        let bench = Bench::with(r#"{"permission": {"bash": {"git commit *": "ask", "* --force*": "deny"}}}"#);
        bench.write(GLOBAL, r#"{"permission": {"bash": {"*": "ask", "git push *": "deny"}}}"#);
        bench
            .run(&format!("add permission allow 'git *' --yes --opencode {version}"))
            .exits(0)
            .says("is allowed for the agent");
        assert_eq!(
            decisions(&bench, version, ["git log", "git push", "git push x", "git commit", "git add --force", "ls"]),
            ["allow", "deny", "deny", "ask", "deny", "ask"]
        );
        bench.run(&format!("add permission allow --tool edit 'docs/*' --yes --opencode {version}")).exits(0);
        bench.run(&format!("add permission allow --tool read '*' --yes --opencode {version}")).exits(0);
        assert_eq!(
            decisions(&bench, version, ["--tool edit --agent plan docs/a", "--tool read .env"]),
            ["deny", "ask"]
        );
    }
}

#[test]
fn a_new_rule_keeps_another_files_word_and_goes_where_the_agents_rules_are() {
    let bench = Bench::new();
    bench
        .write(GLOBAL, r#"{"permission": {"bash": "deny"}}"#)
        .write(".opencode/agents/ci.md", "---\npermission:\n  bash: ask # mine\n---\nText\n");
    bench.run("add permission allow 'ls *' --yes").exits(0);
    bench.run("add permission allow 'make *' --agent ci --yes").exits(0);
    assert_eq!(
        decisions(&bench, 1, ["ls", "rm a", "--agent ci make", "--agent ci rm a"]),
        ["allow", "deny", "allow", "ask"]
    );
    assert!(bench.read(".opencode/agents/ci.md").contains("# mine"));
    bench.run("add permission deny 'https://x/*' --tool webfetch --yes").exits(2).says("no pattern");
    bench.run("add permission deny 'ls *' --global --yes").exits(2).says("would not take effect");
}

#[test]
fn a_native_file_stays_native() {
    let bench = Bench::with(r#"{"permissions": [{"action": "shell", "resource": "*", "effect": "ask"}]}"#);
    let server = Server::serving(&["m"]);
    for kind in [
        "permission deny 'rm *'",
        "mcp a -- npx -y a",
        &format!("models --project --provider p --base-url {}", server.url()),
    ] {
        bench.run(&format!("add --yes {kind}")).exits(0);
    }
    let config: serde_json::Value = serde_json::from_str(&bench.read("opencode.json")).unwrap();
    assert!(
        config["permissions"][1]["action"] == "shell"
            && config["mcp"]["servers"]["a"].is_object()
            && config["providers"]["p"]["models"]["m"].is_object()
    );
    assert_eq!(bench.problems("--offline"), [""; 0]);
}

#[test]
fn the_course_preset_is_what_courses_prescribe() {
    let bench = Bench::new();
    bench.run("init --yes --provider none --preset course").exits(0);
    let config: serde_json::Value = serde_json::from_str(&bench.read("opencode.json")).unwrap();
    assert_eq!(
        config["permission"].to_string(),
        r#"{"*":"ask","bash":{"*":"ask","git *":"allow","rm *":"deny"},"edit":"ask"}"#
    );
}

/// The fixtures hold what the real binaries decide under each preset.
#[test]
fn the_recorded_presets_are_the_current_ones() {
    let cases = crate::support::Case::all(&["permissions"]);
    for preset in ["careful", "course", "read-only"] {
        let bench = Bench::new();
        bench.write("Cargo.toml", "").run(&format!("add config --yes --preset {preset}")).exits(0);
        let case = cases.iter().find(|case| case.name == format!("preset-{preset}")).unwrap();
        assert_eq!(
            case.json["files"]["project/opencode.json"],
            bench.read("opencode.json"),
            "record preset-{preset} again"
        );
        assert_eq!([1, 2].map(|version| bench.problems(&format!("--offline --opencode {version}"))).concat(), [""; 0]);
    }
}

#[test]
fn the_contract_names_the_projects_own_commands() {
    let bench = Bench::new();
    bench
        .write("package.json", r#"{"scripts": {"test": "vitest", "lint": "eslint ."}}"#)
        .write("pnpm-lock.yaml", "")
        .write("CLAUDE.md", "Be brief.");
    bench.run("init --yes --provider none").exits(0);
    assert!(
        bench.read("AGENTS.md").contains("- Test: `pnpm test`") && bench.read("opencode.json").contains("CLAUDE.md")
    );
    assert_eq!(decisions(&bench, 1, ["pnpm run lint", "pnpm install"]), ["allow", "ask"]);
}

#[test]
fn the_container_allows_more_but_keeps_the_projects_denies() {
    let bench = Bench::new();
    bench.run("init --yes --provider none --preset course").exits(0);
    bench.write(GLOBAL, crate::support::server::provider_config("ollama", "http://localhost:11434/v1", "m"));
    bench.run("add container --yes").exits(0).says("--cap-drop ALL").says("${PWD}");
    assert!(
        bench.read("Dockerfile.agent").contains("USER node")
            && bench.read("Dockerfile.agent.json").contains("host.docker.internal:11434")
    );
    assert_eq!((decisions(&bench, 1, ["npm install"]), bench.problems("--offline")), (["ask".to_owned()], Vec::new()));
    let cases = crate::support::Case::all(&["permissions"]);
    let recorded = &cases.iter().find(|case| case.name == "preset-container").unwrap().json["files"];
    assert_eq!(
        recorded["etc/opencode/opencode.json"],
        bench.read("Dockerfile.agent.json"),
        "record preset-container again"
    );
    let mut bench = bench;
    bench.set("OPENCODE_CONFIG_CONTENT", bench.read("Dockerfile.agent.json"));
    for version in [1, 2] {
        assert_eq!(
            decisions(
                &bench,
                version,
                ["npm install", "rm a", "git push -f", "--tool edit a", "--agent plan --tool edit a"]
            ),
            ["allow", "deny", "deny", "allow", "deny"]
        );
    }
}

#[test]
fn init_needs_a_terminal_or_yes_and_a_model() {
    let bench = Bench::new();
    bench.run("init").exits(2).says("--yes").says("--preset");
    bench.run("init --yes").exits(1).says("Ollama is not running");
    assert!(bench.files().is_empty());
}

#[test]
fn init_at_home_writes_only_global_files() {
    let mut bench = Bench::new();
    bench.cwd = bench.path("~/");
    bench.run("init --yes --provider none --container").exits(2).says("home directory");
    bench.run("init --yes --provider none --skill notes").exits(0);
    assert!(bench.files().keys().all(|file| file.starts_with(bench.path("~/.config/opencode")) || file.starts_with(bench.path("~/.agents"))));
}

#[test]
fn init_with_another_server_or_a_hosted_provider() {
    let (mut bench, server) = (Bench::new(), Server::serving(&["coder"]));
    let line = format!("init --yes --provider lab --base-url {} --local-only --github gh", server.url());
    bench.run(&line).exits(0).says("lab serves 1 model");
    assert!(bench.read(GLOBAL).contains("\"enabled_providers\": [\"lab\"]"));
    let before = bench.files();
    for line in [line.as_str(), "init --yes"] {
        bench.run(line).exits(0).says("Nothing to change");
    }
    assert_eq!(bench.files(), before);

    bench = Bench::new();
    bench
        .write("key.txt", "a-key-of-mine\n")
        .run("init --yes --provider anthropic --model claude-x --key-file key.txt")
        .exits(0)
        .never_says("a-key-of-mine");
    assert!(bench.read(GLOBAL).contains("{file:~/.secrets/opencode-anthropic-key}"));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&bench.path("~/.secrets/opencode-anthropic-key").metadata().unwrap())
            & 0o777,
        0o600
    );
}

#[test]
fn a_rule_that_protects_less_than_it_seems_to_is_pointed_out() {
    let bench = Bench::new();
    bench.run("add permission deny 'git push' --dry-run").says("Write `git push *`");
    bench.run("add permission deny .env --dry-run").says("--tool read");
    bench.run("add permission deny git push").exits(2).says("quotes");
    bench.run("explain .env").says("--tool read");
    bench.run("explain ./run.sh").never_says("--tool read");
}
