//! `ocdoctor show`

use clap::Args;

use super::context::{Context, Exit, Failure, leave};
use super::{Format, View};
use crate::opencode::Setup;
use crate::show::{Shown, text};

#[derive(Args)]
#[command(after_help = "Examples:\n  ocdoctor show\n  ocdoctor show provider.ollama\n  ocdoctor show models")]
pub struct Show {
    /// A dotted key, or one of skills, agents, commands and models
    key: Option<String>,
    /// Print secrets, and the values of {env:} and {file:}
    #[arg(long)]
    reveal: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    view: View,
}

impl Show {
    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let host = self.view.of(&context.host);
        let target = context.target(&host).only_first();
        let setup = Setup::load(&host, target.first());
        let shown = Shown::new(&setup, &target, self.key.as_deref(), self.reveal, self.format == Format::Json);
        match self.format {
            Format::Json => context.print_json(&shown),
            Format::Text => context.print_page(|page| text::write(&shown, self.key.as_deref(), page)),
        }?;
        leave((setup, shown));
        Ok(Exit::Clean)
    }
}
