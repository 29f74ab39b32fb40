//! An MCP server, and the two ways of reaching GitHub.

use serde_json::{Map, json};

use super::{Draft, checked_name, variable_reference, without_secret};
use crate::edit::rule::NewRule;
use crate::edit::{Refusal, Result, config_file};
use crate::opencode::models::web_address;
use crate::opencode::{Action, Scope, Version};

pub const GITHUB: &str = "github";
const GITHUB_URL: &str = "https://api.githubcopilot.com/mcp/";
/// `GITHUB_TOKEN` would also switch on the Copilot provider, and override gh's login.
const GITHUB_VARIABLE: &str = "GITHUB_PERSONAL_ACCESS_TOKEN";

pub enum Connection {
    /// The command, and the variables to hand on to it.
    Local(Vec<String>, Vec<String>),
    /// The address, and the variable that holds a bearer token.
    Remote(String, Option<String>),
}

impl Connection {
    pub fn github(variable: Option<String>) -> Self {
        Self::Remote(GITHUB_URL.to_owned(), Some(variable.unwrap_or(GITHUB_VARIABLE.to_owned())))
    }
}

impl Draft {
    pub fn mcp(&mut self, scope: Scope, name: &str, connection: &Connection) -> Result<()> {
        let (entry, variables) = match connection {
            Connection::Local(command, variables) => {
                without_secret(&command.join(" "))?;
                let words = match &command[..] {
                    [line]
                        if !self.setup.host.is_file(&self.setup.host.resolve(&self.setup.host.cwd, line))
                            && !line.contains('\\') =>
                    {
                        shlex::split(line)
                    }
                    words => Some(words.to_vec()),
                };
                let mut entry = json!({"type": "local", "command": words.ok_or_else(|| Refusal("the command has an open quote".to_owned()))?});
                let passed: Map<_, _> = variables
                    .iter()
                    .map(|name| Ok((name.clone(), variable_reference(name)?.into())))
                    .collect::<Result<_>>()?;
                if !passed.is_empty() {
                    entry["environment"] = passed.into();
                }
                (entry, &variables[..])
            }
            Connection::Remote(url, token) => {
                web_address(without_secret(url)?)
                    .ok_or_else(|| Refusal("the address must start with `https://` or `http://`".to_owned()))?;
                let mut entry = json!({"type": "remote", "url": url});
                if let Some(variable) = token {
                    (entry["oauth"], entry["headers"]) =
                        (json!(false), json!({"Authorization": format!("Bearer {}", variable_reference(variable)?)}));
                }
                (entry, token.as_slice())
            }
        };
        checked_name(name, "an MCP server").and_then(|name| match name {
            "servers" | "timeout" => Err(Refusal(format!("2.x uses `{name}` as a key of its own. Pick another name"))),
            _ => Ok(()),
        })?;
        if let Some(server) = self
            .setup
            .mcp_servers()
            .find(|server| server.name == name && self.setup.scope(server.entry.key.file) == scope)
        {
            self.notes
                .push(format!("`{name}` is at {} already, and stays as it is.", self.setup.place_of(server.entry.key)));
            return Ok(());
        }
        let file = config_file(&self.setup, scope, &["mcp"]);
        let path = [self.spelling(&file)?.names().mcp_servers, &[name]].concat();
        self.set(&file, &path, &entry)?;
        for variable in variables.iter().filter(|variable| self.setup.host.variable(variable).is_none()) {
            self.notes
                .push(format!("Before you start opencode, run `{}`.", self.setup.host.export_line(variable, "...")));
        }
        Ok(())
    }

    /// Lets the agent read pull requests, issues and runs through gh.
    pub fn github_through_gh(&mut self, scope: Scope) -> Result<()> {
        const READING: [&str; 6] =
            ["gh pr list *", "gh pr view *", "gh pr diff *", "gh issue list *", "gh issue view *", "gh run view *"];
        for pattern in READING {
            let rule = NewRule {
                agent: None,
                tool: Version::V1.names().shell.to_owned(),
                pattern: pattern.to_owned(),
                action: Action::Allow,
            };
            self.permission(scope, &rule)?;
        }
        Ok(())
    }
}
