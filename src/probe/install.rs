//! Where opencode is installed, and which release it is.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::process;
use crate::host::{Host, Os};
use crate::opencode::Version;

#[derive(Clone, Default, Serialize)]
pub struct Install {
    /// The first is the one that `opencode` starts.
    pub on_path: Vec<Program>,
    pub off_path: Vec<Program>,
    /// The desktop app or a container launcher, if there is one.
    pub other_way: Option<&'static str>,
    /// How long `--version` took.
    #[serde(skip)]
    pub waited: Duration,
}

#[derive(Clone, Serialize)]
pub struct Program {
    #[serde(serialize_with = "crate::host::path::serialize")]
    pub path: PathBuf,
    pub release: Option<Release>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
pub struct Release(pub [u32; 3]);

impl Release {
    fn find(text: &str) -> Option<Self> {
        let runs = text.split(|character: char| !character.is_ascii_digit() && character != '.');
        runs.into_iter()
            .find_map(|run| run.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok())
            .map(Self)
    }

    /// The recorded version that is nearest to it.
    pub fn version(self) -> Version {
        if self.0[0] >= 2 { Version::V2 } else { Version::V1 }
    }
}

impl From<Release> for String {
    fn from(Release([major, minor, patch]): Release) -> Self {
        format!("{major}.{minor}.{patch}")
    }
}

/// The release of a program, from its npm package or from a marker in the executable.
fn read_release(host: &Host, program: &Path) -> Option<Release> {
    let real = host.real_path(program);
    // On Windows, npm puts a `.cmd` file beside `node_modules` in place of a link.
    let shim = real
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("cmd"))
        .then(|| host.read_text(&real).ok())
        .flatten()
        .unwrap_or_default()
        .replace('\\', "/");
    let beside_shim = ["opencode-ai", "@opencode/cli"]
        .into_iter()
        .filter(|name| shim.contains(name))
        .map(|name| real.with_file_name("node_modules").join(name));
    let from_package = real.ancestors().nth(2).map(Path::to_owned).into_iter().chain(beside_shim).find_map(|package| {
        let manifest: serde_json::Value =
            serde_json::from_slice(&host.read(&package.join("package.json")).ok()?).ok()?;
        let is_own = |name: &&str| {
            ["opencode-ai", "opencode-linux", "opencode-darwin", "opencode-windows", "@opencode/cli"]
                .iter()
                .any(|own| name.starts_with(own))
        };
        manifest["name"].as_str().filter(is_own)?;
        Release::find(manifest["version"].as_str()?)
    });
    from_package.or_else(|| {
        let tail = host.read_tail(&real, 1 << 20)?;
        let marker = memchr::memmem::rfind(&tail, b"--user-agent=opencode/")?;
        Release::find(&String::from_utf8_lossy(&tail[marker..tail.len().min(marker + 64)]))
    })
}

/// Even `--version` creates folders, so it gets a home that is thrown away.
fn ask_release(host: &Host, program: &Path, deadline: Instant) -> Option<Release> {
    let home = tempfile::tempdir().ok()?;
    let mut command = process::command(host, program, home.path());
    for name in
        ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "TMPDIR"]
    {
        command.env(name, home.path());
    }
    let (code, text) = process::output(command.arg("--version").env_remove("OPENCODE_CONFIG_DIR"), deadline).ok()??;
    Release::find(&text).filter(|_| code == 0)
}

fn usual_folders(host: &Host) -> Vec<PathBuf> {
    const IN_HOME: [&str; 10] = [
        ".opencode/bin",
        ".local/bin",
        "bin",
        ".npm-global/bin",
        ".bun/bin",
        ".volta/bin",
        ".local/share/pnpm",
        "Library/pnpm",
        "scoop/shims",
        "AppData/Roaming/npm",
    ];
    let from_npmrc = host.read_text(&host.home.join(".npmrc")).ok().and_then(|text| {
        text.lines()
            .find_map(|line| Some(line.strip_prefix("prefix")?.trim_start().strip_prefix('=')?.trim().to_owned()))
    });
    let prefix = host
        .variable("NPM_CONFIG_PREFIX")
        .or(host.variable("npm_config_prefix"))
        .map(str::to_owned)
        .or(from_npmrc)
        .map(|prefix| host.expand(&host.home, &prefix));
    let npm = prefix.map(|prefix| if host.os == Os::Windows { prefix } else { prefix.join("bin") });
    let homebrew = (host.os == Os::MacOs).then(|| PathBuf::from("/opt/homebrew/bin"));
    IN_HOME.iter().map(|folder| host.resolve(&host.home, folder)).chain(npm).chain(homebrew).collect()
}

impl Install {
    /// Finds the programs and reads their releases, without starting any.
    pub fn find(host: &Host) -> Self {
        let mut seen = foldhash::HashSet::default();
        let mut programs = |paths: Vec<PathBuf>| -> Vec<Program> {
            paths
                .into_iter()
                .filter(|path| seen.insert(host.real_path(path)))
                .map(|path| Program { release: read_release(host, &path), path })
                .collect()
        };
        let on_path = programs(host.programs("opencode"));
        let names: &[&str] = if host.os == Os::Windows { &["opencode.exe", "opencode.cmd"] } else { &["opencode"] };
        let elsewhere = usual_folders(host)
            .into_iter()
            .filter_map(|folder| names.iter().map(|name| folder.join(name)).find(|file| host.is_file(file)));
        let off_path = programs(elsewhere.collect());
        let apps = [
            "/Applications/OpenCode.app",
            "~/Applications/OpenCode.app",
            "~/AppData/Local/OpenCode",
            "~/AppData/Local/Programs/OpenCode",
            "/opt/OpenCode",
            "~/.local/share/ai.opencode.desktop",
        ];
        let has_launcher = host.is_folder(&host.resolve(&host.home, ".config/opencode-docker"));
        let other_way = if apps.iter().any(|app| host.is_folder(&host.expand(&host.home, app))) {
            Some("the desktop app")
        } else {
            has_launcher.then_some("the opencode-docker launcher")
        };
        Self { on_path, off_path, other_way, waited: Duration::ZERO }
    }

    /// Starts the program for its release, if that could not be read.
    #[must_use]
    pub fn completed(mut self, host: &Host) -> Self {
        let started = Instant::now();
        if let Some(program) = self.on_path.first_mut().filter(|program| program.release.is_none()) {
            program.release = ask_release(host, &program.path, started + super::PATIENCE.mul_f32(0.7));
            self.waited = started.elapsed();
        }
        self
    }

    /// The one that the user would start.
    pub fn main(&self) -> Option<&Program> {
        self.on_path.first().or(self.off_path.first())
    }
}

/// The line that installs opencode.
pub fn command(host: &Host) -> &'static str {
    match host.os {
        Os::Windows => "npm install -g opencode-ai",
        _ => "curl -fsSL https://opencode.ai/install | bash",
    }
}
