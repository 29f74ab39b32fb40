//! Exact answers about every text that a rule list could be asked, each with a witness.
//!
//! The proofs cover the texts that rules are matched against. They say nothing of what an allowed
//! program then does.

mod compare;
pub mod search;
mod table;
mod witness;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use foldhash::HashMap;

pub use compare::{Change, Comparison, compare};
pub use search::Undecided;
use table::{Block, Table};

use super::tools::{self, Subject};
use crate::host::Os;
use crate::opencode::wildcard::{self, Glob, Pattern};
use crate::opencode::{Action, Agent, Rule, Setup};

/// What a text gets, and the rule that gives it.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub action: Action,
    pub rule: Option<&'a Rule>,
}

impl<'a> Outcome<'a> {
    /// From the winning rule and the winning policy.
    fn of(winners: &[Option<&'a Rule>]) -> Self {
        let rule = winners[1].filter(|policy| policy.action == Action::Deny).or(winners[0]);
        Self { action: rule.map_or(Action::Ask, |rule| rule.action), rule }
    }
}

/// A later rule that takes a text away from an earlier one.
pub struct Takeover<'a> {
    pub later: &'a Rule,
    pub witness: String,
}

/// The blocks of an agent's table, in order.
const BEFORE: usize = 0;
const TOP: usize = 1;
const AFTER: usize = 2;

pub struct Analysis<'a> {
    setup: &'a Setup,
    /// The top-level rules by their literal tool name. Those with wildcards in the name are under `None`.
    by_name: HashMap<Option<String>, Vec<usize>>,
    tops: RefCell<HashMap<(String, String), Rc<Block<'a>>>>,
}

impl<'a> Analysis<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        search::refill_reserve();
        let mut analysis = Self { setup, by_name: HashMap::default(), tops: RefCell::default() };
        let mut first = 0;
        for run in setup.permissions.top.chunk_by(|a, b| a.permission == b.permission) {
            let name = Some(&run[0].permission)
                .filter(|name| !name.contains(['*', '?', '\\']))
                .map(|name| analysis.folded(name));
            analysis.by_name.entry(name).or_default().extend(first..first + run.len());
            first += run.len();
        }
        analysis
    }

    fn folded(&self, name: &str) -> String {
        if self.setup.host.os == Os::Windows { name.to_lowercase() } else { name.to_owned() }
    }

    fn units(&self, text: &str) -> Vec<u16> {
        wildcard::units(text, self.setup.host.os == Os::Windows)
    }

    /// A name with wildcards stands for the tools that nothing narrower names, which may have any text.
    fn subject(&self, tool: &str) -> Subject {
        if tool == "*" { Subject::Name } else { tools::subject(self.setup.version, tool) }
    }

    fn top_rules(&self, tool: &str) -> Vec<&'a Rule> {
        let named = [Some(self.folded(tool)), None].into_iter().filter_map(|name| self.by_name.get(&name));
        let mut indices: Vec<usize> = named.flatten().copied().collect();
        indices.sort();
        let rules = indices.into_iter().map(|index| &self.setup.permissions.top[index]);
        rules.filter(|rule| rule.applies_to(tool)).collect()
    }

    /// An agent's rules for `tool`, earliest first. The rules for other tools cost no time.
    pub fn rules(&self, agent: &'a Agent, tool: &str) -> Vec<&'a Rule> {
        let own = |lists: [&'a Vec<Rule>; 2]| lists.into_iter().flatten().filter(|rule| rule.applies_to(tool));
        let before = own([&self.setup.permissions.defaults, &agent.built_in_rules]);
        before.chain(self.top_rules(tool)).chain(own([&agent.rules, &agent.closing_rules])).collect()
    }

    fn top(&self, tool: &str, prefix: &str) -> Rc<Block<'a>> {
        let build = || Rc::new(Block::new(self.top_rules(tool).into_iter(), &self.units(prefix)));
        self.tops.borrow_mut().entry((tool.to_owned(), prefix.to_owned())).or_insert_with(build).clone()
    }

    /// The rules for `tool`, as they apply to what follows `prefix`. Without an agent, only the top-level ones.
    fn table(&self, agent: Option<&'a Agent>, tool: &str, prefix: &str) -> Table<'a> {
        let block = |lists: Option<[&'a Vec<Rule>; 2]>| {
            Rc::new(Block::new(
                lists.into_iter().flatten().flatten().filter(|rule| rule.applies_to(tool)),
                &self.units(prefix),
            ))
        };
        let before = block(agent.map(|agent| [&self.setup.permissions.defaults, &agent.built_in_rules]));
        Table(vec![before, self.top(tool, prefix), block(agent.map(|agent| [&agent.rules, &agent.closing_rules]))])
    }

    /// The two tables that decide a text: the agent's rules, and the policies.
    fn tables(&self, agent: &'a Agent, tool: &str, prefix: &str) -> [Table<'a>; 2] {
        let policies = Block::new(self.setup.permissions.policies.iter(), &self.units(&format!("{tool}:{prefix}")));
        [self.table(Some(agent), tool, prefix), Table(vec![Rc::new(policies)])]
    }

    /// The rules for `tool` that never win: the agent's own, or without one the top-level rules.
    ///
    /// Each comes with the later rule that decides one of its texts. Only rules named exactly `tool` are judged.
    pub fn dead_rules(&self, agent: Option<&'a Agent>, tool: &str) -> Vec<(&'a Rule, Result<Takeover<'a>, Undecided>)> {
        let table = self.table(agent, tool, "");
        let block = if agent.is_some() { AFTER } else { TOP };
        let mut position = table.offset(block);
        let mut dead = Vec::new();
        for entries in table.0[block].entries.chunk_by(|a, b| std::ptr::eq(a.rule, b.rule)) {
            position += entries.len();
            let rule = entries[0].rule;
            if rule.permission != tool || rule.is_built_in() {
                continue;
            }
            let own_text = entries.iter().map(|entry| {
                let mut rivals: Vec<_> = table.rivals(entry.glob, Some(position - 1)).collect();
                if rivals.is_empty() {
                    return Ok(true);
                }
                rivals.extend(witness::impossible(self.subject(tool)));
                search::find(&[entry.glob], &rivals).map(|found| found.is_some())
            });
            match own_text.into_iter().find(|found| *found != Ok(false)) {
                Some(Ok(_)) => {}
                Some(Err(undecided)) => dead.push((rule, Err(undecided))),
                None => dead.extend(self.last_word(&table, tool, rule).map(|takeover| (rule, Ok(takeover)))),
            }
        }
        dead
    }

    /// A text of `rule` and the rule that decides it, preferring one that decides otherwise.
    fn last_word(&self, table: &Table<'a>, tool: &str, rule: &'a Rule) -> Option<Takeover<'a>> {
        let find = |wanted: &dyn Fn(&Rule) -> bool| {
            let found =
                self.first(std::slice::from_ref(table), tool, &rule.matcher, &|winners| winners[0].is_some_and(wanted));
            found.ok().flatten().and_then(|(winners, witness)| Some(Takeover { later: winners[0]?, witness }))
        };
        find(&|later| later.action < rule.action)
            .or_else(|| find(&|later| later.action != rule.action))
            .or_else(|| find(&|_| true))
    }

    /// For each of the user's rules for `tool` that permits more than an earlier one: that one, and a text that shows it.
    ///
    /// Without an agent both are top-level rules. With one, the later rule is the agent's. A rule that is
    /// narrower than the earlier one is an exception to it, and is passed over.
    pub fn weakened(&self, agent: Option<&'a Agent>, tool: &str) -> Vec<(&'a Rule, Result<Takeover<'a>, Undecided>)> {
        let table = self.table(agent, tool, "");
        let block = if agent.is_some() { AFTER } else { TOP };
        let mut found: Vec<(&Rule, Result<Takeover, Undecided>)> = Vec::new();
        let mut strictest =
            table.0[..block].iter().flat_map(|block| &block.entries).map(|entry| entry.rule.action).max();
        for (position, later) in (table.offset(block)..).zip(&table.0[block].entries) {
            let may_weaken = strictest.is_some_and(|strictest| later.rule.action < strictest);
            strictest = strictest.max(Some(later.rule.action));
            if !may_weaken
                || later.rule.is_built_in()
                || found
                    .last()
                    .is_some_and(|(_, last)| last.as_ref().is_ok_and(|last| std::ptr::eq(last.later, later.rule)))
            {
                continue;
            }
            let mut earlier: Vec<_> =
                table.overlapping(later.glob, 0).into_iter().take_while(|&other| other < position).collect();
            // What an earlier rule had lost already is not this rule's doing.
            let masked = earlier.iter().rposition(|&other| search::covers(table.entry(other).glob, later.glob));
            earlier.drain(..masked.unwrap_or(0));
            earlier.retain(|&other| {
                let rule = table.entry(other).rule;
                !rule.is_built_in()
                    && rule.action > later.rule.action
                    && (rule.permission == tool || later.rule.permission == tool)
                    && !is_exception(later.rule, rule)
            });
            earlier.sort_by_key(|&other| std::cmp::Reverse(table.entry(other).rule.action));
            found.extend(earlier.into_iter().find_map(|other| {
                let own = table.entry(other);
                let between = table.overlapping(own.glob, other + 1).into_iter().map(|rival| table.entry(rival));
                let rivals: Vec<_> =
                    between.filter(|rival| !std::ptr::eq(rival.rule, later.rule)).map(|rival| rival.glob).collect();
                let witness = witness::find(self.subject(tool), &[own.glob, later.glob], &rivals).transpose()?;
                Some((own.rule, witness.map(|witness| Takeover { later: later.rule, witness })))
            }));
        }
        found
    }

    /// A text of `pattern` whose outcome is `wanted`, if there is one.
    pub fn example(
        &self,
        agent: &'a Agent,
        tool: &str,
        pattern: &Pattern,
        wanted: impl Fn(Outcome) -> bool,
    ) -> Result<Option<(Outcome<'a>, String)>, Undecided> {
        let found =
            self.first(&self.tables(agent, tool, ""), tool, pattern, &|winners| wanted(Outcome::of(winners)))?;
        Ok(found.map(|(winners, witness)| (Outcome::of(&winners), witness)))
    }

    /// What tells an agent's rules for `tool` from another's. Agents with the same one decide alike.
    pub fn signature(&self, agent: &'a Agent, tool: &str) -> Vec<(&'a Pattern, Action, bool)> {
        let lists = [(&agent.built_in_rules, false), (&agent.rules, true), (&agent.closing_rules, true)];
        let rules = lists.into_iter().flat_map(|(rules, is_late)| rules.iter().map(move |rule| (rule, is_late)));
        rules
            .filter(|(rule, _)| rule.applies_to(tool))
            .map(|(rule, is_late)| (&rule.matcher, rule.action, is_late))
            .collect()
    }

    fn first(
        &self,
        tables: &[Table<'a>],
        tool: &str,
        pattern: &Pattern,
        wanted: Wanted<'_, 'a>,
    ) -> Result<Option<(Winners<'a>, String)>, Undecided> {
        let mut found = None;
        let mut regions =
            Regions { tables, subject: self.subject(tool), excluded: &[], fixed: None, wanted, undecided: false };
        // The shorter glob gives the plainer witness.
        for glob in pattern.globs().collect::<Vec<_>>().into_iter().rev() {
            let mut keep = |winners: &[Option<&'a Rule>], witness| {
                found = Some((winners.to_vec(), witness));
                ControlFlow::Break(())
            };
            if regions.visit(&mut vec![glob], &mut Vec::new(), &mut keep).is_break() {
                return Ok(found);
            }
        }
        if regions.undecided { Err(Undecided) } else { Ok(None) }
    }
}

/// Whether every call that `later` matches is one that `earlier` matches, and not the reverse.
pub fn is_exception(later: &Rule, earlier: &Rule) -> bool {
    includes(earlier, later) && !includes(later, earlier)
}

/// Whether some call may match both rules.
pub fn overlaps(one: &Rule, other: &Rule) -> bool {
    let share_a_text = |a: &Glob, b: &Glob| search::may_overlap(a, b) && search::find(&[a, b], &[]) != Ok(None);
    (one.applies_to(&other.permission) || other.applies_to(&one.permission))
        && one.matcher.globs().any(|a| other.matcher.globs().any(|b| share_a_text(a, b)))
}

/// Whether `outer` matches every call that `inner` does.
pub fn includes(outer: &Rule, inner: &Rule) -> bool {
    let outer_globs: Vec<_> = outer.matcher.globs().collect();
    outer.applies_to(&inner.permission)
        && inner.matcher.globs().all(|glob| search::find(&[glob], &outer_globs) == Ok(None))
}

/// The rule that wins in each table.
type Winners<'a> = Vec<Option<&'a Rule>>;
type Wanted<'w, 'a> = &'w dyn Fn(&[Option<&'a Rule>]) -> bool;
type Visitor<'v, 'a> = &'v mut dyn FnMut(&[Option<&'a Rule>], String) -> ControlFlow<()>;

/// Walks the sets of texts that have one winner in each of several tables.
struct Regions<'t, 'a> {
    tables: &'t [Table<'a>],
    subject: Subject,
    excluded: &'t [&'t Glob],
    /// A table, and the position that must win in it.
    fixed: Option<(usize, usize)>,
    wanted: Wanted<'t, 'a>,
    undecided: bool,
}

impl<'a> Regions<'_, 'a> {
    /// Tries each winner of the next table among the texts that all of `required` match.
    fn visit<'g>(
        &mut self,
        required: &mut Vec<&'g Glob>,
        chosen: &mut Vec<Option<usize>>,
        visitor: Visitor<'_, 'a>,
    ) -> ControlFlow<()>
    where
        'a: 'g,
    {
        if self.undecided {
            return ControlFlow::Continue(());
        }
        let narrowest = *required
            .iter()
            .max_by_key(|glob| (search::fixed_start(glob).len(), glob.len()))
            .expect("a question has a glob");
        let Some(table) = self.tables.get(chosen.len()) else {
            return self.confirm(required, narrowest, chosen, visitor);
        };
        let candidates = match self.fixed {
            Some((fixed, position)) if fixed == chosen.len() => vec![position],
            _ => table.overlapping(narrowest, 0),
        };
        for position in candidates.into_iter().rev() {
            let glob = table.entry(position).glob;
            let takes_all = required.iter().any(|own| search::covers(glob, own));
            if required.iter().all(|own| search::may_overlap(glob, own)) {
                required.push(glob);
                chosen.push(Some(position));
                let flow = self.visit(required, chosen, visitor);
                chosen.pop();
                required.pop();
                flow?;
            }
            if takes_all {
                return ControlFlow::Continue(());
            }
        }
        chosen.push(None);
        let flow = self.visit(required, chosen, visitor);
        chosen.pop();
        flow
    }

    fn confirm(
        &mut self,
        required: &[&Glob],
        narrowest: &Glob,
        chosen: &[Option<usize>],
        visitor: Visitor<'_, 'a>,
    ) -> ControlFlow<()> {
        let picks = || self.tables.iter().zip(chosen);
        let winners: Vec<_> =
            picks().map(|(table, position)| position.map(|position| table.entry(position).rule)).collect();
        if !(self.wanted)(&winners) {
            return ControlFlow::Continue(());
        }
        let mut forbidden: Vec<&Glob> =
            picks().flat_map(|(table, position)| table.rivals(narrowest, *position)).collect();
        forbidden.extend(self.excluded);
        match witness::find(self.subject, required, &forbidden) {
            Ok(Some(witness)) => return visitor(&winners, witness),
            Ok(None) => {}
            Err(Undecided) => self.undecided = true,
        }
        ControlFlow::Continue(())
    }
}
