//! From an import to the files that it names.
//!
//! Aliases and search paths are set in many kinds of configuration, which is not read. An import that is not relative
//! is taken for the nearest file whose path ends like it.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::paths::{file_name, folder_of, normalize};
use kleene_syntax::pattern;
use kleene_syntax::source_code::Language;
use rustc_hash::FxHashMap;

use super::outline::Import;

pub(super) struct Modules<'a> {
    snapshot: &'a Snapshot,
    root: &'a Path,
    /// By the last part of their module's path.
    by_name: FxHashMap<&'a str, Vec<&'a Path>>,
}

/// Whether a file stands for its folder.
pub(super) fn is_index(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| ["index", "__init__", "mod", "lib"].iter().any(|index| stem == *index))
}

pub(super) fn module_name(file: &Path) -> &str {
    let stem = file.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    if stands_for_folder(file) { file_name(folder_of(file)) } else { stem }
}

fn stands_for_folder(file: &Path) -> bool {
    let is_library = file.file_stem().is_some_and(|stem| stem == "lib") && Language::of(file) != Some(Language::Rust);
    (is_index(file) && !is_library) || Language::of(file) == Some(Language::Go)
}

fn module_path(file: &Path) -> PathBuf {
    if stands_for_folder(file) { folder_of(file).to_owned() } else { file.with_extension("") }
}

/// JavaScript and TypeScript import each other.
fn kin(file: &Path) -> Option<Language> {
    Language::of(file)
        .map(|it| if matches!(it, Language::TypeScript | Language::Tsx) { Language::JavaScript } else { it })
}

impl<'a> Modules<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, root: &'a Path, files: &[&'a Path]) -> Modules<'a> {
        let mut by_name: FxHashMap<&str, Vec<&Path>> = FxHashMap::default();
        files.iter().for_each(|&file| by_name.entry(module_name(file)).or_default().push(file));
        Modules { snapshot, root, by_name }
    }

    /// The files of the module, and the name that is taken from it, if one is.
    pub(super) fn resolve<'i>(&self, from: &Path, import: &'i Import) -> Option<(Vec<&'a Path>, Option<&'i str>)> {
        let item = import.item.as_deref();
        match kin(from)? {
            Language::Go => Some((self.package(from, &import.path.join("/")), item)),
            Language::JavaScript => Some((self.script(from, &import.path), item)),
            // Their imports do not show where the module ends and its item starts.
            _ => (1..=import.path.len()).rev().find_map(|end| {
                let files = self.dotted(from, &import.path[..end]);
                (!files.is_empty()).then(|| (files, import.path.get(end).map(String::as_str)))
            }),
        }
    }

    fn script(&self, from: &Path, parts: &[String]) -> Vec<&'a Path> {
        let written = parts.join("/");
        let written = pattern!(r"(/index)?(\.[cm]?[jt]sx?)?$").replace(&written, "");
        if written.starts_with('.') {
            return self.at(from, &folder_of(from).join(&*written));
        }
        // As in `@/billing/tier`, `@billing/tier` and `@app/billing/tier`.
        let Some(aliased) = written.strip_prefix(['@', '~', '#', '$']) else {
            return self.ending(from, &written, false);
        };
        let found = self.ending(from, aliased.trim_start_matches('/'), true);
        if found.is_empty() { self.ending(from, aliased.split_once('/').unwrap_or_default().1, true) } else { found }
    }

    /// A path of Python or Rust. Python's leading dots are parts of their own.
    fn dotted(&self, from: &Path, parts: &[String]) -> Vec<&'a Path> {
        let steps = parts.iter().take_while(|part| [".", "self", "super", "crate"].contains(&part.as_str())).count();
        let rest = parts[steps..].join("/");
        let ups = parts[..steps].iter().filter(|part| [".", "super"].contains(&part.as_str())).count();
        let own = if kin(from) == Some(Language::Python) { from.to_owned() } else { module_path(from) };
        let own = if from.ends_with("main.rs") { folder_of(from).to_owned() } else { own };
        let below = |base: Option<&Path>| base.map(|base| self.at(from, &base.join(&rest))).unwrap_or_default();
        match parts[0].as_str() {
            "crate" => below(from.ancestors().find(|folder| folder.ends_with("src")).or(from.parent())),
            _ if steps > 0 => below(own.ancestors().nth(ups)),
            _ if kin(from) == Some(Language::Python) => self.ending(from, &rest, false),
            name => Some(below(Some(&own)))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| self.in_crate(from, name, &parts[1..])),
        }
    }

    /// A crate's folder has its name, or the end of it: `billing` for `acme_billing`.
    fn in_crate(&self, from: &Path, name: &str, rest: &[String]) -> Vec<&'a Path> {
        let is_named = |library: &&&Path| {
            let folder = file_name(folder_of(folder_of(library))).replace('-', "_");
            library.ends_with("lib.rs") && (name == folder || name.ends_with(&format!("_{folder}")))
        };
        let library = self.by_name.get("src").into_iter().flatten().find(is_named);
        library.map(|library| self.at(from, &folder_of(library).join(rest.join("/")))).unwrap_or_default()
    }

    fn package(&self, from: &Path, written: &str) -> Vec<&'a Path> {
        let mut folders = from.ancestors().skip(1).take_while(|folder| folder.starts_with(self.root));
        let module = folders.find_map(|folder| Some((folder, self.snapshot.text(&folder.join("go.mod"))?)));
        let inside = module.as_ref().and_then(|(folder, text)| {
            let name = pattern!(r"(?m)^module\s+(\S+)").captures(text)?.get(1)?.as_str();
            Some(folder.join(Path::new(written).strip_prefix(name).ok()?))
        });
        match inside {
            Some(folder) => self.at(from, &folder),
            None => self
                .named(from, file_name(Path::new(written)))
                .filter(|file| {
                    let folder = folder_of(file).strip_prefix(self.root);
                    module.is_none() && written.contains('/') && folder.is_ok_and(|it| Path::new(written).ends_with(it))
                })
                .collect(),
        }
    }

    fn named(&self, from: &Path, name: &str) -> impl Iterator<Item = &'a Path> {
        let kin_of_importer = kin(from);
        self.by_name.get(name).into_iter().flatten().copied().filter(move |file| kin(file) == kin_of_importer)
    }

    fn at(&self, from: &Path, module: &Path) -> Vec<&'a Path> {
        let module = normalize(module);
        self.named(from, file_name(&module)).filter(|file| module_path(file) == module).collect()
    }

    /// One bare word is more likely a library than a file far away, unless it `is_own` for sure.
    fn ending(&self, from: &Path, written: &str, is_own: bool) -> Vec<&'a Path> {
        let fits = |file: &&Path| {
            let module = module_path(file);
            module.ends_with(written) && (is_own || written.contains('/') || from.starts_with(folder_of(&module)))
        };
        let nearness = |file: &&Path| file.components().zip(from.components()).take_while(|(a, b)| a == b).count();
        self.named(from, file_name(Path::new(written))).filter(fits).max_by_key(nearness).into_iter().collect()
    }
}
