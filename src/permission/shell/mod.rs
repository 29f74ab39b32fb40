//! Splits a shell command into the texts that are checked, and finds the outside folders that it touches.

mod grammar;
mod scanner;
mod words;

use std::path::PathBuf;

pub use grammar::TOUCHES_FILES;

use super::paths;
use crate::host::Os;
use crate::opencode::{Setup, Version};

const CHANGES_FOLDER: [&str; 6] = ["cd", "chdir", "pushd", "popd", "set-location", "push-location"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Bash,
    /// `sh`, `dash` and any shell that opencode does not know.
    Posix,
    PowerShell,
    Cmd,
}

impl Dialect {
    pub fn of(setup: &Setup, named: Option<&str>) -> Self {
        let host = &setup.host;
        let name = |shell: &str| {
            shell.rsplit(['/', '\\']).next().unwrap_or(shell).to_lowercase().trim_end_matches(".exe").to_owned()
        };
        let from_environment = host.variable("SHELL").filter(|shell| !matches!(name(shell).as_str(), "fish" | "nu"));
        match named.or(setup.config.text_of("shell")).or(from_environment).map(name).as_deref() {
            Some("pwsh" | "powershell") => Self::PowerShell,
            None if host.os == Os::Windows => Self::PowerShell,
            Some("cmd") => Self::Cmd,
            None | Some("bash" | "zsh" | "fish" | "nu") => Self::Bash,
            Some(_) => Self::Posix,
        }
    }
}

/// A simple command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// As it stands in the source.
    pub text: String,
    /// The program and its arguments as written, without assignments and redirections.
    pub words: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Split {
    pub commands: Vec<Command>,
    pub folders: Vec<PathBuf>,
    /// Why 2.x cannot scan the command.
    pub refusal: Option<&'static str>,
}

pub fn split(setup: &Setup, input: &str, dialect: Dialect) -> Split {
    match setup.version {
        Version::V1 => grammar::split(setup, input, dialect),
        Version::V2 => split_as_v2(setup, input, dialect),
    }
}

/// Whether `text` can only stand for several commands, so that no single one is matched against it.
pub fn is_compound(text: &str) -> bool {
    text.contains(['&', '|', ';'])
        && scanner::scan(text, Dialect::Bash).is_ok_and(|commands| {
            commands.len() > 1 && commands[0].text.len() < text.trim_end_matches([';', ' ']).len()
        })
}

fn split_as_v2(setup: &Setup, input: &str, dialect: Dialect) -> Split {
    let scanned =
        if dialect == Dialect::PowerShell { grammar::scan_powershell(input) } else { scanner::scan(input, dialect) };
    let mut split = Split { refusal: scanned.as_ref().err().copied(), ..Split::default() };
    for command in scanned.unwrap_or_default() {
        let wrappers = command.words.iter().take_while(|word| matches!(word.as_str(), "command" | "builtin")).count();
        let program = command.words.get(wrappers).and_then(|word| words::literal(word, dialect)).unwrap_or_default();
        let program = if dialect == Dialect::PowerShell { program.to_lowercase() } else { program };
        if CHANGES_FOLDER.contains(&program.as_str()) {
            let operands: Vec<_> =
                command.words[wrappers + 1..].iter().map(|word| words::literal(word, dialect)).collect();
            let places =
                operands.iter().filter(|operand| operand.as_ref().is_none_or(|operand| !operand.starts_with('-')));
            let targets = places.clone().flatten().map(|place| setup.host.expand(&setup.host.cwd, place));
            split.folders.extend(targets.filter(|target| !paths::is_inside(setup, target)));
            if wrappers == 0 && places.clone().count() > 0 && places.clone().all(Option::is_some) {
                continue;
            }
        }
        split.commands.push(command);
    }
    split
}
