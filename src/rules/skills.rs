//! Skills that do not load, load under another name, or are never picked.

use std::path::Path;

use super::finding::lints;
use super::{Finding, Severity, Step};
use crate::host::{Kind, Os, path};
use crate::opencode::skills::{SKILL_FILE, Skill, Standing, Stray};
use crate::opencode::{Action, Cause, Setup, Version};
use crate::source::{Span, Splice, front_matter, tokens};

lints! {
    SKILL_NOT_FOUND = "skill-not-found" in Skills: "A skill has a file name or place that opencode does not search",
        "A skill is `NAME/SKILL.md`, in capitals, under `.agents/skills`, `.opencode/skills` or `.claude/skills`, or \
         under a folder that `skills` names.";
    SKILL_NAME = "skill-name" in Skills: "A skill's `name` differs from its folder, or is missing",
        "The skill loads, but 1.x lists it under its `name` and 2.x under its folder, so permission rules and prompts \
         that use the other one miss it. Without a `name`, 1.x drops it.";
    SKILL_DESCRIPTION = "skill-description" in Skills: "A skill has no description, or one that names no occasion",
        "The model picks a skill by its description alone. Without one it is never offered. Say when to use it.";
    DUPLICATE_SKILL = "duplicate-skill" in Skills: "Two skills have the same identifier",
        "2.x keeps the later one. 1.x loads both at once, and either may win.";
}

const NEAR_MISSES: [&str; 8] = [
    ".agent/skills",
    ".agent/skill",
    ".agents/skill",
    ".claude/skill",
    "opencode/skills",
    ".opencode/Skills",
    ".agents/Skills",
    ".skills",
];
const OCCASION_WORDS: [&str; 16] = [
    "when", "use ", "used ", "if ", "before", "after", "trigger", "asks", "asked", "during", "while", "invoke",
    "activate", "load ", "must ", "always",
];

pub fn check(setup: &Setup, found: &mut Vec<Finding>) {
    let host = &setup.host;
    for (file, stray) in &setup.skills.strays {
        let has_name = || {
            host.read_text(file).is_ok_and(|text| {
                front_matter::split(&text).is_some_and(|parts| text[parts.matter].contains("description:"))
            })
        };
        let (why, target) = match stray {
            Stray::Misnamed => ("the file must be called exactly `SKILL.md`", file.with_file_name(SKILL_FILE)),
            Stray::Flat if has_name() => {
                ("on 1.x each skill needs a folder with a `SKILL.md`", file.with_extension("").join(SKILL_FILE))
            }
            Stray::Flat => continue,
        };
        found.push(
            (SKILL_NOT_FOUND.error(file.as_path(), format!("opencode does not load this skill: {why}")))
                .help(format!("Rename it to `{}`.", host.display(&target)))
                .fix([Step::Rename(file.clone(), target)]),
        );
    }
    for problem in &setup.problems {
        if let Cause::FolderMissing(folder) = &problem.cause {
            found.push((SKILL_NOT_FOUND.warning(problem.span, format!("no skill loads from here: `{}` is not a folder", host.display(folder))))
                .help("Name a folder, without wildcards. A relative path starts at the working directory, not at this file."));
        }
    }
    if !setup.is_fragment {
        [setup.places.project(), &setup.places.home]
            .into_iter()
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .for_each(|above| near_misses(setup, above, found));
    }
    for skill in setup.skills.found.iter().filter(|skill| !skill.damaged) {
        let identity = standing(setup, skill).or_else(|| mismatch(setup, skill));
        // Missing front matter is one mistake.
        let has_keys =
            identity.is_none() || setup.sources[skill.file].tree.as_ref().is_some_and(|keys| !keys.is_empty());
        found.extend(identity.into_iter().chain(has_keys.then(|| description(setup, skill)).flatten()));
    }
}

fn near_misses(setup: &Setup, above: &Path, found: &mut Vec<Finding>) {
    let host = &setup.host;
    let is_other_name = |name: &&str| host.os == Os::Linux || *name == name.to_lowercase();
    for folder in NEAR_MISSES.into_iter().filter(is_other_name).map(|name| host.resolve(above, name)) {
        for entry in host.list(&folder).into_iter().filter(|entry| entry.kind == Kind::Folder) {
            let (own, target) = (folder.join(&entry.name), above.join(".agents").join("skills").join(&entry.name));
            // Other tools read some of these folders, and may hold a copy.
            if host.is_file(&own.join(SKILL_FILE)) && setup.skills.found.iter().all(|skill| *skill.folder != entry.name)
            {
                let message =
                    format!("opencode does not load this skill: it never looks in `{}`", host.display(&folder));
                let severity = if above == setup.places.project() && setup.skills.found.is_empty() {
                    Severity::Error
                } else {
                    Severity::Warning
                };
                found.push(
                    SKILL_NOT_FOUND
                        .at(severity, own.join(SKILL_FILE).as_path(), message)
                        .help(format!("Move its folder to `{}`.", host.display(&target)))
                        .fix([Step::Rename(own, target)]),
                );
            }
        }
    }
}

/// The first line of a skill's file.
fn top(setup: &Setup, skill: &Skill) -> Span {
    Span::new(skill.file, setup.sources[skill.file].line_range(1))
}

fn standing(setup: &Setup, skill: &Skill) -> Option<Finding> {
    let text = &setup.sources[skill.file].text;
    match skill.standing {
        Standing::Nameless if front_matter::split(text).is_none() => Some(
            (SKILL_NAME.error(
                top(setup, skill),
                "opencode drops this skill: it does not start with front matter that gives its `name`",
            ))
            .help(format!(
                "Make `---` the very first line, followed by `name: {}`, a `description` and another `---`.",
                skill.folder
            )),
        ),
        Standing::Nameless => {
            let line = format!("name: {}", front_matter::scalar(&skill.folder));
            let insertion = Splice::insert(top(setup, skill).range().end, format!("{}{line}", tokens::newline(text)));
            Some(
                SKILL_NAME
                    .error(top(setup, skill), "opencode drops this skill: 1.x needs a `name`")
                    .help(format!("Add `{line}`."))
                    .fix([Step::Splices(skill.file, vec![insertion])]),
            )
        }
        Standing::Replaced(winner) => {
            let [own, other] =
                [skill.file, winner].map(|file| setup.sources.path(file).and_then(|file| setup.host.read(file).ok()));
            let overrides = setup.version == Version::V2 && setup.scope(skill.file) != setup.scope(winner);
            let effect = if setup.version == Version::V1 { "either may win" } else { "this one is not loaded" };
            let finding = DUPLICATE_SKILL.at(
                if overrides { Severity::Note } else { Severity::Warning },
                skill.name.as_ref().map_or(top(setup, skill), |name| name.whole()),
                format!("two skills are called `{}`, and {effect}", skill.id),
            );
            (own != other)
                .then(|| finding.related(Span::of_file(winner), "the other one").help("Rename or remove one of them."))
        }
        Standing::Listed | Standing::Denied(_) => None,
    }
}

fn mismatch(setup: &Setup, skill: &Skill) -> Option<Finding> {
    let node = skill.name.as_ref()?;
    let (name, folder) = (node.as_str().filter(|name| *name != skill.folder)?, skill.folder.as_str());
    let file = setup.sources.path(skill.file)?;
    let own_folder =
        file.parent().filter(|own| path::name(file) == SKILL_FILE && !matches!(path::name(own), "skill" | "skills"));
    // The identifier that this version goes by stays, so that whatever works today keeps working.
    let is_good_name =
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let moves = own_folder.filter(|_| setup.version == Version::V1 && is_good_name);
    let (kept, given_up) = if moves.is_some() { (name, folder) } else { (folder, name) };
    let step = moves.map_or_else(
        || Step::replace(node.span, front_matter::scalar(folder)),
        |own| Step::Rename(own.to_owned(), own.with_file_name(name)),
    );
    let unused = if setup.version == Version::V1 { folder } else { name };
    let message = format!("this skill is listed as `{}`, so rules and prompts that say `{unused}` miss it", skill.id);
    let mut ways = [format!("write `name: {folder}`"), format!("rename the folder to `{name}`")];
    ways.rotate_left(usize::from(moves.is_some()));
    let help = format!("1.x goes by the `name` and 2.x by the folder. Make them the same: {}.", ways.join(", or "));
    let mut finding =
        SKILL_NAME.warning(node.whole(), message).label(format!("the folder is `{folder}`")).help(help).fix([step]);
    let rules = setup.permissions.top.iter().chain(setup.agents.iter().flat_map(|agent| &agent.rules));
    let is_taken = setup.skills.listed().any(|other| other.file != skill.file && other.id == given_up);
    for rule in rules.filter(|rule| rule.permission == "skill" && rule.pattern == given_up && !is_taken) {
        finding = finding
            .related(rule.span, format!("this rule says `{given_up}`"))
            .fix(super::permissions::repattern(setup, rule, kept));
        finding.undoes_deny |= rule.action == Action::Deny && given_up == unused;
    }
    Some(finding)
}

fn description(setup: &Setup, skill: &Skill) -> Option<Finding> {
    let advice = "Say what it does and when to use it, such as \"Drafts release notes. Use when preparing a release.\"";
    let Some((node, text)) = skill
        .description
        .as_ref()
        .and_then(|node| Some((node, node.as_str()?)))
        .filter(|(_, text)| !text.trim().is_empty())
    else {
        let is_readme = skill.folder.eq_ignore_ascii_case("readme") || skill.folder == "AGENTS";
        return (!is_readme).then(|| {
            SKILL_DESCRIPTION
                .warning(
                    top(setup, skill),
                    format!("the model is never offered the skill `{}`: it has no `description`", skill.id),
                )
                .help(advice)
        });
    };
    let lower = text.to_ascii_lowercase();
    // Only English is judged.
    let names_occasion = !text.is_ascii() || OCCASION_WORDS.iter().any(|word| lower.contains(word));
    (!names_occasion).then(|| {
        SKILL_DESCRIPTION
            .note(node.key, format!("the description of `{}` does not say when to use it", skill.id))
            .help(advice)
    })
}
