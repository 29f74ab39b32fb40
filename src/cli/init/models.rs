//! The wizard's questions about models.

use std::path::PathBuf;

use clap::Args;

use super::Prompts;
use crate::cli::context::Failure;
use crate::host::{Host, path};
use crate::opencode::Scope;
use crate::opencode::models::{Listing, OLLAMA_PORT};
use crate::probe::http;
use crate::probe::ollama::{self, GOOD_CONTEXT, Pulled};
use crate::rules::ollama_remedy;
use crate::scaffold::models::{Key, OLLAMA, Server, usable};
use crate::scaffold::{Draft, variable_reference};
use crate::words;

const HOSTED: [&str; 7] = ["anthropic", "openai", "google", "openrouter", "groq", "mistral", "deepseek"];
const PULL: &str = "Run `ollama pull qwen3:8b`, or pull another model with the \"tools\" tag.";

#[derive(Args)]
pub struct Models {
    /// ollama, a hosted provider such as anthropic, a name for the server at --base-url, or none [default: ollama]
    #[arg(long, value_name = "ID")]
    provider: Option<String>,
    /// The default model [default: the most suitable one that the server has]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The address of an OpenAI-compatible server
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The variable that holds the provider's key
    #[arg(long, value_name = "VARIABLE", conflicts_with = "key_file")]
    key_env: Option<String>,
    /// The file that holds the provider's key
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Do not create a 32k variant of an Ollama model whose context is short
    #[arg(long)]
    no_variant: bool,
    /// Keep everything on this machine: only local providers, and no sharing
    #[arg(long)]
    local_only: bool,
}

/// Why no model could be set up, and what to do.
type Remedy = Option<String>;

/// What a server has, if opencode can use any of it. Otherwise the remedy.
pub fn served(host: &Host, server: &Server) -> Result<Vec<Pulled>, String> {
    let is_ollama = server.id == OLLAMA || server.url.port() == Some(OLLAMA_PORT);
    match server.models() {
        Ok(models) if !usable(&models).is_empty() => Ok(models),
        Ok(models) if is_ollama && models.is_empty() => Err(format!("Ollama has no models yet. {PULL}")),
        Ok(_) if is_ollama => Err(format!("None of Ollama's models has both tools and enough context. {PULL}")),
        Ok(_) => Err(format!("The server at {} has no models. Load one.", server.url)),
        Err(http::Failure::Refused) if is_ollama => {
            Err(format!("Ollama is not running at {}. {}", server.url, ollama_remedy(host)))
        }
        Err(failure) => {
            Err(format!("The server at {} {}. Start it, or correct the address.", server.url, failure.phrase()))
        }
    }
}

fn facts(model: &Pulled) -> String {
    match (model.can("tools"), model.context(), model.trained_context) {
        _ if model.is_cloud => "runs in Ollama's cloud".to_owned(),
        (Some(false), ..) => "no tools".to_owned(),
        (Some(true), Some(tokens), _) => format!("tools, {}k context", tokens / 1024),
        (Some(true), None, Some(trained)) => format!("tools, context not set (up to {}k)", trained / 1024),
        _ => String::new(),
    }
}

impl Models {
    fn given_key(&self, host: &Host) -> Option<Key> {
        let file = self.key_file.as_ref().map(|file| Key::File(path::normalised(&host.cwd.join(file))));
        self.key_env.clone().map(Key::Variable).or(file)
    }

    /// Makes one of the served models the default.
    fn pick(
        &self,
        prompts: &Prompts,
        draft: &mut Draft,
        scope: Scope,
        server: &Server,
        served: &[Pulled],
        named: Option<&str>,
    ) -> Result<Remedy, Failure> {
        let choices = usable(served);
        let model = match named.map(|name| (name, served.iter().find(|model| ollama::same_model(&model.name, name)))) {
            Some((_, Some(model))) if model.is_usable() => model,
            Some((name, found)) => {
                let why = if found.is_some() { "lacks tools or context" } else { "is not on the server" };
                let pull = if found.is_none() && server.id == OLLAMA {
                    format!("Run `ollama pull {}`, or choose", draft.setup.host.quoted(name))
                } else {
                    "Choose".to_owned()
                };
                return Ok(Some(format!(
                    "`{name}` {why}. {pull} {}.",
                    words::codes(choices.iter().map(|model| model.short_name()), "or")
                )));
            }
            None if !prompts.asks && choices[0].is_cloud => {
                return Ok(Some(format!("Ollama has only cloud models. Name one with `--model`. {PULL}")));
            }
            None => {
                let width = crate::terminal::column_width(served.iter().map(Pulled::short_name));
                let others: Vec<_> = served
                    .iter()
                    .filter(|model| !model.is_usable())
                    .map(|model| format!("{} ({})", model.short_name(), facts(model)))
                    .collect();
                if prompts.asks && !others.is_empty() {
                    prompts.say(&format!("Not usable with opencode: {}.", words::joined(others, "and")))?;
                }
                choices[prompts.select(
                    "Which model?",
                    choices.iter().map(|model| format!("{:width$}{}", model.short_name(), facts(model))).collect(),
                )?]
            }
        };
        let question = format!("Its context may be too short. Create a {}k variant?", GOOD_CONTEXT / 1024);
        let as_variant = model.needs_variant() && !self.no_variant && prompts.confirm(&question, true)?;
        draft.server(scope, server)?;
        let key = draft.model(scope, server, model, served, as_variant)?;
        draft.default_model(scope, &server.id, &key)?;
        Ok(None)
    }

    fn server(&self, prompts: &Prompts, draft: &mut Draft, scope: Scope, server: &Server) -> Result<Remedy, Failure> {
        let named = self.model.as_deref().map(|name| name.strip_prefix(&format!("{}/", server.id)).unwrap_or(name));
        let (mut key, mut named) = (self.given_key(&draft.setup.host), named.map(str::to_owned));
        let wants_key = matches!(server.models(), Err(http::Failure::Status(401 | 403)));
        if wants_key && prompts.asks {
            key = key.map_or_else(|| Self::ask_key(prompts, "MODEL_API_KEY"), Ok).map(Some)?;
            named = named.map_or_else(|| Self::ask_model(prompts), Ok).map(Some)?;
        }
        // The key is not sent, so a server that wants it does not list its models.
        let served = match named.clone().filter(|_| wants_key && key.is_some()) {
            Some(name) => Ok(vec![Pulled { name, ..Pulled::default() }]),
            None if wants_key => {
                Err("That server wants a key. Give `--key-env` or `--key-file`, and `--model`.".to_owned())
            }
            None => served(&draft.setup.host, server),
        };
        let remedy = served.map_or_else(
            |remedy| Ok(Some(remedy)),
            |served| self.pick(prompts, draft, scope, server, &served, named.as_deref()),
        )?;
        key.filter(|_| remedy.is_none()).map(|key| draft.key(scope, &server.id, &key)).transpose()?;
        Ok(remedy)
    }

    fn ask_model(prompts: &Prompts) -> Result<String, Failure> {
        prompts.text_until("The model's name?", "", &|name| {
            name.is_empty().then(|| "Give the name that the provider uses.".to_owned())
        })
    }

    fn ask_key(prompts: &Prompts, variable: &str) -> Result<Key, Failure> {
        let mut ways = vec![
            format!("In a variable, such as {variable}"),
            "I will paste it, to be kept in a file that only I can read".to_owned(),
        ];
        let is_set = prompts.context.host.variable(variable).is_some() || !prompts.asks;
        ways.rotate_left(usize::from(!is_set));
        if (prompts.select("Where is the key?", ways)? == 0) != is_set {
            return prompts.secret("The key:").map(Key::Pasted);
        }
        prompts
            .text_until("The variable's name?", variable, &|name| {
                variable_reference(name).err().map(|refusal| refusal.0)
            })
            .map(Key::Variable)
    }

    fn hosted(&self, prompts: &Prompts, draft: &mut Draft, scope: Scope, id: &str) -> Result<Remedy, Failure> {
        let Some(variable) =
            draft.setup.known_provider(id).map(|known| known.variables.first().copied().unwrap_or_default().to_owned())
        else {
            return Ok(Some(format!("opencode knows no provider `{id}`. For a server of your own, add `--base-url`.")));
        };
        let model = match &self.model {
            Some(name) => name.strip_prefix(&format!("{id}/")).unwrap_or(name).to_owned(),
            None if prompts.asks => Self::ask_model(prompts)?,
            None => return Ok(Some(format!("Name one of the models of `{id}` with `--model`."))),
        };
        let has_key = draft.setup.provider(id).is_some_and(|provider| provider.setting("apiKey").is_some())
            || draft.setup.credential(id) == crate::opencode::credentials::Credential::Stored;
        if let Some(key) =
            self.given_key(&draft.setup.host).map(Ok).or_else(|| (!has_key).then(|| Self::ask_key(prompts, &variable)))
        {
            draft.key(scope, id, &key?)?;
        }
        draft.default_model(scope, id, &model)?;
        Ok(None)
    }

    /// Keeps the default model if it works, and otherwise says what stands in its way.
    fn existing(&self, prompts: &Prompts, draft: &mut Draft, scope: Scope) -> Result<bool, Failure> {
        let setup = &draft.setup;
        let Some(model) = setup
            .default_model()
            .filter(|model| !matches!(setup.listing(&model.provider, &model.model), Listing::Unlisted(_)))
        else {
            return Ok(false);
        };
        let declared = setup.models_of(&model.provider).find(|own| own.key == model.model);
        let name = declared.map_or(model.model.as_str(), |own| own.served_as).to_owned();
        let reached =
            Server::configured(setup, &model.provider).and_then(|server| Some((server.models().ok()?, server)));
        if let Some((served, server)) = reached.filter(|_| !ollama::is_cloud(&name)) {
            match served.iter().find(|own| ollama::same_model(&own.name, &name)) {
                Some(own) if own.is_usable() && own.needs_variant() => {
                    return self.pick(prompts, draft, scope, &server, &served, Some(&name)).map(|_| true);
                }
                Some(own) if own.is_usable() => {}
                _ if served.iter().all(|own| own.trained_context.is_none()) && !served.is_empty() => {}
                _ => {
                    return prompts
                        .say(&format!("The default model `{name}` is not there, or cannot call tools."))
                        .map(|()| false);
                }
            }
        }
        prompts
            .say(&format!(
                "Keeping the default model {}.",
                crate::source::Mask::new(&draft.setup.sources).text(&model.id())
            ))
            .map(|()| true)
    }

    /// Asks where the model runs, until one is set up or the user skips it.
    fn interview(&self, prompts: &Prompts, draft: &mut Draft, scope: Scope) -> Result<(), Failure> {
        loop {
            let ollama = Server::ollama(&draft.setup);
            let obstacle = ollama.as_ref().and_then(|server| served(&draft.setup.host, server).err());
            let mut choices =
                ["Ollama", "Another OpenAI-compatible server", "A hosted provider", "Skip models for now"];
            if let Some(obstacle) = &obstacle {
                prompts.say(obstacle)?;
                choices[0] = "Ollama: I have done that, look again";
                choices.rotate_right(1);
            }
            let chosen = prompts
                .select("Where does the model run?", choices.iter().map(|choice| (*choice).to_owned()).collect())?;
            let remedy = match ((chosen + 4 - usize::from(obstacle.is_some())) % 4, ollama) {
                (0, Some(server)) if obstacle.is_none() => self.server(prompts, draft, scope, &server)?,
                (0, _) => continue,
                (1, _) => {
                    let address = prompts.text_until("Its address?", "http://localhost:1234/v1", &|address| {
                        Server::new("local", address).err().map(|refusal| refusal.0)
                    })?;
                    let id = prompts.text_until("A short name for it?", "local", &|id| {
                        Server::new(id, &address).err().map(|refusal| refusal.0)
                    })?;
                    self.server(prompts, draft, scope, &Server::new(&id, &address)?)?
                }
                (2, _) => self.hosted(
                    prompts,
                    draft,
                    scope,
                    HOSTED[prompts.select("Which provider?", HOSTED.map(str::to_owned).into())?],
                )?,
                _ => return Ok(()),
            };
            let Some(remedy) = remedy else { return Ok(()) };
            prompts.say(&remedy)?;
        }
    }

    pub fn run(&self, prompts: &Prompts, draft: &mut Draft, scope: Scope) -> Result<Remedy, Failure> {
        let is_open = self.provider.is_none() && self.model.is_none() && self.base_url.is_none();
        let before = draft.setup.default_model().map(|model| model.provider);
        let remedy = match (self.provider.as_deref().unwrap_or(OLLAMA), &self.base_url) {
            ("none", _) => None,
            _ if is_open && self.existing(prompts, draft, scope)? => None,
            _ if is_open && prompts.asks => self.interview(prompts, draft, scope).map(|()| None)?,
            (id, Some(address)) => self.server(prompts, draft, scope, &Server::new(id, address)?)?,
            (id, None) => {
                match if id == OLLAMA { Server::ollama(&draft.setup) } else { Server::configured(&draft.setup, id) } {
                    Some(server) => self.server(prompts, draft, scope, &server)?,
                    None => self.hosted(prompts, draft, scope, id)?,
                }
            }
        };
        let now = draft.setup.default_model().map(|model| model.provider).filter(|id| Some(id) != before.as_ref());
        let is_new_and_local = now
            .and_then(|id| Server::configured(&draft.setup, &id))
            .is_some_and(|server| crate::opencode::models::is_local(&server.url));
        let question = "Keep everything on this machine (no hosted models, no sharing)?";
        if remedy.is_none() && (self.local_only || (is_new_and_local && prompts.confirm(question, false)?)) {
            draft.keep_local(scope)?;
        }
        Ok(remedy)
    }
}
