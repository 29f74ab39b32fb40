//! Loads a setup as opencode does. Every value keeps its origin, and every dropped thing its reason.
//!
//! What only one major version does lives in `v1` or `v2`.

mod catalogue;
pub mod credentials;
pub mod instructions;
mod loader;
mod markdown;
pub mod models;
mod permissions;
mod places;
pub mod plugins;
mod problem;
mod resources;
pub mod schema;
mod setup;
pub mod skills;
mod v1;
mod v2;
mod version;
pub mod wildcard;

pub use loader::{CONFIG_NAMES, Document, Scope};
pub use permissions::{Action, Permissions, Rule};
pub use places::Places;
pub use problem::{Cause, Effect, Problem};
pub use resources::{Agent, McpServer, Mode};
pub use setup::{FileKind, Setup};
pub use v2::{has_native_key, native};
pub use version::{Names, Version};
