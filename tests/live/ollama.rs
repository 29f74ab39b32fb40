//! Each broken link between a config and a real Ollama, and that its advice mends it.

use crate::support::Bench;
use crate::support::bench::{GLOBAL, assert_found};
use crate::support::server::provider_config;
use crate::tools::{OLLAMA, Ollama};

fn using(ollama: &Ollama, url: &str, model: &str) -> Bench {
    let bench = ollama.bench();
    bench.write(GLOBAL, provider_config("ollama", url, model));
    bench
}

#[track_caller]
fn only(bench: &Bench, start: &str, words: &[&str]) {
    let problems = bench.problems("");
    assert_found(&problems, start, words);
    assert_eq!(problems.len(), 1, "{problems:#?}");
}

#[track_caller]
fn is_mended(bench: &Bench) {
    assert_eq!(bench.problems(""), [""; 0]);
}

#[test]
fn a_stopped_server_and_one_at_another_address() {
    let mut bench = using(&OLLAMA, "http://localhost:11434/v1", "tiny-tools-32k");
    bench.env.remove("OLLAMA_HOST");
    only(&bench, "error[server-unreachable]", &["not running", "ollama serve"]);
    only(bench.set("OLLAMA_HOST", &OLLAMA.address), "error[server-unreachable]", &[&OLLAMA.url()]);
    bench.replace(GLOBAL, "http://localhost:11434/v1", &OLLAMA.url());
    is_mended(&bench);
}

#[test]
fn a_wrong_path() {
    for path in ["", "/api", "/v1/v1"] {
        let wrong = format!("http://{}{path}\"", OLLAMA.address);
        let bench = using(&OLLAMA, wrong.trim_end_matches('"'), "tiny-tools-32k");
        only(&bench, "error", &[&OLLAMA.url()]);
        bench.replace(GLOBAL, &wrong, &format!("{}\"", OLLAMA.url()));
        is_mended(&bench);
    }
}

#[test]
fn a_proxy_that_swallows_localhost() {
    let mut bench = using(&OLLAMA, &OLLAMA.url(), "tiny-tools-32k");
    only(
        bench.set("HTTP_PROXY", "http://127.0.0.1:1"),
        "error[proxy-takes-localhost]",
        &["NO_PROXY=localhost,127.0.0.1"],
    );
    assert_eq!(bench.problems("--opencode 2"), [""; 0]);
    is_mended(bench.set("NO_PROXY", "localhost,127.0.0.1"));
}

#[test]
fn a_model_that_is_not_pulled() {
    only(&using(&OLLAMA, &OLLAMA.url(), "llama9"), "error[model-not-served]", &["ollama pull llama9"]);
    let bench = using(&OLLAMA, &OLLAMA.url(), "example/tiny-coder");
    only(&bench, "error[model-not-served]", &["`example/tiny-coder:1b-Q4` is there"]);
    bench.replace(GLOBAL, "tiny-coder", "tiny-coder:1b-Q4");
    is_mended(&bench);
}

#[test]
fn models_that_cannot_work() {
    for (model, start, words) in [
        ("tiny-no-tools", "error[model-without-tools]", "cannot call tools"),
        ("tiny-embed", "error[model-without-tools]", "embedding"),
        ("tiny-short", "error[short-context]", "2048"),
    ] {
        let bench = using(&OLLAMA, &OLLAMA.url(), model);
        only(&bench, start, &[words]);
        bench.replace(GLOBAL, model, "tiny-tools-32k");
        is_mended(&bench);
    }
}

#[test]
fn a_limit_above_what_is_served() {
    let bench = using(&OLLAMA, &OLLAMA.url(), "tiny-tools-32k");
    bench.replace(GLOBAL, "{}", r#"{"limit": {"context": 131072, "output": 4096}}"#);
    only(&bench, "warning[limit-above-context]", &["32768"]);
    bench.run("add models --yes").exits(0);
    is_mended(&bench);
}

#[test]
fn a_context_that_is_unknown_and_then_short() {
    let ollama = Ollama::with_models();
    let bench = using(&ollama, &ollama.url(), "example/tiny-coder:1b-Q4");
    assert_found(&bench.findings(""), "note[short-context]", &["cannot be known"]);
    assert_found(&bench.problems("--deep --yes"), "warning[no-tool-call]", &[]);
    only(&bench, "error[short-context]", &["4096", "ocdoctor init"]);
    bench.run("init --yes --dry-run").exits(0);
    ollama.run(&["list"]).never_says("Q4-32k");
    bench.run("init --yes");
    ollama.run(&["show", "example/tiny-coder:1b-Q4-32k"]).says("32768");
    assert!(bench.findings("").iter().all(|finding| !finding.starts_with("error")), "{:#?}", bench.findings(""));
}

#[test]
fn models_that_no_provider_names() {
    let bench = OLLAMA.bench();
    assert_found(&bench.findings(""), "note[model-not-declared]", &["ocdoctor add models"]);
    bench.run("add models --yes").exits(0).says("Left out");
    assert!(
        bench.findings("").iter().all(|finding| !finding.contains("[model-not-declared]")),
        "{:#?}",
        bench.findings("")
    );
    is_mended(&bench);
    let models = bench.run("show --format json").json()["config"]["provider"]["ollama"]["models"].clone();
    assert_eq!((models.as_object().unwrap().len(), &models["tiny-tools-32k"]["limit"]["context"]), (3, &32768.into()));
    bench.replace(GLOBAL, "\"tiny-tools\":", "\"removed\":");
    bench.run("add models --yes").exits(0);
    assert!(!bench.read(GLOBAL).contains("removed"));
}

#[test]
fn an_ollama_without_models() {
    let ollama = Ollama::empty();
    let bench = ollama.bench();
    bench.run("init --yes").exits(1).says("ollama pull");
    assert!(bench.files().is_empty());
}
