//! Where each operating system keeps things, on machines that exist only in memory.

use ocdoctor::check;
use ocdoctor::host::{Host, Os, Overlay, path};
use ocdoctor::opencode::{Action, Setup, Version};
use ocdoctor::permission::{Request, decide};

const CONFIG: &str = r#"{"$schema": "https://opencode.ai/config.json", "share": "disabled"}"#;

fn machine(os: Os, home: &str, variables: &[(&str, &str)], files: &[(&str, &str)]) -> Host {
    let mut overlay = Overlay::default();
    files.iter().for_each(|(file, text)| overlay.write(file, text));
    let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    Host::imaginary(os, home, format!("{home}/app")).with_variables(variables).with_overlay(overlay)
}

fn read(host: &Host, version: Version) -> Vec<String> {
    let setup = Setup::load(host, version);
    setup.config_documents().filter_map(|document| setup.sources.path(document.file)).map(path::slashed).collect()
}

fn findings(host: &Host) -> String {
    let checked = check::offline(host, &[Version::V1]).remove(0);
    checked
        .findings
        .iter()
        .map(|finding| {
            format!("{}[{}] {} {}\n", finding.severity.word(), finding.lint.id, finding.message, finding.help)
        })
        .collect()
}

#[test]
fn macos_uses_dot_config_and_an_administrators_profile() {
    let profile = r#"<plist version="1.0"><dict><key>share</key><string>manual</string><key>PayloadType</key><string>x</string></dict></plist>"#;
    let files = [
        ("/Users/u/.config/opencode/opencode.json", CONFIG),
        ("/Library/Application Support/opencode/opencode.json", CONFIG),
        ("/Library/Managed Preferences/u/ai.opencode.managed.plist", profile),
    ];
    let host = machine(Os::MacOs, "/Users/u", &[("USER", "u")], &files);
    for version in Version::ALL {
        assert_eq!(read(&host, version), files.map(|(file, _)| file));
        assert_eq!(Setup::load(&host, version).config.text_of("share"), Some("manual"));
    }
    let astray =
        machine(Os::MacOs, "/Users/u", &[], &[("/Users/u/Library/Application Support/opencode/opencode.json", CONFIG)]);
    assert!(findings(&astray).contains("error[unread-file]"));
}

#[test]
fn windows_uses_dot_config_and_program_data_whatever_the_case() {
    let files = [("C:/Users/u/.config/opencode/OpenCode.json", CONFIG), ("D:/Data/opencode/opencode.json", CONFIG)];
    let host = machine(Os::Windows, "C:/Users/u", &[("programdata", r"D:\Data")], &files);
    for version in Version::ALL {
        assert_eq!(
            read(&host, version),
            ["C:/Users/u/.config/opencode/opencode.json", "D:/Data/opencode/opencode.json"]
        );
    }
    assert!(!findings(&host).contains("unread-file"));
    let astray = machine(
        Os::Windows,
        "C:/Users/u",
        &[("APPDATA", r"C:\Users\u\AppData\Roaming")],
        &[("C:/Users/u/AppData/Roaming/opencode/opencode.json", CONFIG)],
    );
    assert!(findings(&astray).contains("error[unread-file]"));
}

#[test]
fn advice_on_windows_is_for_powershell() {
    let host =
        machine(Os::Windows, "C:/Users/u", &[], &[("C:/Users/u/app/opencode.json", r#"{"username": "{env:WHO}"}"#)]);
    assert!(findings(&host).contains("$env:WHO = "), "{}", findings(&host));
}

#[test]
fn windows_matches_without_case_and_splits_as_powershell() {
    let rules = r#"{"permission": {"bash": {"*": "allow", "remove-item *": "deny"}, "read": {"*.PEM": "deny"}}}"#;
    let host = machine(Os::Windows, "C:/Users/u", &[], &[("C:/Users/u/app/opencode.json", rules)]);
    for version in Version::ALL {
        let setup = Setup::load(&host, version);
        let action =
            |tool, input| decide(&setup, setup.default_agent().unwrap(), Request { tool, input, shell: None }).action;
        assert_eq!(action("bash", "Get-ChildItem | ForEach-Object { Remove-Item $_ }"), Action::Deny);
        assert_eq!(action("bash", "Write-Output 'a; Remove-Item b'"), Action::Allow);
        assert_eq!(action("read", r"keys\a.pem"), Action::Deny);
    }
}

#[test]
fn a_project_cannot_make_windows_open_a_share() {
    let files =
        [("C:/Users/u/app/opencode.json", r#"{"username": "{file://server/share/x}"}"#), ("//server/share/x", "read")];
    let setup = Setup::load(&machine(Os::Windows, "C:/Users/u", &[], &files), Version::V1);
    assert_ne!(setup.config.text_of("username"), Some("read"));
}

#[test]
fn wsl_does_not_read_the_windows_home() {
    let files = [("/mnt/c/Users/u/.config/opencode/opencode.json", CONFIG)];
    let host = machine(Os::Linux, "/home/u", &[("WSL_DISTRO_NAME", "Ubuntu")], &files);
    assert_eq!(read(&host, Version::V1), [""; 0]);
    assert!(findings(&host).starts_with("error[unread-file] opencode in WSL"));
    assert!(!findings(&machine(Os::Linux, "/home/u", &[], &files)).contains("unread-file"));
}

#[test]
fn a_skills_folder_in_another_case_is_the_same_folder() {
    let skill = [("/Users/u/app/.agents/Skills/a/SKILL.md", "---\nname: a\ndescription: Use when asked\n---\n")];
    assert!(!findings(&machine(Os::MacOs, "/Users/u", &[], &skill)).contains("skill-not-found"));
    assert!(findings(&machine(Os::Linux, "/Users/u", &[], &skill)).contains("skill-not-found"));
}

#[test]
fn a_migration_on_windows_keeps_path_rules() {
    let rules = r#"{"permission": {"edit": {"../*": "deny"}}}"#;
    let git = ["HEAD", "objects/a", "refs/a"].map(|name| format!("C:/Users/u/app/.git/{name}"));
    let files: Vec<_> =
        git.iter().map(|file| (file.as_str(), "")).chain([("C:/Users/u/app/opencode.json", rules)]).collect();
    let migration =
        ocdoctor::migrate::Migration::plan(&machine(Os::Windows, "C:/Users/u", &[], &files), None, false).unwrap();
    assert!(migration.remaining.permissions.iter().all(|change| !change.permits_more));
    assert!(migration.files[0].lines.concat().contains("?:/*"));
}
