//! Arguments, prompts and printing. Each command has a file.

mod add;
mod check;
mod context;
mod diff;
mod explain;
mod init;
mod migrate;
mod rule;
mod show;
mod writing;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum};
use context::{Context, Exit, Failure};

use crate::opencode::Version;

const EXAMPLES: &str = "Examples:
  ocdoctor init                     Get set up
  ocdoctor check                    Find out what is wrong
  ocdoctor explain \"git status\"     Trace a permission
  ocdoctor add hook                 Keep the setup right at each commit

Exit status: 0 no errors, 1 errors or a failed expectation, 2 ocdoctor could not do its job.";

/// Linter, doctor and setup wizard for opencode. Without a command it runs `check`.
#[derive(Parser)]
#[command(name = "ocdoctor", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    choice: Choice,
}

#[derive(Args)]
#[command(next_help_heading = "Choosing the setup")]
struct Choice {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    folder: Option<PathBuf>,
    /// The major version of opencode to assume
    #[arg(long, value_name = "1|2", value_parser = major, global = true)]
    opencode: Option<Version>,
    /// Use DIR in place of opencode's global folder
    #[arg(long, value_name = "DIR", global = true)]
    config_dir: Option<PathBuf>,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true, help_heading = "Output")]
    color: ColorChoice,
}

// How much of the machine a reading command looks at. A doc comment would become the help of each such command.
#[derive(Args, Clone, Copy, Default)]
struct View {
    /// Read the repository alone, so that the result is the same on every machine
    #[arg(long)]
    project: bool,
    /// Judge files that will be read inside a container, whose paths and variables are not this machine's
    #[arg(long, conflicts_with = "project")]
    container: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum DocumentFormat {
    #[default]
    Text,
    Json,
    Markdown,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Diagnose the setup, and probe what it depends on
    #[command(alias = "doctor")]
    Check(check::Check),
    /// Trace one permission decision, or show what each agent may do
    Explain(explain::Explain),
    /// Show the effective config, each value with its file and line
    Show(show::Show),
    /// Show what a change to the config newly allows or denies
    Diff(diff::Diff),
    /// Set opencode up, step by step
    Init(init::Init),
    /// Add one thing: models, a permission, a skill, an MCP server, the hook and more
    Add(add::Add),
    /// Rewrite a 1.x setup for 2.x, and show that it still means the same
    Migrate(migrate::Migrate),
    /// List the rules, or explain one
    Rule(rule::Rule),
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  ocdoctor completions fish > ~/.config/fish/completions/ocdoctor.fish")]
    Completions { shell: clap_complete::Shell },
}

fn major(text: &str) -> Result<Version, &'static str> {
    Version::try_from(text.trim_end_matches(".x").parse().unwrap_or(0))
}

fn run(cli: Cli) -> Result<Exit, Failure> {
    let context = Context::new(cli.choice)?;
    match cli.command.unwrap_or_else(|| Command::Check(check::Check::default())) {
        Command::Check(check) => check.run(&context),
        Command::Explain(explain) => explain.run(&context),
        Command::Show(show) => show.run(&context),
        Command::Diff(diff) => diff.run(&context),
        Command::Init(init) => init.run(&context),
        Command::Add(add) => add.run(&context),
        Command::Migrate(migrate) => migrate.run(&context),
        Command::Rule(rule) => rule.run(&context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "ocdoctor", &mut script);
            context.print(&String::from_utf8_lossy(&script)).map(|()| Exit::Clean)
        }
    }
}

pub fn main() -> ExitCode {
    let line: Vec<_> = std::env::args_os().collect();
    let mut cli = Cli::try_parse_from(&line).unwrap_or_else(|error| {
        // Without a command, the options are those of `check`.
        let as_check = line.iter().take(1).cloned().chain(["check".into()]).chain(line.iter().skip(1).cloned());
        let has_only_options = line.get(1).is_some_and(|first| first.to_string_lossy().starts_with("--"))
            && error.kind() == clap::error::ErrorKind::UnknownArgument;
        let retried = has_only_options.then(|| Cli::try_parse_from(as_check).ok()).flatten();
        retried
            .filter(|cli| matches!(&cli.command, Some(Command::Check(check)) if check.names_no_path()))
            .unwrap_or_else(|| error.exit())
    });
    if let Some(Command::Explain(explain)) = &cli.command {
        cli = explain.reordered(line).map_or(cli, Cli::parse_from);
    }
    match cli.choice.color {
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        ColorChoice::Auto => {}
    }
    ExitCode::from(run(cli).map_or_else(
        |Failure(why)| {
            context::tell(crate::terminal::RED, "ocdoctor: ", &why);
            2
        },
        |exit| exit as u8,
    ))
}
