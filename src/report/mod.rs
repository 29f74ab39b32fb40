//! One report value, with every secret masked, and the formats that print it. Formats know no rules.

mod areas;
mod excerpt;
pub mod lines;
pub mod rule_docs;
pub mod sarif;
pub mod text;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Serialize;

pub use areas::{AreaLine, Status};
use excerpt::Excerpt;

use crate::check::{Checked, Target};
use crate::host::{Host, Reach, path};
use crate::opencode::{Scope, Setup, Version};
use crate::rules::{Area, Finding, Place, Severity};
use crate::source::Mask;

/// Further findings of one rule get a line each, without an excerpt.
const MOST_EXCERPTS: usize = 5;

#[derive(Serialize)]
pub struct Report {
    pub opencode: Vec<Version>,
    /// Which version is assumed, and why.
    pub assumption: String,
    pub starts: bool,
    pub files: Vec<File>,
    pub areas: Vec<AreaLine>,
    pub diagnostics: Vec<Diagnostic>,
    pub not_checked: Vec<String>,
    pub probes: serde_json::Value,
}

#[derive(Serialize)]
pub struct File {
    /// `None` for a variable.
    pub path: Option<String>,
    pub name: String,
    pub scope: Scope,
    pub used: bool,
}

#[derive(Serialize)]
pub struct Diagnostic {
    pub rule: &'static str,
    pub area: Area,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    #[serde(flatten)]
    pub location: Location,
    pub related: Vec<Related>,
    pub fixable: bool,
    /// The versions that it holds for.
    pub opencode: Vec<Version>,
    #[serde(skip)]
    excerpts: Vec<Excerpt>,
}

#[derive(Serialize)]
pub struct Related {
    pub message: String,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Location {
    pub path: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// The file or variable as the user would name it. Empty for a finding about the machine.
    #[serde(skip)]
    pub name: String,
}

impl Location {
    /// `viewer` is the machine from whose working directory it is named.
    fn of(viewer: &Host, setup: &Setup, place: &Place) -> Self {
        let file = place.path(setup);
        let mut location = Self {
            path: file.map(|file| file.to_string_lossy().into_owned()),
            name: file.map(|file| viewer.display(file)).unwrap_or_default(),
            ..Self::default()
        };
        if let Place::Text(span) = place
            && let Some(source) = setup.sources.get(span.file)
        {
            location.line = setup.line_of(*span);
            location.column = location.line.map(|_| source.column(span.start));
            if file.is_none() {
                location.name = setup.name_of(span.file);
            }
        }
        location
    }

    /// `name:line:column`, as far as those are known.
    pub fn position(&self) -> String {
        match self.line.zip(self.column) {
            Some((line, column)) => format!("{}:{line}:{column}", self.name),
            None => self.name.clone(),
        }
    }

    /// The path from `top`, if it lies within it.
    pub fn within(&self, top: &Path) -> Option<String> {
        PathBuf::from(self.path.as_ref()?).strip_prefix(top).ok().map(path::slashed)
    }
}

/// The config files and variables of a setup, lowest priority first.
pub fn files(viewer: &Host, setup: &Setup) -> Vec<File> {
    let each = setup.config_documents().map(|document| {
        let Location { path, name, .. } =
            Location::of(viewer, setup, &crate::source::Span::of_file(document.file).into());
        File { path, name, scope: setup.scope(document.file), used: document.info.is_some() }
    });
    each.collect()
}

impl Report {
    /// The same finding from several versions or folders is listed once. Only a `whole` setup has areas.
    pub fn new(viewer: &Host, target: &Target, checked: &[Checked], whole: bool) -> Self {
        let mut merged: IndexMap<_, (bool, Diagnostic)> = IndexMap::new();
        let mut shown = foldhash::HashMap::<&str, usize>::default();
        let mut probes = serde_json::Value::Null;
        for Checked { setup, findings, facts } in checked.iter() {
            let mask = Mask::new(&setup.sources);
            for finding in findings {
                let (location, message) = (Location::of(viewer, setup, &finding.place), mask.text(&finding.message));
                let (_, diagnostic) =
                    merged.entry((finding.lint.id, location.clone(), message.clone())).or_insert_with(|| {
                        let count = shown.entry(finding.lint.id).or_default();
                        *count += 1;
                        let mut diagnostic = Diagnostic::of(viewer, setup, &mask, finding, location, message);
                        if *count <= MOST_EXCERPTS && finding.severity != Severity::Note {
                            diagnostic.excerpts = excerpt::of(viewer, setup, &mask, finding);
                        }
                        (finding.is_cause_of_others, diagnostic)
                    });
                if !diagnostic.opencode.contains(&setup.version) {
                    diagnostic.opencode.push(setup.version);
                }
            }
            if probes.is_null() && facts.is_some() {
                probes = serde_json::to_value(facts).unwrap_or_default();
                mask.throughout(&mut probes);
            }
        }
        merged.sort_by_cached_key(|_, (is_cause, diagnostic)| (diagnostic.severity, !*is_cause, diagnostic.area));
        let diagnostics: Vec<_> = merged.into_values().map(|(_, diagnostic)| diagnostic).collect();
        let read: IndexMap<_, _> =
            checked.iter().flat_map(|own| files(viewer, &own.setup)).map(|file| (file.name.clone(), file)).collect();
        let first = checked.first().filter(|_| whole);
        Self {
            opencode: target.versions.clone(),
            assumption: target.sentence(),
            starts: checked.iter().all(|own| own.setup.starts()),
            files: read.into_values().collect(),
            areas: first.map(|first| areas::lines(first, &diagnostics)).unwrap_or_default(),
            not_checked: first.map(|first| not_checked(viewer, &first.setup)).unwrap_or_default(),
            diagnostics,
            probes,
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// A finding's message, with its version in front if it holds for only one of two.
    pub fn headline(&self, diagnostic: &Diagnostic) -> String {
        match diagnostic.opencode[..] {
            [version] if self.opencode.len() > 1 => format!("on {version}, {}", diagnostic.message),
            _ => diagnostic.message.clone(),
        }
    }
}

impl Diagnostic {
    fn of(viewer: &Host, setup: &Setup, mask: &Mask, finding: &Finding, location: Location, message: String) -> Self {
        let related = finding.related.iter().map(|(place, message)| Related {
            message: mask.text(message),
            location: Location::of(viewer, setup, place),
        });
        Self {
            rule: finding.lint.id,
            area: finding.lint.area,
            severity: finding.severity,
            message,
            help: mask.text(&finding.help),
            location,
            related: related.collect(),
            fixable: finding.is_fixable(setup),
            opencode: Vec::new(),
            excerpts: Vec::new(),
        }
    }
}

fn not_checked(viewer: &Host, setup: &Setup) -> Vec<String> {
    let mut things = vec![match setup.host.reach {
        Reach::Machine => "config that an organisation serves remotely".to_owned(),
        Reach::Project => "global config, variables and git-ignored files".to_owned(),
        Reach::Container => "paths, variables and addresses inside the container".to_owned(),
    }];
    let ignored: Vec<_> =
        viewer.variables().map(|(name, _)| name).filter(|name| name.starts_with("OPENCODE_")).collect();
    if setup.host.reach == Reach::Project && !ignored.is_empty() {
        things.push(format!("{}, which `--project` has ignored", crate::words::codes(ignored, "and")));
    }
    things
}
