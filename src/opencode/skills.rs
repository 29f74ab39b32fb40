//! Skills: which files count, what each is called, and which of two wins.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::loader::Loader;
use super::markdown::{Markdown, walk};
use super::schema::Shape;
use super::{Cause, Effect, FileKind, Scope, Setup, Version};
use crate::host::{Entry, Host, path};
use crate::source::{FileId, Node, Span, Text};

pub const SKILL_FILE: &str = "SKILL.md";
/// How many folders 2.x descends below a root.
const V2_DEPTH: usize = 6;

#[derive(Default)]
pub struct Skills {
    /// Every skill file that was read and not dropped for a problem.
    pub found: Vec<Skill>,
    /// Files in skill folders that look like skills, and are not read.
    pub strays: Vec<(PathBuf, Stray)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stray {
    /// It is not called exactly `SKILL.md`.
    Misnamed,
    /// It lies directly in the skills folder, which only 2.x reads.
    Flat,
}

pub struct Skill {
    /// What rules and prompts must call it.
    pub id: Text,
    pub file: FileId,
    /// Its folder's name, or a flat file's name without `.md`.
    pub folder: Text,
    pub name: Option<Node>,
    pub description: Option<Node>,
    pub standing: Standing,
    /// Whether a problem with its front matter is recorded already.
    pub damaged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Listed,
    /// 1.x drops a skill without a `name`.
    Nameless,
    /// The skill in this file has the same identifier.
    Replaced(FileId),
    /// A 2.x policy denies it.
    Denied(Span),
}

impl Skills {
    pub fn listed(&self) -> impl Iterator<Item = &Skill> {
        self.found.iter().filter(|skill| skill.standing == Standing::Listed)
    }
}

/// A folder that is searched for skills.
pub(super) struct Root {
    pub folder: PathBuf,
    pub scope: Scope,
    /// Whether it is under `.claude` or `.agents`.
    pub shared: bool,
}

impl Root {
    /// The skills folder below `.claude` or `.agents`.
    pub fn shared(setup: &Setup, above: &Path, tool: &str) -> Self {
        let scope = if above == setup.places.home { Scope::Global } else { Scope::Project };
        Self { folder: above.join(tool).join("skills"), scope, shared: true }
    }
}

/// The folders of other tools that hold skills for opencode too.
pub(super) fn shared_folders(host: &Host) -> &'static [&'static str] {
    let without_claude = host.flag("OPENCODE_DISABLE_CLAUDE_CODE") || host.flag("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS");
    if without_claude { &[".agents"] } else { &[".claude", ".agents"] }
}

fn search(host: &Host, version: Version, root: &Root, strays: &mut Vec<(PathBuf, Stray)>) -> Vec<PathBuf> {
    let hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    let enter = |depth: usize, entries: &[Entry], inner: &Entry| match version {
        Version::V1 => root.shared || !hidden(&inner.name),
        Version::V2 => {
            let vendored = ["node_modules", "venv", "__pycache__"].iter().any(|name| inner.name == *name);
            depth < V2_DEPTH
                && !hidden(&inner.name)
                && !vendored
                && entries.iter().all(|entry| entry.name != SKILL_FILE)
        }
    };
    let folder = if version == Version::V2 && root.shared { host.real_path(&root.folder) } else { root.folder.clone() };
    let (mut skills, others): (Vec<_>, Vec<_>) =
        walk(host, &folder, &enter).into_iter().partition(|file| path::name(file) == SKILL_FILE);
    let homes: HashSet<PathBuf> = if others.is_empty() {
        HashSet::default()
    } else {
        skills.iter().filter_map(|file| file.parent().map(Path::to_owned)).collect()
    };
    for file in others.into_iter().filter(|file| !file.ancestors().any(|above| homes.contains(above))) {
        let name = path::name(&file);
        if file.parent() != Some(&folder) {
            let misnamed = name.eq_ignore_ascii_case(SKILL_FILE) || name.eq_ignore_ascii_case("SKILLS.md");
            strays.extend(misnamed.then_some((file, Stray::Misnamed)));
        } else if version == Version::V1 {
            strays.push((file, Stray::Flat));
        } else if name.ends_with(".md") && !name.starts_with('.') {
            skills.push(file);
        }
    }
    skills.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    skills
}

impl Loader<'_> {
    /// Searches `shared`, then each config folder, then the `configured` paths.
    pub fn find_skills(&mut self, shared: Vec<Root>, configured: &[Node]) {
        let setup = &*self.setup;
        let mut roots = if setup.is_fragment { Vec::new() } else { shared };
        for (folder, scope) in setup.folders() {
            roots.extend(["skill", "skills"].map(|name| Root { folder: folder.join(name), scope, shared: false }));
        }
        let mut missing = Vec::new();
        for entry in configured.iter().filter(|entry| !setup.is_fragment && !setup.sources.is_uncertain(entry.span)) {
            let Some(text) = entry.as_str().filter(|text| !is_url(text)) else { continue };
            let folder = setup.host.expand(&setup.host.cwd, text);
            if setup.host.is_folder(&folder) {
                roots.push(Root { folder, scope: setup.scope(entry.span.file), shared: false });
            } else if setup.host.knows(&folder) {
                missing.push((entry.span, folder));
            }
        }
        let (mut files, mut strays, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        for root in roots.iter().filter(|root| (self.wanted)(&root.folder, FileKind::Skill)) {
            let found = search(&setup.host, setup.version, root, &mut strays);
            files.extend(
                found
                    .into_iter()
                    .filter(|file| seen.insert(file.as_os_str().to_owned()))
                    .map(|file| (file, root.scope)),
            );
        }
        strays.dedup();
        self.setup.skills.strays = strays;
        for (span, folder) in missing {
            self.problem(span, Cause::FolderMissing(folder), Effect::Ignored);
        }
        self.read_skills(files);
    }

    pub fn read_skills(&mut self, files: Vec<(PathBuf, Scope)>) {
        let mut holders: HashMap<Text, usize> = HashMap::default();
        for (_, markdown) in self.read_markdown(files, FileKind::Skill) {
            let Some(skill) = markdown.and_then(|markdown| self.skill(&markdown)) else { continue };
            let found = &mut self.setup.skills.found;
            if skill.standing == Standing::Listed
                && let Some(earlier) = holders.insert(skill.id.clone(), found.len())
            {
                found[earlier].standing = Standing::Replaced(skill.file);
            }
            found.push(skill);
        }
    }

    fn skill(&mut self, markdown: &Markdown) -> Option<Skill> {
        let file = markdown.file;
        let [name, description] = ["name", "description"].map(|key| markdown.keys.get(key).cloned());
        if let Some(wrong) = [&name, &description].into_iter().flatten().find(|value| value.as_str().is_none()) {
            let text = Shape::root(Version::V1).at(&["agent", "*", "description"]);
            self.problem(wrong.span, Cause::Mismatch(text), Effect::FileSkipped);
            return None;
        }
        let location = self.setup.sources.path(file)?;
        let folder: Text = match path::name(location) {
            own if own.eq_ignore_ascii_case(SKILL_FILE) => {
                location.parent()?.file_name()?.to_string_lossy().as_ref().into()
            }
            _ => location.file_stem()?.to_string_lossy().as_ref().into(),
        };
        let id = if self.setup.version == Version::V1 {
            name.as_ref().and_then(Node::as_str).map(Text::from)
        } else {
            Some(folder.clone())
        };
        let standing = match &id {
            None => Standing::Nameless,
            Some(id) => self
                .setup
                .denying_policy("skill.use", id)
                .map_or(Standing::Listed, |policy| Standing::Denied(policy.span)),
        };
        Some(Skill {
            id: id.unwrap_or_else(|| folder.clone()),
            file,
            folder,
            name,
            description,
            standing,
            damaged: markdown.damaged,
        })
    }
}

pub fn is_url(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}
