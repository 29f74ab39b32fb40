//! Proves what `ocdoctor.toml` says must hold.

use crate::host::Os;
use crate::opencode::wildcard::Pattern;
use crate::opencode::{Action, Agent, Rule, Setup};
use crate::permission::analysis::{Analysis, Undecided};
use crate::permission::{Request, decide, tools};
use crate::rules::finding::lints;
use crate::rules::{Finding, suppression::BAD_SETTINGS};
use crate::settings::Expectation;
use crate::source::Span;
use crate::words;

lints! {
    FAILED_EXPECTATION = "failed-expectation" in Permissions: "An `[[expect]]` in `ocdoctor.toml` does not hold",
        "An `input` is decided as opencode would decide it. A `pattern` is proved for every text that it matches. The \
         finding gives a call that breaks it and the rule to blame. An undecided proof fails too.";
}

type Breach<'a> = (String, Action, Option<&'a Rule>);

pub fn finding<'a>(
    setup: &'a Setup,
    analysis: &Analysis<'a>,
    expectation: &Expectation,
    place: Span,
) -> Option<Finding> {
    let tool = setup.version.tool(expectation.tool.as_deref().unwrap_or("bash"));
    if expectation.input.is_some() == expectation.pattern.is_some()
        && tools::subject(setup.version, tool) != tools::Subject::Nothing
    {
        return Some(
            BAD_SETTINGS
                .error(place, "this expectation is not checked: it needs either `input` or `pattern`")
                .help("Give it exactly one of the two."),
        );
    }
    if let Some(meant) = words::nearest(tool, tools::built_in(setup.version).into_iter().chain(["bash"]))
        .filter(|_| !tools::built_in(setup.version).contains(&tool))
    {
        return Some(
            BAD_SETTINGS
                .error(place, format!("this expectation is not checked: there is no tool `{tool}`"))
                .help(format!("Did you mean `{meant}`?")),
        );
    }
    let agents: Vec<&Agent> = match expectation.agent.as_deref().filter(|name| *name != "*") {
        None => setup.working_agents().collect(),
        Some(name) => match setup.agent(name) {
            Some(agent) => vec![agent],
            None => {
                return Some(
                    FAILED_EXPECTATION
                        .error(place, format!("an expectation fails: there is no agent `{name}`"))
                        .help("Correct its `agent`, or bring the agent back."),
                );
            }
        },
    };
    let wanted = |action: Action| expectation.decision.contains(&action);
    let breach = |agent: &'a Agent| -> Result<Option<Breach<'a>>, Undecided> {
        let Some(input) = &expectation.input else {
            let pattern =
                setup.imagined_rule(tool, expectation.pattern.as_deref().unwrap_or("*"), Action::Deny).matcher;
            let pattern = if tools::subject(setup.version, tool) == tools::Subject::Nothing {
                Pattern::new("*", setup.host.os == Os::Windows)
            } else {
                pattern
            };
            return Ok(analysis
                .example(agent, tool, &pattern, |outcome| !wanted(outcome.action))?
                .map(|(outcome, witness)| (witness, outcome.action, outcome.rule)));
        };
        let decision = decide(setup, agent, Request { tool, input, shell: None });
        Ok((!wanted(decision.action)).then(|| (input.clone(), decision.action, decision.deciding_rule())))
    };
    // Agents with the same rules for the tool and for outside folders decide alike.
    let mut known = foldhash::HashMap::default();
    let mut breaches = agents.into_iter().filter_map(|agent| {
        let signature = [tool, tools::OUTSIDE].map(|name| analysis.signature(agent, name));
        Some((agent, known.entry(signature).or_insert_with(|| breach(agent)).clone().transpose()?))
    });
    let (agent, first) = breaches.next()?;
    let names = words::codes(std::iter::once(&agent.id).chain(breaches.map(|(agent, _)| &agent.id)), "and");
    let expected = words::codes(expectation.decision.iter().map(|action| action.word()), "or");
    let Ok((witness, action, rule)) = first else {
        return Some(
            FAILED_EXPECTATION
                .error(place, format!("an expectation is undecided for {names}, which counts as failed"))
                .help("Use fewer `*` and `?` in one pattern."),
        );
    };
    let message = format!(
        "an expectation fails: {} {} for {names}, where {expected} is expected",
        tools::describe(setup.version, tool, &witness),
        action.phrase()
    );
    let command = format!(
        "ocdoctor explain --agent {} --tool {} {}",
        setup.host.quoted(&agent.id),
        setup.host.quoted(tool),
        setup.host.quoted(&witness)
    );
    let finding = FAILED_EXPECTATION
        .error(place, message)
        .related(rule.map_or(Span::NOWHERE, |rule| rule.span), "this rule decides it");
    let blame = if rule.is_some_and(|rule| !rule.is_built_in()) {
        "Change that rule"
    } else {
        "A built-in default decides it. Add a rule"
    };
    Some(finding.help(format!("{blame}. `{command}` shows how.")))
}
