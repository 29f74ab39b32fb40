//! The front matter of a markdown file, found and repaired as opencode does.

use std::ops::Range;

pub use super::yaml::YamlError;
use super::{FileId, Node, Object, Rewrite, Span, Splice, Value, json, yaml};

#[derive(Clone, Debug)]
pub enum Matter {
    /// The text does not start with `---`.
    Absent,
    Parsed(Node),
    /// It parses only once values that hold a colon are quoted.
    Repaired(Node, YamlError),
    Broken {
        error: YamlError,
        /// Whether the repair changed the text and failed as well.
        after_repair: bool,
    },
    /// `---js`, which opencode runs.
    Script,
}

/// The parts of a markdown text with front matter.
pub struct Parts<'a> {
    pub language: &'a str,
    pub matter: Range<usize>,
    pub body: usize,
    pub closed: bool,
}

pub fn split(text: &str) -> Option<Parts<'_>> {
    let rest = text.strip_prefix("---").filter(|rest| !rest.starts_with('-'))?;
    let first_line = rest.split('\n').next().unwrap_or_default().trim_end_matches('\r');
    let language = if first_line.len() == rest.len() { "" } else { first_line.trim() };
    let start = 3 + if language.is_empty() { 0 } else { first_line.len() };
    let Some(end) = text[start..].find("\n---").map(|at| start + at) else {
        return Some(Parts { language, matter: start..text.len(), body: text.len(), closed: false });
    };
    let after = &text[end + 4..];
    let after = after.strip_prefix('\r').unwrap_or(after);
    let body = text.len() - after.strip_prefix('\n').unwrap_or(after).len();
    Some(Parts { language, matter: start..end, body, closed: true })
}

/// The front matter, and the offset at which the body starts.
pub fn read(text: &str, file: FileId) -> (Matter, usize) {
    let Some(parts) = split(text) else { return (Matter::Absent, 0) };
    let (matter, offset) = (&text[parts.matter.clone()], parts.matter.start);
    let keys = |node: Node| if node.is_object() { node } else { node.with(Object::default()) };
    let broken = |message: &str| {
        let error = YamlError { span: Span::new(file, 0..offset), message: message.to_owned() };
        Matter::Broken { error, after_repair: false }
    };
    let found = match parts.language.to_ascii_lowercase().as_str() {
        "js" | "javascript" => Matter::Script,
        "json" => {
            let mut alone = Rewrite::new(&text[..parts.matter.end]);
            alone.apply(vec![Splice::new(0..offset, "")]);
            let strict = serde_json::from_str::<serde::de::IgnoredAny>(matter).is_ok();
            json::parse(&alone, file)
                .ok()
                .filter(|_| strict)
                .map_or_else(|| broken("it is not valid JSON"), |parsed| Matter::Parsed(keys(parsed.root)))
        }
        "" | "yaml" | "yml" => match yaml::parse(Rewrite::new(matter), file, offset) {
            Ok(node) => Matter::Parsed(keys(node)),
            Err(error) => {
                let repairable = parts.closed && matter.trim_start_matches('\r').starts_with('\n');
                let splices = if repairable { colon_repairs(matter) } else { Vec::new() };
                let after_repair = !splices.is_empty();
                let mut repaired = Rewrite::new(matter);
                repaired.apply(splices);
                match after_repair.then(|| yaml::parse(repaired, file, offset)) {
                    Some(Ok(node)) => Matter::Repaired(keys(node), error),
                    Some(Err(error)) => Matter::Broken { error, after_repair },
                    // The repair also rewrites the line ends between keys.
                    None => Matter::Broken {
                        error,
                        after_repair: repairable && matter.trim_start_matches('\r').contains("\r\n"),
                    },
                }
            }
        },
        _ => broken("the text after the opening `---` is read as the name of a language"),
    };
    (found, parts.body)
}

/// Turns each top-level unquoted value that holds a colon into a block of text.
fn colon_repairs(matter: &str) -> Vec<Splice> {
    let mut splices = Vec::new();
    let mut start = 0;
    for line in matter.split_inclusive('\n') {
        if let Some((key, value)) = line.split_once(':') {
            let name = key.trim_end();
            let plain_key = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let trimmed = value.trim_start();
            if plain_key && trimmed.contains(':') && !trimmed.starts_with(['"', '\'']) {
                let value_start = start + line.len() - trimmed.len();
                splices.push(Splice::new(start + name.len()..value_start, ": |-\n  "));
                splices.push(Splice::new(
                    value_start + trimmed.trim_end().len()..start + line.trim_end_matches('\n').len(),
                    "",
                ));
            }
        }
        start += line.len();
    }
    splices
}

/// `text` as a YAML scalar that reads back as the same string.
pub fn scalar(text: &str) -> String {
    let harmless = |character: char| character.is_alphanumeric() || " _-./()".contains(character);
    let bare = text.starts_with(char::is_alphabetic) && text.chars().all(harmless) && !text.ends_with(' ');
    if bare && yaml::plain(text) == Value::from(text) {
        return text.to_owned();
    }
    let needs_escape = |character: char| {
        character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    let escaped = |character: char| {
        if needs_escape(character) { format!("\\u{:04x}", character as u32) } else { character.to_string() }
    };
    json::quoted(text).chars().map(escaped).collect()
}
