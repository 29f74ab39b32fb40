//! `ocdoctor migrate`

use clap::Args;

use super::Format;
use super::context::{Context, Exit, Failure, tell};
use super::writing::{self, Where, Writing};
use crate::migrate::{Migration, text};
use crate::opencode::Version;
use crate::settings::{SETTINGS_FILE, SettingsFile};
use crate::terminal::{DIM, PLAIN};

const EXAMPLES: &str = "Examples:
  ocdoctor migrate --dry-run              See what changes in meaning, and the plan
  ocdoctor migrate --project --keep-1x    For a team that uses both versions";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Migrate {
    /// Make only the smallest edits, in the spelling that both versions read
    #[arg(long = "keep-1x")]
    keeps_1x: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    scope: Where,
    #[command(flatten)]
    writing: Writing,
}

impl Migrate {
    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let mut migration = Migration::plan(&context.host, self.scope.given(), self.keeps_1x)?;
        if self.format == Format::Text {
            context.print_page(|page| text::write(&migration, page))?;
        }
        let can_agree = self.writing.yes || self.writing.dry_run || (context.can_ask() && self.format == Format::Text);
        if !migration.plan.is_empty() && !can_agree {
            tell(DIM, "Nothing was written. Add `--yes` to write this plan.", "");
        } else if !migration.plan.is_empty() && self.writing.agrees(context, &migration.plan, false)? {
            writing::commit(context, &migration.plan)?;
            migration.written = true;
            tell(PLAIN, "Written. Run `ocdoctor check --opencode 2` next.", "");
            if !self.keeps_1x && SettingsFile::load(&context.host).settings.opencode.contains(&Version::V1) {
                tell(PLAIN, "", &format!("Set `opencode = 2` in `{SETTINGS_FILE}`."));
            }
        }
        if self.format == Format::Json {
            context.print_json(&migration)?;
        }
        Ok(Exit::Clean)
    }
}
