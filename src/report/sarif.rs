//! SARIF 2.1.0, for code scanning.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Location, Report};
use crate::rules;

/// FNV-1a, which is the same in every release and on every machine.
fn fingerprint(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

fn place(location: &Location, top: &Path) -> Option<Value> {
    let absolute = url::Url::from_file_path(location.path.as_ref()?).ok()?;
    let inside = location.within(top).and_then(|_| url::Url::from_directory_path(top).ok()?.make_relative(&absolute));
    let artifact = match inside {
        Some(relative) => json!({"uri": relative.replace(':', "%3A"), "uriBaseId": "%SRCROOT%"}),
        None => json!({"uri": absolute.as_str()}),
    };
    let region = json!({"startLine": location.line.unwrap_or(1), "startColumn": location.column.unwrap_or(1)});
    Some(json!({"physicalLocation": {"artifactLocation": artifact, "region": region}}))
}

/// In a message, `[text](target)` would be a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "]\\(")})
}

/// Paths start at `top`. A fingerprint rests on the rule, the file and the message, so it survives moved lines.
pub fn log(report: &Report, top: &Path) -> Value {
    let ids: IndexSet<&str> = report.diagnostics.iter().map(|diagnostic| diagnostic.rule).collect();
    let descriptors = ids.iter().filter_map(|id| rules::lint(id)).map(|lint| {
        json!({
            "id": lint.id,
            "shortDescription": {"text": lint.summary},
            "fullDescription": {"text": lint.doc},
            "help": {"text": lint.doc, "markdown": lint.doc},
        })
    });
    let mut seen = foldhash::HashMap::<String, usize>::default();
    let results = report.diagnostics.iter().map(|diagnostic| {
        let file = diagnostic.location.within(top).unwrap_or_else(|| diagnostic.location.name.clone());
        let identity = fingerprint(&format!("{}\0{file}\0{}", diagnostic.rule, diagnostic.message));
        let occurrence = seen.entry(identity.clone()).or_default();
        *occurrence += 1;
        let related = diagnostic.related.iter().enumerate().filter_map(|(id, related)| {
            let mut location = place(&related.location, top)?;
            (location["id"], location["message"]) = (id.into(), message(&related.message));
            Some(location)
        });
        json!({
            "ruleId": diagnostic.rule,
            "ruleIndex": ids.get_index_of(diagnostic.rule),
            "level": diagnostic.severity.word(),
            "message": message(&format!("{}. {}", report.headline(diagnostic), diagnostic.help)),
            "locations": Vec::from_iter(place(&diagnostic.location, top)),
            "relatedLocations": related.collect::<Vec<_>>(),
            "partialFingerprints": {"ocdoctor/v1": format!("{identity}:{occurrence}")},
        })
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "ocdoctor", "version": env!("CARGO_PKG_VERSION"), "rules": descriptors.collect::<Vec<_>>()}},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Vec<_>>(),
        }],
    })
}
