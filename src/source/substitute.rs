//! `{env:NAME}` and `{file:PATH}`, which opencode replaces in the raw text before it parses.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::tokens::{self, Kind, Token};
use super::{FileId, Rewrite, Span, Splice, json};
use crate::host::{Host, MAX_FILE_BYTES, ReadError};

#[derive(Clone, Debug)]
pub struct Reference {
    pub span: Span,
    pub target: Target,
    pub outcome: Outcome,
    pub in_comment: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Variable(String),
    File(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Value(String),
    /// The variable is unset or empty.
    Unset,
    Unreadable(ReadError),
    /// Beyond what the host can see. The reference stays as it is written.
    NotChecked,
}

impl Reference {
    pub fn value(&self) -> Option<&str> {
        if let Outcome::Value(value) = &self.outcome { Some(value) } else { None }
    }
}

/// Where the values of references come from.
#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    /// Nowhere: every reference stays as it is written.
    AsWritten,
    On {
        host: &'a Host,
        /// Where a relative `{file:}` starts.
        folder: &'a Path,
        /// Whether a variable's value is made safe for a JSON string.
        escape_variables: bool,
    },
}

/// Each `{MARK:ARGUMENT}` in `text`, and its argument.
fn occurrences<'a>(text: &'a str, mark: &'static str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + memchr::memmem::find(&text.as_bytes()[from..], mark.as_bytes())?;
            let argument = start + mark.len();
            from = argument + text[argument..].find('}')? + 1;
            if from > argument + 1 {
                return Some((start..from, &text[argument..from - 1]));
            }
        }
    })
}

/// Whether a reference reaches beyond the string or the line in which it starts.
pub fn runs_on(reference: &str) -> bool {
    reference.contains(['"', '\n'])
}

pub fn substitute<'a>(text: &'a str, file: FileId, lookup: Lookup) -> (Rewrite<'a>, Vec<Reference>) {
    let mut pass = Pass {
        text,
        file,
        rewrite: Rewrite::new(text),
        tokens: Vec::new(),
        references: Vec::new(),
        room: MAX_FILE_BYTES as usize,
    };
    pass.run("{env:", |_, _, name| {
        let (outcome, escape) = match lookup {
            // A reference that lacks its `}` runs on past its string, and no machine has a variable of that name.
            Lookup::On { host, escape_variables, .. } if host.sees_machine() || runs_on(name) => {
                (host.variable(name).map_or(Outcome::Unset, |value| Outcome::Value(value.to_owned())), escape_variables)
            }
            _ => (Outcome::NotChecked, false),
        };
        Some((Target::Variable(name.to_owned()), outcome, escape))
    });
    pass.run("{file:", |text, start, written| {
        let line = &text[tokens::line_start(text, start)..start];
        let (path, outcome) = match lookup {
            _ if line.trim_start().starts_with("//") => return None,
            Lookup::On { host, folder, .. } => read(host, folder, written),
            Lookup::AsWritten => (written.into(), Outcome::NotChecked),
        };
        Some((Target::File(path), outcome, true))
    });
    pass.references.sort_by_key(|reference| reference.span);
    (pass.rewrite, pass.references)
}

fn read(host: &Host, folder: &Path, written: &str) -> (PathBuf, Outcome) {
    let path = host.expand(folder, written);
    let of_this_machine = host.is_absolute(written) || written.starts_with('~') || written.contains("{env:");
    let outcome = if !host.knows(&path) || (of_this_machine && !host.sees_machine()) {
        Outcome::NotChecked
    } else {
        let trimmed =
            |text: String| text.trim_matches(|edge: char| edge.is_whitespace() || edge == '\u{feff}').to_owned();
        host.read_text(&path).map_or_else(Outcome::Unreadable, |text| Outcome::Value(trimmed(text)))
    };
    (path, outcome)
}

struct Pass<'a> {
    text: &'a str,
    file: FileId,
    rewrite: Rewrite<'a>,
    /// Of the text as written. Read only once a reference has been found.
    tokens: Vec<Token>,
    references: Vec<Reference>,
    /// Bytes that may still be inserted.
    room: usize,
}

impl Pass<'_> {
    /// `resolve` gets the text, the reference's offset and its argument, and says whether to escape the value.
    fn run(&mut self, mark: &'static str, resolve: impl Fn(&str, usize, &str) -> Option<(Target, Outcome, bool)>) {
        let mut splices = Vec::new();
        for (range, argument) in occurrences(&self.rewrite.text, mark) {
            let resolved = if self.room > 0 { resolve(&self.rewrite.text, range.start, argument) } else { None };
            let Some((target, outcome, escape)) = resolved else { continue };
            if self.tokens.is_empty() {
                self.tokens.extend(tokens::tokens(self.text));
            }
            let span = Span::new(self.file, self.rewrite.original(range.clone()));
            let token = self.tokens.get(self.tokens.partition_point(|token| token.range.end <= span.range().start));
            let written = &self.rewrite.text[range.clone()];
            let replacement = match &outcome {
                Outcome::Value(value) if escape => json::escaped(value),
                Outcome::Value(value) => value.clone(),
                Outcome::Unset | Outcome::Unreadable(_) => String::new(),
                Outcome::NotChecked if runs_on(written) => written.to_owned(),
                Outcome::NotChecked if token.is_some_and(|token| token.kind == Kind::Word) => json::quoted(written),
                // A path's single backslashes never reach the parser, so they are no syntax error.
                Outcome::NotChecked if serde_json::from_str::<String>(&format!("\"{written}\"")).is_err() => {
                    written.replace('\\', "\\\\")
                }
                Outcome::NotChecked => written.to_owned(),
            };
            self.room = self.room.saturating_sub(replacement.len());
            let outcome = if self.room == 0 { Outcome::Unreadable(ReadError::TooLarge) } else { outcome };
            splices.extend((replacement != written).then(|| Splice::new(range, replacement)));
            self.references.push(Reference { span, target, outcome, in_comment: token.is_some_and(Token::is_trivia) });
        }
        self.rewrite.apply(splices);
    }
}
