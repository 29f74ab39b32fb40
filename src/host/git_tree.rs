//! A git revision or the index, as a view of the repository's files.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, OnceLock};

use foldhash::HashMap;

use super::git::{self, GitError};
use super::{Entry, Host, Kind, MAX_FILE_BYTES, ReadError, path};

const MOST_LINKS: usize = 40;
/// Requests sent ahead of their answers. Together they fit a pipe's buffer on every OS.
const BATCH: usize = 60;

pub struct GitTree {
    top: PathBuf,
    listing: Vec<u8>,
    /// In order of path, as git lists them.
    records: Vec<Record>,
    has_links: OnceLock<bool>,
    blobs: Mutex<Blobs>,
}

/// Places in the listing.
struct Record {
    start: usize,
    path: Range<usize>,
}

struct Blobs {
    command: Command,
    running: Option<(Child, BufReader<ChildStdout>)>,
    ahead: HashMap<usize, Result<Vec<u8>, ReadError>>,
}

impl GitTree {
    /// What is staged for the next commit.
    pub fn index(host: &Host) -> Result<Self, GitError> {
        Self::list_with(host, &["ls-files", "--stage", "-z"])
    }

    pub fn revision(host: &Host, revision: &str) -> Result<Self, GitError> {
        Self::list_with(host, &["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", revision]).map_err(|error| {
            match error {
                GitError::Failed(_) => GitError::NoRevision(revision.to_owned()),
                other => other,
            }
        })
    }

    fn list_with(host: &Host, arguments: &[&str]) -> Result<Self, GitError> {
        let top = host.repository(&host.cwd).ok_or(GitError::NoRepository)?;
        let listing = git::output(host, &top, arguments)?;
        let mut records = Vec::new();
        let mut start = 0;
        for end in memchr::memchr_iter(0, &listing) {
            if let Some(tab) = memchr::memchr(b'\t', &listing[start..end]) {
                records.push(Record { start, path: start + tab + 1..end });
            }
            start = end + 1;
        }
        let mut command = git::command(host, &top)?;
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let blobs = Mutex::new(Blobs { command, running: None, ahead: HashMap::default() });
        Ok(Self { top, listing, records, has_links: OnceLock::new(), blobs })
    }

    /// What stands before `mark` in each path that holds it. Every path ends in a NUL.
    pub fn folders_before(&self, mark: &str) -> Vec<String> {
        let each = memchr::memmem::find_iter(&self.listing, mark).filter_map(|at| {
            let record = self.records.get(self.records.partition_point(|record| record.path.end < at))?;
            Some(String::from_utf8_lossy(self.listing.get(record.path.start..at)?).into_owned())
        });
        each.collect()
    }

    /// Whether `path` is a working file, and so is answered from here.
    pub(super) fn covers(&self, path: &Path) -> bool {
        path.strip_prefix(&self.top).is_ok_and(|rest| !rest.starts_with(".git"))
    }

    fn name(&self, record: &Record) -> &[u8] {
        &self.listing[record.path.clone()]
    }

    fn has_mode(&self, record: &Record, mode: &[u8]) -> bool {
        self.listing[record.start..].starts_with(mode)
    }

    fn is_link(&self, record: &Record) -> bool {
        self.has_mode(record, b"120000")
    }

    fn object_id(&self, record: &Record) -> &[u8] {
        let fields = self.listing[record.start..record.path.start - 1].split(|&byte| byte == b' ');
        fields.max_by_key(|field| field.len()).unwrap_or_default()
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.records.binary_search_by(|record| self.name(record).cmp(name.as_bytes())).ok()
    }

    /// The records whose path starts with `prefix`.
    fn starting(&self, prefix: &[u8]) -> &[Record] {
        let from = &self.records[self.records.partition_point(|record| self.name(record) < prefix)..];
        &from[..from.partition_point(|record| self.name(record).starts_with(prefix))]
    }

    /// The name in the tree that `path` leads to. A link that leaves the repository leads nowhere.
    fn follow(&self, path: &Path) -> Option<String> {
        let mut name = path::slashed(path.strip_prefix(&self.top).ok()?);
        if !self.has_links.get_or_init(|| self.records.iter().any(|record| self.is_link(record))) {
            return Some(name);
        }
        for _ in 0..MOST_LINKS {
            let mut ends = name.match_indices('/').map(|(at, _)| at).chain([name.len()]);
            let link = ends.find_map(|end| {
                self.find(&name[..end]).filter(|&at| self.is_link(&self.records[at])).map(|at| (at, end))
            });
            let Some((at, end)) = link else { return Some(name) };
            let target = String::from_utf8(self.blob(at).ok()?).ok()?;
            let reached = self.top.join(&name[..end]).parent()?.join(target + &name[end..]);
            name = path::slashed(path::normalised(&reached).strip_prefix(&self.top).ok()?);
        }
        None
    }

    pub(super) fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.follow(path).map(|name| path::normalised(&self.top.join(name)))
    }

    pub(super) fn kind(&self, path: &Path) -> Option<Kind> {
        let name = self.follow(path)?;
        match self.find(&name) {
            Some(at) if self.has_mode(&self.records[at], b"160000") => Some(Kind::Folder),
            Some(_) => Some(Kind::File),
            None => {
                (name.is_empty() || !self.starting(format!("{name}/").as_bytes()).is_empty()).then_some(Kind::Folder)
            }
        }
    }

    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        match self.kind(path) {
            Some(Kind::Folder) => Err(ReadError::Folder),
            _ => self.blob(self.follow(path).and_then(|name| self.find(&name)).ok_or(ReadError::Missing)?),
        }
    }

    pub(super) fn list(&self, folder: &Path) -> Vec<Entry> {
        let Some(name) = self.follow(folder) else { return Vec::new() };
        let prefix = if name.is_empty() { name } else { name + "/" };
        let mut rest = self.starting(prefix.as_bytes());
        let mut entries = Vec::new();
        while let [record, ..] = rest {
            let full = self.name(record);
            let slash = memchr::memchr(b'/', &full[prefix.len()..]).map(|at| prefix.len() + at);
            let child = String::from_utf8_lossy(&full[prefix.len()..slash.unwrap_or(full.len())]).into_owned();
            let kind = if slash.is_some() { Some(Kind::Folder) } else { self.kind(&folder.join(&child)) };
            let is_link = slash.is_none() && self.is_link(record);
            entries.extend(kind.map(|kind| Entry { name: child.into(), kind, is_link }));
            rest = &rest[slash.map_or(1, |slash| self.starting(&full[..=slash]).len())..];
        }
        entries
    }

    /// A file's content. Markdown files are read in runs, so their neighbours are fetched along.
    fn blob(&self, at: usize) -> Result<Vec<u8>, ReadError> {
        let broken = || ReadError::Other("git did not hand it over".to_owned());
        let mut blobs = self.blobs.lock().map_err(|_| broken())?;
        if !blobs.ahead.contains_key(&at) {
            let top_folder = |at: usize| self.name(&self.records[at]).split(|&byte| byte == b'/').next();
            let run =
                (at + 1..self.records.len()).take_while(|&next| top_folder(next) == top_folder(at)).take(BATCH - 1);
            let alike = run.filter(|&next| self.name(&self.records[next]).ends_with(b".md"));
            let wanted: Vec<_> =
                std::iter::once(at).chain(alike).map(|at| (at, self.object_id(&self.records[at]))).collect();
            blobs.fetch(&wanted).map_err(|_| broken())?;
        }
        blobs.ahead.remove(&at).unwrap_or_else(|| Err(broken()))
    }
}

impl Blobs {
    fn fetch(&mut self, wanted: &[(usize, &[u8])]) -> io::Result<()> {
        let (child, answers) = match &mut self.running {
            Some(running) => running,
            idle => {
                let mut child = self.command.spawn()?;
                let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
                idle.insert((child, answers))
            }
        };
        let requests = wanted.iter().flat_map(|(_, id)| [*id, b"\n"]);
        child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(&requests.collect::<Vec<_>>().concat())?;
        for (at, _) in wanted {
            let mut header = String::new();
            answers.read_line(&mut header)?;
            let Some(size) = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok()) else {
                continue;
            };
            let mut content = answers.by_ref().take(size + 1);
            let blob = if size > MAX_FILE_BYTES {
                io::copy(&mut content, &mut io::sink())?;
                Err(ReadError::TooLarge)
            } else {
                let mut bytes = Vec::with_capacity(size as usize + 1);
                content.read_to_end(&mut bytes)?;
                bytes.pop();
                Ok(bytes)
            };
            self.ahead.insert(*at, blob);
        }
        Ok(())
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        if let Some((mut child, _)) = self.running.take() {
            // Waiting closes git's input, which ends it.
            let _ = child.wait();
        }
    }
}
