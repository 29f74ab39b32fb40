//! `ocdoctor explain`

use std::ffi::OsString;

use clap::Args;

use super::context::{Context, Exit, Failure, leave, tell};
use super::{Format, View};
use crate::check::Target;
use crate::explain::overview::Overview;
use crate::explain::{self, Explanation, text};
use crate::host::Host;
use crate::opencode::{Action, Version};
use crate::permission::{Request, tools};
use crate::source::{Mask, decode};
use crate::terminal::{CYAN, RED};
use crate::{probe, rules, words};

const EXAMPLES: &str = "Examples:
  ocdoctor explain                               What each agent may do
  ocdoctor explain git push --force
  ocdoctor explain --tool read .env
  ocdoctor explain --agent plan --tool edit --expect deny src/main.rs";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// A command, path, address or name. `-` reads one from each line of standard input
    #[arg(value_name = "INPUT", trailing_var_arg = true)]
    words: Vec<String>,
    /// bash (the default), read, edit, webfetch, skill, task, glob, grep or an MCP tool, in either version's spelling
    #[arg(long)]
    tool: Option<String>,
    /// The agent that makes the call [default: the configured default agent]
    #[arg(long)]
    agent: Option<String>,
    /// The shell that opencode uses, such as bash, sh or pwsh
    #[arg(long)]
    shell: Option<String>,
    /// Exit 1 unless this is the decision
    #[arg(long, value_name = "DECISION")]
    expect: Option<Action>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    view: View,
}

/// A pointer to `--tool`, if `input` is taken for a shell command and looks like something else.
pub fn other_tool_hint(host: &Host, input: &str) -> Option<String> {
    let (first, is_one_word) = input.split_once(' ').map_or((input, true), |(first, _)| (first, false));
    let is_file = is_one_word
        && !input.starts_with("./")
        && (input.contains('.') || host.is_file(&host.expand(&host.cwd, input)));
    let tool = match first {
        "read" | "edit" | "write" | "webfetch" | "skill" if !is_one_word => first,
        _ if is_one_word && input.contains("://") => "webfetch",
        _ => is_file.then_some("read")?,
    };
    Some(format!("`{input}` is taken for a shell command. For the tool `{tool}`, give `--tool {tool}`."))
}

impl Explain {
    /// Every word after the first belongs to the command, unless ocdoctor's own options follow it. Then this
    /// returns the command line with them in front, so that `explain "git push" --expect deny` is not passed over.
    pub fn reordered(&self, mut line: Vec<OsString>) -> Option<Vec<OsString>> {
        const OWN: [&str; 7] = ["--tool", "--agent", "--shell", "--expect", "--opencode", "--config-dir", "--format"];
        let start = line.len() - self.words.len();
        let is_whole = self.words.first()?.contains(' ') || self.words[0] == "-" || self.tool.is_some();
        let is_own = |(index, word): (usize, &String)| {
            let (name, value) = word
                .split_once('=')
                .map_or((word.as_str(), self.words.get(index + 1).map(String::as_str)), |(name, value)| {
                    (name, Some(value))
                });
            let is_ours = OWN.contains(&name) && (name != "--format" || matches!(value, Some("json" | "text")));
            index > 0 && (is_ours || (index == 1 && is_whole && word.starts_with('-')))
        };
        let count = self.words.iter().enumerate().position(is_own).filter(|_| line[start - 1] != "--")?;
        let input: Vec<_> = line.drain(start..start + count).collect();
        Some(line.into_iter().chain(["--".into()]).chain(input).collect())
    }

    fn overview(&self, context: &Context, host: &Host, target: Target) -> Result<Exit, Failure> {
        if self.expect.is_some() {
            return Err(Failure("`--expect` needs an INPUT".to_owned()));
        }
        let setup = explain::load(host, target.first(), "");
        let agent = self
            .agent
            .as_deref()
            .filter(|_| setup.starts())
            .map(|name| explain::agent(&setup, Some(name)))
            .transpose()
            .map_err(Failure)?;
        let overview = Overview::new(&setup, agent, self.tool.as_deref());
        match self.format {
            Format::Json => context.print_json(&overview),
            Format::Text => context.print_page(|page| text::overview(&overview, &target.only_first().sentence(), page)),
        }?;
        leave(setup);
        Ok(Exit::failing_if(!overview.starts))
    }

    /// The inputs. Several words are one command, which the user's shell has already taken the quotes from.
    fn inputs(&self, context: &Context) -> Result<Vec<String>, Failure> {
        let requote =
            |word: &String| if word.contains(char::is_whitespace) { context.host.quoted(word) } else { word.clone() };
        Ok(match &self.words[..] {
            [dash] if dash == "-" => decode(context.read_stdin()?)
                .0
                .lines()
                .filter(|line| !line.trim().is_empty())
                .map(str::to_owned)
                .collect(),
            [one] => vec![one.clone()],
            [] => vec!["*".to_owned()],
            several => vec![several.iter().map(requote).collect::<Vec<_>>().join(" ")],
        })
    }

    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let host = self.view.of(&context.host);
        let (target, tool) = (context.target(&host), self.tool.as_deref().unwrap_or("bash"));
        let (version, agent) = (target.first(), self.agent.as_deref());
        if self.words.is_empty() && tools::subject(version, version.tool(tool)) != tools::Subject::Nothing {
            return self.overview(context, &host, target);
        }
        let inputs = self.inputs(context)?;
        let is_batch = self.words == ["-"];
        let requests: Vec<_> =
            inputs.iter().map(|input| Request { tool, input, shell: self.shell.as_deref() }).collect();
        let (mut explanations, (others, other_starts)) = std::thread::scope(|scope| {
            let other = scope.spawn(|| {
                let setup = explain::load(&host, version.other(), tool);
                let answer = (
                    requests.iter().map(|request| explain::action(&setup, agent, *request)).collect::<Vec<_>>(),
                    setup.starts(),
                );
                leave(setup);
                answer
            });
            let setup = explain::load(&host, version, tool);
            let mask = Mask::new(&setup.sources);
            let mut all: Vec<_> =
                requests.iter().map(|request| Explanation::new(&setup, &mask, agent, *request)).collect();
            if !is_batch {
                all[0].advise(&setup, &mask, requests[0]);
            }
            drop(mask);
            leave(setup);
            (all, probe::joined(other))
        });
        explanations
            .iter_mut()
            .zip(&others)
            .for_each(|(explanation, other)| explanation.contrast(*other, other_starts));
        let both = target.versions == Version::ALL;
        match self.format {
            Format::Json if is_batch => context.print_json(&explanations),
            Format::Json => context.print_json(&explanations[0]),
            Format::Text if is_batch => context.print_page(|page| {
                explanations
                    .iter()
                    .take(1)
                    .flat_map(|first| &first.warnings)
                    .for_each(|warning| _ = page.line(warning));
                explanations.iter().for_each(|explanation| text::brief(explanation, page));
            }),
            Format::Text => {
                context.print_page(|page| text::write(&explanations[0], &target.only_first().sentence(), page))
            }
        }?;
        if let Some(lint) = inputs.first().and_then(|input| rules::lint(input)) {
            tell(CYAN, "hint: ", &format!("for the lint rule of that name, run `ocdoctor rule {}`.", lint.id));
        }
        if let Some(hint) =
            other_tool_hint(&host, &explanations.first().map_or(String::new(), |first| first.input.clone()))
                .filter(|_| self.tool.is_none() && !is_batch)
        {
            tell(CYAN, "hint: ", &hint);
        }
        let known = tools::built_in(version);
        if let Some(near) =
            words::nearest(tool, known.iter().copied().chain(["bash"])).filter(|_| !known.contains(&version.tool(tool)))
        {
            tell(CYAN, "hint: ", &format!("`{tool}` is taken for an MCP tool. Did you mean `{near}`?"));
        }
        let decisions =
            explanations.iter().map(|explanation| explanation.decision).chain(others.into_iter().filter(|_| both));
        let Some(expected) = self.expect else {
            return Ok(Exit::failing_if(explanations.iter().any(|own| own.decision.is_none())));
        };
        let holds = !explanations.is_empty() && decisions.into_iter().all(|decision| decision == Some(expected));
        if !holds {
            tell(RED, "failed: ", &format!("`{expected}` was expected."));
        }
        Ok(Exit::failing_if(!holds))
    }
}
