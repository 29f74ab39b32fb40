//! Pure functions from a setup and the probes' facts to findings.

mod agents;
mod config;
mod contract;
mod finding;
mod isolation;
mod live;
mod mcp;
mod models;
mod permissions;
mod plugins;
mod skills;
pub mod suppression;
mod upgrade;

pub use finding::{Area, Finding, Lint, Place, Severity, Step};
pub use live::server::ollama_remedy;
pub use permissions::patterns::from_claude;

use crate::opencode::Setup;
use crate::permission::analysis::Analysis;
use crate::probe::Facts;
use crate::settings::Expectation;
use crate::source::Span;
use crate::source::substitute::Outcome;

/// The one table of rules.
pub fn lints() -> impl Iterator<Item = &'static Lint> {
    let table = [
        live::install::LINTS,
        config::files::LINTS,
        config::syntax::LINTS,
        config::front_matter::LINTS,
        config::values::LINTS,
        config::keys::LINTS,
        config::foreign::LINTS,
        config::versions::LINTS,
        config::references::LINTS,
        suppression::LINTS,
        models::LINTS,
        live::server::LINTS,
        live::served::LINTS,
        contract::LINTS,
        permissions::order::LINTS,
        permissions::names::LINTS,
        permissions::patterns::LINTS,
        permissions::advice::LINTS,
        permissions::expectations::LINTS,
        upgrade::LINTS,
        agents::LINTS,
        skills::LINTS,
        plugins::LINTS,
        live::github::LINTS,
        mcp::LINTS,
        live::mcp::LINTS,
        isolation::LINTS,
    ];
    table.into_iter().flatten().copied()
}

pub fn lint(id: &str) -> Option<&'static Lint> {
    lints().find(|lint| lint.id == id)
}

/// Every finding, in no particular order. Each expectation comes with its place.
pub fn run(setup: &Setup, facts: Option<&Facts>, expectations: &[(&Expectation, Span)]) -> Vec<Finding> {
    let mut found = Vec::new();
    config::check(setup, &mut found);
    // A value that is bad only because a reference gave nothing is that reference's finding.
    found.retain(|finding| {
        let is_empty = |outcome: &Outcome| matches!(outcome, Outcome::Unset | Outcome::Unreadable(_));
        let of_value = [&config::values::INVALID_VALUE, &models::MODEL_WITHOUT_PROVIDER]
            .iter()
            .any(|lint| lint.id == finding.lint.id);
        !(of_value && setup.sources.references_in(finding.span()).any(|reference| is_empty(&reference.outcome)))
    });
    if !setup.is_fragment {
        config::files::check(setup, &mut found);
    }
    config::references::check(setup, &mut found);
    for check in
        [models::check, contract::check, agents::check, skills::check, plugins::check, mcp::check, upgrade::check]
    {
        check(setup, &mut found);
    }
    let analysis = Analysis::new(setup);
    permissions::check(setup, &analysis, &mut found);
    if setup.starts() {
        found.extend(expectations.iter().filter_map(|&(expectation, place)| {
            permissions::expectations::finding(setup, &analysis, expectation, place)
        }));
    }
    isolation::check(setup, facts.map(|facts| &facts.isolation), &mut found);
    facts.into_iter().for_each(|facts| live::check(setup, facts, &mut found));
    found
}

/// Puts the cause that matters most first.
pub fn rank(finding: &Finding) -> impl Ord + use<> {
    (finding.severity, !finding.is_cause_of_others, finding.lint.area, finding.place.clone())
}
