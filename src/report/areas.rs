//! A line for each area: how it stands, and what was found there.

use serde::Serialize;

use super::Diagnostic;
use crate::check::Checked;
use crate::opencode::models::Listing;
use crate::opencode::{Setup, instructions};
use crate::probe::{Facts, github, mcp, server};
use crate::rules::{Area, Severity};
use crate::source::Mask;
use crate::words::{count, joined};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    Warning,
    Error,
    /// Not checked, or not in use. It is never shown as passed.
    NotChecked,
}

#[derive(Serialize)]
pub struct AreaLine {
    pub area: Area,
    pub status: Status,
    pub summary: String,
}

/// What is there, or why it was not checked.
type Summary = Result<String, String>;

pub fn lines(Checked { setup, facts, .. }: &Checked, diagnostics: &[Diagnostic]) -> Vec<AreaLine> {
    let (mask, facts) = (Mask::new(&setup.sources), facts.as_ref());
    let probed = |describe: &dyn Fn(&Facts) -> Summary| facts.map_or(Err("not checked".to_owned()), describe);
    let loaded = |summary: Summary| match setup.unread_files().next() {
        Some(file) => Err(format!("not fully checked until {} loads", setup.name_of(file))),
        None => summary,
    };
    let summaries = [
        (Area::Install, probed(&|facts| install(setup, facts))),
        (Area::Config, Ok(config(setup))),
        (Area::Provider, loaded(provider(setup, facts))),
        (Area::Contract, contract(setup)),
        (Area::Permissions, loaded(permissions(setup))),
        (Area::Agents, Ok(agents(setup))),
        (Area::Skills, Ok(amount(setup.skills.listed().count(), "skill"))),
        (Area::Plugins, loaded(plugins(setup))),
        (Area::GitHub, probed(&github)),
        (Area::Mcp, loaded(mcp(setup, facts))),
        (
            Area::Isolation,
            probed(&|facts| {
                Ok(if facts.isolation.container { "in a container" } else { "on the host, not in a container" }
                    .to_owned())
            }),
        ),
    ];
    let each = summaries.into_iter().map(|(area, summary)| {
        let gravest =
            diagnostics.iter().filter(|diagnostic| diagnostic.area == area).map(|diagnostic| diagnostic.severity).min();
        let status = match (gravest, &summary) {
            (Some(Severity::Error), _) => Status::Error,
            (Some(Severity::Warning), _) => Status::Warning,
            (_, Ok(_)) => Status::Ok,
            (_, Err(_)) => Status::NotChecked,
        };
        AreaLine { area, status, summary: mask.text(&summary.unwrap_or_else(|why| why)) }
    });
    each.collect()
}

fn amount(number: usize, noun: &str) -> String {
    if number == 0 { format!("no {noun}s") } else { count(number, noun) }
}

fn install(setup: &Setup, facts: &Facts) -> Summary {
    let missing = || match (setup.host.sees_machine(), facts.opencode.other_way) {
        (false, _) => "not checked".to_owned(),
        (true, Some(way)) => format!("no opencode command, but {way}"),
        (true, None) => "opencode is not installed".to_owned(),
    };
    let program = facts.opencode.main().ok_or_else(missing)?;
    let release = program.release.map_or("of an unknown release".to_owned(), String::from);
    Ok(format!("opencode {release} at {}", setup.host.display(&program.path)))
}

fn config(setup: &Setup) -> String {
    match (setup.starts(), setup.unread_files().count()) {
        (false, _) => "opencode will not start".to_owned(),
        (true, 0) => format!("{} read", amount(setup.config_documents().count(), "file")),
        (true, skipped) => format!("opencode skips {}", count(skipped, "file")),
    }
}

fn provider(setup: &Setup, facts: Option<&Facts>) -> Summary {
    let mut parts = vec![setup.default_model().map_or("no default model".to_owned(), |model| model.id())];
    let (listed, declared) = (setup.declared_models())
        .fold((0, 0), |(listed, all), (.., listing)| (listed + usize::from(listing == Listing::Listed), all + 1));
    parts.extend((declared > 0).then(|| format!("{listed} of {} listed", count(declared, "declared model"))));
    let Some(facts) = facts else { return Ok(parts.join("; ") + "; servers not contacted") };
    for server in &facts.servers {
        let name = server.provider.as_deref().unwrap_or("Ollama");
        parts.push(match &server.state {
            server::State::Serves(models) => format!("{name} serves {}", amount(models.len(), "model")),
            server::State::Failed(failure) => format!("{name} {}", failure.phrase()),
            server::State::NotProbed(why) => format!("{name} not probed: {why}"),
        });
    }
    let called =
        facts.trials.iter().filter_map(|trial| trial.completion.as_ref()).filter(|(_, called)| *called == Ok(true));
    parts.extend(called.map(|(model, _)| format!("{model} called a tool")));
    let is_unprobed = |server: &server::Server| matches!(server.state, server::State::NotProbed(_));
    let nothing_probed = facts.trials.is_empty() && !facts.servers.is_empty() && facts.servers.iter().all(is_unprobed);
    if nothing_probed { Err(parts.join("; ")) } else { Ok(parts.join("; ")) }
}

fn contract(setup: &Setup) -> Summary {
    let mut files: Vec<_> = instructions::automatic(setup).iter().map(|file| setup.host.display(file)).collect();
    files.extend(setup.config.items_of("instructions").iter().map(|entry| setup.sources.written(entry)));
    if files.is_empty() { Err("no AGENTS.md".to_owned()) } else { Ok(joined(files, "and")) }
}

fn permissions(setup: &Setup) -> Summary {
    let own: usize = setup.agents.iter().map(|agent| agent.rules.len()).sum();
    match setup.permissions.top.len() + own + setup.permissions.policies.len() {
        0 => Err("no rules, so nearly everything runs unasked".to_owned()),
        rules => Ok(count(rules, "rule")),
    }
}

fn agents(setup: &Setup) -> String {
    format!(
        "{}, {}",
        amount(setup.working_agents().count(), "agent"),
        amount(setup.commands().count(), "custom command")
    )
}

fn plugins(setup: &Setup) -> Summary {
    Ok(match setup.plugins().len() {
        0 => "no plugins".to_owned(),
        number => format!("{}; what they change at run time is not checked", count(number, "plugin")),
    })
}

fn github(facts: &Facts) -> Summary {
    use github::State;
    Err(match &facts.github.state {
        State::LoggedIn { account, scopes } if scopes.is_empty() => return Ok(format!("gh is logged in as {account}")),
        State::LoggedIn { account, scopes } => {
            return Ok(format!("gh is logged in as {account}, with {}", scopes.join(", ")));
        }
        State::AppToken => return Ok("gh has an app's token".to_owned()),
        State::Missing => "gh is not installed",
        State::LoggedOut => "gh is not logged in",
        State::Offline | State::Timeout => "gh cannot reach GitHub",
        _ => "GitHub refuses gh's request",
    }
    .to_owned())
}

fn mcp(setup: &Setup, facts: Option<&Facts>) -> Summary {
    let enabled = setup.mcp_servers().filter(|server| server.enabled).count();
    let offers = facts.iter().flat_map(|facts| &facts.mcp).filter_map(|server| match &server.state {
        mcp::State::Offers { tools, tokens } => {
            Some(format!("{} offers {} (about {tokens} tokens)", server.name, count(tools.len(), "tool")))
        }
        _ => None,
    });
    Ok(match (enabled, offers.collect::<Vec<_>>()) {
        (0, _) => "no servers".to_owned(),
        (_, offers) if offers.is_empty() => format!("{} enabled; `--deep` tries them", count(enabled, "server")),
        (_, offers) => offers.join("; "),
    })
}
