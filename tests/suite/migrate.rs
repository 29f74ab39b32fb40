//! `migrate`. `scripts/prove_migration.py` asks the real 2.x about the same cases.

use crate::support::Bench;
use crate::support::bench::GLOBAL;

#[cfg(target_os = "linux")]
#[test]
fn every_recorded_setup_migrates_once_with_its_comments() {
    use ocdoctor::edit::print::{Format, comments};
    use rayon::prelude::*;

    let cases = crate::support::Case::all(&["setups", "permissions"]);
    cases.par_iter().flat_map_iter(|case| ["", "--keep-1x"].map(|option| (case, option))).for_each(|(case, option)| {
        let bench = case.lay_out();
        let (before, ran) = (bench.files(), bench.run(&format!("migrate --yes --format json {option}")));
        if ["through a symlink", "not valid UTF-8"].iter().any(|why| ran.err.contains(why)) {
            return;
        }
        // What stops 2.x cannot be taken out without changing 1.x.
        if !option.is_empty() && ran.err.contains("2.x would not load") {
            return assert_eq!(bench.run("show --opencode 2 --format json").json()["starts"], false);
        }
        if ran.code != 0 {
            assert_eq!(
                bench.run("show --opencode 1 --format json").json()["starts"],
                false,
                "{}: {}",
                case.name,
                ran.err
            );
            return assert!(ran.err.contains("check --fix") && bench.files() == before, "{}: {}", case.name, ran.err);
        }
        let after = bench.files();
        let all: String = after.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
        for (path, text) in before.iter().map(|(path, bytes)| (path, String::from_utf8_lossy(bytes))) {
            let format =
                if path.extension().is_some_and(|extension| extension == "md") { Format::Yaml } else { Format::Json };
            assert!(
                comments(&text, format)
                    .into_iter()
                    .flat_map(|range| text[range].lines())
                    .all(|line| all.contains(line.trim())),
                "{}",
                case.name
            );
        }
        assert!(option.is_empty() || ran.json()["starts_on_1x"] == true, "{}", case.name);
        bench.run(&format!("migrate --yes {option}")).exits(0);
        assert!(bench.files() == after, "{} {option} changes again", case.name);
    });
}

#[test]
fn a_whole_setup() {
    let mut bench = Bench::with(
        r#"// The team's config
{
  "$schema": "https://opencode.ai/config.json",
  "logLevel": "DEBUG", // while we debug
  "provider": {
    // Our gateway
    "lab": {
      "options": { "baseURL": "http://localhost:4000/v1", "apiKey": "{env:LAB_KEY}", "timeout": {env:WAIT} },
      "blacklist": ["old"],
      "models": { "new": {}, "old": {} }
    }
  },
  "mcp": { "docs": { "type": "remote", "url": "{file:./url.txt}", "enabled": false } },
  "permission": {
    "bash": {
      "*": "ask" // be careful
    },
    "write": "deny",
    "edit": { "../shared/*": "deny" },
    "skill": { "ship": "deny" }
  }
}
"#,
    );
    bench
        .set("LAB_KEY", "value-of-the-key")
        .set("WAIT", "5000")
        .write("url.txt", "https://example.com/mcp")
        .write("CLAUDE.md", "Be brief.");
    bench.write(
        GLOBAL,
        "{\n\t\"theme\": \"system\",\n\t\"permission\": {\"bash\": {\"*\": \"allow\", \"rm *\": \"deny\"}}\n}\n",
    );
    bench.write(".agents/skills/deploy/SKILL.md", "---\nname: ship\ndescription: Use when asked\n---\n");
    bench.write(
        ".opencode/agents/review.md",
        "---\ndescription: Reviews # briefly\ntemperature: 0.1\ntools:\n  # no changes\n  write: false\n---\nReview.\n",
    );
    let report = bench.run("migrate --yes").exits(0).never_says("value-of-the-key").out;
    let files = [GLOBAL, "~/.config/opencode/cli.json", "opencode.json", ".opencode/agents/review.md"]
        .map(|file| format!("# {file}\n{}", bench.read(file)));
    let root = ocdoctor::host::path::slashed(&bench.root);
    if cfg!(target_os = "linux") {
        insta::assert_snapshot!(
            format!("{}\n{}", files.join("\n"), &report[report.find("To keep the meaning").unwrap()..])
                .replace(&root, "<root>")
        );
    }
    let requests = [
        "rm a",
        "ls",
        "--tool edit a",
        "--tool edit ../shared/a",
        "--tool skill deploy",
        "--tool read ../a",
        "--agent review --tool edit a",
    ];
    assert_eq!(
        requests.map(|request| bench.decision(&format!("--opencode 2 {request}"))),
        ["deny", "ask", "allow", "deny", "deny", "ask", "deny"]
    );
}

#[test]
fn keep_1x_makes_both_versions_agree() {
    let bench = Bench::with(r#"{"permission": {"bash": {"*": "ask"}}}"#);
    bench.write(GLOBAL, r#"{"permission": {"bash": {"*": "allow", "rm *": "deny"}}}"#).commit().exits(0);
    let report = bench.run("migrate --keep-1x --project --yes --format json").exits(0).json();
    assert_eq!(
        (&report["same"], &report["starts_on_1x"], report["files"].as_array().unwrap().len()),
        (&true.into(), &true.into(), 1)
    );
    for version in [1, 2] {
        assert_eq!(
            ["rm a", "ls", "--tool read ../a"]
                .map(|request| bench.decision(&format!("--opencode {version} {request}"))),
            ["deny", "ask", "ask"]
        );
    }
    bench.run("diff --opencode 1").says("no decision changes");
}

#[test]
fn a_project_migrates_after_the_global_files() {
    let bench = Bench::with(r#"{"permission": {"bash": {"*": "ask"}}}"#);
    bench.write(GLOBAL, r#"{"permission": {"bash": {"*": "allow", "rm *": "deny"}}, "agent": {"plan": {"permission": {"bash": "deny"}}}}"#);
    bench.run("migrate --global --yes").exits(0).says("1.x will not start");
    assert!(!bench.read("opencode.json").contains("permissions"));
    bench.run("migrate --yes").exits(0).says("Result: same");
    assert_eq!(["rm a", "ls", "--agent plan ls"].map(|request| bench.decision(request)), ["deny", "ask", "deny"]);
}

#[test]
fn a_dead_rule_is_pointed_out_and_never_permits_more() {
    let bench = Bench::with(
        r#"{"permission": {"external_directory": "allow", "edit": {"*": "ask", "~/notes/*": "allow", "~/.ssh/*": "deny"}}}"#,
    );
    assert_eq!(bench.run("migrate --yes --format json").json()["revived"].as_array().unwrap().len(), 2);
    assert_eq!(["~/notes/a", "~/.ssh/a"].map(|file| bench.decision(&format!("--tool edit {file}"))), ["ask", "deny"]);
}

#[test]
fn rules_from_the_environment_are_reported_and_not_written() {
    let mut bench = Bench::with(r#"{"share": "disabled"}"#);
    bench
        .set("OPENCODE_PERMISSION", r#"{"bash": {"curl *": "deny"}}"#)
        .run("migrate --yes")
        .exits(0)
        .says("2.x ignores `OPENCODE_PERMISSION`")
        .says("differences remain");
    assert!(!bench.read("opencode.json").contains("curl"));
}

#[test]
fn rules_for_outside_folders_still_reach_shell_commands() {
    let bench = Bench::with(
        r#"{"permission": {
          "external_directory": {"~/work/*": "allow", "~/.ssh/**": "deny", "/etc/*": "deny"},
          "bash": {"rm -rf *": "deny"}
        }}"#,
    );
    let commands = [
        ("cat ~/.ssh/key", "deny"),
        ("cp ~/notes/a .", "ask"),
        ("cat ../a", "ask"),
        ("cat ~/work/a", "allow"),
        ("rm -rf ~/work/a", "deny"),
        ("cat etc/a src/etc/a", "allow"),
        #[cfg(unix)]
        ("cat -n /etc/hosts", "deny"),
    ];
    let decided = || commands.map(|(command, _)| (command, bench.decision(&format!("-- '{command}'"))));
    let expected = commands.map(|(command, action)| (command, action.to_owned()));
    assert_eq!(decided(), expected);
    bench.run("migrate --yes").exits(0).says("Result: same");
    assert_eq!(decided(), expected);
}

#[test]
fn commands_that_1x_never_checked_still_run_where_there_is_a_shell() {
    let bench = Bench::with(
        r#"{"permission": {"bash": {"*": "deny", "ls *": "allow"}}, "agent": {"plan": {"permission": {"bash": "deny"}}}}"#,
    );
    let requests = ["'cd $DIR && ls'", "'[ -f a ] && ls'", "'[ -f a ] && rm a'", "--agent plan 'cd $DIR'"];
    let decided = || requests.map(|request| bench.decision(&format!("--shell bash {request}")));
    assert_eq!(decided(), ["allow", "allow", "deny", "deny"]);
    bench.run("migrate --yes").exits(0).says("Result: same");
    assert_eq!(decided(), ["allow", "allow", "deny", "deny"]);
}

#[test]
fn an_agent_keeps_its_own_answer_to_an_outside_folder_in_a_command() {
    let bench = Bench::with(
        r#"{"agent": {
          "runner": {"permission": {"bash": "allow"}},
          "roamer": {"permission": {"external_directory": "allow"}},
          "hermit": {"permission": {"external_directory": "deny"}}
        }}"#,
    );
    let decided =
        || ["build", "runner", "roamer", "hermit"].map(|agent| bench.decision(&format!("--agent {agent} rm ../a")));
    assert_eq!(decided(), ["ask", "ask", "allow", "deny"]);
    bench.run("migrate --yes").exits(0).says("Result: same");
    assert_eq!(decided(), ["ask", "ask", "allow", "deny"]);
    bench.run("check --offline --strict").exits(0);
}

#[test]
fn a_global_agent_gets_no_rule_that_would_undo_a_later_projects_deny() {
    let bench = Bench::new();
    bench.write(GLOBAL, r#"{"agent": {"roamer": {"permission": {"external_directory": "allow"}}}}"#);
    bench.run("migrate --global --yes").exits(0);
    bench.write("opencode.json", r#"{"permission": {"bash": {"rm *": "deny"}}}"#);
    assert_eq!(bench.decision("--agent roamer rm ../a"), "deny");
}

#[test]
fn a_command_that_only_2x_switches_on_is_named() {
    Bench::new()
        .write("opencode.json", r#"{"experimental": {"schedules": true}}"#)
        .run("migrate --dry-run")
        .says("`schedule`");
}
