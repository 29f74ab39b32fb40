//! Applies the findings' fixes until nothing changes. Each is judged by loading its result.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::{Document, Mode, Plan, consequences};
use crate::check::{Checked, Identity};
use crate::host::{Host, Renames};
use crate::opencode::Setup;
use crate::rules::{Finding, Severity, Step};
use crate::source::{Encoding, Mask, Span, Splice};

/// A fix may uncover the next mistake, but not without end.
const MOST_ROUNDS: usize = 25;

/// One finding's fix.
pub struct Fix {
    pub rule: &'static str,
    pub place: String,
    pub message: String,
    /// What it does.
    pub help: String,
    /// Why it is unsafe. Empty if it is not.
    pub consequences: Vec<String>,
    /// What is left for the user to do.
    pub reminder: Option<&'static str>,
}

pub struct Outcome {
    pub plan: Plan,
    pub applied: Vec<Fix>,
    pub declined: Vec<Fix>,
    /// Why some fixes cannot be written.
    pub refusals: IndexSet<String>,
    /// The setup once the plan is carried out.
    pub checked: Vec<Checked>,
}

/// The documents that some fixes change, each opened once.
struct Bench<'a> {
    setup: &'a Setup,
    plan: Plan,
    documents: IndexMap<PathBuf, Document>,
    renames: Renames,
}

impl<'a> Bench<'a> {
    fn document(&mut self, step: &Step) -> Option<&mut Document> {
        let source = &self.setup.sources[step.file()?];
        let path = source.path()?;
        if !self.documents.contains_key(path) {
            let mut document = self.plan.open(path).ok()?;
            document.text = self.plan.text(path).ok()??.0;
            // The spans are those of the text that was loaded.
            let is_same = document.text.starts_with(&source.text) && source.encoding != Encoding::Lossy;
            self.documents.insert(path.to_owned(), is_same.then_some(document)?);
        }
        self.documents.get_mut(path)
    }

    /// Whether an earlier fix has changed what `step` is about.
    fn is_stale(&mut self, step: &Step) -> bool {
        if let Step::Rename(from, to) = step {
            return self.renames.concern(from) || self.renames.concern(to);
        }
        let Some(document) = self.document(step) else { return false };
        let is_gone = |span: &Span| document.moved(span.range(), false).is_none();
        match step {
            Step::Splices(_, splices) => {
                splices.iter().any(|splice| document.moved(splice.range.clone(), true).is_none())
            }
            Step::Remove(span) | Step::Rehome(span, _) | Step::InsertAfter(span, ..) => is_gone(span),
            Step::Move { member, beside, .. } => is_gone(member) || is_gone(beside),
            _ => false,
        }
    }

    fn take(&mut self, step: &'a Step) -> Option<()> {
        match step {
            Step::Rename(from, to) => self.renames.push(from, to),
            Step::Private(path, text) if self.plan.create(path, text, Mode::Private).ok()? => {}
            Step::Private(path, text) => (self.plan.text(path).ok()??.0.trim() == text.trim()).then_some(())?,
            _ => edit(self.document(step)?, step)?,
        }
        Some(())
    }
}

fn edit(document: &mut Document, step: &Step) -> Option<()> {
    fn keys(path: &[String]) -> Vec<&str> {
        path.iter().map(String::as_str).collect()
    }
    let now = |span: &Span| document.moved(span.range(), false);
    match step {
        Step::Splices(_, splices) => {
            let moved = splices
                .iter()
                .map(|splice| Some(Splice::new(document.moved(splice.range.clone(), true)?, &splice.text)));
            document.splice(moved.collect::<Option<_>>()?);
        }
        Step::Remove(span) => document.remove(now(span)?),
        Step::Move { member, beside, after } => document.shift(now(member)?, now(beside)?, *after)?,
        Step::Rehome(span, path) => document.rehome(now(span)?, &keys(path))?,
        Step::Set(_, path, value) => document.set(&keys(path), value)?,
        Step::InsertAfter(span, key, value) => document.insert(now(span)?, true, key.as_deref(), value),
        // Every file is written as UTF-8.
        Step::Recode(_) | Step::Rename(..) | Step::Private(..) => {}
    }
    Some(())
}

/// `plan` with the fixes of `findings`, and the findings that are left for the next round.
fn planned<'a>(plan: &Plan, setup: &'a Setup, findings: &[&'a Finding]) -> Option<(Plan, Vec<&'a Finding>)> {
    let mut bench = Bench { setup, plan: plan.clone(), documents: IndexMap::new(), renames: Renames::default() };
    let mut postponed = Vec::new();
    for finding in findings {
        if finding.fix.iter().any(|step| bench.is_stale(step)) {
            postponed.push(*finding);
            continue;
        }
        // What is removed may be another step's anchor.
        let (removals, others): (Vec<_>, Vec<_>) = finding.fix.iter().partition(|step| matches!(step, Step::Remove(_)));
        others.into_iter().chain(removals).try_for_each(|step| bench.take(step))?;
    }
    let Bench { mut plan, documents, renames, .. } = bench;
    for (path, document) in documents {
        let (old, _) = plan.text(&path).ok()??;
        keeps_comments(&old, &document).then_some(())?;
        plan.write(&path, &document.text, Mode::Ordinary).ok()?;
    }
    renames.list().iter().try_for_each(|(from, to)| plan.rename(from, to).ok())?;
    Some((plan, postponed))
}

fn keeps_comments(old: &str, new: &Document) -> bool {
    let count = |text: &str| super::print::comments(text, new.format).len();
    count(&new.text) >= count(old)
}

/// The errors and warnings that `after` adds in files that could be read before, and that no further fix mends.
fn new_findings(before: &Checked, after: &Checked) -> Vec<String> {
    let counts = |checked: &Checked| {
        let mut counts = HashMap::<_, usize>::default();
        let grave = checked.findings.iter().filter(|finding| finding.severity != Severity::Note);
        grave.for_each(|finding| *counts.entry(finding.lint.id).or_default() += 1);
        counts
    };
    let (old, new) = (counts(before), counts(after));
    let unread: HashSet<_> = before
        .setup
        .problems
        .iter()
        .map(|problem| problem.span.file)
        .filter(|&file| before.setup.sources[file].tree.is_none())
        .collect();
    let was_read: HashSet<_> = before
        .setup
        .sources
        .iter()
        .filter(|(file, _)| !unread.contains(file))
        .filter_map(|(_, source)| source.path())
        .collect();
    let known: HashSet<_> = before.findings.iter().map(|finding| before.identity(finding)).collect();
    let added = after.findings.iter().filter(|finding| {
        finding.severity != Severity::Note
            && new.get(finding.lint.id) > old.get(finding.lint.id)
            && !known.contains(&after.identity(finding))
            && finding.place.path(&after.setup).is_none_or(|path| was_read.contains(path))
    });
    let mask = Mask::new(&after.setup.sources);
    added.map(|finding| format!("it uncovers another finding: {}", mask.text(&finding.message))).collect()
}

struct Fixer<'a> {
    judge: &'a dyn Fn(&Host) -> Vec<Checked>,
    approve: &'a mut dyn FnMut(&Fix) -> bool,
    given_up: HashSet<Identity>,
    applied: Vec<Fix>,
    declined: Vec<Fix>,
    refusals: IndexSet<String>,
}

/// The fixes of one round that are accepted so far, and their result.
struct Round<'a> {
    base: &'a Plan,
    before: &'a [Checked],
    owner: &'a Checked,
    accepted: Vec<&'a Finding>,
    result: Option<(Plan, Vec<Checked>)>,
}

impl Fixer<'_> {
    /// The plan and its result, unless opencode could use less of that than of `before`.
    ///
    /// A file that is read for the first time may stop the start, and is then mended along with it.
    fn settled(&self, mut plan: Plan, before: &[Checked]) -> Option<(Plan, Vec<Checked>)> {
        let usable = |checked: &Checked| {
            (checked.setup.starts(), checked.setup.documents.iter().filter(|document| document.info.is_some()).count())
        };
        for _ in 0..MOST_ROUNDS {
            let after = (self.judge)(&plan.view());
            let Some((_, worse)) = before.iter().zip(&after).find(|(old, new)| usable(new) < usable(old)) else {
                return Some((plan, after));
            };
            let causes: Vec<_> = worse
                .findings
                .iter()
                .filter(|finding| finding.is_cause_of_others && finding.is_fixable(&worse.setup))
                .collect();
            plan = planned(&plan, &worse.setup, &causes).map(|(next, _)| next).filter(|next| *next != plan)?;
        }
        None
    }

    /// Tries the whole group at once, and halves it until what is unsafe or does not work stands alone.
    fn attempt<'a>(&mut self, round: &mut Round<'a>, group: &[&'a Finding]) {
        let setup = &round.owner.setup;
        let before = round.result.as_ref().map_or(round.before, |(_, checked)| checked);
        let tried = planned(round.base, setup, &[&round.accepted, group].concat()).and_then(|(plan, postponed)| {
            plan.verify().map_err(|refusal| self.refusals.insert(refusal.0)).ok()?;
            let (plan, after) = self.settled(plan, before)?;
            let each = before
                .iter()
                .zip(&after)
                .map(|(old, new)| [consequences::of(&old.setup, &new.setup), new_findings(old, new)]);
            let consequences: IndexSet<_> = each.flatten().flatten().collect();
            Some((plan, postponed, after, Vec::from_iter(consequences)))
        });
        if group.len() > 1 && tried.as_ref().is_none_or(|(.., consequences)| !consequences.is_empty()) {
            let (first, second) = group.split_at(group.len() / 2);
            return [first, second].into_iter().for_each(|half| self.attempt(round, half));
        }
        let Some((plan, postponed, after, consequences)) = tried else {
            return self.given_up.extend(group.iter().map(|finding| round.owner.identity(finding)));
        };

        let postponed: HashSet<_> = postponed.into_iter().map(std::ptr::from_ref).collect();
        let made: Vec<_> =
            group.iter().copied().filter(|finding| !postponed.contains(&std::ptr::from_ref(*finding))).collect();
        let mask = Mask::new(&setup.sources);
        for finding in &made {
            let place = finding.place.path(setup).filter(|_| !finding.span().is_written());
            let fix = Fix {
                rule: finding.lint.id,
                place: place.map_or_else(|| setup.place_of(finding.span()), |path| setup.host.display(path)),
                message: mask.text(&finding.message),
                help: mask.text(&finding.help),
                consequences: consequences.clone(),
                reminder: (finding.fix.iter().any(|step| matches!(step, Step::Private(..)))).then_some(
                    "Revoke this key if the file was ever committed or shared: moving it does not take it back.",
                ),
            };
            if !consequences.is_empty() && !(self.approve)(&fix) {
                self.given_up.insert(round.owner.identity(finding));
                return self.declined.push(fix);
            }
            self.applied.push(fix);
        }
        if !made.is_empty() {
            round.accepted.extend(made);
            round.result = Some((plan, after));
        }
    }
}

/// `judge` checks a view of the machine, and `approve` is asked about each unsafe fix.
pub fn all(mut plan: Plan, judge: &dyn Fn(&Host) -> Vec<Checked>, approve: &mut dyn FnMut(&Fix) -> bool) -> Outcome {
    let mut fixer = Fixer {
        judge,
        approve,
        given_up: HashSet::default(),
        applied: Vec::new(),
        declined: Vec::new(),
        refusals: IndexSet::new(),
    };
    let mut checked = judge(&plan.view());
    let mut done: HashSet<(Identity, Span)> = HashSet::default();
    for _ in 0..MOST_ROUNDS {
        let open = checked.iter().map(|owner| {
            // A fix that left its finding where it was would be made again and again.
            let is_open = |finding: &&Finding| {
                finding.is_fixable(&owner.setup)
                    && !fixer.given_up.contains(&owner.identity(finding))
                    && !done.contains(&(owner.identity(finding), finding.span()))
            };
            (owner, owner.findings.iter().filter(is_open).collect::<Vec<_>>())
        });
        let Some((owner, findings)) = open.into_iter().find(|(_, findings)| !findings.is_empty()) else { break };
        let mut round = Round { base: &plan, before: &checked, owner, accepted: Vec::new(), result: None };
        fixer.attempt(&mut round, &findings);
        done.extend(round.accepted.iter().map(|finding| (owner.identity(finding), finding.span())));
        if let Some(result) = round.result {
            (plan, checked) = result;
        }
    }
    Outcome { plan, applied: fixer.applied, declined: fixer.declined, refusals: fixer.refusals, checked }
}
