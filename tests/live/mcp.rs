//! The reference MCP server, over both transports.

use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::support::Bench;
use crate::support::bench::assert_found;
use crate::tools::tool;

const SERVER: &str = "npm/node_modules/@modelcontextprotocol/server-everything/dist/index.js";

fn about_mcp(bench: &Bench, options: &str) -> Vec<String> {
    bench.findings(options).into_iter().filter(|finding| finding.contains("[mcp-")).collect()
}

fn is_running(mark: &str) -> bool {
    let lines = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| std::fs::read(entry.path().join("cmdline")).ok());
    lines.into_iter().any(|line| String::from_utf8_lossy(&line).contains(mark))
}

#[test]
fn a_local_server() {
    // The shell leaves a child behind, as `npx` may.
    let line = format!("/bin/sleep 987654 & node {} stdio", tool(SERVER).display());
    let config = json!({"mcp": {"all": {"type": "local", "command": ["sh", "-c", line]}}, "permission": {"all_ecko": "deny", "all_get-*": "ask"}});
    let mut bench = Bench::with(&config.to_string());
    assert_found(&about_mcp(&bench, ""), "error[mcp-fails]", &["`sh` is not on PATH"]);
    bench.install("sh", "/bin/sh".as_ref());
    assert_eq!(about_mcp(&bench, ""), [""; 0]);
    bench.install("node", &which::which("node").unwrap());
    assert_found(&about_mcp(&bench, "--deep --yes"), "warning[mcp-tool-name]", &["Did you mean `all_echo`?"]);
    bench.replace("opencode.json", "ecko", "echo");
    bench.run("check --deep --yes").says("all offers 13 tools (about ").never_says("[mcp-");
    let mut moments = (0..100).map(|_| std::thread::sleep(std::time::Duration::from_millis(20)));
    assert!(moments.any(|()| !is_running("987654")));
    bench
        .write("opencode.json", json!({"mcp": {"all": {"type": "local", "command": ["node", "gone.js"]}}}).to_string());
    assert_found(&about_mcp(&bench, "--deep --yes"), "error[mcp-fails]", &["ends or refuses"]);
}

#[test]
fn a_remote_server() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let bench = Bench::with(
        &json!({"mcp": {"all": {"type": "remote", "url": format!("http://127.0.0.1:{port}/mcp")}}}).to_string(),
    );
    assert_found(&about_mcp(&bench, "--deep --yes"), "error[mcp-fails]", &["not running"]);
    let mut node = bench.command(which::which("node").unwrap());
    let mut server = node
        .arg(tool(SERVER))
        .arg("streamableHttp")
        .env("PORT", port.to_string())
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while TcpStream::connect(("127.0.0.1", port)).is_err() && server.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    let ran = bench.run("check --deep --yes");
    server.kill().and_then(|()| server.wait()).unwrap();
    ran.says("all offers 13 tools").never_says("[mcp-");
}
