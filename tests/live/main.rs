//! The tests that use the real opencode, Ollama, gh, pre-commit and an MCP server. `scripts/live_tests.sh` runs them.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod ci;
mod github;
mod mcp;
mod ollama;
mod opencode;
mod tools;
mod wizard;
