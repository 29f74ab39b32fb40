//! Splitting by tree-sitter's grammars, as 1.x does.

use std::path::PathBuf;

use tree_sitter::{Node, Parser, Tree};

use super::{CHANGES_FOLDER, Command, Dialect, Split};
use crate::opencode::Setup;
use crate::permission::paths;

/// The programs whose operands 1.x checks for outside folders.
pub const TOUCHES_FILES: [&str; 8] = ["rm", "cp", "mv", "mkdir", "touch", "chmod", "chown", "cat"];
const POWERSHELL_TOUCHES_FILES: [&str; 8] =
    ["get-content", "set-content", "add-content", "copy-item", "move-item", "remove-item", "new-item", "rename-item"];
const CMD_TOUCHES_FILES: [&str; 11] =
    ["copy", "del", "dir", "erase", "md", "move", "rd", "ren", "rename", "rmdir", "type"];
const WORD_KINDS: [&str; 6] = ["command_name", "command_name_expr", "word", "string", "raw_string", "concatenation"];

/// The grammars recover from errors as they do in opencode only when they read UTF-16.
struct Parsed {
    units: Vec<u16>,
    tree: Option<Tree>,
}

impl Parsed {
    fn new(input: &str, dialect: Dialect) -> Self {
        let language =
            if dialect == Dialect::PowerShell { tree_sitter_powershell::LANGUAGE } else { tree_sitter_bash::LANGUAGE };
        let units: Vec<u16> = input.encode_utf16().collect();
        let mut parser = Parser::new();
        let tree = parser.set_language(&language.into()).ok().and_then(|()| parser.parse_utf16_le(&units, None));
        Self { units, tree }
    }

    fn text(&self, node: Node) -> String {
        String::from_utf16_lossy(self.units.get(node.start_byte() / 2..node.end_byte() / 2).unwrap_or_default())
    }

    /// Every `command` node that has a word, in document order.
    fn commands(&self) -> Vec<Command> {
        let mut commands = Vec::new();
        let mut waiting: Vec<_> = self.tree.iter().map(|tree| (tree.root_node(), None::<Node>)).collect();
        while let Some((node, parent)) = waiting.pop() {
            let children: Vec<_> = node.children(&mut node.walk()).collect();
            if node.kind() == "command" {
                let whole = parent.filter(|parent| parent.kind() == "redirected_statement").unwrap_or(node);
                let words: Vec<_> = children.iter().flat_map(|&child| self.words(child)).collect();
                commands
                    .extend((!words.is_empty()).then(|| Command { text: self.text(whole).trim().to_owned(), words }));
            }
            waiting.extend(children.into_iter().rev().map(|child| (child, Some(node))));
        }
        commands
    }

    fn words(&self, part: Node) -> Vec<String> {
        if part.kind() != "command_elements" {
            return WORD_KINDS.contains(&part.kind()).then(|| self.text(part)).into_iter().collect();
        }
        let elements = part
            .children(&mut part.walk())
            .filter(|element| !matches!(element.kind(), "command_argument_sep" | "redirection"))
            .collect::<Vec<_>>();
        elements.into_iter().map(|element| self.text(element)).collect()
    }
}

pub(super) fn split(setup: &Setup, input: &str, dialect: Dialect) -> Split {
    let (mut split, mut seen) = (Split::default(), foldhash::HashSet::default());
    for command in Parsed::new(input, dialect).commands() {
        let program = if matches!(dialect, Dialect::PowerShell | Dialect::Cmd) {
            command.words[0].to_lowercase()
        } else {
            command.words[0].clone()
        };
        let changes_folder = CHANGES_FOLDER.contains(&program.as_str());
        if changes_folder
            || [TOUCHES_FILES, POWERSHELL_TOUCHES_FILES].as_flattened().contains(&program.as_str())
            || (dialect == Dialect::Cmd && CMD_TOUCHES_FILES.contains(&program.as_str()))
        {
            let is_option = |word: &&String| {
                word.starts_with('-')
                    || (program == "chmod" && word.starts_with('+'))
                    || (dialect == Dialect::Cmd && word.starts_with('/'))
            };
            let targets = command.words[1..]
                .iter()
                .filter(|word| !is_option(word))
                .filter_map(|word| operand(setup, word, dialect));
            split.folders.extend(
                targets
                    .filter(|target| !paths::is_inside(setup, target))
                    .map(|target| paths::nearest_folder(setup, &target).to_owned()),
            );
        }
        if !changes_folder && seen.insert(command.text.clone()) {
            split.commands.push(command);
        }
    }
    split
}

/// The path that an operand names, as far as 1.x can tell.
fn operand(setup: &Setup, word: &str, dialect: Dialect) -> Option<PathBuf> {
    let host = &setup.host;
    let unquoted =
        ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(word);
    let mut text = unquoted.to_owned();
    if dialect == Dialect::PowerShell {
        let (head, rest) = unquoted.split_at(unquoted.find(['/', '\\']).unwrap_or(unquoted.len()));
        let variable = head
            .get(..5)
            .filter(|scope| scope.eq_ignore_ascii_case("$env:"))
            .map(|_| host.variable(&head[5..]).unwrap_or_default().to_owned());
        let folder =
            [("$home", &host.home), ("$pwd", &host.cwd)].into_iter().find(|(name, _)| head.eq_ignore_ascii_case(name));
        text = variable
            .or(folder.map(|(_, folder)| folder.to_string_lossy().into_owned()))
            .map_or(text, |start| start + rest);
    }
    let fixed = &text[..text.find(['*', '?', '[']).unwrap_or(text.len())];
    let expands = fixed.contains(['$', '`']) || fixed.starts_with('(') || fixed.starts_with("@(");
    (!fixed.is_empty() && !expands).then(|| host.expand(&host.cwd, &fixed.replacen("~\\", "~/", 1)))
}

/// PowerShell commands for 2.x, which refuses what does not parse.
pub(super) fn scan_powershell(input: &str) -> Result<Vec<Command>, &'static str> {
    let parsed = Parsed::new(input, Dialect::PowerShell);
    let quotes_balance = ['"', '\''].iter().any(|&quote| input.matches(quote).count() % 2 == 1);
    let has_error = parsed.tree.as_ref().is_none_or(|tree| tree.root_node().has_error());
    if has_error && quotes_balance { Err("a quote is never closed") } else { Ok(parsed.commands()) }
}
