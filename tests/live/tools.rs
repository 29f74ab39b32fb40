//! The real programs.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use ocdoctor::opencode::Version;
use serde_json::{Value, json};

use crate::support::{Bench, Case, Ran};

pub fn tool(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OCDOCTOR_TOOLS").expect("these tests run through scripts/live_tests.sh")).join(path)
}

pub fn script(name: &str) -> Command {
    let mut command = Command::new(tool("python/bin/python"));
    command.arg("-B").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(name));
    command
}

pub fn opencode(version: Version) -> PathBuf {
    std::env::var_os(format!("OPENCODE_V{}", u8::from(version))).unwrap().into()
}

/// An Ollama with a home of its own.
pub struct Ollama {
    pub address: String,
    process: Child,
    _home: tempfile::TempDir,
}

impl Ollama {
    pub fn empty() -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(tool("conda/bin/ollama"));
        command
            .arg("serve")
            .env_clear()
            .env("HOME", home.path())
            .envs([("OLLAMA_HOST", "127.0.0.1:0"), ("OLLAMA_NO_CLOUD", "1")]);
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let address =
            log.find_map(|line| Some(line.split_once("Listening on ")?.1.split(' ').next()?.to_owned())).unwrap();
        std::thread::spawn(move || log.count());
        let ollama = Self { address, process, _home: home };
        // It answers once it has looked for a GPU.
        ollama.run(&["list"]);
        ollama
    }

    pub fn with_models() -> Self {
        let ollama = Self::empty();
        Ran::from(
            script("make_tiny_models.py")
                .arg(tool("conda/bin/ollama"))
                .env("OLLAMA_HOST", &ollama.address)
                .output()
                .unwrap(),
        )
        .exits(0);
        ollama
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::from(
            Command::new(tool("conda/bin/ollama"))
                .args(arguments)
                .env("OLLAMA_HOST", &self.address)
                .stdin(Stdio::null())
                .output()
                .unwrap(),
        )
        .exits(0)
    }

    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    /// A machine with this Ollama and opencode 1.x.
    pub fn bench(&self) -> Bench {
        let mut bench = Bench::new();
        bench.install("ollama", &tool("conda/bin/ollama"));
        bench.install("opencode", &opencode(Version::V1));
        bench.set("OLLAMA_HOST", &self.address);
        bench
    }
}

impl Drop for Ollama {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::TERM,
        );
        let _ = self.process.wait();
    }
}

/// For the tests that neither load nor create a model.
pub static OLLAMA: LazyLock<Ollama> = LazyLock::new(Ollama::with_models);

/// Runs the real opencode on a bench.
pub fn run_opencode(bench: &Bench, version: Version, arguments: &[&str]) -> Ran {
    let mut command = bench.command("/usr/bin/timeout");
    command
        .arg("240")
        .arg(opencode(version))
        .args(&arguments[..1])
        .args((version == Version::V2).then_some("--standalone"))
        .args(&arguments[1..]);
    for switch in ["OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH", "npm_config_offline"] {
        command.env(switch, "true");
    }
    // 1.x cannot use a database that 2.x has made.
    command
        .env("XDG_DATA_HOME", bench.root.join(format!("data-{version}")))
        .env("PWD", &bench.cwd)
        .env("PATH", "/usr/bin:/bin");
    command.output().unwrap().into()
}

/// What the real opencode makes of a bench's files, as `scripts/record_setups.py` records it.
pub fn record(bench: &Bench, version: Version) -> Value {
    let portable = |text: &str| text.replace(bench.root.to_str().unwrap(), "<root>");
    let files = bench.files().into_iter().map(|(path, bytes)| {
        (
            path.strip_prefix(&bench.root).unwrap().to_str().unwrap().to_owned(),
            portable(&String::from_utf8_lossy(&bytes)),
        )
    });
    let env = bench.env.iter().filter(|(name, _)| *name != "PATH").map(|(name, value)| (name, portable(value)));
    let case = tempfile::NamedTempFile::new().unwrap();
    let cwd = bench.cwd.strip_prefix(&bench.root).unwrap();
    std::fs::write(
        &case,
        json!({"files": files.collect::<Value>(), "env": env.collect::<Value>(), "cwd": cwd}).to_string(),
    )
    .unwrap();
    Ran::from(script("record_setups.py").args(["--only", &Case::release(version)]).arg(case.path()).output().unwrap())
        .exits(0);
    serde_json::from_slice::<Value>(&std::fs::read(&case).unwrap()).unwrap()["recorded"][Case::release(version)].take()
}
