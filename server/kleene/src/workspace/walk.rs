//! Which files a walk meets.
//!
//! The rules of `.gitignore` are the `ignore` crate's. Its walker is not used, because it shows no folder's
//! whole list, so each folder would be read again for the checks and for every root inside it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use kleene_db::{FileKind, FileSystem, Walked};
use kleene_project::paths::{child, is_skipped};
use kleene_syntax::{encoding, limits};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A home or root folder, which is walked only when someone names it.
pub(crate) fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none() || std::env::home_dir().is_some_and(|home| home.starts_with(folder))
}

/// The walk for a file's context, which nobody has asked for by name.
pub(super) fn files_of_root(disk: &dyn FileSystem, root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
    if is_too_wide(root) {
        return Walked { leaves_out: Some(Box::new(|_| true)), ..Walked::default() };
    }
    files_under(disk, root, cancelled)
}

/// The files under a folder, hidden ones included, that `.gitignore` does not rule out.
///
/// Each real folder is visited once. Links are followed last and in order, so that a folder is met
/// under its own name if it can be, and under the same name on every run.
pub(crate) fn files_under(disk: &dyn FileSystem, root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
    let mut walked = Walked::default();
    let mut rule_book = RuleBook::default();
    let mut visited: Vec<PathBuf> = Vec::new();
    let mut pending = BTreeSet::from([root.to_owned()]);
    while let Some(start) = pending.pop_first() {
        let Ok(real) = dunce::canonicalize(&start) else { continue };
        // A link to a folder above would lead out of the workspace, and back into it.
        if visited.iter().any(|seen| real.starts_with(seen))
            || visited.first().is_some_and(|root| root.starts_with(&real) || is_too_wide(&real))
        {
            continue;
        }
        let inside: Vec<PathBuf> =
            visited.iter().filter_map(|seen| Some(start.join(seen.strip_prefix(&real).ok()?))).collect();
        visited.push(real);
        let rules = rules_above(disk, &start, &mut walked.consulted);
        rule_book.0.insert(start.clone(), rules.clone());
        let mut level = vec![(rules, start)];
        while !level.is_empty() && !cancelled() {
            let visit = |(rules, folder): (Rules, PathBuf)| {
                if cancelled() { Visit::default() } else { visit(disk, &folder, rules) }
            };
            // A thread of the pool that waited here would take up other work, which may itself be waiting for this walk.
            let visits: Vec<Visit> = match rayon::current_thread_index() {
                Some(_) => level.into_iter().map(visit).collect(),
                None => level.into_par_iter().map(visit).collect(),
            };
            level = Vec::new();
            for visit in visits {
                walked.files.extend(visit.files);
                walked.consulted.extend(visit.consulted);
                level.extend(visit.folders.into_iter().filter(|(_, folder)| !inside.contains(folder)));
                pending.extend(visit.links);
                rule_book.0.extend(visit.new_rules);
            }
        }
    }
    let root = root.to_owned();
    Walked { leaves_out: Some(Box::new(move |path| rule_book.leaves_out(&root, path))), ..walked }
}

/// From the outermost file of rules to the innermost.
type Rules = Vec<Arc<Gitignore>>;

fn is_ignored(rules: &[Arc<Gitignore>], path: &Path, is_folder: bool) -> bool {
    let mut verdicts = rules.iter().rev().map(|rules| rules.matched(path, is_folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

/// The rules that a walk went by, for each folder where they differ from those of the folder above.
#[derive(Default)]
struct RuleBook(FxHashMap<PathBuf, Rules>);

impl RuleBook {
    fn leaves_out(&self, root: &Path, path: &Path) -> bool {
        let (mut step, mut rules) = (root.to_owned(), &[][..]);
        for name in path.strip_prefix(root).into_iter().flatten() {
            rules = self.0.get(&step).map_or(rules, Vec::as_slice);
            step.push(name);
            let is_last = step == path;
            if is_last && (name == ".git" || name == ".gitignore") {
                return false;
            }
            if is_skipped(name) || is_ignored(rules, &step, !is_last || path.is_dir()) {
                return true;
            }
        }
        false
    }
}

#[derive(Default)]
struct Visit {
    files: Vec<PathBuf>,
    folders: Vec<(Rules, PathBuf)>,
    /// To folders.
    links: Vec<PathBuf>,
    consulted: Vec<PathBuf>,
    /// The folder with its rules, if it has any of its own.
    new_rules: Option<(PathBuf, Rules)>,
}

fn visit(disk: &dyn FileSystem, folder: &Path, mut rules: Rules) -> Visit {
    let entries = disk.list(folder);
    let consulted = add_rules(disk, folder, &mut rules, |name| entries.iter().any(|entry| entry.name == name));
    let new_rules = (!consulted.is_empty()).then(|| (folder.to_owned(), rules.clone()));
    let mut visit = Visit { consulted, new_rules, ..Visit::default() };
    for entry in entries.iter().filter(|entry| !is_skipped(&entry.name)) {
        let path = child(folder, &entry.name);
        match entry.kind {
            _ if is_ignored(&rules, &path, entry.kind == FileKind::Folder) => {}
            FileKind::File => visit.files.push(path),
            FileKind::Folder if entry.is_link => visit.links.push(path),
            FileKind::Folder => visit.folders.push((rules.clone(), path)),
        }
    }
    visit
}

/// A `.gitignore` counts without a repository too, but not from above the root of the workspace.
fn rules_above(disk: &dyn FileSystem, start: &Path, consulted: &mut Vec<PathBuf>) -> Rules {
    let mut exists = |path: PathBuf| disk.exists(consulted.push_mut(path)).is_some();
    let mut nearest =
        |markers: &[&str]| start.ancestors().find(|it| markers.iter().any(|marker| exists(it.join(marker))));
    let top =
        nearest(&[".git", ".kleene.yaml"]).filter(|top| *top != start).map(|top| nearest(&[".git"]).unwrap_or(top));
    let above: Vec<&Path> =
        start.ancestors().skip(1).take_while(|folder| top.is_some_and(|top| folder.starts_with(top))).collect();
    let mut rules = Rules::new();
    for folder in above.into_iter().rev() {
        let has = |name: &str| disk.exists(consulted.push_mut(folder.join(name))).is_some();
        let read = add_rules(disk, folder, &mut rules, has);
        consulted.extend(read);
    }
    rules
}

/// Gives the files of rules that it looked for.
fn add_rules(
    disk: &dyn FileSystem,
    folder: &Path,
    rules: &mut Rules,
    mut has: impl FnMut(&str) -> bool,
) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if has(".git") {
        rules.clear();
        files.push(folder.join(".git").join("info").join("exclude"));
    }
    if has(".gitignore") {
        files.push(folder.join(".gitignore"));
    }
    for file in &files {
        let Ok(bytes) = disk.read(file, limits::FILE_BYTES) else { continue };
        let text = encoding::decode(bytes).map_or_else(|fault| fault.lossy, |(text, _)| text);
        let mut builder = GitignoreBuilder::new(folder);
        // Git skips a line that it cannot read, too.
        text.lines().for_each(|line| _ = builder.add_line(None, line));
        rules.extend(builder.build().ok().filter(|built| !built.is_empty()).map(Arc::new));
    }
    files
}

#[cfg(test)]
mod tests {
    use std::fs;

    use kleene_db::{Database, Effort};

    use super::*;
    use crate::workspace::Disk;

    #[test]
    fn only_a_path_that_a_walk_would_meet_or_go_by_is_depended_on() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let write = |name: &str, text: &str| {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        };
        write(".gitignore", "*.log\ndist/\n.gitignore");
        write("src/.gitignore", "!kept.log");
        write("docs/saved.md", "");
        let database = Database::new(Arc::new(Disk), ());
        database.snapshot(Effort::Full).walk(root);

        let depended_on = ["docs/.gitignore", "new.md", "src/kept.log"];
        let others = ["a.log", "src/a.log", "dist/a.md", "dist/.gitignore", "node_modules/a.md", "docs/saved.md"];
        depended_on.iter().chain(&others).for_each(|name| write(name, ""));
        let names = depended_on.iter().chain(&others).chain(&["dist", "came-and-went.tmp"]);
        let mut changed: BTreeSet<PathBuf> = names.map(|name| root.join(name)).collect();
        database.retain_depended_on(&mut changed);
        assert_eq!(Vec::from_iter(changed), depended_on.map(|name| root.join(name)));
    }

    #[test]
    fn a_walk_is_redone_when_any_of_its_rules_change() {
        for rules in [".gitignore", ".git/info/exclude", "plugin/.gitignore", "plugin/docs/.gitignore"] {
            let folder = tempfile::tempdir().unwrap();
            let (root, rules) = (folder.path().join("plugin"), folder.path().join(rules));
            let draft = root.join("docs").join("draft.md");
            [folder.path().join(".git/info"), root.join("docs")].iter().for_each(|it| fs::create_dir_all(it).unwrap());
            fs::write(&draft, "").unwrap();
            let mut database = Database::new(Arc::new(Disk), ());
            let is_met = |database: &Database| database.snapshot(Effort::Full).walk(&root).unwrap().contains(&draft);
            assert!(is_met(&database));
            for (text, expected) in [("draft.md", false), ("other.md", true)] {
                fs::write(&rules, text).unwrap();
                database.disk_changed(std::slice::from_ref(&rules));
                assert_eq!(is_met(&database), expected, "{text} in {rules:?}");
                assert!(database.depends_on_content(&rules));
            }
        }
    }
}
