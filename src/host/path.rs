//! Paths by the rules of the host's OS, without touching the disk.

use std::path::{Component, Path, PathBuf};

use super::{Host, Os};

/// `folder` and each folder above it.
pub fn upward(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().filter(|above| !above.as_os_str().is_empty())
}

/// A path with forward slashes on every OS.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// The way from `base` to `path`, with forward slashes. It is empty if they are the same.
pub fn relative(path: &Path, base: &Path) -> String {
    slashed(&pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned()))
}

/// The last part of a path, as text.
pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// `path` without `.` and `..`. Symlinks are not followed.
pub fn normalised(path: &Path) -> PathBuf {
    let mut clean = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(clean.pop()),
            part => clean.push(part),
        }
    }
    clean
}

impl Host {
    pub fn is_absolute(&self, text: &str) -> bool {
        let drive = matches!(text.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
        text.starts_with('/') || (self.os == Os::Windows && (drive || text.starts_with('\\')))
    }

    /// The path that `text` names, starting from `base`.
    pub fn resolve(&self, base: &Path, text: &str) -> PathBuf {
        let text = if self.os == Os::Windows { text.replace('\\', "/") } else { text.to_owned() };
        if self.os == Os::Windows && text.starts_with("//") {
            return text.into();
        }
        let drive = self.is_absolute(&text) && !text.starts_with('/');
        normalised(&if drive { PathBuf::from(text) } else { base.join(text) })
    }

    /// Like [`Host::resolve`], with a leading `~/` standing for the home directory.
    pub fn expand(&self, base: &Path, text: &str) -> PathBuf {
        match text.strip_prefix("~/").or((text == "~").then_some("")) {
            Some(rest) => self.resolve(&self.home, rest.trim_start_matches('/')),
            None => self.resolve(base, text),
        }
    }

    /// A path as short as it can be written for someone in the working directory.
    pub fn display(&self, path: &Path) -> String {
        let in_home = path.strip_prefix(&self.home).ok().filter(|_| self.home.parent().is_some());
        match (path.strip_prefix(&self.cwd), in_home) {
            (Ok(rest), None) if rest.as_os_str().is_empty() => ".".to_owned(),
            (Ok(rest), _) if !rest.as_os_str().is_empty() && !self.home.starts_with(&self.cwd) => slashed(rest),
            (_, Some(rest)) if rest.as_os_str().is_empty() => "~".to_owned(),
            (_, Some(rest)) => format!("~/{}", slashed(rest)),
            _ => slashed(path),
        }
    }
}

/// A path for JSON, also when it is not UTF-8.
pub fn serialize<S: serde::Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&path.to_string_lossy())
}
