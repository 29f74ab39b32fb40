//! `ocdoctor init`

mod models;
mod prompts;

use clap::{Args, ValueEnum};
pub(super) use models::served;
use prompts::Prompts;

use super::check::Check;
use super::context::{Context, Exit, Failure};
use super::writing::{self, Where, Writing};
use crate::edit::Plan;
use crate::opencode::{Action, Scope, Version};
use crate::probe::install::{self, Install};
use crate::report::text;
use crate::rules::{Area, Severity};
use crate::scaffold::Draft;
use crate::scaffold::mcp::{Connection, GITHUB};
use crate::scaffold::presets::Preset;
use crate::terminal::{BOLD, DIM, PLAIN, RED, action_style};
use crate::{check, words};

const EXAMPLES: &str = "Examples:
  ocdoctor init
  ocdoctor init --yes --preset course --model qwen3:8b --hook
  ocdoctor init --yes --provider anthropic --model claude-sonnet-4-5 --key-env ANTHROPIC_API_KEY

Models go into your global config, and the rest into the project. --global or --project puts all in one.";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum GitHub {
    /// Allow the gh commands that only read
    Gh,
    /// Add GitHub's MCP server
    Mcp,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Init {
    #[command(flatten)]
    models: models::Models,
    /// The permission rules [default: careful]
    #[arg(long)]
    preset: Option<Preset>,
    /// Do not write AGENTS.md
    #[arg(long)]
    no_agents_md: bool,
    /// A further file or glob that the model always reads
    #[arg(long, value_name = "FILE")]
    instructions: Vec<String>,
    /// Add a first skill
    #[arg(long, value_name = "NAME")]
    skill: Option<String>,
    /// How the agent reaches GitHub
    #[arg(long, value_name = "HOW")]
    github: Option<GitHub>,
    /// Add a Dockerfile that confines the agent to this project
    #[arg(long)]
    container: bool,
    /// Add the pre-commit hook
    #[arg(long)]
    hook: bool,
    /// Do not mend an existing setup
    #[arg(long)]
    no_fix: bool,
    /// Also make fixes that permit more, run something new or send a credential
    #[arg(long, conflicts_with = "no_fix")]
    unsafe_fixes: bool,
    #[command(flatten)]
    scope: Where,
    #[command(flatten)]
    writing: Writing,
}

impl Init {
    fn greet(prompts: &Prompts, version: Version) -> Result<(), Failure> {
        let host = &prompts.context.host;
        match Install::find(host).main() {
            Some(program) => {
                prompts.say(&format!("Found opencode at {}. Setting it up as {version}.", host.display(&program.path)))
            }
            None => {
                prompts.say(&format!("opencode is not installed yet. Install it with `{}`", install::command(host)))
            }
        }
    }

    /// The plan that mends what is there already.
    fn mend(&self, prompts: &Prompts, version: Version) -> Result<Plan, Failure> {
        let host = &prompts.context.host;
        let judge = |host: &crate::host::Host| check::offline(host, &[version]);
        let fixable = judge(host)
            .iter()
            .map(|own| own.findings.iter().filter(|finding| finding.is_fixable(&own.setup)).count())
            .sum();
        let question = format!("The setup has {} that can be mended. Mend?", words::count(fixable, "finding"));
        if self.no_fix || fixable == 0 || !prompts.confirm(&question, true)? {
            return Ok(Plan::new(host));
        }
        let outcome = writing::fixes(prompts.context, Plan::new(host), &judge, self.unsafe_fixes, prompts.asks)?;
        prompts.context.print_page(|page| writing::list_fixes(&outcome, "will fix", page))?;
        Ok(outcome.plan)
    }

    fn permissions(&self, prompts: &Prompts, draft: &mut Draft, scope: Scope) -> Result<(), Failure> {
        let rules = draft.setup.permissions.top.len();
        let preset = match self.preset {
            Some(preset) => preset,
            None if rules > 0 => {
                return prompts.say(&format!("Keeping your {}.", words::count(rules, "permission rule")));
            }
            None if !prompts.asks => Preset::Careful,
            None => {
                let mut page = prompts.context.page();
                for &preset in &Preset::value_variants()[..3] {
                    page.gap().put(BOLD, preset.name()).end();
                    for (action, samples) in Action::ALL
                        .into_iter()
                        .zip(draft.preview(scope, preset)?)
                        .filter(|(_, samples)| !samples.is_empty())
                    {
                        page.put(PLAIN, "  ").cell(action_style(action), action.word(), 7).flow(
                            PLAIN,
                            &samples.join(", "),
                            9,
                        );
                    }
                    page.put(DIM, "  but    ").flow(DIM, preset.gaps(), 9);
                }
                prompts.show(page.gap());
                let presets = Preset::value_variants();
                presets[prompts
                    .select("Which permissions?", presets.iter().map(|preset| preset.name().to_owned()).collect())?]
            }
        };
        Ok(draft.preset(scope, preset)?)
    }

    fn contract(&self, prompts: &Prompts, draft: &mut Draft, scope: Scope) -> Result<(), Failure> {
        let mut entries = self.instructions.clone();
        if !self.no_agents_md
            && !draft.has_contract(scope)
            && prompts.confirm("Write an AGENTS.md, which the model always reads?", true)?
        {
            draft.agents_md(scope)?;
            if prompts.asks && entries.is_empty() {
                let setup = &draft.setup;
                let exists = |entry: &str| {
                    entry.is_empty()
                        || crate::opencode::instructions::first_match(setup, entry)
                            != crate::opencode::instructions::Match::Nothing
                };
                let entry =
                    prompts.text_until("Another file that it should always read? (Enter for none)", "", &|entry| {
                        (!exists(entry)).then(|| "No file matches that.".to_owned())
                    })?;
                entries.extend((!entry.is_empty()).then_some(entry));
            }
        }
        Ok(entries.iter().try_for_each(|entry| draft.instructions(scope, entry))?)
    }

    fn extras(&self, prompts: &Prompts, draft: &mut Draft, scope: Scope) -> Result<(), Failure> {
        let host = &prompts.context.host;
        let offered = [
            ("A first skill", self.skill.is_some(), true),
            ("GitHub through gh", self.github == Some(GitHub::Gh), true),
            ("GitHub through its MCP server", self.github == Some(GitHub::Mcp), true),
            ("A container for the agent", self.container, !host.is_at_home()),
            ("A pre-commit hook", self.hook, !host.is_at_home() && host.repository(&host.cwd).is_some()),
        ];
        let mut chosen = offered.map(|(_, is_given, _)| is_given);
        if !chosen.contains(&true) {
            let titles =
                offered.iter().take_while(|(.., is_possible)| *is_possible).map(|(title, ..)| *title).collect();
            prompts.select_any("Anything more?", titles)?.into_iter().for_each(|index| chosen[index] = true);
        }
        let [skill, gh, mcp, container, hook] = chosen;
        if skill {
            let objection = |name: &str| crate::scaffold::checked_name(name, "a skill").err().map(|refusal| refusal.0);
            let name = self
                .skill
                .clone()
                .map_or_else(|| prompts.text_until("The skill's name?", "release-notes", &objection), Ok)?;
            draft.skill(scope, &name, None)?;
        }
        gh.then(|| draft.github_through_gh(scope)).transpose()?;
        mcp.then(|| draft.mcp(scope, GITHUB, &Connection::github(None))).transpose()?;
        container.then(|| draft.container()).transpose()?;
        if let Some(Err(refusal)) = hook.then(|| draft.hook()) {
            draft.notes.push(format!("No hook was added: {refusal}."));
        }
        Ok(())
    }

    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let host = &context.host;
        if !self.writing.yes && !self.writing.dry_run && !context.can_ask() {
            let flags = "`--provider`, `--model`, `--preset`, `--local-only`, `--no-agents-md`, `--skill`, `--github`, `--container` and `--hook`";
            return Err(Failure(format!(
                "there is no terminal to ask on. Add `--yes` to take the defaults, and change them with {flags}"
            )));
        }
        let (scope, models_scope) = (self.scope.or(host, Scope::Project)?, self.scope.or(host, Scope::Global)?);
        let (prompts, version) =
            (Prompts { context, asks: !self.writing.yes && context.can_ask() }, context.target(host).first());
        Self::greet(&prompts, version)?;
        let mut draft = Draft::new(self.mend(&prompts, version)?, version);
        if let Some(file) = draft.setup.unread_files().next() {
            let why = format!(
                "`{}` cannot be used as it is, so nothing was written. `ocdoctor check` shows what to mend first.",
                draft.setup.name_of(file)
            );
            return context.print_page(|page| _ = page.flow(RED, &why, 0)).map(|()| Exit::Problems);
        }
        if let Some(remedy) = self.models.run(&prompts, &mut draft, models_scope)? {
            return context
                .print_page(|page| {
                    _ = page.flow(RED, &remedy, 0).line("Then run `ocdoctor init` again. Nothing was written.")
                })
                .map(|()| Exit::Problems);
        }
        self.permissions(&prompts, &mut draft, scope)?;
        self.contract(&prompts, &mut draft, scope)?;
        self.extras(&prompts, &mut draft, scope)?;
        if !writing::finish(context, &draft, self.writing)? {
            return Ok(Exit::Clean);
        }
        let report = Check::diagnose(context)?;
        context.print_page(|page| {
            text::write(&report, page.end());
            page.heading("Next");
            writing::notes(&draft, page);
            if !draft.commands.is_empty() { page.gap(); }
page.line("Start `opencode` in this folder, or restart it if it is running. `ocdoctor explain` shows what each agent may do.");
        })?;
        // Installing opencode is the user's own next step, and no fault of what was written.
        Ok(Exit::failing_if(
            report.diagnostics.iter().any(|found| found.severity == Severity::Error && found.area != Area::Install),
        ))
    }
}
