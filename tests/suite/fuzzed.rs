//! What fuzzing has found.

use ocdoctor::edit::Document;
use ocdoctor::edit::print::Format;

use crate::support::Bench;
use crate::support::bench::assert_found;

#[test]
fn a_reference_without_its_closing_brace() {
    let text = r#"{"username": "{env:WHO", "instructions": []}"#;
    let mut document = Document::new(text.to_owned(), Format::Json);
    document.set(&["new"], &true.into()).unwrap();
    assert_eq!(document.text, text.replace("[]}", "[], \"new\": true}"));

    let mut bench = Bench::with(text);
    for mode in ["--offline", "--project"] {
        let problems = bench.set("WHO", "someone").problems(mode);
        assert_found(&problems, "error[syntax]", &["lacks its closing `}`"]);
        assert_eq!(problems.len(), 1, "{problems:?}");
    }
    bench.run("check --offline --fix --unsafe-fixes").exits(0);
}
