//! A marked secret in every place where one can stand, against every command and format.

use crate::support::Bench;
use crate::support::bench::GLOBAL;

const MARK: &str = "Zq7Mk3Xv9Rt2Lp8W";
const LINES: [&str; 25] = [
    "check",
    "check --offline --format json",
    "check --format json",
    "check --offline --format short",
    "check --offline --format github",
    "check --offline --format sarif",
    "check --report",
    "check --deep",
    "check --staged",
    "check opencode.json",
    "check --offline --fix --unsafe-fixes --dry-run",
    "check --offline --fix --dry-run",
    "show",
    "show --format json",
    "explain",
    "explain --format json",
    "explain curl x",
    "explain --format json curl x",
    "diff",
    "diff --versions --format json",
    "diff --format markdown",
    "migrate",
    "migrate --format json",
    "add container --dry-run",
    "init --dry-run --provider none --unsafe-fixes --github mcp",
];

fn never_printed(config: &str) {
    let mut bench = Bench::new();
    bench.commit().exits(0);
    bench
        .set("FROM_ENV", format!("env {MARK}"))
        .set("GH_TOKEN", MARK)
        .write("~/key", MARK)
        .write("opencode.json", config.replace("MARK", MARK));
    bench.write(
        "~/.local/share/opencode/auth.json",
        format!(r#"{{"openai": {{"type": "api", "key": "{MARK}"}}, "groq": {{"key": "{MARK}"}}}}"#),
    );
    bench.write(GLOBAL, r#"{"provider": {"groq": {"options": {"apiKey": "{file:~/key}"}}}}"#).git("add -A").exits(0);
    for line in LINES {
        for version in [1, 2] {
            let output = bench.run(&format!("--opencode {version} {line}")).all();
            assert!(!output.contains(&MARK[..8]) && !output.contains(&MARK[8..]), "`{line}` on {version}:\n{output}");
        }
    }
}

const EVERYWHERE: &str = r#"{
  // was: "apiKey": "sk-MARK"
  "model": "lab/{env:FROM_ENV}", "username": "{file:~/key}", "shar": "{env:FROM_ENV}",
  "provider": {
    "lab": {
      "options": {"baseURL": "http://user:MARK@127.0.0.1:1/v1?key=MARK", "apiKey": "MARK", "headers": {"X-Thing": "MARK", "Authorization": "Bearer MARK"}},
      "api_key": "MARK", "models": {"m": {}}
    }
  },
  "mcp": {
    "a": {"type": "local", "command": ["no-such-program", "--token", "MARK", "--api-key=MARK", "postgres://u:MARK@db/x"], "environment": {"ANY": "MARK"}},
    "b": {"type": "remote", "url": "https://example.invalid/mcp/MARK?token=MARK", "oauth": {"clientSecret": "MARK"}}
  },
  "permission": {"bash": {"curl {env:FROM_ENV} *": "deny", "curl -H 'Authorization: Bearer MARK' *": "deny", "curl *": "allow"}}
}"#;

#[test]
fn in_a_file_that_parses() {
    never_printed(EVERYWHERE);
}

#[test]
fn in_a_file_of_one_line() {
    never_printed(&EVERYWHERE.replace("// was: \"apiKey\": \"sk-MARK\"", "").replace('\n', ""));
}

#[test]
fn on_a_broken_line() {
    for broken in [
        r#""apiKey": "MARK" "headers""#,
        r#""apiKey": "MARK, "headers""#,
        r#""apiKey": MARK, "headers""#,
        r#""apiKey": 'MARK', "headers""#,
        r#""apiKey" "MARK", "headers""#,
    ] {
        never_printed(&EVERYWHERE.replace(r#""apiKey": "MARK", "headers""#, broken));
    }
}

#[test]
fn in_a_value_of_the_wrong_type() {
    never_printed(
        r#"{"snapshot": "{env:FROM_ENV}", "mcp": {"a": {"type": "local", "command": "server --token MARK", "env": "KEY=MARK"}}, "provider": {"p": "MARK"}}"#,
    );
}
