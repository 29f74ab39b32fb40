//! A linter, doctor and setup wizard for opencode. `CONTRIBUTING.md` shows how the modules fit together.

pub mod check;
pub mod cli;
pub mod diff;
pub mod edit;
pub mod explain;
pub mod host;
pub mod migrate;
pub mod opencode;
pub mod permission;
pub mod probe;
pub mod report;
pub mod rules;
pub mod scaffold;
pub mod settings;
pub mod show;
pub mod source;
pub mod terminal;
pub mod words;
