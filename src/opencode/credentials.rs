//! Whether a provider has a credential. Stored secrets are not read to find that out.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::{Setup, Version};

/// 2.x records this once it has copied `auth.json` in, or has made its own database.
const IMPORT_DONE: &str = "20260805200742_import_legacy_credentials";
/// These also take their credentials from a cloud's own files and metadata service.
const SIGNED_IN_ELSEWHERE: [&str; 3] = ["amazon-bedrock", "google-vertex", "azure"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credential {
    InConfig,
    Variable(String),
    /// In `auth.json`, or in 2.x's database.
    Stored,
    Unknown,
    Missing(Option<Hint>),
}

/// Where a credential is that does not count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    EmptyVariable(String),
    DotEnv(String),
    EntryWithoutType,
    /// 2.x does not read `auth.json`.
    AuthFileOnly,
}

#[derive(Deserialize)]
struct AuthEntry {
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Setup {
    fn auth_file<T: serde::de::DeserializeOwned>(&self) -> BTreeMap<String, T> {
        let content =
            self.host.variable("OPENCODE_AUTH_CONTENT").filter(|_| self.version == Version::V1).map(str::to_owned);
        let text = content.or_else(|| self.host.read_text(&self.places.data.join("auth.json")).ok());
        text.and_then(|text| serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()).unwrap_or_default()
    }

    fn database(&self) -> PathBuf {
        self.host.resolve(&self.places.data, self.host.variable("OPENCODE_DB").unwrap_or("opencode.db"))
    }

    /// The variables that hold a provider's credential.
    pub fn credential_variables(&self, id: &str) -> Vec<&str> {
        let own = self.provider(id).and_then(|provider| provider.entry.get("env"));
        match own {
            Some(list) => list.items().iter().filter_map(|name| name.as_str()).collect(),
            None => self.known_provider(id).map(|known| known.variables).unwrap_or_default(),
        }
    }

    pub fn credential(&self, id: &str) -> Credential {
        if self.provider(id).and_then(|provider| provider.setting("apiKey")).is_some() {
            return Credential::InConfig;
        }
        let variables = self.credential_variables(id);
        if let Some(name) = variables.iter().find(|name| self.host.variable(name).is_some()) {
            return Credential::Variable((*name).to_owned());
        }
        if !self.host.sees_machine() || SIGNED_IN_ELSEWHERE.iter().any(|cloud| id.starts_with(cloud)) {
            return Credential::Unknown;
        }
        let entry = self.auth_file::<AuthEntry>().remove(id);
        let database = self.database();
        let mut reads_auth_file = self.version == Version::V1;
        if self.version == Version::V2 && self.host.is_file(&database) {
            let imported = self
                .host
                .query(&database, "SELECT id FROM migration")
                .is_some_and(|ids| ids.iter().any(|id| id == IMPORT_DONE));
            match self.host.query(&database, "SELECT integration_id FROM credential WHERE integration_id IS NOT NULL") {
                Some(ids) if ids.iter().any(|stored| stored == id) => return Credential::Stored,
                None if imported || self.host.query(&database, "SELECT name FROM sqlite_master").is_none() => {
                    return Credential::Unknown;
                }
                _ => reads_auth_file = !imported,
            }
        }
        Credential::Missing(match entry.map(|entry| entry.kind) {
            Some(None) => Some(Hint::EntryWithoutType),
            Some(Some(_)) if reads_auth_file => return Credential::Stored,
            Some(Some(_)) => Some(Hint::AuthFileOnly),
            None => (variables
                .iter()
                .find(|name| self.host.raw_variable(name).is_some())
                .map(|name| Hint::EmptyVariable((*name).to_owned())))
            .or_else(|| {
                variables.iter().find(|name| self.is_in_dot_env(name)).map(|name| Hint::DotEnv((*name).to_owned()))
            }),
        })
    }

    /// Whether the project's `.env`, which opencode does not read, sets a variable.
    pub fn is_in_dot_env(&self, name: &str) -> bool {
        let text = self.host.read_text(&self.host.cwd.join(".env")).unwrap_or_default();
        text.lines()
            .any(|line| line.trim_start_matches("export ").split('=').next().is_some_and(|key| key.trim() == name))
    }

    /// The key that opencode would send. Only `check --deep` asks for it.
    pub fn secret_key(&self, id: &str) -> Option<String> {
        match self.credential(id) {
            Credential::InConfig => self.provider(id)?.setting("apiKey")?.as_str().map(str::to_owned),
            Credential::Variable(name) => self.host.variable(&name).map(str::to_owned),
            Credential::Stored if self.version == Version::V1 => {
                self.auth_file::<serde_json::Value>().get(id)?["key"].as_str().map(str::to_owned)
            }
            _ => None,
        }
    }
}
