//! Plan, diff, then a verified atomic write. The only writer, under `--fix`, `init`, `add` and `migrate`.

mod commit;
pub mod consequences;
mod diff;
mod document;
pub mod fix;
mod plan;
pub mod print;
pub mod rule;

use std::path::PathBuf;

pub use diff::FileDiff;
pub use document::Document;
pub use plan::{Mode, Plan};

use crate::opencode::{CONFIG_NAMES, Scope, Setup};

/// Why a change cannot be made, as a sentence for the user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

pub type Result<T> = std::result::Result<T, Refusal>;

/// The config file of `scope` that is read last, preferring one that has any of `keys`. It may not exist yet.
pub fn config_file(setup: &Setup, scope: Scope, keys: &[&str]) -> PathBuf {
    let folder = if scope == Scope::Global { setup.global_folder() } else { setup.places.project() };
    let own = setup.config_documents().filter_map(|document| {
        let source = &setup.sources[document.file];
        let path = source
            .path()
            .filter(|path| path.starts_with(folder) && CONFIG_NAMES.iter().any(|name| path.ends_with(name)))?;
        let has_key = source.tree.as_ref().is_some_and(|tree| keys.iter().any(|key| tree.get(key).is_some()));
        (scope == Scope::Global || setup.scope(document.file) == Scope::Project).then_some((has_key, path))
    });
    own.max_by_key(|(has_key, _)| *has_key).map_or_else(|| folder.join(CONFIG_NAMES[0]), |(_, path)| path.to_owned())
}
