//! Keeps secrets and control characters out of whatever is printed.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::secret::{self, Secret};
use super::{Node, Source, Sources, Span, Splice, Value, json, spliced};

const HIDDEN: &str = "***";
/// A shorter value would also be found where it is no secret. It is still masked by its origin.
const SHORTEST_SOUGHT: usize = 6;

/// `text` with the characters that could steer a terminal written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |character: char| {
        character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|character| if steers(character) { character.escape_default().to_string() } else { character.to_string() })
        .collect()
}

impl Source {
    /// The credentials that are written out in this text.
    pub fn secrets(&self) -> &[Secret] {
        self.secrets
            .get_or_init(|| if self.is_markdown() { secret::in_text(&self.text) } else { secret::in_json(&self.text) })
    }
}

pub struct Mask<'a> {
    sources: &'a Sources,
    /// Each value that must not be seen, longest first, and what to show in its place.
    sought: OnceLock<Vec<(String, String)>>,
}

impl<'a> Mask<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, sought: OnceLock::new() }
    }

    /// What hides the secrets within `span`, as changes to the text of that span.
    pub fn splices(&self, span: Span) -> Vec<Splice> {
        let (secrets, within) = (self.sources[span.file].secrets(), span.range());
        let clip = |range: &Range<usize>| {
            range.start.max(within.start) - within.start..range.end.min(within.end) - within.start
        };
        // At most one earlier secret reaches into the span, and one may lie within it.
        let first = secrets.partition_point(|secret| secret.range.start < within.start).saturating_sub(2);
        let near = secrets[first..].iter().take_while(|secret| secret.range.start < within.end);
        let mut splices: Vec<_> = near
            .filter(|secret| secret.range.end > within.start)
            .map(|secret| Splice::new(clip(&secret.range), HIDDEN))
            .collect();
        splices.dedup_by(|later, earlier| later.range.end <= earlier.range.end);
        splices
    }

    /// A scalar as it may be shown, if that is not its value: with its references as written, and no secrets.
    pub fn scalar(&self, node: &Node) -> Option<String> {
        let source = self.sources.get(node.span.file)?;
        if source.is_markdown() {
            return node.as_str().map(|text| self.text(text)).filter(|shown| Some(shown.as_str()) != node.as_str());
        }
        let splices = if matches!(node.value, Value::String(_)) { self.splices(node.span) } else { Vec::new() };
        let written = self.sources.text(node.span);
        if splices.is_empty() && source.references_in(node.span).next().is_none() {
            return None;
        }
        // A value that opencode derives from a whole table points to that table.
        if written.ends_with(['}', ']']) && !written.starts_with("{env:") && !written.starts_with("{file:") {
            return node.as_str().map(|text| self.text(text));
        }
        let shown = spliced(written, splices);
        Some(serde_json::from_str(&shown).unwrap_or_else(|_| shown.trim_matches('"').to_owned()))
    }

    pub fn json(&self, node: &Node) -> serde_json::Value {
        node.to_json_by(&|key| self.known(key).into_owned(), &|scalar| self.scalar(scalar))
    }

    /// Masks every string of a value that holds no spans.
    pub fn throughout(&self, value: &mut serde_json::Value) {
        match value {
            serde_json::Value::String(text) => *text = self.text(text),
            serde_json::Value::Array(items) => items.iter_mut().for_each(|item| self.throughout(item)),
            serde_json::Value::Object(members) => members.values_mut().for_each(|member| self.throughout(member)),
            _ => {}
        }
    }

    fn sought(&self) -> &[(String, String)] {
        self.sought.get_or_init(|| {
            let mut sought = Vec::new();
            for (_, source) in self.sources.iter().filter(|(_, source)| !source.is_markdown()) {
                let given = source
                    .references
                    .iter()
                    .filter_map(|reference| Some((reference.value()?, self.sources.text(reference.span))));
                let written = source.secrets().iter().map(|secret| (&source.text[secret.range.clone()], HIDDEN));
                // A word such as "ollama" in a key's place is a dummy, and has other uses in a message.
                let is_word = |value: &str| value.len() < 10 && value.bytes().all(|byte| byte.is_ascii_lowercase());
                for (value, shown) in
                    given.chain(written).filter(|(value, _)| value.len() >= SHORTEST_SOUGHT && !is_word(value))
                {
                    sought.extend([value.to_owned(), json::escaped(value)].map(|form| (form, shown.to_owned())));
                }
            }
            sought.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then(a.cmp(b)));
            sought.dedup_by(|a, b| a.0 == b.0);
            sought
        })
    }

    /// `text` without the values that the setup's references gave and its files hold as secrets.
    pub fn known<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.sought().iter().fold(Cow::Borrowed(text), |text, (value, shown)| match text.contains(value.as_str()) {
            true => Cow::Owned(text.replace(value.as_str(), shown)),
            false => text,
        })
    }

    /// `text` without known secrets, nor anything else that surely is one.
    pub fn text(&self, text: &str) -> String {
        let text = self.known(text);
        let certain = secret::in_text(&text).into_iter().filter(|secret| secret.certain);
        spliced(&text, certain.map(|secret| Splice::new(secret.range, HIDDEN)).collect())
    }
}
