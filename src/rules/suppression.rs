//! Applies the levels and ignores of `ocdoctor.toml`, and reports its own mistakes.

use globset::GlobBuilder;

use super::finding::lints;
use super::permissions::expectations::FAILED_EXPECTATION;
use super::{Finding, Severity};
use crate::host::path;
use crate::opencode::Setup;
use crate::settings::{Level, SettingsFile};
use crate::source::{FileId, Span};
use crate::words;

lints! {
    BAD_SETTINGS = "bad-settings" in Config: "`ocdoctor.toml` has a mistake",
        "It is not valid TOML, or has an unknown key or rule id. While it cannot be read, none of it applies.";
    UNUSED_IGNORE = "unused-ignore" in Config: "An `[[ignore]]` in `ocdoctor.toml` matches no finding",
        "It would hide the next real finding of its kind. Remove it.";
}

/// `file` is the settings' own text among the setup's sources. `used` collects the ignores that matched.
pub fn apply(setup: &Setup, settings: &SettingsFile, file: FileId, used: &mut [bool], found: &mut Vec<Finding>) {
    let mut own = Vec::new();
    if let Some((range, why)) = &settings.fault {
        own.push(
            BAD_SETTINGS
                .error(Span::new(file, range.clone()), format!("`ocdoctor.toml` is not used: {why}"))
                .help("Correct it. Its keys are `opencode`, `[rules]`, `[[ignore]]` and `[[expect]]`.")
                .first(true),
        );
    }
    let ignores = &settings.settings.ignore;
    let named = settings
        .settings
        .rules
        .keys()
        .map(|id| (id.get_ref(), id.span()))
        .chain(ignores.iter().filter_map(|ignore| Some((ignore.get_ref().rule.as_ref()?, ignore.span()))));
    for (id, range) in named.filter(|(id, _)| super::lint(id).is_none()) {
        let help = words::nearest(id, super::lints().map(|lint| lint.id))
            .map_or("`ocdoctor rule` lists them.".to_owned(), |near| format!("Did you mean `{near}`?"));
        own.push(BAD_SETTINGS.error(Span::new(file, range), format!("there is no rule `{id}`")).help(help));
    }
    let mut globs = Vec::new();
    for (ignore, used) in ignores.iter().zip(used.iter_mut()) {
        let text = ignore.get_ref().path.as_deref().map_or("**".to_owned(), |text| text.replace('\\', "/"));
        let glob =
            GlobBuilder::new(text.trim_start_matches("./").trim_end_matches('/')).literal_separator(true).build();
        own.extend(glob.as_ref().err().map(|error| {
            BAD_SETTINGS
                .error(Span::new(file, ignore.span()), format!("this `path` is no glob: {}", error.kind()))
                .help("Correct it.")
        }));
        *used |= glob.is_err() || ignore.get_ref().rule.as_deref().is_some_and(|id| super::lint(id).is_none());
        globs.push(glob.ok().map(|glob| glob.compile_matcher()));
    }
    found.retain_mut(|finding| {
        let mut level = settings.settings.rules.get(finding.lint.id).copied();
        let location = finding.place.path(setup);
        for ((ignore, glob), used) in ignores.iter().map(toml::Spanned::get_ref).zip(&globs).zip(used.iter_mut()) {
            let names = location
                .iter()
                .flat_map(|location| location.ancestors())
                .flat_map(|above| [path::relative(above, setup.places.project()), setup.host.display(above)]);
            let is_there = ignore.path.is_none()
                || glob.as_ref().is_some_and(|glob| names.into_iter().any(|name| glob.is_match(name)));
            if is_there && ignore.rule.as_ref().is_none_or(|id| id == finding.lint.id) {
                (*used, level) = (true, Some(ignore.severity.unwrap_or(Level::Off)));
            }
        }
        // An expectation is dropped by deleting it, so that one which stands there always holds.
        match level.filter(|_| finding.lint.id != FAILED_EXPECTATION.id) {
            Some(Level::Off) => return false,
            Some(Level::Note) => finding.severity = Severity::Note,
            Some(Level::Warning) => finding.severity = Severity::Warning,
            Some(Level::Error) => finding.severity = Severity::Error,
            None => {}
        }
        true
    });
    found.append(&mut own);
}

/// An ignore may be for a finding that only a wider check makes, so under a narrow one it is a note.
pub fn unused(settings: &SettingsFile, file: FileId, used: &[bool], is_widest: bool) -> Vec<Finding> {
    let needs_more = |id: Option<&str>| {
        id.and_then(super::lint).is_none_or(|lint| {
            !matches!(lint.area, super::Area::Permissions | super::Area::Skills | super::Area::Contract)
        })
    };
    let unused = settings
        .settings
        .ignore
        .iter()
        .zip(used)
        .filter(|(_, used)| !**used && settings.settings.rules.get(UNUSED_IGNORE.id) != Some(&Level::Off));
    let each = unused.map(|(ignore, _)| {
        let severity =
            if is_widest || !needs_more(ignore.get_ref().rule.as_deref()) { Severity::Warning } else { Severity::Note };
        UNUSED_IGNORE.at(severity, Span::new(file, ignore.span()), "this ignore matches no finding").help("Remove it.")
    });
    each.collect()
}
