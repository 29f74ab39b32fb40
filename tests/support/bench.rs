//! A throw-away machine: a home directory, a project in git, and nothing from the real environment.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use ocdoctor::host::Host;
use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_ocdoctor");
pub const GLOBAL: &str = "~/.config/opencode/opencode.json";

pub struct Bench {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub cwd: PathBuf,
    pub env: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let err = text(&output.stderr);
        Self {
            code: output.status.code().unwrap_or_else(|| panic!("ended by a signal: {err}")),
            out: text(&output.stdout),
            err,
        }
    }
}

impl Ran {
    pub fn all(&self) -> String {
        format!("{}{}", self.out, self.err)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "{text:?} is missing from:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} is in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON: {}", self.all()))
    }
}

impl Bench {
    /// Without a repository.
    pub fn bare() -> Self {
        let folder = tempfile::Builder::new().prefix("bench").tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        for name in ["home", "project", "bin"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        let text = |name: &str| root.join(name).to_string_lossy().into_owned();
        // Port 1 is closed, so no test meets an Ollama of the machine's.
        let variables = [
            ("HOME", text("home")),
            ("USERPROFILE", text("home")),
            ("PATH", text("bin")),
            ("OLLAMA_HOST", "127.0.0.1:1".to_owned()),
        ];
        let mut bench = Self {
            _folder: folder,
            cwd: root.join("project"),
            env: variables.map(|(name, value)| (name.to_owned(), value)).into(),
            root,
        };
        bench.env.extend(std::env::var("SYSTEMROOT").map(|value| ("SYSTEMROOT".to_owned(), value)));
        bench.install("git", &which::which("git").unwrap());
        bench
    }

    pub fn new() -> Self {
        let bench = Self::bare();
        bench.make_repository(&bench.cwd);
        bench
    }

    /// With this `opencode.json`.
    pub fn with(config: &str) -> Self {
        let bench = Self::new();
        bench.write("opencode.json", config);
        bench
    }

    /// The least that git accepts, which is quicker than starting it.
    pub fn make_repository(&self, top: &Path) {
        for name in ["objects", "refs"] {
            fs::create_dir_all(top.join(".git").join(name)).unwrap();
        }
        fs::write(top.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
    }

    /// Puts a program on the bench's `PATH`.
    pub fn install(&mut self, name: &str, program: &Path) {
        #[cfg(unix)]
        std::os::unix::fs::symlink(program, self.root.join("bin").join(name)).unwrap();
        #[cfg(windows)]
        {
            let _ = name;
            *self.env.get_mut("PATH").unwrap() += &format!(";{}", program.parent().unwrap().display());
        }
    }

    /// A shell script at `path`. It is written by a child, so that no other test's fork holds it open.
    pub fn script(&self, path: &str, body: &str) {
        let file = self.path(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        let text = format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{body}\n");
        assert!(
            Command::new("sh")
                .args(["-c", "printf %s \"$1\" > \"$2\" && chmod +x \"$2\"", "-", &text])
                .arg(file)
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.env.insert(name.to_owned(), value.to_string());
        self
    }

    /// From the project, or with `~/` from the home directory.
    pub fn path(&self, path: &str) -> PathBuf {
        ocdoctor::host::path::normalised(
            &path
                .strip_prefix("~/")
                .map_or_else(|| self.root.join("project").join(path), |rest| self.root.join("home").join(rest)),
        )
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{old:?} is missing from {text}");
        self.write(path, text.replace(old, new));
    }

    /// Every file, apart from git's own and the backups.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let walk = ignore::WalkBuilder::new(&self.root)
            .standard_filters(false)
            .filter_entry(|entry| ![".git", "backups", "bin"].iter().any(|name| entry.file_name() == *name))
            .build();
        walk.flatten()
            .filter(|entry| entry.path().is_file())
            .map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap_or_default()))
            .collect()
    }

    /// The bench as the library sees it.
    pub fn host(&self) -> Host {
        let mut host = Host::current().unwrap();
        let inherited: Vec<String> = host.variables().map(|(name, _)| name.to_owned()).collect();
        (host.home, host.cwd, host.backups) =
            (self.root.join("home"), self.cwd.clone(), Some(self.root.join("backups")));
        host.without_variables(&inherited.iter().map(String::as_str).collect::<Vec<_>>())
            .with_variables(self.env.clone())
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(&self.cwd).stdin(Stdio::null());
        command
    }

    /// Runs ocdoctor with the words of `line`.
    pub fn run(&self, line: &str) -> Ran {
        self.command(PROGRAM).args(shlex::split(line).unwrap()).output().unwrap().into()
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Ran {
        let mut command = self.command(PROGRAM);
        let mut child = command
            .args(shlex::split(line).unwrap())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    pub fn git(&self, line: &str) -> Ran {
        let mut git = self.command(which::which("git").unwrap());
        git.env("GIT_CONFIG_NOSYSTEM", "1").args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        git.args(shlex::split(line).unwrap()).output().unwrap().into()
    }

    pub fn commit(&self) -> Ran {
        self.git("add -A").exits(0);
        self.git("commit -q --allow-empty -m change")
    }

    /// The errors and warnings of `check` with these options, as `rule: message. help`.
    pub fn problems(&self, options: &str) -> Vec<String> {
        self.findings(options).into_iter().filter(|finding| !finding.starts_with("note")).collect()
    }

    /// Each finding as `severity[rule] line: message. help`.
    pub fn findings(&self, options: &str) -> Vec<String> {
        let report = self.run(&format!("check --format json {options}")).json();
        let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
        let each = report["diagnostics"].as_array().unwrap().iter().map(|finding| {
            format!(
                "{}[{}] {}: {}. {}",
                text(finding, "severity"),
                text(finding, "rule"),
                finding["line"].as_u64().unwrap_or(0),
                text(finding, "message"),
                text(finding, "help")
            )
        });
        each.collect()
    }

    /// The decision that `explain` gives for these arguments.
    pub fn decision(&self, arguments: &str) -> String {
        self.run(&format!("explain --format json {arguments}")).json()["decision"].as_str().unwrap_or("none").to_owned()
    }
}

/// Asserts that exactly one of `findings` starts with `start`, and that it holds each of `words`.
#[track_caller]
pub fn assert_found(findings: &[String], start: &str, words: &[&str]) {
    let own: Vec<_> = findings.iter().filter(|finding| finding.starts_with(start)).collect();
    assert!(
        own.len() == 1 && words.iter().all(|word| own[0].contains(word)),
        "expected one {start} with {words:?}, found {findings:#?}"
    );
}
