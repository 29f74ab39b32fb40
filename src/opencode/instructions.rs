//! `AGENTS.md` and the other files that opencode adds to every prompt.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::skills::is_url;
use super::{Setup, Version};
use crate::host::{Host, Kind, path};

pub const AGENTS_FILE: &str = "AGENTS.md";
pub const CLAUDE_FILE: &str = "CLAUDE.md";
/// A pattern with `**` is given up on after this many folders, so that a large repository is never walked.
const MOST_FOLDERS: usize = 300;

#[derive(Debug, PartialEq, Eq)]
pub enum Match {
    Found(PathBuf),
    Nothing,
    NotChecked,
}

/// The folders in which a project's `AGENTS.md` is looked for.
pub fn walk(setup: &Setup) -> Vec<&Path> {
    let places = &setup.places;
    let top = match setup.version {
        Version::V1 => places.worktree(),
        Version::V2 if places.cwd.starts_with(&places.home) => &places.home,
        Version::V2 => places.project(),
    };
    places.up_to(top).filter(|_| !setup.host.flag("OPENCODE_DISABLE_PROJECT_CONFIG")).collect()
}

/// The files that are read without being configured.
pub fn automatic(setup: &Setup) -> Vec<PathBuf> {
    let (host, places) = (&setup.host, &setup.places);
    let legacy = setup.version == Version::V1;
    let claude =
        legacy && !host.flag("OPENCODE_DISABLE_CLAUDE_CODE") && !host.flag("OPENCODE_DISABLE_CLAUDE_CODE_PROMPT");
    let global = [
        Some(places.extra.as_ref().unwrap_or(&places.global).join(AGENTS_FILE)),
        claude.then(|| places.home.join(".claude").join(CLAUDE_FILE)),
    ];
    let named = |name: &str| {
        walk(setup).iter().map(|folder| folder.join(name)).filter(|file| host.is_file(file)).collect::<Vec<_>>()
    };
    let names = [Some(AGENTS_FILE), claude.then_some(CLAUDE_FILE), legacy.then_some("CONTEXT.md")];
    let project = names.into_iter().flatten().map(named).find(|files| !files.is_empty());
    global
        .into_iter()
        .flatten()
        .find(|file| host.is_file(file))
        .into_iter()
        .chain(project.into_iter().flatten())
        .collect()
}

pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// The first file that an entry of `instructions` stands for.
pub fn first_match(setup: &Setup, entry: &str) -> Match {
    let (host, places) = (&setup.host, &setup.places);
    let anchored = host.is_absolute(entry) || entry.starts_with("~/");
    if is_url(entry) || (anchored && !host.sees_machine()) {
        return Match::NotChecked;
    }
    if anchored && setup.version == Version::V1 && entry.rsplit_once('/').is_some_and(|(folder, _)| is_glob(folder)) {
        return Match::Nothing;
    }
    let bases: Vec<&Path> = match setup.version {
        _ if anchored => vec![&places.cwd],
        _ if host.flag("OPENCODE_DISABLE_PROJECT_CONFIG") => vec![places.extra.as_ref().unwrap_or(&places.global)],
        Version::V1 => places.up_to(places.worktree()).collect(),
        Version::V2 => places.up_to(places.project()).collect(),
    };
    let first_wildcard = entry.find(['*', '?', '[', '{']).unwrap_or(entry.len());
    let (fixed, pattern) = entry.split_at(entry[..first_wildcard].rfind('/').map_or(0, |slash| slash + 1));
    let mut outcome = Match::Nothing;
    for base in bases {
        let literal = host.expand(base, entry);
        match if host.is_file(&literal) {
            Match::Found(literal.clone())
        } else {
            search(host, host.expand(base, fixed), pattern)
        } {
            Match::Found(file) => return Match::Found(file),
            Match::Nothing if host.knows(&literal) => {}
            _ => outcome = Match::NotChecked,
        }
    }
    outcome
}

fn search(host: &Host, root: PathBuf, pattern: &str) -> Match {
    let glob = is_glob(pattern).then(|| GlobBuilder::new(pattern).literal_separator(true).build().ok()).flatten();
    let Some(matcher) = glob.map(|glob| glob.compile_matcher()) else { return Match::Nothing };
    let deepest = if pattern.contains("**") { usize::MAX } else { pattern.matches('/').count() };
    let mut waiting = VecDeque::from([(root.clone(), 0)]);
    for _ in 0..MOST_FOLDERS {
        let Some((folder, depth)) = waiting.pop_front() else { return Match::Nothing };
        for entry in host.list(&folder) {
            let inner = folder.join(&entry.name);
            if entry.kind != Kind::Folder && matcher.is_match(path::relative(&inner, &root)) {
                return Match::Found(inner);
            } else if entry.kind == Kind::Folder && depth < deepest && entry.name != ".git" {
                waiting.push_back((inner, depth + 1));
            }
        }
    }
    Match::NotChecked
}
