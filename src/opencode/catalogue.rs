//! The providers and models that opencode knows without being told.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Setup, Version};

/// Ids and credential variables from the recorded releases. Their models change too often to ship.
const SHIPPED: &str = include_str!("../../schema/providers.tsv");

/// opencode's cached catalogue, read only once a question needs it.
#[derive(Default)]
pub(super) struct Catalogue(OnceLock<Option<BTreeMap<String, Cached>>>);

#[derive(Deserialize)]
struct Cached {
    #[serde(default)]
    env: Vec<String>,
    api: Option<String>,
    #[serde(rename = "models")]
    unparsed: Option<Box<RawValue>>,
    #[serde(skip)]
    models: OnceLock<BTreeMap<String, KnownModel>>,
}

#[derive(Deserialize, Default, Clone)]
#[serde(default)]
pub struct KnownModel {
    pub status: Option<String>,
    cost: Cost,
    experimental: serde_json::Value,
}

#[derive(Deserialize, Default, Clone)]
#[serde(default)]
struct Cost {
    input: f64,
}

impl KnownModel {
    pub fn is_free(&self) -> bool {
        self.cost.input == 0.0
    }
}

pub struct KnownProvider<'a> {
    /// Any one of these variables activates it.
    pub variables: Vec<&'a str>,
    pub address: Option<&'a str>,
    cached: Option<&'a Cached>,
}

impl<'a> KnownProvider<'a> {
    /// Its models, if a catalogue is at hand.
    pub fn models(&self) -> Option<&'a BTreeMap<String, KnownModel>> {
        let cached = self.cached?;
        Some(cached.models.get_or_init(|| {
            let parsed = cached.unparsed.as_ref().and_then(|text| serde_json::from_str(text.get()).ok());
            let mut models: BTreeMap<String, KnownModel> = parsed.unwrap_or_default();
            for (key, model) in models.clone() {
                let modes = model.experimental["modes"].as_object().into_iter().flatten();
                models.extend(modes.map(|(mode, _)| (format!("{key}-{mode}"), model.clone())));
            }
            models
        }))
    }
}

impl Setup {
    fn cached_catalogue(&self) -> Option<&BTreeMap<String, Cached>> {
        let read = || {
            let named = self.host.variable("OPENCODE_MODELS_PATH").map(|file| self.host.resolve(&self.host.cwd, file));
            // 2.x keeps its cache in its database, and another server's has another name.
            let usual = self.version == Version::V1 && self.host.variable("OPENCODE_MODELS_URL").is_none();
            let file = named.or_else(|| usual.then(|| self.places.cache.join("models.json")))?;
            serde_json::from_slice(&self.host.read(&file).ok()?).ok()
        };
        self.catalogue.0.get_or_init(read).as_ref()
    }

    fn shipped_providers(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let major = char::from(b'0' + u8::from(self.version));
        SHIPPED.lines().filter_map(move |line| {
            let mut fields = line.split('\t');
            let (id, majors) = (fields.next()?, fields.next()?);
            majors.contains(major).then(|| (id, fields.next().unwrap_or_default()))
        })
    }

    pub fn known_provider(&self, id: &str) -> Option<KnownProvider<'_>> {
        match self.cached_catalogue() {
            Some(catalogue) => catalogue.get(id).map(|cached| KnownProvider {
                variables: cached.env.iter().map(String::as_str).collect(),
                address: cached.api.as_deref(),
                cached: Some(cached),
            }),
            None => self.shipped_providers().find(|(known, _)| *known == id).map(|(_, variables)| KnownProvider {
                variables: variables.split_whitespace().collect(),
                address: None,
                cached: None,
            }),
        }
    }

    pub fn known_provider_ids(&self) -> Vec<&str> {
        match self.cached_catalogue() {
            Some(catalogue) => catalogue.keys().map(String::as_str).collect(),
            None => self.shipped_providers().map(|(id, _)| id).collect(),
        }
    }
}
