//! `explain` as a command. Its decisions are held against the records in `conformance`.

use crate::support::Bench;
use crate::support::bench::GLOBAL;

const COURSE: &str = "{\n  \"permission\": {\n    \"*\": \"ask\",\n    \"bash\": {\n      \"*\": \"ask\",\n      \"git *\": \"allow\",\n      \"rm *\": \"deny\"\n    },\n    \"edit\": \"ask\"\n  }\n}\n";

#[test]
fn a_trace_and_the_table() {
    let bench = Bench::with(COURSE);
    let lines = ["explain 'git status && sudo rm -rf build'", "explain --tool edit --agent plan src/a.py", "explain"];
    insta::assert_snapshot!(
        lines.map(|line| format!("$ ocdoctor {line}\n{}", bench.run(line).exits(0).out)).join("\n")
    );
}

#[test]
fn input_may_be_quoted_or_not_with_options_on_either_side() {
    let bench = Bench::with(COURSE);
    for arguments in
        ["'rm -rf x'", "rm -rf x", "-- rm -rf x", "rm -rf x --agent plan", "'rm -rf x' --opencode 2 --project"]
    {
        assert_eq!(bench.run(&format!("explain --format json {arguments}")).json()["input"], "rm -rf x", "{arguments}");
    }
    assert_eq!(
        bench.run("explain --format json git commit -m 'a b' --format=%h").json()["input"],
        "git commit -m 'a b' --format=%h"
    );
    bench.run("explain 'git status' --expect deny").exits(1);
    bench.run("explain ls --expect deny").exits(1);
    bench.run("explain --expect allow git status").exits(0);
    bench.run("explain shadowed-rule").says("ocdoctor rule shadowed-rule");
}

#[test]
fn one_input_on_each_line() {
    let bench = Bench::with(COURSE);
    bench
        .run_with_input("explain -", "git log\r\n\r\nrm a\r\n")
        .says("allow  git log  (opencode.json:6)\ndeny   rm a  (opencode.json:7)\n");
    bench.run_with_input("explain - --expect deny", "rm a\nrm b\n").exits(0);
    bench.run_with_input("explain --expect deny -", "rm a\nls\n").exits(1);
    bench.run_with_input("explain --expect deny -", "").exits(1);
}

#[test]
fn what_stands_in_the_way_is_said_first() {
    let bench = Bench::with(r#"{"permission": {"bash": "deny"} "share": "manual"}"#);
    assert!(bench.run("explain --opencode 1 --expect deny ls").exits(1).out.starts_with("opencode 1.x will not start"));
    assert!(bench.run("explain --opencode 2 ls").out.starts_with("opencode skips the settings of `opencode.json`"));
    bench.run("explain --opencode 2 --agent plam ls").exits(1).says("Did you mean `plan`?");
}

#[test]
fn the_other_version_is_mentioned_only_if_it_differs() {
    let bench = Bench::with(r#"{"permission": {"bash": {"*": "ask"}}}"#);
    bench.write(GLOBAL, r#"{"permission": {"bash": {"*": "allow", "rm *": "deny"}}}"#);
    bench.run("explain rm a").says("is denied").says("On opencode 2.x it asks first.");
    bench.run("explain ls").never_says("On opencode 2.x");
    bench.write("ocdoctor.toml", "opencode = [1, 2]").run("explain --expect deny rm a").exits(1);
}

#[test]
fn near_misses() {
    let bench = Bench::with(
        r#"{"permission": {"bash": {"git push": "deny", "rm *": "deny", "git reset *": "deny"}, "edit": {"**/*.md": "deny"}}}"#,
    );
    bench.run("explain git push origin").says("exact line only");
    bench.run("explain FOO=1 rm a").says("starts with `FOO=1`");
    bench.run("explain git -C x reset --hard").says("`-C x` stands in between");
    bench.run("explain --tool write README.md").says("demands a folder");
    bench.run("explain git status").never_says("near miss");
}

#[test]
fn following_the_advice_gives_that_outcome() {
    let setups = [
        COURSE,
        r#"{"permission": "deny"}"#,
        "{}",
        r#"{"permissions": [{"action": "*", "resource": "*", "effect": "ask"}]}"#,
    ];
    let requests = [
        "'npm test && git push'",
        "--tool edit --agent plan docs/a.md",
        "--tool read ../outside/a",
        "--tool github_create_issue",
    ];
    for (config, request) in setups.iter().flat_map(|config| requests.map(|request| (config, request))) {
        let advice = Bench::with(config).run(&format!("explain --format json {request}")).json()["advice"].clone();
        assert_eq!(advice.as_array().unwrap().len(), 2, "{config} {request}: {advice:#}");
        for index in 0..2 {
            let bench = Bench::with(config);
            let advice = bench.run(&format!("explain --format json {request}")).json()["advice"][index].clone();
            for step in advice["steps"].as_array().unwrap() {
                bench.run(&step["command"].as_str().unwrap().replace("ocdoctor add", "add --yes")).exits(0);
            }
            assert_eq!(bench.decision(request), advice["decision"], "{config} {request}");
        }
    }
}
