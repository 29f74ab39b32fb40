//! Turns what the search found into a text that looks like something a model would send.

use super::search::{self, Undecided};
use crate::opencode::wildcard::{self, Glob, STAR};
use crate::permission::tools::Subject;

const SPACE: u16 = b' ' as u16;
const SLASH: u16 = b'/' as u16;

/// The texts that a tool never has. A command is trimmed, for example.
pub fn impossible(subject: Subject) -> &'static [&'static Glob] {
    match subject {
        Subject::Command => &[&[], &[SPACE, STAR], &[STAR, SPACE]],
        Subject::Path => &[&[], &[STAR, SLASH], &[STAR, SLASH, SLASH, STAR]],
        _ => &[&[]],
    }
}

/// What to try for a whole text, for its end, and for a gap within it.
fn fillers(subject: Subject) -> [&'static [&'static str]; 3] {
    match subject {
        Subject::Command => [&["ls", "make", "whoami"], &["", "example", " example"], &["example", "sudo", ""]],
        Subject::Path => [&["src/main.c", "notes.txt", "Makefile"], &["notes.txt", "", "local"], &["app", "", "docs"]],
        Subject::Folder => [&["/srv/data/*"], &["*"], &["/srv", "data"]],
        Subject::Address => [&["https://example.com"], &["", "docs"], &["www", "https://www"]],
        Subject::Name => [&["example"], &["example", ""], &["my", ""]],
        Subject::Nothing => [&["*"], &[], &[]],
    }
}

/// A text that all of `required` match and none of `forbidden`, confirmed by the matcher.
pub fn find(subject: Subject, required: &[&Glob], forbidden: &[&Glob]) -> Result<Option<String>, Undecided> {
    let forbidden = [forbidden, impossible(subject)].concat();
    let holds = |text: &String| {
        let units = wildcard::units(text, false);
        required.iter().all(|glob| wildcard::matches(glob, &units))
            && !forbidden.iter().any(|glob| wildcard::matches(glob, &units))
    };
    if subject == Subject::Nothing {
        return Ok(Some("*".to_owned()).filter(holds));
    }
    let Some(found) = search::find(required, &forbidden)? else { return Ok(None) };
    let raw = String::from_utf16_lossy(&found);
    let [whole, ends, gaps] = fillers(subject);
    let (stem, ends) =
        raw.strip_suffix('*').map_or((raw.as_str(), &[""][..]), |stem| (stem.trim_end_matches('*'), ends));
    let gapped = stem.replace("**", "*");
    // An option is a word of its own, so `push*--force` is best shown as `push --force`.
    let spaced =
        (subject == Subject::Command && gapped.contains("*-")).then(|| gapped.replace(" *-", " -").replace("*-", " -"));
    let filled = spaced
        .iter()
        .chain([&gapped])
        .flat_map(|text| gaps.iter().flat_map(move |gap| ends.iter().map(move |end| text.replace('*', gap) + end)));
    // `*.env` is best shown as `.env`, and `.env.*` as `.env.local`.
    let dotfile = (stem.starts_with("*.env") || stem.starts_with(".env"))
        .then(|| stem.replace('*', "") + if stem.ends_with('.') { "local" } else { "" });
    let natural = dotfile
        .into_iter()
        .chain(whole.iter().filter(|_| stem.is_empty()).map(|text| (*text).to_owned()))
        .chain(filled);
    let plain = ["x", "q", "_", "*"].map(|filler| raw.replace('*', filler));
    natural.chain(plain).find(holds).map(Some).ok_or(Undecided)
}
