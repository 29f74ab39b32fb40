//! MCP servers: whether each program exists, and under `--deep` which tools it offers.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use super::http::{self, Failure, Headers, pairs};
use super::process::{self, Running};
use crate::opencode::models::web_address;
use crate::opencode::{McpServer, Setup};
use crate::source::Node;

const REVISION: &str = "2025-11-25";
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_PAGES: usize = 50;

#[derive(Serialize)]
pub struct Mcp {
    pub name: String,
    pub state: State,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    NotStarted,
    ProgramMissing,
    /// The program ended, or refused a request.
    Broken,
    Failed(Failure),
    Offers {
        tools: Vec<String>,
        tokens: usize,
    },
}

fn servers(setup: &Setup) -> impl Iterator<Item = McpServer<'_>> {
    setup.mcp_servers().filter(|server| server.enabled && setup.host.sees_machine())
}

pub fn plan(setup: &Setup) -> Vec<String> {
    let each = servers(setup).filter_map(|server| {
        let given = |table: &str| {
            let each = server
                .entry
                .members_of(table)
                .map(|(name, value)| format!("{name}={}", setup.sources.written(value)))
                .collect::<Vec<_>>();
            if each.is_empty() { String::new() } else { format!(", with {}", each.join(" ")) }
        };
        Some(match server.command() {
            Some(command) => {
                let line: Vec<_> =
                    command.items().iter().map(|word| setup.host.quoted(&setup.sources.written(word))).collect();
                format!("start `{}` for the MCP server `{}`{}", line.join(" "), server.name, given("environment"))
            }
            None => format!(
                "connect to {} for the MCP server `{}`{}",
                setup.sources.written(server.url()?),
                server.name,
                given("headers")
            ),
        })
    });
    each.collect()
}

pub fn probe(setup: &Setup, deep: Option<Instant>) -> Vec<Mcp> {
    let deadline = deep.map(|deadline| deadline.min(Instant::now() + PATIENCE));
    super::side_by_side(servers(setup), |server| {
        let host = &setup.host;
        let folder = host.resolve(&host.cwd, server.entry.text_of("cwd").unwrap_or("."));
        let words: Vec<&str> = server.command().map_or(&[][..], Node::items).iter().filter_map(Node::as_str).collect();
        let program = words.first().map(|name| match name.contains(['/', '\\']) {
            true => ["", ".exe", ".cmd"]
                .iter()
                .map(|ending| host.resolve(&folder, &format!("{name}{ending}")))
                .find(|file| host.is_file(file) || !host.knows(file)),
            false => {
                host.clone().with_variables(pairs(server.entry.get("environment"))).programs(name).into_iter().next()
            }
        });
        let outcome = match (program, server.url().and_then(Node::as_str).and_then(web_address), deadline) {
            (Some(None), ..) => Err(State::ProgramMissing),
            (Some(Some(program)), _, Some(deadline)) => local(setup, server, (program, &words[1..], folder), deadline),
            (None, Some(url), Some(deadline)) => remote(&url, pairs(server.entry.get("headers")), deadline),
            _ => Err(State::NotStarted),
        };
        Mcp { name: server.name.to_owned(), state: outcome.unwrap_or_else(|state| state) }
    })
}

/// Opens a session through `exchange`, which sends one message and returns the reply to a request.
fn list_tools(mut exchange: impl FnMut(&Value) -> Result<Value, State>) -> Result<State, State> {
    let client = json!({"protocolVersion": REVISION, "capabilities": {}, "clientInfo": {"name": "ocdoctor", "version": env!("CARGO_PKG_VERSION")}});
    exchange(&json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}))?
        .get("result")
        .ok_or(State::Broken)?;
    exchange(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
    let (mut tools, mut characters, mut parameters) = (Vec::new(), 0, json!({}));
    for id in (2..).take(MOST_PAGES) {
        let reply = exchange(&json!({"jsonrpc": "2.0", "id": id, "method": "tools/list", "params": parameters}))?;
        for tool in reply["result"]["tools"].as_array().into_iter().flatten() {
            tools.extend(tool["name"].as_str().map(str::to_owned));
            characters +=
                ["name", "description", "inputSchema"].iter().map(|key| tool[key].to_string().len()).sum::<usize>();
        }
        let Some(cursor) = reply["result"]["nextCursor"].as_str() else { break };
        parameters = json!({"cursor": cursor});
    }
    Ok(State::Offers { tools, tokens: characters / 4 })
}

fn answers(reply: &Value, request: &Value) -> bool {
    reply["id"] == request["id"] && reply.get("method").is_none()
}

fn local(
    setup: &Setup,
    server: McpServer,
    (program, arguments, folder): (PathBuf, &[&str], PathBuf),
    deadline: Instant,
) -> Result<State, State> {
    let mut command = process::command(&setup.host, &program, &folder);
    let mut running = Running(
        command
            .args(arguments)
            .envs(pairs(server.entry.get("environment")))
            .stdin(Stdio::piped())
            .spawn()
            .map_err(|_| State::Broken)?,
    );
    let (Some(mut input), Some(output)) = (running.0.stdin.take(), running.0.stdout.take()) else {
        return Err(State::Broken);
    };
    let (sender, replies) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = BufReader::new(output.take(http::MOST_BYTES)).split(b'\n').map_while(Result::ok);
        lines
            .filter_map(|line| serde_json::from_slice::<Value>(&line).ok())
            .try_for_each(|message| sender.send(message))
    });
    let outcome = list_tools(|request| {
        writeln!(input, "{request}").map_err(|_| State::Broken)?;
        while request.get("id").is_some() {
            match replies.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(reply) if answers(&reply, request) => return Ok(reply),
                Ok(_) => {}
                Err(mpsc::RecvTimeoutError::Timeout) => return Err(State::Failed(Failure::Timeout)),
                Err(mpsc::RecvTimeoutError::Disconnected) => return Err(State::Broken),
            }
        }
        Ok(Value::Null)
    });
    // Closing its input asks a server to end, and gives `docker run` time to remove its container.
    drop(input);
    running.wait_until(Instant::now() + Duration::from_secs(2));
    outcome
}

fn remote(url: &Url, mut headers: Headers, deadline: Instant) -> Result<State, State> {
    headers.push(("Accept".to_owned(), "application/json, text/event-stream".to_owned()));
    let outcome = list_tools(|request| {
        let response = http::send("POST", url, &headers, Some(request), deadline).map_err(State::Failed)?;
        let header = |name: &str| response.headers().get(name).and_then(|value| value.to_str().ok()).map(str::to_owned);
        let (session, is_stream) =
            (header("mcp-session-id"), header("content-type").is_some_and(|kind| kind.contains("event-stream")));
        let reply = match (request.get("id"), is_stream) {
            (None, _) => Value::Null,
            (_, false) => http::read_json(response).map_err(State::Failed)?,
            (_, true) => {
                let lines = BufReader::new(response.into_body().into_reader().take(http::MOST_BYTES))
                    .lines()
                    .map_while(Result::ok);
                let mut events = lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data:")?).ok());
                events.find(|reply| answers(reply, request)).ok_or(State::Failed(Failure::WrongContent))?
            }
        };
        if request["method"] == "initialize" {
            headers.push((
                "MCP-Protocol-Version".to_owned(),
                reply["result"]["protocolVersion"].as_str().unwrap_or(REVISION).to_owned(),
            ));
            headers.extend(session.map(|session| ("Mcp-Session-Id".to_owned(), session)));
        }
        Ok(reply)
    });
    if headers.iter().any(|(name, _)| name == "Mcp-Session-Id") {
        let _ = http::send("DELETE", url, &headers, None, Instant::now() + super::PATIENCE);
    }
    outcome
}
