//! An opencode that is missing, out of reach, shadowed or newer than what is known.

use std::path::Path;

use crate::host::{Host, Os, path};
use crate::opencode::Setup;
use crate::probe::install::{self, Install, Program, Release};
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity};
use crate::source::Span;

lints! {
    NOT_INSTALLED = "opencode-missing" in Install: "The `opencode` command is not found",
        "It is not installed, or lies in a folder that `PATH` lacks. With the desktop app or a container launcher this is a note.";
    SEVERAL_INSTALLS = "several-installs" in Install: "More than one opencode is installed",
        "The first on `PATH` wins, so upgrading another seems to do nothing.";
    RELEASE = "opencode-version" in Install: "The installed release is not the one that was modelled",
        "The behaviour is recorded from 1.19.5 and 2.2.5. A newer release may differ, and the other major version does.";
}

fn path_line(host: &Host, folder: &Path) -> String {
    let shown = host.quoted(&path::slashed(folder));
    match (host.os, host.shell_name()) {
        (Os::Windows, _) => format!(
            "[Environment]::SetEnvironmentVariable('Path', '{};' + [Environment]::GetEnvironmentVariable('Path', 'User'), 'User')",
            shown.trim_matches('\'').replace('/', "\\")
        ),
        (_, "fish") => format!("fish_add_path {shown}"),
        (os, shell) => {
            let file = if shell == "zsh" {
                ".zshrc"
            } else if os == Os::MacOs {
                ".bash_profile"
            } else {
                ".bashrc"
            };
            format!("echo {} >> ~/{file}", host.quoted(&format!("export PATH={shown}:\"$PATH\"")))
        }
    }
}

pub fn check(setup: &Setup, install: &Install, found: &mut Vec<Finding>) {
    let host = &setup.host;
    if !host.sees_machine() {
        return;
    }
    let named = |program: &Program| {
        format!(
            "`{}`{}",
            host.display(&program.path),
            program.release.map(|release| format!(" ({})", String::from(release))).unwrap_or_default()
        )
    };
    let severity = if install.other_way.is_some() { Severity::Note } else { Severity::Error };
    let Some(main) = install.main() else {
        let message = install.other_way.map_or("opencode is not installed".to_owned(), |way| {
            format!("there is no `opencode` command, only {way}")
        });
        return found.push(
            NOT_INSTALLED
                .at(severity, Span::NOWHERE, message)
                .help(format!("Install it with `{}`.", install::command(host))),
        );
    };
    if let Some(folder) = main.path.parent().filter(|_| install.on_path.is_empty()) {
        let message = format!(
            "typing `opencode` finds nothing: it is installed as {}, but that folder is not on PATH",
            named(main)
        );
        found.push(
            NOT_INSTALLED
                .at(severity, Span::NOWHERE, message)
                .help(format!("Run `{}`, then open a new terminal.", path_line(host, folder))),
        );
    }
    let others: Vec<_> = install.on_path.iter().chain(&install.off_path).skip(1).collect();
    if !others.is_empty() {
        let hides_newer = others.iter().any(|other| main.release.is_some() && other.release > main.release);
        let message =
            format!("{} shadows {}", named(main), crate::words::joined(others.iter().map(|other| named(other)), "and"));
        found.push(
            SEVERAL_INSTALLS
                .at(if hides_newer { Severity::Warning } else { Severity::Note }, Span::NOWHERE, message)
                .help("Remove the ones that you do not use."),
        );
    }
    let recorded = Release(setup.version.recorded());
    found.extend(match main.release {
        None => Some(RELEASE.warning(Span::NOWHERE, format!("{} does not tell its version", named(main))).help(
            "Try `opencode --version`. If that fails, install it again. `--opencode` names the version to check for.",
        )),
        Some(release) if release.version() != setup.version => Some(
            RELEASE
                .note(
                    Span::NOWHERE,
                    format!("this check is for {}, but {} is installed", setup.version, String::from(release)),
                )
                .help(format!("`--opencode {}` checks for the installed one.", u8::from(release.version()))),
        ),
        Some(release) if release > recorded => Some(
            RELEASE
                .note(
                    Span::NOWHERE,
                    format!(
                        "opencode {} is newer than {}, whose behaviour was recorded",
                        String::from(release),
                        String::from(recorded)
                    ),
                )
                .help("A finding may be out of date. Look for a newer ocdoctor."),
        ),
        Some(_) => None,
    });
}
