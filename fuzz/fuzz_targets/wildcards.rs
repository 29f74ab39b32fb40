//! Whatever the search finds, or rules out, the matcher must confirm.
#![no_main]

use ocdoctor::opencode::wildcard::{matches, units};
use ocdoctor::permission::analysis::search::find;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let parts: Vec<_> = input.split('\n').map(|part| units(part, false)).collect();
    let [text, first, second, forbidden @ ..] = &parts[..] else { return };
    let forbidden: Vec<_> = forbidden.iter().map(Vec::as_slice).collect();
    let fits = |text: &[u16]| {
        matches(first, text) && matches(second, text) && !forbidden.iter().any(|glob| matches(glob, text))
    };
    match find(&[first, second], &forbidden) {
        Ok(Some(found)) => assert!(fits(&found)),
        Ok(None) => assert!(!fits(text)),
        Err(_) => {}
    }
});
