//! Recognises keys, tokens and passwords that are written out in a text, whether or not it parses.

use std::ops::Range;

use super::tokens::{self, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    pub range: Range<usize>,
    /// Whether it is surely a credential. What is only likely to be one is masked, but not reported.
    pub certain: bool,
}

const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
    "hf_",
    "gsk_",
    "xai-",
    "pplx-",
    "nvapi-",
    "tvly-",
    "ctx7sk-",
    "npm_",
    "sbp_",
    "ntn_",
    "figd_",
    "lin_api_",
    "eyJ",
];
const SECRET_ENDINGS: &[&str] = &[
    "apikey",
    "token",
    "secret",
    "password",
    "passwd",
    "authorization",
    "accesskey",
    "secretkey",
    "privatekey",
    "credential",
    "cookie",
];
const DUMMY_PARTS: &[&str] = &[
    "your",
    "xxxx",
    "example",
    "placeholder",
    "changeme",
    "change-me",
    "change_me",
    "replace",
    "dummy",
    "redacted",
    "not-needed",
    "not_needed",
    "no-key",
    "not-required",
    "unused",
    "insert",
    "here",
    "...",
    "***",
    "<",
];
/// Tables whose values are handed to a server or a program, and often hold its key under any name.
const CARRIERS: &[&str] = &["headers", "environment", "env"];

/// Whether a key, flag or variable of this name holds a credential.
pub fn names_a_secret(name: &str) -> bool {
    // The last letter rules out nearly every key, which keeps long tables quick.
    if !name.ends_with(['y', 'n', 't', 'd', 'l', 'e', 's', 'h', 'Y', 'N', 'T', 'D', 'L', 'E', 'S', 'H']) {
        return false;
    }
    let last_word = name.rsplit(|character: char| !character.is_ascii_alphanumeric()).next().unwrap_or_default();
    let squeezed: String =
        name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect();
    ["key", "pat", "pass", "pwd", "auth"].iter().any(|word| last_word.eq_ignore_ascii_case(word))
        || SECRET_ENDINGS.iter().any(|ending| squeezed.ends_with(ending))
}

/// Whether a value stands for a credential that is kept elsewhere.
fn is_indirect(value: &str) -> bool {
    value.contains("{env:") || value.contains("{file:") || value.starts_with(['$', '%', '{'])
}

fn is_dummy(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let shouted_name = value.contains('_')
        && value.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let repeated = value.as_bytes().windows(8).any(|run| run.iter().all(|&byte| byte == run[0]));
    shouted_name || repeated || DUMMY_PARTS.iter().any(|part| lower.contains(part))
}

/// Whether some run of letters and digits changes between them as often as random text does.
fn looks_random(word: &str, shortest: usize) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    word.split(|character: char| !character.is_ascii_alphanumeric()).any(|run| {
        let changes = || run.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
        run.len() >= shortest && run.contains(|digit: char| digit.is_ascii_digit()) && changes() * 4 >= run.len()
    })
}

/// Judges a value that stands under a secret's name.
fn named(value: &str, start: usize) -> Option<Secret> {
    let bare = ["Bearer ", "bearer ", "Basic ", "token ", "Token "]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value);
    let start = start + value.len() - bare.len();
    let harmless = ["ollama", "allow", "ask", "deny", "true", "false", "null", "none", "Bearer"].contains(&bare);
    let place = bare.starts_with(['/', '~', '.']) || bare.contains("://") || bare.contains(":\\") || bare.contains(' ');
    let strong = looks_random(bare, 8) || (bare.len() >= 20 && bare.contains(|digit: char| digit.is_ascii_digit()));
    let certain = bare.len() >= 12 && strong && !place && !is_dummy(bare);
    (bare.len() >= 4 && !harmless && !is_indirect(bare)).then(|| Secret { range: start..start + bare.len(), certain })
}

/// The pieces of `text` between `separators`, each with its offset.
fn pieces(text: &str, separates: impl Fn(char) -> bool + Copy) -> impl Iterator<Item = (usize, &str)> {
    text.split(separates)
        .filter(|piece| !piece.is_empty())
        .map(move |piece| (piece.as_ptr().addr() - text.as_ptr().addr(), piece))
}

/// Secrets within any text: tokens by their look, `NAME=value`, `--flag value` and a URL's password.
fn loose(text: &str, offset: usize, found: &mut Vec<Secret>) {
    if text.len() < 8 {
        return;
    }
    let mut after_name = false;
    let separates = |character: char| {
        character.is_whitespace()
            || matches!(character, '"' | '\'' | '`' | ',' | '&' | '?' | ';' | '“' | '”' | '‘' | '’')
    };
    for (at, word) in pieces(text, separates) {
        let is_key = text[at + word.len()..].starts_with("\":");
        let has_marks = word.bytes().any(|byte| matches!(byte, b':' | b'=' | b'-'));
        // Nearly every word of a prompt ends here.
        if !(after_name || is_key || has_marks || word.len() >= 16 || word == "Bearer") {
            continue;
        }
        let at = offset + at;
        if after_name && !matches!(word, ":" | "=" | "Bearer" | "Basic") {
            found.extend(named(word.trim_end_matches(['}', ']', '\\']), at));
        }
        let name = word.trim_end_matches([':', '=']);
        let announces = word.starts_with("--") || name.len() < word.len() || is_key;
        after_name = (after_name && name.is_empty()) || word == "Bearer" || (announces && names_a_secret(name));
        if let Some((name, value)) = word.split_once('=').filter(|(name, _)| names_a_secret(name)) {
            found.extend(named(value, at + name.len() + 1));
        }
        if let Some(start) = word.find("://").map(|scheme| scheme + 3)
            && let Some((user, _)) = word[start..].split('/').next().and_then(|authority| authority.rsplit_once('@'))
        {
            let skipped = user.find(':').map_or(0, |colon| colon + 1);
            found.extend(named(&user[skipped..], at + start + skipped).filter(|_| !is_indirect(user)));
        }
        if word.len() >= 16 {
            for (inner, run) in
                pieces(word, |character| !(character.is_ascii_alphanumeric() || "_-".contains(character)))
            {
                let branded = run.len() >= 20
                    && TOKEN_PREFIXES.iter().any(|prefix| run.starts_with(prefix))
                    && run.contains(char::is_numeric);
                if branded || looks_random(run, 16) {
                    found.push(Secret {
                        range: at + inner..at + inner + run.len(),
                        certain: branded && looks_random(run, 8) && !is_dummy(run),
                    });
                }
            }
        }
    }
}

fn tidy(mut found: Vec<Secret>) -> Vec<Secret> {
    found.sort_by_key(|secret| (secret.range.start, std::cmp::Reverse(secret.range.end)));
    found.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps && later.certain && !earlier.certain && later.range != earlier.range {
            // Keep the wider one for masking and the narrower one for reporting.
            return false;
        }
        earlier.certain |= overlaps && later.certain;
        overlaps && later.range.end <= earlier.range.end
    });
    found
}

/// The secrets in prose, YAML or a message, in order.
pub fn in_text(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    loose(text, 0, &mut found);
    tidy(found)
}

/// The secrets in JSON, also in its comments, in order.
pub fn in_json(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    let (mut owners, mut key, mut previous) = (Vec::<&str>::new(), "", "");
    let mut tokens = tokens::tokens(text).peekable();
    while let Some(token) = tokens.next() {
        let content = token.content(text);
        let value = &text[content.clone()];
        match token.kind {
            Kind::Open(_) => owners.push(std::mem::take(&mut key)),
            Kind::Close(_) => drop(owners.pop()),
            Kind::Colon | Kind::Comma => {}
            _ if token.is_trivia() => loose(value, content.start, &mut found),
            kind => {
                loose(value, content.start, &mut found);
                if tokens.peek().is_some_and(|next| next.kind == Kind::Colon) && (key.is_empty() || kind != Kind::Word)
                {
                    key = value;
                } else if kind == Kind::Word && value.parse::<f64>().is_ok() {
                    key = "";
                } else {
                    let is_flag_value = previous.starts_with('-')
                        || key.is_empty() && owners.last().is_none_or(|owner| *owner != "env");
                    let name = if key.is_empty() && is_flag_value { previous } else { key };
                    if !matches!(value, "allow" | "deny" | "ask") && names_a_secret(name) && !value.starts_with("--") {
                        found.extend(named(value, content.start));
                    } else if value.len() >= 8 && owners.last().is_some_and(|owner| CARRIERS.contains(owner)) {
                        found.extend(named(value, content.start).map(|secret| Secret { certain: false, ..secret }));
                    }
                    key = "";
                }
                previous = value;
            }
        }
    }
    tidy(found)
}
