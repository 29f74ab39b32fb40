//! `ocdoctor diff`

use clap::Args;

use super::context::{Context, Exit, Failure, leave};
use super::{DocumentFormat, View};
use crate::diff::Difference;
use crate::host::{GitTree, Host, Overlay};
use crate::opencode::{Setup, Version};
use crate::probe;

const EXAMPLES: &str = "Examples:
  ocdoctor diff                                          The working tree against HEAD
  ocdoctor diff origin/main --project --no-new-access    A gate for pull requests
  ocdoctor diff --versions                               1.x against 2.x";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    /// The git revision to compare the working tree with
    #[arg(value_name = "REV", default_value = "HEAD")]
    revision: String,
    /// Compare opencode 1.x with 2.x on the same files
    #[arg(long, conflicts_with = "revision")]
    versions: bool,
    /// Exit 1 if anything became more permitted
    #[arg(long)]
    no_new_access: bool,
    #[arg(long, value_enum, default_value_t)]
    format: DocumentFormat,
    #[command(flatten)]
    view: View,
}

/// `past` with the files of `now` that git ignores, since no revision says anything about them.
fn with_ignored_files(past: &Host, now: &Setup) -> Host {
    let mut overlay = Overlay::default();
    let paths = now.sources.iter().flat_map(|(_, source)| source.path().into_iter().chain(source.referenced_files()));
    for path in paths.filter(|path| !past.is_file(path) && !now.host.is_shared_by_git(path)) {
        now.host.read(path).into_iter().for_each(|bytes| overlay.write(path, bytes));
    }
    past.with_overlay(overlay)
}

impl Diff {
    fn differences(&self, context: &Context) -> Result<Vec<Difference>, Failure> {
        let host = self.view.of(&context.host);
        let between = |setups: [Setup; 2], names: [String; 2]| {
            let difference = Difference::new([&setups[0], &setups[1]], names);
            leave(setups);
            difference
        };
        if self.versions {
            let setups = probe::side_by_side(Version::ALL, |version| Setup::load(&host, version)).try_into();
            return Ok(Vec::from_iter(
                setups.ok().map(|setups| between(setups, Version::ALL.map(|version| format!("opencode {version}")))),
            ));
        }
        let past = self.view.of(&context.host.with_tree(GitTree::revision(&context.host, &self.revision)?));
        let each = context.target(&host).versions.into_iter().map(|version| {
            let now = Setup::load(&host, version);
            between(
                [Setup::load(&with_ignored_files(&past, &now), version), now],
                [self.revision.clone(), "the working tree".to_owned()],
            )
        });
        Ok(each.collect())
    }

    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let differences = self.differences(context)?;
        let new_access = differences.iter().any(|difference| difference.new_access);
        match self.format {
            DocumentFormat::Json => {
                context.print_json(&serde_json::json!({"new_access": new_access, "comparisons": differences}))
            }
            DocumentFormat::Markdown => {
                context.print(&differences.iter().map(Difference::markdown).collect::<Vec<_>>().join("\n"))
            }
            DocumentFormat::Text => {
                context.print_page(|page| differences.iter().for_each(|difference| difference.write(page)))
            }
        }?;
        Ok(Exit::failing_if(self.no_new_access && new_access))
    }
}
