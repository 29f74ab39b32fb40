//! ocdoctor against what the real binaries did with each case of `fixtures/`.

use std::collections::{BTreeMap, BTreeSet};

use ocdoctor::check::{self, Target};
use ocdoctor::explain::{self, Explanation};
use ocdoctor::host::{Host, Reach, path};
use ocdoctor::opencode::{Setup, Version};
use ocdoctor::permission::Request;
use ocdoctor::report::{Report, text};
use ocdoctor::show::Shown;
use ocdoctor::source::Mask;
use ocdoctor::terminal::{Page, Terminal};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::{Bench, Case};

/// Each disagreement that remains, with its reason.
const KNOWN_MISSES: [(&str, &str); 1] =
    [("skill-front-matter-as-script on 1.x", "the skill's name comes from running JavaScript")];
const BUILT_IN_AGENTS: [&str; 7] = ["build", "plan", "general", "explore", "compaction", "title", "summary"];
const MOST_FINDINGS_FOR_ONE_FAULT: usize = 3;

/// What was compared, and how it differs if it does.
type Outcome = (String, Option<String>);

fn target(version: Version) -> Target {
    Target { versions: vec![version], why: "the test says so".to_owned() }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

/// The first place where two values differ. The order of keys counts only in permission tables.
fn difference(expected: &Value, found: &Value, place: &str) -> Option<String> {
    match (expected, found) {
        (Value::Object(old), Value::Object(new))
            if old.len() == new.len() && (!place.contains(".permission") || old.keys().eq(new.keys())) =>
        {
            old.iter().find_map(|(key, value)| {
                difference(value, new.get(key).unwrap_or(&json!("absent")), &format!("{place}.{key}"))
            })
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).find_map(|(old, new)| difference(old, new, place))
        }
        _ if !expected.is_object()
            && (expected == found || expected.as_f64().is_some_and(|number| Some(number) == found.as_f64())) =>
        {
            None
        }
        _ => Some(format!("{place}: {found}, expected {expected}")),
    }
}

/// Compares every case on both versions, and returns the disagreements.
fn score(
    folders: &[&str],
    compare: impl Fn(&Case, &Bench, Version) -> Vec<Outcome> + Sync,
) -> BTreeMap<String, String> {
    let outcomes: Vec<Outcome> = (Case::all(folders).par_iter())
        .flat_map_iter(|case| {
            let bench = case.lay_out();
            let each = Version::ALL.map(|version| {
                compare(case, &bench, version)
                    .into_iter()
                    .map(move |(label, fault)| (format!("{} on {version}{label}", case.name), fault))
            });
            each.into_iter().flatten()
        })
        .collect();
    println!("{} of {} agree", outcomes.iter().filter(|(_, fault)| fault.is_none()).count(), outcomes.len());
    assert!(!outcomes.is_empty());
    outcomes.into_iter().filter_map(|(label, fault)| Some((label, fault?))).collect()
}

fn compare_setup(case: &Case, bench: &Bench, version: Version) -> Option<String> {
    let (setup, recorded) = (Setup::load(&Case::host(bench), version), case.recorded(version));
    let shown = Case::portable(bench, &Shown::new(&setup, &target(version), None, true, true));
    if recorded["starts"] == false || shown["starts"] == false {
        return difference(&recorded["starts"], &shown["starts"], "starts");
    }
    // The records hold only the models of the config's providers, and some that only the built-in catalogue knows.
    let written = json!([case.json["files"], case.json["env"]]).to_string();
    let declared = |ids: Vec<&Value>| -> BTreeSet<String> {
        let is_declared = |id: &&str| {
            id.split_once('/').is_some_and(|(provider, key)| {
                setup.provider(provider).is_some() && written.contains(&format!("\\\"{key}\\\":"))
            })
        };
        ids.into_iter().filter_map(Value::as_str).filter(is_declared).map(str::to_owned).collect()
    };
    let names = |kind: &str, built_in: &[&str]| -> BTreeSet<_> {
        items(&shown[kind]).filter_map(|entry| entry["name"].as_str()).filter(|name| !built_in.contains(name)).collect()
    };
    let skills: BTreeMap<_, _> =
        items(&shown["skills"]).map(|skill| (skill["name"].as_str().unwrap(), &skill["path"])).collect();
    let mut found = json!({
        "skills": skills,
        "agents": names("agents", &BUILT_IN_AGENTS),
        "commands": names("commands", &["init", "review", "goal"][..1 + usize::from(u8::from(version))]),
        "models": declared(items(&shown["models"]).filter(|model| model["listed"] == true).map(|model| &model["id"]).collect()),
    });
    let loaded = if version == Version::V1 { "config" } else { "documents" };
    found[loaded] = shown[loaded].clone();
    let mut expected: Value = found.as_object().unwrap().keys().map(|key| (key, recorded[key].clone())).collect();
    expected["models"] = json!(declared(items(&recorded["models"]).collect()));
    // Which of two files wins is a race in 1.x.
    if items(&recorded["warnings"]).any(|warning| warning["message"] == "duplicate skill name")
        || (case.json["racy"] == true && version == Version::V1)
    {
        for side in [&mut expected, &mut found] {
            side["skills"] = json!(side["skills"].as_object().unwrap().keys().collect::<BTreeSet<_>>());
        }
    }
    difference(&expected, &found, "")
}

#[test]
fn show() {
    let misses = score(&["setups", "faults"], |case, bench, version| {
        Vec::from_iter(case.recorded(version).is_object().then(|| (String::new(), compare_setup(case, bench, version))))
    });
    let known = if std::env::var_os("OCDOCTOR_CASES").is_some() { &[] } else { &KNOWN_MISSES[..] };
    assert!(misses.keys().eq(known.iter().map(|(label, _)| label)), "{misses:#?}");
}

#[test]
fn explain() {
    let misses = score(&["permissions"], |case, bench, version| {
        let setups = ["skill", ""].map(|tool| explain::load(&Case::host(bench), version, tool));
        let each = items(&case.json["requests"]).filter_map(|request| {
            let recorded = request["recorded"].get(Case::release(version))?;
            let (tool, agent) = (request["tool"].as_str()?, request["agent"].as_str().unwrap_or("build"));
            let (setup, input) = (
                &setups[usize::from(tool != "skill")],
                request["input"].as_str()?.replace("<root>", &path::slashed(&bench.root)),
            );
            let answer = Case::portable(
                bench,
                &Explanation::new(
                    setup,
                    &Mask::new(&setup.sources),
                    Some(agent),
                    Request { tool, input: &input, shell: None },
                ),
            );
            let asked = items(&answer["checks"]).filter(|check| check["decision"] == "ask");
            let found: Value = asked
                .map(|check| {
                    json!([
                        check["permission"],
                        items(&check["texts"]).map(|text| &text["text"]).collect::<Vec<_>>(),
                        check["always"]
                    ])
                })
                .collect();
            let expected: Value = items(&recorded["asked"])
                .map(|prompt| json!([prompt["permission"], prompt["patterns"], prompt["always"]]))
                .collect();
            let fault = difference(&recorded["decision"], &answer["decision"], "decision")
                .or_else(|| difference(&expected, &found, "asked").filter(|_| answer["decision"] == "ask"));
            let failed = recorded["why"].as_str().is_some_and(|why| why.starts_with("the call fails"));
            (!failed).then(|| (format!(" {agent} {tool} {}", request["input"]), fault))
        });
        each.collect()
    });
    assert!(
        misses.is_empty(),
        "{}",
        misses.iter().map(|(label, fault)| format!("{label}\n    {fault}\n")).collect::<String>()
    );
}

fn report(host: &Host, version: Version) -> Report {
    Report::new(host, &target(version), &check::offline(host, &[version]), true)
}

fn drawn(report: &Report) -> String {
    let mut page = Page::new(Terminal { width: Some(100), unicode: true, color: false });
    text::findings(report, &mut page);
    page.text
}

fn points_at(finding: &Value, expect: &Value) -> bool {
    let is_there = |place: &Value| {
        expect["path"].as_str().is_none_or(|path| place["path"] == format!("<root>/{path}"))
            && expect["lines"].as_array().is_none_or(|lines| lines.contains(&place["line"]))
    };
    let words = format!("{} {}", finding["message"].as_str().unwrap(), finding["help"].as_str().unwrap());
    std::iter::once(finding).chain(items(&finding["related"])).any(is_there)
        && items(&expect["mentions"]).all(|word| words.contains(word.as_str().unwrap()))
}

fn compare_findings(case: &Case, bench: &Bench, version: Version) -> Result<(), &'static str> {
    let (host, recorded, expect) = (Case::host(bench), case.recorded(version), &case.json["expect"]);
    let report = report(&host, version);
    let answer = Case::portable(bench, &report);
    let all = items(&answer["diagnostics"]);
    let grave: Vec<_> = all.clone().filter(|finding| finding["severity"] != "note").collect();
    let places: Vec<_> = all
        .flat_map(|finding| std::iter::once(finding).chain(items(&finding["related"])))
        .map(|place| &place["path"])
        .collect();
    let mut dropping = items(&recorded["warnings"])
        .map(|warning| &warning["source"])
        .filter(|source| source.as_str().is_some_and(|path| path.starts_with("<root>")));
    let printed = answer.to_string() + &drawn(&report);
    match () {
        () if recorded["starts"] == false && grave.iter().all(|finding| finding["severity"] != "error") => {
            Err("no error, although opencode does not start")
        }
        () if dropping.any(|source| !places.contains(&source)) => {
            Err("no finding in a file of which opencode drops a setting")
        }
        () if !case.expects(version) => Ok(()),
        () if items(&expect["never"]).any(|secret| printed.contains(secret.as_str().unwrap())) => {
            Err("a secret is printed")
        }
        () if expect["clean"] == true => {
            let alone = self::report(&host.narrowed(Reach::Project), version);
            let is_quiet =
                grave.is_empty() && alone.diagnostics.iter().all(|finding| finding.severity.word() == "note");
            is_quiet.then_some(()).ok_or("a false alarm")
        }
        () if grave.len() > MOST_FINDINGS_FOR_ONE_FAULT => Err("a cascade"),
        () => grave.iter().any(|finding| points_at(finding, expect)).then_some(()).ok_or("the fault is missed"),
    }
}

#[test]
fn check() {
    let misses = score(&["setups", "faults"], |case, bench, version| {
        vec![(String::new(), compare_findings(case, bench, version).err().map(str::to_owned))]
    });
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn wording_of_each_fault() {
    let each = Case::all(&["faults"]).into_par_iter().filter(|case| case.json["expect"]["clean"] != true).map(|case| {
        let (bench, version) =
            (case.lay_out(), Version::ALL.into_iter().find(|&version| case.expects(version)).unwrap());
        let mut report = report(&Case::host(&bench), version);
        report.diagnostics.retain(|finding| finding.severity.word() != "note");
        format!("# {} on {version}\n\n{}\n", case.name, drawn(&report).replace(&path::slashed(&bench.root), "<root>"))
    });
    insta::assert_snapshot!(each.collect::<String>());
}
