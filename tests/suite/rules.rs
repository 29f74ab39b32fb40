//! One mistake at a time, for what the recorded faults do not show.

use crate::support::Bench;
use crate::support::bench::{GLOBAL, assert_found};

const OLLAMA: &str = r#""npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "http://localhost:11434/v1"}"#;

#[track_caller]
fn finds(version: u8, files: &[(&str, &str)], start: &str, words: &[&str]) {
    let bench = Bench::new();
    files.iter().for_each(|(path, text)| _ = bench.write(path, text));
    let findings = bench.findings(&format!("--offline --opencode {version}"));
    assert_found(&findings, start, words);
    let others = findings.iter().filter(|finding| !finding.starts_with("note") && !finding.starts_with(start));
    assert_eq!(others.count(), 0, "one mistake, several findings: {findings:#?}");
}

#[track_caller]
fn config(version: u8, text: &str, start: &str, words: &[&str]) {
    finds(version, &[("opencode.json", text)], start, words);
}

#[track_caller]
fn is_fine(text: &str) {
    for version in [1, 2] {
        assert_eq!(Bench::with(text).problems(&format!("--offline --opencode {version}")), [""; 0]);
    }
}

#[test]
fn syntax_is_reported_at_the_place_to_mend() {
    let open = "{\n  \"permission\": {\n    \"bash\": {\n      \"rm *\": \"deny\"\n    ,\n    \"edit\": \"ask\"\n  },\n  \"share\": \"disabled\"\n}\n";
    config(1, open, "error[syntax] 4", &["will not start", "`}`"]);
    config(1, &open.replace("    ,\n", ""), "error[syntax] 4", &["`},`"]);
    config(
        2,
        "{\n  \"permission\": {\"bash\": {\"rm *\": \"deny\"}}\n  \"share\": \"disabled\"\n}",
        "error[syntax] 2",
        &["skips", "rm *"],
    );
    config(1, "{\n  “share”: “disabled”\n}", "error[syntax] 2", &["quote"]);
    config(1, "{\n  'share': 'disabled'\n}", "error[syntax] 2", &["quote"]);
    config(1, "{\n  # mine\n  \"share\": \"disabled\"\n}", "error[syntax] 2", &["#"]);
    config(1, "{\n  \"shell\": \"C:\\Program Files\\Git\\bash.exe\"\n}", "error[syntax] 2", &["backslash"]);
    config(1, "{\"share\": \"disabled\"}\n{\"snapshot\": false}\n", "error[syntax] 2", &[]);
    config(1, "{\n  \"share\": \"manual\",\n  \"share\": \"disabled\"\n}", "error[duplicate-key]", &["share"]);
}

#[test]
fn files_that_are_never_read() {
    let text = r#"{"$schema": "https://opencode.ai/config.json", "share": "disabled"}"#;
    for name in
        [".opencode.json", "opencode.json.txt", "config.json", "~/Library/Application Support/opencode/opencode.json"]
    {
        finds(1, &[(name, text)], "error[unread-file]", &[]);
    }
    let bench = Bench::bare();
    bench.write("app/opencode.json", text).make_repository(&bench.path("app"));
    assert!(
        bench.findings("--offline").iter().any(|finding| finding.contains("[wrong-folder]") && finding.contains("app"))
    );
}

#[test]
fn keys_in_the_wrong_place() {
    config(
        1,
        r#"{"provider": {"x": {"baseURL": "http://localhost:1/v1", "models": {"a": {}}}}}"#,
        "error[misplaced-key]",
        &["options"],
    );
    config(1, r#"{"bash": {"rm *": "deny"}}"#, "error[misplaced-key]", &["permission"]);
    is_fine(&format!(
        r#"{{"model": "o/a", "provider": {{"o": {{{OLLAMA}, "models": {{"a": {{"options": {{"anything": 1, "top_k": 4}}}}}}}}}}}}"#
    ));
}

#[test]
fn limits_and_context() {
    let with =
        |model: &str| format!(r#"{{"model": "o/a", "provider": {{"o": {{{OLLAMA}, "models": {{"a": {model}}}}}}}}}"#);
    config(1, &with(r#"{"limit": {"context": 8192, "output": 8192}}"#), "error[endless-compaction]", &["output"]);
    config(1, &with(r#"{"options": {"num_ctx": 32768}}"#), "warning[num-ctx]", &["OLLAMA_CONTEXT_LENGTH"]);
}

#[test]
fn no_claim_is_made_about_models_that_cannot_be_known() {
    is_fine(r#"{"model": "mine/x", "plugin": ["some-plugin"]}"#);
    let mut bench = Bench::with(r#"{"model": "anthropic/claude-of-next-year"}"#);
    assert_eq!(bench.set("ANTHROPIC_API_KEY", "x").problems("--offline"), [""; 0]);
    bench.write(
        "~/.cache/opencode/models.json",
        r#"{"anthropic": {"id": "anthropic", "env": ["ANTHROPIC_API_KEY"], "models": {"claude-1": {}}}}"#,
    );
    assert_found(&bench.problems("--offline"), "error[unusable-model]", &["no such model"]);
}

#[test]
fn a_literal_key_is_an_error_only_where_git_shares_it() {
    let text = r#"{"provider": {"openai": {"options": {"apiKey": "sk-proj-4fT9xQ2mZ7bK1nV8cR3wL6yH"}}}}"#;
    config(1, text, "error[literal-secret]", &[]);
    finds(1, &[(GLOBAL, text)], "note[literal-secret]", &[]);
    finds(1, &[("opencode.json", text), (".gitignore", "opencode.json\n")], "note[literal-secret]", &[]);
}

#[cfg(unix)]
#[test]
fn a_key_file_that_others_can_read() {
    use std::os::unix::fs::PermissionsExt;
    let bench = Bench::with(r#"{"provider": {"openai": {"options": {"apiKey": "{file:~/key}"}}}}"#);
    let mode = |path: &std::path::Path, mode| std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    bench.write("~/key", "abc");
    let reachable = |folder: &std::path::Path| folder.metadata().unwrap().permissions().mode() & 0o011 != 0;
    [&bench.root, &bench.path("~/"), &bench.path("~/key")].iter().for_each(|path| mode(path, 0o755));
    assert_eq!(
        bench.problems("--offline").iter().any(|finding| finding.contains("chmod 600")),
        bench.root.ancestors().all(reachable)
    );
    mode(&bench.path("~/key"), 0o600);
    assert_eq!(bench.problems("--offline"), [""; 0]);
}

#[test]
fn resources() {
    finds(1, &[(".claude/agents/a.md", "---\ndescription: x\n---\nx")], "note[agent-not-found]", &["agents"]);
    finds(1, &[(".opencode/commands/a.md", "---\nagent: plam\n---\nx")], "warning[unknown-agent]", &["plan"]);
    finds(2, &[(".opencode/plugins/a.js", "export const A = async () => ({})")], "warning[old-plugin]", &[]);
    finds(2, &[(".opencode/tools/a.ts", "export default {}")], "warning[old-plugin]", &["tools"]);
    finds(2, &[("CLAUDE.md", "Be brief.")], "warning[unread-instructions]", &["AGENTS.md"]);
    finds(
        1,
        &[(".agents/skills/a/SKILL.md", "---\nname: a\ndescription: Databases\n---\n")],
        "note[skill-description]",
        &["when"],
    );
    config(1, r#"{"mcp": {"a": {"type": "remote", "url": "example.com/mcp"}}}"#, "error[mcp-address]", &["https://"]);
    config(1, r#"{"server": {"hostname": "0.0.0.0"}}"#, "warning[open-server]", &["OPENCODE_SERVER_PASSWORD"]);
}

#[test]
fn permission_rules() {
    let bash = |rules: &str| format!(r#"{{"permission": {{"bash": {{"*": "ask", {rules}}}}}}}"#);
    config(1, &bash(r#""curl * | sh": "deny""#), "warning[compound-pattern]", &[]);
    config(1, &bash(r#""^rm .*$": "deny""#), "warning[pattern-syntax]", &[]);
    config(1, r#"{"permission": {"bahs": "deny"}}"#, "error[unknown-tool]", &["bash"]);
    config(
        2,
        r#"{"permission": {"bash": {"rm *": "deny"}}, "agent": {"ci": {"permission": {"*": "ask"}}}}"#,
        "warning[undone-deny]",
        &["`ci`", "--auto"],
    );
    finds(
        2,
        &[(GLOBAL, &bash(r#""rm *": "deny""#)), ("opencode.json", r#"{"permission": {"bash": {"rm *": "allow"}}}"#)],
        "note[undone-deny]",
        &[],
    );
    config(2, r#"{"permission": {"write": "deny"}}"#, "note[changed-meaning]", &["ocdoctor migrate"]);
    is_fine(&bash(r#""git *": "allow", "git push *": "deny", "git push --dry-run *": "allow""#));
}

#[test]
fn patterns_with_many_stars_are_decided_or_called_undecided() {
    let rules: String =
        (1..30).map(|count| format!(r#""{}b": "{}","#, "*a".repeat(count), ["deny", "allow"][count % 2])).collect();
    let bench = Bench::with(&format!(r#"{{"permission": {{"bash": {{{rules}}}}}}}"#));
    assert_eq!(bench.decision(&"a".repeat(5000)), "allow");
    assert_eq!(bench.problems("--offline"), [""; 0]);
    let tangled: String =
        (0..24).map(|count| format!(r#""*a{}": "allow", "*b{0}": "allow","#, "?".repeat(count))).collect();
    bench.write(
        "opencode.json",
        format!(r#"{{"permission": {{"bash": {{"*c{}": "deny", {tangled}}}}}}}"#, "?".repeat(40)),
    );
    assert!(
        bench
            .problems("--offline")
            .iter()
            .all(|finding| finding.contains("[undecided]") || finding.contains("[shadowed-rule]"))
    );
}

#[test]
fn the_docker_launchers_folders() {
    let bench = Bench::new();
    let template = "~/.config/opencode-docker/template";
    let block = r#""package": "@opencode/ai/providers/openai-compatible", "models": {"m": {}}"#;
    let settings = r#"{"baseURL": "http://host.docker.internal:11434/v1", "apiKey": "{file:/run/secrets/api_key}"}"#;
    let write = |key: &str| {
        bench.write(
            &format!("{template}/opencode.json"),
            format!(r#"{{"model": "p/m", "providers": {{"p": {{{block}, "{key}": {settings}}}}}}}"#),
        )
    };
    let options = format!("--config-dir '{}' --container --opencode 2", bench.path(template).display());
    write("settings");
    assert_eq!(bench.problems(&options), [""; 0]);
    assert_found(&bench.findings("--offline"), "note[docker-launcher]", &["--config-dir", "template"]);
    write("options");
    assert!(bench.problems(&options)[0].contains("settings"), "{:?}", bench.problems(&options));
}

#[test]
fn a_witness_has_its_options_as_words() {
    for (pattern, witness) in [("git push*--force*", "`git push --force`"), ("rm *-rf*", "`rm -rf`")] {
        let bench = Bench::new();
        bench.write("opencode.json", format!(r#"{{"permission": {{"bash": {{"{pattern}": "deny", "*": "ask"}}}}}}"#));
        assert_found(&bench.findings("--offline"), "warning[wildcard-last]", &[witness]);
    }
}
