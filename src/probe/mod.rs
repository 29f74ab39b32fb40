//! Asks opencode, model servers, gh and MCP servers. Returns facts, not findings.
//!
//! Probes run side by side, and each gives up at the same deadline.

pub mod completion;
pub mod github;
pub mod http;
pub mod install;
pub mod isolation;
pub mod mcp;
pub mod ollama;
mod process;
pub mod server;

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::opencode::Setup;

/// How long a default check waits for anything.
pub const PATIENCE: Duration = Duration::from_millis(2500);
/// A server may have to load a model or download a package first.
const DEEP_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Serialize)]
pub struct Facts {
    pub opencode: install::Install,
    pub servers: Vec<server::Server>,
    pub github: github::GitHub,
    pub mcp: Vec<mcp::Mcp>,
    pub isolation: isolation::Isolation,
    /// Only under `--deep`.
    pub trials: Vec<completion::Trial>,
}

/// Runs `each` on every item at the same time.
pub fn side_by_side<T: Send, U: Send>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> U + Sync) -> Vec<U> {
    /// Past this many, the rest wait for their turn.
    const MOST_THREADS: usize = 32;
    let mut items = items.into_iter().peekable();
    let mut results = Vec::new();
    while items.peek().is_some() {
        std::thread::scope(|scope| {
            let threads: Vec<_> = items.by_ref().take(MOST_THREADS).map(|item| scope.spawn(|| each(item))).collect();
            results.extend(threads.into_iter().map(joined));
        });
    }
    results
}

pub fn joined<T>(thread: std::thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// What `--deep` would start, and where it would send which credential.
pub fn deep_plan(setup: &Setup) -> Vec<String> {
    completion::plan(setup).into_iter().chain(mcp::plan(setup)).collect()
}

pub fn run(setup: &Setup, opencode: install::Install, deep: bool, deadline: Instant) -> Facts {
    let deep_deadline = deep.then(|| Instant::now() + DEEP_PATIENCE);
    std::thread::scope(|scope| {
        let github = scope.spawn(|| github::probe(setup, deadline));
        let mcp = scope.spawn(|| mcp::probe(setup, deep_deadline));
        let servers = server::probe(setup, deadline);
        let trials = deep_deadline.map(|deadline| completion::probe(setup, &servers, deadline)).unwrap_or_default();
        Facts {
            opencode,
            servers,
            trials,
            isolation: isolation::probe(&setup.host),
            github: joined(github),
            mcp: joined(mcp),
        }
    })
}
