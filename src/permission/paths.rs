//! How a path becomes the text that rules are matched against.

use std::path::{Path, PathBuf};

use crate::host::path;
use crate::opencode::{Setup, Version};

/// The path that a tool's argument names. To 1.x, `~` is a folder like any other.
pub fn argument(setup: &Setup, input: &str) -> PathBuf {
    let host = &setup.host;
    match setup.version {
        Version::V1 => host.resolve(&host.cwd, input),
        Version::V2 => host.expand(&host.cwd, input),
    }
}

pub fn is_inside(setup: &Setup, target: &Path) -> bool {
    let within = |folder: &Path| match setup.host.os {
        crate::host::Os::Windows => {
            Path::new(&path::slashed(target).to_lowercase()).starts_with(path::slashed(folder).to_lowercase())
        }
        _ => target.starts_with(folder),
    };
    within(&setup.places.cwd)
        || setup.places.repository.as_deref().is_some_and(|top| top.parent().is_some() && within(top))
}

/// The text of a `read` or `edit` check.
pub fn text(setup: &Setup, target: &Path) -> String {
    match setup.version {
        Version::V1 => path::relative(target, setup.places.worktree()),
        Version::V2 if !is_inside(setup, target) => path::slashed(target),
        Version::V2 if target == setup.places.cwd => ".".to_owned(),
        Version::V2 => path::relative(target, &setup.places.cwd),
    }
}

/// The text of the `external_directory` check for a folder.
pub fn folder_text(folder: &Path) -> String {
    path::slashed(folder).trim_end_matches('/').to_owned() + "/*"
}

/// `target` if it is an existing folder, or else the folder that holds it.
pub fn nearest_folder<'a>(setup: &Setup, target: &'a Path) -> &'a Path {
    if setup.host.is_folder(target) { target } else { target.parent().unwrap_or(target) }
}

/// On Windows, the pattern for every absolute path.
pub fn on_a_drive(setup: &Setup) -> Option<&'static str> {
    (setup.host.os == crate::host::Os::Windows).then_some("?:/*")
}
