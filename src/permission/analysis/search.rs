//! Finds a text that some globs match and others do not, or shows that there is none.
//!
//! The search walks the required globs together. Where all of them take any character it writes
//! one that no glob names, since that is never worse for avoiding the forbidden ones. `*` itself
//! serves as that character: nothing can be escaped, so only a wildcard matches it.

use std::cell::Cell;
use std::collections::VecDeque;

use foldhash::HashSet;

use crate::opencode::wildcard::{self, ANY, Glob, STAR};

/// The work that any question may take, in steps of a single glob. Real patterns need far less.
const ALLOWANCE: usize = 5_000;
/// The further work that all questions of one analysis share, so that many hard ones cannot add up.
const RESERVE: usize = 2_000_000;

thread_local! {
    static RESERVE_LEFT: Cell<usize> = const { Cell::new(RESERVE) };
}

pub(super) fn refill_reserve() {
    RESERVE_LEFT.set(RESERVE);
}

/// The work budget ran out. This never counts as a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undecided;

fn is_wildcard(unit: &u16) -> bool {
    matches!(*unit, STAR | ANY)
}

/// The units before the first wildcard.
pub fn fixed_start(glob: &Glob) -> &Glob {
    &glob[..glob.iter().position(is_wildcard).unwrap_or(glob.len())]
}

/// False only if no text matches both.
pub fn may_overlap(a: &Glob, b: &Glob) -> bool {
    let agree = |(x, y): (&u16, &u16)| x == y || *x == ANY || *y == ANY;
    let fixed = |(x, y): &(&u16, &u16)| **x != STAR && **y != STAR;
    let fits = |open: &Glob, closed: &Glob| closed.iter().any(is_wildcard) || wildcard::matches(open, closed);
    a.iter().zip(b).take_while(fixed).all(agree)
        && a.iter().rev().zip(b.iter().rev()).take_while(fixed).all(agree)
        && fits(a, b)
        && fits(b, a)
}

/// True only if `outer` matches every text that `inner` does. Exact unless `outer` has a `?`.
pub fn covers(outer: &Glob, inner: &Glob) -> bool {
    outer == inner || (!outer.contains(&ANY) && wildcard::matches(outer, inner))
}

/// What is left of each glob once `unit` has been read.
fn advance<'a>(rests: &[&'a Glob], unit: u16) -> Vec<&'a Glob> {
    let mut next = Vec::new();
    for &rest in rests {
        let stars = rest.iter().take_while(|&&first| first == STAR).count();
        let after = rest.get(stars).filter(|&&first| first == ANY || first == unit).map(|_| &rest[stars + 1..]);
        // Once the next `*` is reached, staying at this one can match nothing more.
        if stars > 0 && after.is_none_or(|after| after.first() != Some(&STAR)) {
            next.push(rest);
        }
        next.extend(after);
    }
    next.sort_unstable();
    next.dedup();
    next
}

/// The globs that the rest of a text must match for `prefix` and that rest to match `glob`.
pub fn after<'a>(glob: &'a Glob, prefix: &[u16]) -> Vec<&'a Glob> {
    prefix.iter().fold(vec![glob], |rests, &unit| advance(&rests, unit))
}

/// A text that all of `required` match and none of `forbidden`. A `*` in it stands for any unusual character.
pub fn find(required: &[&Glob], forbidden: &[&Glob]) -> Result<Option<Vec<u16>>, Undecided> {
    let is_needed = |(index, glob): &(usize, &&Glob)| {
        !required
            .iter()
            .enumerate()
            .any(|(other, inner)| other != *index && covers(glob, inner) && (other < *index || !covers(inner, glob)))
    };
    let required: Vec<&Glob> = required.iter().enumerate().filter(is_needed).map(|(_, glob)| *glob).collect();
    if let [only] = required[..] {
        let plainest: Vec<u16> = only.iter().map(|&unit| if unit == ANY { STAR } else { unit }).collect();
        match forbidden.iter().find(|glob| wildcard::matches(glob, &plainest)) {
            None => return Ok(Some(plainest)),
            Some(glob) if covers(glob, only) => return Ok(None),
            Some(_) => {}
        }
    }
    let relevant = forbidden.iter().copied().filter(|glob| required.iter().all(|own| may_overlap(glob, own)));
    search(required.clone(), relevant.collect())
}

fn search<'a>(required: Vec<&'a Glob>, forbidden: Vec<&'a Glob>) -> Result<Option<Vec<u16>>, Undecided> {
    let is_spent = |rest: &&Glob| rest.iter().all(|&unit| unit == STAR);
    let mut seen = HashSet::default();
    let mut waiting = VecDeque::from([(required, forbidden, Vec::new())]);
    let mut work = 0;
    while let Some((required, forbidden, mut text)) = waiting.pop_front() {
        let step = 8 + forbidden.len() + text.len() / 8;
        work += step;
        if work > ALLOWANCE {
            RESERVE_LEFT.set(RESERVE_LEFT.get().checked_sub(step).ok_or(Undecided)?);
        }
        if forbidden.iter().any(|rest| !rest.is_empty() && is_spent(rest))
            || !seen.insert((required.clone(), forbidden.clone()))
        {
            continue;
        }
        if required.iter().all(is_spent) && !forbidden.iter().any(is_spent) {
            return Ok(Some(text));
        }
        for (index, rest) in required.iter().enumerate().filter(|(_, rest)| rest.first() == Some(&STAR)) {
            let mut past_star = required.clone();
            past_star[index] = &rest[1..];
            waiting.push_front((past_star, forbidden.clone(), text.clone()));
        }
        let unit =
            required.iter().filter_map(|rest| rest.first()).find(|unit| !is_wildcard(unit)).map_or(STAR, |&unit| unit);
        if required.iter().all(|rest| rest.first().is_some_and(|first| is_wildcard(first) || *first == unit)) {
            text.push(unit);
            let read = required.iter().map(|rest| if rest[0] == STAR { *rest } else { &rest[1..] });
            waiting.push_back((read.collect(), advance(&forbidden, unit), text));
        }
    }
    Ok(None)
}
