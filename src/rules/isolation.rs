//! What stands between the agent and the rest of the machine.

use super::Finding;
use super::finding::lints;
use crate::opencode::{Action, Setup};
use crate::permission::judge;
use crate::probe::isolation::Isolation;
use crate::source::Span;
use crate::words;

lints! {
    UNCONFINED = "unconfined" in Isolation: "Every command is allowed, outside a container",
        "The agent can then do whatever you can, to every file of yours. `ocdoctor add container` confines it to the project.";
    ROOT = "container-root" in Isolation: "opencode runs as root in its container",
        "Files that it creates belong to root on the host, and an escape would be root too. Add a `USER`.";
    MOUNT = "container-mount" in Isolation: "Credentials or the Docker socket are mounted into the container",
        "`~/.ssh` and `~/.config/gh` let the agent act as you, and the Docker socket gives it the whole host.";
    SHARE = "auto-share" in Isolation: "Every session is published",
        "With `\"share\": \"auto\"`, each conversation gets a public link, with the code in it.";
    OPEN_SERVER = "open-server" in Isolation: "opencode's server is open to the network without a password",
        "Anyone who can reach the port can run commands as you. Bind it to `127.0.0.1`, or set `OPENCODE_SERVER_PASSWORD`.";
}

pub fn check(setup: &Setup, facts: Option<&Isolation>, found: &mut Vec<Finding>) {
    let host = &setup.host;
    if let Some(share) = setup.config.get("share").filter(|share| share.as_str() == Some("auto")) {
        found.push(
            SHARE
                .note(share.whole(), "every session is uploaded and gets a public link")
                .help("Write `\"share\": \"manual\"` or `\"disabled\"`."),
        );
    }
    let named = setup.config.at(&["server", "hostname"]);
    let is_open = |name: &str| !matches!(name, "localhost" | "::1" | "") && !name.starts_with("127.");
    let open = named
        .filter(|name| name.as_str().is_some_and(is_open))
        .or(setup.config.at(&["server", "mdns"]).filter(|on| named.is_none() && on.as_bool() == Some(true)));
    if let Some(node) = open.filter(|_| host.sees_machine() && host.variable("OPENCODE_SERVER_PASSWORD").is_none()) {
        found.push(
            OPEN_SERVER
                .warning(node.whole(), "anyone on the network can run commands through opencode's server")
                .help("Set `hostname` to `127.0.0.1`, or set `OPENCODE_SERVER_PASSWORD`."),
        );
    }
    let Some(facts) = facts.filter(|_| host.sees_machine()) else { return };
    let any_command = setup
        .default_agent()
        .and_then(|agent| judge(setup, agent, setup.version.names().shell, "some-program").winner());
    if let Some(rule) =
        any_command.filter(|rule| !facts.container && rule.action == Action::Allow && !rule.is_built_in())
    {
        found.push(
            UNCONFINED
                .note(rule.span, "any command runs unasked on this machine, which is no container")
                .help("Ask by default, or run `ocdoctor add container`."),
        );
    }
    found.extend(facts.root.then(|| {
        ROOT.note(Span::NOWHERE, "opencode runs as root in this container")
            .help("Add a `USER` to the image, as `ocdoctor add container` does.")
    }));
    if !facts.mounts.is_empty() {
        let message =
            format!("the agent can reach beyond this container through {}", words::codes(&facts.mounts, "and"));
        found.push(MOUNT.warning(Span::NOWHERE, message).help("Mount only the project."));
    }
}
