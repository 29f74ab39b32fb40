//! `ocdoctor rule`

use clap::Args;
use serde_json::json;

use super::DocumentFormat;
use super::context::{Context, Exit, Failure};
use crate::report::rule_docs;
use crate::rules::{self, Lint};
use crate::words;

#[derive(Args)]
#[command(after_help = "Example:\n  ocdoctor rule shadowed-rule")]
pub struct Rule {
    /// The id in brackets that a finding starts with
    id: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: DocumentFormat,
}

impl Rule {
    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let unknown = |id: &str| {
            let near = words::nearest(id, rules::lints().map(|lint| lint.id));
            let help = near.map_or("`ocdoctor rule` lists them".to_owned(), |near| format!("Did you mean `{near}`?"));
            Failure(format!("there is no rule `{id}`. {help}"))
        };
        let lint = self.id.as_deref().map(|id| rules::lint(id).ok_or_else(|| unknown(id))).transpose()?;
        let as_json = |lint: &Lint| json!({"id": lint.id, "area": lint.area, "summary": lint.summary, "doc": lint.doc});
        match (self.format, lint) {
            (DocumentFormat::Json, Some(lint)) => context.print_json(&as_json(lint)),
            (DocumentFormat::Json, None) => context.print_json(&rules::lints().map(as_json).collect::<Vec<_>>()),
            (DocumentFormat::Markdown, None) => context.print(&rule_docs::markdown()),
            (_, Some(lint)) => context.print_page(|page| rule_docs::one(lint, page)),
            (_, None) => context.print_page(rule_docs::list),
        }?;
        Ok(Exit::Clean)
    }
}
