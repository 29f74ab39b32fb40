//! An image in which the agent may do nearly anything, because it reaches nothing but the project.

use serde_json::json;

use super::Draft;
use super::presets::{DESTRUCTIVE, ENV_FILES, NO_EDITS, Parts, read_only_agents};
use crate::edit::rule::as_table;
use crate::edit::{Document, Mode, Refusal, Result};
use crate::host::{Os, Reach};
use crate::opencode::models::{compatible_package, is_loopback};
use crate::opencode::{Action, Setup, Version};
use crate::permission::analysis::compare;
use crate::permission::{judge, tools};
use crate::probe::http;

const DOCKERFILE: &str = "Dockerfile.agent";
/// No opencode reads a file of this name, so the host's never meets its rules.
const CONFIG: &str = "Dockerfile.agent.json";
const IMAGE: &str = "opencode-agent";
const HOST_NAME: &str = "host.docker.internal";

fn dockerfile(version: Version) -> String {
    let package = if version == Version::V1 { "opencode-ai@1" } else { "@opencode/cli@2" };
    format!(
        "# opencode {version} for this project, without any credential. Add the project's own tools below.
FROM node:22-bookworm-slim
RUN apt-get update \\
 && apt-get install -y --no-install-recommends ca-certificates git ripgrep \\
 && rm -rf /var/lib/apt/lists/*
RUN npm install -g {package}
# It is read after the project's config, so it repeats the project's denies.
# When those change, run `ocdoctor add container` again, and rebuild.
COPY {CONFIG} /etc/opencode/opencode.json
USER node
WORKDIR /workspace
CMD [\"opencode\"]
"
    )
}

/// The project's rules with every ask turned into an allow, then the deny list.
///
/// A plain `"*": "allow"` would come after the project's rules, and lift its denies.
fn rules(project: &Setup) -> Vec<Parts<'_>> {
    let mut rules: Vec<Parts> = project.permissions.top.iter().map(|rule| rule.parts()).collect();
    rules.iter_mut().filter(|rule| rule.2 == Action::Ask).for_each(|rule| rule.2 = Action::Allow);
    let is_denied = |tool: &str, text: &str| {
        project.default_agent().is_some_and(|agent| judge(project, agent, tool, text).action == Action::Deny)
    };
    if project.permissions.top.iter().all(|rule| !rule.applies_to(tools::OUTSIDE)) {
        rules.push((tools::OUTSIDE, "*", Action::Allow));
    }
    rules.extend(
        ENV_FILES
            .into_iter()
            .filter(|(tool, pattern, action)| *action == Action::Deny || !is_denied(tool, &pattern[1..])),
    );
    rules.extend(DESTRUCTIVE.map(|pattern| ("bash", pattern, Action::Deny)));
    rules
}

/// A witness of a call that the project denies, and that `text` as the image's config would let through.
fn lifted_deny(project: &Setup, text: &str) -> Option<String> {
    let inside = Setup::load_with_managed(&project.host, project.version, text);
    let comparison = compare(project, &inside);
    let mut lifted = comparison.changes.iter().filter(|change| {
        change.before.action == Action::Deny && change.before.rule.is_some_and(|rule| !rule.is_built_in())
    });
    lifted
        .next()
        .map(|change| tools::describe(project.version, &change.tool, &change.witness))
        .or(comparison.undecided.first().cloned())
}

impl Draft {
    /// The default model's provider as the image needs it, and the variable that holds its key.
    fn provider_for_image(&mut self) -> (serde_json::Value, Option<String>) {
        let setup = &self.setup;
        let Some(model) =
            setup.default_model().filter(|model| setup.sources.references_in(model.span).next().is_none())
        else {
            self.notes.push(
                "There is no default model, so the image names none. Run `ocdoctor init`, then this again.".to_owned(),
            );
            return (json!({}), None);
        };
        let (mut config, provider) = (json!({"model": model.id()}), setup.provider(&model.provider));
        let Some(mut url) = crate::probe::server::address(setup, &model.provider).map(|url| http::bare(&url)) else {
            return (config, setup.credential_variables(&model.provider).first().map(|name| (*name).to_owned()));
        };
        let is_here = is_loopback(&url) && url.set_host(Some(HOST_NAME)).is_ok();
        let address = provider.and_then(|own| own.address()).filter(|_| !is_here).map_or(url.to_string(), |node| {
            crate::source::Mask::new(&setup.sources).text(&setup.sources.written(node))
        });
        let mut entry = json!({});
        if let Some(declared) = setup.models_of(&model.provider).find(|own| own.key == model.model) {
            if declared.served_as != declared.key {
                entry["id"] = declared.served_as.into();
            }
            if let Some((context, output)) = declared.limit("context").zip(declared.limit("output")) {
                entry["limit"] = json!({"context": context as u64, "output": output as u64});
            }
        }
        let package = provider
            .and_then(|own| own.package())
            .unwrap_or(compatible_package(Version::V1))
            .trim_start_matches("aisdk:");
        let mut block = json!({"npm": package, "options": {"baseURL": address}, "models": {&model.model: entry}});
        let variable = (!is_here && provider.is_some_and(|own| own.setting("apiKey").is_some()))
            .then(|| "MODEL_API_KEY".to_owned());
        variable.iter().for_each(|name| block["options"]["apiKey"] = format!("{{env:{name}}}").into());
        config["provider"] = json!({&model.provider: block});
        if is_here && setup.host.os == Os::Linux {
            self.notes.push("On Linux the model server must listen beyond loopback for the container to reach it. For Ollama that is `OLLAMA_HOST=0.0.0.0`, which also opens it to your network.".to_owned());
        }
        (config, variable)
    }

    pub fn container(&mut self) -> Result<()> {
        let (host, version) = (self.setup.host.clone(), self.setup.version);
        if host.is_at_home() {
            return Err(Refusal(
                "a container would mount your whole home directory. Run this in a project's folder".to_owned(),
            ));
        }
        let mut bare = host.in_folder(&host.project());
        bare.config_dir = None;
        let project = &Setup::load(&bare.narrowed(Reach::Container), version);
        if let Some(obstacle) = crate::explain::obstacles(project).first() {
            return Err(Refusal(obstacle.trim_end_matches('.').to_owned()));
        }
        let (mut config, variable) = self.provider_for_image();
        let (file, rules) = (host.project().join(CONFIG), rules(project));
        for id in read_only_agents(project) {
            config["agent"][id]["permission"] = as_table([NO_EDITS]);
        }
        // The spelling that both versions read serves, unless a table cannot hold the order of 2.x's rules.
        let spellings = [
            ("permission", as_table(rules.iter().copied())),
            ("permissions", crate::edit::rule::as_list(rules.iter().copied())),
        ];
        let mut lifted = String::new();
        for (key, value) in &spellings[..=version as usize] {
            let mut document = Document::new_config();
            let members = config.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value));
            members.chain([(*key, value)]).for_each(|(key, value)| _ = document.set(&[key], value));
            match lifted_deny(project, &document.text) {
                Some(call) => lifted = call,
                None => {
                    self.plan.write(&file, &document.text, Mode::Ordinary)?;
                    self.run_lines(variable.as_deref());
                    return self.create(&host.project().join(DOCKERFILE), &dockerfile(version));
                }
            }
        }
        Err(Refusal(format!(
            "in the container, {lifted} would no longer be denied. `ocdoctor check` may show a rule in the wrong order"
        )))
    }

    fn run_lines(&mut self, variable: Option<&str>) {
        let key = variable.map(|name| format!(" -e {name}")).unwrap_or_default();
        let run = |folder: &str| {
            format!(
                "docker run --rm -it --cap-drop ALL --security-opt no-new-privileges --add-host {HOST_NAME}:host-gateway{key} -v \"{folder}:/workspace\" {IMAGE}"
            )
        };
        self.commands.extend([
            ("Build the image, in the project's folder:", format!("docker build -f {DOCKERFILE} -t {IMAGE} .")),
            ("Run it from bash or zsh:", run("$PWD")),
            ("Run it from PowerShell:", run("${PWD}")),
        ]);
    }
}
