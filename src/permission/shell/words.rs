//! The value of a shell word, where it has one before the shell runs.

use super::Dialect;

/// A word without its quotes. `None` if the shell would expand anything in it but a glob or `~`.
pub fn literal(word: &str, dialect: Dialect) -> Option<String> {
    let escape = if dialect == Dialect::PowerShell { '`' } else { '\\' };
    let (mut value, mut quote) = (String::new(), None);
    let mut characters = word.chars().peekable();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some('\''), _) => value.push(character),
            (None, '\'' | '"') => quote = Some(character),
            (_, _) if character == escape => match characters.next() {
                Some('\n') => {}
                Some(next) if quote.is_none() || "$`\"\\".contains(next) => value.push(next),
                next => value.extend([character].into_iter().chain(next)),
            },
            (_, '$')
                if characters.peek().is_some_and(|&next| next.is_alphanumeric() || "_{([@*#?$!-'\"".contains(next)) =>
            {
                return None;
            }
            (_, '`') | (None, '(') => return None,
            _ => value.push(character),
        }
    }
    Some(value)
}
