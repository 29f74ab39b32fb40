//! A config file, or the front matter of an agent or command, in 2.x's own spelling.

use std::path::Path;

use foldhash::HashMap;

use super::comments::{self, Note};
use super::patterns::{self, Fate};
use super::{Pass, Work, settings};
use crate::edit::print::{Format, Printer};
use crate::edit::{Mode, Result};
use crate::opencode::models::ModelRef;
use crate::opencode::{Cause, Effect, FileKind, Rule, Setup, native};
use crate::source::substitute::{Lookup, substitute};
use crate::source::tokens::newline;
use crate::source::{FileId, Node, Origin, Source, Span, Value, front_matter};

/// Each try leaves out at least one setting, and real files have a few.
const MOST_TRIES: usize = 20;

/// `written` as 1.x takes it: each `mode` entry merged over its agent.
fn with_modes_folded(written: &Node) -> Node {
    let mut config = written.clone();
    let Some(modes) = config.remove("mode") else { return config };
    for (name, entry) in modes.members() {
        let mut agent = entry.clone();
        agent.set("mode", Node::new("primary", Span::NOWHERE));
        config.merge(&modes.table([("agent", Some(modes.table([(name, Some(agent))])))]));
    }
    config
}

/// The translation, and the members that it has no place for.
///
/// What 2.x would drop along with its whole entry, or would prefer to what 1.x reads, is left out first.
fn translate(source: &Source, written: &Node, kind: FileKind) -> Option<(Node, Vec<Span>)> {
    let mut tree = if kind == FileKind::Config { with_modes_folded(written) } else { written.clone() };
    let mut lost = Vec::new();
    match kind {
        FileKind::Config => {}
        FileKind::Command => tree.set("template", Node::new("", Span::NOWHERE)),
        // The text below the front matter is the prompt.
        _ => lost.extend(["prompt", "name"].iter().filter_map(|key| tree.remove(key)).map(|node| node.span)),
    }
    for _ in 0..MOST_TRIES {
        let (translated, problems) = native(source, &tree, kind);
        let spoilers = problems.iter().filter_map(|problem| match (&problem.cause, problem.effect) {
            (Cause::Conflict(winner), _) => Some(*winner),
            (_, Effect::Dropped(_) | Effect::FileSkipped | Effect::Fatal) => Some(problem.span),
            _ => None,
        });
        let spoilers: foldhash::HashSet<Span> = spoilers.collect();
        let smaller = tree.without(&|node| spoilers.contains(&node.span));
        if smaller == tree {
            lost.extend(problems.iter().filter(|problem| problem.effect != Effect::Kept).map(|problem| problem.span));
            let mut translated = translated?;
            translated.remove(if kind == FileKind::Command { "template" } else { "" });
            return Some((translated, lost));
        }
        lost.extend(spoilers);
        tree = smaller;
    }
    None
}

/// One file on its way.
struct Rewriter<'a> {
    old: &'a Setup,
    rules: &'a HashMap<(&'a Path, u32), &'a Rule>,
    path: &'a Path,
    notes: Vec<Note>,
    lost: Vec<Span>,
    adjustments: Vec<String>,
}

impl Rewriter<'_> {
    /// A rule with the pattern that keeps its meaning. `None` if it has to go.
    fn rule(&mut self, item: &Node) -> Option<Node> {
        let Some(&rule) = self.rules.get(&(self.path, item.whole().start)) else { return Some(item.clone()) };
        let mut item = item.clone();
        match patterns::fate(self.old, rule, &rule.permission) {
            Fate::Respelt(_, why) => {
                let pattern = patterns::translated(self.old, rule, &rule.permission)?;
                self.adjustments.push(format!(
                    "{}: `{}` becomes `{pattern}`, as {why}.",
                    self.old.place_of(rule.span),
                    rule.pattern
                ));
                self.notes.push(Note::before(item.whole(), vec![format!("{why}.")]));
                item.set("resource", item.get("resource")?.with(pattern.as_str()));
            }
            Fate::Dead if !patterns::stays(rule) => {
                let shown =
                    format!("{:?}: {{ {:?}: \"{}\" }}", rule.permission, item.text_of("resource")?, rule.action);
                self.notes.push(Note::before(item.whole(), vec![format!("Never applied on 1.x: {shown}")]));
                return None;
            }
            Fate::Same | Fate::Dead => {}
        }
        Some(item)
    }

    /// The tree as people write it: in the file's own order, with models as text.
    fn tidy(&mut self, key: &str, node: &Node) -> Node {
        if let Some(model) = ModelRef::of(node).filter(|_| key == "model" && node.is_object()) {
            let variant = node.text_of("variant").map(|variant| format!("#{variant}")).unwrap_or_default();
            return node.with(format!("{}{variant}", model.id()).as_str());
        }
        match &node.value {
            Value::Array(items) if key == "permissions" => {
                node.with(items.iter().filter_map(|item| self.rule(item)).collect::<Vec<_>>())
            }
            Value::Object(_) => {
                let mut members: Vec<_> = node.members().map(|(key, value)| (key, self.tidy(key, value))).collect();
                members.sort_by_key(|(_, value)| value.key);
                node.table(members.into_iter().map(|(key, value)| (key, Some(value))))
            }
            _ => node.clone(),
        }
    }
}

/// The text of each scalar as it is written, by where it starts.
fn scalars<'a>(node: &'a Node, found: &mut HashMap<Span, &'a Node>) {
    found.extend((!node.is_object() && !node.is_array()).then_some((node.span, node)));
    node.children().for_each(|child| scalars(child, found));
}

/// Colours such as `primary`, which 2.x turns into grey.
fn colour_words(written: &Node) -> Vec<Span> {
    let agents = ["agent", "mode"].into_iter().flat_map(|key| written.members_of(key)).map(|(_, entry)| entry);
    let colours = std::iter::once(written).chain(agents).filter_map(|entry| entry.get("color"));
    colours
        .filter(|colour| colour.as_str().is_some_and(|text| !text.starts_with(['#', '{'])))
        .map(|colour| colour.span)
        .collect()
}

fn file(work: &mut Work, mut rewriter: Rewriter, kind: FileKind, scope: crate::opencode::Scope) -> Result<()> {
    let path = work.plan.destination(rewriter.path);
    let document = work.plan.open(&path)?;
    let (text, format) = (document.text.as_str(), document.format);
    let Some(as_written) = document.tree() else { return Ok(()) };
    let mut source = Source::new(Origin::File(path.clone()), text.into());
    source.references =
        if format == Format::Json { substitute(text, FileId(0), Lookup::AsWritten).1 } else { Vec::new() };
    let moved = if kind == FileKind::Config {
        settings::move_terminal(work, rewriter.old, scope, &as_written)?
    } else {
        Vec::new()
    };
    rewriter.lost = colour_words(&as_written);
    let written = as_written.without(&|node| moved.contains(&node.span) || rewriter.lost.contains(&node.span));
    let Some((translated, lost)) = translate(&source, &written, kind) else { return Ok(()) };
    let tree = rewriter.tidy("", &translated);
    if tree == as_written {
        return Ok(());
    }
    let members: std::collections::BTreeSet<Span> =
        rewriter.lost.iter().chain(&lost).filter_map(|span| Some(as_written.way_to(*span).last()?.1.whole())).collect();
    for &member in &members {
        let way: Vec<_> = as_written.way_to(member).into_iter().map(|(key, _)| key).collect();
        // The name of an agent or command is that of its file.
        if kind != FileKind::Config
            && way == ["name"]
            && path.file_stem().and_then(|stem| stem.to_str()) == as_written.text_of("name")
        {
            continue;
        }
        work.lost.push(format!(
            "{}:{}: `{}`",
            rewriter.old.host.display(rewriter.path),
            source.line(member.start),
            way.join(".")
        ));
        let indent = crate::source::tokens::indentation(text, member.range().start);
        let lines = text[member.range()].lines().map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned());
        rewriter.notes.push(Note::replacing(
            member,
            std::iter::once("2.x has no place for this:".to_owned()).chain(lines).collect(),
        ));
    }
    let mut originals = HashMap::default();
    scalars(&as_written, &mut originals);
    let verbatim = |node: &Node| {
        let original =
            originals.get(&node.span).filter(|original| **original == node).map(|_| &text[node.span.range()]);
        original
            .filter(|original| {
                !original.contains('\n')
                    && !original.starts_with(['*', '&', '|', '>'])
                    && (format == Format::Json
                        || !node.as_str().is_some_and(|own| own == *original && own.contains([':', '#'])))
                    && !original.is_empty()
            })
            .map(str::to_owned)
    };
    let remarks = comments::attach(text, format, &tree, rewriter.notes);
    let printer = Printer { remarks, verbatim: &verbatim, ..Printer::new(format, document.unit()) };
    let end = newline(text);
    let new = match front_matter::split(text).filter(|_| format == Format::Yaml) {
        Some(parts) => format!(
            "---{end}{}---{end}{}",
            printer.inside(&tree).iter().map(|line| format!("{line}{end}")).collect::<String>(),
            &text[parts.body..]
        ),
        None => printer.file(&tree).join(end) + end,
    };
    work.adjustments.extend(rewriter.adjustments);
    work.plan.write(&path, &new, Mode::Ordinary)
}

/// Rewrites each file of the pass's scope that `raw` has read.
pub fn all(work: &mut Work, pass: &Pass, raw: &Setup) -> Result<()> {
    let old = pass.old;
    let rules =
        patterns::written(old).filter_map(|rule| Some(((old.sources.path(rule.span.file)?, rule.span.start), rule)));
    let rules = rules.filter(|((path, _), _)| !work.native.contains(*path)).collect();
    let files: indexmap::IndexSet<_> =
        raw.documents.iter().filter(|document| document.info.is_some()).map(|document| document.file).collect();
    for id in files.into_iter().filter(|&file| pass.owns(raw, file)) {
        let (kind, source) = (raw.kind(id), &raw.sources[id]);
        // Front matter with a key of 2.x's own is read in that spelling already.
        let is_native = kind != FileKind::Config
            && source
                .tree
                .as_ref()
                .is_none_or(|keys| crate::opencode::has_native_key(keys) || keys.get("subagent").is_some());
        if let Some(path) = source.path().filter(|_| !is_native) {
            file(
                work,
                Rewriter { old, rules: &rules, path, notes: Vec::new(), lost: Vec::new(), adjustments: Vec::new() },
                kind,
                raw.scope(id),
            )?;
        }
    }
    Ok(())
}
