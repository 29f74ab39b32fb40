//! Command lines as the user would type them.

use super::{Host, Os};

impl Host {
    /// `word` as one argument: in PowerShell's syntax on Windows, and in a POSIX shell's elsewhere.
    pub fn quoted(&self, word: &str) -> String {
        quoted(self.os, word)
    }

    /// The line that sets a variable for the current terminal.
    pub fn export_line(&self, name: &str, value: &str) -> String {
        match self.os {
            Os::Windows => format!("$env:{name} = \"{value}\""),
            _ if self.shell_name() == "fish" => format!("set -x {name} {value}"),
            _ => format!("export {name}={value}"),
        }
    }

    pub fn unset_line(&self, name: &str) -> String {
        match self.os {
            Os::Windows => format!("Remove-Item Env:{name}"),
            _ if self.shell_name() == "fish" => format!("set -e {name}"),
            _ => format!("unset {name}"),
        }
    }

    pub fn shell_name(&self) -> &str {
        self.variable("SHELL").and_then(|shell| shell.rsplit('/').next()).unwrap_or_default()
    }
}

pub fn quoted(os: Os, word: &str) -> String {
    let plain = |character: char| character.is_ascii_alphanumeric() || "_-./:=".contains(character);
    match word.strip_prefix("~/") {
        _ if !word.is_empty() && word.trim_start_matches("~/").chars().all(plain) => word.to_owned(),
        _ if os == Os::Windows => format!("'{}'", word.replace('\'', "''").replace('’', "’’").replace('‘', "‘‘")),
        Some(rest) => format!("~/{}", quoted(os, rest)),
        None => shlex::try_quote(word).map_or_else(|_| "''".to_owned(), String::from),
    }
}
