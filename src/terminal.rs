//! Text for a terminal: styles, marks and wrapping. Whatever is put in stays text.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

use crate::opencode::Action;
use crate::source::printable;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const CYAN: Style = AnsiColor::Cyan.on_default().bold();

pub fn action_style(action: Action) -> Style {
    [GREEN, YELLOW, RED][action as usize]
}

#[derive(Clone, Copy)]
pub struct Terminal {
    /// `None` for a pipe or a file, where lines stay whole.
    pub width: Option<usize>,
    pub unicode: bool,
    pub color: bool,
}

/// Output that is being put together.
pub struct Page {
    pub terminal: Terminal,
    pub text: String,
}

impl Page {
    pub fn new(terminal: Terminal) -> Self {
        Self { terminal, text: String::new() }
    }

    /// `fancy`, or `plain` where Unicode may not show.
    pub fn mark(&self, fancy: &'static str, plain: &'static str) -> &'static str {
        if self.terminal.unicode { fancy } else { plain }
    }

    pub fn put(&mut self, style: Style, text: &str) -> &mut Self {
        if self.terminal.color && style != PLAIN {
            let _ = write!(self.text, "{style}{}{style:#}", printable(text));
        } else {
            self.text.push_str(&printable(text));
        }
        self
    }

    /// `text`, and spaces up to `width` columns.
    pub fn cell(&mut self, style: Style, text: &str, width: usize) -> &mut Self {
        let padding = width.saturating_sub(columns(text));
        self.put(style, text).text.extend(std::iter::repeat_n(' ', padding));
        self
    }

    pub fn end(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self
    }

    /// An empty line, unless there is one already.
    pub fn gap(&mut self) -> &mut Self {
        if self.text.is_empty() || self.text.ends_with("\n\n") { self } else { self.end() }
    }

    pub fn heading(&mut self, text: impl Display) -> &mut Self {
        self.gap().flow(BOLD, &text.to_string(), 0)
    }

    /// Ends the current line with `text`, wrapped at spaces outside `code`. Further lines start at `indent`.
    pub fn flow(&mut self, style: Style, text: &str, indent: usize) -> &mut Self {
        // A space that is one column wide, and that no printable text holds.
        const GLUE: &str = "\u{a0}\u{202c}";
        let Some(width) = self.terminal.width else { return self.put(style, text).end() };
        let glued: Vec<String> = (printable(text).split('`').enumerate())
            .map(|(index, part)| if index % 2 == 1 { part.replace(' ', GLUE) } else { part.to_owned() })
            .collect();
        let used = textwrap::core::display_width(&self.text[self.text.rfind('\n').map_or(0, |at| at + 1)..]);
        let (first, later) = (" ".repeat(used), " ".repeat(indent));
        let options = textwrap::Options::new(width)
            .initial_indent(&first)
            .subsequent_indent(&later)
            .break_words(false)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for (index, line) in textwrap::wrap(&glued.join("`"), options).iter().enumerate() {
            let line = line.replace(GLUE, " ");
            self.put(style, if index == 0 { line.get(used..).unwrap_or_default() } else { &line }).end();
        }
        self
    }

    pub fn line(&mut self, text: &str) -> &mut Self {
        self.flow(PLAIN, text, 0)
    }

    pub fn indented(&mut self, text: &str) -> &mut Self {
        self.put(PLAIN, "  ").flow(PLAIN, text, 2)
    }

    pub fn bullet(&mut self, text: &str) -> &mut Self {
        self.put(PLAIN, "  - ").flow(PLAIN, text, 4)
    }
}

/// How wide `text` is once it is printable.
pub fn columns(text: &str) -> usize {
    let text = printable(text);
    if text.is_ascii() { text.len() } else { textwrap::core::display_width(&text) }
}

/// The width of a column that holds `texts`, with a gap after it. A longer text pushes its own row aside.
pub fn column_width(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    const WIDEST: usize = 46;
    texts.into_iter().map(|text| columns(text.as_ref())).filter(|width| *width <= WIDEST).max().unwrap_or(WIDEST) + 2
}

/// `text` as Markdown shows it letter by letter, also in a table.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        escaped.extend("\\`*_[]<>|&~#@".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}

/// `text` as a block that nothing in it can close.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}{fence}\n")
}
