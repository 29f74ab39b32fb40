//! Values as lines of JSON or YAML, in the layout that people write.

use std::ops::Range;

use foldhash::HashMap;

use crate::source::front_matter::{self, Matter};
use crate::source::tokens::{self, Kind};
use crate::source::{FileId, Node, Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Yaml,
}

impl Format {
    pub fn comment_mark(self) -> &'static str {
        if self == Self::Json { "//" } else { "#" }
    }
}

/// The comments that go with a value, each with its markers.
#[derive(Clone, Default)]
pub struct Remarks {
    pub above: Vec<String>,
    pub beside: Vec<String>,
    /// After the last member of a table or list.
    pub closing: Vec<String>,
}

pub struct Printer<'a> {
    pub format: Format,
    /// One level of indentation.
    pub unit: &'a str,
    /// By the address of their node.
    pub remarks: HashMap<usize, Remarks>,
    /// The text of a scalar that must stay as it was written.
    pub verbatim: &'a dyn Fn(&Node) -> Option<String>,
}

const LONGEST_LINE: usize = 100;
/// Rules are easier to compare with one on each line.
const LONGEST_ITEM: usize = 160;

pub fn address(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}

fn entries(node: &Node) -> impl Iterator<Item = (Option<&str>, &Node)> {
    node.members().map(|(key, value)| (Some(key), value)).chain(node.items().iter().map(|item| (None, item)))
}

impl<'a> Printer<'a> {
    pub fn new(format: Format, unit: &'a str) -> Self {
        Self { format, unit, remarks: HashMap::default(), verbatim: &|_| None }
    }

    fn text(&self, text: &str) -> String {
        if self.format == Format::Json { json::quoted(text) } else { front_matter::scalar(text) }
    }

    /// The value on one line, if that suits it.
    fn flat(&self, key: Option<&str>, node: &Node) -> Option<String> {
        if self.remarks.get(&address(node)).is_some_and(|remarks| !remarks.closing.is_empty()) {
            return None;
        }
        let (open, close) = match &node.value {
            Value::Array(_) if node.is_empty() => return Some("[]".to_owned()),
            Value::Object(_) if node.is_empty() => return Some("{}".to_owned()),
            Value::Array(_) if self.format == Format::Json => ("[", "]"),
            Value::Object(_) if self.format == Format::Json && matches!(key, None | Some("limit")) => ("{ ", " }"),
            Value::Array(_) | Value::Object(_) => return None,
            _ => {
                return (self.verbatim)(node).or_else(|| {
                    Some(node.as_str().map_or_else(|| node.to_json().to_string(), |text| self.text(text)))
                });
            }
        };
        let parts = entries(node).map(|(key, child)| {
            let is_plain = !child.is_object() && !child.is_array() && !self.remarks.contains_key(&address(child));
            let value = is_plain.then(|| self.flat(key, child))??;
            Some(key.map(|key| format!("{}: {value}", self.text(key))).unwrap_or(value))
        });
        let line = format!("{open}{}{close}", parts.collect::<Option<Vec<_>>>()?.join(", "));
        (line.len() <= if key.is_none() { LONGEST_ITEM } else { LONGEST_LINE }).then_some(line)
    }

    /// A member, or without a key an item. Its own comments are left to its table.
    pub fn entry(&self, key: Option<&str>, node: &Node) -> Vec<String> {
        let head = match (key, self.format) {
            (Some(key), _) => format!("{}: ", self.text(key)),
            (None, Format::Json) => String::new(),
            (None, Format::Yaml) => "- ".to_owned(),
        };
        if let Some(line) = self.flat(key, node) {
            return vec![head + &line];
        }
        let unit = if self.format == Format::Yaml && key.is_none() { "  " } else { self.unit };
        let mut lines: Vec<_> = self.inside(node).into_iter().map(|line| format!("{unit}{line}")).collect();
        match (self.format, key) {
            (Format::Json, _) => {
                lines.insert(0, head + if node.is_array() { "[" } else { "{" });
                lines.push(if node.is_array() { "]" } else { "}" }.to_owned());
            }
            (Format::Yaml, Some(_)) => lines.insert(0, head.trim_end().to_owned()),
            (Format::Yaml, None) => {
                let first = lines.iter_mut().find(|line| !line.trim_start().starts_with('#'));
                first.into_iter().for_each(|line| line.replace_range(..2, &head));
            }
        }
        lines
    }

    /// The members or items of a value, with their comments.
    pub fn inside(&self, node: &Node) -> Vec<String> {
        let (mut lines, nothing) = (Vec::new(), Remarks::default());
        let of = |node: &Node| self.remarks.get(&address(node)).unwrap_or(&nothing);
        let mut children = entries(node).peekable();
        while let Some((key, child)) = children.next() {
            let mut own = self.entry(key, child);
            if let Some(last) = own.last_mut().filter(|_| self.format == Format::Json && children.peek().is_some()) {
                last.push(',');
            }
            own[0].extend(of(child).beside.iter().map(|comment| format!(" {comment}")));
            lines.extend(of(child).above.iter().cloned().chain(own));
        }
        lines.extend(of(node).closing.iter().cloned());
        lines
    }

    /// A whole JSON file.
    pub fn file(&self, root: &Node) -> Vec<String> {
        let own = self.remarks.get(&address(root)).cloned().unwrap_or_default();
        let inside = self.inside(root).into_iter().map(|line| format!("{}{line}", self.unit));
        own.above.into_iter().chain(["{".to_owned()]).chain(inside).chain(["}".to_owned()]).chain(own.beside).collect()
    }
}

/// The comments of a JSONC text, or of a markdown text's front matter.
pub fn comments(text: &str, format: Format) -> Vec<Range<usize>> {
    if format == Format::Json {
        return tokens::tokens(text).filter(|token| token.kind == Kind::Comment).map(|token| token.range).collect();
    }
    fn scalars(node: &Node, found: &mut Vec<Range<usize>>) {
        found.extend((node.key != node.span).then(|| node.key.range()));
        found.extend((!node.is_object() && !node.is_array()).then(|| node.span.range()));
        node.children().for_each(|child| scalars(child, found));
    }
    let (Some(parts), (Matter::Parsed(keys) | Matter::Repaired(keys, _), _)) =
        (front_matter::split(text), front_matter::read(text, FileId(0)))
    else {
        return Vec::new();
    };
    let (mut taken, mut found) = (Vec::new(), Vec::<Range<usize>>::new());
    scalars(&keys, &mut taken);
    for at in text[..parts.matter.end].match_indices('#').map(|(at, _)| at) {
        if text[..at].ends_with(char::is_whitespace)
            && !taken.iter().chain(found.last()).any(|range| range.contains(&at))
        {
            found.push(at..at + text[at..].lines().next().map_or(0, str::len));
        }
    }
    found
}
