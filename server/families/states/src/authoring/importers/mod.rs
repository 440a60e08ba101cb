//! The files that a domain may have besides the given ones: those that import them and branch on their names.

mod modules;
mod outline;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use kleene_db::Snapshot;
use kleene_project::paths::{folder_of, relative};
use kleene_project::root::root_of;
use kleene_project::settings::{Config, is_excluded};
use kleene_syntax::Span;
use kleene_syntax::source_code::Language;
use kleene_syntax::wording::{and, code, count};
use kleene_syntax::words::name_parts;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use self::modules::{Modules, is_index, module_name};
use self::outline::{Import, Mention, Outline, mentions};
use crate::model::branches::{Branch, Branches, is_test};

/// `a = imported()` and `b = a.part` are followed. Further on, nearly everything depends on everything.
const MOST_ASSIGNMENTS: usize = 2;

#[derive(Serialize)]
pub(crate) struct Importer {
    file: String,
    /// Those of the given files whose names it branches on.
    imports: BTreeSet<String>,
    names: BTreeSet<String>,
    /// Those of the branches.
    lines: Vec<usize>,
}

impl Importer {
    pub(crate) fn describe(&self) -> String {
        let Importer { file, imports, names, lines } = self;
        let (branches, names) = (count(lines.len(), "branch"), and(names.iter().map(code)));
        let word = if lines.len() == 1 { "line" } else { "lines" };
        format!("{file} has {branches} on {names} of {}, at {word} {}", and(imports), and(lines))
    }
}

struct GivenFile<'a> {
    path: &'a Path,
    outline: Outline,
}

/// A name of a given file, by the index of that file.
type Origin = (usize, String);

/// The ways in which one file can spell the names of the given ones.
#[derive(Default)]
struct Spellings {
    /// Each with the part of the file in which it holds.
    plain: FxHashMap<String, Vec<(Span, Origin)>>,
    /// For `tier.of`, what `tier` is the module of.
    modules: FxHashMap<String, Vec<usize>>,
    /// Every given file that it imports, whose fields and methods it may then use.
    imported: BTreeSet<usize>,
}

/// The one with the most branches comes first. Tests are left out.
pub(crate) fn importers(snapshot: &Snapshot, files: &[PathBuf]) -> Vec<Importer> {
    let Some(root) = files.first().map(|first| root_of(snapshot, first)) else { return Vec::new() };
    let all = snapshot.walk(&root).unwrap_or_default();
    let code: Vec<&Path> = all.iter().map(PathBuf::as_path).filter(|path| Language::of(path).is_some()).collect();
    let is_given: FxHashSet<&Path> = files.iter().map(PathBuf::as_path).collect();
    let is_candidate = |path: &&Path| !is_given.contains(path) && !is_test(path, &root) && !is_excluded(snapshot, path);
    let candidates: Vec<&Path> = code.iter().copied().filter(is_candidate).collect();
    if candidates.is_empty() {
        return Vec::new();
    }

    let given: Vec<GivenFile<'_>> =
        files.iter().filter_map(|path| Some(GivenFile { path, outline: Outline::read(snapshot, path)? })).collect();
    // Parsing is dear, and a file that has none of these words cannot use a given one.
    let words = given.iter().flat_map(|file| {
        let names = file.outline.declared.iter().chain(&file.outline.members);
        names.map(String::as_str).chain([module_name(file.path)])
    });
    let Ok(sieve) = AhoCorasick::new(words) else { return Vec::new() };
    let search = Search { snapshot, given, modules: Modules::new(snapshot, &root, &code) };
    let likely =
        candidates.into_iter().filter(|path| snapshot.text(path).is_some_and(|it| sieve.is_match(it.as_str())));
    let mut found: Vec<Importer> = likely.filter_map(|path| search.importer(path)).collect();
    found.sort_by_key(|importer| std::cmp::Reverse(importer.lines.len()));
    found
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    given: Vec<GivenFile<'a>>,
    modules: Modules<'a>,
}

impl Search<'_> {
    fn importer(&self, path: &Path) -> Option<Importer> {
        let outline = Outline::read(self.snapshot, path)?;
        let spellings = Some(self.spellings(path, &outline)).filter(|it| !it.imported.is_empty())?;
        let mut by_line: BTreeMap<usize, Vec<Origin>> = BTreeMap::new();
        for Branch { line, span, quote, subject, .. } in &self.snapshot.get::<Branches>(path).all {
            let named = subject.iter().chain([quote]).flat_map(|code| mentions(code));
            for origin in named.filter_map(|mention| self.origin(&spellings, &mention, *span)) {
                by_line.entry(*line).or_default().push(origin);
            }
        }
        let name = |path: &Path| relative(path, Config::of(self.snapshot).base());
        let (imports, names) =
            by_line.values().flatten().map(|(file, it)| (name(self.given[*file].path), it.clone())).unzip();
        (!by_line.is_empty()).then(|| Importer {
            file: name(path),
            imports,
            names,
            lines: by_line.into_keys().collect(),
        })
    }

    fn spellings(&self, path: &Path, outline: &Outline) -> Spellings {
        let mut spellings = Spellings::default();
        for import in &outline.imports {
            self.follow(path, import, &mut spellings);
        }
        // The files of a Go package see each other without an import.
        for (index, file) in self.given.iter().enumerate() {
            if [path, file.path].map(Language::of) == [Some(Language::Go); 2] && folder_of(path) == folder_of(file.path)
            {
                spellings.add_all(index, file);
            }
        }
        for _ in 0..MOST_ASSIGNMENTS {
            let derived = outline.assignments.iter().filter_map(|assignment| {
                let origin = assignment.value.iter().find_map(|it| self.origin(&spellings, it, assignment.span))?;
                Some((assignment, origin))
            });
            for (assignment, origin) in derived.collect::<Vec<_>>() {
                for target in &assignment.targets {
                    spellings.plain.entry(target.clone()).or_default().push((assignment.scope, origin.clone()));
                }
            }
        }
        spellings
    }

    fn follow(&self, from: &Path, import: &Import, spellings: &mut Spellings) {
        let Some((modules, item)) = self.modules.resolve(from, import) else { return };
        for (index, file) in self.given.iter().enumerate() {
            let is_it = modules.contains(&file.path);
            // An index file hands on the names of the files below it, and those files under their own names.
            let is_below = modules.iter().any(|it| is_index(it) && file.path.starts_with(folder_of(it)));
            let is_own_name = |item: &str| name_parts(item) == name_parts(module_name(file.path));
            match (item, &import.local) {
                (Some(item), Some(local)) if is_it || (is_below && file.outline.declared.contains(item)) => {
                    spellings.add(local, (index, item.to_owned()));
                }
                (_, Some(local)) if is_it || (is_below && item.is_some_and(is_own_name)) => {
                    spellings.modules.entry(local.clone()).or_default().push(index);
                    spellings.imported.insert(index);
                }
                (_, None) if is_it => spellings.add_all(index, file),
                _ => {}
            }
        }
    }

    /// The name of a given file that a word at some place stands for.
    fn origin(&self, spellings: &Spellings, mention: &Mention, at: Span) -> Option<Origin> {
        let Mention { name, next, is_member } = mention;
        let of_module = spellings.modules.get(name).into_iter().flatten().find_map(|&index| {
            let file = &self.given[index];
            // A package of Go is a whole folder, so the name may be another file's.
            let is_its = Language::of(file.path) != Some(Language::Go)
                || next.as_ref().is_some_and(|next| file.outline.declared.contains(next));
            is_its.then(|| (index, next.as_ref().unwrap_or(name).clone()))
        });
        of_module.or_else(|| {
            if *is_member {
                // A field of one word, such as `id`, could be any type's.
                let owner = spellings.imported.iter().find(|&&index| self.given[index].outline.members.contains(name));
                return owner.filter(|_| name_parts(name).len() > 1).map(|&index| (index, name.clone()));
            }
            spellings.plain.get(name)?.iter().find(|(scope, _)| scope.contains(at)).map(|(_, origin)| origin.clone())
        })
    }
}

impl Spellings {
    fn add(&mut self, local: &str, origin: Origin) {
        self.imported.insert(origin.0);
        self.plain.entry(local.to_owned()).or_default().push((Span::new(0, u32::MAX as usize), origin));
    }

    fn add_all(&mut self, index: usize, file: &GivenFile<'_>) {
        file.outline.declared.iter().for_each(|name| self.add(name, (index, name.clone())));
    }
}

#[cfg(test)]
mod tests;
