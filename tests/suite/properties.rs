//! Seeded random tests of the matcher, the analysis and the edits.

use std::path::{Path, PathBuf};

use ocdoctor::edit::Document;
use ocdoctor::edit::print::{Format, comments};
use ocdoctor::host::{Host, Os, Overlay, Renames};
use ocdoctor::opencode::{Action, Setup, Version, wildcard};
use ocdoctor::permission::analysis::{Analysis, compare};
use ocdoctor::permission::judge;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn naive(pattern: &[char], text: &[char]) -> bool {
    match pattern {
        [] => text.is_empty(),
        ['*', rest @ ..] => (0..=text.len()).any(|skipped| naive(rest, &text[skipped..])),
        [first, rest @ ..] => text.first().is_some_and(|own| *first == '?' || first == own) && naive(rest, &text[1..]),
    }
}

type Rules = Vec<(String, Action)>;

fn rules() -> impl Strategy<Value = Rules> {
    prop::collection::vec(("[ab*?]{1,3}( \\*)?", prop::sample::select(Action::ALL.to_vec())), 0..5)
}

/// Top-level rules for `grep`, then those of the agent `build`.
fn setup(top: &Rules, own: &Rules) -> Setup {
    let list = |rules: &Rules| {
        ocdoctor::edit::rule::as_list(rules.iter().map(|(pattern, action)| ("grep", pattern.as_str(), *action)))
    };
    let mut overlay = Overlay::default();
    overlay.write(
        "/app/opencode.json",
        json!({"permissions": list(top), "agents": {"build": {"permissions": list(own)}}}).to_string(),
    );
    Setup::load(&Host::imaginary(Os::Linux, "/home", "/app").with_overlay(overlay), Version::V2)
}

/// Every text of up to five letters. `c` stands for any letter that no pattern names.
fn texts() -> Vec<String> {
    let longer = |texts: &Vec<String>| {
        Some(texts.iter().flat_map(|text| ['a', 'b', 'c', ' '].map(|letter| format!("{text}{letter}"))).collect())
    };
    std::iter::successors(Some(vec![String::new()]), longer).skip(1).take(5).flatten().collect()
}

fn action(setup: &Setup, text: &str) -> Action {
    judge(setup, setup.default_agent().unwrap(), "grep", text).action
}

/// A table whose members have comments, in one of the layouts that people use.
fn document() -> impl Strategy<Value = (String, Format, usize)> {
    let member = (0..3usize, any::<bool>(), any::<bool>());
    (prop::collection::vec(member, 1..5), 0..4usize, any::<bool>(), any::<bool>()).prop_map(
        |(members, layout, trailing, crlf)| {
            let count = members.len();
            let each = members.iter().enumerate().map(|(index, &(kind, above, beside))| {
                let comma = if index + 1 < count || trailing { "," } else { "" };
                let note = |wanted: bool, text: String| if wanted { text } else { String::new() };
                match layout {
                    0 => format!(
                        "{}\"k{index}\": {}{comma}",
                        note(above, format!("/* é{index}, */ ")),
                        ["1", "\"a,}\"", "{\"x\": [1]}"][kind]
                    ),
                    3 => format!(
                        "{}k{index}:{}{}\n",
                        note(above, format!("# é{index}\n")),
                        [" 1", " \"a # b\"", "\n  x:\n    - 1"][kind],
                        note(beside, format!(" # b{index}"))
                    ),
                    _ => {
                        let (indent, value) =
                            (["", "\t", "    "][layout], ["1", "\"a,}\"", "{\n\t\t\"x\": [1]\n\t}"][kind]);
                        format!(
                            "{}{indent}\"k{index}\": {value}{comma}{}\n",
                            note(above, format!("{indent}// é{index},\n")),
                            note(beside, format!(" // b{index}"))
                        )
                    }
                }
            });
            let body: String = each.collect();
            let text = [
                format!("{{{body}}}"),
                format!("// head\n{{\n{body}}}\n"),
                format!("{{\n{body}}}"),
                format!("---\n{body}---\nText.\n"),
            ][layout]
                .clone();
            (
                if crlf { text.replace('\n', "\r\n") } else { text },
                if layout == 3 { Format::Yaml } else { Format::Json },
                count,
            )
        },
    )
}

fn members(document: &Document) -> Vec<(String, Value)> {
    document
        .tree()
        .unwrap_or_else(|| panic!("broken: {}", document.text))
        .members()
        .map(|(key, node)| (key.to_owned(), node.to_json()))
        .collect()
}

fn is_subsequence(short: &str, long: &str) -> bool {
    let mut rest = long.chars();
    short.chars().all(|character| rest.any(|own| own == character))
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn the_matcher_agrees_with_a_naive_one(pattern in "[abé /\\\\*?]{0,7}", text in "[abé /\\\\\n]{0,8}") {
        let letters = |text: &str| text.replace('\\', "/").chars().collect::<Vec<_>>();
        let expected = naive(&letters(&pattern), &letters(&text)) || pattern.strip_suffix(" *").is_some_and(|stem| naive(&letters(stem), &letters(&text)));
        prop_assert_eq!(wildcard::is_match(&pattern, &text, false), expected);
    }

    #[test]
    fn an_edit_changes_only_its_own_bytes((text, format, count) in document(), kind in 0..5, first in 0..4usize, second in 0..4usize, after: bool) {
        let (first, second, value) = (first % count, second % count, json!({"a: \"b\"\n": ["c", {"d": 1}]}));
        let mut document = Document::new(text.clone(), format);
        let (tree, mut expected) = (document.tree().unwrap(), members(&document));
        let place = |index: usize| tree.get(&format!("k{index}")).unwrap().whole().range();
        match kind {
            0 => {
                document.insert(place(first), after, Some("new"), &value);
                expected.insert(first + usize::from(after), ("new".to_owned(), value));
                prop_assert!(is_subsequence(&text, &document.text), "{}", document.text);
            }
            1 => {
                document.set(&["new", "inner"], &value).unwrap();
                expected.push(("new".to_owned(), json!({"inner": value})));
                prop_assert!(is_subsequence(&text, &document.text), "{}", document.text);
            }
            2 => {
                document.remove(place(first));
                expected.remove(first);
                prop_assert!(is_subsequence(&document.text, &text), "{}", document.text);
            }
            3 => {
                document.set(&[&format!("k{first}")], &value).unwrap();
                expected[first].1 = value;
                prop_assert!(document.text.starts_with(&text[..place(first).start]) && document.text.ends_with(&text[place(first).end..]));
            }
            _ if first == second => {}
            _ => {
                document.shift(place(first), place(second), after).unwrap();
                let moved = expected.remove(first);
                expected.insert(second - usize::from(first < second) + usize::from(after), moved);
            }
        }
        prop_assert_eq!(members(&document), expected, "{}", document.text);
        let remarks = |text: &str| comments(text, format).into_iter().map(|range| text[range].to_owned()).collect::<std::collections::BTreeSet<_>>();
        prop_assert_eq!(remarks(&document.text), remarks(&text), "{}", document.text);
        prop_assert!(!text.contains('\r') || !document.text.replace("\r\n", "").contains(['\r', '\n']), "{:?}", document.text);
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_comparison_finds_what_brute_force_finds(top in rules(), own in rules(), other in rules()) {
        let (before, after) = (setup(&top, &own), setup(&other, &own));
        let comparison = compare(&before, &after);
        prop_assert!(comparison.undecided.is_empty());
        let changes: Vec<_> = comparison.changes.iter().filter(|change| change.agents.iter().any(|agent| agent == "build")).collect();
        for text in texts() {
            let pair = (action(&before, &text), action(&after, &text));
            prop_assert!(pair.0 == pair.1 || changes.iter().any(|change| (change.before.action, change.after.action) == pair), "{text:?} is missed");
        }
        for change in changes {
            prop_assert_eq!((action(&before, &change.witness), action(&after, &change.witness)), (change.before.action, change.after.action));
        }
    }

    #[test]
    fn dead_rules_and_examples_agree_with_brute_force(top in rules(), own in rules()) {
        let setup = setup(&top, &own);
        let (analysis, agent) = (Analysis::new(&setup), setup.default_agent().unwrap());
        let winners: Vec<_> = texts().iter().filter_map(|text| judge(&setup, agent, "grep", text).winner()).map(|rule| rule.span).collect();
        let dead: Vec<_> = analysis.dead_rules(Some(agent), "grep").into_iter().map(|(rule, _)| rule.span).collect();
        for rule in setup.permissions.top.iter().chain(&agent.rules) {
            let example = analysis.example(agent, "grep", &rule.matcher, |outcome| outcome.rule.is_some_and(|winner| winner.span == rule.span)).unwrap();
            prop_assert!(example.is_some() || !winners.contains(&rule.span), "{} wins somewhere", rule.pattern);
            if agent.rules.iter().any(|own| own.span == rule.span) {
                prop_assert_eq!(dead.contains(&rule.span), example.is_none());
            }
            if let Some((_, witness)) = example {
                prop_assert_eq!(judge(&setup, agent, "grep", &witness).winner().map(|winner| winner.span), Some(rule.span));
            }
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn renames_act_one_after_another(
        steps in prop::collection::vec(("(/[abA]){1,2}", "(/[abA]){1,2}"), 0..6),
        file in "(/[abA]){3}",
    ) {
        let (mut renames, mut path) = (Renames::default(), PathBuf::from(&file));
        for (from, to) in &steps {
            // Nothing is renamed over what exists.
            if !path.starts_with(to) {
                renames.push(Path::new(from), Path::new(to));
                path = path.strip_prefix(from).map(|rest| Path::new(to).join(rest)).unwrap_or(path);
            }
        }
        prop_assert_eq!(&renames.destination(Path::new(&file), Os::Linux), &path);
        prop_assert_eq!(renames.origin(&path, Os::Linux), Some(Path::new(&file).into()));
    }
}
