//! Which models are listed, and for one that is not, the first reason why.

use super::credentials::{Credential, Hint};
use super::{Setup, Version};
use crate::source::{Node, Span};

/// The providers whose local server 2.x asks for its models, and their usual ports.
pub const DISCOVERED: [(&str, u16); 3] = [("ollama", OLLAMA_PORT), ("lmstudio", 1234), ("vllm", 8000)];
pub const OLLAMA_PORT: u16 = 11434;
/// The provider with the free hosted models.
pub const HOSTED: &str = "opencode";

/// A provider's blocks, merged.
#[derive(Clone, Copy)]
pub struct Provider<'a> {
    pub id: &'a str,
    pub entry: &'a Node,
    version: Version,
}

#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub key: &'a str,
    pub entry: &'a Node,
    /// The name that is sent to the server.
    pub served_as: &'a str,
}

impl<'a> Provider<'a> {
    pub fn setting(&self, key: &str) -> Option<&'a Node> {
        self.entry.at(&[self.version.names().settings, key])
    }

    pub fn address(&self) -> Option<&'a Node> {
        self.setting("baseURL").or_else(|| self.entry.get("api"))
    }

    /// The address, if it is a web address.
    pub fn url(&self) -> Option<url::Url> {
        web_address(self.address()?.as_str()?)
    }

    pub fn looks_like_ollama(&self) -> bool {
        self.url()
            .is_some_and(|url| url.port() == Some(OLLAMA_PORT) || (self.id.contains("ollama") && url.port().is_some()))
    }

    /// Whether code sent to `url` is meant to stay with the user.
    pub fn runs_models_locally(&self, url: &url::Url) -> bool {
        is_local(url)
            || self.looks_like_ollama()
            || matches!(url.host(), Some(url::Host::Ipv4(address)) if address.is_private())
    }

    pub fn headers(&self) -> Option<&'a Node> {
        self.setting("headers").or(self.entry.get("headers"))
    }

    pub fn package(&self) -> Option<&'a str> {
        self.entry.text_of(self.version.names().package)
    }

    /// Whether requests go to `ADDRESS/chat/completions`.
    pub fn speaks_openai(&self) -> bool {
        self.package().is_none_or(|package| package.ends_with("openai-compatible") || package.ends_with("/openai"))
    }

    pub fn models(&self) -> impl Iterator<Item = Model<'a>> + use<'a> {
        let id = self.version.names().model_id;
        self.entry.members_of("models").map(move |(key, entry)| Model {
            key,
            entry,
            served_as: entry.text_of(id).unwrap_or(key),
        })
    }
}

impl Model<'_> {
    pub fn limit(&self, key: &str) -> Option<f64> {
        self.entry.at(&["limit", key])?.as_number()
    }
}

/// A `provider/model` as it is written somewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelRef {
    /// Empty if the reference has no `/`.
    pub provider: String,
    pub model: String,
    pub span: Span,
}

impl ModelRef {
    /// From a string, or from 2.x's `{providerID, model}`.
    pub fn of(node: &Node) -> Option<Self> {
        let (provider, model) = match node.as_str() {
            Some(text) => text.split_once('/').unwrap_or(("", text)),
            None => (node.text_of("providerID")?, node.text_of("model")?),
        };
        Some(Self { provider: provider.to_owned(), model: model.to_owned(), span: node.span })
    }

    pub fn id(&self) -> String {
        if self.provider.is_empty() { self.model.clone() } else { format!("{}/{}", self.provider, self.model) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Listing {
    Listed,
    /// It depends on something that cannot be known from the files.
    Unknown(&'static str),
    Unlisted(Reason),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    NoProviderNamed,
    UnknownProvider,
    /// The list or policy at this span rules the provider out.
    NotAllowed(Span),
    NoCredential(Option<Hint>),
    Undeclared,
    Deprecated,
    Alpha,
    Disabled,
    NotForChat,
    Blacklisted(Span),
    NotWhitelisted(Span),
    NotFree,
}

impl Reason {
    /// Completes "it is not listed, because …".
    pub fn describe(&self, setup: &Setup, provider: &str) -> String {
        match self {
            Self::NoProviderNamed => "it names no provider".to_owned(),
            Self::UnknownProvider => format!("nothing declares the provider `{provider}`"),
            Self::NotAllowed(list) => match setup.sources.way_to(*list).first().map(|(key, _)| key.as_str()) {
                Some("enabled_providers") => format!("`enabled_providers` does not name `{provider}`"),
                Some("disabled_providers") => format!("`disabled_providers` names `{provider}`"),
                _ => format!("a policy denies `{provider}`"),
            },
            Self::NoCredential(None) => format!("there is no key for `{provider}`"),
            Self::NoCredential(Some(Hint::EmptyVariable(name))) => format!("`{name}` is empty"),
            Self::NoCredential(Some(Hint::DotEnv(name))) => {
                format!("`{name}` is only in `.env`, which opencode does not read")
            }
            Self::NoCredential(Some(Hint::EntryWithoutType)) => {
                format!("the entry for `{provider}` in `auth.json` has no `type`")
            }
            Self::NoCredential(Some(Hint::AuthFileOnly)) => {
                format!("the key for `{provider}` is only in `auth.json`, which 2.x does not read")
            }
            Self::Undeclared => format!("`{provider}` has no such model"),
            Self::Deprecated => "it is deprecated".to_owned(),
            Self::Alpha => "its status is `alpha`".to_owned(),
            Self::Disabled => "it is disabled".to_owned(),
            Self::NotForChat => "its `type` is not `chat`".to_owned(),
            Self::Blacklisted(_) => "the `blacklist` names it".to_owned(),
            Self::NotWhitelisted(_) => "the `whitelist` does not name it".to_owned(),
            Self::NotFree => format!("it is not free, and there is no key for `{provider}`"),
        }
    }
}

impl Setup {
    pub fn providers(&self) -> impl Iterator<Item = Provider<'_>> {
        self.config.members_of(self.version.names().providers).map(|(id, entry)| Provider {
            id,
            entry,
            version: self.version,
        })
    }

    pub fn provider<'a>(&'a self, id: &str) -> Option<Provider<'a>> {
        let (id, entry) = self.config.get(self.version.names().providers)?.as_object()?.get_key_value(id)?;
        Some(Provider { id, entry, version: self.version })
    }

    /// The models that a provider's blocks declare.
    pub fn models_of<'a>(&'a self, id: &str) -> impl Iterator<Item = Model<'a>> + use<'a> {
        self.provider(id).into_iter().flat_map(|provider| provider.models())
    }

    pub fn default_model(&self) -> Option<ModelRef> {
        ModelRef::of(self.config.get("model")?)
    }

    /// Whether a running local server adds its models to this provider.
    pub fn discovers(&self, id: &str) -> bool {
        self.version == Version::V2 && DISCOVERED.iter().any(|(known, _)| *known == id)
    }

    /// The list entry, list or policy that rules a provider out.
    pub fn provider_ban(&self, id: &str) -> Option<Span> {
        let named = |list: &'_ Node| {
            list.items().iter().find(|item| item.as_str() == Some(id) || self.sources.is_uncertain(item.span)).cloned()
        };
        let disabled = self.config.get("disabled_providers").and_then(named).filter(|item| item.as_str() == Some(id));
        let not_enabled = self.config.get("enabled_providers").filter(|list| named(list).is_none());
        let policy = ["provider.use", "integration.use"].iter().find_map(|action| self.denying_policy(action, id));
        disabled.as_ref().or(not_enabled).or(policy).map(|node| node.span)
    }

    pub fn listing(&self, id: &str, key: &str) -> Listing {
        if id.is_empty() {
            return Listing::Unlisted(Reason::NoProviderNamed);
        }
        let block = self.provider(id);
        if block.is_none() && !self.discovers(id) && self.known_provider(id).is_none() {
            return self.unless_declared_elsewhere(Reason::UnknownProvider);
        }
        if let Some(ban) = self.provider_ban(id) {
            return Listing::Unlisted(Reason::NotAllowed(ban));
        }
        let credential = if block.is_some() || self.discovers(id) { Credential::InConfig } else { self.credential(id) };
        if let Credential::Missing(hint) = &credential
            && id != HOSTED
        {
            return Listing::Unlisted(Reason::NoCredential(hint.clone()));
        }
        let declared = block.and_then(|block| block.entry.at(&["models", key]));
        let catalogue = declared.is_none().then(|| self.known_provider(id)).flatten();
        let known = catalogue.as_ref().and_then(|provider| provider.models()?.get(key));
        let has = |list: &&Node| list.items().iter().any(|item| item.as_str() == Some(key));
        let list = |name: &str| block.and_then(|block| block.entry.get(name));
        let status =
            declared.and_then(|model| model.text_of("status")).or(known.and_then(|model| model.status.as_deref()));
        let hides_alpha = self.version == Version::V1 && !self.host.flag("OPENCODE_ENABLE_EXPERIMENTAL_MODELS");
        let filtered = (list("blacklist").filter(has).map(|list| Reason::Blacklisted(list.span)))
            .or(list("whitelist").filter(|list| !has(list)).map(|list| Reason::NotWhitelisted(list.span)));
        Listing::Unlisted(match (status, filtered) {
            (Some("deprecated"), _) => Reason::Deprecated,
            (Some("alpha"), _) if hides_alpha => Reason::Alpha,
            _ if declared.is_some_and(|model| model.flag_of("disabled") == Some(true)) => Reason::Disabled,
            _ if declared.and_then(|model| model.text_of("type")).is_some_and(|kind| kind != "chat") => {
                Reason::NotForChat
            }
            (_, Some(reason)) => reason,
            _ if known.is_some_and(|model| !model.is_free()) && matches!(credential, Credential::Missing(_)) => {
                Reason::NotFree
            }
            _ if declared.is_some() => return Listing::Listed,
            _ if credential == Credential::Unknown && known.is_some() => {
                return Listing::Unknown("its credential is not checked");
            }
            _ if known.is_some() => return Listing::Listed,
            _ if self.discovers(id) => return Listing::Unknown("it depends on what the local server offers"),
            _ if catalogue.is_some_and(|provider| provider.models().is_none()) => {
                return Listing::Unknown("opencode's catalogue is not at hand");
            }
            _ => return self.unless_declared_elsewhere(Reason::Undeclared),
        })
    }

    fn unless_declared_elsewhere(&self, reason: Reason) -> Listing {
        if !self.is_complete() {
            Listing::Unknown("it may be declared outside the project")
        } else if !self.plugins().is_empty() {
            Listing::Unknown("a plugin may add it")
        } else {
            Listing::Unlisted(reason)
        }
    }

    /// Every declared model as `provider/model`, with whether it is listed.
    pub fn declared_models(&self) -> impl Iterator<Item = (Provider<'_>, Model<'_>, Listing)> {
        self.providers().flat_map(move |provider| {
            provider.models().map(move |model| (provider, model, self.listing(provider.id, model.key)))
        })
    }

    /// What names a model, apart from `model` itself: `small_model`, agents and commands.
    pub fn other_model_uses(&self) -> Vec<(String, ModelRef)> {
        let small = self.config.get("small_model").map(|model| ("`small_model`".to_owned(), model));
        let agents = self.agents.iter().filter_map(|agent| {
            let model = agent.entry.get("model")?;
            let from_small = self.sources.text(model.key).contains("small_model");
            Some((if from_small { "`small_model`".to_owned() } else { format!("the agent `{}`", agent.id) }, model))
        });
        let commands = self
            .commands()
            .filter_map(|(name, entry)| entry.get("model").map(|model| (format!("the command `{name}`"), model)));
        small
            .into_iter()
            .chain(agents)
            .chain(commands)
            .filter_map(|(user, node)| Some((user, ModelRef::of(node)?)))
            .collect()
    }
}

pub fn web_address(text: &str) -> Option<url::Url> {
    url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Whether a host name stays on this machine, or on the one that runs this container.
pub fn is_local(url: &url::Url) -> bool {
    is_loopback(url) || url.host_str() == Some("host.docker.internal")
}

pub fn is_loopback(url: &url::Url) -> bool {
    match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// A `limit.output` that leaves most of the context to the conversation.
pub fn output_limit(context: u64) -> u64 {
    (context / 4).min(16_384)
}

/// The package for an OpenAI-compatible server, in a version's spelling.
pub fn compatible_package(spelling: Version) -> &'static str {
    if spelling == Version::V1 { "@ai-sdk/openai-compatible" } else { "aisdk:@ai-sdk/openai-compatible" }
}
