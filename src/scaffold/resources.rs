//! A skill, an agent, a command or a plugin, ready to be filled in.

use std::path::PathBuf;

use super::{Draft, checked_name};
use crate::edit::Result;
use crate::opencode::skills::SKILL_FILE;
use crate::opencode::{Mode, Scope, Version};
use crate::source::front_matter::scalar;

impl Draft {
    fn folder(&self, scope: Scope, kind: &str) -> PathBuf {
        let base = if scope == Scope::Global {
            self.setup.global_folder().to_owned()
        } else {
            self.setup.places.project().join(".opencode")
        };
        base.join(kind)
    }

    /// Creates `file`, unless another file defines the same thing.
    fn define(
        &mut self,
        file: PathBuf,
        text: &str,
        elsewhere: Option<crate::source::FileId>,
        scope: Scope,
    ) -> Result<()> {
        let other = elsewhere
            .filter(|&other| self.setup.scope(other) == scope)
            .and_then(|other| self.setup.sources.path(other));
        match other.map(PathBuf::from) {
            Some(other) => self.keep(&other),
            None => self.create(&file, text)?,
        }
        Ok(())
    }

    pub fn skill(&mut self, scope: Scope, name: &str, description: Option<&str>) -> Result<()> {
        let topic = checked_name(name, "a skill")?.replace(['-', '_'], " ");
        let places = &self.setup.places;
        let file = if scope == Scope::Global { &places.home } else { places.project() }
            .join(".agents")
            .join("skills")
            .join(name)
            .join(SKILL_FILE);
        let usual = format!("The steps to follow for {topic}. Use when the user asks for {topic}.");
        let text = format!(
            "---\nname: {}\ndescription: {}\n---\n\n# {}\n\n1. Ask for whatever is missing.\n2. Do the work in small steps.\n3. Check the result, and report it.\n",
            scalar(name),
            scalar(description.unwrap_or(&usual)),
            crate::words::capitalised(&topic)
        );
        let other = self.setup.skills.listed().find(|skill| skill.id == name).map(|skill| skill.file);
        self.define(file, &text, other, scope)
    }

    pub fn agent(&mut self, scope: Scope, name: &str, description: Option<&str>, mode: Mode) -> Result<()> {
        let topic = checked_name(name, "an agent")?.replace(['-', '_'], " ");
        let usual = format!("Acts as {topic}. Use when the user asks for that.");
        let text = format!(
            "---\ndescription: {}\nmode: {}\n---\n\nYou act as {topic}. Say what you found, and what you changed.\n",
            scalar(description.unwrap_or(&usual)),
            mode.word()
        );
        if self.setup.agent(name).is_some_and(|agent| agent.built_in) {
            return Err(crate::edit::Refusal(format!(
                "`{name}` is a built-in agent, whose prompt this would replace. Pick another name"
            )));
        }
        let other = self.setup.agent(name).map(|agent| agent.entry.key.file);
        self.define(self.folder(scope, "agents").join(format!("{name}.md")), &text, other, scope)
    }

    pub fn command(&mut self, scope: Scope, name: &str, description: Option<&str>) -> Result<()> {
        let topic = crate::words::capitalised(&checked_name(name, "a command")?.replace(['-', '_'], " "));
        let text = format!("---\ndescription: {}\n---\n\n{topic}: $ARGUMENTS\n", scalar(description.unwrap_or(&topic)));
        let other = self.setup.commands().find(|(own, _)| *own == name).map(|(_, entry)| entry.key.file);
        self.define(self.folder(scope, "commands").join(format!("{name}.md")), &text, other, scope)
    }

    /// The two versions have different interfaces, so it is written for the assumed one.
    pub fn plugin(&mut self, scope: Scope, name: &str) -> Result<()> {
        let (version, id) = (self.setup.version, checked_name(name, "a plugin")?);
        let body = match version {
            Version::V1 => {
                "  async server(context) {\n    return {\n      // Throw an error here to stop a tool call.\n      async \"tool.execute.before\"(input, output) {},\n    };\n  },\n"
            }
            Version::V2 => "  // Runs once, when opencode loads the plugin.\n  async setup(context) {},\n",
        };
        let text = format!("// A plugin for opencode {version}.\nexport default {{\n  id: \"{id}\",\n{body}}};\n");
        self.create(&self.folder(scope, "plugins").join(format!("{name}.js")), &text)
    }
}
