//! Rules that a later rule, another layer or a merge takes away.

use indexmap::{IndexMap, IndexSet};

use crate::opencode::{Action, Agent, Rule, Setup, Version, wildcard};
use crate::permission::analysis::{Analysis, Takeover, Undecided, includes};
use crate::permission::tools;
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity, Step};
use crate::source::Span;

lints! {
    SHADOWED = "shadowed-rule" in Permissions: "A later rule takes calls away from an earlier one",
        "The last matching rule wins, however specific the others are. Write broad rules first and their exceptions \
         after them. A narrower rule after a broad one is that idiom, and is not reported.";
    WILDCARD_LAST = "wildcard-last" in Permissions: "`\"*\"` is written after other rules",
        "It matches everything, so every rule above it is dead. It belongs first.";
    UNDONE_DENY = "undone-deny" in Permissions: "A deny or ask of one layer is undone by another",
        "A project's rules come after the global ones, and an agent's after both, so a broad allow there lifts an \
         earlier deny. Even `ask` weakens a deny, since `--auto` approves it. On 1.x a word also replaces a whole \
         table of patterns. Overriding the very same pattern is taken as deliberate, and is a note.";
    UNDECIDED = "undecided" in Permissions: "The analysis ran out of its work budget",
        "Patterns with very many `*` and `?` can need more steps than are allowed. Nothing is claimed about such a rule.";
}

/// An earlier rule that loses calls to a later one.
struct Loss<'a> {
    earlier: &'a Rule,
    takeover: Takeover<'a>,
    is_total: bool,
    tool: &'a str,
    agent: Option<&'a Agent>,
}

pub fn check<'a>(
    setup: &'a Setup,
    analysis: &Analysis<'a>,
    is_broken: &dyn Fn(&Rule) -> bool,
    found: &mut Vec<Finding>,
) {
    let names = |rules: &'a [Rule]| {
        rules
            .chunk_by(|a, b| a.permission == b.permission)
            .map(|run| run[0].permission.as_str())
            .collect::<IndexSet<_>>()
    };
    let top_names = names(&setup.permissions.top);
    let mut losses: IndexMap<Span, IndexMap<Span, Loss>> = IndexMap::new();
    for agent in std::iter::once(None).chain(setup.working_agents().filter(|agent| !agent.rules.is_empty()).map(Some)) {
        let mut tools = agent.map_or_else(|| top_names.clone(), |agent| names(&agent.rules));
        let open: Vec<_> =
            agent.iter().flat_map(|agent| &agent.rules).filter(|rule| rule.permission.contains('*')).collect();
        tools.extend(top_names.iter().filter(|name| open.iter().any(|rule| rule.applies_to(name))));
        for tool in tools {
            let dead = analysis.dead_rules(agent, tool).into_iter().map(|loss| (loss, true));
            for ((earlier, takeover), is_total) in
                dead.chain(analysis.weakened(agent, tool).into_iter().map(|loss| (loss, false)))
            {
                match takeover {
                    _ if is_broken(earlier) => {}
                    Ok(takeover) if takeover.later.is_built_in() || is_broken(takeover.later) => {}
                    Ok(takeover) => {
                        let of_later = losses.entry(takeover.later.span).or_default();
                        of_later.entry(earlier.span).or_insert(Loss { earlier, takeover, is_total, tool, agent });
                    }
                    Err(Undecided) => found.push(
                        UNDECIDED
                            .warning(
                                earlier.span,
                                "it is undecided whether this rule holds: the patterns are too intricate",
                            )
                            .help("Use fewer `*` and `?` in one pattern."),
                    ),
                }
            }
        }
    }
    found.extend(losses.into_values().filter_map(|losses| finding(setup, losses.into_values().collect())));
    if setup.version == Version::V1 {
        merged_away(setup, analysis, found);
    }
}

fn is_same_layer(setup: &Setup, loss: &Loss) -> bool {
    let owner = |rule: &Rule| {
        setup.sources.way_to(rule.span).first().is_some_and(|(key, _)| key.starts_with("agent") || key == "mode")
    };
    loss.earlier.span.file == loss.takeover.later.span.file && owner(loss.earlier) == owner(loss.takeover.later)
}

fn severity(setup: &Setup, loss: &Loss) -> Option<Severity> {
    let (earlier, later) = (loss.earlier, loss.takeover.later);
    let is_same = earlier.matcher == later.matcher && earlier.permission == later.permission;
    let same_layer = is_same_layer(setup, loss);
    // Where the two only overlap, the later rule is as likely an exception as a slip.
    let is_floating = earlier.pattern.trim_end_matches('*').contains('*')
        && !later.pattern.starts_with('*')
        && later.pattern.ends_with('*');
    match later.action.cmp(&earlier.action) {
        std::cmp::Ordering::Equal => (same_layer && !is_same).then_some(Severity::Note),
        std::cmp::Ordering::Greater => same_layer.then_some(if is_same { Severity::Note } else { Severity::Warning }),
        std::cmp::Ordering::Less if is_same => Some(Severity::Note),
        std::cmp::Ordering::Less if loss.is_total || includes(later, earlier) => Some(Severity::Warning),
        std::cmp::Ordering::Less
            if is_floating
                && earlier.action == Action::Deny
                && tools::subject(setup.version, loss.tool) == tools::Subject::Command
                && !earlier.pattern.starts_with('*') =>
        {
            Some(Severity::Warning)
        }
        std::cmp::Ordering::Less => Some(Severity::Note),
    }
}

fn finding(setup: &Setup, losses: Vec<Loss>) -> Option<Finding> {
    const MOST_SHOWN: usize = 5;
    let mut rated: Vec<_> = losses.iter().filter_map(|loss| Some((severity(setup, loss)?, loss))).collect();
    rated.sort_by_key(|(severity, loss)| (*severity, std::cmp::Reverse(loss.earlier.action), loss.earlier.span));
    let &(severity, loss) = rated.first()?;
    let (earlier, later) = (loss.earlier, loss.takeover.later);
    let whose = loss.agent.map(|agent| format!(" for the agent `{}`", agent.id)).unwrap_or_default();
    let call = tools::describe(setup.version, loss.tool, &loss.takeover.witness);
    let intent = ["allows it", "asks for it", "denies it"][earlier.action as usize];
    let name = if earlier.pattern == "*" { &earlier.permission } else { &earlier.pattern };
    let message = match later.action == earlier.action {
        true => format!("the rule `{name}` is not needed: a later one says the same"),
        false => format!("{call} {}{whose}, although the rule `{name}` {intent}", later.action.phrase()),
    };
    let lost = |loss: &Loss| if loss.is_total { "never takes effect" } else { "is overridden" };
    let finding = if !is_same_layer(setup, loss) {
        let auto = if later.action == Action::Ask { " `opencode run --auto` approves every ask." } else { "" };
        let keeps_place = setup.version == Version::V1 && loss.agent.is_none();
        let help = match (severity, keeps_place) {
            (Severity::Note, _) => "That is fine if you meant it.".to_owned(),
            (_, true) => match wildcard::respellings(&earlier.pattern) {
                Some(patterns) => format!(
                    "Make this rule narrower, or {} {} after it. 1.x would leave `{name}` itself in its earlier place.{auto}",
                    earlier.action,
                    crate::words::codes(patterns, "and")
                ),
                None => format!(
                    "Make this rule narrower. 1.x leaves a repeated key in its earlier place, so repeating `{name}` does not help.{auto}"
                ),
            },
            (_, false) => {
                format!("This rule comes later and wins. Make it narrower, or repeat `{name}` after it.{auto}")
            }
        };
        let repeatable = severity == Severity::Warning
            && later.permission == earlier.permission
            && later.span.start != later.name_span.start;
        let repeats = rated
            .iter()
            .rev()
            .filter(|(own, other)| repeatable && *own == severity && other.earlier.permission == later.permission);
        let is_member = super::written(setup, later).is_some_and(|node| !node.is_object());
        let steps = repeats.filter(|_| is_member).flat_map(|(_, other)| {
            let (pattern, action) = (&other.earlier.pattern, other.earlier.action.word());
            let patterns = if keeps_place {
                wildcard::respellings(pattern).unwrap_or_default()
            } else {
                vec![pattern.to_string()]
            };
            patterns.into_iter().map(move |pattern| Step::InsertAfter(later.span, Some(pattern), action.into()))
        });
        UNDONE_DENY
            .at(severity, later.span, message)
            .label("comes later, and wins")
            .related(earlier.span, lost(loss))
            .help(help)
            .fix(steps)
    } else if later.span < earlier.span {
        (SHADOWED.at(severity, earlier.span, message).label(lost(loss)).related(later.span, "ends up later, and wins"))
            .help("opencode does not keep the order of this file: a key that an earlier file or `tools` also has stays in that earlier place. `ocdoctor show permission` gives the real order.")
    } else {
        reordering(setup, severity, message, loss, &rated)
            .label(lost(loss))
            .related(later.span, "comes later and matches the same calls")
    };
    let others = rated[1..].iter().filter(|(own, _)| *own == severity).take(MOST_SHOWN);
    Some(
        others.fold(finding.undoing(earlier.action), |finding, (_, other)| {
            finding.related(other.earlier.span, lost(other))
        }),
    )
}

/// The finding for two rules of one list, which changing their order mends.
fn reordering(setup: &Setup, severity: Severity, message: String, loss: &Loss, rated: &[(Severity, &Loss)]) -> Finding {
    let (earlier, later) = (loss.earlier, loss.takeover.later);
    if later.action == earlier.action || severity == Severity::Note {
        let help = if later.action == earlier.action {
            "It can be removed."
        } else {
            "The last matching rule wins. That is fine if you meant it."
        };
        return SHADOWED.at(severity, earlier.span, message).help(help);
    }
    // The members that hold the two rules, where their ways through the file part.
    let parting = |earlier: &Rule| {
        let [first, second] = [earlier, later].map(|rule| setup.sources.way_to(rule.span));
        first
            .iter()
            .zip(&second)
            .enumerate()
            .find(|(_, (a, b))| a.0 != b.0)
            .filter(|(depth, _)| *depth > 0)
            .map(|(_, (a, b))| (a.1.whole(), b.1.whole()))
    };
    let partings = || {
        rated
            .iter()
            .filter(|(_, other)| is_same_layer(setup, other) && other.earlier.span < later.span)
            .filter_map(|(_, other)| parting(other.earlier))
    };
    let line = |span: Span| setup.line_of(span).unwrap_or(1);
    if loss.is_total
        && let Some((first, broad)) = partings().min()
    {
        let lint = if later.pattern == "*" { &WILDCARD_LAST } else { &SHADOWED };
        let help = format!("The last matching rule wins. Move line {} above line {}.", line(broad), line(first));
        // Moving the broad rule up would also hand its calls to the rules in between, so a narrower one's victims move down.
        let steps = match later.pattern == "*" {
            true => vec![Step::Move { member: broad, beside: first, after: false }],
            false => partings().map(|(member, beside)| Step::Move { member, beside, after: true }).collect(),
        };
        return lint.at(severity, earlier.span, message).help(help).fix(steps);
    }
    let steps = parting(earlier).map(|(member, beside)| Step::Move { member, beside, after: true });
    SHADOWED
        .at(severity, earlier.span, message)
        .help(format!("The last matching rule wins. Move line {} below line {}.", line(earlier.span), line(later.span)))
        .fix(steps)
}

/// Denies and asks that 1.x's merge replaces, so that they are in no list at all.
fn merged_away<'a>(setup: &'a Setup, analysis: &Analysis<'a>, found: &mut Vec<Finding>) {
    let mut tables: IndexMap<Option<&str>, Vec<_>> = IndexMap::new();
    for info in setup.documents.iter().filter_map(|document| document.info.as_ref()) {
        let of_agents = info.members_of("agent").map(|(name, entry)| (Some(name), entry));
        for (owner, entry) in std::iter::once((None, info)).chain(of_agents) {
            tables.entry(owner).or_default().extend(entry.get("permission"));
        }
    }
    let mut reported = foldhash::HashSet::default();
    for (owner, tables) in tables.into_iter().filter(|(_, tables)| tables.len() > 1) {
        let Some(agent) = owner.map_or(setup.default_agent(), |name| setup.agent(name)) else { continue };
        let kept: foldhash::HashSet<Span> =
            if owner.is_some() { &agent.rules } else { &setup.permissions.top }.iter().map(|rule| rule.span).collect();
        let mut lost: Vec<_> = tables
            .iter()
            .flat_map(|table| setup.rules_in(Some(table)))
            .filter(|rule| rule.action != Action::Allow && !kept.contains(&rule.span))
            .collect();
        lost.sort_by_key(|rule| (rule.pattern == "*", std::cmp::Reverse(rule.action)));
        for rule in lost {
            let is_weaker = |outcome: crate::permission::analysis::Outcome| {
                outcome.action < rule.action && outcome.rule.is_none_or(|winner| winner.span.file != rule.span.file)
            };
            let Ok(Some((outcome, witness))) = analysis.example(agent, &rule.permission, &rule.matcher, is_weaker)
            else {
                continue;
            };
            let table = owner.map_or(setup.config.get("permission"), |_| agent.entry.get("permission"));
            let Some(entry) = table.and_then(|table| table.get(&rule.permission)) else { continue };
            let same = entry.get(&rule.pattern).or((rule.pattern == "*" && !entry.is_object()).then_some(entry));
            let place = same.unwrap_or(entry).whole();
            if reported.insert(place) {
                let message = format!(
                    "{} {}, although `{}` says `{}` to `{}`",
                    tools::describe(setup.version, &rule.permission, &witness),
                    outcome.action.phrase(),
                    setup.name_of(rule.span.file),
                    rule.action,
                    rule.pattern
                );
                let finding = match same {
                    Some(_) => UNDONE_DENY.note(place, message).help("That is fine if you meant it."),
                    None => UNDONE_DENY.warning(place, message).help("On 1.x a word and a table of patterns replace each other whole. Repeat the lost rule here, in a table."),
                };
                found
                    .push(finding.label("replaces it").related(rule.span, "is lost in the merge").undoing(rule.action));
            }
        }
    }
}
