//! The tests that need nothing but git.

#[path = "../support/mod.rs"]
mod support;

mod add;
mod check;
#[cfg(target_os = "linux")]
mod conformance;
mod diff;
#[cfg(unix)]
mod docs;
mod explain;
mod fix;
mod fuzzed;
#[cfg(unix)]
mod hardening;
mod hook;
mod migrate;
mod probes;
mod properties;
mod rules;
mod secrets;
mod systems;
#[cfg(unix)]
mod writing;
