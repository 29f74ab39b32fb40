//! Moves a setup from 1.x to 2.x, keeps its meaning, and compares the two.

mod comments;
mod differences;
mod guards;
mod patterns;
mod restate;
mod rewrite;
mod settings;
pub mod text;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use differences::{Differences, Limit};

use crate::edit::{FileDiff, Plan, Refusal, Result, config_file, rule};
use crate::host::Host;
use crate::opencode::{Cause, FileKind, Scope, Setup, Version};
use crate::permission::analysis::compare;
use crate::source::Mask;

/// Layers that belong to one run, and must not end up in a file.
const VARIABLE_LAYERS: [&str; 2] = ["OPENCODE_PERMISSION", "OPENCODE_CONFIG_CONTENT"];

const NO_PROJECT: &str = "OPENCODE_DISABLE_PROJECT_CONFIG";

#[derive(Serialize)]
pub struct Migration {
    /// What changes if the user upgrades and touches nothing.
    pub untouched: Differences,
    pub files: Vec<FileDiff>,
    /// What is added or reworded to keep the meaning.
    pub adjustments: Vec<String>,
    /// Settings without a counterpart, which are kept as comments.
    pub lost: Vec<String>,
    /// Rules that 1.x never applied, and 2.x would.
    pub revived: Vec<String>,
    /// Files that were in 2.x's spelling before.
    pub already_migrated: Vec<String>,
    pub remaining: Differences,
    pub limits: Vec<Limit>,
    pub same: bool,
    pub starts_on_1x: bool,
    pub written: bool,
    #[serde(skip)]
    pub plan: Plan,
}

/// A migration while it is being planned.
struct Work<'a> {
    plan: Plan,
    /// Whether only the spelling that both versions read may be written.
    keeps_1x: bool,
    /// Files whose rules were written for 2.x, and are taken as they are.
    native: &'a BTreeSet<PathBuf>,
    /// Tools whose rules cannot be restated without changing 1.x.
    excluded: &'a BTreeSet<String>,
    adjustments: Vec<String>,
    lost: Vec<String>,
}

/// One scope's part of the work.
struct Pass<'a> {
    scope: Scope,
    /// The meaning to keep.
    old: &'a Setup,
    narrow: Narrow<'a>,
}

/// Hides from a view of the machine what a pass must not depend on.
type Narrow<'a> = &'a dyn Fn(Host) -> Host;

/// Loads a setup as if opencode were started at the repository's top, which is where path rules are written for.
fn load(host: &Host, version: Version) -> Setup {
    let mut setup = Setup::load(host, version);
    setup.places.cwd = setup.places.project().to_owned();
    setup
}

impl Pass<'_> {
    fn load_new(&self, plan: &Plan) -> Setup {
        load(&(self.narrow)(plan.view()), Version::V2)
    }

    fn owns(&self, setup: &Setup, file: crate::source::FileId) -> bool {
        setup.is_editable(file) && (setup.scope(file) == Scope::Project) == (self.scope == Scope::Project)
    }

    /// The config file that 2.x reads last in this scope.
    fn last_file(&self, new: &Setup) -> PathBuf {
        config_file(new, self.scope, &[])
    }
}

/// The files in 2.x's own spelling. While 1.x starts, a config file has a meaning to it whatever its spelling.
fn native_files(setup: &Setup, is_resumed: bool) -> BTreeSet<PathBuf> {
    let sources = setup.sources.iter().filter(|(file, _)| {
        setup.kind(*file) != FileKind::Skill && (is_resumed || setup.kind(*file) != FileKind::Config)
    });
    let native = sources.filter(|(_, source)| source.tree.as_ref().map(Version::of_spelling) == Some(Version::V2));
    native.filter_map(|(_, source)| source.path().map(Path::to_owned)).collect()
}

/// The machine with the rule lists of migrated files as 1.x's tables, so that 1.x can be asked about the rest.
fn lowered(setup: &Setup, native: &BTreeSet<PathBuf>) -> Result<Host> {
    let mut plan = Plan::new(&setup.host);
    for file in native.iter().filter(|file| FileKind::of(file) == Some(FileKind::Config)) {
        plan.edit(file, |document| {
            let tree = document.tree()?;
            let rules = setup.rules_in(tree.get("permissions"));
            let entries = std::iter::once(&tree).chain(tree.members_of("agents").map(|(_, entry)| entry));
            for list in entries.filter_map(|entry| entry.get("permissions")) {
                document.remove(document.moved(list.whole().range(), false)?);
            }
            match rules.is_empty() || tree.get("permission").is_some() {
                true => Some(()),
                false => document.set(&["permission"], &rule::as_table(rules.iter().map(|rule| rule.parts()))),
            }
        })?;
    }
    Ok(plan.view())
}

impl Work<'_> {
    /// `baseline` is the machine on which 1.x has the meaning to keep.
    fn run(&mut self, raw: &Setup, baseline: &Host, only: Option<Scope>, is_resumed: bool) -> Result<()> {
        let for_project = |host: Host| host.without_variables(&VARIABLE_LAYERS);
        let for_global = |host: Host| for_project(host).with_variables([(NO_PROJECT.to_owned(), "1".to_owned())]);
        let has_files = |scope| {
            raw.documents.iter().any(|document| {
                raw.is_editable(document.file)
                    && (raw.scope(document.file) == Scope::Project) == (scope == Scope::Project)
            })
        };
        let is_project = has_files(Scope::Project)
            || (raw.places.repository.is_some() && !raw.host.is_at_home() && !raw.host.flag(NO_PROJECT));
        let passes: [(Scope, bool, Narrow); 2] =
            [(Scope::Global, has_files(Scope::Global), &for_global), (Scope::Project, is_project, &for_project)];
        for (scope, _, narrow) in
            passes.into_iter().filter(|(scope, exists, _)| *exists && only.is_none_or(|only| only == *scope))
        {
            let pass = Pass { scope, old: &load(&narrow(baseline.clone()), Version::V1), narrow };
            let before = self.plan.clone();
            settings::move_files(self, &pass)?;
            if !self.keeps_1x {
                rewrite::all(self, &pass, raw)?;
            }
            // A scope that has been migrated means what 2.x takes it to mean.
            if !is_resumed || self.plan != before {
                settings::keep(self, &pass)?;
                restate::all(self, &pass)?;
            }
            settings::keep_instructions(self, &pass)?;
        }
        Ok(())
    }
}

impl Migration {
    /// Plans the migration of every scope, or of `only` one.
    pub fn plan(host: &Host, only: Option<Scope>, keeps_1x: bool) -> Result<Self> {
        let raw = load(host, Version::V1);

        let is_resumed =
            raw.problems.iter().any(|problem| matches!(problem.cause, Cause::NativePermissions)) && !keeps_1x;
        let native = native_files(&raw, is_resumed);
        let resumed = is_resumed.then(|| lowered(&raw, &native).map(|host| load(&host, Version::V1))).transpose()?;
        let old = resumed.as_ref().unwrap_or(&raw);
        if !old.starts() {
            return Err(Refusal("opencode 1.x would not start on this setup, so it has no meaning to keep. Run `ocdoctor check --fix --opencode 1` first".to_owned()));
        }
        let mut excluded = BTreeSet::new();
        let (work, on_1x) = loop {
            let tried = excluded.clone();
            let mut work = Work {
                plan: Plan::new(host),
                keeps_1x,
                native: &native,
                excluded: &tried,
                adjustments: Vec::new(),
                lost: Vec::new(),
            };
            work.run(&raw, &old.host, only, is_resumed)?;
            let on_1x = load(&work.plan.view(), Version::V1);
            let disturbed =
                keeps_1x.then(|| compare(old, &on_1x)).into_iter().flat_map(|comparison| comparison.changes);
            let tools: BTreeSet<_> = disturbed.map(|change| Version::V2.tool(&change.tool).to_owned()).collect();
            if tools.is_empty() && (on_1x.starts() || !keeps_1x) {
                break ((work.plan, work.adjustments, work.lost), on_1x.starts());
            } else if tools.is_subset(&excluded) {
                return Err(Refusal(
                    "no edit was found that leaves 1.x as it is. Run `migrate` without `--keep-1x`".to_owned(),
                ));
            }
            excluded.extend(tools);
        };
        let (plan, adjustments, lost) = work;
        let (as_is, new) = (load(host, Version::V2), load(&plan.view(), Version::V2));
        if !new.starts() || new.unread_files().count() > as_is.unread_files().count() {
            return Err(Refusal(
                "opencode 2.x would not load the result. `ocdoctor check --opencode 2` shows what to mend first"
                    .to_owned(),
            ));
        }
        let taken_as_is = if is_resumed { native.clone() } else { BTreeSet::new() };
        let is_done = is_resumed && plan.is_empty();
        let compared = |later: &Setup| {
            if is_done { Differences::default() } else { Differences::between(old, later, &taken_as_is) }
        };
        let (mask, remaining) = (Mask::new(&raw.sources), compared(&new));
        let masked = |texts: Vec<String>| texts.iter().map(|text| mask.text(text)).collect();
        Ok(Self {
            untouched: compared(&as_is),
            files: plan.diff(&raw.sources),
            adjustments: masked(adjustments),
            lost: masked(lost),
            revived: masked(if is_done { Vec::new() } else { patterns::revived(old, &taken_as_is, keeps_1x) }),
            already_migrated: taken_as_is.iter().map(|file| host.display(file)).collect(),
            limits: if is_done { Vec::new() } else { Limit::touching(old) },
            same: remaining.is_empty(),
            remaining,
            starts_on_1x: on_1x,
            written: false,
            plan,
        })
    }
}
