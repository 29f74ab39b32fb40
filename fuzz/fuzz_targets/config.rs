//! Substitution, syntax repair, and the rules, fixes and migration on top of them.
#![no_main]

mod machine;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    machine::exercise(&machine::with(&[("/app/opencode.json", bytes), ("/app/b", "ü\n\"".as_bytes())]));
});
