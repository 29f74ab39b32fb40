//! What becomes of one 1.x rule on 2.x.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::host::path;
use crate::opencode::{Action, Rule, Setup, Version};
use crate::permission::paths;
use crate::permission::tools::{self, Subject};
use crate::source::Mask;

pub enum Fate {
    Same,
    /// Another pattern says the same to 2.x, for this reason.
    Respelt(String, &'static str),
    /// 1.x never applied it, and 2.x would.
    Dead,
}

pub fn shortened(setup: &Setup, absolute: &Path) -> String {
    let below_home = absolute.strip_prefix(&setup.host.home).ok().filter(|_| setup.host.home.parent().is_some());
    below_home.map_or_else(|| path::slashed(absolute), |rest| format!("~/{}", path::slashed(rest)))
}

fn path_fate(old: &Setup, rule: &Rule) -> Fate {
    let (pattern, host) = (rule.pattern.as_str(), &old.host);
    let is_in_repository = old.places.repository.is_some();
    if host.is_absolute(pattern) || pattern.starts_with("~/") || pattern.starts_with("$HOME/") {
        return Fate::Dead;
    }
    let target = host.resolve(old.places.worktree(), pattern);
    // Without git, 1.x starts at the root of the file system. A global rule is meant for repositories all the same.
    let starts_at_root = !is_in_repository && target.iter().nth(1) == old.places.cwd.iter().nth(1);
    match () {
        () if pattern.starts_with(['*', '?']) => Fate::Same,
        () if starts_at_root && paths::is_inside(old, &target) => {
            Fate::Respelt(path::relative(&target, &old.places.cwd), "2.x starts a path at the working directory")
        }
        () if starts_at_root || (is_in_repository && pattern.starts_with("../")) => {
            let everywhere =
                pattern.trim_start_matches("../").trim_matches('*').is_empty() && pattern.matches("../").count() == 1;
            Fate::Respelt(
                if everywhere { paths::on_a_drive(old).unwrap_or("/*").to_owned() } else { shortened(old, &target) },
                "2.x gives an outside path in full, so this holds for one checkout",
            )
        }
        () if !is_in_repository && old.scope(rule.span.file) == crate::opencode::Scope::Project => Fate::Dead,
        () => Fate::Same,
    }
}

/// `tool` is the name under which the rule is asked, which its own may only match.
pub fn fate(old: &Setup, rule: &Rule, tool: &str) -> Fate {
    let pattern = rule.pattern.as_str();
    let renamed = || old.skills.listed().find(|skill| skill.id == pattern && skill.folder != pattern);
    let below_home = pattern.strip_prefix("~/").or(pattern.strip_prefix("$HOME/"));
    match (tools::subject(Version::V1, tool), below_home) {
        _ if Version::V1.tool(&rule.permission) != rule.permission => Fate::Dead,
        (Subject::Path, _) => path_fate(old, rule),
        (Subject::Folder, _) if rule.is_built_in() && old.host.is_absolute(pattern) => {
            Fate::Respelt(shortened(old, Path::new(pattern)), "")
        }
        (Subject::Command | Subject::Name, Some(rest)) => {
            Fate::Respelt(format!("{}/{rest}", path::slashed(&old.host.home)), "2.x does not expand `~` here")
        }
        _ if tool == "skill" => renamed()
            .map_or(Fate::Same, |skill| Fate::Respelt(skill.folder.to_string(), "2.x knows a skill by its folder")),
        _ => Fate::Same,
    }
}

/// Whether a dead rule is left to come alive: a deny of some paths is what its author wanted.
pub fn stays(rule: &Rule) -> bool {
    rule.action == Action::Deny && Version::V1.tool(&rule.permission) == rule.permission
}

/// The pattern that says to 2.x what the rule said to 1.x, with its references as they are written.
pub fn translated(old: &Setup, rule: &Rule, tool: &str) -> Option<String> {
    let pattern = match fate(old, rule, tool) {
        Fate::Respelt(pattern, _) => pattern,
        Fate::Dead if !stays(rule) => return None,
        Fate::Same | Fate::Dead => rule.pattern.to_string(),
    };
    let has_references = old.sources.references_in(rule.span).next().is_some();
    Some(if has_references { Mask::new(&old.sources).known(&pattern).into_owned() } else { pattern })
}

pub fn written(old: &Setup) -> impl Iterator<Item = &Rule> {
    old.permissions.top.iter().chain(old.agents.iter().flat_map(|agent| &agent.rules))
}

/// A sentence for each rule that was dead on 1.x.
pub fn revived(old: &Setup, skipped: &BTreeSet<PathBuf>, keeps_1x: bool) -> Vec<String> {
    let is_judged = |file| old.sources.path(file).is_none_or(|path| !skipped.contains(path));
    let dead = written(old)
        .filter(|rule| is_judged(rule.span.file) && matches!(fate(old, rule, &rule.permission), Fate::Dead));
    let rules = dead.map(|rule| {
        let outcome = match (stays(rule), keeps_1x) {
            (true, _) => "It stays, and holds on 2.x",
            (false, true) => "2.x applies it, so consider removing it",
            (false, false) => "2.x would apply it, so it becomes a comment",
        };
        format!(
            "{}: the {} for `{}` \"{}\" never applied on 1.x. {outcome}.",
            old.place_of(rule.span),
            rule.action,
            rule.permission,
            rule.pattern
        )
    });
    let lists = old
        .sources
        .iter()
        .filter(|(file, _)| is_judged(*file))
        .filter_map(|(_, source)| source.tree.as_ref()?.get("permissions"));
    let lists = lists.filter(|list| list.is_array()).map(|list| {
        format!("{}: 1.x ignores these `permissions`. They stay, and hold on 2.x.", old.place_of(list.key))
    });
    rules.chain(lists).collect()
}
