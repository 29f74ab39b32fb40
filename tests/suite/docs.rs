//! The generated files are current, and the examples in the docs are real. `UPDATE_DOCS=1 cargo test docs` rewrites them.

use std::fs;
use std::path::{Path, PathBuf};

use clap::CommandFactory;

use crate::support::Bench;

fn top() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn is_current(file: &Path, expected: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, expected)).unwrap();
    }
    let found = fs::read_to_string(file).unwrap_or_default();
    assert!(
        found == expected,
        "{} is stale:\n{}",
        file.display(),
        similar::TextDiff::from_lines(found.as_str(), expected).unified_diff()
    );
}

#[test]
fn the_page_of_rules() {
    is_current(&top().join("docs/rules.md"), &Bench::new().run("rule --format markdown").out);
}

#[test]
fn completions() {
    for (shell, file) in
        [("bash", "ocdoctor.bash"), ("zsh", "_ocdoctor"), ("fish", "ocdoctor.fish"), ("powershell", "_ocdoctor.ps1")]
    {
        is_current(
            &top().join("completions").join(file),
            &Bench::new().run(&format!("completions {shell}")).exits(0).out,
        );
    }
}

#[test]
fn man_pages() {
    let mut command = ocdoctor::cli::Cli::command().disable_help_subcommand(true);
    command.build();
    for page in
        std::iter::once(&command).chain(command.get_subcommands()).map(|command| clap_mangen::Man::new(command.clone()))
    {
        let mut text = Vec::new();
        page.render(&mut text).unwrap();
        is_current(&top().join("man").join(page.get_filename()), &String::from_utf8(text).unwrap());
    }
}

/// `page` with the real output after each `$ ocdoctor` line of its `console` blocks.
///
/// A block whose language is followed by a file name is saved as that file first.
fn with_real_output(page: &str) -> String {
    let mut bench = Bench::new();
    bench.set("LANG", "C.UTF-8").set("COLUMNS", 96);
    let parts = page.split("```").enumerate().map(|(index, part)| {
        let Some((info, body)) = part.split_once('\n').filter(|_| index % 2 == 1) else { return part.to_owned() };
        if let Some((_, file)) = info.split_once(' ') {
            bench.write(file, body);
        }
        let each = body.lines().filter_map(|line| line.strip_prefix("$ ")).map(|line| {
            let output = match line.split_once(' ').unwrap() {
                ("git", arguments) => bench.git(arguments).exits(0).out,
                (_, arguments) => bench.run(arguments).out,
            };
            format!("$ {line}\n{}", output.replace(bench.root.to_str().unwrap(), ""))
        });
        if info == "console" { format!("console\n{}", each.collect::<String>()) } else { part.to_owned() }
    });
    parts.collect::<Vec<_>>().join("```")
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(top().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|file| file.extension().is_some_and(|extension| extension == "md") && !file.ends_with("rules.md"))
        .chain([top().join("README.md")])
        .collect()
}

#[test]
fn examples_show_real_output() {
    for page in pages() {
        is_current(&page, &with_real_output(&fs::read_to_string(&page).unwrap()));
    }
}

#[test]
fn every_command_in_the_docs_parses() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```").skip(1).step_by(2).filter(|block| block.starts_with("sh\n")).flat_map(str::lines);
        let spans = text.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2));
        for line in blocks.chain(spans).filter(|line| line.starts_with("ocdoctor ")) {
            let words = shlex::split(line).unwrap().into_iter().take_while(|word| word != ">");
            let error = ocdoctor::cli::Cli::command().try_get_matches_from(words).err();
            let is_fault = |error: &clap::Error| {
                matches!(
                    error.kind(),
                    clap::error::ErrorKind::UnknownArgument | clap::error::ErrorKind::InvalidSubcommand
                )
            };
            assert!(!error.as_ref().is_some_and(is_fault), "{}: {line}", page.display());
        }
    }
}

#[test]
fn the_picture() {
    let mut bench = Bench::with(
        "{\n  \"permission\": {\n    \"bash\": {\n      \"*\": \"ask\",\n      \"npm publish *\": \"deny\",\n      \"npm *\": \"allow\"\n    }\n  }\n}\n",
    );
    let config = crate::support::server::provider_config("ollama", "http://localhost:11434", "qwen3:8b");
    bench
        .write(crate::support::bench::GLOBAL, config)
        .write("AGENTS.md", "")
        .write("ocdoctor.toml", "opencode = 1\nrules = { broad-allow = \"off\" }");
    let output = bench.set("LANG", "C.UTF-8").set("COLUMNS", 96).run("check --offline --color always").out;
    is_current(
        &top().join("docs/check.svg"),
        &anstyle_svg::Term::new().render_svg(&format!("$ ocdoctor check --offline\n{output}")),
    );
}
