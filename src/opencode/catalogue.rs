//! The providers and models that opencode knows without being told.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Setup, Version};

/// Ids and credential variables from the recorded releases. Their models change too often to ship.
const SHIPPED: &str = include_str!("../../schema/providers.tsv");

/// opencode's cached catalogue. It has megabytes, so each step is taken only once a question needs it.
#[derive(Default)]
pub(super) struct Catalogue {
    bytes: OnceLock<Vec<u8>>,
    providers: OnceLock<Option<BTreeMap<String, Cached>>>,
}

#[derive(Deserialize)]
struct Unparsed<'a> {
    #[serde(default)]
    env: Vec<String>,
    api: Option<String>,
    #[serde(borrow)]
    models: Option<&'a RawValue>,
}

struct Cached {
    env: Vec<String>,
    api: Option<String>,
    /// Where its models stand in the file.
    range: Range<usize>,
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
    cached: Option<(&'a Cached, &'a [u8])>,
}

impl<'a> KnownProvider<'a> {
    /// Its models, if a catalogue is at hand.
    pub fn models(&self) -> Option<&'a BTreeMap<String, KnownModel>> {
        let (cached, bytes) = self.cached?;
        Some(cached.models.get_or_init(|| {
            let parsed = serde_json::from_slice(&bytes[cached.range.clone()]);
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
    fn catalogue_bytes(&self) -> &[u8] {
        self.catalogue.bytes.get_or_init(|| {
            let named = self.host.variable("OPENCODE_MODELS_PATH").map(|file| self.host.resolve(&self.host.cwd, file));
            // 2.x keeps its cache in its database, and another server's has another name.
            let usual = self.version == Version::V1 && self.host.variable("OPENCODE_MODELS_URL").is_none();
            let file = named.or_else(|| usual.then(|| self.places.cache.join("models.json")));
            file.and_then(|file| self.host.read(&file).ok()).unwrap_or_default()
        })
    }

    fn cached_catalogue(&self) -> Option<&BTreeMap<String, Cached>> {
        let bytes = self.catalogue_bytes();
        let located = |(id, Unparsed { env, api, models })| {
            let range = models.map_or(0..0, |models: &RawValue| {
                let start = models.get().as_ptr().addr() - bytes.as_ptr().addr();
                start..start + models.get().len()
            });
            (id, Cached { env, api, range, models: OnceLock::new() })
        };
        let parse = || serde_json::from_slice::<BTreeMap<String, Unparsed>>(bytes).ok();
        self.catalogue.providers.get_or_init(|| Some(parse()?.into_iter().map(located).collect())).as_ref()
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
        let (bytes, shipped) = (self.catalogue_bytes(), self.shipped_providers().find(|(known, _)| *known == id));
        // Most questions are about a provider of the user's own, and a search settles those.
        let is_unparsed = self.catalogue.providers.get().is_none();
        if shipped.is_none() && is_unparsed && memchr::memmem::find(bytes, format!("\"{id}\"").as_bytes()).is_none() {
            return None;
        }
        match self.cached_catalogue() {
            Some(catalogue) => catalogue.get(id).map(|cached| KnownProvider {
                variables: cached.env.iter().map(String::as_str).collect(),
                address: cached.api.as_deref(),
                cached: Some((cached, bytes)),
            }),
            None => shipped.map(|(_, variables)| KnownProvider {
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
