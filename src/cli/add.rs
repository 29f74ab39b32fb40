//! `ocdoctor add`

use clap::{Args, Subcommand};

use super::context::{Context, Exit, Failure};
use super::writing::{self, Where, Writing};
use crate::edit::Plan;
use crate::edit::rule::NewRule;
use crate::explain::{self, Explanation};
use crate::opencode::{Action, Mode, Scope};
use crate::permission::Request;
use crate::permission::analysis::Analysis;
use crate::scaffold::Draft;
use crate::scaffold::mcp::{Connection, GITHUB};
use crate::scaffold::models::{OLLAMA, Server};
use crate::scaffold::presets::Preset;
use crate::source::Mask;
use crate::terminal::{Page, RED};

const EXAMPLES: &str = "Examples:
  ocdoctor add models
  ocdoctor add permission deny \"git push *\"
  ocdoctor add skill release-notes
  ocdoctor add mcp docs -- npx -y some-mcp-server
  ocdoctor add hook";

#[derive(Args)]
#[command(after_help = EXAMPLES, subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
pub struct Add {
    #[command(subcommand)]
    kind: Kind,
    #[command(flatten)]
    scope: Where,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Args)]
struct Described {
    name: String,
    /// What it is for, and when to use it
    #[arg(long)]
    description: Option<String>,
}

#[derive(Subcommand)]
enum Kind {
    /// The config file, with a preset of permissions
    Config {
        /// [default: careful, unless other files have rules]
        #[arg(long)]
        preset: Option<Preset>,
    },
    /// AGENTS.md, with the project's build and test commands
    AgentsMd,
    /// Bring a provider's models in line with its server (global by default)
    Models {
        /// [default: Ollama]
        #[arg(long, value_name = "ID")]
        provider: Option<String>,
        /// The server's address, for a provider that is not in the config yet
        #[arg(long, value_name = "URL")]
        base_url: Option<String>,
        /// Create a 32k variant of each Ollama model whose context is short or unknown
        #[arg(long)]
        variants: bool,
    },
    /// A skill in .agents/skills
    Skill(Described),
    /// A markdown agent
    Agent {
        #[command(flatten)]
        described: Described,
        #[arg(long, default_value = "subagent")]
        mode: Mode,
    },
    /// A slash command
    Command(Described),
    /// A local plugin, for the assumed version of opencode
    Plugin { name: String },
    /// An MCP server. The name `github` needs nothing more
    Mcp {
        name: String,
        /// The address of a remote server
        #[arg(long, conflicts_with_all = ["command", "env"])]
        url: Option<String>,
        /// The variable that holds a remote server's token
        #[arg(long, value_name = "VARIABLE", conflicts_with = "command")]
        token_env: Option<String>,
        /// A variable to hand on to a local server
        #[arg(long, value_name = "VARIABLE")]
        env: Vec<String>,
        /// The command of a local server, after `--`
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// A rule, placed where it takes effect without undoing others
    Permission {
        action: Action,
        /// Quote it, such as "git push *"
        #[arg(required = true)]
        pattern: Vec<String>,
        /// [default: bash]
        #[arg(long)]
        tool: Option<String>,
        /// Only for this agent
        #[arg(long)]
        agent: Option<String>,
    },
    /// A Dockerfile that confines the agent to this project
    Container,
    /// A pre-commit hook that runs `ocdoctor check --staged`
    Hook,
}

/// Traces a call that the new rule decides.
fn prove(draft: &Draft, rule: &NewRule, page: &mut Page) {
    let (setup, tool) = (&draft.setup, draft.setup.version.tool(&rule.tool));
    let pattern = setup.imagined_rule(tool, &rule.pattern, rule.action).matcher;
    let agent = explain::agent(setup, rule.agent.as_deref()).ok();
    let example = agent.and_then(|agent| {
        Analysis::new(setup).example(agent, tool, &pattern, |outcome| outcome.action == rule.action).ok()?
    });
    if let Some((_, input)) = example {
        let explanation = Explanation::new(
            setup,
            &Mask::new(&setup.sources),
            rule.agent.as_deref(),
            Request { tool, input: &input, shell: None },
        );
        explain::text::verdict(&explanation, page);
    }
}

impl Add {
    /// Returns the remedy if a server offers nothing to add.
    fn models(
        draft: &mut Draft,
        scope: Scope,
        id: Option<&str>,
        address: Option<&str>,
        variants: bool,
    ) -> Result<Option<String>, Failure> {
        let server = match (id, address) {
            (id, Some(address)) => Some(Server::new(id.unwrap_or(OLLAMA), address)?),
            (None | Some(OLLAMA), None) => Server::ollama(&draft.setup),
            (Some(id), None) => Server::configured(&draft.setup, id),
        };
        let server = server.ok_or_else(|| {
            Failure("that provider has no address that may be contacted. Give it with `--base-url`".to_owned())
        })?;
        match super::init::served(&draft.setup.host, &server) {
            Ok(served) => draft.all_models(scope, &server, &served, variants).map(|()| None).map_err(Failure::from),
            Err(remedy) => Ok(Some(remedy)),
        }
    }

    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let usual = if matches!(self.kind, Kind::Models { .. }) { Scope::Global } else { Scope::Project };
        let scope = self.scope.or(&context.host, usual)?;
        let mut draft = Draft::new(Plan::new(&context.host), context.target(&context.host).first());
        let (mut proof, concerns_opencode) = (context.page(), !matches!(self.kind, Kind::Container | Kind::Hook));
        match self.kind {
            Kind::Container | Kind::Hook if self.scope.given() == Some(Scope::Global) => {
                return Err(Failure("that belongs to a project, so `--global` does not apply".to_owned()));
            }
            Kind::Config { preset } => {
                let has_rules = !draft.setup.permissions.top.is_empty();
                draft.config(scope)?;
                let usual = (!draft.is_empty() && !has_rules).then_some(Preset::Careful);
                preset.or(usual).map(|preset| draft.preset(scope, preset)).transpose()?;
            }
            Kind::AgentsMd => draft.agents_md(scope)?,
            Kind::Models { provider, base_url, variants } => {
                if let Some(remedy) =
                    Self::models(&mut draft, scope, provider.as_deref(), base_url.as_deref(), variants)?
                {
                    return context.print_page(|page| _ = page.flow(RED, &remedy, 0)).map(|()| Exit::Problems);
                }
            }
            Kind::Skill(Described { name, description }) => draft.skill(scope, &name, description.as_deref())?,
            Kind::Agent { described, mode } => {
                draft.agent(scope, &described.name, described.description.as_deref(), mode)?
            }
            Kind::Command(Described { name, description }) => draft.command(scope, &name, description.as_deref())?,
            Kind::Plugin { name } => draft.plugin(scope, &name)?,
            Kind::Mcp { name, url, token_env, env, command } => {
                let connection = match url {
                    Some(url) => Connection::Remote(url, token_env),
                    None if !command.is_empty() => Connection::Local(command, env),
                    None if name == GITHUB => Connection::github(token_env),
                    None => {
                        return Err(Failure(
                            "give `--url URL` for a remote server, or `-- COMMAND` for a local one".to_owned(),
                        ));
                    }
                };
                draft.mcp(scope, &name, &connection)?;
            }
            Kind::Permission { action, pattern, tool, agent } => {
                // The shell has probably expanded a `*`.
                if pattern.len() > 1 {
                    return Err(Failure("put the pattern in quotes, such as \"git push *\"".to_owned()));
                }
                let pattern = pattern.concat();
                draft
                    .notes
                    .extend(tool.is_none().then(|| super::explain::other_tool_hint(&context.host, &pattern)).flatten());
                let rule = NewRule { agent, tool: tool.unwrap_or_else(|| "bash".to_owned()), pattern, action };
                draft.permission(scope, &rule)?;
                prove(&draft, &rule, &mut proof);
            }
            Kind::Container => draft.container()?,
            Kind::Hook => draft.hook()?,
        }
        let is_done = writing::finish(context, &draft, self.writing)?;
        if is_done || self.writing.dry_run {
            writing::notes(&draft, &mut proof);
            if is_done && !draft.is_empty() {
                proof.gap().line(if concerns_opencode { "Done. Restart opencode if it is running." } else { "Done." });
            }
            context.print(&proof.text)?;
        }
        Ok(Exit::Clean)
    }
}
