//! Hostile and odd input, under a cap on memory and processor time.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::bench::PROGRAM;
use crate::support::{Bench, Ran};

const AGENT: &str = ".opencode/agents/a.md";

fn capped(bench: &Bench, line: &str) -> Ran {
    // macOS has no such limit on memory.
    let caps = if cfg!(target_os = "linux") { "ulimit -d 1000000; ulimit -t 60" } else { "ulimit -t 60" };
    bench.command("/bin/sh").args(["-c", &format!("{caps}; exec \"$0\" {line}"), PROGRAM]).output().unwrap().into()
}

/// Every command ends by itself without a panic, and `check` says `words`.
#[track_caller]
fn survives(bench: &Bench, words: &str) {
    for version in [1, 2] {
        for line in [
            "show",
            "explain ls",
            "diff --versions",
            "check --offline --fix --dry-run",
            "migrate",
            "add config --dry-run",
        ] {
            let ran = capped(bench, &format!("--opencode {version} {line}"));
            assert!(ran.code <= 2 && !ran.err.contains("panicked"), "{line}: {}", ran.err);
        }
        assert!(capped(bench, &format!("check --offline --opencode {version}")).says(words).out.len() < 20_000);
    }
}

#[test]
fn a_gigabyte() {
    let bench = Bench::new();
    fs::File::create(bench.path("opencode.json")).unwrap().set_len(1 << 30).unwrap();
    survives(&bench, "16 MiB");
}

#[test]
fn deep_nesting() {
    survives(&Bench::with(&format!("{{\"a\": {}", "[".repeat(100_000))), "128");
    survives(&Bench::with(&format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000))), "128");
    survives(Bench::new().write(AGENT, format!("---\na: {}\n---\n", "[".repeat(100_000))), "a.md");
    let bench = Bench::new();
    bench
        .write("ocdoctor.toml", format!("a = {}", "[".repeat(100_000)))
        .run("check --offline")
        .exits(1)
        .says("bad-settings");
    for open in ["(", "$(", "{ ", "\"$(", "${a:-", "if a; then "] {
        bench.run_with_input("explain -", &open.repeat(100_000)).exits(0);
    }
}

#[test]
fn a_line_of_ten_megabytes() {
    let bench = Bench::with(&format!("{{\"username\": \"{}\", \"shar\": 1}}", "x".repeat(10 << 20)));
    assert!(capped(&bench, "check --offline").says("share").out.len() < 20_000);
}

#[test]
fn an_alias_bomb() {
    let levels: String = (1..40)
        .map(|level| format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(",")))
        .collect();
    survives(Bench::new().write(AGENT, format!("---\na0: &a0 [x]\n{levels}---\n")), "aliases");
}

#[test]
fn pipes_and_devices() {
    let bench = Bench::with(r#"{"username": "{file:/dev/zero}"}"#);
    survives(&bench, "a pipe or a device");
    let bench = Bench::new();
    bench.write(".agents/skills/a/.keep", "");
    for file in ["opencode.json", "ocdoctor.toml", "AGENTS.md", ".gitignore", ".agents/skills/a/SKILL.md"] {
        assert!(std::process::Command::new("mkfifo").arg(bench.path(file)).status().unwrap().success());
    }
    survives(&bench, "a pipe or a device");
}

#[test]
fn symlink_loops() {
    let bench = Bench::new();
    bench.write(".agents/skills/a/SKILL.md", "---\nname: a\ndescription: Use when asked\n---\n").write(AGENT, "Text");
    for (target, link) in [
        ("..", ".agents/skills/a/up"),
        ("../..", ".agents/skills/top"),
        (".", ".opencode/agents/self"),
        ("opencode.json", "opencode.json"),
    ] {
        symlink(target, bench.path(link)).unwrap();
    }
    survives(&bench, "1 skill");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let mut bench = Bench::new();
    let odd = std::ffi::OsStr::from_bytes(b"caf\xe9");
    bench.cwd = bench.cwd.join(odd);
    fs::create_dir_all(bench.cwd.join(".opencode/agents")).unwrap();
    fs::write(bench.cwd.join(".opencode/agents").join(odd).with_extension("md"), "---\nmode: boss\n---\n").unwrap();
    survives(&bench, "boss");
    for format in ["json", "sarif"] {
        bench.run(&format!("check --offline --format {format}")).exits(1).json();
    }
}

#[test]
fn no_home() {
    // The home directory then comes from the system's list of users, so only commands that need none are run.
    let mut bench = Bench::with(r#"{"permision": {}}"#);
    bench.env.remove("HOME");
    bench.run("check --project").exits(1).says("permision");
    bench.run("explain --project ls").exits(0);
    bench.set("HOME", "/no/such/folder").run("check --offline").exits(1).says("permision");
}

#[test]
fn an_unreadable_folder() {
    let bench = Bench::new();
    bench.write(".opencode/opencode.json", "{}").write(".agents/skills/a/SKILL.md", "");
    let set_modes = |mode| {
        [".opencode", ".agents/skills/a"]
            .map(|folder| fs::set_permissions(bench.path(folder), PermissionsExt::from_mode(mode)).unwrap())
    };
    set_modes(0);
    let ran = crate::writing::run_unprivileged(&bench, "check --offline");
    set_modes(0o755);
    ran.exits(1).says("may not be read");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let bench = Bench::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Ran::from(bench.command(PROGRAM).arg("rule").stdout(writer).output().unwrap()).exits(0).err, "");
}

#[test]
fn files_as_people_save_them_give_the_same_findings() {
    let files = [
        (
            "opencode.json",
            "{\n  \"permission\": {\n    \"bash\": {\"git push *\": \"deny\", \"git *\": \"allow\"}\n  },\n  \"username\": \"Zoë\"\n}\n",
        ),
        (AGENT, "---\ndescription: Prüft\npermission:\n  bash:\n    \"*\": allow\n---\nText\n"),
        (".agents/skills/my skill/SKILL.md", "---\nname: other\ndescription: Use when asked\n---\n"),
        ("ocdoctor.toml", "opencode = 2\n\n[rules]\nshadowed-rule = \"error\"\n"),
    ];
    let findings = |save: &dyn Fn(&str) -> String| {
        let bench = Bench::new();
        files.iter().for_each(|(path, text)| _ = bench.write(path, save(text)));
        bench.findings("--offline")
    };
    let clean = findings(&str::to_owned);
    assert_eq!(findings(&|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))), clean);
    assert_eq!(findings(&|text| text.trim_end().replace("\n", " \n")), clean);
    let bench = Bench::new();
    for (path, text) in files {
        bench.write(path, format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    bench.run("check --offline").says("opencode 2.x, because `ocdoctor.toml`");
    assert_eq!(bench.problems("--offline").iter().filter(|finding| finding.contains("UTF-16")).count(), 3);
}

#[test]
fn a_mistake_that_an_editor_does_not_show_is_named() {
    let clean = "---\ndescription: Reviews\nmode: subagent\n---\nText\n";
    let slips = [
        (clean.replace(' ', "\u{a0}"), "no-break space"),
        (clean.replacen(' ', "\u{a0}", 1), "no-break space"),
        (clean.replace('\n', "\r"), "carriage return"),
    ];
    for (text, cause) in slips {
        let bench = Bench::new();
        bench.write(AGENT, text).run("check --offline").exits(1).says(cause);
        bench.run("check --offline --fix").exits(0);
        assert_eq!(bench.read(AGENT), clean);
    }
    Bench::new().write(AGENT, clean.replace(' ', "")).run("check --offline").exits(1).says("space after each colon");
    Bench::new().write("ocdoctor.toml", "opencode\u{a0}= 2\n").run("check --offline").exits(1).says("no-break space");
}

#[test]
fn usual_slips_in_front_matter_are_told_in_plain_words() {
    let slips = [
        ("\"Reads C:\\Users\"", "write each backslash twice"),
        ("\"Deep\" reviews", "text follows the closing quote"),
        ("Reviews\n  when: asked", "indented as part of the value above"),
        ("- reviews", "description: \"- reviews\""),
        ("!important", "description: \"!important\""),
    ];
    for (value, words) in slips {
        Bench::new()
            .write(AGENT, format!("---\ndescription: {value}\n---\n"))
            .run("check --offline")
            .exits(1)
            .says(words);
    }
}

#[test]
fn tabs_in_front_matter_are_named_once_and_mended() {
    let clean = "---\ndescription: Reviews\npermission:\n  edit: deny\n  bash:\n    \"rm *\": deny\n---\n\tText\n";
    let wide = clean.replace("  ", "    ");
    let list = "---\ndescription: Reviews\npermissions:\n  - {action: edit, resource: x, effect: deny}\n  - {action: read, resource: x, effect: deny}\n---\n";
    let slips = [
        (clean.replace("  ", "\t"), clean, 1),
        (clean.replace("  ", "\t"), clean, 2),
        (clean.replace("  bash", "\tbash"), clean, 1),
        (wide.replace("    bash", "\tbash"), &wide, 1),
        (list.replace("  ", "\t"), list, 2),
    ];
    for (text, mended, version) in slips {
        let (bench, check) = (Bench::new(), format!("check --offline --opencode {version}"));
        let ran = bench.write(AGENT, &text).run(&format!("{check} --format short"));
        assert_eq!(ran.exits(1).says("indented with a tab").out.matches("error[").count(), 1, "{text}");
        bench.run(&format!("{check} --fix --unsafe-fixes")).exits(0);
        assert_eq!(bench.read(AGENT), mended);
    }
    let in_a_text = "---\ndescription: |\n  Reviews\n  \tcode\nmode: helper\n---\n";
    Bench::new().write(AGENT, in_a_text).run("check --offline").exits(1).says("`mode` must be");
}

#[test]
fn project_mode_follows_no_symlink_out_of_the_repository() {
    let bench = Bench::new();
    bench.write("~/private/opencode.json", "a private line").write("shared/a.md", "---\nmode: boss\n---\n");
    symlink(bench.path("~/private/opencode.json"), bench.path("opencode.json")).unwrap();
    symlink(bench.path("~/private"), bench.path(".opencode")).unwrap();
    bench.run("check --project").exits(0).never_says("private line");
    fs::remove_file(bench.path(".opencode")).and_then(|()| fs::create_dir(bench.path(".opencode"))).unwrap();
    symlink("../shared", bench.path(".opencode/agents")).unwrap();
    bench.run("check --project").exits(1).says("boss");
}
