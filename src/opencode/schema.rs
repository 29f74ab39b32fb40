//! The config's JSON Schemas, applied as opencode applies them: the first alternative that fits
//! wins, and keys that a table does not list are stripped, not refused.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{LazyLock, OnceLock};

use foldhash::HashSet;
use indexmap::IndexMap;
use regex_lite::Regex;
use serde::Deserialize;

use super::{Cause, Effect, Problem, Version};
use crate::source::{Node, Source, Span, Value};

#[derive(Deserialize)]
struct Document {
    #[serde(rename = "$ref")]
    root: &'static str,
    #[serde(rename = "$defs")]
    definitions: BTreeMap<&'static str, Unread>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Schema {
    #[serde(rename = "$ref")]
    reference: Option<&'static str>,
    #[serde(rename = "type")]
    kind: Option<&'static str>,
    #[serde(rename = "enum")]
    choices: Vec<serde_json::Value>,
    any_of: Vec<Schema>,
    properties: IndexMap<&'static str, Unread, foldhash::fast::RandomState>,
    #[serde(deserialize_with = "other_keys")]
    additional_properties: OtherKeys,
    required: Vec<&'static str>,
    items: Option<Box<Schema>>,
    prefix_items: Vec<Schema>,
    minimum: Option<f64>,
    exclusive_minimum: Option<f64>,
    maximum: Option<f64>,
    pattern: Option<String>,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
    #[serde(skip)]
    resolved: OnceLock<&'static Schema>,
}

/// A schema that is parsed when it is first needed. A usual setup needs a tenth of them.
struct Unread {
    text: &'static str,
    schema: OnceLock<Box<Schema>>,
}

impl Unread {
    fn get(&self) -> &Schema {
        self.schema.get_or_init(|| serde_json::from_str(self.text).expect("the embedded schemas are tested"))
    }
}

impl Deserialize<'static> for Unread {
    fn deserialize<D: serde::Deserializer<'static>>(from: D) -> Result<Self, D::Error> {
        Ok(Self { text: <&serde_json::value::RawValue>::deserialize(from)?.get(), schema: OnceLock::new() })
    }
}

#[derive(Default)]
enum OtherKeys {
    #[default]
    Kept,
    Stripped,
    Checked(Unread),
}

fn other_keys<D: serde::Deserializer<'static>>(from: D) -> Result<OtherKeys, D::Error> {
    let schema = Unread::deserialize(from)?;
    Ok(match schema.text {
        "false" => OtherKeys::Stripped,
        "true" | "{}" => OtherKeys::Kept,
        _ => OtherKeys::Checked(schema),
    })
}

fn document(version: Version) -> &'static Document {
    fn parse(text: &'static str) -> Document {
        serde_json::from_str(text).expect("the embedded schemas are tested")
    }
    static V1: LazyLock<Document> = LazyLock::new(|| parse(include_str!("../../schema/opencode-1.json")));
    static V2: LazyLock<Document> = LazyLock::new(|| parse(include_str!("../../schema/opencode-2.json")));
    match version {
        Version::V1 => &V1,
        Version::V2 => &V2,
    }
}

static ANYTHING: LazyLock<Schema> = LazyLock::new(Schema::default);

/// What one place in the config may hold.
#[derive(Clone, Copy)]
pub struct Shape {
    pub version: Version,
    schema: &'static Schema,
}

impl fmt::Debug for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Shape({}, {:?})", self.version, self.kind())
    }
}

/// What checking a value found.
#[derive(Default)]
pub struct Verdict {
    /// Values that do not fit, and tables that lack a key.
    pub errors: Vec<(Span, Cause)>,
    /// Keys that their table does not list.
    strangers: Vec<(Span, Shape)>,
    /// The keys among those that stand beside an error, and are likely part of the same mistake.
    beside_error: Vec<Span>,
}

impl Shape {
    pub fn root(version: Version) -> Self {
        Self::named(version, document(version).root)
    }

    fn named(version: Version, reference: &str) -> Self {
        let name = reference.trim_start_matches("#/$defs/");
        Self { version, schema: &ANYTHING }.to(document(version).definitions.get(name).map_or(&ANYTHING, Unread::get))
    }

    fn to(self, schema: &'static Schema) -> Self {
        let resolve = |reference| *schema.resolved.get_or_init(|| Self::named(self.version, reference).schema);
        Self { schema: schema.reference.map_or(schema, resolve), ..self }
    }

    /// The alternatives, or this shape alone.
    pub fn branches(self) -> Vec<Self> {
        if self.schema.any_of.is_empty() {
            return vec![self];
        }
        self.schema.any_of.iter().flat_map(|branch| self.to(branch).branches()).collect()
    }

    /// The shape of a listed key, in any alternative.
    pub fn listed(self, key: &str) -> Option<Self> {
        let own = self.schema.properties.get(key).map(|schema| self.to(schema.get()));
        own.or_else(|| self.schema.any_of.iter().find_map(|branch| self.to(branch).listed(key)))
    }

    /// The shape of a table's entries or a list's items, in any alternative.
    pub fn entry(self) -> Option<Self> {
        match (&self.schema.additional_properties, &self.schema.items) {
            (OtherKeys::Checked(schema), _) => Some(self.to(schema.get())),
            (_, Some(schema)) => Some(self.to(schema)),
            _ => self.schema.any_of.iter().find_map(|branch| self.to(branch).entry()),
        }
    }

    /// The shape at a path. Where the schema says nothing, anything fits.
    #[must_use]
    pub fn at(self, path: &[&str]) -> Self {
        path.iter()
            .fold(self, |shape, key| shape.listed(key).or_else(|| shape.entry()).unwrap_or_else(|| self.to(&ANYTHING)))
    }

    /// The listed keys, of every alternative.
    pub fn keys(self) -> Vec<&'static str> {
        self.branches().iter().flat_map(|branch| branch.schema.properties.keys().copied()).collect()
    }

    pub fn kind(self) -> Option<&'static str> {
        self.schema.kind
    }

    pub fn choices(self) -> &'static [serde_json::Value] {
        &self.schema.choices
    }

    pub fn pattern(self) -> Option<&'static str> {
        self.schema.pattern.as_deref()
    }

    /// The least whole number that fits, if there is a limit worth naming.
    pub fn least(self) -> Option<f64> {
        self.schema.exclusive_minimum.map(|limit| limit + 1.0).or(self.schema.minimum).filter(|least| *least >= 0.0)
    }

    /// Whether a table keeps keys that it does not list.
    pub fn is_open(self) -> bool {
        !matches!(self.schema.additional_properties, OtherKeys::Stripped)
    }

    fn has_type_of(self, value: &Value) -> bool {
        match (self.schema.kind, value) {
            (Some("integer"), Value::Number(number)) => number.fract() == 0.0,
            (None, _)
            | (Some("string"), Value::String(_))
            | (Some("number"), Value::Number(_))
            | (Some("boolean"), Value::Bool(_))
            | (Some("object"), Value::Object(_))
            | (Some("array"), Value::Array(_))
            | (Some("null"), Value::Null) => true,
            _ => false,
        }
    }

    fn admits(self, value: &Value) -> bool {
        let schema = self.schema;
        let is = |choice: &serde_json::Value| match value {
            Value::String(text) => choice.as_str() == Some(text),
            Value::Bool(flag) => choice.as_bool() == Some(*flag),
            _ => false,
        };
        let within = match value {
            Value::Number(number) => {
                schema.minimum.is_none_or(|limit| *number >= limit)
                    && schema.exclusive_minimum.is_none_or(|limit| *number > limit)
                    && schema.maximum.is_none_or(|limit| *number <= limit)
            }
            Value::String(text) => self.pattern().is_none_or(|pattern| {
                schema
                    .compiled
                    .get_or_init(|| Regex::new(pattern).ok())
                    .as_ref()
                    .is_none_or(|regex| regex.is_match(text))
            }),
            Value::Array(items) => schema.prefix_items.is_empty() || items.len() == schema.prefix_items.len(),
            _ => true,
        };
        self.has_type_of(value) && within && (schema.choices.is_empty() || schema.choices.iter().any(is))
    }

    pub fn fits(self, node: &Node) -> bool {
        self.check(node, None).errors.is_empty()
    }

    /// Checks `node`. A value that `source` did not look up is taken to fit.
    pub fn check(self, node: &Node, source: Option<&Source>) -> Verdict {
        let mut verdict = Verdict::default();
        self.visit(node, source, &mut verdict);
        verdict
    }

    fn visit(self, node: &Node, source: Option<&Source>, verdict: &mut Verdict) {
        if !self.schema.any_of.is_empty() {
            return self.visit_alternatives(node, source, verdict);
        }
        if !self.admits(&node.value) {
            return self.refuse(node, source, verdict);
        }
        for (index, item) in node.items().iter().enumerate() {
            if let Some(schema) = self.schema.prefix_items.get(index).or(self.schema.items.as_deref()) {
                self.to(schema).visit(item, source, verdict);
            }
        }
        if self.schema.kind == Some("object") {
            self.visit_members(node, source, verdict);
        }
    }

    fn refuse(self, node: &Node, source: Option<&Source>, verdict: &mut Verdict) {
        if node.as_str().is_none() || !source.is_some_and(|source| source.is_not_checked(node.span)) {
            verdict.errors.push((node.span, Cause::Mismatch(self)));
        }
    }

    fn visit_members(self, node: &Node, source: Option<&Source>, verdict: &mut Verdict) {
        let schema = self.schema;
        let missing = schema.required.iter().filter(|key| node.get(key).is_none());
        let errors_before = verdict.errors.len();
        verdict.errors.extend(missing.take(1).map(|key| (node.span, Cause::MissingKey(key, self))));
        let mut at_fault = verdict.errors.len() > errors_before;
        let mut strangers = Vec::new();
        for (key, member) in node.members() {
            match (schema.properties.get(key).map(Unread::get), &schema.additional_properties) {
                (Some(inner), _) => self.to(inner).visit(member, source, verdict),
                (None, OtherKeys::Checked(inner)) => self.to(inner.get()).visit(member, source, verdict),
                (None, OtherKeys::Kept) if schema.properties.is_empty() => {}
                (None, _) => strangers.push(member.span),
            }
            at_fault |= verdict.errors.last().is_some_and(|(span, _)| *span == member.span);
        }
        if at_fault && schema.properties.get("$schema").is_none() {
            verdict.beside_error.extend(&strangers);
        }
        verdict.strangers.extend(strangers.into_iter().map(|span| (span, self)));
    }

    fn visit_alternatives(self, node: &Node, source: Option<&Source>, verdict: &mut Verdict) {
        for branch in
            self.schema.any_of.iter().map(|branch| self.to(branch)).filter(|branch| branch.has_type_of(&node.value))
        {
            let trial = branch.check(node, source);
            if trial.errors.is_empty() {
                return verdict.strangers.extend(trial.strangers);
            }
        }
        match self.intended(node) {
            Some(branch) => branch.visit(node, source, verdict),
            None => self.refuse(node, source, verdict),
        }
    }

    /// The alternative that the writer of a table or list most likely meant.
    pub fn intended(self, node: &Node) -> Option<Self> {
        let containers = self.branches().into_iter().filter(|branch| matches!(branch.kind(), Some("object" | "array")));
        let likeness = |branch: &Self| {
            let tagged = node.get("type").zip(branch.listed("type")).is_some_and(|(tag, shape)| shape.fits(tag));
            (tagged, node.members().filter(|(key, _)| branch.listed(key).is_some()).count())
        };
        containers.filter(|branch| branch.has_type_of(&node.value)).rev().max_by_key(likeness)
    }
}

impl Verdict {
    /// Records what was found, with `effect` for each error, and returns `node` as opencode then holds it.
    pub fn apply(self, node: &Node, effect: Effect, problems: &mut Vec<Problem>) -> Node {
        let stripped = self.strangers.iter().filter(|(_, shape)| !shape.is_open()).map(|(span, _)| *span);
        let misfits =
            self.errors.iter().filter(|(_, cause)| matches!(cause, Cause::Mismatch(_))).map(|(span, _)| *span);
        let gone: HashSet<Span> = stripped.chain(misfits).collect();
        let beside_error: HashSet<Span> = self.beside_error.into_iter().collect();
        problems.extend(self.errors.into_iter().map(|(span, cause)| Problem::new(span, cause, effect)));
        for (span, shape) in self.strangers.into_iter().filter(|(span, _)| !beside_error.contains(span)) {
            problems.push(Problem::new(
                span,
                Cause::UnknownKey(shape),
                if shape.is_open() { Effect::Kept } else { Effect::Ignored },
            ));
        }
        if gone.is_empty() { node.clone() } else { node.without(&|child| gone.contains(&child.span)) }
    }
}

/// Validates the parts of one source, and records what is lost.
pub(super) struct Decoder<'a> {
    pub source: &'a Source,
    pub problems: &'a mut Vec<Problem>,
}

impl Decoder<'_> {
    /// `node` if it fits. If not, `effect` follows.
    pub fn take_or(&mut self, shape: Shape, node: &Node, effect: Effect) -> Option<Node> {
        let verdict = shape.check(node, Some(self.source));
        let fits = verdict.errors.is_empty();
        Some(verdict.apply(node, effect, self.problems)).filter(|_| fits)
    }

    /// `node` if it fits. If not, it is dropped.
    pub fn take(&mut self, shape: Shape, node: &Node) -> Option<Node> {
        self.take_or(shape, node, Effect::Dropped(node.span))
    }

    /// Whatever of `node` fits. If anything does not, opencode does not start.
    pub fn insist(&mut self, shape: Shape, node: &Node) -> Node {
        shape.check(node, Some(self.source)).apply(node, Effect::Fatal, self.problems)
    }

    /// `node` if `fits`. If not, it is dropped for not having `shape`.
    pub fn expect<'n>(&mut self, fits: bool, shape: Shape, node: &'n Node) -> Option<&'n Node> {
        let is_unknown = node.as_str().is_some() && self.source.is_not_checked(node.span);
        if !fits && !is_unknown {
            self.problems.push(Problem::new(node.span, Cause::Mismatch(shape), Effect::Dropped(node.span)));
        }
        fits.then_some(node)
    }

    pub fn ignore(&mut self, node: Option<&Node>, cause: Cause) {
        self.problems.extend(node.map(|node| Problem::ignored(node, cause)));
    }

    /// Sets a value that may also be given in the other spelling. `winner` replaces `loser`.
    pub fn prefer(&mut self, winner: Option<Node>, loser: Option<Node>) -> Option<Node> {
        if let (Some(winner), Some(loser)) = (&winner, &loser)
            && winner != loser
        {
            self.ignore(Some(loser), Cause::Conflict(winner.span));
        }
        winner.or(loser)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(schema: &Schema) -> usize {
        let other = if let OtherKeys::Checked(other) = &schema.additional_properties { Some(other) } else { None };
        let unread = schema.properties.values().chain(other).map(Unread::get);
        1 + unread
            .chain(&schema.any_of)
            .chain(&schema.prefix_items)
            .chain(schema.items.as_deref())
            .map(count)
            .sum::<usize>()
    }

    #[test]
    fn every_part_of_both_schemas_parses() {
        for version in Version::ALL {
            assert!(document(version).definitions.values().map(Unread::get).map(count).sum::<usize>() > 200);
        }
    }
}
