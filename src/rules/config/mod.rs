//! Turns what the loader could not use into findings, one for each mistake.

pub mod files;
pub mod foreign;
pub mod front_matter;
pub mod keys;
pub mod references;
pub mod syntax;
pub mod values;
pub mod versions;

use foldhash::{HashMap, HashSet};

use super::Finding;
use crate::opencode::{Cause, Effect, FileKind, Problem, Setup};
use crate::source::{Node, Span, Text};

/// A problem, with the way to its value through the file as it is written.
pub struct Site<'a> {
    pub setup: &'a Setup,
    pub problem: &'a Problem,
    way: Vec<(Text, &'a Node)>,
    pub node: &'a Node,
    pub root: &'a Node,
}

impl<'a> Site<'a> {
    fn of(setup: &'a Setup, problem: &'a Problem) -> Option<Self> {
        let (root, way) = (setup.sources.get(problem.span.file)?.tree.as_ref()?, setup.sources.way_to(problem.span));
        Some(Self { setup, problem, node: way.last().map_or(root, |step| step.1), way, root })
    }

    pub fn path(&self) -> Vec<&str> {
        self.way.iter().map(|(key, _)| key.as_str()).collect()
    }

    pub fn key(&self) -> &str {
        self.way.last().map_or("", |(key, _)| key)
    }

    /// The value that is `depth` keys from the top.
    pub fn at_depth(&self, depth: usize) -> &'a Node {
        depth.checked_sub(1).and_then(|index| self.way.get(index)).map_or(self.root, |step| step.1)
    }

    pub fn parent(&self) -> &'a Node {
        self.at_depth(self.way.len().saturating_sub(1))
    }

    pub fn kind(&self) -> FileKind {
        self.setup.kind(self.problem.span.file)
    }

    pub fn effect(&self) -> String {
        effect(self.setup, self.problem)
    }
}

/// JSON has no comments, so people make keys of them.
fn is_comment_key(key: &str) -> bool {
    key.starts_with(['_', '/', '#']) || key.to_lowercase().contains("comment")
}

fn dotted(setup: &Setup, span: Span) -> String {
    setup.sources.way_to(span).iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(".")
}

/// The start of a message: what opencode does about a problem.
fn effect(setup: &Setup, problem: &Problem) -> String {
    let file = problem.span.file;
    match (problem.effect, setup.kind(file)) {
        (Effect::Fatal, _) => "opencode will not start".to_owned(),
        (Effect::FileSkipped, FileKind::Config) => format!("opencode skips all of `{}`", setup.name_of(file)),
        (Effect::FileSkipped, FileKind::Agent | FileKind::Mode) => "opencode drops this agent".to_owned(),
        (Effect::FileSkipped, FileKind::Command) => "opencode drops this command".to_owned(),
        (Effect::FileSkipped, FileKind::Skill) => "opencode drops this skill".to_owned(),
        (Effect::ReadAsText, FileKind::Skill) => "opencode cannot read this skill's name and description".to_owned(),
        (Effect::ReadAsText, _) => "opencode ignores every setting in this file".to_owned(),
        (Effect::Dropped(lost), _) if lost != problem.span => {
            format!("opencode drops all of `{}`", dotted(setup, lost))
        }
        (Effect::Kept, _) => format!("`{}` has no effect", dotted(setup, problem.span)),
        (Effect::Dropped(_) | Effect::Ignored, _) => format!("opencode ignores `{}`", dotted(setup, problem.span)),
    }
}

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    // A finding about a whole entry or table speaks for every problem within it.
    let mut covered: HashSet<Span> = HashSet::default();
    // The same unsupported key in many entries of a file is one finding.
    let mut alike: HashMap<_, usize> = HashMap::default();
    // Tabs in front matter speak for every problem of their file.
    let mut tabbed = HashMap::default();
    for problem in &setup.problems {
        let has_tabs = tabbed.entry(problem.span.file).or_insert_with(|| {
            let finding = front_matter::tabs(setup, problem);
            finding.map(|finding| found.push(finding.first(problem.effect == Effect::Fatal))).is_some()
        });
        if *has_tabs {
            continue;
        }
        let site = Site::of(setup, problem);
        if site.as_ref().is_some_and(|site| site.way.iter().any(|(_, node)| covered.contains(&node.span))) {
            continue;
        }
        let whole = site.as_ref().and_then(|site| foreign::finding(site).or_else(|| keys::misplaced_section(site)));
        covered.extend(whole.as_ref().map(|(span, _)| *span));
        let single = || {
            site.as_ref().and_then(|site| {
                values::finding(site).or_else(|| keys::finding(site)).or_else(|| versions::finding(site))
            })
        };
        let Some(finding) = syntax::finding(setup, problem).or(whole.map(|(_, finding)| finding)).or_else(single)
        else {
            continue;
        };
        if let Some(site) = site.filter(|_| matches!(problem.cause, Cause::Unsupported | Cause::UnknownKey(_))) {
            let first = *alike
                .entry((problem.span.file, site.way.len(), site.key().to_owned(), finding.help.clone()))
                .or_insert(found.len());
            if let Some(earlier) = found.get_mut(first) {
                earlier.related.push((finding.place, "and here".to_owned()));
                earlier.fix.extend(finding.fix);
                continue;
            }
        }
        let loses_config = problem.effect == Effect::FileSkipped && setup.kind(problem.span.file) == FileKind::Config;
        found.push(finding.first(problem.effect == Effect::Fatal || loses_config));
    }
    front_matter::keyless(setup, found);
    versions::deprecated(setup, found);
}
