//! Changing a text while remembering where each byte came from.

use std::borrow::Cow;
use std::ops::Range;

/// Text to put in place of some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }
}

/// `text` with the splices made. One that overlaps an earlier one is left out.
pub fn spliced(text: &str, splices: Vec<Splice>) -> String {
    let mut rewrite = Rewrite::new(text);
    rewrite.apply(splices);
    rewrite.text.into_owned()
}

/// A splice that was made: its bytes before and after.
#[derive(Clone)]
struct Moved {
    before: Range<usize>,
    after: Range<usize>,
}

#[derive(Clone)]
pub struct Rewrite<'a> {
    pub text: Cow<'a, str>,
    passes: Vec<Vec<Moved>>,
}

impl<'a> Rewrite<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: Cow::Borrowed(text), passes: Vec::new() }
    }

    pub fn apply(&mut self, mut splices: Vec<Splice>) {
        if splices.is_empty() {
            return;
        }
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let (mut text, mut moves, mut copied) = (String::with_capacity(self.text.len()), Vec::new(), 0);
        for splice in splices {
            let Some(kept) = self.text.get(copied..splice.range.start) else { continue };
            text.push_str(kept);
            let start = text.len();
            text.push_str(&splice.text);
            copied = splice.range.end;
            moves.push(Moved { before: splice.range, after: start..text.len() });
        }
        text.push_str(&self.text[copied..]);
        self.text = Cow::Owned(text);
        self.passes.push(moves);
    }

    /// The bytes of the first text that `range` came from. Any part of a splice stands for all of it.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        self.passes.iter().rev().fold(range, |range, moves| {
            let last_before = |count: usize| count.checked_sub(1).map(|index| &moves[index]);
            let start = match last_before(moves.partition_point(|moved| moved.after.start <= range.start)) {
                Some(moved) if range.start < moved.after.end => moved.before.start,
                Some(moved) => moved.before.end + (range.start - moved.after.end),
                None => range.start,
            };
            let end = match last_before(moves.partition_point(|moved| moved.after.start < range.end)) {
                Some(moved) => moved.before.end + range.end.saturating_sub(moved.after.end),
                None => range.end,
            };
            start..end.max(start)
        })
    }
}
