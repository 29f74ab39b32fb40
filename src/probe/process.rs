//! Starting a program so that neither it nor its children outlive the probe.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::host::Host;

const MOST_OUTPUT: u64 = 1 << 20;

/// `program` with the host's environment, whose error output nobody sees: it may hold a secret.
pub fn command(host: &Host, program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .envs(host.variables())
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

/// Ends the program and all that it started when it is dropped.
pub struct Running(pub Child);

impl Running {
    /// The exit code, unless the program is still running at `deadline`.
    pub fn wait_until(&mut self, deadline: Instant) -> Option<i32> {
        loop {
            match self.0.try_wait() {
                Ok(Some(status)) => return Some(status.code().unwrap_or(-1)),
                Ok(None) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(1)),
                _ => return None,
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        #[cfg(windows)]
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &self.0.id().to_string()]).output();
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The exit code and output of `command`, or `None` if it has not ended by `deadline`.
pub fn output(command: &mut Command, deadline: Instant) -> io::Result<Option<(i32, String)>> {
    let mut running = Running(command.spawn()?);
    let stdout = running.0.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = stdout.take(MOST_OUTPUT).read_to_end(&mut bytes);
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    let text = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
    Ok(text.and_then(|text| Some((running.wait_until(deadline)?, text))))
}
