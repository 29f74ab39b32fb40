//! `add hook` and `check --staged`

use crate::support::Bench;

const GOOD: &str = "{\n  \"instructions\": [\"docs/rules.md\"],\n  \"permission\": {\"bash\": {\"git *\": \"allow\", \"git push *\": \"deny\"}}\n}\n";
const UNDONE: &str = "{\n  \"instructions\": [\"docs/rules.md\"],\n  \"permission\": {\"bash\": {\"git push *\": \"deny\", \"git *\": \"allow\"}}\n}\n";

fn guarded() -> Bench {
    let bench = Bench::with(GOOD);
    bench.write("docs/rules.md", "Rules").run("add hook --yes").exits(0);
    assert_eq!(bench.commit().exits(0).all(), "");
    bench
}

#[test]
fn the_hook_judges_what_is_staged() {
    let mut bench = guarded();
    assert!(bench.read("ocdoctor.toml").contains("opencode = 1"));
    bench.write("opencode.json", UNDONE).commit().exits(1).says("shadowed-rule");
    bench.write("opencode.json", GOOD).git("commit -qm x").exits(1);
    bench.write("opencode.json", format!("{GOOD}\n")).git("add -A").exits(0);
    bench.write("opencode.json", "{");
    if cfg!(unix) {
        bench.env.clear();
    }
    assert_eq!(bench.git("commit -qm x").exits(0).all(), "");
    bench.git("commit -qam x").exits(1).says("syntax");
}

#[test]
fn only_what_the_commit_brings_counts() {
    let bench = guarded();
    bench.write("opencode.json", UNDONE).git("commit -qam x --no-verify").exits(0);
    assert_eq!(bench.write("opencode.json", format!("// moved\n{UNDONE}")).commit().exits(0).all(), "");
    bench
        .write(".agents/skills/a/SKILL.md", "---\nname: a\n---\n")
        .commit()
        .exits(0)
        .says("warning[skill-description]");
    bench
        .write("packages/web/opencode.json", "{\"permision\": {}}")
        .commit()
        .exits(1)
        .says("packages/web/opencode.json");
}

#[test]
fn renames_and_deletions_count() {
    let bench = guarded();
    bench
        .write("opencode.json", r#"{"username": "{file:name.txt}", "permission": {"skill": {"deploy": "deny"}}}"#)
        .write("name.txt", "x");
    bench
        .write(".agents/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Use when asked\n---\n")
        .commit()
        .exits(0);
    bench.git("rm -q name.txt").exits(0);
    bench.run("check --staged").exits(1).says("missing-file");
    bench.git("reset -q --hard").exits(0);
    bench.git("mv .agents/skills/deploy .agents/skills/ship").exits(0);
    bench.run("check --staged").exits(0).says("skill-name");
    bench.run("check --staged --opencode 2").exits(1).says("skill-name");
}

#[test]
fn a_failed_expectation_blocks() {
    let bench = guarded();
    bench.write("ocdoctor.toml", "[[expect]]\npattern = \"git push *\"\ndecision = \"deny\"\n").commit().exits(0);
    bench.write("opencode.json", "{}").commit().exits(1).says("failed-expectation");
}

#[test]
fn the_hook_goes_where_git_looks_and_replaces_nobodys() {
    let mut bench = Bench::with("{}");
    bench.commit().exits(0);
    bench.git("worktree add -q ../second").exits(0);
    let project = std::mem::replace(&mut bench.cwd, bench.root.join("second"));
    bench.run("add hook --yes").exits(0);
    bench.write("../second/opencode.json", "{").commit().exits(1);
    bench.cwd = project;
    bench.git("config core.hooksPath tools/hooks").exits(0);
    bench.run("add hook --yes").exits(0);
    assert!(bench.read("tools/hooks/pre-commit").ends_with("exec ocdoctor check --staged\n"));
    bench.write("tools/hooks/pre-commit", "mine").run("add hook --yes").exits(2).says("not overwritten");
    assert_eq!(bench.read("tools/hooks/pre-commit"), "mine");
}

#[test]
fn a_pre_commit_config_gains_an_entry() {
    let configs = [
        "# ours\n---\nrepos:\n-   repo: x # pinned\n    hooks:\n    -   id: a\nci:\n  skip: [a]\n",
        "repos:\r\n  - repo: x\r\n    hooks: [{id: a}]",
        "repos: []\n",
    ];
    for config in configs {
        let bench = Bench::new();
        bench.write(".pre-commit-config.yaml", config).run("add hook --yes").exits(0);
        let text = bench.read(".pre-commit-config.yaml");
        let yaml = ocdoctor::edit::Document::new(
            format!("---\n{}", text.replace("---", "")),
            ocdoctor::edit::print::Format::Yaml,
        )
        .tree()
        .unwrap();
        assert_eq!(
            yaml.items_of("repos").last().unwrap().items_of("hooks")[0].text_of("entry"),
            Some("ocdoctor check --staged"),
            "{text}"
        );
        assert!(
            config.lines().all(|line| text.contains(line.trim_end_matches(" []")))
                && !bench.path(".git/hooks/pre-commit").exists()
        );
        bench.run("add hook --yes").says("Nothing to change");
    }
}
