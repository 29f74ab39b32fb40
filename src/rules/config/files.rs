//! Config files that opencode never reads, and files that override their twin.

use std::path::{Path, PathBuf};

use crate::host::{Kind, path};
use crate::opencode::schema::Shape;
use crate::opencode::{Action, CONFIG_NAMES, Scope, Setup, Version};
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity, Step};
use crate::source::{Node, Span, decode, repair};
use crate::words;

lints! {
    UNREAD_FILE = "unread-file" in Config: "A config file has a name or place that opencode never reads",
        "opencode reads only `opencode.json` and `opencode.jsonc`: in the project, in `.opencode`, and in \
         `~/.config/opencode` on every system, Windows and macOS included. 1.x also reads `config.json` in that \
         last folder. Any other file is passed over without a word. Rename or move it.";
    OVERRIDDEN_FILE = "overridden-file" in Config: "`opencode.jsonc` overrides the `opencode.json` beside it",
        "Both files are read, and the `.jsonc` one comes later, so edits to the other seem to do nothing. Keep one.";
    WRONG_FOLDER = "wrong-folder" in Config: "The project is in a folder below this one",
        "opencode looks for config in the working directory and above it, never below. Change into the project first.";
    LAUNCHER = "docker-launcher" in Config: "The opencode-docker launcher keeps a config of its own for each project",
        "The launcher copies `~/.config/opencode-docker/template` once for each project, so a later edit of the \
         template reaches only new projects. Check such a folder with \
         `ocdoctor check --config-dir FOLDER --container --opencode 2`.";
}

/// Names that other programs use too, so that the content must show that they are meant for opencode.
const SHARED_NAMES: [&str; 4] = ["config.json", "config.jsonc", "settings.json", "settings.jsonc"];

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    let (host, places) = (&setup.host, &setup.places);
    let project = places.up_to(places.project()).flat_map(|folder| [folder.to_owned(), folder.join(".opencode")]);
    for folder in project.chain([setup.global_folder().to_owned()]).collect::<indexmap::IndexSet<_>>() {
        let files = host
            .list(&folder)
            .into_iter()
            .filter(|entry| entry.kind == Kind::File)
            .map(|entry| folder.join(entry.name));
        found.extend(files.filter_map(|file| misnamed(setup, &file)));
    }
    if host.sees_machine() && host.config_dir.is_none() {
        misplaced(setup, found);
        launcher(setup, found);
    }
    if let Some(named) =
        host.variable("OPENCODE_CONFIG").filter(|named| host.kind(&host.resolve(&host.cwd, named)).is_none())
    {
        let why = if named.starts_with('~') {
            "`~` is not expanded there, so write the full path"
        } else {
            "Correct the path, which starts at the working directory"
        };
        found.push(
            UNREAD_FILE
                .error(Span::NOWHERE, format!("`OPENCODE_CONFIG` has no effect: `{named}` does not exist"))
                .help(format!("{why}.")),
        );
    }
    overridden(setup, found);
    below(setup, found);
}

fn is_read(setup: &Setup, file: &Path) -> bool {
    let real = setup.host.real_path(file);
    let mut read = setup.config_documents().filter_map(|document| setup.sources.path(document.file));
    // Only a file system that ignores case opens a name that its folder does not list.
    let same_but_for_case = |known: &Path| {
        known.as_os_str().eq_ignore_ascii_case(file) && setup.host.read(known).ok() == setup.host.read(file).ok()
    };
    read.any(|known| setup.host.real_path(known) == real || same_but_for_case(known))
}

fn holds_settings(setup: &Setup, file: &Path) -> bool {
    let text = decode(setup.host.read(file).unwrap_or_default()).0;
    let promising = ["opencode", "provider", "permission", "mcp", "model"].iter().any(|word| text.contains(word));
    let Some(root) = promising.then(|| repair::diagnose(&text).meant).flatten() else { return false };
    let entries =
        |keys: [&'static str; 2]| keys.into_iter().flat_map(|key| root.members_of(key)).map(|(_, entry)| entry);
    let is_action = |node: &Node| node.as_str().and_then(Action::parse).is_some();
    let all_known =
        root.members().all(|(key, _)| Version::ALL.iter().any(|&version| Shape::root(version).listed(key).is_some()));
    match root.text_of("$schema") {
        Some(schema) => schema.contains("opencode.ai/config"),
        None => {
            entries(["provider", "providers"]).any(|entry| {
                entry.get("npm").is_some()
                    || entry.at(&["options", "baseURL"]).or(entry.at(&["settings", "baseURL"])).is_some()
            }) || entries(["mcp", "mcp"]).any(|entry| matches!(entry.text_of("type"), Some("local" | "remote")))
                || (all_known
                    && root.members_of("permission").any(|(_, rule)| is_action(rule) || rule.children().any(is_action)))
                || (all_known
                    && root.members().count() > 1
                    && root.text_of("model").is_some_and(|model| model.contains('/')))
        }
    }
}

fn misnamed(setup: &Setup, file: &Path) -> Option<Finding> {
    let name = path::name(file);
    let lower = name.to_lowercase();
    let bare = lower.trim_start_matches('.').trim_end_matches(".txt");
    let other_format = ["opencode.yaml", "opencode.yml", "opencode.toml"].contains(&bare)
        && file.ancestors().nth(1) == Some(setup.global_folder());
    let surely_meant = CONFIG_NAMES.contains(&bare) || matches!(bare, "opencode.json.json" | "opencode.json5");
    let is_json = bare.ends_with(".json") || bare.ends_with(".jsonc");
    let is_near = SHARED_NAMES.contains(&bare)
        || matches!(bare, "opencode.config.json" | "opencode-config.json" | "opencode")
        || (is_json && words::nearest(bare, CONFIG_NAMES).is_some());
    if CONFIG_NAMES.contains(&name)
        || !(surely_meant || other_format || is_near)
        || is_read(setup, file)
        || !(surely_meant || other_format || holds_settings(setup, file))
    {
        return None;
    }
    let why = match setup.version {
        Version::V2 if name == "config.json" && file.parent() == Some(&setup.places.global) => {
            "only 1.x reads that name, and 2.x reads"
        }
        _ if lower.ends_with(".txt") => "an editor added `.txt` to its name, and opencode reads only",
        _ => "it reads only",
    };
    let message =
        format!("opencode never reads `{}`: {why} `opencode.json` and `opencode.jsonc`", setup.host.display(file));
    let finding = moved(setup, file, file.parent()?, message);
    Some(if other_format {
        Finding { fix: Vec::new(), ..finding }.help("Write its settings as JSON in `opencode.json`.")
    } else {
        finding
    })
}

/// A finding about a file that belongs in `folder`.
fn moved(setup: &Setup, file: &Path, folder: &Path, message: String) -> Finding {
    let host = &setup.host;
    let present = CONFIG_NAMES.map(|name| folder.join(name)).into_iter().filter(|other| host.kind(other).is_some());
    // 1.x creates a global file that holds only `$schema`.
    let is_blank = |other: &PathBuf| {
        setup
            .sources
            .find(other)
            .and_then(|id| setup.sources[id].tree.as_ref())
            .is_some_and(|root| root.members().all(|(key, _)| key == "$schema"))
    };
    if let Some(other) = present.clone().find(|other| !is_blank(other)) {
        return UNREAD_FILE
            .warning(file, message)
            .help(format!("Move what you need from it into `{}`, and delete it.", host.display(&other)));
    }
    let names = if path::name(file).to_lowercase().contains(".jsonc") {
        [CONFIG_NAMES[1], CONFIG_NAMES[0]]
    } else {
        CONFIG_NAMES
    };
    let target = names.map(|name| folder.join(name)).into_iter().find(|target| host.kind(target).is_none());
    let verb = if file.parent() == Some(folder) { "Rename" } else { "Move" };
    let help = format!("{verb} it to `{}`.", host.display(target.as_ref().unwrap_or(&folder.join(names[0]))));
    UNREAD_FILE
        .error(file, message)
        .help(help)
        .fix(target.map(|target| Step::Rename(file.to_owned(), target)))
        .first(true)
}

/// Global config where other programs keep theirs.
fn misplaced(setup: &Setup, found: &mut Vec<Finding>) {
    let (host, global) = (&setup.host, setup.global_folder());
    let named = ["APPDATA", "LOCALAPPDATA"]
        .into_iter()
        .filter_map(|name| host.variable(name))
        .map(|folder| host.resolve(&host.cwd, folder));
    let usual =
        ["AppData/Roaming", "AppData/Local", "Library/Application Support", "Library/Preferences", ".local/share"]
            .map(|folder| host.resolve(&host.home, folder));
    let folders = named.chain(usual).map(|folder| folder.join("opencode")).chain([
        host.home.join(".config"),
        host.home.join(".opencode"),
        host.home.clone(),
    ]);
    let unread_in = |folder: &Path, names: &[&str]| {
        names.iter().map(|name| folder.join(name)).find(|file| host.is_file(file) && !is_read(setup, file))
    };
    let never = |file: &Path| {
        format!("opencode does not read `{}`: its global folder is `{}`", host.display(file), host.display(global))
    };
    for folder in
        folders.collect::<indexmap::IndexSet<_>>().iter().filter(|folder| *folder != global && host.is_folder(folder))
    {
        let shared = || {
            unread_in(folder, &SHARED_NAMES[..1])
                .filter(|file| folder.ends_with("opencode") && holds_settings(setup, file))
        };
        if let Some(file) = unread_in(folder, &CONFIG_NAMES).or_else(shared) {
            let finding = moved(setup, &file, global, never(&file));
            // These two are read in other folders, or by the other version.
            let may_be_meant = folder.ends_with(".opencode") || *folder == host.home;
            found.push(if may_be_meant {
                Finding { severity: Severity::Warning, fix: Vec::new(), ..finding }
            } else {
                finding
            });
        }
    }
    let default = host.home.join(".config").join("opencode");
    if let Some(file) = (default != global).then(|| unread_in(&default, &CONFIG_NAMES)).flatten() {
        let variable = if global == setup.places.global { "XDG_CONFIG_HOME" } else { "OPENCODE_CONFIG_DIR" };
        found.push(
            UNREAD_FILE
                .note(file.as_path(), never(&file))
                .help(format!("`{variable}` moves it. Unset that variable if you did not mean to.")),
        );
    }
    let users = Path::new("/mnt/c/Users");
    let has_own = setup.config_documents().any(|document| {
        setup.scope(document.file) == Scope::Global
            && document.info.as_ref().is_none_or(|info| info.members().any(|(key, _)| key != "$schema"))
    });
    for user in if host.is_wsl() { host.list(users) } else { Vec::new() } {
        if let Some(file) = unread_in(&users.join(user.name).join(".config/opencode"), &CONFIG_NAMES) {
            let message =
                format!("opencode in WSL does not read `{}`, which is in the Windows home", host.display(&file));
            let copy = format!(
                "mkdir -p {to} && cp {} {to}",
                host.quoted(&path::slashed(&file)),
                to = host.quoted(&host.display(global))
            );
            found.push(
                UNREAD_FILE
                    .at(if has_own { Severity::Note } else { Severity::Error }, file.as_path(), message)
                    .help(format!("WSL has a home of its own. Copy the file there: `{copy}`"))
                    .first(!has_own),
            );
        }
    }
}

fn launcher(setup: &Setup, found: &mut Vec<Finding>) {
    let host = &setup.host;
    let root = host.home.join(".config").join("opencode-docker");
    let folders: Vec<_> = host
        .list(&root)
        .into_iter()
        .filter(|entry| entry.kind == Kind::Folder)
        .map(|entry| entry.name.to_string_lossy().into_owned())
        .collect();
    let own = folders
        .iter()
        .find(|name| name.contains(path::name(setup.places.project())))
        .or(folders.iter().find(|name| *name != "template"))
        .or(folders.first());
    found.extend(own.map(|name| {
        let command = format!(
            "ocdoctor check --config-dir {} --container --opencode 2",
            host.quoted(&host.display(&root.join(name)))
        );
        (LAUNCHER.note(
            root.as_path(),
            format!(
                "the opencode-docker launcher has config folders of its own, which are not checked here: {}",
                words::codes(&folders, "and")
            ),
        ))
        .help(format!("Check one with `{command}`. Editing `template` does not reach projects that exist already."))
    }));
}

fn overridden(setup: &Setup, found: &mut Vec<Finding>) {
    fn differences<'a>(early: &'a Node, late: &'a Node, lost: &mut Vec<(&'a str, &'a Node, &'a Node)>) {
        for (key, value, other) in early.members().filter_map(|(key, value)| Some((key, value, late.get(key)?))) {
            if value.is_object() && other.is_object() {
                differences(value, other, lost);
            } else if value != other && !value.is_array() && key != "$schema" {
                lost.push((key, value, other));
            }
        }
    }
    let sources: Vec<_> = setup.config_documents().map(|document| &setup.sources[document.file]).collect();
    for pair in sources.windows(2) {
        let twins = pair[0]
            .path()
            .zip(pair[1].path())
            .is_some_and(|(early, late)| early.ends_with(CONFIG_NAMES[0]) && early.with_extension("jsonc") == late);
        let mut lost = Vec::new();
        if let (true, Some(early), Some(late)) = (twins, &pair[0].tree, &pair[1].tree) {
            differences(early, late, &mut lost);
        }
        if let Some((_, value, winner)) = lost.first() {
            let keys = words::codes(lost.iter().map(|(key, ..)| key), "and");
            found.push(
                (OVERRIDDEN_FILE
                    .warning(value.whole(), format!("`opencode.jsonc` in the same folder overrides {keys}")))
                .label("has no effect")
                .related(winner.whole(), "is read later, and wins")
                .help("Keep all settings in one of the two files."),
            );
        }
    }
}

fn below(setup: &Setup, found: &mut Vec<Finding>) {
    const MOST_FOLDERS: usize = 100;
    let host = &setup.host;
    if setup.documents.iter().any(|document| setup.scope(document.file) == Scope::Project) {
        return;
    }
    let folders = host
        .list(&host.cwd)
        .into_iter()
        .filter(|entry| entry.kind == Kind::Folder && !entry.name.as_encoded_bytes().starts_with(b"."));
    let configured = folders.take(MOST_FOLDERS).filter_map(|entry| {
        CONFIG_NAMES
            .iter()
            .chain(&[".opencode"])
            .map(|name| host.cwd.join(&entry.name).join(name))
            .find(|file| host.kind(file).is_some())
    });
    let configured: Vec<_> = configured.filter(|file| !is_read(setup, file)).collect();
    let Some((file, folder)) = configured.first().and_then(|file| Some((file, file.parent()?))) else { return };
    let is_likely_slip = configured.len() == 1 && setup.places.repository.is_none() && host.cwd != host.home;
    let message = format!("opencode does not read `{}` when it is started in this folder", host.display(file));
    let help = format!("If that is your project, run `cd {}` first.", host.quoted(path::name(folder)));
    found.push(
        WRONG_FOLDER
            .at(if is_likely_slip { Severity::Warning } else { Severity::Note }, file.as_path(), message)
            .help(help)
            .first(is_likely_slip),
    );
}
