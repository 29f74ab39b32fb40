//! JSON with comments and trailing commas, as strictly as opencode reads it.

use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::tokens::{self, Kind};
use super::{FileId, MAX_DEPTH, Node, Object, Rewrite, Span, Value};

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Parsed {
    pub root: Node,
    pub repeats: Vec<Repeat>,
}

/// A key that a table holds twice.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub lost: Node,
    pub kept: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    At(Span),
    TooDeep(Span),
}

/// Parses the rewritten text. Spans point into the text as it was before.
pub fn parse(rewrite: &Rewrite, file: FileId) -> Result<Parsed, Malformed> {
    let mut reader = Reader { rewrite, file, repeats: Vec::new() };
    let text = rewrite.text.as_ref();
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &OPTIONS).map_err(|error| {
        let span = reader.span(error.range().start..error.range().end);
        if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
            Malformed::TooDeep(span)
        } else {
            Malformed::At(span)
        }
    })?;
    // The library takes any Unicode white space.
    if (!text.is_ascii() || memchr::memchr2(0x0b, 0x0c, text.as_bytes()).is_some())
        && let Some(odd) = tokens::tokens(text).find(|token| token.kind == Kind::OddSpace)
    {
        return Err(Malformed::At(reader.span(odd.range)));
    }
    let root = reader.node(&parsed.value.ok_or(Malformed::At(Span::of_file(file)))?, 0)?;
    Ok(Parsed { root, repeats: reader.repeats })
}

struct Reader<'a> {
    rewrite: &'a Rewrite<'a>,
    file: FileId,
    repeats: Vec<Repeat>,
}

impl Reader<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, self.rewrite.original(range))
    }

    /// The span of a string or key. The library lets raw control characters through.
    fn string_span(&self, string: &impl Ranged) -> Result<Span, Malformed> {
        let range = string.start()..string.end();
        let raw_control = self.rewrite.text.as_bytes()[range.clone()].iter().any(|&byte| byte < 0x20);
        if raw_control { Err(Malformed::At(self.span(range))) } else { Ok(self.span(range)) }
    }

    fn node(&mut self, value: &ast::Value, depth: usize) -> Result<Node, Malformed> {
        let span = self.span(value.start()..value.end());
        let value = match value {
            ast::Value::Array(_) | ast::Value::Object(_) if depth >= MAX_DEPTH => return Err(Malformed::TooDeep(span)),
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
            ast::Value::NumberLit(number) => Value::Number(self::number(number.value).ok_or(Malformed::At(span))?),
            ast::Value::StringLit(string) => self.string_span(string).map(|_| string.value.as_ref().into())?,
            ast::Value::Array(array) => {
                array.elements.iter().map(|item| self.node(item, depth + 1)).collect::<Result<Vec<_>, _>>()?.into()
            }
            ast::Value::Object(object) => {
                let mut members = Object::with_capacity_and_hasher(object.properties.len(), Default::default());
                for property in &object.properties {
                    let node =
                        Node { key: self.string_span(&property.name)?, ..self.node(&property.value, depth + 1)? };
                    if let (index, Some(lost)) = members.insert_full(property.name.as_str().into(), node) {
                        self.repeats.push(Repeat { lost, kept: members[index].clone() });
                    }
                }
                members.into()
            }
        };
        Ok(Node::new(value, span))
    }
}

/// A number in JSON's own grammar, however large.
pub fn number(text: &str) -> Option<f64> {
    let is_number = text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
    (is_number && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()).then(|| text.parse().ok())?
}

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `text` as it must stand between the quotes of a JSON string.
pub fn escaped(text: &str) -> String {
    let quoted = quoted(text);
    quoted[1..quoted.len() - 1].to_owned()
}

/// A value on one line, spaced as people write it.
pub fn inline(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        serde_json::Value::Object(members) if !members.is_empty() => {
            format!(
                "{{ {} }}",
                members
                    .iter()
                    .map(|(key, item)| format!("{}: {}", quoted(key), inline(item)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        other => other.to_string(),
    }
}
