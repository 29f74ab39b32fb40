//! What every command that writes shares: the diff, the question and the commit.

use clap::Args;

use super::context::{Context, Failure, tell};
use crate::edit::Plan;
use crate::edit::fix::Fix;
use crate::source::{Sources, printable};
use crate::terminal::{DIM, PLAIN, YELLOW};

#[derive(Args, Clone, Copy, Default)]
pub struct Writing {
    /// Take the defaults, and do not ask
    #[arg(long, short)]
    pub yes: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub dry_run: bool,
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
pub fn approve(fix: &Fix) -> Result<bool, Failure> {
    tell(YELLOW, "Unsafe fix: ", &format!("{}: {}", fix.place, fix.message));
    fix.consequences.iter().for_each(|consequence| tell(PLAIN, "  With it, ", consequence));
    confirm("Make this fix?", false)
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

pub fn show(context: &Context, plan: &Plan, known: &Sources) -> Result<(), Failure> {
    context.print_page(|page| {
        plan.diff(known).iter().for_each(|file| file.write(page));
        page.gap();
    })
}

pub fn commit(context: &Context, plan: &Plan) -> Result<(), Failure> {
    if let Some(folder) = plan.commit()? {
        tell(DIM, "The old files are backed up in ", &context.host.display(&folder));
    }
    Ok(())
}
