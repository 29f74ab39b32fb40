//! Counts, lists and near misses in English.

/// "1 skill", "2 skills".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c", with `last` before the final item. A long list is cut short.
pub fn joined(items: impl IntoIterator<Item = impl AsRef<str>>, last: &str) -> String {
    const MOST: usize = 7;
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > MOST {
        let more = items.drain(MOST - 2..).count();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

/// Like [`joined`], with each item marked as code.
pub fn codes(items: impl IntoIterator<Item = impl AsRef<str>>, last: &str) -> String {
    joined(items.into_iter().map(|item| format!("`{}`", item.as_ref())), last)
}

/// The one candidate that `word` is most likely a slip for. Case, `_` and `-` do not count.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let squeezed = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let plain = squeezed(word);
    let most = match plain.len() {
        0..4 => 0,
        4..8 => 1,
        _ => 2,
    };
    let scored = candidates.into_iter().filter(|candidate| *candidate != word).filter_map(|candidate| {
        let other = squeezed(candidate);
        let distance = (other.len().abs_diff(plain.len()) <= most).then(|| strsim::osa_distance(&plain, &other))?;
        (distance <= most).then_some((distance, candidate))
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_unstable();
    scored.dedup();
    match scored[..] {
        [(best, _), (next, _), ..] if best == next => None,
        _ => scored.first().map(|(_, candidate)| *candidate),
    }
}

/// `text` as the start of a sentence.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
