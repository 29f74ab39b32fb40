//! Writing loses nothing, whatever goes wrong.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;

use ocdoctor::edit::{Mode, Plan};

use crate::support::bench::{GLOBAL, PROGRAM};
use crate::support::{Bench, Ran};

const MISSPELT: &str = "{\"permision\": {\"bash\": \"ask\"}}";
const MENDED: &str = "{\"permission\": {\"bash\": \"ask\"}}";
const FIX: &str = "check --offline --fix";

fn set_mode(bench: &Bench, path: &str, mode: u32) {
    fs::set_permissions(bench.path(path), PermissionsExt::from_mode(mode)).unwrap();
}

/// Runs ocdoctor as a user whom file modes bind, which root is not.
pub fn run_unprivileged(bench: &Bench, line: &str) -> Ran {
    if !rustix::process::geteuid().is_root() {
        return bench.run(line);
    }
    const NOBODY: u32 = 65534;
    let copy = bench.root.join("bin/ocdoctor");
    assert!(std::process::Command::new("cp").arg(PROGRAM).arg(&copy).status().unwrap().success());
    assert!(
        std::process::Command::new("chown")
            .args(["-hR", &NOBODY.to_string()])
            .arg(&bench.root)
            .status()
            .unwrap()
            .success()
    );
    bench.command(copy).args(line.split(' ')).uid(NOBODY).output().unwrap().into()
}

#[test]
fn a_symlinked_dotfile_keeps_its_link_and_mode_and_is_backed_up() {
    let bench = Bench::new();
    bench.write("~/dotfiles/oc.json", MISSPELT).write("~/.config/opencode/.keep", "");
    set_mode(&bench, "~/dotfiles/oc.json", 0o640);
    symlink(bench.path("~/dotfiles/oc.json"), bench.path(GLOBAL)).unwrap();
    bench.run(FIX).exits(0).says("backed up in ~/.local/state/ocdoctor/backups/");
    assert!(bench.path(GLOBAL).is_symlink());
    assert_eq!(
        (bench.read("~/dotfiles/oc.json"), bench.path(GLOBAL).metadata().unwrap().permissions().mode() & 0o777),
        (MENDED.to_owned(), 0o640)
    );
    let backup = fs::read_dir(bench.path("~/.local/state/ocdoctor/backups")).unwrap().next().unwrap().unwrap().path();
    let copy = backup.join(bench.path(GLOBAL).strip_prefix("/").unwrap());
    assert_eq!(
        (fs::read_to_string(&copy).unwrap(), copy.metadata().unwrap().permissions().mode() & 0o777),
        (MISSPELT.to_owned(), 0o600)
    );
}

#[test]
fn what_git_has_needs_no_backup() {
    let bench = Bench::with(MISSPELT);
    bench.commit().exits(0);
    bench.run(FIX).exits(0).never_says("backed up");
}

#[test]
fn a_repositorys_symlink_does_not_lead_a_write_out_of_it() {
    let bench = Bench::new();
    bench.write("~/victim.json", MISSPELT).write("~/elsewhere/.keep", "");
    symlink(bench.path("~/victim.json"), bench.path("opencode.json")).unwrap();
    symlink(bench.path("~/elsewhere"), bench.path(".agents")).unwrap();
    symlink(".git", bench.path(".opencode")).unwrap();
    symlink(bench.path("~/new.md"), bench.path("AGENTS.md")).unwrap();
    let before = bench.files();
    bench.run(FIX).exits(1).says("symlink");
    for line in ["add skill a --yes", "add agent a --yes", "add agents-md --yes"] {
        bench.run(line).exits(2).says("symlink");
    }
    assert_eq!(bench.files(), before);
}

#[test]
fn a_read_only_folder_stops_everything_before_the_first_write() {
    let bench = Bench::with(MISSPELT);
    bench.write(GLOBAL, "{\"shar\": \"manual\"}");
    set_mode(&bench, "~/.config/opencode", 0o555);
    let before = bench.files();
    run_unprivileged(&bench, FIX).exits(2).says("Nothing was changed");
    assert_eq!(bench.files(), before);
    set_mode(&bench, "~/.config/opencode", 0o755);
}

/// A limit on the size of files makes a write fail, or with `trap` unset kills the writer, as a full disk would.
fn with_size_limit(bench: &Bench, trap: &str) -> std::process::Output {
    bench.command("/bin/sh").args(["-c", &format!("{trap} ulimit -f 8; exec \"$0\" {FIX}"), PROGRAM]).output().unwrap()
}

#[test]
fn a_full_disk_or_a_kill_between_files_leaves_every_file_whole() {
    let bench = Bench::with(&format!("// {}\n{MISSPELT}", "x".repeat(20_000)));
    bench.write(GLOBAL, "{\"shar\": \"manual\"}");
    let before = bench.files();
    Ran::from(with_size_limit(&bench, "trap '' XFSZ;")).exits(2).says("Nothing was changed");
    assert_eq!(bench.files(), before);
    assert_eq!(with_size_limit(&bench, "").status.code(), None);
    assert!(before.iter().all(|(path, bytes)| fs::read(path).unwrap() == *bytes));
    bench.run(FIX).exits(0);
}

#[test]
fn a_stop_after_the_first_file_leaves_a_setup_that_a_second_run_finishes() {
    let config = r#"{"provider": {"openai": {"options": {"apiKey": "sk-proj-4fT9xQ2mZ7bK1nV8cR3wL6yH"}}}}"#;
    let bench = Bench::with(config);
    bench.run(FIX).exits(0);
    let done = bench.files();
    // The new key file is written first, so this is the only state in between.
    bench.write("opencode.json", config).run(FIX).exits(0);
    assert_eq!(bench.files(), done);
}

#[test]
fn a_file_that_changed_meanwhile_is_not_overwritten() {
    for (path, theirs) in [("opencode.json", "{\"share\": \"manual\"}"), ("new.md", "theirs")] {
        let bench = Bench::with(MISSPELT);
        let mut plan = Plan::new(&bench.host());
        plan.write(&bench.path("opencode.json"), MENDED, Mode::Ordinary).unwrap();
        plan.write(&bench.path("new.md"), "ours", Mode::Ordinary).unwrap();
        let before = bench.write(path, theirs).files();
        assert!(plan.commit().unwrap_err().0.contains("changed meanwhile"));
        assert_eq!(bench.files(), before);
    }
}

#[test]
fn a_file_that_is_not_utf8_is_left_alone() {
    let bench = Bench::new();
    let before = bench.write("opencode.json", b"{\"permision\": {}, \"username\": \"Ren\xe9\"}").files();
    bench.run(FIX).exits(1);
    bench.run("add permission deny x --yes").exits(2).says("UTF-8");
    assert_eq!(bench.files(), before);
}
