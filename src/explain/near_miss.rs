//! Rules that look as if they should match a text, and why they do not.

use crate::host::{Os, path};
use crate::opencode::wildcard::{self, Pattern};
use crate::opencode::{Agent, Rule, Setup};
use crate::permission::tools::{self, Subject};
use crate::permission::{Verdict, shell};
use crate::rules::from_claude;

const MOST_SHOWN: usize = 3;
/// Only the start of a long command is varied.
const MOST_WORDS: usize = 8;

/// Texts that people take for the same call, each with how it differs.
fn variants(setup: &Setup, subject: Subject, text: &str, input: &str) -> Vec<(String, String)> {
    let mut all = vec![(text.to_lowercase(), "upper and lower case differ".to_owned())];
    if subject == Subject::Command {
        let words: Vec<&str> = text.split_whitespace().collect();

        all.push((
            words.join(" ").replace(['"', '\''], ""),
            "spaces and quotes are matched as they are written".to_owned(),
        ));
        for split in 1..words.len().min(MOST_WORDS) {
            let (start, rest) = (words[..split].join(" "), words[split..].join(" "));
            let is_wrapper = words[0].contains('=')
                || ["sudo", "env", "time", "xargs", "command", "nohup", "bash", "sh", "exec", "timeout"]
                    .contains(&words[0]);
            all.extend(
                is_wrapper.then(|| (rest.replace(['"', '\''], ""), format!("the command starts with `{start}`"))),
            );
            if split > 1 && words[1].starts_with('-') {
                all.push((
                    format!("{} {rest}", words[0]),
                    format!("`{}` stands in between", words[1..split].join(" ")),
                ));
            }
            all.push((start, "it matches that exact line only, unless it ends in ` *`".to_owned()));
        }
        if let Some((folder, _)) = words.first().and_then(|program| program.rsplit_once('/')) {
            all.push((
                text[folder.len() + 1..].to_owned(),
                format!("the program is called by its path, `{}`", words[0]),
            ));
        }
    } else if subject == Subject::Path {
        let target = setup.host.expand(&setup.host.cwd, input);
        let spellings = [
            path::slashed(&target),
            format!("./{text}"),
            path::relative(&target, setup.places.project()),
            path::relative(&target, &setup.host.cwd),
        ];
        all.extend(
            spellings.map(|spelling| (spelling, format!("opencode {} checks this path as `{text}`", setup.version))),
        );
        all.push((path::name(&target).to_owned(), "the whole path must match, so start it with `*`".to_owned()));
    } else if subject == Subject::Folder {
        all.push((text.trim_end_matches("/*").to_owned(), "a folder is checked as `FOLDER/*`".to_owned()));
    }
    all.retain(|(variant, _)| variant != text);
    all
}

/// The user's rules that would decide otherwise, if only they matched.
pub fn find<'a>(
    setup: &'a Setup,
    agent: &'a Agent,
    permission: &str,
    verdict: &Verdict,
    input: &str,
) -> Vec<(&'a Rule, String)> {
    let fold = setup.host.os == Os::Windows;
    let subject = tools::subject(setup.version, permission);
    let own = wildcard::units(&verdict.text, fold);
    let variants: Vec<_> = variants(setup, subject, &verdict.text, input)
        .into_iter()
        .map(|(text, why)| (wildcard::units(&text, fold), why))
        .collect();
    let why = |rule: &Rule| {
        let respelt = |pattern: &str| Pattern::new(pattern, fold).matches(&own);
        if !rule.applies_to(permission) {
            let is_alias = setup.version.tool(&rule.permission) == permission && rule.matcher.matches(&own);
            return is_alias.then(|| format!("opencode {} checks this tool as `{permission}`", setup.version));
        }
        match () {
            () if rule.matcher.matches(&own) => None,
            () if subject == Subject::Command && shell::is_compound(&rule.pattern) => rule
                .matcher
                .matches(&wildcard::units(input, fold))
                .then(|| "each command of a line is matched alone".to_owned()),
            () if rule.pattern.contains("**/") && respelt(&rule.pattern.replace("**/", "")) => {
                Some("`**/` demands a folder".to_owned())
            }
            () if rule.pattern.ends_with([')', '*'])
                && rule.pattern.contains([':', '('])
                && from_claude(&rule.pattern).is_some_and(|meant| respelt(&meant)) =>
            {
                Some("that is Claude Code's syntax".to_owned())
            }
            () => variants.iter().find(|(variant, _)| rule.matcher.matches(variant)).map(|(_, why)| why.clone()),
        }
    };
    let others = setup.permissions.of(agent).rev().filter(|rule| !rule.is_built_in() && rule.action != verdict.action);
    others.filter_map(|rule| Some((rule, why(rule)?))).take(MOST_SHOWN).collect()
}
