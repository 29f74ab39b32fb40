//! The steps of `init` and `add`. Each one adds to a plan what is missing, and keeps the rest.

mod container;
mod contract;
mod hook;
pub mod mcp;
pub mod models;
pub mod presets;
pub mod resources;

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::edit::rule::{self, NewRule};
use crate::edit::{Plan, Refusal, Result, config_file};
use crate::opencode::{Scope, Setup, Version};
use crate::probe::ollama;
use crate::rules::{self, Severity};
use crate::source::{Mask, Node};

/// An Ollama model to create once the user has agreed.
pub struct Variant {
    pub server: url::Url,
    pub from: String,
    pub name: String,
}

pub struct Draft {
    pub plan: Plan,
    /// As it is with the plan so far.
    pub setup: Setup,
    pub variants: Vec<Variant>,
    /// What was left as it is, and what the user has to do.
    pub notes: Vec<String>,
    /// Lines to type, each under a title.
    pub commands: Vec<(&'static str, String)>,
}

/// `name`, if it is safe as a file name, a key and a word of a command.
pub fn checked_name<'a>(name: &'a str, kind: &str) -> Result<&'a str> {
    const LONGEST: usize = 64;
    const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];
    let is_plain = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    let words: Vec<_> = name.split(['-', '_']).collect();
    if words.iter().all(|word| !word.is_empty() && word.chars().all(is_plain))
        && name.len() <= LONGEST
        && !DEVICES.contains(&name)
    {
        return Ok(name);
    }
    let lower = name.to_lowercase();
    let better =
        lower.split(|character| !is_plain(character)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let example = if better.is_empty() || better == name { "my-name" } else { &better };
    Err(Refusal(format!("`{name}` is no name for {kind}. Use lower-case letters, digits and `-`, such as `{example}`")))
}

/// `{env:NAME}`
pub fn variable_reference(name: &str) -> Result<String> {
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|own| own.is_ascii_alphanumeric() || own == '_');
    // What is no name may well be the secret itself, so it is not repeated.
    let is_secret = !crate::source::secret::in_text(name).is_empty();
    (is_name && !is_secret)
        .then(|| format!("{{env:{name}}}"))
        .ok_or_else(|| Refusal("give the name of a variable, such as `MY_API_KEY`, and not its value".to_owned()))
}

/// Refuses text that would put a credential into a config file.
fn without_secret(text: &str) -> Result<&str> {
    match crate::source::secret::in_text(text).iter().any(|secret| secret.certain) {
        true => Err(Refusal(
            "that holds a secret, which does not belong in a config file. Write `{env:NAME}` in its place".to_owned(),
        )),
        false => Ok(text),
    }
}

impl Draft {
    pub fn new(plan: Plan, version: Version) -> Self {
        Self {
            setup: Setup::load(&plan.view(), version),
            plan,
            variants: Vec::new(),
            notes: Vec::new(),
            commands: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.plan.is_empty() && self.variants.is_empty()
    }

    /// Loads the plan's result, and refuses one that opencode could use less of than before.
    fn reload(&mut self) -> Result<()> {
        let after = Setup::load(&self.plan.view(), self.setup.version);
        if (self.setup.starts() && !after.starts()) || after.unread_files().count() > self.setup.unread_files().count()
        {
            return Err(Refusal("opencode would not load the result, so nothing is written".to_owned()));
        }
        self.setup = after;
        Ok(())
    }

    fn keep(&mut self, file: &Path) {
        self.notes.push(format!("`{}` exists, and stays as it is.", self.setup.host.display(file)));
    }

    fn create(&mut self, file: &Path, text: &str) -> Result<()> {
        if !self.plan.create(file, text, crate::edit::Mode::Ordinary)? {
            self.keep(file);
        }
        self.reload()
    }

    /// The spelling that both versions read, unless the file is in 2.x's own already.
    fn spelling(&self, file: &Path) -> Result<Version> {
        let tree = self.plan.open(file)?.tree();
        Ok(tree.map_or(Version::V1, |tree| Version::of_spelling(&tree).min(self.setup.version)))
    }

    fn set(&mut self, file: &Path, path: &[&str], value: &Json) -> Result<()> {
        self.plan.edit(file, |document| document.set(path, value))?;
        self.reload()
    }

    /// The config file in which `written` stands, or else that of `scope`.
    fn file_of(&self, written: Option<&Node>, scope: Scope, keys: &[&str]) -> PathBuf {
        let file = written.map(|node| node.key.file).filter(|&file| self.setup.is_editable(file));
        // A project's value would override a global one, but a global one is left alone for a project's sake.
        let file = file.filter(|&file| scope == Scope::Global || self.setup.scope(file) == Scope::Project);
        file.and_then(|file| self.setup.sources.path(file))
            .map_or_else(|| config_file(&self.setup, scope, keys), PathBuf::from)
    }

    /// An empty config file.
    pub fn config(&mut self, scope: Scope) -> Result<()> {
        let file = config_file(&self.setup, scope, &[]);
        let text = self.plan.open(&file)?.text;
        self.create(&file, &text)
    }

    /// One rule, where it takes effect without undoing others.
    pub fn permission(&mut self, scope: Scope, new: &NewRule) -> Result<()> {
        let version = self.setup.version;
        if let Some(obstacle) = crate::explain::obstacles(&self.setup).into_iter().next() {
            return Err(Refusal(obstacle.trim_end_matches('.').to_owned()));
        }
        crate::explain::agent(&self.setup, new.agent.as_deref()).map_err(Refusal)?;
        let (after, repeated) = rule::add(&mut self.plan, &self.setup, scope, new, &|host| Setup::load(host, version))?;
        let known: Vec<_> = rules::run(&self.setup, None, &[]).into_iter().map(|finding| finding.message).collect();
        let slips = rules::run(&after, None, &[])
            .into_iter()
            .filter(|finding| finding.severity != Severity::Note && !known.contains(&finding.message));
        let mask = Mask::new(&after.sources);
        self.notes.extend(slips.map(|finding| mask.text(&format!("Mind that {}. {}", finding.message, finding.help))));
        self.setup = after;
        if !repeated.is_empty() {
            self.notes.push(format!(
                "It is followed by {} that it would otherwise undo.",
                crate::words::count(repeated.len(), "rule")
            ));
        }
        Ok(())
    }

    /// Creates the variants on their server.
    pub fn create_variants(&self) -> Result<()> {
        self.variants.iter().try_for_each(|Variant { server, from, name }| {
            ollama::create_variant(server, from, name).map_err(|failure| {
                Refusal(format!("`{name}` could not be created: Ollama {}. Nothing was written", failure.phrase()))
            })
        })
    }
}
