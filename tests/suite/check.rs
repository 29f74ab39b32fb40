//! `check`, `show` and `rule` as commands: the version, the reach, `ocdoctor.toml` and the formats.

use crate::support::Bench;
use crate::support::bench::{GLOBAL, assert_found};

const SHADOWED: &str = "{\n  \"permission\": {\n    \"bash\": {\n      \"git push *\": \"deny\",\n      \"git *\": \"allow\"\n    }\n  }\n}\n";
const NATIVE: &str = r#"{"permissions": [{"action": "shell", "resource": "*", "effect": "ask"}]}"#;

#[test]
fn the_version_comes_from_the_flag_the_settings_the_install_or_the_spelling() {
    let bench = Bench::with(NATIVE);
    bench.run("check --offline").exits(0).says("opencode 2.x, because `opencode.json` is in its spelling");
    let program = if cfg!(windows) { "~/.opencode/bin/opencode.exe" } else { "~/.opencode/bin/opencode" };
    bench.write(program, "--user-agent=opencode/1.19.5 ");
    bench.run("check --offline").exits(1).says("opencode 1.x, because 1.19.5 is installed");
    bench.run("check --project").exits(0).says("opencode 2.x");
    bench.write("ocdoctor.toml", "opencode = [1, 2]\n");
    bench
        .run("check --project")
        .exits(1)
        .says("1.x and 2.x, because `ocdoctor.toml`")
        .says("on 1.x, opencode will not start");
    bench.run("check --offline --opencode 2").exits(0).says("because `--opencode`");
}

#[test]
fn exit_status() {
    let bench = Bench::with(SHADOWED);
    bench.run("check --offline").exits(0);
    bench.run("check --offline --strict").exits(1);
    bench.run("--offline --strict").exits(1);
    bench.run("check no-such-file").exits(2).says("does not exist");
    bench.run("-C no-such-folder check").exits(2);
    bench.run("rule shadowed-rules").exits(2).says("Did you mean `shadowed-rule`?");
    bench.run("rule shadowed-rule").exits(0).says("last matching rule");
}

#[test]
fn project_mode_depends_on_nothing_outside_the_repository() {
    let mut bench = Bench::with(r#"{"model": "mine/x", "username": "{env:UNSET}{file:~/gone}{file:local.txt}"}"#);
    bench.write(GLOBAL, "{").write(".gitignore", "local.txt\nopencode.jsonc\n").write("opencode.jsonc", "{");
    bench.set("OPENCODE_PERMISSION", "{}");
    bench.run("check --project --strict").exits(0).says("`OPENCODE_PERMISSION`, which `--project` has ignored");
    bench.run("check --offline").exits(1);
}

#[test]
fn files_are_linted_wherever_they_lie() {
    let bench = Bench::with(SHADOWED);
    bench.write("~/draft.json", r#"{"permision": {}}"#).write(".opencode/agents/a.md", "---\nmode: boss\n---\n");
    bench.run("check ../home/draft.json").exits(1).says("permision").never_says("shadowed");
    bench.run("check opencode.json").exits(0).says("shadowed-rule").never_says("boss");
    bench.run("check .opencode/agents/a.md").exits(1).says("boss");
    bench.run("-C .. check project --offline --format short").says("project/opencode.json:4:7: warning[shadowed-rule]");
}

#[test]
fn standard_input_stands_for_a_file() {
    let bench = Bench::with("{}");
    bench.run_with_input("check - --format short", SHADOWED).says("opencode.json:4:7: warning");
    bench
        .run_with_input("check - --stdin-filename .opencode/agents/a.md --format short", "---\nmode: boss\n---\n")
        .exits(1)
        .says(".opencode/agents/a.md:2:7: error");
}

#[test]
fn settings_change_levels_and_report_their_own_mistakes() {
    let bench = Bench::with(SHADOWED);
    let with = |settings: &str| bench.write("ocdoctor.toml", settings).problems("--offline");
    assert_found(&with("[rules]\nshadowed-rule = \"error\"\n"), "error[shadowed-rule]", &[]);
    assert_eq!(with("[[ignore]]\nrule = \"shadowed-rule\"\npath = \"*.json\"\n"), [""; 0]);
    assert_found(&with("[[ignore]]\nrule = \"shadowed-rule\"\npath = \"docs\"\n"), "warning[unused-ignore] 1", &[]);
    assert_found(&with("\n[rules]\nshadowed = \"off\"\n"), "error[bad-settings] 3", &["shadowed"]);
    assert_found(&with("opencod = 1\n"), "error[bad-settings] 1", &["opencod"]);
}

#[test]
fn expectations_are_proved_or_fail_with_a_witness() {
    let bench = Bench::with(r#"{"permission": {"bash": {"git *": "allow", "git push *": "deny"}}}"#);
    bench.write("ocdoctor.toml", "opencode = [1, 2]\n[[expect]]\npattern = \"git push *\"\ndecision = \"deny\"\n[[expect]]\ninput = \"ls && git push\"\ndecision = \"deny\"\n");
    bench.run("check --project --strict").exits(0);
    bench.write(".opencode/agents/ship.md", "---\npermission:\n  bash:\n    \"git push origin *\": allow\n---\n");
    assert_found(
        &bench.problems("--project"),
        "error[failed-expectation] 2",
        &["`git push origin` is allowed", "`ship`"],
    );
}

#[test]
fn formats_for_programs() {
    let bench = Bench::new();
    bench.write(".opencode/agents/a,b%.md", "---\nmode: \"x\\n::error::y\"\n---\n");
    let github = bench.run("check --project --format github").out;
    assert!(
        github.starts_with("::error title=invalid-value,file=.opencode/agents/a%2Cb%25.md,line=2,col=7::"),
        "{github}"
    );
    assert!(github.lines().all(|line| line.contains(" title=")));

    let first = |bench: &Bench| bench.run("check --project --format sarif").json()["runs"][0]["results"][0].clone();
    let bench = Bench::with(SHADOWED);
    let before = first(&bench);
    assert_eq!(before["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "opencode.json");
    assert_eq!(
        first(Bench::with(&format!("\n\n{SHADOWED}")).set("A", "b"))["partialFingerprints"],
        before["partialFingerprints"]
    );
}

#[test]
fn colour_width_and_encoding_follow_the_terminal() {
    let mut bench = Bench::with(SHADOWED);
    assert!(bench.run("check --offline").never_says("\u{1b}").out.is_ascii());
    bench.run("check --offline --color always").says("\u{1b}[");
    bench.set("CLICOLOR_FORCE", 1).set("NO_COLOR", 1).run("check --offline").never_says("\u{1b}");
    let narrow = bench.set("COLUMNS", 50).run("check --offline").out;
    assert!(narrow.lines().filter(|line| !line.contains('|')).all(|line| line.len() <= 50), "{narrow}");
}

#[test]
fn a_users_text_cannot_steer_the_terminal() {
    let bench = Bench::with(
        "{\"a\\u001b[2Jb\": 1, /* \u{1b}]0;x\u{7} */ \"permission\": {\"bash\": {\"x\\u001b[2J *\": \"deny\", \"*\": \"ask\"}}}",
    );
    for line in [
        "check --offline",
        "check --offline --format short",
        "check --offline --report",
        "show",
        "explain",
        "explain x\u{1b}[2J",
        "check --fix --offline --dry-run",
        "migrate",
    ] {
        bench.run(line).never_says("\u{1b}");
    }
}

#[test]
fn show_gives_each_values_place_and_what_it_overrode() {
    let mut bench = Bench::with("{\n  \"share\": \"disabled\",\n  \"username\": \"{env:WHO}\"\n}");
    bench.write(GLOBAL, r#"{"share": "manual", "permission": {"edit": "ask"}}"#);
    bench.set("WHO", "someone");
    for version in [1, 2] {
        let values = bench.run(&format!("show share --format json --opencode {version}")).json()["values"].clone();
        assert_eq!(
            (values.as_array().unwrap().len(), &values[0]["line"], &values[0]["overrides"][0]["value"]),
            (1, &2.into(), &"manual".into())
        );
        bench.run(&format!("show permission --opencode {version}")).says("\"ask\"");
    }
    bench.run("show").says("{env:WHO}").never_says("someone");
    bench.run("show --reveal").says("someone");
    bench.run("show nothing").says("Nothing is set");
}

#[test]
fn reading_changes_nothing() {
    let bench = Bench::with(SHADOWED);
    bench.commit().exits(0);
    let before = bench.files();
    for line in [
        "check",
        "check --staged",
        "check --fix --dry-run",
        "show",
        "explain",
        "explain ls",
        "diff",
        "migrate",
        "add skill a --dry-run",
        "init --dry-run --provider none",
    ] {
        assert_ne!(bench.run(line).code, 2, "{line}");
        assert_eq!(bench.files(), before, "{line}");
    }
}
