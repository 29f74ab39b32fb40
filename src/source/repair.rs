//! Finds what is wrong with malformed JSON at the place to mend, and how to mend it.

use std::ops::Range;

use super::substitute::{Lookup, substitute};
use super::tokens::{self, Kind, Token};
use super::{FileId, MAX_DEPTH, Node, Splice, json, spliced};

/// Past this many the text is no JSON with slips in it, and reading stops.
const MOST_FAULTS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    Empty,
    MissingComma,
    ExtraComma,
    MissingColon,
    MissingValue,
    /// The bracket that is missing, and the offset of the one that it should close.
    MissingClose(char, usize),
    MissingOpen,
    ExtraClose,
    WrongClose(char),
    SmartQuotes,
    SingleQuotes,
    OpenString,
    UnquotedKey,
    UnquotedValue,
    Backslash,
    ControlCharacter,
    HashComment,
    OpenComment,
    ConflictMarker,
    CodeFence,
    OddSpace,
    TwoObjects,
    Unexpected,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub slip: Slip,
    pub range: Range<usize>,
    mend: Vec<Splice>,
    /// Whether the mend is the only thing that the writer can have meant.
    sure: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    pub faults: Vec<Fault>,
    /// What the text would say once mended. Its spans point into the mended text.
    pub meant: Option<Node>,
    /// The changes that mend the text, if they are beyond doubt.
    pub mend: Option<Vec<Splice>>,
}

pub fn diagnose(text: &str) -> Diagnosis {
    let mut walker = Walker::new(text);
    walker.document();
    let mut faults = walker.faults;
    faults.sort_by_key(|fault| (fault.slip != Slip::ConflictMarker, fault.range.start));
    let splices: Vec<_> = faults.iter().flat_map(|fault| fault.mend.clone()).collect();
    let mended = spliced(text, splices.clone());
    let parsed = json::parse(&substitute(&mended, FileId(0), Lookup::AsWritten).0, FileId(0)).ok();
    let joined = faults.iter().any(|fault| fault.slip == Slip::TwoObjects);
    let loses_nothing =
        |parsed: &json::Parsed| !joined || parsed.repeats.iter().all(|repeat| repeat.lost == repeat.kept);
    let sure =
        !faults.is_empty() && faults.iter().all(|fault| fault.sure) && parsed.as_ref().is_some_and(loses_nothing);
    Diagnosis { faults, meant: parsed.map(|parsed| parsed.root), mend: sure.then_some(splices) }
}

/// A token that a parser would not pass over, with the layout around it.
#[derive(Clone)]
struct Placed {
    token: Token,
    /// The indentation of its line, as a range of the text.
    indent: Range<usize>,
    starts_line: bool,
}

struct Walker<'a> {
    text: &'a str,
    tokens: Vec<Placed>,
    next: usize,
    /// Opening brackets less closing ones, as far as that is not explained yet.
    unclosed: isize,
    faults: Vec<Fault>,
}

impl<'a> Walker<'a> {
    fn new(text: &'a str) -> Self {
        let mut walker = Self { text, tokens: Vec::new(), next: 0, unclosed: 0, faults: Vec::new() };
        let (mut end, mut indent) = (0, 0..0);
        for token in tokens::tokens(text) {
            let range = token.range.clone();
            match token.kind {
                Kind::Comment => {}
                Kind::OpenComment => {
                    walker.guess(Slip::OpenComment, range.start..range.start + 2, Splice::new(range, ""))
                }
                Kind::HashComment => {
                    walker.fault(Slip::HashComment, range.clone(), Splice::new(range.start..range.start + 1, "//"))
                }
                Kind::ConflictMarker => walker.guess(Slip::ConflictMarker, range.clone(), Splice::new(range, "")),
                Kind::CodeFence => walker.fault(Slip::CodeFence, range.clone(), Splice::new(range, "")),
                Kind::OddSpace => walker.fault(Slip::OddSpace, range.clone(), Splice::new(range, " ")),
                kind => {
                    let starts_line = end == 0 || text[end..range.start].contains('\n');
                    if starts_line {
                        let start = tokens::line_start(text, range.start);
                        indent = start..start + tokens::indentation(text, start).len();
                    }
                    walker.unclosed +=
                        isize::from(matches!(kind, Kind::Open(_))) - isize::from(matches!(kind, Kind::Close(_)));
                    walker.tokens.push(Placed { token, indent: indent.clone(), starts_line });
                    end = range.end;
                }
            }
        }
        walker
    }

    fn record(&mut self, slip: Slip, range: Range<usize>, mend: Vec<Splice>, sure: bool) {
        if self.faults.len() < MOST_FAULTS {
            self.faults.push(Fault { slip, range, mend, sure });
        } else {
            self.next = self.tokens.len();
        }
    }

    fn fault(&mut self, slip: Slip, range: Range<usize>, mend: Splice) {
        self.record(slip, range, vec![mend], true);
    }

    fn guess(&mut self, slip: Slip, range: Range<usize>, mend: Splice) {
        self.record(slip, range, vec![mend], false);
    }

    fn kind(&self, ahead: usize) -> Option<Kind> {
        self.tokens.get(self.next + ahead).map(|placed| placed.token.kind)
    }

    fn take(&mut self) -> Range<usize> {
        self.next = (self.next + 1).min(self.tokens.len());
        self.previous()
    }

    fn previous(&self) -> Range<usize> {
        self.next.checked_sub(1).map_or(0..0, |index| self.tokens[index].token.range.clone())
    }

    fn at_key(&self) -> bool {
        matches!(self.kind(0), Some(Kind::String { .. } | Kind::Word)) && self.kind(1) == Some(Kind::Colon)
    }

    fn document(&mut self) {
        if self.tokens.is_empty() {
            let line = tokens::newline(self.text);
            let gap = if self.text.is_empty() || self.text.ends_with('\n') { "" } else { line };
            return self.fault(Slip::Empty, 0..0, Splice::insert(self.text.len(), format!("{gap}{{}}{line}")));
        }
        if self.at_key() {
            let first = self.tokens[0].clone();
            self.fault(
                Slip::MissingOpen,
                first.token.range,
                Splice::insert(first.indent.start, format!("{{{}", tokens::newline(self.text))),
            );
            self.unclosed += 1;
            self.container(b'{', &Placed { indent: 0..0, ..self.tokens[0].clone() }, 0);
        } else {
            self.value(0);
        }
        while let Some(kind) = self.kind(0) {
            let closed = self.previous();
            let comma = usize::from(kind == Kind::Comma && self.kind(1).is_some());
            if self.kind(comma) == Some(Kind::Open(b'{')) && &self.text[closed.clone()] == "}" {
                self.second_object(closed, comma == 1);
            } else {
                let range = self.take();
                let (slip, sure) = match kind {
                    Kind::Close(_) => (Slip::ExtraClose, true),
                    Kind::Comma => (Slip::ExtraComma, true),
                    _ => (Slip::Unexpected, false),
                };
                self.record(slip, range.clone(), vec![Splice::new(range, "")], sure);
                if !sure {
                    return;
                }
            }
        }
    }

    fn second_object(&mut self, closed: Range<usize>, after_comma: bool) {
        let last = self.tokens[self.next.saturating_sub(2)].token.clone();
        let mut mend = vec![Splice::new(closed, "")];
        if !matches!(last.kind, Kind::Comma | Kind::Open(_)) {
            mend.push(Splice::insert(last.range.end, ","));
        }
        if after_comma {
            mend.push(Splice::new(self.take(), ""));
        }
        let open = self.tokens[self.next].token.range.clone();
        mend.push(Splice::new(open.clone(), ""));
        self.record(Slip::TwoObjects, open, mend, true);
        self.value(0);
    }

    fn value(&mut self, depth: usize) {
        let Some(placed) = self.tokens.get(self.next).cloned() else { return self.missing_value() };
        match placed.token.kind {
            _ if depth > MAX_DEPTH => self.next = self.tokens.len(),
            Kind::Open(bracket) => {
                self.take();
                self.container(bracket, &placed, depth);
            }
            Kind::String { .. } if self.at_key() && self.unclosed < 0 && depth > 0 => {
                let colon = self.tokens[self.next - 1].clone();
                self.unclosed += 1;
                self.fault(Slip::MissingOpen, colon.token.range.clone(), Splice::insert(colon.token.range.end, " {"));
                self.container(b'{', &colon, depth);
            }
            Kind::String { .. } if self.at_key() && placed.starts_line => self.missing_value(),
            Kind::String { .. } => self.string(),
            Kind::Word => self.word(),
            _ => self.missing_value(),
        }
    }

    fn missing_value(&mut self) {
        let before = self.previous();
        self.guess(Slip::MissingValue, before.clone(), Splice::insert(before.end, " null"));
    }

    fn word(&mut self) {
        let range = self.take();
        let word = &self.text[range.clone()];
        let keyword = match word.to_ascii_lowercase().as_str() {
            "true" => Some("true"),
            "false" => Some("false"),
            "null" | "none" => Some("null"),
            _ => None,
        };
        if keyword == Some(word) || json::number(word).is_some() || word.starts_with('{') {
            return;
        }
        let hexadecimal =
            word.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(f64::from);
        let number = hexadecimal.or_else(|| word.parse::<f64>().ok()).filter(|number| number.is_finite());
        let alone = self
            .tokens
            .get(self.next)
            .is_none_or(|next| next.starts_line || matches!(next.token.kind, Kind::Comma | Kind::Close(_)));
        let plain = word.bytes().all(|byte| byte.is_ascii_lowercase()) && !self.text[range.end..].starts_with('/');
        let meant = keyword.map(str::to_owned).or(number.map(|number| number.to_string()));
        let sure = alone && (meant.is_some() || plain);
        let mut end = range.end;
        while self
            .tokens
            .get(self.next)
            .is_some_and(|next| !next.starts_line && !matches!(next.token.kind, Kind::Comma | Kind::Close(_)))
        {
            end = self.take().end;
        }
        let text = meant.unwrap_or_else(|| json::quoted(&self.text[range.start..end]));
        self.record(Slip::UnquotedValue, range.start..end, vec![Splice::new(range.start..end, text)], sure);
    }

    fn string(&mut self) {
        let token = self.tokens[self.next].token.clone();
        let range = self.take();
        let Kind::String { quote, closed } = token.kind else { return };
        let inner = &self.text[token.content(self.text)];
        let parses = |inner: &str| serde_json::from_str::<serde::de::IgnoredAny>(&format!("\"{inner}\"")).is_ok();
        let outside_references = substitute(inner, FileId(0), Lookup::AsWritten).0.text;
        let slip = match quote {
            _ if !closed => Slip::OpenString,
            '\'' => Slip::SingleQuotes,
            '"' if self.text[range.clone()].ends_with('"') => match parses(&outside_references) {
                true => return,
                false if inner.contains(|character: char| character < ' ') => Slip::ControlCharacter,
                false => Slip::Backslash,
            },
            _ => Slip::SmartQuotes,
        };
        let mut content = if quote == '"' {
            inner.to_owned()
        } else {
            inner.replace("\\'", "'").replace("\\\"", "\"").replace('"', "\\\"")
        };
        content = content.replace('\t', "\u{0}");
        if !parses(&content.replace('\u{0}', "")) {
            // In a Windows path every backslash is meant as one, also where `\t` or `\n` would parse.
            content = json::escaped(&inner.replace("\\\\", "\\"));
        }
        let mend = Splice::new(range.clone(), format!("\"{}\"", content.replace('\u{0}', "\\t")));
        let sure = closed && !(slip == Slip::Backslash && inner.contains("\\\""));
        self.record(slip, range, vec![mend], sure);
    }

    /// Reads up to the bracket that closes `opener`, or to where the indentation shows that it belongs.
    fn container(&mut self, bracket: u8, opener: &Placed, depth: usize) {
        let closer = if bracket == b'{' { b'}' } else { b']' };
        let indent = opener.indent.len();
        let first = self.tokens.get(self.next).cloned();
        let inline = first.as_ref().is_some_and(|first| !first.starts_line);
        let indented = inline || first.is_some_and(|first| first.indent.len() > indent);
        let mut separated = true;
        while let Some(placed) = self.tokens.get(self.next).cloned() {
            let (kind, range) = (placed.token.kind, placed.token.range.clone());
            let depth_shown = placed.starts_line.then(|| placed.indent.len().cmp(&indent));
            let closes = matches!(kind, Kind::Close(_));
            let has_left =
                depth_shown.is_some_and(|shown| shown.is_lt() || (shown.is_eq() && !closes)) && indented && depth > 0;
            let foreign = (closes && kind != Kind::Close(closer)) || (bracket == b'[' && self.at_key() && depth > 0);
            if self.unclosed > 0 && (has_left || foreign) {
                return self.missing_close(closer, opener, inline, true);
            }
            match kind {
                Kind::Close(_)
                    if self.unclosed < 0
                        && (depth_shown.is_some_and(|shown| shown.is_gt()) || self.closes_too_early(depth)) =>
                {
                    self.unclosed += 1;
                    self.take();
                    self.record(Slip::ExtraClose, range.clone(), vec![Splice::new(range, "")], placed.starts_line);
                }
                Kind::Close(found) => {
                    self.take();
                    if found != closer {
                        self.fault(Slip::WrongClose(closer as char), range.clone(), Splice::new(range, closer as char));
                    }
                    return;
                }
                Kind::Comma => {
                    self.take();
                    if separated {
                        self.fault(Slip::ExtraComma, range.clone(), Splice::new(range, ""));
                    }
                    separated = true;
                }
                Kind::Colon => {
                    self.take();
                    self.guess(Slip::Unexpected, range.clone(), Splice::new(range, ""));
                }
                _ => {
                    if !separated {
                        let before = self.previous();
                        let sure = placed.starts_line || self.at_key() || (bracket == b'[' && before.end < range.start);
                        self.record(Slip::MissingComma, before.clone(), vec![Splice::insert(before.end, ",")], sure);
                    }
                    if bracket == b'{' {
                        self.member(depth + 1)
                    } else {
                        self.value(depth + 1)
                    }
                    if self.tokens.get(self.next).is_some_and(|next| next.token.range == range) {
                        self.take();
                    }
                    separated = false;
                }
            }
        }
        // Only the outermost bracket is known to belong at the end.
        self.missing_close(closer, opener, inline, depth == 0 || !inline);
    }

    /// Whether the next bracket would end the document although members follow it.
    fn closes_too_early(&self, depth: usize) -> bool {
        let comma = usize::from(self.kind(1) == Some(Kind::Comma));
        depth == 0 && self.kind(2 + comma) == Some(Kind::Colon)
    }

    fn missing_close(&mut self, closer: u8, opener: &Placed, inline: bool, sure: bool) {
        self.unclosed -= 1;
        // A comma that is there already then separates the closed table from what follows.
        if self.next > 0 && self.tokens[self.next - 1].token.kind == Kind::Comma {
            self.next -= 1;
        }
        let last = self.previous();
        let gap = if inline {
            String::new()
        } else {
            [tokens::newline(self.text), &self.text[opener.indent.clone()]].concat()
        };
        let mut text = format!("{gap}{}", closer as char);
        if self.at_key() {
            text.push(',');
            self.tokens.insert(
                self.next,
                Placed {
                    token: Token { kind: Kind::Comma, range: last.clone() },
                    starts_line: false,
                    ..opener.clone()
                },
            );
        }
        let slip = Slip::MissingClose(closer as char, opener.token.range.start);
        self.record(slip, last.clone(), vec![Splice::insert(last.end, text)], sure);
    }

    fn member(&mut self, depth: usize) {
        match self.kind(0) {
            Some(Kind::String { .. }) => self.string(),
            Some(Kind::Word) => {
                let (sure, range) = (self.at_key(), self.take());
                let key = &self.text[range.clone()];
                self.record(Slip::UnquotedKey, range.clone(), vec![Splice::new(range, json::quoted(key))], sure);
            }
            _ => {
                let range = self.tokens[self.next].token.range.clone();
                self.record(Slip::Unexpected, range, Vec::new(), false);
                return self.value(depth);
            }
        }
        let key = self.previous();
        match self.tokens.get(self.next).map(|next| (next.token.kind, next.token.range.clone(), next.starts_line)) {
            Some((Kind::Colon, ..)) => drop(self.take()),
            Some((Kind::Word, range, _)) if &self.text[range.clone()] == "=" => {
                self.take();
                self.fault(Slip::MissingColon, range.clone(), Splice::new(range, ":"));
            }
            Some((Kind::Open(_) | Kind::String { .. } | Kind::Word, _, false)) => {
                self.fault(Slip::MissingColon, key.clone(), Splice::insert(key.end, ":"));
            }
            _ => return self.guess(Slip::MissingValue, key.clone(), Splice::insert(key.end, ": null")),
        }
        self.value(depth);
    }
}
