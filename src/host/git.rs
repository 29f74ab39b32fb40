//! The one way in which git is started.

use std::path::Path;
use std::process::{Command, Stdio};

use super::Host;

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git is not installed, or not on PATH")]
    NotInstalled,
    #[error("this folder is not in a git repository")]
    NoRepository,
    #[error("git knows no revision `{0}`. Name a commit or a branch, such as `HEAD~1` or `main`")]
    NoRevision(String),
    #[error("`git {0}` failed")]
    Failed(String),
}

/// git in `folder`, with everything turned off that a repository's config can make it run.
///
/// Callers use only plumbing that reads objects as they are stored, so no filter applies either.
pub(super) fn command(host: &Host, folder: &Path) -> Result<Command, GitError> {
    let program = host.programs("git").into_iter().next().ok_or(GitError::NotInstalled)?;
    let mut git = Command::new(program);
    for setting in ["core.fsmonitor=false", "protocol.allow=never"] {
        git.args(["-c", setting]);
    }
    git.args(["--no-pager", "--no-optional-locks", "--literal-pathspecs"]).current_dir(folder);
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("GIT_TERMINAL_PROMPT", "0");
    git.stdin(Stdio::null()).stderr(Stdio::null());
    Ok(git)
}

/// What git prints for `arguments`.
pub fn output(host: &Host, folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
    let finished = command(host, folder)?.args(arguments).output().ok().filter(|output| output.status.success());
    finished.map(|output| output.stdout).ok_or_else(|| GitError::Failed(arguments.join(" ")))
}
