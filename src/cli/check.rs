//! `ocdoctor check`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use super::View;
use super::context::{Context, Exit, Failure, leave, tell};
use super::writing::{self, Writing};
use crate::check::{self, Checked, Target};
use crate::edit::Plan;
use crate::host::{Host, Overlay, path};
use crate::opencode::{CONFIG_NAMES, Setup};
use crate::probe::{self, install::Install};
use crate::report::{Report, lines, sarif, text};
use crate::rules::Severity;
use crate::settings::SettingsFile;
use crate::source::Mask;
use crate::terminal::{BOLD, PLAIN};

const EXAMPLES: &str = "Examples:
  ocdoctor check                       The whole setup, with Ollama and gh
  ocdoctor check --project --strict    For CI: the repository alone
  ocdoctor check --fix --dry-run       Show what can be mended
  ocdoctor check --report              Markdown for a request for help";

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// One `path:line:column` line for each finding
    Short,
    /// Annotations for GitHub Actions
    Github,
    Sarif,
}

#[derive(Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A project folder, or files to lint wherever they lie. `-` is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Start no program, and contact nothing
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    view: View,
    /// Also start MCP servers, send each provider its key, and ask for one completion
    #[arg(long, conflicts_with_all = ["offline", "project", "container", "staged"])]
    deep: bool,
    /// Judge what is staged in git, and report only what the commit brings. Implies --project
    #[arg(long, conflicts_with_all = ["paths", "fix", "container", "report"])]
    staged: bool,
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print a Markdown summary without secrets, to paste into a request for help
    #[arg(long, conflicts_with = "format")]
    report: bool,
    /// The file that standard input stands for [default: opencode.json]
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
    /// Mend what can be mended safely
    #[arg(long)]
    fix: bool,
    /// With --fix, also make fixes that permit more, run something new or send a credential
    #[arg(long, requires = "fix")]
    unsafe_fixes: bool,
    #[command(flatten)]
    writing: Writing,
}

/// What the PATH arguments name.
struct Subjects {
    host: Host,
    folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl Check {
    fn subjects(&self, context: &Context) -> Result<Subjects, Failure> {
        let mut subjects = Subjects { host: context.host.clone(), folders: Vec::new(), files: Vec::new() };
        let absolute = |given: &Path| path::normalised(&context.host.cwd.join(given));
        for given in &self.paths {
            match absolute(given) {
                _ if given.as_os_str() == "-" && self.fix => {
                    return Err(Failure("standard input cannot be fixed".to_owned()));
                }
                _ if given.as_os_str() == "-" => {
                    let file = absolute(self.stdin_filename.as_deref().unwrap_or(Path::new(CONFIG_NAMES[0])));
                    let mut overlay = Overlay::default();
                    overlay.write(&file, context.read_stdin()?);
                    subjects.host = subjects.host.with_overlay(overlay);
                    subjects.files.push(file);
                }
                folder if context.host.is_folder(&folder) => subjects.folders.push(context.host.real_path(&folder)),
                file if context.host.kind(&file).is_some() => subjects.files.push(file),
                _ => return Err(Failure(format!("`{}` does not exist", given.display()))),
            }
        }
        subjects.folders.extend(self.paths.is_empty().then(|| context.host.cwd.clone()));
        Ok(subjects)
    }

    /// Judges each folder, and each file within the setup that reads it or else alone.
    fn judge(&self, subjects: &Subjects, host: &Host, target: &Target) -> Vec<Checked> {
        let within = |folder: &Path| self.view.of(&host.in_folder(folder));
        let mut all: Vec<_> =
            subjects.folders.iter().flat_map(|folder| check::offline(&within(folder), &target.versions)).collect();
        if !subjects.files.is_empty() {
            let mut here = check::offline(&within(&host.cwd), &target.versions);
            let files = subjects.files.iter().map(PathBuf::as_path);
            let (known, others): (Vec<_>, Vec<_>) =
                files.partition(|file| here.iter().any(|checked| checked.knows(file)));
            here.iter_mut().for_each(|checked| checked.keep_to(&known));
            all.extend(here.into_iter().filter(|_| !known.is_empty()));
            all.extend(
                others
                    .into_iter()
                    .flat_map(|file| check::alone(&within(file.parent().unwrap_or(file)), &target.versions, file)),
            );
        }
        all
    }

    fn mend(&self, context: &Context, subjects: &Subjects, target: &Target) -> Result<(), Failure> {
        let asks = context.can_ask() && !self.writing.yes && !self.writing.dry_run;
        let judge = |host: &Host| self.judge(subjects, host, target);
        let outcome = writing::fixes(context, Plan::new(&subjects.host), &judge, self.unsafe_fixes, asks)?;
        let mut page = context.page();
        if let Some(checked) = outcome.checked.first() {
            outcome.plan.diff(&checked.setup.sources).iter().for_each(|file| file.write(&mut page));
        }
        if !self.writing.dry_run {
            writing::commit(context, &outcome.plan)?;
        }
        writing::list_fixes(&outcome, if self.writing.dry_run { "would fix" } else { "fixed" }, &mut page);
        // The other formats keep stdout for the program that reads them.
        if self.format == Format::Text && !self.report {
            return context.print(&page.text);
        }
        anstream::eprint!("{}", page.text);
        Ok(())
    }

    /// Lists what `--deep` is about to do, and asks.
    fn consent(&self, context: &Context, setups: &[Setup]) -> Result<(), Failure> {
        let each = setups.iter().flat_map(|setup| {
            probe::deep_plan(setup).iter().map(|step| Mask::new(&setup.sources).text(step)).collect::<Vec<_>>()
        });
        let steps: indexmap::IndexSet<_> = each.collect();
        if steps.is_empty() {
            return Ok(());
        }
        tell(BOLD, "`--deep` will:", "");
        steps.iter().for_each(|step| tell(PLAIN, "  - ", step));
        match self.writing.yes || (context.can_ask() && writing::confirm("Go ahead?", false)?) {
            true => Ok(()),
            false => Err(Failure("nothing was started or sent. `--deep` needs a yes, or `--yes`".to_owned())),
        }
    }

    fn probed(
        &self,
        context: &Context,
        host: &Host,
        target: &Target,
        install: &Install,
    ) -> Result<Vec<Checked>, Failure> {
        let setups: Vec<_> = target.versions.iter().map(|&version| Setup::load(host, version)).collect();
        if self.deep {
            self.consent(context, &setups)?;
        }
        let spinner = std::io::stderr().is_terminal().then(indicatif::ProgressBar::new_spinner);
        spinner.iter().for_each(|spinner| {
            spinner.set_message("Probing");
            spinner.enable_steady_tick(Duration::from_millis(80));
        });
        // A slow `opencode --version` has used part of the time already.
        let deadline = Instant::now() + probe::PATIENCE.saturating_sub(install.waited).max(probe::PATIENCE / 2);
        let facts = probe::side_by_side(&setups, |setup| probe::run(setup, install.clone(), self.deep, deadline));
        spinner.iter().for_each(indicatif::ProgressBar::finish_and_clear);
        Ok(check::judge(&SettingsFile::load(host), setups.into_iter().zip(facts.into_iter().map(Some))))
    }

    pub fn names_no_path(&self) -> bool {
        self.paths.is_empty()
    }

    /// What a plain `check` reports.
    pub fn diagnose(context: &Context) -> Result<Report, Failure> {
        Self::default().report(context)
    }

    fn report(&self, context: &Context) -> Result<Report, Failure> {
        let choose = |host: &Host, install: &dyn Fn() -> Install, file| {
            Target::choose(host, context.flag, &SettingsFile::load(host), install, file)
        };
        if self.staged {
            let (target, checked) = check::staged(&context.host, |host| choose(host, &Install::default, None))?;
            return Ok(Report::new(&context.host, &target, &checked, false));
        }
        let subjects = self.subjects(context)?;
        let host = self.view.of(&subjects.host.in_folder(subjects.folders.first().unwrap_or(&context.host.cwd)));
        let is_live = !self.offline && !self.view.project && subjects.files.is_empty() && subjects.folders.len() == 1;
        let install = is_live.then(|| Install::find(&host).completed(&host));
        let file = subjects.files.first().filter(|_| subjects.folders.is_empty()).map(PathBuf::as_path);
        let target = choose(&host, &|| install.clone().unwrap_or_else(|| Install::find(&host)), file);
        if self.fix {
            self.mend(context, &subjects, &target)?;
        }
        let checked = match &install {
            Some(install) => {
                self.probed(context, &self.view.of(&subjects.host.in_folder(&host.cwd)), &target, install)?
            }
            None => self.judge(&subjects, &subjects.host, &target),
        };
        let report = Report::new(&context.host, &target, &checked, subjects.folders.len() == 1);
        leave(checked);
        Ok(report)
    }

    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let report = self.report(context)?;
        let fails = report.count(Severity::Error) > 0 || (self.strict && report.count(Severity::Warning) > 0);
        match self.format {
            _ if self.report => context.print(&text::for_help(&report, &context.host)),
            Format::Text if self.staged => context.print_page(|page| {
                text::findings(&report, page);
                if fails {
                    page.heading("ocdoctor has stopped this commit. Mend the above, then `git add` the files again.");
                }
            }),
            Format::Text => context.print_page(|page| text::write(&report, page)),
            Format::Json => context.print_json(&report),
            Format::Short => context.print(&lines::short(&report)),
            Format::Github => context.print(&lines::github(&report, &context.host.project())),
            Format::Sarif => context.print_json(&sarif::log(&report, &context.host.project())),
        }?;
        Ok(Exit::failing_if(fails))
    }
}
