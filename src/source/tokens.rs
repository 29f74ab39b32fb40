//! Splits text that is meant to be JSONC into tokens, however broken it is.

use std::ops::Range;

use super::Splice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `{` or `[`
    Open(u8),
    /// `}` or `]`
    Close(u8),
    Colon,
    Comma,
    /// Ends at its closing quote, or else at the end of the line.
    String {
        quote: char,
        closed: bool,
    },
    /// A number, a keyword, a bare `{env:NAME}`, or anything unquoted.
    Word,
    Comment,
    OpenComment,
    HashComment,
    /// A line that git left behind in a merge.
    ConflictMarker,
    /// A line of three backticks, pasted along from a web page.
    CodeFence,
    /// White space that JSON does not allow, such as a no-break space.
    OddSpace,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

impl Token {
    /// Whether a parser would pass over it, once it was mended.
    pub fn is_trivia(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Comment | OpenComment | HashComment | ConflictMarker | CodeFence | OddSpace)
    }

    /// A string's bytes between its quotes, or else the whole token.
    pub fn content(&self, text: &str) -> Range<usize> {
        let Kind::String { quote, closed } = self.kind else { return self.range.clone() };
        let closing = text[self.range.clone()].chars().next_back().filter(|_| closed).map_or(0, char::len_utf8);
        self.range.start + quote.len_utf8()..self.range.end - closing
    }
}

pub fn is_odd_space(character: char) -> bool {
    (character.is_whitespace() && !matches!(character, ' ' | '\t' | '\r' | '\n'))
        || matches!(character, '\u{feff}' | '\u{200b}')
}

fn closing_quotes(quote: char) -> Option<&'static [char]> {
    match quote {
        '"' => Some(&['"']),
        '\'' => Some(&['\'']),
        '“' | '”' | '„' => Some(&['”', '“', '"']),
        '‘' | '’' => Some(&['’', '‘', '\'']),
        _ => None,
    }
}

fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

/// The kind and length of the string at the start of `rest`.
fn string(rest: &str, quote: char, closers: &[char]) -> (Kind, usize) {
    let mut characters = rest.char_indices().skip(1).peekable();
    while let Some((at, character)) = characters.next() {
        match character {
            '\n' | '\r' => break,
            '\\' => drop(characters.next_if(|(_, next)| !matches!(next, '\n' | '\r'))),
            _ if closers.contains(&character) => {
                return (Kind::String { quote, closed: true }, at + character.len_utf8());
            }
            _ => {}
        }
    }
    // A typographic quote, or the last backslash of a Windows path, may have hidden the end.
    let line = &rest[..line_length(rest)];
    let inner = line.trim_end().trim_end_matches(',');
    match inner.len() > quote.len_utf8() && (inner.ends_with(['”', '“']) || inner.ends_with("\\\"")) {
        true => (Kind::String { quote, closed: true }, inner.len()),
        false => (Kind::String { quote, closed: false }, inner.len().max(quote.len_utf8())),
    }
}

/// The length of the `{env:…}` or `{file:…}` at the start of `rest`.
fn reference(rest: &str) -> Option<usize> {
    let name = rest.strip_prefix("{env:").or_else(|| rest.strip_prefix("{file:"))?;
    let end = name.find(['}', '"', '\'', ' ', '\n', '{']).filter(|&end| end > 0 && name[end..].starts_with('}'))?;
    Some(rest.len() - name.len() + end + 1)
}

fn token(rest: &str, first: char, starts_line: bool) -> (Kind, usize) {
    let marks = |mark: &str| starts_line && rest.starts_with(mark);
    match first {
        '{' => reference(rest).map_or((Kind::Open(b'{'), 1), |length| (Kind::Word, length)),
        '[' => (Kind::Open(b'['), 1),
        '}' | ']' => (Kind::Close(first as u8), 1),
        ':' => (Kind::Colon, 1),
        ',' => (Kind::Comma, 1),
        '#' => (Kind::HashComment, line_length(rest)),
        '/' if rest.starts_with("//") => (Kind::Comment, line_length(rest)),
        '/' if rest.starts_with("/*") => {
            rest[2..].find("*/").map_or((Kind::OpenComment, rest.len()), |end| (Kind::Comment, end + 4))
        }
        _ if is_odd_space(first) => (Kind::OddSpace, first.len_utf8()),
        _ => match closing_quotes(first) {
            Some(closers) => string(rest, first, closers),
            None if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].into_iter().any(marks) => {
                (Kind::ConflictMarker, line_length(rest))
            }
            None if marks("```") => (Kind::CodeFence, line_length(rest)),
            None => {
                let ends = |next: char| next.is_whitespace() || "{}[]:,\"/“".contains(next);
                let after = first.len_utf8();
                (Kind::Word, rest[after..].find(ends).map_or(rest.len(), |end| after + end))
            }
        },
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches([' ', '\t', '\r', '\n']);
        let start = text.len() - rest.len();
        let (kind, length) = token(rest, rest.chars().next()?, start == 0 || text.as_bytes()[start - 1] == b'\n');
        at = start + length;
        Some(Token { kind, range: start..at })
    })
}

/// The offset at which the line that holds `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// The white space at the start of the line that holds `offset`.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The start and the indentation of each line that follows a line break `within` the text.
pub fn indentations(text: &str, within: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let starts = text[within.clone()].match_indices('\n').map(move |(at, _)| within.start + at + 1);
    starts.map(|start| (start, indentation(text, start)))
}

/// The line ending that a text uses.
pub fn newline(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

/// A mistake that an editor does not show, if the bytes at `within` hold one: what it is, and what mends it.
pub fn invisible_slip(text: &str, within: Range<usize>) -> Option<(&'static str, Vec<Splice>)> {
    let bare_returns = text.match_indices('\r').filter(|(at, _)| !text[at + 1..].starts_with('\n'));
    let line_ends: Vec<_> = bare_returns.map(|(at, _)| Splice::new(at..at + 1, "\n")).collect();
    let odd = text.get(within.clone())?.match_indices(is_odd_space);
    let spaces: Vec<_> =
        odd.map(|(at, space)| Splice::new(within.start + at..within.start + at + space.len(), " ")).collect();
    let slips = [
        ("its lines end in a bare carriage return", line_ends),
        ("it holds a no-break space, as text from a web page may", spaces),
    ];
    slips.into_iter().find(|(_, mend)| !mend.is_empty())
}
