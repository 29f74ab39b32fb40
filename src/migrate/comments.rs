//! Moves each comment of a file to the place that its key has in the translation.

use std::ops::Range;

use foldhash::HashMap;

use crate::edit::print::{Format, Remarks, address, comments};
use crate::source::tokens::{indentation, line_start};
use crate::source::{Node, Span};

/// Lines to add as a comment, without their markers.
pub struct Note {
    range: Range<usize>,
    lines: Vec<String>,
}

impl Note {
    pub fn before(span: Span, lines: Vec<String>) -> Self {
        Self { range: span.range().start..span.range().start, lines }
    }

    /// `lines` hold the comments within `span` too.
    pub fn replacing(span: Span, lines: Vec<String>) -> Self {
        Self { range: span.range(), lines }
    }
}

/// A member or item of the translation, by where its key was written.
struct Anchor<'a> {
    start: usize,
    node: &'a Node,
}

/// Outer ones first. A rule's parts are no anchors, so that it stays on one line.
fn anchors<'a>(node: &'a Node, found: &mut Vec<Anchor<'a>>) {
    for child in node.children().filter(|_| node.get("effect").is_none()) {
        found.extend(child.key.is_written().then(|| Anchor { start: child.whole().range().start, node: child }));
        anchors(child, found);
    }
}

/// The innermost table or list of the translation that was written around `at`.
fn container(node: &Node, at: usize) -> &Node {
    let is_around =
        |child: &&Node| !child.is_empty() && child.get("effect").is_none() && child.span.range().contains(&at);
    node.children().find(is_around).map_or(node, |child| container(child, at))
}

pub fn attach(text: &str, format: Format, root: &Node, notes: Vec<Note>) -> HashMap<usize, Remarks> {
    let mut places = Vec::new();
    anchors(root, &mut places);
    places.sort_by_key(|anchor| anchor.start);
    let first_from = |at: usize| places.get(places.partition_point(|anchor| anchor.start < at));
    let replaced: Vec<_> = notes.iter().map(|note| note.range.clone()).filter(|range| !range.is_empty()).collect();
    let own = comments(text, format)
        .into_iter()
        .filter(|range| !replaced.iter().any(|outer| outer.contains(&range.start)))
        .map(|range| {
            let indent = indentation(text, range.start);
            let lines = text[range.clone()].lines().map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned());
            (range, lines.collect::<Vec<_>>(), true)
        });
    let added = notes.into_iter().map(|note| {
        (note.range, note.lines.iter().map(|line| format!("{} {line}", format.comment_mark())).collect(), false)
    });
    let mut all: Vec<_> = own.chain(added).collect();
    all.sort_by_key(|(range, ..)| range.start);

    let mut remarks: HashMap<usize, Remarks> = HashMap::default();
    for (range, lines, is_own) in all {
        let line = line_start(text, range.start);
        let on_line = first_from(line).filter(|anchor| is_own && lines.len() == 1 && anchor.start < range.start);
        let (around, whole) = (container(root, range.start), root.span.range());
        let next =
            first_from(range.end).filter(|anchor| std::ptr::eq(around, root) || anchor.start < around.span.range().end);
        match (on_line, next) {
            _ if format == Format::Json && range.start < whole.start => {
                remarks.entry(address(root)).or_default().above.extend(lines)
            }
            _ if format == Format::Json && range.start >= whole.end => {
                remarks.entry(address(root)).or_default().beside.extend(lines)
            }
            (Some(anchor), _) => remarks.entry(address(anchor.node)).or_default().beside.extend(lines),
            (None, Some(anchor)) => remarks.entry(address(anchor.node)).or_default().above.extend(lines),
            (None, None) => remarks.entry(address(around)).or_default().closing.extend(lines),
        }
    }
    remarks
}
