#![no_main]

mod machine;

use ocdoctor::edit::print::{Format, comments};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(comments(text, Format::Yaml).into_iter().all(|range| text.get(range).is_some()));
    let files = ["/app/.opencode/agents/a.md", "/app/.opencode/commands/a.md", "/app/.agents/skills/a/SKILL.md"];
    machine::sometimes_exercise(&machine::with(&files.map(|file| (file, text.as_bytes()))), text);
});
