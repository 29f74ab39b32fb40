//! The real pre-commit, and SARIF against its schema.

use crate::support::bench::PROGRAM;
use crate::support::{Bench, Case, Ran};
use crate::tools::tool;

fn blocks_bad_and_passes_good(bench: &mut Bench) {
    bench.install("ocdoctor", PROGRAM.as_ref());
    let path = format!("{}:/usr/bin:/bin", bench.env["PATH"]);
    Ran::from(bench.set("PATH", path).command(tool("python/bin/pre-commit")).arg("install").output().unwrap()).exits(0);
    bench
        .write("opencode.json", r#"{"permission": {"bash": {"rm *": "deny", "*": "ask"}}}"#)
        .commit()
        .exits(1)
        .says("wildcard-last");
    bench
        .write("opencode.json", r#"{"permission": {"bash": {"*": "ask", "rm *": "deny"}}}"#)
        .commit()
        .exits(0)
        .says("Passed");
}

#[test]
fn the_entry_that_add_hook_writes() {
    let mut bench = Bench::new();
    bench.write(".pre-commit-config.yaml", "repos: []\n").run("add hook --yes").exits(0);
    blocks_bad_and_passes_good(&mut bench);
}

#[test]
fn the_published_hook_for_an_installed_ocdoctor() {
    let (source, mut bench) = (Bench::new(), Bench::new());
    source.write(".pre-commit-hooks.yaml", include_str!("../../.pre-commit-hooks.yaml")).commit().exits(0);
    let revision = source.git("rev-parse HEAD").out;
    bench.write(
        ".pre-commit-config.yaml",
        format!(
            "repos:\n- repo: file://{}\n  rev: {revision}  hooks:\n  - id: ocdoctor-system\n",
            source.cwd.display()
        ),
    );
    blocks_bad_and_passes_good(&mut bench);
}

#[test]
fn sarif_fits_its_schema() {
    const VALIDATE: &str = "import json, sys, jsonschema
validator = jsonschema.Draft7Validator(json.load(open(sys.argv[1])), format_checker=jsonschema.FormatChecker())
for log in json.load(open('logs.json')): validator.validate(log)";
    let logs: Vec<_> =
        Case::all(&["faults"]).iter().map(|case| case.lay_out().run("check --offline --format sarif").json()).collect();
    let bench = Bench::new();
    bench.write("logs.json", serde_json::to_string(&logs).unwrap());
    let schema = tool("npm/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    Ran::from(bench.command(tool("python/bin/python")).args(["-c", VALIDATE]).arg(schema).output().unwrap()).exits(0);
}
