//! Changes to JSONC or YAML front matter that leave every other byte as it was.

use std::ops::Range;

use serde_json::Value as Json;

use super::print::{Format, Printer};
use crate::source::front_matter::{self, Matter};
use crate::source::substitute::{Lookup, substitute};
use crate::source::tokens::{self, Kind, indentation, line_start, newline};
use crate::source::{FileId, Node, Span, Splice, json, printable};

pub struct Document {
    pub text: String,
    pub format: Format,
    /// Each change so far: the bytes that it replaced, and how many it put there.
    history: Vec<(Range<usize>, usize)>,
}

/// A member or item without its indentation and comma, and the comments that go with it.
#[derive(Default)]
struct Piece {
    above: Vec<String>,
    lines: Vec<String>,
    beside: String,
}

/// How a member or item stands in the text.
struct Extent {
    /// From the dash of a YAML item.
    body: Range<usize>,
    comma: Option<usize>,
    /// If it has lines of its own: from the comments above it to the end of its last line.
    block: Option<Range<usize>>,
}

impl Document {
    pub fn new(text: String, format: Format) -> Self {
        Self { text, format, history: Vec::new() }
    }

    pub fn new_config() -> Self {
        Self::new("{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n".to_owned(), Format::Json)
    }

    /// What the text says now, with references as they are written.
    pub fn tree(&self) -> Option<Node> {
        match self.format {
            Format::Json => {
                let (rewrite, _) = substitute(&self.text, FileId(0), Lookup::AsWritten);
                json::parse(&rewrite, FileId(0)).ok().map(|parsed| parsed.root).filter(Node::is_object)
            }
            Format::Yaml => match front_matter::read(&self.text, FileId(0)).0 {
                Matter::Parsed(keys) | Matter::Repaired(keys, _) => Some(keys),
                _ => None,
            },
        }
    }

    /// Where bytes of the first text stand now, unless a change has cut into them. `whole` also rules out changes within.
    pub fn moved(&self, range: Range<usize>, whole: bool) -> Option<Range<usize>> {
        self.history.iter().try_fold(range, |range, (cut, length)| {
            let shifted = |at: usize| at + length - cut.len();
            if cut.end <= range.start {
                Some(shifted(range.start)..shifted(range.end))
            } else if cut.start >= range.end {
                Some(range)
            } else {
                let is_within = range.start <= cut.start && cut.end <= range.end && (*length > 0 || *cut != range);
                (is_within && !whole).then(|| range.start..shifted(range.end))
            }
        })
    }

    /// Makes the splices, which all refer to the text as it is now.
    pub fn splice(&mut self, mut splices: Vec<Splice>) {
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let mut free = self.text.len();
        for Splice { range, text } in splices.into_iter().rev() {
            if range.end <= free && self.text.get(range.clone()).is_some() {
                free = range.start;
                self.text.replace_range(range.clone(), &text);
                self.history.push((range, text.len()));
            }
        }
    }

    /// One level of this file's indentation.
    pub fn unit(&self) -> &str {
        let lines =
            self.text.lines().skip(1).take_while(|line| self.format == Format::Json || !line.starts_with("---"));
        let mut indents = lines.filter(|line| !line.trim_start().starts_with('*')).map(|line| indentation(line, 0));
        indents.find(|indent| !indent.is_empty()).filter(|indent| indent.len() <= 8).unwrap_or("  ")
    }

    fn is_comment(&self, text: &str) -> bool {
        match self.format {
            Format::Json => tokens::tokens(text).all(|token| token.kind == Kind::Comment),
            Format::Yaml => text.trim().is_empty() || text.trim_start().starts_with('#'),
        }
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    fn extent(&self, mut body: Range<usize>) -> Extent {
        let text = &self.text;
        let mut start = line_start(text, body.start);
        if self.format == Format::Yaml && text[start..body.start].trim() == "-" {
            body.start = start + indentation(text, start).len();
        }
        let next = tokens::tokens(&text[body.end..]).find(|token| !token.is_trivia());
        let comma = next.filter(|token| token.kind == Kind::Comma).map(|token| body.end + token.range.start);
        let end = self.line_end(body.end);
        let rest = text[body.end..end].trim_start();
        let is_alone = text[start..body.start].trim().is_empty()
            && comma.is_none_or(|comma| comma < end)
            && self.is_comment(rest.strip_prefix(',').unwrap_or(rest));
        while is_alone && start > 0 {
            let above = line_start(text, start - 1);
            if text[above..start].trim().is_empty() || !self.is_comment(&text[above..start]) {
                break;
            }
            start = above;
        }
        Extent { body, comma, block: is_alone.then_some(start..end) }
    }

    fn piece(&self, key: Option<&str>, value: &Json, in_block: bool) -> Piece {
        let lines = match in_block {
            true => Printer::new(self.format, self.unit()).entry(key, &Node::from_json(value, Span::NOWHERE)),
            false => vec![key.map(|key| json::quoted(key) + ": ").unwrap_or_default() + &json::inline(value)],
        };
        Piece { lines, ..Piece::default() }
    }

    /// Takes a member or item out. Its comments go with it only if it is `moving`.
    fn take(&mut self, member: Range<usize>, moving: bool) -> Piece {
        let Extent { body, comma, block } = self.extent(member);
        let (text, indent) = (&self.text, indentation(&self.text, body.start));
        let unindented = |range: Range<usize>| {
            text[range].lines().map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned()).collect()
        };
        let mut piece = Piece { lines: unindented(body.clone()), ..Piece::default() };
        let mut splices = Vec::new();
        let after = comma.filter(|comma| text[body.end..*comma].trim().is_empty()).map_or(body.end, |comma| comma + 1);
        splices.extend(comma.filter(|comma| *comma >= after).map(|comma| Splice::new(comma..comma + 1, "")));
        let mut cut =
            body.start..if comma.is_some() { text.len() - text[after..].trim_start_matches(' ').len() } else { after };
        if comma.is_none() && (self.format == Format::Json || block.is_none()) {
            let before = tokens::tokens(&text[..body.start]).filter(|token| !token.is_trivia()).last();
            match before.filter(|token| token.kind == Kind::Comma) {
                Some(token) if text[token.range.end..body.start].trim_matches(' ').is_empty() => {
                    cut.start = token.range.start
                }
                Some(token) => splices.push(Splice::new(token.range, "")),
                None => {}
            }
        }
        if let Some(block) = block.filter(|block| moving || text[after..block.end].trim().is_empty()) {
            let own_line = line_start(text, body.start);
            (piece.above, piece.beside) =
                (unindented(block.start..own_line), text[after..block.end].trim_end().to_owned());
            cut = if moving { block.start } else { own_line }
                ..text[block.end..].find('\n').map_or(block.end, |at| block.end + at + 1);
        }
        splices.push(Splice::new(cut, ""));
        self.splice(splices);
        piece
    }

    fn put(&mut self, piece: Piece, anchor: Range<usize>, after: bool) {
        let Extent { body, comma, block } = self.extent(anchor);
        let (indent, newline) = (indentation(&self.text, body.start), newline(&self.text));
        let between = format!("{newline}{indent}");
        let above: String = piece.above.iter().map(|comment| format!("{comment}{between}")).collect();
        let member = above + &piece.lines.join(&between);
        let has_commas = self.format == Format::Json || comma.is_some();
        let mark = if has_commas && (comma.is_some() || !after) { "," } else { "" };
        let beside = &piece.beside;
        // A comment runs to the end of its line.
        let space = if beside.is_empty() { "" } else { &between };
        self.splice(match (block, after) {
            (Some(block), true) => vec![
                Splice::insert(body.end, if has_commas && comma.is_none() { "," } else { "" }),
                Splice::insert(block.end, format!("{between}{member}{mark}{beside}")),
            ],
            (Some(block), false) => {
                vec![Splice::insert(block.start, format!("{indent}{member}{mark}{beside}{newline}"))]
            }
            (None, true) => vec![Splice::insert(body.end, format!(", {member}{beside}{space}"))],
            (None, false) => vec![Splice::insert(
                body.start,
                format!("{member},{beside}{}", if space.is_empty() { " " } else { space }),
            )],
        });
    }

    pub fn remove(&mut self, member: Range<usize>) {
        self.take(member, false);
    }

    /// Adds a member, or without a key an item, beside another.
    pub fn insert(&mut self, anchor: Range<usize>, after: bool, key: Option<&str>, value: &Json) {
        let piece = self.piece(key, value, self.extent(anchor.clone()).block.is_some());
        self.put(piece, anchor, after);
    }

    /// Puts a member at another place in its own table or list, with its comments.
    pub fn shift(&mut self, member: Range<usize>, anchor: Range<usize>, after: bool) -> Option<()> {
        let earlier = std::mem::take(&mut self.history);
        let piece = self.take(member, true);
        let anchor = self.moved(anchor, true);
        self.history.splice(0..0, earlier);
        self.put(piece, anchor?, after);
        Some(())
    }

    /// Takes a member out of its table and puts it at `path`, which must be free.
    pub fn rehome(&mut self, member: Range<usize>, path: &[&str]) -> Option<()> {
        let piece = self.take(member, true);
        self.tree()?.at(path).is_none().then_some(())?;
        self.set(path, &Json::Null)?;
        let place = self.tree()?.at(path)?.whole().range();
        let earlier = std::mem::take(&mut self.history);
        self.put(piece, place.clone(), true);
        let placeholder = self.moved(place, true);
        self.history.splice(0..0, earlier);
        self.remove(placeholder?);
        Some(())
    }

    /// Adds a member or an item at the end of a table or list.
    pub fn append(&mut self, container: &Node, key: Option<&str>, value: &Json) {
        if let Some(last) = container.children().map(Node::whole).max() {
            return self.insert(last.range(), true, key, value);
        }
        let (range, newline) = (container.span.range(), newline(&self.text));
        let is_bracketed = self.text[range.clone()].ends_with(['}', ']']);
        let lines = self.piece(key, value, self.format == Format::Json || !is_bracketed).lines;
        let splice = match self.format {
            Format::Yaml if is_bracketed => Splice::insert(range.end - 1, lines.concat()),
            Format::Yaml => Splice::insert(
                self.line_end(0),
                lines.iter().map(|line| format!("{newline}{line}")).collect::<String>(),
            ),
            Format::Json => {
                let (indent, unit) = (indentation(&self.text, range.start), self.unit());
                let inside: String = lines.iter().map(|line| format!("{newline}{indent}{unit}{line}")).collect();
                Splice::new(
                    self.text[..range.end - 1].trim_end().len()..range.end - 1,
                    format!("{inside}{newline}{indent}"),
                )
            }
        };
        self.splice(vec![splice]);
    }

    /// Sets the value at `path`, making the tables on the way. `None` if something else stands there.
    pub fn set(&mut self, path: &[&str], value: &Json) -> Option<()> {
        let tree = self.tree()?;
        let depth = (0..=path.len()).rev().find(|&depth| tree.at(&path[..depth]).is_some())?;
        let node = tree.at(&path[..depth])?;
        if let Some((key, rest)) = path[depth..].split_first() {
            let nested = rest.iter().rev().fold(value.clone(), |inner, key| serde_json::json!({*key: inner}));
            return node.is_object().then(|| self.append(node, Some(key), &nested));
        }
        if node.to_json() != *value {
            let member = node.whole().range();
            let lines = self.piece(Some(path.last()?), value, self.extent(member.clone()).block.is_some()).lines;
            let between = format!("{}{}", newline(&self.text), indentation(&self.text, member.start));
            self.splice(vec![Splice::new(member, lines.join(&between))]);
        }
        Some(())
    }

    /// Puts a comment above a member that has lines of its own.
    pub fn remark(&mut self, member: Range<usize>, comment: &str) {
        let Extent { body, block: Some(_), .. } = self.extent(member) else { return };
        let line = format!(
            "{} {}{}{}",
            self.format.comment_mark(),
            printable(comment),
            newline(&self.text),
            indentation(&self.text, body.start)
        );
        self.splice(vec![Splice::insert(body.start, line)]);
    }

    /// Adds items to the end of the list at `path`, under a comment.
    pub fn extend(&mut self, path: &[&str], items: &[Json], comment: &str) -> Option<()> {
        let (first, rest) = items.split_first()?;
        match self.tree()?.at(path).filter(|list| !list.is_empty() || self.text[list.span.range()].contains('\n')) {
            Some(list) => self.append(list, None, first),
            None => self.set(path, &Json::Array(vec![first.clone()]))?,
        }
        let list = self.tree()?.at(path)?.clone();
        let anchor = list.items().last()?.span.range();
        if rest.is_empty() && self.extent(anchor.clone()).block.is_none() {
            self.remark(list.whole().range(), comment);
            return Some(());
        }
        rest.iter().rev().for_each(|item| self.insert(anchor.clone(), true, None, item));
        self.remark(anchor, comment);
        Some(())
    }

    /// Adds an item to the list at `path`, unless it is there.
    pub fn push(&mut self, path: &[&str], item: &Json) -> Option<()> {
        match self.tree()?.at(path) {
            None => self.set(path, &Json::Array(vec![item.clone()])),
            Some(list) if list.items().iter().any(|own| own.to_json() == *item) => Some(()),
            Some(list) => list.is_array().then(|| self.append(list, None, item)),
        }
    }
}
