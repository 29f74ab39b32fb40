//! A JSON or YAML value that knows where it was written.

use std::sync::Arc;

use compact_str::CompactString;
use indexmap::IndexMap;

use super::Span;

pub type Text = CompactString;
pub type Object = IndexMap<Text, Node, foldhash::fast::RandomState>;

/// Cloning is cheap: tables and lists are shared until one is changed.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub span: Span,
    /// The key in front of the value, or the value's own span where there is none.
    pub key: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(Text),
    /// A YAML timestamp, which is no string to opencode.
    Date(Text),
    Array(Arc<Vec<Node>>),
    Object(Arc<Object>),
}

/// Nodes are equal if their values are, wherever they were written.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<Vec<Node>> for Value {
    fn from(items: Vec<Node>) -> Self {
        Self::Array(Arc::new(items))
    }
}

/// As in JavaScript, keys that are array indices move to the front, in ascending order.
impl From<Object> for Value {
    fn from(mut members: Object) -> Self {
        if members.keys().any(|key| array_index(key).is_some()) {
            members.sort_by_cached_key(|key, _| array_index(key).unwrap_or(u32::MAX));
        }
        Self::Object(Arc::new(members))
    }
}

fn array_index(key: &str) -> Option<u32> {
    let canonical = matches!(key.as_bytes(), [b'0'] | [b'1'..=b'9', ..]);
    canonical.then(|| key.parse().ok())?.filter(|&index| index != u32::MAX)
}

impl Node {
    pub fn new(value: impl Into<Value>, span: Span) -> Self {
        Self { value: value.into(), span, key: span }
    }

    /// Another value that stands for this one, and so points to the same place.
    #[must_use]
    pub fn with(&self, value: impl Into<Value>) -> Self {
        Self { value: value.into(), span: self.span, key: self.key }
    }

    /// A table that stands for this value. Absent members are left out.
    #[must_use]
    pub fn table<'a>(&self, members: impl IntoIterator<Item = (&'a str, Option<Node>)>) -> Self {
        self.with(members.into_iter().filter_map(|(key, node)| Some((key.into(), node?))).collect::<Object>())
    }

    /// The key and the value together.
    pub fn whole(&self) -> Span {
        self.key.to(self.span)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Value::Object(members) = &self.value { Some(members) } else { None }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    /// Whether there is neither a member nor an item.
    pub fn is_empty(&self) -> bool {
        self.children().next().is_none()
    }

    /// The items of a list. Anything else has none.
    pub fn items(&self) -> &[Node] {
        if let Value::Array(items) = &self.value { items } else { &[] }
    }

    /// The members of a table. Anything else has none.
    pub fn members(&self) -> impl DoubleEndedIterator<Item = (&str, &Node)> + Clone {
        self.as_object().into_iter().flatten().map(|(key, node)| (key.as_str(), node))
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> + Clone {
        self.members().map(|(_, node)| node).chain(self.items())
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_object()?.get(key)
    }

    pub fn at(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub fn flag_of(&self, key: &str) -> Option<bool> {
        self.get(key)?.as_bool()
    }

    pub fn members_of(&self, key: &str) -> impl DoubleEndedIterator<Item = (&str, &Node)> + use<'_> {
        self.get(key).into_iter().flat_map(Node::members)
    }

    pub fn items_of(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    fn members_mut(&mut self) -> Option<&mut Object> {
        if let Value::Object(members) = &mut self.value { Some(Arc::make_mut(members)) } else { None }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.get(key)?;
        self.members_mut()?.get_mut(key)
    }

    /// Sets a member of a table. An existing key keeps its place.
    pub fn set(&mut self, key: &str, node: Node) {
        let Some(members) = self.members_mut() else { return };
        match array_index(key).filter(|_| !members.contains_key(key)) {
            Some(index) => {
                let place = members.partition_point(|other, _| array_index(other).is_some_and(|other| other < index));
                members.shift_insert(place, key.into(), node)
            }
            None => members.insert(key.into(), node),
        };
    }

    /// Sets a value at a path, making the tables on the way.
    pub fn set_at(&mut self, path: &[&str], node: Node) {
        match path {
            [] => *self = node,
            [key, rest @ ..] => {
                if self.get(key).is_none() {
                    self.set(key, node.with(Object::default()));
                }
                if let Some(inner) = self.get_mut(key) {
                    inner.set_at(rest, node);
                }
            }
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        self.get(key)?;
        self.members_mut()?.shift_remove(key)
    }

    pub fn remove_at(&mut self, path: &[&str]) -> Option<Node> {
        let (last, way) = path.split_last()?;
        self.at(path)?;
        way.iter().try_fold(self, |node, key| node.get_mut(key))?.remove(last)
    }

    /// Lays `later` over this value. Tables merge key by key, and anything else replaces.
    pub fn merge(&mut self, later: &Node) {
        if !self.is_object() || !later.is_object() || self.is_empty() {
            *self = later.clone();
            return;
        }
        for (key, node) in later.members() {
            match self.get_mut(key) {
                Some(own) => own.merge(node),
                None => self.set(key, node.clone()),
            }
        }
    }

    /// The same tree without the members and items that `unwanted` picks.
    #[must_use]
    pub fn without(&self, unwanted: &impl Fn(&Node) -> bool) -> Self {
        match &self.value {
            Value::Array(items) => self.with(
                items.iter().filter(|item| !unwanted(item)).map(|item| item.without(unwanted)).collect::<Vec<_>>(),
            ),
            Value::Object(_) => {
                self.table(self.members().map(|(key, node)| (key, (!unwanted(node)).then(|| node.without(unwanted)))))
            }
            _ => self.clone(),
        }
    }

    /// The way from this node to the innermost one that holds `span`: each step's key or index, and node.
    pub fn way_to(&self, span: Span) -> Vec<(Text, &Node)> {
        let mut way = Vec::new();
        let mut node = self;
        while let Some(step) = node.child_holding(span) {
            node = step.1;
            way.push(step);
        }
        way
    }

    fn child_holding(&self, span: Span) -> Option<(Text, &Node)> {
        let holds = |node: &Node| node.whole().contains(span);
        let before = |node: &Node| node.span.end <= span.start;
        if let Some(members) = self.as_object() {
            // Members stand in the order written, apart from integer and repeated keys.
            let likely =
                members.get_index(members.partition_point(|_, node| before(node))).filter(|(_, node)| holds(node));
            return likely
                .or_else(|| members.iter().find(|(_, node)| holds(node)))
                .map(|(key, node)| (key.clone(), node));
        }
        let index = self.items().partition_point(before);
        self.items().get(index).filter(|item| holds(item)).map(|item| (index.to_string().into(), item))
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.to_json_by(&str::to_owned, &|_| None)
    }

    /// Plain JSON, with keys passed through `key` and any value that `replace` answers for replaced.
    pub fn to_json_by(
        &self,
        key: &impl Fn(&str) -> String,
        replace: &impl Fn(&Node) -> Option<String>,
    ) -> serde_json::Value {
        use serde_json::Value as Json;
        const EXACT: f64 = (1u64 << 53) as f64;
        match &self.value {
            Value::Array(items) => items.iter().map(|item| item.to_json_by(key, replace)).collect(),
            Value::Object(members) => {
                members.iter().map(|(name, node)| (key(name), node.to_json_by(key, replace))).collect()
            }
            scalar => replace(self).map(Json::String).unwrap_or_else(|| match scalar {
                Value::Bool(flag) => Json::from(*flag),
                Value::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT => Json::from(*number as i64),
                Value::Number(number) => Json::from(*number),
                Value::String(text) | Value::Date(text) => Json::from(text.as_str()),
                _ => Json::Null,
            }),
        }
    }

    /// A value that nobody wrote, pointing to `span`.
    pub fn from_json(json: &serde_json::Value, span: Span) -> Self {
        use serde_json::Value as Json;
        let value = match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.iter().map(|item| Self::from_json(item, span)).collect::<Vec<_>>().into(),
            Json::Object(members) => {
                members.iter().map(|(key, item)| (key.into(), Self::from_json(item, span))).collect::<Object>().into()
            }
        };
        Self::new(value, span)
    }
}
