//! A machine in memory, and everything that the commands do with it.
#![allow(dead_code)]

use ocdoctor::check::{self, Target};
use ocdoctor::edit::{Plan, fix};
use ocdoctor::host::{Host, Os, Overlay};
use ocdoctor::migrate::Migration;
use ocdoctor::opencode::Version;
use ocdoctor::report::{Report, text};
use ocdoctor::show::Shown;
use ocdoctor::terminal::{Page, Terminal};

pub fn with(files: &[(&str, &[u8])]) -> Host {
    let mut overlay = Overlay::default();
    files.iter().for_each(|(path, bytes)| overlay.write(path, bytes));
    let variables = [("A", "é\"\\"), ("B", "{file:b}")].map(|(name, value)| (name.to_owned(), value.to_owned()));
    Host::imaginary(Os::Linux, "/home", "/app").with_variables(variables).with_overlay(overlay)
}

/// This is slow, so only one input in 32 gets it.
pub fn sometimes_exercise(host: &Host, input: &str) {
    if input.bytes().fold(0, u8::wrapping_add) % 32 != 0 {
        return;
    }
    let target = Target { versions: Version::ALL.into(), why: String::new() };
    let checked = check::offline(host, &Version::ALL);
    let mut page = Page::new(Terminal { width: Some(60), unicode: true, color: false });
    text::write(&Report::new(host, &target, &checked, true), &mut page);
    for own in &checked {
        ocdoctor::show::text::write(&Shown::new(&own.setup, &target, None, false, true), None, &mut page);
    }
    assert!(!page.text.contains('\u{1b}'));
    let fixed = fix::all(Plan::new(host), &|host| check::offline(host, &[Version::V1]), &mut |_| true);
    fixed.plan.diff(&checked[0].setup.sources);
    let _ = Migration::plan(host, None, false);
}
