//! Runs the rules on a setup, with the project's settings applied.

mod staged;
mod target;

use std::path::Path;

pub use staged::staged;
pub use target::Target;

use crate::host::Host;
use crate::opencode::{FileKind, Setup, Version};
use crate::probe::Facts;
use crate::rules::{self, Finding, Place, suppression};
use crate::settings::SettingsFile;
use crate::source::{Origin, Source, Span};

/// One setup as one version sees it, and what is wrong with it.
pub struct Checked {
    pub setup: Setup,
    pub facts: Option<Facts>,
    /// The cause that matters most comes first.
    pub findings: Vec<Finding>,
}

/// What a finding is known by when the lines around it move: its rule, file and message.
pub type Identity = (&'static str, Option<std::path::PathBuf>, String);

impl Checked {
    pub fn identity(&self, finding: &Finding) -> Identity {
        (finding.lint.id, finding.place.path(&self.setup).map(Path::to_owned), finding.message.clone())
    }

    /// Whether opencode reads `file`, or a finding says that it does not.
    pub fn knows(&self, file: &Path) -> bool {
        self.setup.sources.find(file).is_some() || self.findings.iter().any(|finding| finding.place == file.into())
    }

    /// Drops the findings that touch none of `files`.
    pub fn keep_to(&mut self, files: &[&Path]) {
        let files: foldhash::HashSet<&Path> = files.iter().copied().collect();
        let touches = |place: &Place| place.path(&self.setup).is_some_and(|path| files.contains(path));
        self.findings
            .retain(|finding| touches(&finding.place) || finding.related.iter().any(|(place, _)| touches(place)));
    }
}

/// Judges each version's setup, with the probes' facts about it if there are any.
pub fn judge(settings: &SettingsFile, setups: impl IntoIterator<Item = (Setup, Option<Facts>)>) -> Vec<Checked> {
    let mut used = vec![false; settings.settings.ignore.len()];
    let mut files = Vec::new();
    let mut all = Vec::new();
    for (mut setup, facts) in setups {
        let file =
            setup.sources.add(Source::new(Origin::File(settings.path.clone()), settings.text.clone().into_bytes()));
        let expected = settings.settings.expect.iter().filter(|_| !setup.is_fragment);
        let expectations: Vec<_> = expected.map(|entry| (entry.get_ref(), Span::new(file, entry.span()))).collect();
        let mut findings = rules::run(&setup, facts.as_ref(), &expectations);
        suppression::apply(&setup, settings, file, &mut used, &mut findings);
        all.push(Checked { setup, facts, findings });
        files.push(file);
    }
    for (checked, file) in all.iter_mut().zip(files) {
        if !checked.setup.is_fragment {
            checked.findings.extend(suppression::unused(settings, file, &used, checked.facts.is_some()));
        }
        checked.findings.sort_by_cached_key(rules::rank);
    }
    all
}

/// Judges the whole setup on `host`, without probes.
pub fn offline(host: &Host, versions: &[Version]) -> Vec<Checked> {
    judge(&SettingsFile::load(host), versions.iter().map(|&version| (Setup::load(host, version), None)))
}

/// Judges one file as if opencode read it and nothing else.
pub fn alone(host: &Host, versions: &[Version], file: &Path) -> Vec<Checked> {
    let kind = FileKind::of(file).unwrap_or(FileKind::Agent);
    judge(
        &SettingsFile::load(host),
        versions.iter().map(|&version| (Setup::load_alone(host, version, file, kind), None)),
    )
}
