//! What the probes found.

pub mod github;
pub mod install;
pub mod mcp;
pub mod served;
pub mod server;

use super::Finding;
use crate::opencode::Setup;
use crate::probe::Facts;

pub fn check(setup: &Setup, facts: &Facts, found: &mut Vec<Finding>) {
    install::check(setup, &facts.opencode, found);
    server::check(setup, facts, found);
    found.extend(github::finding(setup, &facts.github));
    mcp::check(setup, &facts.mcp, found);
}
