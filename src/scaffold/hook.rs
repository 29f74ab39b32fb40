//! The pre-commit hook, and the pinned version that makes its result the same for everyone.

use serde_json::json;

use super::Draft;
use crate::edit::print::Format;
use crate::edit::{Document, Mode, Refusal, Result};
use crate::host::git::{self, GitError};
use crate::host::{Os, path, shell};
use crate::settings::{SETTINGS_FILE, SettingsFile};
use crate::source::tokens::newline;

const PRE_COMMIT_CONFIG: &str = ".pre-commit-config.yaml";
const COMMAND: &str = "ocdoctor check --staged";

/// A pre-commit config with the hook as a further entry of `repos`.
fn with_entry(config: &str) -> Option<String> {
    // A YAML file reads as front matter that never closes, from its `---` if it has one.
    let marker = config.split_inclusive('\n').take_while(|line| !line.starts_with("---")).map(str::len).sum::<usize>();
    let (head, opening, rest) = match marker < config.len() {
        true => (&config[..marker], String::new(), &config[marker..]),
        false => ("", format!("---{}", newline(config)), config),
    };
    let mut document = Document::new(format!("{opening}{rest}"), Format::Yaml);
    let hook = json!({"id": "ocdoctor", "name": "ocdoctor", "entry": COMMAND, "language": "system", "pass_filenames": false, "always_run": true, "verbose": true});
    let entry = json!({"repo": "local", "hooks": [hook]});
    match document.tree()?.get("repos").is_some_and(|repos| !repos.is_empty()) {
        true => document.push(&["repos"], &entry)?,
        false => document.set(&["repos"], &json!([entry]))?,
    }
    document.tree()?;
    Some(format!("{head}{}", &document.text[opening.len()..]))
}

impl Draft {
    fn pin_version(&mut self) -> Result<()> {
        let file = SettingsFile::load(&self.setup.host);
        if file.fault.is_some() {
            return Err(Refusal(format!("`{SETTINGS_FILE}` has a mistake. `ocdoctor check` shows it")));
        }
        if !file.settings.opencode.is_empty() {
            return Ok(());
        }
        let end = newline(&file.text);
        let pin = format!(
            "# The major version of opencode that this project is checked against.{end}opencode = {}{end}",
            u8::from(self.setup.version)
        );
        self.plan.write(
            &file.path,
            &format!("{pin}{}{}", if file.text.is_empty() { "" } else { end }, file.text),
            Mode::Ordinary,
        )
    }

    pub fn hook(&mut self) -> Result<()> {
        let host = self.setup.host.clone();
        let failed = |error: GitError| Refusal(error.to_string());
        let top = host.repository(&host.cwd).ok_or(GitError::NoRepository).map_err(failed)?;
        let config = top.join(PRE_COMMIT_CONFIG);
        if let Some((text, _)) = self.plan.text(&config)? {
            if !text.lines().any(|line| line.split('#').next().is_some_and(|code| code.contains("ocdoctor"))) {
                let added = with_entry(&text)
                    .ok_or_else(|| Refusal(format!("`{PRE_COMMIT_CONFIG}` cannot be read as a list of `repos`")))?;
                self.plan.write(&config, &added, Mode::Ordinary)?;
                self.notes.push("Run `pre-commit install` if you have not yet.".to_owned());
            }
            return self.pin_version();
        }
        let folder = git::output(&host, &top, &["rev-parse", "--git-path", "hooks"]).map_err(failed)?;
        let file =
            host.resolve(&top, String::from_utf8_lossy(&folder).trim_end_matches(['\r', '\n'])).join("pre-commit");
        // A git client's `PATH` may lack ocdoctor. A hook among the working files is shared, so it names no path.
        let is_shared = file.strip_prefix(&top).is_ok_and(|rest| !rest.starts_with(".git"));
        let line = match host.program.as_ref().filter(|_| !is_shared) {
            Some(program) => format!(
                "ocdoctor=$(command -v ocdoctor) || ocdoctor={}\nexec \"$ocdoctor\" check --staged",
                shell::quoted(Os::Linux, &path::slashed(program))
            ),
            None => format!("exec {COMMAND}"),
        };
        let is_new = self.plan.create(
            &file,
            &format!("#!/bin/sh\n# Installed by `ocdoctor add hook`.\n{line}\n"),
            Mode::Executable,
        )?;
        if !is_new && !self.plan.text(&file)?.is_some_and(|(text, _)| text.contains("ocdoctor")) {
            return Err(Refusal(format!(
                "`{}` is someone else's hook, and is not overwritten. Add the line `{COMMAND} || exit 1` to it",
                host.display(&file)
            )));
        }
        self.pin_version()
    }
}
