//! opencode's wildcard dialect: `*` for any run, `?` for one UTF-16 unit, and no escapes.

/// UTF-16 units in which `*` and `?` are wildcards.
pub type Glob = [u16];

pub const STAR: u16 = b'*' as u16;
pub const ANY: u16 = b'?' as u16;

/// A text or a pattern as it is compared: with forward slashes, and in lower case if `fold`.
pub fn units(text: &str, fold: bool) -> Vec<u16> {
    let slashed = |unit: u16| if unit == u16::from(b'\\') { u16::from(b'/') } else { unit };
    match (fold, text.is_ascii()) {
        (true, _) => text.to_lowercase().encode_utf16().map(slashed).collect(),
        (false, true) => text.bytes().map(u16::from).map(slashed).collect(),
        (false, false) => text.encode_utf16().map(slashed).collect(),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern(Box<Glob>);

impl Pattern {
    pub fn new(pattern: &str, fold: bool) -> Self {
        Self(units(pattern, fold).into())
    }

    /// The plain globs whose union this is. A final space and `*` may match nothing.
    pub fn globs(&self) -> impl Iterator<Item = &Glob> + Clone {
        std::iter::once(&*self.0).chain(self.0.strip_suffix(&[u16::from(b' '), STAR]))
    }

    pub fn matches(&self, text: &[u16]) -> bool {
        self.globs().any(|glob| matches(glob, text))
    }
}

/// Whether all of `text` matches. Only the last `*` is ever retried, so nothing blows up.
pub fn matches(glob: &Glob, text: &[u16]) -> bool {
    let (mut at, mut read, mut retry) = (0, 0, None);
    while read < text.len() {
        match glob.get(at) {
            Some(&STAR) if at + 1 == glob.len() => return true,
            Some(&STAR) => {
                at += 1;
                retry = Some((at, read));
            }
            Some(&unit) if unit == ANY || unit == text[read] => (at, read) = (at + 1, read + 1),
            _ => {
                let Some((after_star, from)) = retry else { return false };
                (at, read, retry) = (after_star, from + 1, Some((after_star, from + 1)));
            }
        }
    }
    glob[at..].iter().all(|&unit| unit == STAR)
}

/// Whether `text` matches `pattern`, for a pattern that is used once.
pub fn is_match(pattern: &str, text: &str, fold: bool) -> bool {
    match pattern {
        "*" => true,
        _ if !fold && !pattern.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'\\' | b'/')) => pattern == text,
        _ => Pattern::new(pattern, fold).matches(&units(text, fold)),
    }
}

/// Other spellings that together match what `pattern` does, if there are any.
///
/// 1.x leaves a repeated key in its earlier place, so only these can say a rule again later.
pub fn respellings(pattern: &str) -> Option<Vec<String>> {
    pattern
        .ends_with('*')
        .then(|| std::iter::once(format!("{pattern}*")).chain(pattern.strip_suffix(" *").map(str::to_owned)).collect())
}
