//! Files in 1.x's spelling that mean something else to 2.x.

use super::Finding;
use super::finding::lints;
use crate::opencode::{Setup, Version};
use crate::permission::analysis::{Change, compare};
use crate::permission::tools;

lints! {
    CHANGED_MEANING = "changed-meaning" in Permissions: "Rules written for 1.x decide otherwise on 2.x",
        "2.x reads 1.x's spelling, but it joins files where 1.x merges them, starts paths at another folder, and \
         reads `write` as `edit`. `ocdoctor migrate` lists the differences and removes them.";
}

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    let trees = setup.config_documents().filter_map(|document| setup.sources[document.file].tree.as_ref());
    let mut old_tables = trees.filter_map(|tree| tree.get("permission").or(tree.get("tools")));
    let is_upgraded = setup.version == Version::V2 && !setup.is_fragment;
    let Some(table) = old_tables.next_back().filter(|_| is_upgraded) else { return };
    // Markdown agents are left to `migrate`, so that a check stays quick.
    let [old, new] = Version::ALL.map(|version| Setup::load_only(&setup.host, version, &|_, _| false));
    if !old.starts() {
        return;
    }
    let comparison = compare(&old, &new);
    // The versions' own defaults differ whatever the spelling.
    let is_about_rules = |change: &&Change| {
        let [before, after] =
            [change.before, change.after].map(|side| side.rule.is_some_and(|rule| !rule.is_built_in()));
        before || (after && change.tool != tools::OUTSIDE)
    };
    let changes = comparison.changes.iter().filter(is_about_rules);
    found.extend(changes.min_by_key(|change| !change.permits_more()).map(|change| {
        let call = tools::describe(Version::V2, &change.tool, &change.witness);
        let message =
            format!("{call} {} on 2.x, and {} on 1.x", change.after.action.phrase(), change.before.action.phrase());
        CHANGED_MEANING
            .note(table.key, message)
            .help("`ocdoctor migrate` shows what changed in meaning, and keeps the old one.")
    }));
}
