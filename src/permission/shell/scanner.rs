//! 2.x's reading of a POSIX shell command. What it cannot account for, it refuses.

use std::ops::Range;

use super::{Command, Dialect};

const LONGEST: usize = 65_536;
const DEEPEST: usize = 32;
const DECLARATIONS: [&str; 6] = ["export", "declare", "typeset", "readonly", "local", "unset"];
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];
const REDIRECTIONS: [&str; 12] = ["&>>", "&>", "<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">"];

const STRAY: &str = "an operator or keyword stands where none can";
const OPEN_QUOTE: &str = "a quote is never closed";
const OPEN_BLOCK: &str = "a block or substitution is never closed";
const OPEN_HEREDOC: &str = "a here-document is never closed";
const BAD_REDIRECTION: &str = "a redirection has no target, or words follow it";
const DYNAMIC: &str = "it could run text as a command, as an alias or an unquoted `(` within a word can";

type Scan<T = ()> = Result<T, &'static str>;

struct Heredoc {
    delimiter: String,
    strips_tabs: bool,
    expands: bool,
    /// The command that it feeds.
    owner: usize,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    dialect: Dialect,
    /// A command takes its slot before the commands nested in it do.
    slots: Vec<Option<(Range<usize>, Command)>>,
    heredocs: Vec<Heredoc>,
}

pub(super) fn scan(text: &str, dialect: Dialect) -> Scan<Vec<Command>> {
    if text.encode_utf16().count() > LONGEST {
        return Err("it is longer than 65,536 characters");
    }
    scan_nested(text, dialect, 0)
}

fn scan_nested(text: &str, dialect: Dialect, depth: usize) -> Scan<Vec<Command>> {
    let mut scanner = Scanner { text, at: 0, depth, dialect, slots: Vec::new(), heredocs: Vec::new() };
    scanner.list()?;
    match (scanner.rest(), scanner.heredocs.is_empty()) {
        ("", true) => Ok(scanner.slots.into_iter().flatten().map(|(_, command)| command).collect()),
        ("", false) => Err(OPEN_HEREDOC),
        _ => Err(STRAY),
    }
}

fn is_assignment(word: &str) -> bool {
    let name = word.split_once('=').map_or("", |(name, _)| name.trim_end_matches('+'));
    let name = name.split_once('[').filter(|_| name.ends_with(']')).map_or(name, |(name, _)| name);
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether a command makes the shell run text that no rule would see.
fn is_dynamic(words: &[String]) -> bool {
    let arguments = || words.iter().skip(1);
    match words.first().map(String::as_str) {
        Some("alias") => arguments().any(|word| word.contains(['=', '$'])),
        Some("set") => arguments()
            .any(|word| word == "keyword" || (word.starts_with('-') && !word.starts_with("--") && word.contains('k'))),
        _ => false,
    }
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn bump(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|next| self.at += next.len_utf8())
    }

    fn at_keyword(&self, word: &str) -> bool {
        self.rest()
            .strip_prefix(word)
            .is_some_and(|after| after.chars().next().is_none_or(|next| " \t\n;&|()<>".contains(next)))
    }

    fn keyword(&mut self, word: &str) -> bool {
        self.at_keyword(word) && self.eat(word)
    }

    fn expect(&mut self, word: &str) -> Scan {
        self.keyword(word).then_some(()).ok_or(OPEN_BLOCK)
    }

    fn blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest().starts_with('#') {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    fn lines(&mut self) -> Scan {
        self.blanks();
        while self.rest().starts_with('\n') {
            self.end_of_line()?;
            self.blanks();
        }
        Ok(())
    }

    /// Passes a newline and the here-documents that follow it.
    fn end_of_line(&mut self) -> Scan {
        let line_end = self.at;
        self.at += 1;
        let heredocs = std::mem::take(&mut self.heredocs);
        for heredoc in &heredocs {
            let mut lines = self.rest().split_inclusive('\n');
            let is_closing = |line: &str| {
                (if heredoc.strips_tabs { line.trim_start_matches('\t') } else { line }).trim_end_matches('\n')
                    == heredoc.delimiter
            };
            let body: usize = lines.clone().take_while(|line| !is_closing(line)).map(str::len).sum();
            let (body_end, closing) = (self.at + body, lines.find(|line| is_closing(line)).ok_or(OPEN_HEREDOC)?);
            let whole = self.text;
            self.text = &whole[..body_end];
            while heredoc.expands && !self.rest().is_empty() {
                self.quoted_part()?;
            }
            (self.text, self.at) = (whole, body_end + closing.len());
        }
        // The last command of the line takes the documents into its text.
        if let Some((range, command)) = heredocs.last().and_then(|heredoc| self.slots.get_mut(heredoc.owner)?.as_mut())
            && self.text[range.end..line_end].trim().is_empty()
        {
            command.text = self.text[range.start..self.at].trim_end().to_owned();
        }
        Ok(())
    }

    fn deeper<T>(&mut self, inner: impl FnOnce(&mut Self) -> Scan<T>) -> Scan<T> {
        self.depth += 1;
        let result = if self.depth > DEEPEST { Err("it nests more than 32 levels deep") } else { inner(self) };
        self.depth -= 1;
        result
    }

    /// Commands, up to whatever closes the enclosing block. Returns whether there was one.
    fn list(&mut self) -> Scan<bool> {
        let mut any = false;
        loop {
            self.lines()?;
            let rest = self.rest();
            if rest.is_empty()
                || [")", ";;", ";&"].iter().any(|end| rest.starts_with(end))
                || CLOSERS.iter().any(|word| self.at_keyword(word))
            {
                return Ok(any);
            }
            any = true;
            loop {
                self.command()?;
                self.blanks();
                if !["&&", "||", "|&", "|"].iter().any(|operator| self.eat(operator)) {
                    break;
                }
                self.lines()?;
            }
            let separated =
                !self.rest().starts_with(";;") && !self.rest().starts_with(";&") && (self.eat(";") || self.eat("&"));
            if !separated && !self.rest().starts_with('\n') {
                return Ok(true);
            }
        }
    }

    fn block(&mut self) -> Scan {
        self.deeper(Self::list)?.then_some(()).ok_or(STRAY)
    }

    fn parenthesised(&mut self) -> Scan {
        self.deeper(Self::list)?;
        self.eat(")").then_some(()).ok_or(OPEN_BLOCK)
    }

    fn command(&mut self) -> Scan {
        while self.keyword("!") {
            self.blanks();
        }
        let start = self.at;
        if self.keyword("time") {
            self.blanks();
            let timed_block = self.rest().starts_with('(')
                || ["{", "if", "for", "while", "until", "case", "[["].iter().any(|word| self.at_keyword(word));
            self.at = if timed_block { self.at } else { start };
        }
        if self.compound()? { self.simple(true) } else { self.simple(false) }
    }

    fn compound(&mut self) -> Scan<bool> {
        if self.dialect == Dialect::Bash && self.rest().starts_with("((") && self.arithmetic()? {
        } else if self.eat("(") {
            self.block()?;
            self.eat(")").then_some(()).ok_or(OPEN_BLOCK)?;
        } else if self.keyword("{") {
            self.block().and_then(|()| self.expect("}"))?;
        } else if self.keyword("if") {
            self.conditional()?;
        } else if self.keyword("while") || self.keyword("until") {
            self.block().and_then(|()| self.loop_body())?;
        } else if self.keyword("for") || self.keyword("select") {
            self.loop_head().and_then(|()| self.loop_body())?;
        } else if self.keyword("case") {
            self.cases()?;
        } else if self.keyword("[[") {
            self.test()?;
        } else {
            return self.function();
        }
        Ok(true)
    }

    fn function(&mut self) -> Scan<bool> {
        let start = self.at;
        let declared = self.keyword("function");
        self.blanks();
        let name = self.rest().find(|next: char| !next.is_alphanumeric() && !"_-.:".contains(next)).unwrap_or(0);
        self.at += name;
        self.blanks();
        let has_parentheses = self.eat("(") && {
            self.blanks();
            self.eat(")")
        };
        if name == 0 || !(declared || has_parentheses) {
            self.at = start;
            return Ok(false);
        }
        self.lines()?;
        self.deeper(Self::compound)?.then_some(true).ok_or(STRAY)
    }

    fn conditional(&mut self) -> Scan {
        loop {
            self.block().and_then(|()| self.expect("then")).and_then(|()| self.block())?;
            if !self.keyword("elif") {
                break;
            }
        }
        if self.keyword("else") {
            self.block()?;
        }
        self.expect("fi")
    }

    fn loop_head(&mut self) -> Scan {
        self.blanks();
        if !(self.rest().starts_with("((") && self.arithmetic()?) {
            self.word()?;
            self.lines()?;
            if self.keyword("in") {
                while !self.word()?.is_empty() {}
            }
        }
        self.blanks();
        self.eat(";");
        self.lines()
    }

    fn loop_body(&mut self) -> Scan {
        self.expect("do").and_then(|()| self.block()).and_then(|()| self.expect("done"))
    }

    fn cases(&mut self) -> Scan {
        self.word()?;
        self.lines().and_then(|()| self.expect("in")).and_then(|()| self.lines())?;
        while !self.keyword("esac") {
            self.eat("(");
            while !self.word()?.is_empty() || self.eat("|") {}
            self.eat(")").then_some(()).ok_or(OPEN_BLOCK)?;
            self.deeper(Self::list)?;
            if ![";;&", ";;", ";&"].iter().any(|end| self.eat(end)) && !self.at_keyword("esac") {
                return Err(OPEN_BLOCK);
            }
            self.lines()?;
        }
        Ok(())
    }

    /// The inside of `[[ … ]]`, where only substitutions run anything.
    fn test(&mut self) -> Scan {
        while !(self.text[..self.at].ends_with([' ', '\t', '\n', ')']) && self.keyword("]]")) {
            self.word_part(OPEN_BLOCK)?;
        }
        Ok(())
    }

    /// Passes `(( … ))`. If the two do not close together they are subshells, and nothing is passed.
    fn arithmetic(&mut self) -> Scan<bool> {
        let (start, slots, mut open) = (self.at, self.slots.len(), 0);
        self.at += 2;
        while open > 0 || !self.rest().starts_with(')') {
            open += i32::from(self.rest().starts_with('(')) - i32::from(self.rest().starts_with(')'));
            self.word_part(OPEN_BLOCK)?;
        }
        let closed = self.eat("))");
        if !closed {
            self.at = start;
            self.slots.truncate(slots);
        }
        Ok(closed)
    }

    /// A simple command, or with `after_block` the redirections that follow a compound one.
    fn simple(&mut self, after_block: bool) -> Scan {
        self.blanks();
        let (start, slot) = (self.at, self.slots.len());
        self.slots.push(None);
        let (mut words, mut end) = (Vec::<String>::new(), start);
        let (mut assigns, mut redirects, mut opens_file, mut after_both) = (false, false, false, false);
        loop {
            self.blanks();
            if let Some((operator, is_file)) = self.redirection(slot)? {
                (redirects, opens_file, after_both) =
                    (true, opens_file || is_file, after_both || operator.starts_with('&'));
            } else if after_block {
                break;
            } else {
                match self.word()? {
                    "" => break,
                    _ if after_both && self.dialect != Dialect::Bash => return Err(BAD_REDIRECTION),
                    word if words.is_empty() && is_assignment(word) => assigns = true,
                    word => words.push(word.to_owned()),
                }
            }
            end = self.at;
        }
        if !after_block
            && (end == start
                || self.rest().starts_with('(')
                || CLOSERS.contains(&self.text[start..end].split(' ').next().unwrap_or_default()))
        {
            return Err(STRAY);
        }
        if is_dynamic(&words) {
            return Err(DYNAMIC);
        }
        let is_checked = match words.first() {
            Some(program) => !DECLARATIONS.contains(&program.as_str()) || redirects || assigns,
            None => opens_file || (redirects && !after_block),
        };
        self.slots[slot] = is_checked.then(|| (start..end, Command { text: self.text[start..end].to_owned(), words }));
        Ok(())
    }

    /// Passes a redirection. Returns its operator, and whether it does more than join two streams.
    fn redirection(&mut self, owner: usize) -> Scan<Option<(&'static str, bool)>> {
        let after_number = self.rest().trim_start_matches(|digit: char| digit.is_ascii_digit());
        let numbered = after_number.len() < self.rest().len();
        let operator = REDIRECTIONS
            .into_iter()
            .find(|operator| after_number.starts_with(operator) && !(numbered && operator.starts_with('&')));
        let Some(operator) = operator.filter(|_| !after_number.starts_with("<(") && !after_number.starts_with(">("))
        else {
            return Ok(None);
        };
        self.at = self.text.len() - after_number.len() + operator.len();
        let target = self.word()?;
        if target.is_empty() {
            return Err(BAD_REDIRECTION);
        }
        if matches!(operator, "<<" | "<<-") {
            let delimiter = target.replace(['\'', '"', '\\'], "");
            self.heredocs.push(Heredoc {
                expands: delimiter == target,
                delimiter,
                strips_tabs: operator == "<<-",
                owner,
            });
        }
        let duplicates = operator.ends_with('&') && target.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        Ok(Some((operator, !duplicates)))
    }

    /// The next word as written. It is empty at an operator or the end.
    fn word(&mut self) -> Scan<&'a str> {
        self.blanks();
        let start = self.at;
        loop {
            let so_far = &self.text[start..self.at];
            match self.rest().as_bytes() {
                [b'<' | b'>', b'(', ..] => {
                    self.at += 2;
                    self.parenthesised()?;
                }
                [b'(', ..] if so_far.ends_with('=') && is_assignment(so_far) => self.array()?,
                [b'(', ..] if self.dialect == Dialect::Bash && so_far.ends_with(['?', '*', '+', '@', '!']) => {
                    self.until(')', OPEN_BLOCK)?
                }
                [b'(', ..] if !so_far.is_empty() => return Err(DYNAMIC),
                [b'\r', ..] => return Err("it holds a carriage return outside quotes"),
                [] | [b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>', ..] => return Ok(so_far),
                _ => self.word_part(OPEN_QUOTE)?,
            }
        }
    }

    fn array(&mut self) -> Scan {
        self.at += 1;
        while self.lines().and_then(|()| self.deeper(Self::word)).map(|word| !word.is_empty())? {}
        self.eat(")").then_some(()).ok_or(OPEN_BLOCK)
    }

    fn until(&mut self, closer: char, unclosed: &'static str) -> Scan {
        while !self.rest().starts_with(closer) {
            self.word_part(unclosed)?;
        }
        self.at += 1;
        Ok(())
    }

    /// One character, quoted run or expansion of an unquoted word.
    fn word_part(&mut self, at_end: &'static str) -> Scan {
        if self.eat("'") {
            self.at += self.rest().find('\'').ok_or(OPEN_QUOTE)? + 1;
        } else if self.eat("$'") {
            while !self.eat("'") {
                self.eat("\\");
                self.bump().ok_or(OPEN_QUOTE)?;
            }
        } else if self.eat("\"") {
            while !self.eat("\"") {
                self.quoted_part()?;
            }
        } else if self.rest().is_empty() {
            return Err(at_end);
        } else {
            self.quoted_part()?;
        }
        Ok(())
    }

    /// One character or expansion where quotes mean nothing.
    fn quoted_part(&mut self) -> Scan {
        let start = self.at;
        match self.bump().ok_or(OPEN_QUOTE)? {
            '\\' => self.bump().map(drop).ok_or("it ends in a backslash"),
            '$' if self.rest().starts_with("((") && self.deeper(Self::arithmetic)? => Ok(()),
            '$' if self.eat("(") => self.parenthesised(),
            '$' if self.eat("{") => {
                self.deeper(|scanner| scanner.until('}', OPEN_BLOCK))?;
                if self.text[start..self.at].ends_with("@P}") { Err(DYNAMIC) } else { Ok(()) }
            }
            '`' => self.backticks(),
            _ => Ok(()),
        }
    }

    fn backticks(&mut self) -> Scan {
        let mut inner = String::new();
        while !self.eat("`") {
            if ["\\`", "\\\\", "\\$"].iter().any(|escape| self.rest().starts_with(escape)) {
                self.at += 1;
            }
            inner.push(self.bump().ok_or(OPEN_BLOCK)?);
        }
        let commands = self.deeper(|scanner| scan_nested(&inner, scanner.dialect, scanner.depth))?;
        self.slots.extend(commands.into_iter().map(|command| Some((0..0, command))));
        Ok(())
    }
}
