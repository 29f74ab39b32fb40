//! Patterns that cannot match what they were written for.

use super::repattern;
use crate::host::path;
use crate::opencode::{Action, Agent, Rule, Setup, Version, wildcard};
use crate::permission::tools::{self, Subject};
use crate::permission::{judge, paths, shell};
use crate::rules::finding::lints;
use crate::rules::{Finding, Severity, Step};

lints! {
    PATTERN_SYNTAX = "pattern-syntax" in Permissions: "A pattern is written in another dialect",
        "Only `*` and `?` are special. Claude Code's `Bash(git:*)`, regular expressions and `{a,b}` are matched letter by letter.";
    COMPOUND_PATTERN = "compound-pattern" in Permissions: "A pattern spans several commands",
        "opencode splits a line at `&&`, `|` and `;` and matches each command alone. Write a rule for each.";
    BARE_COMMAND = "bare-command" in Permissions: "A pattern matches a command only without arguments",
        "The whole command must match, so `rm` misses `rm notes.txt`. `rm *` matches both.";
    PATH_PATTERN = "path-pattern" in Permissions: "A path pattern misses the files that it names",
        "`read` and `edit` see a relative path: from the repository's top on 1.x, and from the working directory on \
         2.x, where only a path outside the project is absolute. `*` also matches `/`, and `**/` demands a folder. \
         `external_directory` sees `FOLDER/*`.";
}

/// Commands that do next to nothing without further words.
const NEED_ARGUMENTS: &str = "rm,rm -rf,rm -r,rm -f,rmdir,sudo,curl,wget,chmod,chown,mv,cp,dd,ssh,scp,rsync,kill,pkill,killall,mkfs,git,git push,\
    git push --force,git push -f,git commit,git reset,git reset --hard,git checkout,git rebase,git clean,git add,npm,npx,npm publish,npm install,\
    pip,pip install,docker,kubectl,terraform,gh,aws,cat,grep,find,sed,mkdir,touch,cargo";
/// Programs whose subcommands have no colon, so that `:*` after them is Claude Code's suffix.
const NO_COLONS: [&str; 10] = ["git", "gh", "docker", "kubectl", "cargo", "go", "rm", "pip", "python", "uv"];

/// Claude Code's `Bash(git:*)` as a pattern of opencode's.
pub fn from_claude(pattern: &str) -> Option<String> {
    let wrapped = ["Bash(", "bash(", "Read(", "Edit(", "Write("]
        .iter()
        .find_map(|open| pattern.strip_prefix(open)?.strip_suffix(')'));
    let is_suffix = |stem: &&str| match stem.split_once(' ') {
        _ if stem.contains('*') => false,
        Some((program, rest)) => {
            NO_COLONS.contains(&program) && !rest.starts_with("push ") || rest == "install" || rest == "run"
        }
        None => true,
    };
    match wrapped.unwrap_or(pattern).strip_suffix(":*").filter(|stem| wrapped.is_some() || is_suffix(stem)) {
        Some(stem) => Some(format!("{stem} *")),
        None => wrapped.map(str::to_owned),
    }
}

fn is_regex(pattern: &str) -> bool {
    let has_choice = |open: char, between: char, close: char| {
        pattern.split_once(open).is_some_and(|(before, rest)| {
            !before.ends_with('$')
                && rest.split_once(close).is_some_and(|(inner, _)| inner.contains(between) && !inner.contains(' '))
        })
    };
    pattern.starts_with('^')
        || pattern.ends_with(".*$")
        || ["\\s+", "\\s*", "[a-z]", "[0-9]", ".+"].iter().any(|mark| pattern.contains(mark))
        || has_choice('(', '|', ')')
        || has_choice('{', ',', '}')
}

pub fn finding(setup: &Setup, agent: &Agent, rule: &Rule) -> Option<Finding> {
    let (pattern, subject) = (rule.pattern.as_str(), tools::subject(setup.version, &rule.permission));
    let is_plain = pattern.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'*' | b'-'));
    if (is_plain && pattern.ends_with('*') && subject != Subject::Folder)
        || pattern == "*"
        || setup.sources.is_uncertain(rule.span)
    {
        return None;
    }
    let never = format!("`{pattern}` never matches");
    let rewritten =
        |finding: Finding, meant: &str| finding.help(format!("Write `{meant}`.")).fix(repattern(setup, rule, meant));
    if let Some(meant) = from_claude(pattern).filter(|_| subject == Subject::Command || pattern.ends_with(')')) {
        return Some(rewritten(
            PATTERN_SYNTAX.warning(rule.span, format!("{never}: that is Claude Code's syntax")),
            &meant,
        ));
    }
    if is_regex(pattern) && matches!(subject, Subject::Command | Subject::Path | Subject::Address) {
        return Some(
            PATTERN_SYNTAX
                .warning(rule.span, format!("`{pattern}` is matched letter by letter: only `*` and `?` are special"))
                .help("Write one rule for each alternative, with `*` for any text."),
        );
    }
    // What happens to a call that the rule was meant for, if that is not what the rule says.
    let misses = |text: &str| {
        let verdict = judge(setup, agent, &rule.permission, text);
        let is_overruled =
            verdict.winner().is_some_and(|winner| winner.span.file == rule.span.file && winner.span > rule.span);
        Some(verdict.action).filter(|action| {
            *action != rule.action && !is_overruled && !rule.matcher.matches(&wildcard::units(text, false))
        })
    };
    match subject {
        Subject::Command if shell::is_compound(pattern) => Some(
            (COMPOUND_PATTERN.warning(
                rule.span,
                format!("`{pattern}` does not match such a line: opencode checks each command in it alone"),
            ))
            .help("Write a rule for the single command that matters, without `&&`, `|` or `;`."),
        ),
        Subject::Command if NEED_ARGUMENTS.split(',').any(|command| command == pattern) => {
            let example = format!("{pattern} example");
            let action = misses(&example).filter(|action| *action < rule.action || !pattern.contains(' '))?;
            Some(rewritten(
                BARE_COMMAND.warning(
                    rule.span,
                    format!("`{example}` {}: `{pattern}` matches only that exact line", action.phrase()),
                ),
                &format!("{pattern} *"),
            ))
        }
        Subject::Path => path_pattern(setup, rule, &misses),
        Subject::Folder if !pattern.ends_with('*') => {
            let meant = format!("{}/*", pattern.trim_end_matches('/'));
            misses(&paths::folder_text(&setup.host.expand(&setup.host.cwd, pattern)))?;
            Some(rewritten(
                PATH_PATTERN.warning(rule.span, format!("{never}: an outside folder is checked as `FOLDER/*`")),
                &meant,
            ))
        }
        _ => None,
    }
}

fn path_pattern(setup: &Setup, rule: &Rule, misses: &dyn Fn(&str) -> Option<Action>) -> Option<Finding> {
    let (host, pattern) = (&setup.host, rule.pattern.as_str());
    let example =
        |pattern: &str| pattern.replace("**/", "").replace("**", "*").replace('*', "example").replace('?', "x");
    let from_home = pattern.replacen("$HOME/", "~/", 1);
    if host.is_absolute(pattern) || from_home.starts_with("~/") {
        let target = host.expand(&host.cwd, &example(&from_home));
        let text = paths::text(setup, &target);
        if rule.matcher.matches(&wildcard::units(&text, false))
            || (setup.version == Version::V2 && !host.sees_machine())
        {
            return None;
        }
        let severity = if misses(&text).is_some() { Severity::Warning } else { Severity::Note };
        let why = if setup.version == Version::V1 {
            "1.x checks every path relative to the repository's top"
        } else {
            "a path inside the project is checked as a relative one"
        };
        let meant = match paths::is_inside(setup, &target) {
            true => path::relative(&host.expand(&host.cwd, &from_home), setup.places.project()),
            false => match from_home.trim_start_matches(['~', '/']) {
                everything if everything.trim_matches('*').is_empty() => "../*".to_owned(),
                rest => format!("*/{rest}"),
            },
        };
        return Some(
            PATH_PATTERN
                .at(severity, rule.span, format!("`{pattern}` never matches under `{}`: {why}", rule.permission))
                .help(format!("Write `{meant}`.")),
        );
    }
    if let Some(meant) = pattern.strip_prefix("./") {
        misses(&example(meant))?;
        return Some(
            PATH_PATTERN
                .warning(rule.span, format!("`{pattern}` never matches: paths are checked without `./`"))
                .help(format!("Write `{meant}`."))
                .fix(repattern(setup, rule, meant)),
        );
    }
    let shallow = pattern.replacen("**/", "", 1);
    let file = example(pattern);
    let action =
        pattern.contains("**/").then(|| misses(&paths::text(setup, &setup.places.project().join(&file)))).flatten()?;
    // A folder such as `**/.ssh/*` is meant to be found deep down, and seldom lies at the top.
    let severity = if shallow.contains('/')
        && pattern.starts_with("**/")
        && host.kind(&setup.places.project().join(shallow.split('/').next()?)).is_none()
    {
        Severity::Note
    } else {
        Severity::Warning
    };
    let verb = if rule.permission == "read" { "reading" } else { "editing" };
    let finding = PATH_PATTERN.at(
        severity,
        rule.span,
        format!("{verb} `{file}` {}: `{pattern}` misses it, because `**/` demands a folder", action.phrase()),
    );
    Some(match pattern.contains("**/*") {
        true => finding.help(format!("Write `{shallow}`. `*` matches `/` too.")).fix(repattern(setup, rule, &shallow)),
        false => {
            let is_member = super::written(setup, rule).is_some_and(|node| !node.is_object());
            finding.help(format!("Add the same rule for `{shallow}`.")).fix(
                (is_member && severity == Severity::Warning)
                    .then(|| Step::InsertAfter(rule.span, Some(shallow), rule.action.word().into())),
            )
        }
    })
}
