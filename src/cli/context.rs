//! What every command starts from: the machine, the chosen setup and the terminal.

use std::io::{self, IsTerminal, Write};

use anstyle::Style;

use super::{Choice, View};
use crate::check::Target;
use crate::host::{Host, Os, Reach, path};
use crate::opencode::Version;
use crate::probe::install::Install;
use crate::settings::{SETTINGS_FILE, SettingsFile};
use crate::source::printable;
use crate::terminal::{Page, Terminal, YELLOW};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Clean,
    Problems,
}

impl Exit {
    pub fn failing_if(has_problems: bool) -> Self {
        if has_problems { Self::Problems } else { Self::Clean }
    }
}

/// Why ocdoctor could not do its job.
pub struct Failure(pub String);

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

pub struct Context {
    pub host: Host,
    pub flag: Option<Version>,
    pub terminal: Terminal,
}

/// A line on stderr.
pub fn tell(style: Style, label: &str, text: &str) {
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{}", printable(text));
}

fn terminal(host: &Host) -> Terminal {
    let stdout = io::stdout();
    let given = host.variable("COLUMNS").and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size_of(&stdout).map(|(width, _)| usize::from(width.0));
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].iter().find_map(|name| host.variable(name)).unwrap_or_default();
    Terminal {
        width: given.or_else(measured).map(|width: usize| width.clamp(20, 120)),
        // Windows' console takes Unicode, but PowerShell reads a pipe in a legacy code page.
        unicode: if host.os == Os::Windows {
            stdout.is_terminal()
        } else {
            locale.to_lowercase().replace('-', "").contains("utf8")
        },
        color: anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never,
    }
}

impl Context {
    pub(super) fn new(choice: Choice) -> Result<Self, Failure> {
        let mut host =
            Host::current().map_err(|error| Failure(format!("the working directory cannot be used: {error}")))?;
        let folder = |host: &Host, given: &std::path::Path| match path::normalised(&host.cwd.join(given)) {
            folder if host.is_folder(&folder) => Ok(host.real_path(&folder)),
            _ => Err(Failure(format!("`{}` is not a folder", given.display()))),
        };
        host.config_dir = choice.config_dir.map(|given| folder(&host, &given)).transpose()?;
        if let Some(given) = choice.folder {
            host.cwd = folder(&host, &given)?;
        }
        Ok(Self { terminal: terminal(&host), host, flag: choice.opencode })
    }

    /// The version to assume for `host`, without starting any program.
    pub fn target(&self, host: &Host) -> Target {
        let settings = SettingsFile::load(host);
        if settings.fault.is_some() {
            tell(
                YELLOW,
                "warning: ",
                &format!("`{SETTINGS_FILE}` has a mistake, and is not used. `ocdoctor check` shows it."),
            );
        }
        Target::choose(host, self.flag, &settings, || Install::find(host), None)
    }

    pub fn page(&self) -> Page {
        Page::new(self.terminal)
    }

    /// A reader that has closed the pipe has seen what it wanted.
    pub fn print(&self, text: &str) -> Result<(), Failure> {
        let choice =
            if self.terminal.color { anstream::ColorChoice::Always } else { anstream::ColorChoice::AlwaysAnsi };
        let mut stdout = anstream::AutoStream::new(io::stdout().lock(), choice);
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure(format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    }

    pub fn print_page(&self, fill: impl FnOnce(&mut Page)) -> Result<(), Failure> {
        let mut page = self.page();
        fill(&mut page);
        self.print(&page.text)
    }

    pub fn print_json(&self, value: &impl serde::Serialize) -> Result<(), Failure> {
        self.print(&(serde_json::to_string_pretty(value)? + "\n"))
    }

    /// Whether there is someone to answer a prompt.
    pub fn can_ask(&self) -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// Standard input, up to the limit for a file.
    pub fn read_stdin(&self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        io::Read::read_to_end(&mut io::Read::take(io::stdin(), crate::host::MAX_FILE_BYTES + 1), &mut bytes)?;
        let fits = bytes.len() as u64 <= crate::host::MAX_FILE_BYTES;
        fits.then_some(bytes).ok_or_else(|| Failure(format!("the input {}", crate::host::ReadError::TooLarge)))
    }
}

impl View {
    pub fn of(self, host: &Host) -> Host {
        host.narrowed(match self {
            Self { project: true, .. } => Reach::Project,
            Self { container: true, .. } => Reach::Container,
            _ => Reach::Machine,
        })
    }
}

/// The process is about to end, and freeing a large setup piece by piece would only delay that.
pub fn leave<T>(large: T) {
    std::mem::forget(large);
}
