//! The lines that a finding points to: clipped, masked and printable.

use std::ops::Range;

use super::Location;
use crate::host::Host;
use crate::opencode::Setup;
use crate::rules::{Finding, Place};
use crate::source::{Mask, Span, printable, spliced};

/// Bytes of a long line that are shown before the first mark, and after its start.
const BEFORE: usize = 60;
const AFTER: usize = 160;
const MOST_MARKS: usize = 6;

/// One or more lines that follow each other.
pub struct Excerpt {
    /// Of the finding itself, or else of the first mark.
    pub location: Location,
    pub first_line: usize,
    pub text: String,
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub range: Range<usize>,
    pub label: String,
    pub location: Location,
    pub is_primary: bool,
}

pub fn of(viewer: &Host, setup: &Setup, mask: &Mask, finding: &Finding) -> Vec<Excerpt> {
    let places = std::iter::once((&finding.place, &finding.label))
        .chain(finding.related.iter().map(|(place, label)| (place, label)));
    let mut spans: Vec<(Span, &String)> = (places.take(MOST_MARKS))
        .filter_map(|(place, label)| if let Place::Text(span) = place { Some((*span, label)) } else { None })
        .filter(|(span, _)| setup.line_of(*span).is_some() && span.range().end <= setup.sources[span.file].text.len())
        .collect();
    spans.sort_by_key(|(span, _)| (span.file != finding.span().file, *span));
    let mut excerpts: Vec<Excerpt> = Vec::new();
    let mut previous = None;
    let shares_window = |a: &(Span, _), b: &(Span, _)| {
        a.0.file == b.0.file
            && setup.line_of(a.0) == setup.line_of(b.0)
            && b.0.range().start < a.0.range().start + BEFORE
    };
    for group in spans.chunk_by(shares_window) {
        let first = group[0].0;
        let line = setup.sources[first.file].line(first.start);
        let locate = |span: Span| Location::of(viewer, setup, &span.into());
        if previous.replace((first.file, line + 1)) != Some((first.file, line)) {
            excerpts.push(Excerpt {
                location: locate(first),
                first_line: line,
                text: String::new(),
                marks: Vec::new(),
            });
        }
        let Some(excerpt) = excerpts.last_mut() else { continue };
        let ranges =
            append_line(setup, mask, &group.iter().map(|(span, _)| *span).collect::<Vec<_>>(), &mut excerpt.text);
        for (&(span, label), range) in group.iter().zip(ranges) {
            let label = printable(&mask.text(label)).into_owned();
            excerpt.marks.push(Mark { range, label, location: locate(span), is_primary: span == finding.span() });
        }
    }
    excerpts
}

/// Adds the line of `spans` to `out`, and returns where each of them has come to stand.
fn append_line(setup: &Setup, mask: &Mask, spans: &[Span], out: &mut String) -> Vec<Range<usize>> {
    let (file, start) = (spans[0].file, spans[0].range().start);
    let source = &setup.sources[file];
    let line = source.line_range(source.line(spans[0].start));
    let boundary = |at: usize| (0..=at).rev().find(|&at| source.text.is_char_boundary(at)).unwrap_or(0);
    let window =
        boundary(start.saturating_sub(BEFORE).clamp(line.start, line.end))..boundary(line.end.min(start + AFTER));
    let clamp = |at: u32| boundary((at as usize).clamp(window.start, window.end));
    let mut cuts: Vec<usize> = spans.iter().flat_map(|span| [clamp(span.start), clamp(span.end)]).collect();
    cuts.extend([window.start, window.end]);
    cuts.sort_unstable();
    cuts.dedup();
    out.push_str(if window.start > line.start { "..." } else { "" });
    let mut offsets = vec![out.len()];
    for piece in cuts.windows(2).map(|pair| Span::new(file, pair[0]..pair[1])) {
        let masked = mask.text(&spliced(setup.sources.text(piece), mask.splices(piece)));
        out.push_str(&printable(&masked.replace('\t', "    ")));
        offsets.push(out.len());
    }
    out.push_str(if window.end < line.end { "...\n" } else { "\n" });
    let moved = |at: u32| offsets[cuts.partition_point(|&cut| cut < clamp(at))];
    spans.iter().map(|span| moved(span.start)..moved(span.end)).collect()
}
