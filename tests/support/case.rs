//! A recorded case of `fixtures/`, laid out on a bench.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use ocdoctor::host::{Host, Overlay, path};
use ocdoctor::opencode::Version;
use serde_json::Value;

use super::Bench;

pub struct Case {
    pub name: String,
    pub json: Value,
}

impl Case {
    /// The cases in these folders of `fixtures/`, or else in the folders that `OCDOCTOR_CASES` lists.
    pub fn all(folders: &[&str]) -> Vec<Self> {
        let own =
            || folders.iter().map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)).collect();
        let folders: Vec<PathBuf> =
            std::env::var_os("OCDOCTOR_CASES").map_or_else(own, |list| std::env::split_paths(&list).collect());
        let mut files: Vec<_> = folders
            .iter()
            .flat_map(|folder| fs::read_dir(folder).unwrap())
            .map(|entry| entry.unwrap().path())
            .collect();
        files.sort();
        let load = |file: &PathBuf| Self {
            name: file.file_stem().unwrap().to_string_lossy().into_owned(),
            json: serde_json::from_slice(&fs::read(file).unwrap()).unwrap(),
        };
        files.iter().map(load).collect()
    }

    /// The key of a version's record.
    pub fn release(version: Version) -> String {
        version.recorded().map(|part| part.to_string()).join(".")
    }

    pub fn recorded(&self, version: Version) -> &Value {
        &self.json["recorded"][Self::release(version)]
    }

    /// Whether the case's `expect` holds for a version.
    pub fn expects(&self, version: Version) -> bool {
        self.json["expect"]["versions"].as_array().is_some_and(|versions| versions.contains(&u8::from(version).into()))
    }

    pub fn lay_out(&self) -> Bench {
        let mut bench = Bench::bare();
        let root = bench.root.clone();
        let expand = |text: &Value| text.as_str().unwrap().replace("<root>", &path::slashed(&root));
        bench.cwd = root.join(self.json["cwd"].as_str().unwrap_or("project"));
        fs::create_dir_all(&bench.cwd).unwrap();
        for top in self.json["git"].as_array().unwrap_or(&vec!["project".into()]) {
            bench.make_repository(&root.join(top.as_str().unwrap()));
        }
        for (name, value) in self.json["env"].as_object().into_iter().flatten() {
            bench.set(name, expand(value));
        }
        for (name, content) in self.json["files"].as_object().into_iter().flatten() {
            let file = root.join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            match content {
                Value::Null => fs::create_dir_all(file),
                Value::String(_) => fs::write(file, expand(content)),
                #[cfg(unix)]
                _ if content["symlink"].is_string() => std::os::unix::fs::symlink(expand(&content["symlink"]), file),
                _ => fs::write(
                    file,
                    base64::prelude::BASE64_STANDARD.decode(content["base64"].as_str().unwrap()).unwrap(),
                ),
            }
            .unwrap();
        }
        bench
    }

    /// The bench's machine, on which the case's `etc/` stands for `/etc`.
    pub fn host(bench: &Bench) -> Host {
        let mut overlay = Overlay::default();
        for entry in fs::read_dir(bench.root.join("etc/opencode")).into_iter().flatten().flatten() {
            overlay.write(Path::new("/etc/opencode").join(entry.file_name()), fs::read(entry.path()).unwrap());
        }
        bench.host().with_overlay(overlay)
    }

    /// An answer with the bench's root written as in the records.
    pub fn portable(bench: &Bench, answer: &impl serde::Serialize) -> Value {
        let root = path::slashed(&bench.root);
        let text = serde_json::to_string(answer).unwrap().replace("\"/etc/opencode", "\"<root>/etc/opencode");
        serde_json::from_str(&text.replace(&root, "<root>").replace(&root[1..], "<root-without-slash>")).unwrap()
    }
}
