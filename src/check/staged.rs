//! What the next commit would bring: the index's findings that `HEAD` does not have.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Checked, Identity, Target, offline};
use crate::host::git::{self, GitError};
use crate::host::{GitTree, Host, Reach};
use crate::opencode::CONFIG_NAMES;
use crate::rules::Severity;

/// The folders below the top that have a setup of their own, and that the commit touches.
fn nested_projects(host: &Host, index: &GitTree) -> Vec<PathBuf> {
    let marks = CONFIG_NAMES.map(|name| format!("/{name}\0")).into_iter().chain(["/.opencode/".to_owned()]);
    let mut folders: BTreeSet<String> = marks.flat_map(|mark| index.folders_before(&mark)).collect();
    folders.retain(|folder| !folder.split('/').any(|part| part == ".opencode"));
    let top = host.project();
    let arguments =
        ["diff-index", "--cached", "--name-only", "--no-ext-diff", "--ignore-submodules", "-z", "HEAD", "--"];
    if !folders.is_empty()
        && let Ok(changed) = git::output(host, &top, &arguments)
    {
        let changed = String::from_utf8_lossy(&changed);
        let above = changed.split('\0').flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
        let touched: foldhash::HashSet<&str> = above.collect();
        folders.retain(|folder| touched.contains(folder.as_str()));
    }
    folders.into_iter().map(|folder| top.join(folder)).collect()
}

/// `choose` picks the version for the staged files. A warning that a deny is undone counts as an error.
pub fn staged(host: &Host, choose: impl FnOnce(&Host) -> Target) -> Result<(Target, Vec<Checked>), GitError> {
    let index = GitTree::index(host)?;
    let mut folders = nested_projects(host, &index);
    folders.retain(|folder| *folder != host.cwd);
    folders.insert(0, host.cwd.clone());
    let staged = host.with_tree(index).narrowed(Reach::Project);
    let target = choose(&staged);
    let judge_all = |view: &Host| -> Vec<Checked> {
        let mut all: Vec<_> =
            folders.iter().flat_map(|folder| offline(&view.in_folder(folder), &target.versions)).collect();
        all.iter_mut().for_each(|checked| checked.findings.retain(|finding| finding.severity != Severity::Note));
        all
    };
    let mut now = judge_all(&staged);
    // Without a `HEAD` this is the first commit, and everything is new.
    let head = now.iter().any(|checked| !checked.findings.is_empty()).then(|| GitTree::revision(host, "HEAD").ok());
    let before = head.flatten().map(|tree| judge_all(&host.with_tree(tree).narrowed(Reach::Project)));
    for (checked, old) in now.iter_mut().zip(before.unwrap_or_default()) {
        let mut known: foldhash::HashMap<Identity, usize> = foldhash::HashMap::default();
        old.findings.iter().for_each(|finding| *known.entry(old.identity(finding)).or_default() += 1);
        let mut findings = std::mem::take(&mut checked.findings);
        findings.retain(|finding| {
            let left = known.get_mut(&checked.identity(finding)).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        });
        checked.findings = findings;
    }
    for finding in now.iter_mut().flat_map(|checked| &mut checked.findings).filter(|finding| finding.undoes_deny) {
        finding.severity = Severity::Error;
    }
    Ok((target, now))
}
