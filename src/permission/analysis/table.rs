//! One tool's rules in order, indexed so that a question meets only the rules that could matter to it.

use std::rc::Rc;

use super::search::{self, fixed_start};
use crate::opencode::Rule;
use crate::opencode::wildcard::Glob;

/// Below this many entries, looking at each is quicker than an index.
const WORTH_INDEXING: usize = 24;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub glob: &'a Glob,
    pub rule: &'a Rule,
}

#[derive(Default)]
pub struct Block<'a> {
    pub entries: Vec<Entry<'a>>,
    /// In order of fixed start: that start, the entry, and the nearest earlier row whose start begins this one's.
    rows: Vec<(&'a Glob, u32, Option<u32>)>,
}

impl<'a> Block<'a> {
    /// The rules as they apply to what follows `prefix` in a text.
    pub fn new(rules: impl Iterator<Item = &'a Rule>, prefix: &[u16]) -> Self {
        let mut entries = Vec::new();
        for rule in rules {
            for glob in rule.matcher.globs() {
                match prefix {
                    [] => entries.push(Entry { glob, rule }),
                    _ => entries.extend(search::after(glob, prefix).into_iter().map(|glob| Entry { glob, rule })),
                }
            }
        }
        let mut rows = Vec::new();
        if entries.len() >= WORTH_INDEXING {
            rows.extend(entries.iter().zip(0..).map(|(entry, index)| (fixed_start(entry.glob), index, None)));
            rows.sort_unstable();
            for row in 1..rows.len() {
                let start = rows[row].0;
                let above =
                    Self::chain(&rows, Some(row as u32 - 1)).find(|&above| start.starts_with(rows[above as usize].0));
                rows[row].2 = above;
            }
        }
        Self { entries, rows }
    }

    fn chain(rows: &[(&Glob, u32, Option<u32>)], from: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(from, |&row| rows[row as usize].2)
    }

    /// Adds the entries from `from` on that may match a text of `glob`, counted from `offset`.
    fn overlapping(&self, glob: &Glob, from: usize, offset: usize, found: &mut Vec<usize>) {
        let overlaps = |&index: &usize| index >= from && search::may_overlap(self.entries[index].glob, glob);
        let start = fixed_start(glob);
        if self.rows.is_empty() || start.is_empty() {
            return found.extend((from..self.entries.len()).filter(overlaps).map(|index| offset + index));
        }
        let first = self.rows.partition_point(|row| row.0 < start);
        let is_exact = start.len() == glob.len();
        let longer = self.rows[first..]
            .iter()
            .take_while(|row| if is_exact { row.0 == start } else { row.0.starts_with(start) });
        let shorter = Self::chain(&self.rows, (first as u32).checked_sub(1)).map(|row| &self.rows[row as usize]);
        let before = found.len();
        found.extend(longer.chain(shorter).map(|row| row.1 as usize).filter(overlaps).map(|index| offset + index));
        found[before..].sort_unstable();
    }
}

/// Blocks in order. The top-level block is shared by all agents.
#[derive(Clone)]
pub struct Table<'a>(pub Vec<Rc<Block<'a>>>);

impl<'a> Table<'a> {
    pub fn entry(&self, mut position: usize) -> Entry<'a> {
        for block in &self.0 {
            match block.entries.get(position) {
                Some(entry) => return *entry,
                None => position -= block.entries.len(),
            }
        }
        unreachable!("positions come from this table")
    }

    /// The position of a block's first entry.
    pub fn offset(&self, block: usize) -> usize {
        self.0[..block].iter().map(|block| block.entries.len()).sum()
    }

    /// The positions from `from` on whose globs may match a text of `glob`, in order.
    pub fn overlapping(&self, glob: &Glob, from: usize) -> Vec<usize> {
        let (mut found, mut offset) = (Vec::new(), 0);
        for block in &self.0 {
            if from < offset + block.entries.len() {
                block.overlapping(glob, from.saturating_sub(offset), offset, &mut found);
            }
            offset += block.entries.len();
        }
        found
    }

    /// The globs after `position` that may take a text of `glob` away from it.
    pub fn rivals(&self, glob: &Glob, position: Option<usize>) -> impl Iterator<Item = &'a Glob> {
        self.overlapping(glob, position.map_or(0, |own| own + 1)).into_iter().map(|rival| self.entry(rival).glob)
    }
}
