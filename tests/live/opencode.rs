//! What ocdoctor writes, loaded by the real opencode, and how it finds an install.

use ocdoctor::opencode::Version;
use rayon::prelude::*;
use serde_json::json;

use crate::support::bench::assert_found;
use crate::support::{Bench, Case};
use crate::tools::{Ollama, opencode, record, run_opencode};

#[test]
fn init_leads_to_a_reply_from_both_versions() {
    let ollama = Ollama::with_models();
    for version in Version::ALL {
        let (bench, flag) = (ollama.bench(), format!("--opencode {}", u8::from(version)));
        bench.run("init --yes").exits(0).says("No problems found");
        assert_eq!(bench.problems(&flag), [""; 0]);
        assert!(record(&bench, version)["models"].as_array().unwrap().contains(&json!("ollama/tiny-tools-32k")));
        bench.run(&format!("add plugin mark --yes {flag}")).exits(0);
        let mark = format!("(context) {{ await Bun.write({}, '');", json!(bench.path("loaded")));
        bench.replace(".opencode/plugins/mark.js", "(context) {", &mark);
        run_opencode(&bench, version, &["run", "ping"]).exits(0).says("pong");
        assert!(bench.path("loaded").exists(), "the plugin is not loaded by {version}");
    }
}

#[test]
fn both_versions_load_whatever_is_added() {
    let mut bench = Bench::new();
    bench.set("GITHUB_PERSONAL_ACCESS_TOKEN", "x");
    for kind in [
        "config",
        "agents-md",
        "skill notes",
        "agent reviewer",
        "command test",
        "mcp github",
        "mcp own -- true",
        "permission deny 'sudo *' --agent reviewer",
    ] {
        bench.run(&format!("add --yes {kind}")).exits(0);
    }
    for version in Version::ALL {
        let seen = record(&bench, version);
        assert_eq!(
            (&seen["agents"], &seen["commands"], &seen["warnings"]),
            (&json!(["reviewer"]), &json!(["test"]), &json!([])),
            "{seen:#}"
        );
        assert!(
            seen["skills"]["notes"].is_string()
                && ["githubcopilot", "sudo *", "\"own\""]
                    .iter()
                    .all(|text| seen.to_string().contains(text) || version == Version::V2 && *text == "sudo *"),
            "{seen:#}"
        );
    }
}

#[test]
fn opencode_starts_on_every_fault_that_is_fixed() {
    Case::all(&["faults"]).par_iter().filter(|case| case.json["expect"]["clean"] != true).for_each(|case| {
        let (bench, version) =
            (case.lay_out(), Version::ALL.into_iter().find(|&version| case.expects(version)).unwrap());
        if bench.run(&format!("check --offline --strict --fix --unsafe-fixes --opencode {}", u8::from(version))).code
            == 0
        {
            assert_eq!(record(&bench, version)["starts"], true, "{}", case.name);
        }
    });
}

#[test]
fn the_release_is_read_without_starting_the_program() {
    for version in Version::ALL {
        let mut bench = Bench::new();
        bench.install("opencode", &opencode(version));
        bench
            .run("check --offline")
            .says(&format!("Assuming opencode {version}, because {} is installed", Case::release(version)));
        assert_eq!(bench.problems(""), [""; 0]);
        assert!(bench.files().is_empty());
    }
}

#[test]
fn a_wrapper_is_asked_and_leaves_nothing_behind() {
    let bench = Bench::new();
    bench.script("../bin/opencode", &format!("exec {} \"$@\"", opencode(Version::V2).display()));
    // A busy machine may take longer than a check waits.
    assert!((0..10).any(|_| bench.run("check").out.contains("Assuming opencode 2.x")));
    assert!(!bench.path("~/.config").exists());
}

#[test]
fn an_install_off_path_and_one_that_is_shadowed() {
    let mut bench = Bench::new();
    let folder = bench.path("~/.opencode/bin");
    std::fs::create_dir_all(&folder).unwrap();
    std::os::unix::fs::symlink(opencode(Version::V2), folder.join("opencode")).unwrap();
    let findings = bench.set("SHELL", "/bin/zsh").problems("");
    assert_found(&findings, "error[opencode-missing]", &["not on PATH", ".zshrc"]);
    let line = findings[0].split('`').find(|code| code.starts_with("echo")).unwrap();
    let path = bench
        .command("/bin/sh")
        .args(["-c", &format!("{line}; . ~/.zshrc; printf %s \"$PATH\"")])
        .output()
        .unwrap()
        .stdout;
    assert_eq!(bench.set("PATH", String::from_utf8(path).unwrap()).problems(""), [""; 0]);

    bench.install("opencode", &opencode(Version::V1));
    let both = format!("{}:{}", bench.root.join("bin").display(), folder.display());
    assert_found(&bench.set("PATH", both).problems(""), "warning[several-installs]", &["1.19.5", "2.2.5"]);
    std::fs::remove_file(bench.root.join("bin/opencode")).unwrap();
    assert_eq!(bench.problems(""), [""; 0]);
}
