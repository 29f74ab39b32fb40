//! Carries a plan out. Nothing changes until every new text is safely on the disk.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

use super::plan::{Draft, is_taken};
use super::{Mode, Plan, Refusal, Result};
use crate::host::{GitTree, Host};

/// `path` with the symlinks followed in as much of it as exists.
fn real(host: &Host, path: &Path) -> PathBuf {
    let existing = path.ancestors().find(|above| host.kind(above).is_some()).unwrap_or(path);
    let rest = path.strip_prefix(existing).unwrap_or(Path::new(""));
    host.real_path(existing).components().chain(rest.components()).collect()
}

fn make_folders(folder: &Path, private: bool) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, if private { 0o700 } else { 0o777 });
    #[cfg(not(unix))]
    let _ = private;
    builder.recursive(true).create(folder)
}

/// The new text in a temporary file beside its target, with the target's owner and mode.
fn stage(target: &Path, bytes: &[u8], mode: Mode) -> io::Result<NamedTempFile> {
    let folder = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
    make_folders(folder, mode == Mode::Private)?;
    let existing = fs::metadata(target).ok();
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if existing.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode([0o666, 0o600, 0o777][mode as usize]));
    }
    let mut file = builder.prefix(".ocdoctor-").suffix(".tmp").tempfile_in(folder)?;
    if let Some(metadata) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Some file systems pass over a change of nothing but case, so that goes by way of another name.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let between = from.with_extension("ocdoctor-rename");
    if to.exists() && !between.exists() {
        return fs::rename(from, &between).and_then(|()| fs::rename(&between, to));
    }
    fs::rename(from, to)
}

impl Plan {
    /// Refuses a path of the project that a symlink leads out of it, or into `.git`.
    fn check_reach(&self, path: &Path) -> Result<()> {
        let (host, project) = (&self.host, self.host.project());
        let is_projects = path.starts_with(&project) && !host.home.starts_with(&project);
        let inside = real(host, path).strip_prefix(real(host, &project)).map(Path::to_owned);
        let is_git = |path: &Path| path.components().any(|part| part.as_os_str().eq_ignore_ascii_case(".git"));
        let is_global = host.config_dir.as_ref().is_some_and(|folder| path.starts_with(folder) && *folder != project);
        if is_projects && !is_global && !inside.is_ok_and(|inside| !is_git(&inside) || is_git(path)) {
            return Err(self.refusal(path, "leads out of the project through a symlink, so it is not written"));
        }
        Ok(())
    }

    fn check_draft(&self, path: &Path, draft: &Draft) -> Result<()> {
        self.check_reach(path)?;
        if self.host.read(path).ok() != draft.before {
            return Err(self.refusal(path, "has changed meanwhile. Run the command again"));
        }
        match fs::symlink_metadata(real(&self.host, path)) {
            Ok(_) if draft.before.is_none() => {
                Err(self.refusal(path, "is a broken symlink, or a file that git ignores"))
            }
            Ok(metadata) if metadata.permissions().readonly() => Err(self.refusal(path, "is read-only")),
            _ => Ok(()),
        }
    }

    /// Refuses a plan that could not be carried out as the files are now.
    pub fn verify(&self) -> Result<()> {
        self.drafts.iter().try_for_each(|(path, draft)| self.check_draft(path, draft))?;
        self.renames
            .list()
            .iter()
            .flat_map(|(from, to)| [from, to])
            .try_for_each(|path| self.check_reach(path.parent().unwrap_or(path)))
    }

    /// Copies each file that git could not bring back into a new folder, and returns that.
    fn back_up(&self) -> io::Result<Option<PathBuf>> {
        let mut old: Vec<_> =
            self.drafts.iter().filter_map(|(path, draft)| Some((path, draft.before.as_ref()?))).collect();
        if let Some(Ok(index)) = (!old.is_empty()).then(|| GitTree::index(&self.host)) {
            let (staged, project) = (self.host.with_tree(index), self.host.project());
            let is_working_file = |path: &Path| path.strip_prefix(&project).is_ok_and(|rest| !rest.starts_with(".git"));
            old.retain(|(path, bytes)| !is_working_file(path) || staged.read(path).ok().as_ref() != Some(bytes));
        }
        if old.is_empty() {
            return Ok(None);
        }
        let backups = self.host.backups.as_ref().ok_or_else(|| io::Error::other("there is no home directory"))?;
        make_folders(backups, true)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let folder = tempfile::Builder::new().prefix(&format!("{now}-")).tempdir_in(backups)?;
        for (path, bytes) in old {
            let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
            let copy = folder.path().join(names.collect::<PathBuf>());
            stage(&copy, bytes, Mode::Private)?.persist(&copy)?;
        }
        Ok(Some(folder.keep()))
    }

    /// Writes everything, and returns the folder of backups if there are any.
    ///
    /// New files come first, so that a stop between two files leaves none that refers to a missing one.
    pub fn commit(&self) -> Result<Option<PathBuf>> {
        let untouched = |Refusal(why)| Refusal(format!("{why}. Nothing was changed"));
        let failed = |path: &Path, error: io::Error| self.refusal(path, format!("cannot be written: {error}"));
        self.verify().map_err(untouched)?;
        let mut staged = Vec::new();
        for (path, draft) in &self.drafts {
            let target = real(&self.host, path);
            let file = stage(&target, &draft.after, draft.mode).map_err(|error| untouched(failed(path, error)))?;
            staged.push((draft.before.is_some(), target, file.into_temp_path()));
        }
        let backups = self.back_up().map_err(|error| untouched(Refusal(format!("cannot make a backup: {error}"))))?;
        self.verify().map_err(untouched)?;
        staged.sort_by_key(|(exists, ..)| *exists);
        for (exists, target, file) in staged {
            let written = if exists { file.persist(&target) } else { file.persist_noclobber(&target) };
            written.map_err(|error| failed(&target, error.error))?;
        }
        for (from, to) in self.renames.list() {
            if is_taken(&self.host.unfenced(), from, to) || fs::read_link(to).is_ok() {
                return Err(self.refusal(to, "exists, so nothing is renamed to it"));
            }
            make_folders(to.parent().unwrap_or(to), false)
                .and_then(|()| rename(from, to))
                .map_err(|error| failed(to, error))?;
        }
        Ok(backups)
    }
}
