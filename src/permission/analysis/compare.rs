//! Every way in which two setups decide differently.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use similar::{Algorithm, DiffTag};

use super::table::Block;
use super::{Analysis, Outcome, Regions, search};
use crate::host::path;
use crate::opencode::wildcard::{self, Glob};
use crate::opencode::{Agent, Rule, Setup};
use crate::permission::tools::{self, Subject};
use crate::permission::{judge, paths};

/// Texts that get another action, all by the same two rules.
#[derive(Clone)]
pub struct Change<'a> {
    /// As the later setup names it. A `*` in it stands for the tools that no narrower rule names.
    pub tool: String,
    pub agents: Vec<String>,
    pub witness: String,
    pub before: Outcome<'a>,
    pub after: Outcome<'a>,
}

impl Change<'_> {
    pub fn permits_more(&self) -> bool {
        self.after.action < self.before.action
    }
}

#[derive(Default)]
pub struct Comparison<'a> {
    pub changes: Vec<Change<'a>>,
    /// The tools for which the work budget ran out.
    pub undecided: BTreeSet<String>,
    /// Each is compared with the earlier default agent.
    pub added_agents: Vec<String>,
    pub removed_agents: Vec<String>,
}

impl Comparison<'_> {
    /// Whether anything is permitted that was not, or that cannot be ruled out.
    pub fn may_permit_more(&self) -> bool {
        !self.undecided.is_empty() || self.changes.iter().any(Change::permits_more)
    }
}

/// The same calls as the two setups spell them: what each puts in front of a common rest.
struct Framing {
    prefixes: [String; 2],
    shown: String,
    /// Rests that belong to another framing, or to none.
    excluded: Vec<String>,
}

fn framings(before: &Setup, after: &Setup, tool: &str) -> Vec<Framing> {
    let plain = |excluded: &[&str]| {
        vec![Framing {
            prefixes: Default::default(),
            shown: String::new(),
            excluded: excluded.iter().map(|&glob| glob.to_owned()).collect(),
        }]
    };
    if tools::subject(after.version, tool) != Subject::Path {
        return plain(&[]);
    }
    // A text is a path in its shortest form, and each version starts it at another folder.
    const NOT_SHORTEST: [&str; 6] = ["/*", "./*", "*/./*", "*/../*", "../*", ".."];
    if before.version == after.version {
        let absolute = usize::from(paths::text(after, std::path::Path::new("/a")).starts_with('/'));
        return plain(&NOT_SHORTEST[absolute..3]);
    }
    let mut below = None;
    let each = path::upward(&after.places.cwd).map(|folder| {
        const LEAF: &str = "\u{1}";
        let prefixes = [before, after].map(|setup| paths::text(setup, &folder.join(LEAF)).replace(LEAF, ""));
        let inner =
            below.replace(path::name(folder)).into_iter().flat_map(|name| [name.to_owned(), format!("{name}/*")]);
        Framing {
            shown: prefixes[1].clone(),
            prefixes,
            excluded: NOT_SHORTEST
                .into_iter()
                .chain(paths::on_a_drive(after))
                .map(str::to_owned)
                .chain(inner)
                .collect(),
        }
    });
    each.collect()
}

/// One name for each class of tools that the rules tell apart, as the later setup spells it.
fn tool_names(before: &Setup, after: &Setup) -> Vec<String> {
    fn written(setup: &Setup) -> impl Iterator<Item = &str> {
        let rules = setup
            .permissions
            .top
            .iter()
            .chain(setup.agents.iter().flat_map(|agent| &agent.rules))
            .map(|rule| rule.permission.as_str());
        rules.chain(setup.permissions.policies.iter().filter_map(|policy| policy.pattern.split(':').next()))
    }
    let named: HashSet<&str> = written(before).chain(written(after)).collect();
    // A name of the other version is no tool here.
    let mut others: BTreeSet<String> =
        named.iter().map(|name| after.version.tool(name).to_owned()).chain(["*".to_owned()]).collect();
    let open: Vec<Vec<u16>> =
        named.iter().filter(|name| name.contains(['*', '?'])).map(|name| wildcard::units(name, false)).collect();
    for (index, first) in open.iter().enumerate() {
        let shared = open[..index].iter().filter_map(|second| search::find(&[first, second], &[]).ok().flatten());
        others.extend(shared.map(|name| String::from_utf16_lossy(&name)));
    }
    let main = tools::main_tools(after.version);
    let only_one_has = |name: &str| {
        before.version != after.version && matches!(name, "doom_loop" | "todowrite" | "list" | "lsp" | "browser")
    };
    others.retain(|name| !main.contains(&name.as_str()) && !only_one_has(name));
    main.into_iter().map(str::to_owned).chain(others).collect()
}

/// The entries of each block that are not in a common subsequence of the two.
///
/// Two common entries win the same texts on both sides, so a text that is decided differently is won
/// by one of these.
fn uncommon(old: &Block, new: &Block) -> [Vec<usize>; 2] {
    let keys =
        [old, new].map(|block| block.entries.iter().map(|entry| (entry.glob, entry.rule.action)).collect::<Vec<_>>());
    let mut changed = [Vec::new(), Vec::new()];
    if keys[0] != keys[1] {
        // Past the deadline the diff is longer than it need be, which costs time but changes no answer.
        let deadline = Instant::now() + Duration::from_millis(100);
        for step in similar::capture_diff_slices_deadline(Algorithm::Myers, &keys[0], &keys[1], Some(deadline))
            .iter()
            .filter(|step| step.tag() != DiffTag::Equal)
        {
            changed[0].extend(step.old_range());
            changed[1].extend(step.new_range());
        }
    }
    changed
}

struct Comparer<'a> {
    sides: [Analysis<'a>; 2],
    /// By the address of the earlier side's top-level block, which its analysis keeps alive.
    top_changes: HashMap<usize, Rc<[Vec<usize>; 2]>>,
    undecided: BTreeSet<String>,
}

impl<'a> Comparer<'a> {
    fn changes(&mut self, agents: [&'a Agent; 2], tool: &str, framing: &Framing) -> Vec<Change<'a>> {
        let side = |side: usize| {
            self.sides[side].tables(agents[side], self.sides[side].setup.version.tool(tool), &framing.prefixes[side])
        };
        let tables = [side(0), side(1)].concat();
        let excluded: Vec<Vec<u16>> = framing.excluded.iter().map(|glob| self.sides[1].units(glob)).collect();
        let excluded: Vec<&Glob> = excluded.iter().map(Vec::as_slice).collect();
        let differs =
            |winners: &[Option<&Rule>]| Outcome::of(&winners[..2]).action != Outcome::of(&winners[2..]).action;
        let subject = tools::subject(self.sides[1].setup.version, tool);
        let mut regions =
            Regions { tables: &tables, subject, excluded: &excluded, fixed: None, wanted: &differs, undecided: false };
        let mut changes = Vec::new();
        let mut keep = |winners: &[Option<&'a Rule>], rest: String| {
            let (before, after) = (Outcome::of(&winners[..2]), Outcome::of(&winners[2..]));
            changes.push(Change {
                tool: tool.to_owned(),
                agents: Vec::new(),
                witness: framing.shown.clone() + &rest,
                before,
                after,
            });
            ControlFlow::Continue(())
        };
        for (table, block) in [(0, super::BEFORE), (0, super::TOP), (0, super::AFTER), (1, 0)] {
            let (old, new) = (&tables[table].0[block], &tables[table + 2].0[block]);
            let compute = || Rc::new(uncommon(old, new));
            let changed = if block == super::TOP {
                self.top_changes.entry(Rc::as_ptr(old).addr()).or_insert_with(compute).clone()
            } else {
                compute()
            };
            for (table, indices) in [table, table + 2].into_iter().zip(changed.iter()) {
                for position in indices.iter().map(|index| tables[table].offset(block) + index) {
                    let glob = tables[table].entry(position).glob;
                    if !tables[table].rivals(glob, Some(position)).any(|rival| search::covers(rival, glob)) {
                        regions.fixed = Some((table, position));
                        let _ = regions.visit(&mut vec![glob], &mut Vec::new(), &mut keep);
                    }
                }
            }
        }
        self.undecided.extend(regions.undecided.then(|| tool.to_owned()));
        changes
    }

    /// A skill whose file is the same may go by another identifier.
    fn renamed_skills(&self, agents: [&'a Agent; 2], renamed: &[[&str; 2]]) -> Vec<Change<'a>> {
        let each = renamed.iter().map(|ids| {
            let [before, after] = [0, 1]
                .map(|side| judge(self.sides[side].setup, agents[side], "skill", ids[side]))
                .map(|verdict| Outcome { action: verdict.action, rule: verdict.winner() });
            Change { tool: "skill".to_owned(), agents: Vec::new(), witness: ids[1].to_owned(), before, after }
        });
        each.filter(|change| change.before.action != change.after.action).collect()
    }
}

/// The identifiers, before and after, of each skill that is called something else.
fn renamed_skills<'a>(before: &'a Setup, after: &'a Setup) -> Vec<[&'a str; 2]> {
    let by_text =
        |setup: &'a Setup| setup.skills.listed().filter_map(move |skill| Some((skill.name.as_ref()?.as_str()?, skill)));
    let by_name: HashMap<_, _> = by_text(before).collect();
    let by_path: HashMap<_, _> = before.skills.listed().map(|skill| (before.sources.path(skill.file), skill)).collect();
    let pairs = after.skills.listed().filter_map(|new| {
        let old = by_path.get(&after.sources.path(new.file)).or_else(|| by_name.get(new.name.as_ref()?.as_str()?))?;
        (old.id != new.id).then_some([old.id.as_str(), new.id.as_str()])
    });
    pairs.collect()
}

pub fn compare<'a>(before: &'a Setup, after: &'a Setup) -> Comparison<'a> {
    let earlier: HashMap<&str, &Agent> = before.working_agents().map(|agent| (agent.id.as_str(), agent)).collect();
    let later: HashSet<&str> = after.working_agents().map(|agent| agent.id.as_str()).collect();
    let mut comparison = Comparison::default();
    comparison.removed_agents.extend(
        before.working_agents().filter(|agent| !later.contains(agent.id.as_str())).map(|agent| agent.id.to_string()),
    );
    let mut pairs = Vec::new();
    for agent in after.working_agents() {
        let old = earlier.get(agent.id.as_str()).copied();
        comparison.added_agents.extend(old.is_none().then(|| agent.id.to_string()));
        pairs.extend(old.or(before.default_agent()).map(|old| (agent.id.to_string(), [old, agent])));
    }
    if let Some((old, new)) = before.default_agent().zip(after.default_agent()).filter(|(old, new)| old.id != new.id) {
        pairs.push((format!("the default agent ({} before, now {})", old.id, new.id), [old, new]));
    }

    let renamed = renamed_skills(before, after);
    let spellings = before
        .skills
        .listed()
        .flat_map(|skill| [Some(skill.folder.as_str()), skill.name.as_ref().and_then(|name| name.as_str())]);
    let mut unused: HashSet<&str> = spellings.flatten().collect();
    for skill in before.skills.listed().chain(after.skills.listed()) {
        unused.remove(skill.id.as_str());
    }
    let mut comparer = Comparer {
        sides: [before, after].map(Analysis::new),
        top_changes: HashMap::default(),
        undecided: BTreeSet::new(),
    };
    let mut merged: IndexMap<_, Change> = IndexMap::new();
    for tool in tool_names(before, after) {
        let framings = framings(before, after, &tool);
        let mut alike = HashSet::default();
        for (name, agents) in &pairs {
            // Agents with the same rules as one that showed no change show none either.
            let signature = [0, 1]
                .map(|side| comparer.sides[side].signature(agents[side], [before, after][side].version.tool(&tool)));
            if alike.contains(&signature) {
                continue;
            }
            let mut changes: Vec<_> =
                framings.iter().flat_map(|framing| comparer.changes(*agents, &tool, framing)).collect();
            if tool == "skill" {
                // Only 2.x has a skill for its browser, and no skill goes by a name that it has lost or not yet got.
                let is_moot = |change: &Change| {
                    renamed.iter().flatten().any(|id| *id == change.witness)
                        || unused.contains(change.witness.as_str())
                        || (before.version != after.version && change.witness == "browser")
                };
                changes.retain(|change| !is_moot(change));
                changes.extend(comparer.renamed_skills(*agents, &renamed));
            }
            alike.extend(changes.is_empty().then_some(signature));
            for change in changes {
                let place = |outcome: Outcome| {
                    (
                        outcome.action,
                        outcome.rule.map(|rule| (rule.span, rule.permission.clone(), rule.pattern.clone())),
                    )
                };
                let shared = merged.entry((tool.clone(), place(change.before), place(change.after))).or_insert(change);
                if shared.agents.last() != Some(name) {
                    shared.agents.push(name.clone());
                }
            }
        }
    }
    Comparison { changes: merged.into_values().collect(), undecided: comparer.undecided, ..comparison }
}
