//! A plan as a diff, with every secret masked.

use std::time::Duration;

use serde::Serialize;

use super::{Mode, Plan};
use crate::source::{Mask, Origin, Source, Sources, Span, spliced};
use crate::terminal::{BOLD, CYAN, GREEN, PLAIN, Page, RED};

#[derive(Serialize)]
pub struct FileDiff {
    pub path: String,
    /// Such as "create opencode.json".
    pub title: String,
    /// The lines of a unified diff.
    pub lines: Vec<String>,
}

impl Plan {
    /// `known` are the sources of the setup, whose references' values must not show either.
    pub fn diff(&self, known: &Sources) -> Vec<FileDiff> {
        let (mut texts, mut files) = (Sources::default(), Vec::new());
        for (path, draft) in &self.drafts {
            let sides = [draft.before.clone().unwrap_or_default(), draft.after.clone()];
            files.push(sides.map(|bytes| texts.add(Source::new(Origin::File(path.clone()), bytes))));
        }
        let (own, of_setup) = (Mask::new(&texts), Mask::new(known));
        let masked = |file| {
            let text = &texts[file].text;
            of_setup.known(&own.known(&spliced(text, own.splices(Span::new(file, 0..text.len()))))).into_owned()
        };
        let renames = self.renames.list().iter().map(|(from, to)| FileDiff {
            path: to.to_string_lossy().into_owned(),
            title: format!("rename {} to {}", self.host.display(from), self.host.display(to)),
            lines: Vec::new(),
        });
        let drafts = self.drafts.iter().zip(files).map(|((origin, draft), sides)| {
            let (path, [before, after]) = (self.destination(origin), sides.map(masked));
            let diff = similar::TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(&before, &after);
            let unified = diff.unified_diff().context_radius(2).missing_newline_hint(false).to_string();
            let (verb, remark) = match draft.mode {
                Mode::Private => ("create", ", which only you can read"),
                _ if draft.before.is_none() => ("create", ""),
                _ if texts[sides[0]].encoding != texts[sides[1]].encoding => ("change", ", and save it as UTF-8"),
                _ => ("change", ""),
            };
            let is_shown =
                |line: &&str| draft.mode != Mode::Private && (draft.before.is_some() || !line.starts_with("@@"));
            FileDiff {
                title: format!("{verb} {}{remark}", self.host.display(&path)),
                path: path.to_string_lossy().into_owned(),
                lines: unified.lines().filter(is_shown).map(str::to_owned).collect(),
            }
        });
        renames.chain(drafts).collect()
    }
}

impl FileDiff {
    pub fn write(&self, page: &mut Page) {
        page.gap().flow(BOLD, &self.title, 2);
        for line in &self.lines {
            let style = [('+', GREEN), ('-', RED), ('@', CYAN)]
                .iter()
                .find(|(mark, _)| line.starts_with(*mark))
                .map_or(PLAIN, |own| own.1);
            page.put(style, &line.replace('\t', "    ")).end();
        }
    }
}
