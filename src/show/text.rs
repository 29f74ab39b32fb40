//! The effective setup for a terminal.

use super::{Named, Setting, Shown};
use crate::source::json;
use crate::terminal::{DIM, GREEN, PLAIN, Page, RED, YELLOW, column_width};

/// Characters of a long text, such as a prompt, that are shown unless it is asked for by its key.
const LONGEST: usize = 70;

fn assignment(setting: &Setting, key_from: usize, clip: bool) -> String {
    let mut value = json::inline(&setting.value);
    if let Some((cut, _)) = value.char_indices().nth(LONGEST).filter(|_| clip && setting.value.is_string()) {
        value.replace_range(cut.., "...");
    }
    let plain = |key: &&String| key.chars().all(|character| character.is_alphanumeric() || "_-$".contains(character));
    let keys: Vec<_> =
        setting.key[key_from..].iter().map(|key| if plain(&key) { key.clone() } else { json::quoted(key) }).collect();
    format!("{} = {value}", keys.join("."))
}

fn list(page: &mut Page, title: &str, entries: &[Named]) {
    let width = column_width(entries.iter().map(|entry| &entry.name));
    for (index, entry) in entries.iter().enumerate() {
        if index == 0 {
            page.heading(title);
        }
        page.put(PLAIN, "  ").cell(PLAIN, &entry.name, width - 2).put(PLAIN, "  ");
        if let Some(mode) = entry.mode {
            page.cell(PLAIN, mode.word(), 10);
        }
        page.put(DIM, &entry.written.place).end();
    }
}

pub fn write(shown: &Shown, key: Option<&str>, page: &mut Page) {
    page.line(&shown.assumption);
    if !shown.starts {
        page.flow(RED, "opencode will not start, so nothing below takes effect. `ocdoctor check` says why.", 0);
    }
    if key.is_none() || shown.files.iter().any(|file| !file.used) {
        page.heading(if shown.files.is_empty() { "No config file" } else { "Files, lowest priority first" });
        let width = column_width(shown.files.iter().map(|file| &file.name));
        for file in &shown.files {
            let scope = ["global", "environment", "project", "managed"][file.scope as usize];
            page.put(PLAIN, "  ").cell(PLAIN, &file.name, width - 2).put(PLAIN, "  ").put(DIM, scope);
            page.put(RED, if file.used { "" } else { "  cannot be used" }).end();
        }
    }
    if !shown.values.is_empty() {
        page.heading("Config");
    }
    let lines: Vec<_> = shown.values.iter().map(|setting| assignment(setting, 0, key.is_none())).collect();
    let width = column_width(&lines);
    for (setting, line) in shown.values.iter().zip(&lines) {
        page.put(PLAIN, "  ").cell(PLAIN, line, width - 2).put(PLAIN, "  ").put(DIM, &setting.written.place).end();
        for lost in setting.overrides.iter().rev() {
            let old = assignment(lost, lost.key.len().min(setting.key.len()) - 1, true);
            page.put(YELLOW, "    overrides ").put(PLAIN, &old).put(PLAIN, "  ").put(DIM, &lost.written.place).end();
        }
    }
    list(page, "Skills", &shown.skills);
    list(page, "Agents", &shown.agents);
    list(page, "Commands", &shown.commands);
    if !shown.models.is_empty() {
        page.heading("Models");
    }
    let width = column_width(shown.models.iter().map(|model| &model.id));
    for model in &shown.models {
        let (style, word) = model
            .listed
            .map_or((DIM, "unknown"), |listed| if listed { (GREEN, "listed") } else { (RED, "not listed") });
        page.put(PLAIN, "  ").cell(PLAIN, &model.id, width - 2).put(PLAIN, "  ").put(style, word);
        page.flow(PLAIN, &model.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default(), 4);
    }
    let is_empty = [&shown.skills, &shown.agents, &shown.commands].iter().all(|list| list.is_empty());
    if let Some(key) = key.filter(|_| is_empty && shown.values.is_empty() && shown.models.is_empty()) {
        page.gap().line(&format!("Nothing is set at `{key}`. `ocdoctor show` lists what is."));
    }
}
