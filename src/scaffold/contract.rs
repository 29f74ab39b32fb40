//! `AGENTS.md`, with the commands that the project's own files show.

use serde_json::json;

use super::Draft;
use crate::edit::{Refusal, Result, config_file};
use crate::host::{Host, path};
use crate::opencode::Scope;
use crate::opencode::instructions::{self, AGENTS_FILE, CLAUDE_FILE, Match};
use crate::source::{decode, printable};

pub struct Task {
    purpose: &'static str,
    pub command: String,
    /// Whether it tests or lints, as opposed to building.
    pub is_check: bool,
}

/// A file, a text that it must hold, a purpose and its command.
const KNOWN: [(&str, &str, &str, &str); 17] = [
    ("Cargo.toml", "", "build", "cargo build"),
    ("Cargo.toml", "", "test", "cargo test"),
    ("Cargo.toml", "", "lint", "cargo clippy"),
    ("go.mod", "", "build", "go build ./..."),
    ("go.mod", "", "test", "go test ./..."),
    ("go.mod", "", "lint", "go vet ./..."),
    ("pyproject.toml", "pytest", "test", "pytest"),
    ("requirements.txt", "pytest", "test", "pytest"),
    ("pytest.ini", "", "test", "pytest"),
    ("pyproject.toml", "ruff", "lint", "ruff check"),
    ("ruff.toml", "", "lint", "ruff check"),
    ("pom.xml", "", "build", "mvn package"),
    ("pom.xml", "", "test", "mvn test"),
    ("gradlew", "", "build", "./gradlew build"),
    ("gradlew", "", "test", "./gradlew test"),
    ("Gemfile", "rspec", "test", "bundle exec rspec"),
    ("CMakeLists.txt", "enable_testing", "test", "ctest"),
];
const PURPOSES: [&str; 3] = ["build", "test", "lint"];

/// No text of the project's goes into a command, so that a repository cannot choose what is allowed.
pub fn tasks(host: &Host) -> Vec<Task> {
    let project = host.project();
    let read = |name: &str| host.read(&project.join(name)).ok().map(|bytes| decode(bytes).0);
    let mut found = indexmap::IndexMap::new();
    let through_uv = |command: &str| {
        if read("uv.lock").is_some() && matches!(command, "pytest" | "ruff check") { "uv run " } else { "" }
    };
    for (file, mark, purpose, command) in KNOWN {
        found.extend(
            read(file)
                .filter(|text| text.contains(mark))
                .map(|_| (format!("{}{command}", through_uv(command)), purpose)),
        );
    }
    let package: serde_json::Value =
        read("package.json").and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    let locks = [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
    let runner = locks.iter().find(|(lock, _)| host.is_file(&project.join(lock))).map_or("npm", |(_, runner)| runner);
    let makefile = read("Makefile").unwrap_or_default();
    for purpose in PURPOSES {
        if package["scripts"][purpose].as_str().is_some_and(|script| !script.contains("no test specified")) {
            found.insert(
                if purpose == "test" && runner != "bun" {
                    format!("{runner} test")
                } else {
                    format!("{runner} run {purpose}")
                },
                purpose,
            );
        }
        if makefile.lines().any(|line| line.strip_prefix(purpose).is_some_and(|rest| rest.starts_with(':'))) {
            found.insert(format!("make {purpose}"), purpose);
        }
    }
    found.into_iter().map(|(command, purpose)| Task { purpose, command, is_check: purpose != "build" }).collect()
}

fn project_text(host: &Host) -> String {
    let lines: String = tasks(host)
        .iter()
        .map(|task| format!("- {}: `{}`\n", crate::words::capitalised(task.purpose), task.command))
        .collect();
    let commands = if lines.is_empty() {
        "No build or test command is recorded yet. Ask before you assume one.\n"
    } else {
        &lines
    };
    format!(
        "# {}\n\n## Commands\n\n{commands}\n## Working agreements\n\n\
         - Make small changes, in the style of the code around them.\n\
         - Run the tests before you say that a change is done.\n\
         - Never read, print or commit secrets such as `.env`.\n",
        printable(path::name(&host.project()))
    )
}

const GLOBAL_TEXT: &str = "# For every project\n\n- Say what you are about to do before you change files.\n\
    - Never read, print or commit secrets such as `.env`.\n";

impl Draft {
    pub fn has_contract(&self, scope: Scope) -> bool {
        let folder = if scope == Scope::Global { self.setup.global_folder() } else { self.setup.places.project() };
        self.setup.host.kind(&folder.join(AGENTS_FILE)).is_some()
    }

    pub fn agents_md(&mut self, scope: Scope) -> Result<()> {
        let (host, project) = (&self.setup.host, self.setup.places.project());
        let (file, mut text) = match scope {
            Scope::Global => (self.setup.global_folder().join(AGENTS_FILE), GLOBAL_TEXT.to_owned()),
            _ => (project.join(AGENTS_FILE), project_text(host)),
        };
        // 1.x stops reading `CLAUDE.md` once there is an `AGENTS.md`.
        let claude = if scope == Scope::Global { "~/.claude/CLAUDE.md" } else { CLAUDE_FILE };
        let displaces = host.is_file(&host.expand(project, claude)) && host.kind(&file).is_none();
        if displaces {
            text += &format!("- Follow `{claude}` too.\n");
        }
        self.create(&file, &text)?;
        if displaces { self.instructions(scope, claude) } else { Ok(()) }
    }

    /// Adds a file or glob to `instructions`.
    pub fn instructions(&mut self, scope: Scope, entry: &str) -> Result<()> {
        if instructions::first_match(&self.setup, entry) == Match::Nothing {
            return Err(Refusal(format!("no file matches `{entry}`")));
        }
        let file = config_file(&self.setup, scope, &["instructions"]);
        self.plan.edit(&file, |document| document.push(&["instructions"], &json!(entry)))?;
        self.reload()
    }
}
