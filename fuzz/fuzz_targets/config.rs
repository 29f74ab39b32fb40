//! Substitution and syntax repair, and now and then the rules, fixes and migration on top of them.
#![no_main]

mod machine;

use ocdoctor::source::substitute::{Lookup, substitute};
use ocdoctor::source::{FileId, json, repair, secret, spliced};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let host = machine::with(&[("/app/opencode.json", text.as_bytes()), ("/app/b", "ü\n\"".as_bytes())]);
    for lookup in [Lookup::AsWritten, Lookup::On { host: &host, folder: &host.cwd, escape_variables: false }] {
        let (rewrite, references) = substitute(text, FileId(0), lookup);
        let _ = json::parse(&rewrite, FileId(0));
        assert!(references.iter().all(|reference| text.get(reference.span.range()).is_some()));
    }
    assert!(secret::in_json(text).iter().all(|secret| text.get(secret.range.clone()).is_some()));
    let diagnosis = repair::diagnose(text);
    assert!(diagnosis.faults.iter().all(|fault| text.get(fault.range.clone()).is_some()));
    diagnosis.mend.map(|splices| spliced(text, splices));
    machine::sometimes_exercise(&host, text);
});
