#![no_main]

mod machine;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = ["/app/.opencode/agents/a.md", "/app/.opencode/commands/a.md", "/app/.agents/skills/a/SKILL.md"];
    machine::exercise(&machine::with(&files.map(|file| (file, bytes))));
});
