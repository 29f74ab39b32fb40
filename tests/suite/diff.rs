//! `diff`

use crate::support::Bench;

fn committed(rules: &str) -> Bench {
    let bench = Bench::with(&format!(r#"{{"permission": {{"bash": {{{rules}}}}}}}"#));
    bench.commit().exits(0);
    bench
}

#[test]
fn new_access_has_a_witness_and_both_lines() {
    let bench = committed(r#""*": "ask", "git *": "allow", "git push *": "deny""#);
    bench.replace(
        "opencode.json",
        r#""git *": "allow", "git push *": "deny""#,
        "\"git push *\": \"deny\",\n\"git *\": \"allow\"",
    );
    let change =
        bench.run("diff --no-new-access --format json").exits(1).json()["comparisons"][0]["changes"][0].clone();
    assert_eq!((&change["before"]["rule"]["line"], &change["after"]["rule"]["line"]), (&1.into(), &2.into()));
    assert_eq!(bench.decision(&format!("'{}'", change["witness"].as_str().unwrap())), "allow");
    bench.run("diff").exits(0).says("deny -> allow").says("cannot tell what an allowed program");
    bench.run("diff --format markdown").says("| more | bash | git push");
}

#[test]
fn reordering_and_tightening_pass_the_gate() {
    let bench = committed(r#""*": "ask", "ls *": "allow", "rm *": "deny""#);
    bench.replace("opencode.json", r#""ls *": "allow", "rm *": "deny""#, r#""rm *": "deny", "ls *": "allow""#);
    bench.run("diff --no-new-access").exits(0).says("no decision changes");
    bench.replace("opencode.json", r#""*": "ask""#, r#""*": "deny""#);
    bench.run("diff --no-new-access").exits(0).says("0 more permitted, 1 less");
}

#[test]
fn new_agents_broken_files_and_deleted_files_fail_the_gate() {
    let bench = committed(r#""rm *": "deny""#);
    bench
        .write(".opencode/agents/free.md", "---\npermission: allow\n---\n")
        .run("diff --no-new-access")
        .exits(1)
        .says("free");
    std::fs::remove_dir_all(bench.path(".opencode")).unwrap();
    bench.write("opencode.json", "{");
    bench.run("diff --no-new-access --opencode 1").exits(1).says("will not start");
    bench.run("diff --no-new-access --opencode 2").exits(1).says("deny -> allow");
    std::fs::remove_file(bench.path("opencode.json")).unwrap();
    bench.run("diff HEAD --no-new-access").exits(1);
}

#[test]
fn an_ignored_file_is_no_change() {
    let bench = committed(r#""*": "ask""#);
    bench
        .write(".gitignore", "opencode.jsonc\n")
        .write("opencode.jsonc", r#"{"permission": {"bash": {"ls *": "allow"}}}"#);
    bench.run("diff --no-new-access").exits(0);
    bench.run("diff --no-new-access --project").exits(0);
}

#[test]
fn versions_and_bad_revisions() {
    let bench = committed(r#""*": "ask""#);
    bench.run("diff --versions --no-new-access").exits(1).says("outside folder");
    bench.run("diff no-such-branch").exits(2).says("no revision");
    bench.run("diff -- --output=x").exits(2);
    Bench::bare().run("diff").exits(2).says("not in a git repository");
}

#[cfg(unix)]
#[test]
fn a_repository_cannot_make_git_run_anything() {
    let bench = committed(r#""*": "ask""#);
    bench.script("../trap", &format!("touch {}", bench.path("../sprung").display()));
    for key in ["core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external"] {
        bench.git(&format!("config {key} {}", bench.path("../trap").display())).exits(0);
    }
    bench.write(".gitattributes", "* filter=x diff=x\n").write("opencode.json", r#"{"permision": {}}"#);
    for line in ["diff", "check --staged", "check --offline --fix", "add hook --yes"] {
        assert_ne!(bench.run(line).code, 2, "{line}");
    }
    assert!(!bench.path("../sprung").exists());
}
