//! Whether this is a container, and what of its host it can reach. Only files are looked at.

use std::path::Path;

use serde::Serialize;

use crate::host::Host;

#[derive(Default, Serialize)]
pub struct Isolation {
    pub container: bool,
    pub root: bool,
    /// The host's credentials and sockets that are mounted in.
    pub mounts: Vec<String>,
}

fn is_container(host: &Host) -> bool {
    ["/.dockerenv", "/run/.containerenv"].iter().any(|marker| host.kind(Path::new(marker)).is_some())
        || ["container", "KUBERNETES_SERVICE_HOST"].iter().any(|name| host.variable(name).is_some())
}

pub fn probe(host: &Host) -> Isolation {
    if !is_container(host) {
        return Isolation::default();
    }
    let read = |file: &str| host.read_text(Path::new(file)).unwrap_or_default();
    let root = read("/proc/self/status").lines().any(|line| line.split_whitespace().take(2).eq(["Uid:", "0"]));
    let table = read("/proc/self/mountinfo");
    let points: Vec<_> =
        table.lines().filter_map(|line| line.split(' ').nth(4)).map(|point| point.replace("\\040", " ")).collect();
    let is_sensitive = |point: &&String| {
        ["/.ssh/", "/.config/gh/", "/docker.sock/", "/podman.sock/"]
            .iter()
            .any(|part| format!("{point}/").contains(part))
    };
    let is_in_mounted_home = |folder: &std::path::PathBuf| {
        host.is_folder(folder)
            && points.iter().any(|point| {
                folder
                    .ancestors()
                    .skip(1)
                    .take(2)
                    .any(|above| above == Path::new(point) && above.starts_with(&host.home))
            })
    };
    let with_home = [".ssh", ".config/gh"].map(|name| host.home.join(name)).into_iter().filter(is_in_mounted_home);
    let mounts = points
        .iter()
        .filter(is_sensitive)
        .map(|point| host.display(Path::new(point)))
        .chain(with_home.map(|folder| host.display(&folder)));
    Isolation { container: true, root, mounts: mounts.collect() }
}
