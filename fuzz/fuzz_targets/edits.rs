//! Adding, removing and moving a member of any JSONC text gives exactly that, and keeps every comment.
#![no_main]

use ocdoctor::edit::Document;
use ocdoctor::edit::print::{Format, comments};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let open = || Document::new(text.to_owned(), Format::Json);
    let Some(tree) = open().tree().filter(|tree| tree.get("new").is_none()) else { return };
    let holds = |document: Document, expected: &ocdoctor::source::Node| {
        assert!(document.tree().as_ref() == Some(expected), "{}", document.text);
        comments(&document.text, Format::Json).len()
    };
    let (mut added, mut expected) = (open(), tree.clone());
    added.set(&["new"], &true.into()).unwrap();
    expected.set("new", tree.with(true));
    assert_eq!(holds(added, &expected), comments(text, Format::Json).len());

    // With a repeated key, taking out one brings back another.
    let is_unique = |key: &str| !text.contains('\\') && text.matches(&format!("\"{key}\"")).count() == 1;
    let members: Vec<_> = tree.members().filter(|(key, _)| is_unique(key)).collect();
    let [(key, first), .., (_, last)] = members[..] else { return };
    let (mut removed, mut moved, mut expected) = (open(), open(), tree.clone());
    removed.remove(first.whole().range());
    expected.remove(key);
    holds(removed, &expected);
    moved.shift(first.whole().range(), last.whole().range(), true).unwrap();
    assert_eq!(holds(moved, &tree), comments(text, Format::Json).len());
});
