//! What every command that writes shares: the diff, the question and the commit.

use clap::Args;

use super::context::{Context, Failure, tell};
use crate::check::Checked;
use crate::edit::Plan;
use crate::edit::fix::{self, Fix, Outcome};
use crate::host::Host;
use crate::opencode::Scope;
use crate::scaffold::Draft;
use crate::source::printable;
use crate::terminal::{DIM, GREEN, PLAIN, Page, YELLOW};

#[derive(Args, Clone, Copy, Default)]
pub struct Writing {
    /// Take the defaults, and do not ask
    #[arg(long, short, global = true)]
    pub yes: bool,
    /// Show the changes, and write nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Where {
    /// Write your own files, which apply to every project
    #[arg(long, global = true, conflicts_with = "project")]
    global: bool,
    /// Write the files of this project
    #[arg(long, global = true)]
    project: bool,
}

impl Where {
    pub fn given(self) -> Option<Scope> {
        self.global.then_some(Scope::Global).or(self.project.then_some(Scope::Project))
    }

    /// In the home directory only global files are written.
    pub fn or(self, host: &Host, usual: Scope) -> Result<Scope, Failure> {
        match (self.given(), host.is_at_home()) {
            (Some(Scope::Project), true) => {
                Err(Failure("the home directory is no project. Go to a project's folder first".to_owned()))
            }
            (_, true) => Ok(Scope::Global),
            (given, false) => Ok(given.unwrap_or(usual)),
        }
    }
}

/// Esc and Ctrl-C end the command.
pub fn answered<T>(answer: inquire::error::InquireResult<T>) -> Result<T, Failure> {
    answer.map_err(|error| match error {
        inquire::InquireError::OperationCanceled | inquire::InquireError::OperationInterrupted => {
            Failure("cancelled. Nothing was written".to_owned())
        }
        other => other.into(),
    })
}

pub fn confirm(question: &str, default: bool) -> Result<bool, Failure> {
    answered(inquire::Confirm::new(&printable(question)).with_default(default).prompt())
}

/// Shows an unsafe fix with its consequences, and asks.
fn approve(context: &Context, fix: &Fix) -> Result<bool, Failure> {
    let mut page = context.page();
    page.put(YELLOW, "Needs your yes").put(PLAIN, ": ").flow(PLAIN, &format!("{}: {}", fix.place, fix.message), 2);
    page.indented(&format!("The fix: {}", fix.help));
    consequences(fix, &mut page);
    anstream::eprint!("{}", page.text);
    confirm("Make this fix?", false)
}

fn consequences(fix: &Fix, page: &mut Page) {
    const MOST_SHOWN: usize = 4;
    fix.consequences
        .iter()
        .take(MOST_SHOWN)
        .for_each(|consequence| _ = page.bullet(&format!("with this fix, {consequence}")));
    if fix.consequences.len() > MOST_SHOWN {
        page.bullet(&format!("and {} more", fix.consequences.len() - MOST_SHOWN));
    }
}

/// Plans every fix. An unsafe one needs `unsafe_fixes`, or a yes if it `asks`.
pub fn fixes(
    context: &Context,
    plan: Plan,
    judge: &dyn Fn(&Host) -> Vec<Checked>,
    unsafe_fixes: bool,
    asks: bool,
) -> Result<Outcome, Failure> {
    let mut cancelled = None;
    let outcome = fix::all(plan, judge, &mut |fix| {
        unsafe_fixes
            || (asks
                && cancelled.is_none()
                && approve(context, fix).unwrap_or_else(|why| cancelled.replace(why).is_some()))
    });
    cancelled.map_or(Ok(outcome), Err)
}

pub fn list_fixes(outcome: &Outcome, done: &str, page: &mut Page) {
    page.gap();
    for (fixes, style, label) in [(&outcome.applied, GREEN, done), (&outcome.declined, YELLOW, "not fixed")] {
        for fix in fixes {
            page.put(style, &format!("{label}[{}]", fix.rule)).put(PLAIN, ": ").flow(
                PLAIN,
                &format!("{}: {}", fix.place, fix.message),
                2,
            );
            consequences(fix, page);
            fix.reminder.iter().for_each(|reminder| _ = page.bullet(reminder));
        }
    }
    for refusal in &outcome.refusals {
        page.put(YELLOW, "not fixed").put(PLAIN, ": ").flow(PLAIN, refusal, 2);
    }
    if !outcome.declined.is_empty() {
        page.line("Add `--unsafe-fixes` to make those too.");
    }
    page.gap();
}

impl Writing {
    /// Whether the plan may be written. Without a terminal that takes `--yes`.
    pub fn agrees(self, context: &Context, plan: &Plan, default: bool) -> Result<bool, Failure> {
        plan.verify()?;
        match (self.dry_run, self.yes, context.can_ask()) {
            (true, ..) => tell(DIM, "Dry run: nothing was written.", ""),
            (_, true, _) => return Ok(true),
            (.., true) if confirm("Write these changes?", default)? => return Ok(true),
            (.., true) => tell(DIM, "Nothing was written.", ""),
            (.., false) => {
                return Err(Failure("nothing was written, as there is no terminal to ask on. Add `--yes`".to_owned()));
            }
        }
        Ok(false)
    }
}

/// Shows a draft, and on a yes carries it out. Returns whether the setup now is as the draft has it.
pub fn finish(context: &Context, draft: &Draft, writing: Writing) -> Result<bool, Failure> {
    context.print_page(|page| {
        let files = draft.plan.diff(&draft.setup.sources);
        files.iter().for_each(|file| file.write(page));
        for variant in &draft.variants {
            page.heading(format!("create the Ollama model {}", variant.name));
            page.indented(&format!("It is `{}` with a longer context, and takes no more disk space.", variant.from));
        }
        page.gap();
        if draft.is_empty() {
            page.line("Nothing to change.");
        } else if files.len() > 1 {
            page.flow(
                PLAIN,
                &format!("In all: {}.", files.iter().map(|file| file.title.as_str()).collect::<Vec<_>>().join(", ")),
                2,
            );
        }
    })?;
    if draft.is_empty() {
        return Ok(true);
    }
    let agreed = writing.agrees(context, &draft.plan, true)?;
    if agreed {
        draft.create_variants()?;
        commit(context, &draft.plan)?;
    }
    Ok(agreed)
}

/// What a draft left to the user.
pub fn notes(draft: &Draft, page: &mut Page) {
    draft.notes.iter().for_each(|note| _ = page.line(note));
    for (title, line) in &draft.commands {
        page.heading(title).put(PLAIN, "  ").put(PLAIN, line).end();
    }
}

pub fn commit(context: &Context, plan: &Plan) -> Result<(), Failure> {
    if let Some(folder) = plan.commit()? {
        tell(DIM, "The old files are backed up in ", &context.host.display(&folder));
    }
    Ok(())
}
