//! `ocdoctor.toml`: a project's opencode version, rule levels, ignores and expectations.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use crate::host::{Host, ReadError};
use crate::opencode::{Action, Version};
use crate::source::{decode, tokens};

pub const SETTINGS_FILE: &str = "ocdoctor.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "versions")]
    pub opencode: Vec<Version>,
    pub rules: BTreeMap<Spanned<String>, Level>,
    pub ignore: Vec<Spanned<Ignore>>,
    pub expect: Vec<Spanned<Expectation>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    pub rule: Option<String>,
    /// A glob, from the project's root.
    pub path: Option<String>,
    /// Stands in for the rule's own severity. Without it the finding is dropped.
    pub severity: Option<Level>,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    pub input: Option<String>,
    pub pattern: Option<String>,
    pub tool: Option<String>,
    /// Every agent if it is absent or `*`.
    pub agent: Option<String>,
    #[serde(deserialize_with = "decisions")]
    pub decision: Vec<Action>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

fn one_or_more<'de, T: Deserialize<'de> + Ord, D: serde::Deserializer<'de>>(
    from: D,
    expected: &str,
) -> Result<Vec<T>, D::Error> {
    match OneOrMore::deserialize(from) {
        Ok(OneOrMore::One(one)) => Ok(vec![one]),
        Ok(OneOrMore::More(more)) if !more.is_empty() => {
            Ok(more.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect())
        }
        _ => Err(serde::de::Error::custom(expected)),
    }
}

fn versions<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Version>, D::Error> {
    one_or_more(from, "`opencode` is 1, 2 or [1, 2]")
}

fn decisions<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Action>, D::Error> {
    one_or_more(from, r#"`decision` is "allow", "ask", "deny" or a list of them"#)
}

/// The file as it was found. Without one, or with a fault in it, the settings are the defaults.
#[derive(Default)]
pub struct SettingsFile {
    pub path: PathBuf,
    pub text: String,
    pub settings: Settings,
    pub fault: Option<(Range<usize>, String)>,
}

impl SettingsFile {
    pub fn load(host: &Host) -> Self {
        let path = host.project().join(SETTINGS_FILE);
        let text = match host.read(&path) {
            Ok(bytes) => decode(bytes).0,
            Err(ReadError::Missing) => return Self { path, ..Self::default() },
            Err(error) => return Self { path, fault: Some((0..0, format!("it {error}"))), ..Self::default() },
        };
        match toml::from_str(&text) {
            Ok(settings) => Self { path, text, settings, fault: None },
            Err(error) => {
                let place = error.span().unwrap_or(0..0);
                let start = tokens::line_start(&text, place.start);
                let slip =
                    tokens::invisible_slip(&text, start..start + text[start..].lines().next().map_or(0, str::len));
                let why = slip.map_or(error.message(), |(why, _)| why).to_owned();
                Self { path, text, fault: Some((place, why)), ..Self::default() }
            }
        }
    }
}
