//! What Ollama's own interface tells: the pulled models, their abilities and their context.

use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use super::http::{self, Failure};
use crate::host::{Host, Os};
use crate::opencode::models::{OLLAMA_PORT, output_limit, web_address};

/// The context that ocdoctor recommends and creates.
pub const GOOD_CONTEXT: u64 = 32_768;
/// opencode's own prompt takes about half of this.
pub const LEAST_CONTEXT: u64 = 16_384;

#[derive(Clone, Serialize)]
pub struct Ollama {
    pub version: String,
    pub models: Vec<Pulled>,
}

#[derive(Clone, Default, Serialize)]
pub struct Pulled {
    pub name: String,
    pub is_cloud: bool,
    /// Unknown for a cloud model, and on servers before 0.6.4.
    pub capabilities: Option<Vec<String>>,
    pub trained_context: Option<u64>,
    pub num_ctx: Option<u64>,
    pub loaded_context: Option<u64>,
    /// How many different tokens it has.
    pub vocabulary: Option<u64>,
}

impl Pulled {
    pub fn can(&self, capability: &str) -> Option<bool> {
        self.capabilities.as_ref().map(|all| all.iter().any(|own| own == capability))
    }

    /// The context that requests get. Unknown where the server's own setting decides.
    pub fn context(&self) -> Option<u64> {
        let set = self.num_ctx.or(self.loaded_context);
        let capped = set.map(|set| set.min(self.trained_context.unwrap_or(u64::MAX)));
        capped.or(self.trained_context.filter(|trained| *trained < LEAST_CONTEXT))
    }

    /// Whether opencode can work with it, at least through a variant.
    pub fn is_usable(&self) -> bool {
        self.can("tools") != Some(false) && self.trained_context.is_none_or(|trained| trained >= LEAST_CONTEXT)
    }

    /// Whether it may be worth listing as it is.
    pub fn may_work(&self) -> bool {
        self.is_usable() && self.context().is_none_or(|context| context >= LEAST_CONTEXT)
    }

    /// Whether it is not known to get enough context, and a variant would.
    pub fn needs_variant(&self) -> bool {
        self.trained_context.is_some() && self.context().is_none_or(|context| context < LEAST_CONTEXT)
    }

    /// A `limit.output` that leaves room for opencode's own prompt. Without that, 1.x compacts after every reply.
    pub fn output_limit(&self, context: u64) -> u64 {
        const PROMPT_CHARACTERS: u64 = 31_000;
        const SHORTEST_REPLY: u64 = 512;
        // A vocabulary that is too small for words takes a token for each character.
        let prompt =
            if self.vocabulary.is_some_and(|tokens| tokens < 1000) { PROMPT_CHARACTERS } else { PROMPT_CHARACTERS / 4 };
        output_limit(context).min((context.saturating_sub(prompt) / 2).max(SHORTEST_REPLY))
    }

    /// Its name as people write it.
    pub fn short_name(&self) -> &str {
        self.name.strip_suffix(":latest").unwrap_or(&self.name)
    }

    /// The name of the same model with [`GOOD_CONTEXT`].
    pub fn variant_name(&self) -> String {
        format!("{}-32k", self.short_name())
    }
}

/// Whether Ollama takes two names for one model.
pub fn same_model(one: &str, other: &str) -> bool {
    let plain = |name: &str| {
        name.to_lowercase()
            .trim_start_matches("registry.ollama.ai/")
            .trim_start_matches("library/")
            .trim_end_matches(":latest")
            .to_owned()
    };
    plain(one) == plain(other)
}

pub fn is_cloud(name: &str) -> bool {
    name.ends_with(":cloud") || name.ends_with("-cloud")
}

/// Where the `ollama` command looks for its server.
pub fn address(host: &Host) -> Option<Url> {
    let text = host.variable("OLLAMA_HOST").unwrap_or_default().trim().trim_matches(['"', '\'']);
    let mut url = web_address(text).or_else(|| {
        let (name, port) = text.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((text, ""));
        web_address(&format!(
            "http://{}:{}",
            if name.is_empty() { "127.0.0.1" } else { name },
            port.parse().unwrap_or(OLLAMA_PORT)
        ))
    })?;
    if matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    Some(http::bare(&url))
}

pub fn is_installed(host: &Host) -> bool {
    let app = match host.os {
        Os::MacOs => Some("/Applications/Ollama.app".into()),
        Os::Windows => Some(host.resolve(&host.home, "AppData/Local/Programs/Ollama")),
        Os::Linux => None,
    };
    !host.programs("ollama").is_empty() || app.is_some_and(|app| host.is_folder(&app))
}

/// Asks the server at `root`. It is asked only about the models that it lists itself, so no name from a config is sent.
pub fn probe(root: &Url, deadline: Instant) -> Result<Ollama, Failure> {
    let ask = |path: &str, body: Option<&Value>| http::json(&http::below(root, path), &Vec::new(), body, deadline);
    let version =
        ask("api/version", None)?["version"].as_str().ok_or(Failure::WrongContent)?.chars().take(20).collect();
    let (tags, loaded) = (ask("api/tags", None)?, ask("api/ps", None).unwrap_or_default());
    let entries = tags["models"].as_array().ok_or(Failure::WrongContent)?;
    let models = super::side_by_side(entries.iter().take(500), |entry| {
        let name = entry["name"].as_str().unwrap_or_default();
        // Asking about a cloud model makes the server call Ollama's service.
        let is_cloud = is_cloud(name) || entry.get("remote_host").is_some();
        let shown =
            (!is_cloud).then(|| ask("api/show", Some(&json!({"model": name}))).ok()).flatten().unwrap_or_default();
        let architecture = shown["model_info"]["general.architecture"].as_str().unwrap_or_default();
        Pulled {
            name: name.to_owned(),
            is_cloud,
            capabilities: serde_json::from_value(shown["capabilities"].clone()).ok(),
            trained_context: shown["model_info"][format!("{architecture}.context_length")].as_u64(),
            num_ctx: shown["parameters"]
                .as_str()
                .unwrap_or_default()
                .lines()
                .find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok()),
            vocabulary: (shown["tensors"].as_array().into_iter().flatten())
                .find(|tensor| tensor["name"] == "token_embd.weight")
                .and_then(|tensor| tensor["shape"][1].as_u64()),
            loaded_context: loaded["models"]
                .as_array()
                .into_iter()
                .flatten()
                .find(|running| running["name"] == name)
                .and_then(|running| running["context_length"].as_u64()),
        }
    });
    Ok(Ollama { version, models })
}

/// Makes `name` stand for the model `from` with [`GOOD_CONTEXT`]. The two share their weights.
pub fn create_variant(root: &Url, from: &str, name: &str) -> Result<(), Failure> {
    let request = json!({"model": name, "from": from, "parameters": {"num_ctx": GOOD_CONTEXT}, "stream": false});
    http::json(&http::below(root, "api/create"), &Vec::new(), Some(&request), Instant::now() + super::DEEP_PATIENCE)
        .map(drop)
}
