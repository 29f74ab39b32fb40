//! YAML as js-yaml 3 reads it: YAML 1.1 numbers and dates, merge keys, and no repeated keys.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex_lite::Regex;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::tokens::{indentation, indentations, line_start};
use super::{FileId, MAX_DEPTH, Node, Object, Rewrite, Span, Splice, Text, Value};

/// Aliases count in full, so that a few lines cannot stand for gigabytes.
const MOST_VALUES: usize = 1_000_000;
/// The bytes that may be parsed again while forgiving what js-yaml forgives.
const MOST_REREADING: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct YamlError {
    pub span: Span,
    pub message: String,
}

/// Parses `yaml`, whose first text starts at `offset` in its file.
pub fn parse(mut yaml: Rewrite, file: FileId, offset: usize) -> Result<Node, YamlError> {
    let mut first_error = None;
    for _ in 0..=(MOST_REREADING / (yaml.text.len() + 1)).min(200) {
        let mut reader = Reader::new(&yaml, file, offset);
        let (at, message) = match reader.document() {
            Ok(root) => return Ok(root),
            Err(failure) => failure,
        };
        let text = yaml.text.as_ref();
        let at = if at < text.len() { at } else { text.trim_end().len().saturating_sub(1) };
        let start = line_start(text, at);
        let line = start..start + text[start..].lines().next().map_or(0, str::len);
        let forgiven = forgive(text, line.clone(), &message);
        let span = reader.span(line.start + indentation(text, start).len()..line.end);
        let error = YamlError { span, message };
        match forgiven {
            Some(splice) => yaml.apply(vec![splice]),
            None => return Err(error),
        }
        first_error.get_or_insert(error);
    }
    Err(first_error.unwrap_or(YamlError { span: Span::of_file(file), message: "too long".to_owned() }))
}

/// The change that makes the text mean in YAML 1.2 what js-yaml 3 takes it to mean.
/// For a value of several lines, `line` is where the value starts.
fn forgive(text: &str, line: Range<usize>, message: &str) -> Option<Splice> {
    let indent = indentation(text, line.start);
    let mut later = indentations(text, line.start..text.len());
    // A tab is white space there, but no indentation.
    let tabbed = (indent.contains('\t').then_some((line.start, indent)))
        .or_else(|| message.contains("tab").then(|| later.find(|(_, indent)| indent.contains('\t')))?);
    if let Some((start, indent)) = tabbed {
        // Only the first item of a list has its tabs counted, so a second one never lines up with it.
        let tabs = start + indent.find('\t')?..start + indent.len();
        let opens_list = text[tabs.end..].starts_with("- ") && text[..start].trim_end().ends_with(':');
        return Some(Splice::new(tabs.clone(), " ".repeat(if opens_list { tabs.len() } else { 0 })));
    }
    // Quoted text and brackets may go on at any indentation.
    if message.contains("indentation") && message.contains("quoted") {
        return Some(Splice::insert(later.find(|(_, own)| own.len() < indent.len() + 4)?.0, "    "));
    }
    if message.contains("indentation") && message.contains("flow") && indent.len() < 32 {
        return Some(Splice::insert(line.start, "    "));
    }
    // After a quoted value, the next key or a comment may follow at once. So may a `? key` after an empty one.
    static RUN_ON: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^[^"']*:(?:\s+(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(#|\s+[^#\s].*:(?:\s|$))|(\s+\?(?:\s|$)))"#)
            .expect("a valid pattern")
    });
    let rest = RUN_ON.captures(&text[line.start + indent.len()..line.end])?.iter().skip(1).flatten().next()?;
    let at = line.start + indent.len() + rest.start();
    let gap = rest.len() - rest.as_str().trim_start().len();
    Some(Splice::new(at..at + gap, format!("\n{indent}")))
}

/// An offset and what is wrong there.
type Failure = (usize, String);

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    yaml: &'a Rewrite<'a>,
    file: FileId,
    offset: usize,
    /// The parser counts characters. Empty if each is one byte.
    byte_of: Vec<u32>,
    anchors: HashMap<usize, (Node, usize, usize)>,
    values: usize,
    deepest: usize,
}

impl<'a> Reader<'a> {
    fn new(yaml: &'a Rewrite<'a>, file: FileId, offset: usize) -> Self {
        let text = yaml.text.as_ref();
        let byte_of = if text.is_ascii() { Vec::new() } else { text.char_indices().map(|(at, _)| at as u32).collect() };
        Self {
            parser: Parser::new_from_str(text),
            yaml,
            file,
            offset,
            byte_of,
            anchors: HashMap::default(),
            values: 0,
            deepest: 0,
        }
    }

    fn byte(&self, character: usize) -> usize {
        let length = self.yaml.text.len();
        if self.byte_of.is_empty() {
            character.min(length)
        } else {
            self.byte_of.get(character).map_or(length, |&at| at as usize)
        }
    }

    fn span(&self, range: Range<usize>) -> Span {
        let range = self.yaml.original(range);
        Span::new(self.file, self.offset + range.start..self.offset + range.end)
    }

    fn event(&mut self) -> Result<(Event<'a>, Range<usize>), Failure> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.byte(span.start.index())..self.byte(span.end.index()))),
            Some(Err(error)) => Err((self.byte(error.marker().index()), error.info().to_owned())),
            None => Ok((Event::StreamEnd, 0..0)),
        }
    }

    fn document(&mut self) -> Result<Node, Failure> {
        let unprintable =
            |character: char| character.is_control() && !matches!(character, '\t' | '\n' | '\r' | '\u{85}');
        if let Some(at) = self.yaml.text.find(unprintable) {
            return Err((at, "a control character".to_owned()));
        }
        let mut root = None;
        loop {
            match self.event()? {
                (Event::StreamEnd, _) => return Ok(root.unwrap_or_else(|| Node::new(Value::Null, self.span(0..0)))),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (_, range) if root.is_some() => return Err((range.start, "a second document".to_owned())),
                (event, range) => root = Some(self.node(event, range, 0)?),
            }
        }
    }

    fn node(&mut self, event: Event<'a>, range: Range<usize>, depth: usize) -> Result<Node, Failure> {
        let (values_before, deepest_outside) = (self.values, std::mem::replace(&mut self.deepest, depth));
        let fail = |message: &str| (range.start, message.to_owned());
        let mut span = self
            .span(range.start..range.start + self.yaml.text.get(range.clone()).map_or(0, |text| text.trim_end().len()));
        self.values += 1;
        let (value, anchor) = match event {
            _ if depth > MAX_DEPTH => return Err(fail("nested more than 128 levels deep")),
            Event::Scalar(text, style, anchor, tag) => {
                (scalar(&text, style, tag.as_deref()).ok_or_else(|| fail("an unknown tag"))?, anchor)
            }
            Event::Alias(anchor) => {
                let (node, values, height) =
                    self.anchors.get(&anchor).ok_or_else(|| fail("an alias within its own anchor"))?;
                self.values += values;
                self.deepest = depth + height;
                (node.value.clone(), 0)
            }
            Event::SequenceStart(anchor, _) => {
                let mut items = Vec::new();
                while let Some((event, range)) = self.event_within(&mut span)? {
                    items.push(self.node(event, range, depth + 1)?);
                    span = span.to(items[items.len() - 1].span);
                }
                (items.into(), anchor)
            }
            Event::MappingStart(anchor, _) => (self.mapping(&mut span, depth)?.into(), anchor),
            _ => return Err(fail("no value")),
        };
        if self.values > MOST_VALUES || self.deepest > MAX_DEPTH {
            return Err(fail("aliases that expand beyond the limits"));
        }
        let node = Node::new(value, span);
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.values - values_before, self.deepest - depth));
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(node)
    }

    /// The next event of a list or table. At its end, `span` takes in a closing bracket.
    fn event_within(&mut self, span: &mut Span) -> Result<Option<(Event<'a>, Range<usize>)>, Failure> {
        let (event, range) = self.event()?;
        if !matches!(event, Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd) {
            return Ok(Some((event, range)));
        }
        if self.yaml.text.get(range.clone()).is_some_and(|text| text.starts_with([']', '}'])) {
            *span = span.to(self.span(range.start..range.start + 1));
        }
        Ok(None)
    }

    fn mapping(&mut self, span: &mut Span, depth: usize) -> Result<Object, Failure> {
        let (mut members, mut merged) = (Object::default(), Vec::<Text>::new());
        while let Some((event, range)) = self.event_within(span)? {
            let is_merge = matches!(&event, Event::Scalar(text, ScalarStyle::Plain, ..) if text == "<<");
            let key = self.node(event, range.clone(), depth + 1)?;
            let (event, value_range) = self.event()?;
            let mut node = self.node(event, value_range, depth + 1)?;
            if node.span.range().is_empty() {
                node.span = key.span;
            }
            node.key = key.span;
            *span = span.to(node.span);
            if is_merge {
                for (name, inherited) in std::iter::once(&node).chain(node.items()).flat_map(Node::members) {
                    if !members.contains_key(name) {
                        members.insert(name.into(), inherited.clone());
                        merged.push(name.into());
                    }
                }
                continue;
            }
            let name = match &key.value {
                Value::String(text) | Value::Date(text) => text.clone(),
                Value::Object(_) => "[object Object]".into(),
                _ => key.to_json().to_string().into(),
            };
            let overrides =
                merged.iter().position(|inherited| *inherited == name).map(|index| merged.swap_remove(index));
            if members.insert(name, node).is_some() && overrides.is_none() {
                return Err((range.start, "a repeated key".to_owned()));
            }
        }
        Ok(members)
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Option<Value> {
    match tag {
        Some(tag) if tag.suffix == "!" => Some(if text.is_empty() { Value::Null } else { text.into() }),
        Some(tag) if !tag.is_yaml_core_schema() => None,
        Some(tag) if tag.suffix == "str" => Some(text.into()),
        None if style != ScalarStyle::Plain => Some(text.into()),
        _ => Some(plain(text)),
    }
}

/// What an unquoted scalar is.
pub fn plain(text: &str) -> Value {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$")
            .expect("a valid pattern")
    });
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => text.into(),
        _ if text.get(4..5) == Some("-") && DATE.is_match(text) => Value::Date(text.into()),
        _ => number(text).map_or_else(|| text.into(), Value::Number),
    }
}

fn number(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = unsigned.replace('_', "");
    let in_base = |digits: &str, base| {
        u64::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with('+')).map(|whole| whole as f64)
    };
    let magnitude = match digits.as_bytes() {
        _ if text.ends_with('_') || unsigned.starts_with('_') => return None,
        b".inf" | b".Inf" | b".INF" => f64::INFINITY,
        b".nan" | b".NaN" | b".NAN" if unsigned == text => f64::NAN,
        [b'0', b'x', ..] => in_base(&digits[2..], 16)?,
        [b'0', b'b', ..] => in_base(&digits[2..], 2)?,
        [b'0', b'0'..=b'9', ..] => in_base(&digits, 8)?,
        [b'1'..=b'9', ..] if digits.contains(':') => {
            let mut places = digits.split(':');
            let first = in_base(places.next()?, 10)?;
            places.try_fold(first, |sum, place| {
                in_base(place, 10).filter(|&part| part < 60.0 && place.len() < 3).map(|part| sum * 60.0 + part)
            })?
        }
        [b'.', ..] if unsigned != text => return None,
        [b'0'..=b'9' | b'.', ..] => digits.parse().ok()?,
        _ => return None,
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}
