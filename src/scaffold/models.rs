//! Providers, their models with true limits, and the default model.

use std::path::Path;
use std::time::Instant;

use serde_json::json;
use url::Url;

use super::{Draft, Variant, checked_name, variable_reference, without_secret};
use crate::edit::{Mode, Refusal, Result};
use crate::host::path;
use crate::opencode::models::{Provider, compatible_package, is_local, web_address};
use crate::opencode::{Scope, Setup, Version};
use crate::probe::http::{self, Failure};
use crate::probe::ollama::{self, GOOD_CONTEXT, LEAST_CONTEXT, Pulled};
use crate::probe::{PATIENCE, server};
use crate::words;

pub const OLLAMA: &str = "ollama";

/// A model server, and the provider that stands for it.
#[derive(Clone)]
pub struct Server {
    pub id: String,
    /// Ends in `/v1`.
    pub url: Url,
}

pub enum Key {
    Variable(String),
    File(std::path::PathBuf),
    Pasted(String),
}

/// The usable models, best first. One that runs in the cloud is never the first choice of several.
pub fn usable(models: &[Pulled]) -> Vec<&Pulled> {
    let mut usable: Vec<_> = models.iter().filter(|model| model.is_usable()).collect();
    usable.sort_by_key(|model| (model.is_cloud, model.num_ctx.is_none_or(|context| context < LEAST_CONTEXT)));
    usable
}

impl Server {
    pub fn new(id: &str, address: &str) -> Result<Self> {
        let url = web_address(without_secret(address)?).filter(|url| http::bare(url) == *url && !address.contains('{'));
        let mut url = url.ok_or_else(|| {
            Refusal("the address must look like `http://localhost:1234/v1`, without a password or a query".to_owned())
        })?;
        if url.path() == "/" {
            url.set_path("/v1");
        }
        Ok(Self { id: checked_name(id, "a provider")?.to_owned(), url })
    }

    /// The server of a provider that is in the config, if a default check may contact it.
    pub fn configured(setup: &Setup, id: &str) -> Option<Self> {
        let url =
            server::address(setup, id).filter(|url| server::objection(setup, setup.provider(id), url).is_none())?;
        Some(Self { id: id.to_owned(), url: http::bare(&url) })
    }

    /// The Ollama that the config names, or else the one that the `ollama` command would use.
    pub fn ollama(setup: &Setup) -> Option<Self> {
        let named = setup.provider(OLLAMA).or_else(|| setup.providers().find(Provider::looks_like_ollama));
        named
            .and_then(|provider| Self::configured(setup, provider.id))
            .or_else(|| Some(Self { id: OLLAMA.to_owned(), url: http::below(&ollama::address(&setup.host)?, "v1") }))
    }

    /// What it serves. Only Ollama tells more than names.
    pub fn models(&self) -> std::result::Result<Vec<Pulled>, Failure> {
        let deadline = Instant::now() + PATIENCE * 2;
        let mut models = match ollama::probe(&server::root(&self.url), deadline) {
            Ok(ollama) => ollama.models,
            Err(_) => {
                let names = server::models(&self.url, &Vec::new(), deadline)?
                    .into_iter()
                    .filter(|name| !name.contains("embed"));
                names.map(|name| Pulled { name, ..Pulled::default() }).collect()
            }
        };
        // opencode would fill in a reference that a server had put into a name.
        models.retain(|model| !model.name.is_empty() && !model.name.contains(['{', '#']));
        Ok(models)
    }
}

impl Draft {
    /// The file that holds a provider's block, and the keys that lead to it.
    fn block(&self, scope: Scope, id: &str) -> Result<(std::path::PathBuf, Version)> {
        let file =
            self.file_of(self.setup.provider(id).map(|provider| provider.entry), scope, &["provider", "providers"]);
        let has_old = self.plan.open(&file)?.tree().is_some_and(|tree| tree.at(&["provider", id]).is_some());
        Ok((file.clone(), if has_old { Version::V1 } else { self.spelling(&file)? }))
    }

    /// Gives the provider a package and an address, unless it has them.
    pub fn server(&mut self, scope: Scope, server: &Server) -> Result<()> {
        let (file, spelling) = self.block(scope, &server.id)?;
        let (names, id) = (spelling.names(), server.id.as_str());
        if self.setup.provider(id).is_none_or(|provider| provider.package().is_none()) {
            let package = compatible_package(spelling);
            self.set(&file, &[names.providers, id, names.package], &json!(package))?;
        }
        if self.setup.provider(id).and_then(|provider| provider.url()).is_none_or(|url| http::bare(&url) != server.url)
        {
            self.set(&file, &[names.providers, id, names.settings, "baseURL"], &json!(server.url.as_str()))?;
        }
        Ok(())
    }

    /// Declares a model, or corrects its limit, and returns its key.
    fn declare(&mut self, scope: Scope, id: &str, name: &str, model: &Pulled, context: Option<u64>) -> Result<String> {
        let (file, spelling) = self.block(scope, id)?;
        let known = self
            .setup
            .models_of(id)
            .find(|model| ollama::same_model(model.served_as, name))
            .map(|model| (model.key.to_owned(), model.limit("context"), model.limit("output")));
        let (key, old_context, old_output) = known.clone().unwrap_or((name.to_owned(), None, None));
        let path = [spelling.names().providers, id, "models", &key, "limit"];
        match context.filter(|context| old_context.is_none_or(|old| old == 0.0 || old > *context as f64)) {
            Some(context) => {
                let output = old_output.map_or(u64::MAX, |old| old as u64).min(model.output_limit(context));
                self.plan.edit(&file, |document| match old_context {
                    None => document.set(&path, &json!({"context": context, "output": output})),
                    Some(_) => [("context", context), ("output", output)]
                        .iter()
                        .try_for_each(|(key, tokens)| document.set(&[&path[..], &[key]].concat(), &json!(tokens))),
                })?;
            }
            None if known.is_none() => self.plan.edit(&file, |document| document.set(&path[..4], &json!({})))?,
            None => return Ok(key),
        }
        self.reload().map(|()| key)
    }

    /// Declares a served model, or with `as_variant` its variant with a longer context, and returns its key.
    pub fn model(
        &mut self,
        scope: Scope,
        server: &Server,
        model: &Pulled,
        served: &[Pulled],
        as_variant: bool,
    ) -> Result<String> {
        if !as_variant {
            return self.declare(scope, &server.id, model.short_name(), model, model.context());
        }
        let name = model.variant_name();
        let context = match served.iter().find(|other| ollama::same_model(&other.name, &name)) {
            Some(existing) => existing.context(),
            None => {
                self.variants.push(Variant {
                    server: server::root(&server.url),
                    from: model.name.clone(),
                    name: name.clone(),
                });
                model.trained_context.map(|trained| trained.min(GOOD_CONTEXT))
            }
        };
        self.declare(scope, &server.id, &name, model, context)
    }

    pub fn default_model(&mut self, scope: Scope, id: &str, key: &str) -> Result<()> {
        if key.is_empty() || key.contains(['{', '#']) {
            return Err(Refusal(format!("`{key}` is no name of a model")));
        }
        let model = format!("{id}/{key}");
        if self.setup.default_model().is_some_and(|own| own.id() == model) {
            return Ok(());
        }
        let file = self.file_of(self.setup.config.get("model"), scope, &["model", "provider", "providers"]);
        self.set(&file, &["model"], &json!(model))
    }

    /// Brings a provider's list in line with its server. A model that something names is kept.
    pub fn all_models(&mut self, scope: Scope, server: &Server, served: &[Pulled], variants: bool) -> Result<()> {
        self.server(scope, server)?;
        let (mut keys, mut unknown) = (Vec::new(), Vec::new());
        for model in usable(served) {
            let as_variant = variants && model.needs_variant();
            unknown.extend(
                (model.needs_variant() && !as_variant && model.context().is_none()).then(|| model.short_name()),
            );
            if as_variant || model.may_work() {
                keys.push(self.model(scope, server, model, served, as_variant)?);
            }
        }
        if !unknown.is_empty() {
            let names = words::codes(unknown, "and");
            self.notes.push(format!("The context of {names} is not known, so there is no `limit`. `--variants` creates variants with {GOOD_CONTEXT} tokens."));
        }
        let is_left_out = |model: &&Pulled| !model.is_usable() || !(variants || model.may_work());
        let left_out: Vec<_> = served.iter().filter(is_left_out).map(Pulled::short_name).collect();
        if !left_out.is_empty() {
            self.notes.push(format!("Left out, for lack of tools or of context: {}.", words::codes(left_out, "and")));
        }
        self.drop_unserved(scope, &server.id, served)?;
        match keys.first().filter(|_| self.setup.default_model().is_none()) {
            Some(key) => self.default_model(scope, &server.id, key),
            None => Ok(()),
        }
    }

    fn drop_unserved(&mut self, scope: Scope, id: &str, served: &[Pulled]) -> Result<()> {
        let (file, spelling) = self.block(scope, id)?;
        let used: Vec<_> = self
            .setup
            .default_model()
            .into_iter()
            .chain(self.setup.other_model_uses().into_iter().map(|(_, model)| model))
            .collect();
        let names = || served.iter().map(|model| &model.name).chain(self.variants.iter().map(|variant| &variant.name));
        let gone = self.setup.models_of(id).filter(|model| {
            !ollama::is_cloud(model.served_as) && !names().any(|name| ollama::same_model(name, model.served_as))
        });
        for key in gone.map(|model| model.key.to_owned()).collect::<Vec<_>>() {
            if used.iter().any(|model| model.provider == id && model.model == key) {
                self.notes.push(format!("The server does not have `{key}`. It stays, because the config uses it."));
                continue;
            }
            self.plan.edit(&file, |document| {
                let entry =
                    document.tree()?.at(&[spelling.names().providers, id, "models", &key]).map(|entry| entry.whole());
                entry.into_iter().for_each(|entry| document.remove(entry.range()));
                Some(())
            })?;
        }
        self.reload()
    }

    /// A `{file:}` for a file that only the user can read, which is made for `text` if need be.
    fn private_file(&mut self, id: &str, given: Option<&Path>, text: &str) -> Result<String> {
        let host = &self.setup.host;
        let is_private = |file: &&Path| !host.is_readable_by_others(file) && !host.is_shared_by_git(file);
        let file = given.filter(is_private).map_or_else(|| self.setup.places.key_file(id), Path::to_owned);
        if given != Some(&file)
            && !self.plan.create(&file, text, Mode::Private)?
            && self.plan.text(&file)?.is_some_and(|(own, _)| own.trim() != text.trim())
        {
            return Err(Refusal(format!("`{}` holds another key. Delete it first", host.display(&file))));
        }
        let shown = file
            .strip_prefix(&host.home)
            .map_or_else(|_| path::slashed(&file), |rest| format!("~/{}", path::slashed(rest)));
        Ok(format!("{{file:{shown}}}"))
    }

    /// Points the provider to its key. The key itself never goes into the config.
    pub fn key(&mut self, scope: Scope, id: &str, key: &Key) -> Result<()> {
        let reference = match key {
            Key::Variable(name) => variable_reference(name)?,
            Key::Pasted(text) => {
                self.private_file(checked_name(id, "a provider")?, None, &format!("{}\n", text.trim()))?
            }
            Key::File(file) => {
                let text = self.setup.host.read_text(file).map_err(|error| Refusal(format!("the key file {error}")))?;
                self.private_file(checked_name(id, "a provider")?, Some(file), &text)?
            }
        };
        let (file, spelling) = self.block(scope, id)?;
        self.set(&file, &[spelling.names().providers, id, spelling.names().settings, "apiKey"], &json!(reference))
    }

    /// Allows only the providers on this machine, and turns sharing off.
    pub fn keep_local(&mut self, scope: Scope) -> Result<()> {
        let is_own = |provider: &Provider| {
            provider.url().is_some_and(|url| is_local(&url) || provider.runs_models_locally(&url))
        };
        let ids: Vec<_> = self.setup.providers().filter(is_own).map(|provider| provider.id.to_owned()).collect();
        if ids.is_empty() {
            return Err(Refusal("no provider runs on this machine, so there is nothing to keep to".to_owned()));
        }
        let file = self.file_of(self.setup.config.get("enabled_providers"), scope, &["enabled_providers"]);
        self.set(&file, &["enabled_providers"], &json!(ids))?;
        self.set(
            &self.file_of(self.setup.config.get("share"), scope, &["enabled_providers"]),
            &["share"],
            &json!("disabled"),
        )
    }
}
