//! 1.x treats `rm ../x` as leaving the project, and 2.x does not. Rules on the command's text stand in for that check.
//!
//! They know `../` and `~/`. No pattern can tell an absolute path inside the project from one outside it.

use crate::opencode::{Action, Rule, Setup, Version};
use crate::permission::analysis::Change;
use crate::permission::judge;
use crate::permission::shell::TOUCHES_FILES;
use crate::permission::tools::OUTSIDE;

pub const REASON: &str = "1.x also checked the outside folders in `rm`, `cp`, `cat` and the like.";

fn patterns() -> impl Iterator<Item = String> {
    TOUCHES_FILES.into_iter().flat_map(|program| ["../", "~/"].map(|start| format!("{program} *{start}*")))
}

/// What 1.x does about an outside folder, if that is the same for all that the user has rules for.
fn outside_action(old: &Setup) -> Option<Action> {
    let has_exceptions = super::patterns::written(old).any(|rule| rule.applies_to(OUTSIDE) && rule.pattern != "*");
    Some(judge(old, old.default_agent()?, OUTSIDE, "/elsewhere/*").action).filter(|_| !has_exceptions)
}

/// The guards for the commands that `new` permits more than 1.x did.
pub fn needed(old: &Setup, new: &Setup) -> Vec<Rule> {
    let Some((action, agent)) = outside_action(old).zip(new.default_agent()) else { return Vec::new() };
    let shell = Version::V2.names().shell;
    let open = patterns().filter(|pattern| judge(new, agent, shell, &pattern.replace('*', "")).action < action);
    open.map(|pattern| new.imagined_rule(shell, &pattern, action)).collect()
}

/// Whether a change only shows a guard at work, so that the call as a whole is decided as before.
pub fn explains(old: &Setup, change: &Change) -> bool {
    let is_guard = |rule: &Rule| rule.pattern.ends_with("/*") && patterns().any(|pattern| pattern == rule.pattern);
    !change.permits_more()
        && change.after.rule.is_some_and(is_guard)
        && Some(change.after.action) == outside_action(old)
}
