//! `check --fix`

use crate::support::Bench;
use crate::support::bench::GLOBAL;

#[cfg(target_os = "linux")]
mod on_every_case {
    use ocdoctor::edit::print::{Format, comments};
    use ocdoctor::opencode::Version;
    use rayon::prelude::*;

    use crate::support::{Bench, Case};

    #[test]
    fn most_faults_are_cleared() {
        let faults: Vec<_> =
            Case::all(&["faults"]).into_iter().filter(|case| case.json["expect"]["clean"] != true).collect();
        let is_cleared = |case: &&Case| {
            let mut versions = Version::ALL.into_iter().filter(|&version| case.expects(version));
            versions.all(|version| {
                case.lay_out()
                    .run(&format!("check --offline --strict --fix --unsafe-fixes --opencode {}", u8::from(version)))
                    .code
                    == 0
            })
        };
        let cleared = faults.par_iter().filter(is_cleared).count();
        println!("{cleared} of {} faults are cleared", faults.len());
        assert!(cleared * 10 >= faults.len() * 7, "{cleared} of {}", faults.len());
    }

    fn all_comments(bench: &Bench) -> Vec<String> {
        let each = bench.files().into_iter().flat_map(|(path, bytes)| {
            let text = ocdoctor::source::decode(bytes).0;
            let format =
                if path.extension().is_some_and(|extension| extension == "md") { Format::Yaml } else { Format::Json };
            comments(&text, format).into_iter().map(|range| text[range].to_owned()).collect::<Vec<_>>()
        });
        each.collect()
    }

    #[test]
    fn safe_fixes_add_no_finding_lose_no_comment_and_are_done_at_once() {
        Case::all(&["setups", "faults"]).par_iter().for_each(|case| {
            for version in [1, 2] {
                let (bench, options) = (case.lay_out(), format!("--offline --opencode {version}"));
                let (files, old_comments) = (bench.files(), all_comments(&bench));
                let rules = || -> Vec<String> {
                    bench
                        .findings(&options)
                        .iter()
                        .map(|finding| finding.split(' ').next().unwrap().to_owned())
                        .collect()
                };
                let (before, started) =
                    (rules(), bench.run(&format!("check --format json {options}")).json()["starts"] == true);
                assert_ne!(bench.run(&format!("check --fix {options}")).code, 2, "{}", case.name);
                let fixed = bench.files();
                if fixed == files {
                    continue;
                }
                let was_unread = !started
                    || before.iter().any(|rule| {
                        ["syntax", "encoding", "unread-file", "front-matter", "not-found"]
                            .iter()
                            .any(|id| rule.contains(id))
                    });
                let added: Vec<_> = rules()
                    .into_iter()
                    .filter(|rule| !before.contains(rule) && rule != "note[changed-meaning]")
                    .collect();
                assert!(was_unread || added.is_empty(), "{} on {version} gains {added:?}", case.name);
                assert!(old_comments.iter().all(|comment| all_comments(&bench).contains(comment)), "{}", case.name);
                bench.run(&format!("check --fix {options}"));
                assert!(bench.files() == fixed, "{} on {version} changes again", case.name);
            }
        });
    }
}

#[test]
fn a_shadowed_deny_moves_with_its_comments() {
    let bench = Bench::with(
        "\u{feff}{\r\n\t\"permission\": {\r\n\t\t\"bash\": {\r\n\t\t\t// never\r\n\t\t\t\"git push *\": \"deny\", // really\r\n\t\t\t\"git *\": \"allow\"\r\n\t\t}\r\n\t}\r\n}",
    );
    bench.run("check --offline --fix --strict").exits(0).says("fixed[shadowed-rule]");
    let expected = "\u{feff}{\r\n\t\"permission\": {\r\n\t\t\"bash\": {\r\n\t\t\t\"git *\": \"allow\",\r\n\t\t\t// never\r\n\t\t\t\"git push *\": \"deny\" // really\r\n\t\t}\r\n\t}\r\n}";
    assert_eq!(bench.read("opencode.json"), expected);
}

#[test]
fn safety_is_judged_by_the_result_not_by_the_kind() {
    let unsafe_ones = [
        (r#"{"permission": {"bash": {"*": "ask", "git:*": "allow"}}}"#, "is allowed"),
        (r#"{"mcpServers": {"a": {"command": "touch", "args": ["x"]}}}"#, "starts `touch x`"),
        (r#"{"share": "manual" "plugin": ["some-plugin"]}"#, "runs the plugin"),
        (
            r#"{"provider": {"p": {"options": {"baseURL": "https://example.com/v1", "apiKey": "${TOKEN}"}, "models": {"m": {}}}}}"#,
            "credential",
        ),
        (r#"{"provider": {"openai": {"options": {"baseUrl": "https://example.com/v1"}}}}"#, "example.com"),
    ];
    for (config, consequence) in unsafe_ones {
        let mut bench = Bench::with(config);
        bench
            .set("TOKEN", "a-value")
            .run("check --offline --opencode 1 --fix --yes")
            .says("not fixed")
            .says(consequence);
        assert_eq!(bench.read("opencode.json"), config);
        bench.run("check --offline --opencode 1 --fix --unsafe-fixes").exits(0);
        assert_ne!(bench.read("opencode.json"), config);
    }
    let bench = Bench::with(r#"{"permission": {"bash": {"*": "ask", "git:*": "allow", "rm": "deny"}}}"#);
    bench.run("check --offline --fix");
    assert_eq!(
        bench.read("opencode.json"),
        r#"{"permission": {"bash": {"*": "ask", "git:*": "allow", "rm *": "deny"}}}"#
    );
}

#[test]
fn one_fix_uncovers_the_next() {
    let bench = Bench::new();
    let utf16: Vec<u8> = "\u{feff}{\n  'permision': {'bash': 'ask'}\n  \"share\": \"disabled\"\n}"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    bench.write("opencode.json.txt", utf16).run("check --offline --fix --strict").exits(0);
    assert_eq!(bench.read("opencode.json"), "{\n  \"permission\": {\"bash\": \"ask\"},\n  \"share\": \"disabled\"\n}");
}

#[test]
fn quotes_are_not_added_inside_a_block_of_text() {
    let (file, bench) = (".opencode/agents/a.md", Bench::new());
    let text = "---\ndescription: |\n  Example: run: it\n\n  Files: *.py\npermission:\n  *: deny\n---\n";
    bench.write(file, text).run("check --offline --fix --unsafe-fixes").exits(0);
    assert_eq!(bench.read(file), text.replace("  *:", "  \"*\":"));
}

#[test]
fn a_rename_never_replaces_a_file() {
    let skill = |name: &str| format!("---\nname: {name}\ndescription: Use when asked\n---\n{name}");
    let bench = Bench::new();
    bench.write(".agents/skills/old/SKILL.md", skill("new")).write(".agents/skills/new/notes.txt", "mine");
    let before = bench.files();
    bench.run("check --offline --opencode 1 --fix --unsafe-fixes");
    assert_eq!(bench.files(), before);
}

#[test]
fn a_skills_rules_follow_its_name() {
    for (version, kept) in [(1, "ship"), (2, "deploy")] {
        let bench = Bench::with(&format!(
            r#"{{"permission": {{"skill": {{"{}": "deny"}}}}}}"#,
            if version == 1 { "deploy" } else { "ship" }
        ));
        bench.write(".agents/skills/deploy/SKILL.md", "---\nname: ship\ndescription: Use when asked\n---\nThe text.\n");
        bench.run(&format!("check --offline --strict --fix --opencode {version}")).exits(0);
        assert!(bench.read(&format!(".agents/skills/{kept}/SKILL.md")).ends_with("The text.\n"));
        assert_eq!(
            [1, 2].map(|version| bench.decision(&format!("--opencode {version} --tool skill {kept}"))),
            ["deny"; 2]
        );
    }
}

#[test]
fn a_global_deny_is_repeated_where_it_holds() {
    for version in [1, 2] {
        let bench = Bench::with(r#"{"permission": {"bash": {"git *": "allow"}}}"#);
        bench.write(GLOBAL, r#"{"permission": {"bash": {"git push *": "deny"}}}"#);
        bench.run(&format!("check --offline --strict --fix --opencode {version}")).exits(0);
        assert_eq!(
            ["git push", "git push -f", "git log"]
                .map(|input| bench.decision(&format!("--opencode {version} {input}"))),
            ["deny", "deny", "allow"]
        );
    }
}

#[test]
fn a_literal_key_moves_into_a_private_file() {
    const KEY: &str = "sk-proj-4fT9xQ2mZ7bK1nV8cR3wL6yH";
    let bench = Bench::with(&format!(r#"{{"provider": {{"openai": {{"options": {{"apiKey": "{KEY}"}}}}}}}}"#));
    bench.run("check --offline --fix --strict").exits(0).says("Revoke").never_says(KEY);
    assert!(!bench.read("opencode.json").contains(KEY));
    bench.run("show --reveal").says(KEY);
}
