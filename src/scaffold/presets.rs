//! Ready-made permission rules.

use std::path::Path;

use super::{Draft, contract};
use crate::edit::rule::{as_list, as_table};
use crate::edit::{Result, config_file};
use crate::opencode::Action::{self, Allow, Ask, Deny};
use crate::opencode::{Scope, Setup, Version};
use crate::permission::{Request, decide};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// Ask, but allow reading, everyday git and the project's tests. Deny force pushes, rm -rf and .env
    Careful,
    /// What courses prescribe: ask, allow git, deny rm
    Course,
    /// For unattended reviews: no edits, no shell and no asks
    ReadOnly,
    /// Write no rules
    None,
}

pub type Parts<'a> = (&'a str, &'a str, Action);

pub(super) const ENV_FILES: [Parts; 3] =
    [("read", "*.env", Deny), ("read", "*.env.*", Deny), ("read", "*.env.example", Allow)];
pub(super) const NO_EDITS: Parts = ("edit", "*", Deny);
const EVERYDAY: [&str; 9] =
    ["git status *", "git diff *", "git log *", "git show *", "git add *", "git commit *", "git branch", "ls *", "pwd"];
/// What turns an everyday command into one that writes, runs a program or shows a secret.
const GUARDED: [&str; 6] =
    ["*>*", "git *--output*", "git *--ext-diff*", "git *--no-index*", "git *--no-verify*", "git *.env*"];
pub(super) const DESTRUCTIVE: [&str; 20] = [
    "git push*--force*",
    "git push*--mirror*",
    "git push* -f*",
    "git push* -uf*",
    "git push* +*",
    "git -*push*--force*",
    "git -*push* -f*",
    "rm -rf*",
    "rm -fr*",
    "rm -Rf*",
    "rm -fR*",
    "rm -r -f*",
    "rm -f -r*",
    "rm * -rf*",
    "rm * -fr*",
    "rm *--recursive*",
    "rm *-Recurse*",
    "Remove-Item *-Recurse*",
    "cat *.env *",
    "Get-Content *.env *",
];
const SAMPLES: [(&str, &str, &str); 6] = [
    ("bash", "git status", "git status"),
    ("bash", "npm install", "npm install"),
    ("bash", "git push -f", "git push -f"),
    ("bash", "rm -rf build", "rm -rf"),
    ("edit", "main.py", "editing"),
    ("read", ".env", "reading .env"),
];

/// The agents that need [`NO_EDITS`] again, because top-level rules come after their built-in deny.
pub(super) fn read_only_agents(setup: &Setup) -> Vec<&'static str> {
    let is_untouched = |id: &&str| setup.agent(id).is_some_and(|agent| agent.built_in && agent.rules.is_empty());
    ["plan", "explore"].into_iter().filter(is_untouched).collect()
}

impl Preset {
    pub fn name(self) -> &'static str {
        ["careful", "course", "read-only", "none"][self as usize]
    }

    pub fn gaps(self) -> &'static str {
        match self {
            Self::Careful => {
                "tests and git hooks run the project's code, grep can search .env, and `sudo rm -rf` only asks"
            }
            Self::Course => {
                "every git command runs unasked, force pushes and `git -c` aliases too, and `sudo rm` only asks"
            }
            Self::ReadOnly => "grep can search .env, and what is read goes to the model's provider",
            Self::None => "nearly everything runs unasked",
        }
    }

    /// `tests` are patterns for the project's own commands.
    fn rules(self, tests: &[String]) -> Vec<Parts<'_>> {
        let looking = [("read", "*", Allow)]
            .into_iter()
            .chain(ENV_FILES)
            .chain(["glob", "grep", "skill"].map(|tool| (tool, "*", Allow)));
        let shell =
            |patterns: &'static [&'static str], action| patterns.iter().map(move |pattern| ("bash", *pattern, action));
        match self {
            Self::Careful => ([("*", "*", Ask)].into_iter().chain(looking))
                .chain([("todowrite", "*", Allow), ("question", "*", Allow), ("bash", "*", Ask)])
                .chain(shell(&EVERYDAY, Allow))
                .chain(tests.iter().map(|pattern| ("bash", pattern.as_str(), Allow)))
                .chain(shell(&GUARDED, Ask))
                .chain(shell(&DESTRUCTIVE, Deny))
                .collect(),
            Self::Course => vec![
                ("*", "*", Ask),
                ("bash", "*", Ask),
                ("bash", "git *", Allow),
                ("bash", "rm *", Deny),
                ("edit", "*", Ask),
            ],
            Self::ReadOnly => [("*", "*", Deny)]
                .into_iter()
                .chain(looking)
                .chain([("bash", "*", Deny), ("edit", "*", Deny)])
                .collect(),
            Self::None => Vec::new(),
        }
    }
}

impl Draft {
    /// Writes a file's top-level rules, or an agent's.
    fn rules(&mut self, file: &Path, spelling: Version, agent: Option<&str>, rules: &[Parts]) -> Result<()> {
        let names = spelling.names();
        let path: Vec<_> = agent.into_iter().flat_map(|id| [names.agents, id]).chain([names.permissions]).collect();
        let value =
            if spelling == Version::V1 { as_table(rules.iter().copied()) } else { as_list(rules.iter().copied()) };
        self.set(file, &path, &value)
    }

    /// Writes a preset, unless the file has rules already.
    pub fn preset(&mut self, scope: Scope, preset: Preset) -> Result<()> {
        let file = config_file(&self.setup, scope, &["permission", "permissions"]);
        let tasks =
            contract::tasks(&self.setup.host).into_iter().filter(|task| task.is_check && scope == Scope::Project);
        let tests: Vec<_> = tasks.map(|task| format!("{} *", task.command)).collect();
        let (rules, spelling) = (preset.rules(&tests), self.spelling(&file)?);
        let written =
            self.plan.open(&file)?.tree().and_then(|tree| tree.get("permission").or(tree.get("permissions")).cloned());
        if let Some(written) = written.filter(|written| !written.is_empty() || written.as_str().is_some()) {
            if preset != Preset::None
                && ![as_table(rules.iter().copied()), as_list(rules.iter().copied())].contains(&written.to_json())
            {
                let name = self.setup.host.display(&file);
                self.notes.push(format!(
                    "`{name}` has permission rules, which stay. Remove them first to use the preset `{}`.",
                    preset.name()
                ));
            }
        } else if !rules.is_empty() {
            self.rules(&file, spelling, None, &rules)?;
            for id in read_only_agents(&self.setup).into_iter().filter(|_| preset == Preset::Careful) {
                self.rules(&file, spelling, Some(id), &[NO_EDITS])?;
            }
        }
        Ok(())
    }

    /// What the default agent would do with some sample calls under a preset, by action.
    pub fn preview(&self, scope: Scope, preset: Preset) -> Result<[Vec<&'static str>; 3]> {
        let mut trial = Self::new(self.plan.clone(), self.setup.version);
        trial.preset(scope, preset)?;
        let mut by_action: [Vec<_>; 3] = Default::default();
        for ((tool, input, shown), agent) in SAMPLES.into_iter().zip(trial.setup.default_agent().into_iter().cycle()) {
            by_action[decide(&trial.setup, agent, Request { tool, input, shell: None }).action as usize].push(shown);
        }
        Ok(by_action)
    }
}
