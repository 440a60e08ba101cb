//! Files and plugins that repeat others: identical copies, older ones, and translations.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::pattern;
use rustc_hash::FxHashMap;

use super::finders::{self, Finder, Miss};
use super::kept::kept_folder;
use super::links::Plugins;
use crate::hosts::{Host, Kind, Route};
use crate::manifests::PluginFolder;
use crate::paths::{file_name, folder_of, relative};
use crate::plugin::{SKILL_FILE, skill_files_under};
use crate::root::root_of_folder;

/// How many namesakes of a skill are read in search of its original.
const MOST_COMPARED: usize = 8;

/// The plugin of the same name that makes this one an older copy.
pub(super) fn original_of_plugin(snapshot: &Snapshot, root: &Path, plugin: &PluginFolder) -> Option<PathBuf> {
    let originals = snapshot.get::<Originals>(root);
    originals.0.get(plugin.name()?).filter(|original| supersedes(snapshot, original, &plugin.folder)).cloned()
}

pub(super) fn is_translated(snapshot: &Snapshot, collection: &Path) -> bool {
    snapshot.get::<Translated>(collection).0
}

/// For each name, the plugin of a root that has the best claim to it.
#[derive(PartialEq)]
struct Originals(FxHashMap<String, PathBuf>);

impl Query for Originals {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> Originals {
        let folders = snapshot.get::<Plugins>(root);
        let mut plugins: Vec<_> = folders.0.iter().filter_map(|folder| PluginFolder::at(snapshot, folder)).collect();
        plugins.sort_by_cached_key(|plugin| std::cmp::Reverse(claim_of(plugin)));
        Originals(plugins.iter().filter_map(|it| Some((it.name()?.to_owned(), it.folder.clone()))).collect())
    }
}

/// The lower, the better: listed by an outer marketplace, and near the top.
fn claim_of(plugin: &PluginFolder) -> (usize, usize) {
    (plugin.listed_by.as_deref().map_or(usize::MAX, depth), depth(&plugin.folder))
}

fn depth(path: &Path) -> usize {
    path.components().count()
}

/// A plugin inside its namesake is what that one is packaged as, and no copy.
fn supersedes(snapshot: &Snapshot, original: &Path, folder: &Path) -> bool {
    let claim = |folder: &Path| claim_of(&PluginFolder::at(snapshot, folder).unwrap_or_default());
    claim(original) < claim(folder) && !folder.starts_with(original)
}

/// The skills of a root by the names of their folders, each list with the likeliest original first.
struct Namesakes(FxHashMap<String, Vec<PathBuf>>);

impl Query for Namesakes {
    fn compute(snapshot: &Snapshot, root: &Path) -> Namesakes {
        let mut by_name: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
        for skill in skill_files_under(snapshot, root).iter() {
            by_name.entry(file_name(folder_of(skill)).to_owned()).or_default().push(skill.clone());
        }
        for skills in by_name.values_mut().filter(|skills| skills.len() > 1) {
            skills.sort_by_cached_key(|skill| {
                let is_link = snapshot.real_path_in(root, skill) != *skill;
                let is_kept = kept_folder(snapshot, folder_of(folder_of(skill))).is_some();
                (is_link, is_kept, !is_loaded(snapshot, skill), relative(skill, root).starts_with('.'), depth(skill))
            });
        }
        Namesakes(by_name)
    }
}

fn is_loaded(snapshot: &Snapshot, skill: &Path) -> bool {
    finders::by_own_path(snapshot, skill, Kind::Skill).iter().any(|it| it.miss.is_none())
}

pub(super) fn better_namesakes(snapshot: &Snapshot, skill: &Path) -> Vec<PathBuf> {
    let all = snapshot.get::<Namesakes>(&root_of_folder(snapshot, folder_of(skill)));
    let namesakes = all.0.get(file_name(folder_of(skill))).into_iter().flatten();
    namesakes.take_while(|other| *other != skill).take(MOST_COMPARED).cloned().collect()
}

pub(super) fn original_of(snapshot: &Snapshot, skill: &Path) -> Option<PathBuf> {
    // Of its versions of a skill, a plugin ships the one that it loads.
    let is_shipped_instead = |other: &Path| {
        let plugins = PluginFolder::around(snapshot, folder_of(skill));
        plugins.iter().any(|it| it.folder != root_of_folder(snapshot, &it.folder) && it.loads(Kind::Skill, other))
    };
    // In the folder and the form of some other tool, it is the source from which the hosts' version is made.
    let is_made_from_it = |other: &Path| {
        let is_described =
            || snapshot.front_matter(skill).is_some_and(|it| it.yaml.root().get("description").is_some());
        relative(skill, &root_of_folder(snapshot, folder_of(skill))).starts_with('.')
            && !(file_name(skill) == SKILL_FILE && is_described())
            && is_loaded(snapshot, other)
    };
    better_namesakes(snapshot, skill)
        .into_iter()
        .find(|other| have_one_text(snapshot, skill, other) || is_shipped_instead(other) || is_made_from_it(other))
}

/// The same file, or another version of it, in the place where a host looks, so that it does not miss this one.
pub(super) fn twin_in_place(snapshot: &Snapshot, path: &Path, finder: &Finder) -> Option<PathBuf> {
    let twin = match finder.reader.kind {
        // Without a folder it has the form of a command, which Claude Code loads as a skill.
        Kind::Skill if finder.miss == Some(Miss::Flat) && finder.reader.host == Host::ClaudeCode => {
            folder_of(&finder.folder).join(Kind::Command.plural()).join(file_name(path))
        }
        Kind::Skill => finder.folder.join(file_name(folder_of(path))).join(SKILL_FILE),
        Kind::Agent | Kind::Command => finder.folder.join(file_name(path)),
    };
    let name_in = |file: &Path| Some(snapshot.front_matter(file)?.yaml.root().get("name")?.text()?.to_owned());
    let have_one_name = || name_in(path).is_some_and(|name| name_in(&twin) == Some(name));
    let is_twin =
        || have_one_text(snapshot, path, &twin) || have_one_name() || is_linked_elsewhere(snapshot, &twin, path);
    (twin != path && is_twin()).then_some(twin)
}

/// Whether a link, or one in place of its folder, leads to a file by the absolute path that it has in another checkout.
fn is_linked_elsewhere(snapshot: &Snapshot, link: &Path, file: &Path) -> bool {
    let root = root_of_folder(snapshot, folder_of(file));
    [(link, file), (folder_of(link), folder_of(file))].into_iter().any(|(link, target)| {
        snapshot.link_target(link).is_some_and(|it| it.is_absolute() && it.ends_with(relative(target, &root)))
    })
}

/// For a file of a project inside the repository, the same text in the same place of the repository's own.
pub(super) fn twin_at_root(snapshot: &Snapshot, path: &Path, finder: &Finder) -> Option<PathBuf> {
    let root = root_of_folder(snapshot, folder_of(path));
    (finder.reader.route == Route::Project && finder.base != root && finder.base.starts_with(&root)).then_some(())?;
    let twin = root.join(path.strip_prefix(&finder.base).ok()?);
    let is_apart = snapshot.real_path_in(&root, &twin) != *path;
    (is_apart && have_one_text(snapshot, path, &twin)).then_some(twin)
}

fn have_one_text(snapshot: &Snapshot, one: &Path, other: &Path) -> bool {
    snapshot.text(other).is_some_and(|other| snapshot.text(one).is_some_and(|one| one.as_str() == other.as_str()))
}

/// Whether a collection lies under a language's code, and mostly repeats skills that lie higher up.
#[derive(PartialEq)]
struct Translated(bool);

impl Query for Translated {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, collection: &Path) -> Translated {
        let way = relative(collection, &root_of_folder(snapshot, collection));
        let is_language = |step: &str| step.len() <= 7 && pattern!("^[a-z]{2}([-_][a-z]{2,4})?$").is_match(step);
        if !way.split('/').any(is_language) {
            return Translated(false);
        }
        let entries = snapshot.list(collection);
        let skills: Vec<PathBuf> = entries.iter().map(|entry| collection.join(&entry.name).join(SKILL_FILE)).collect();
        let repeats = |skill: &&PathBuf| better_namesakes(snapshot, skill).iter().any(|it| depth(it) < depth(skill));
        Translated(2 * skills.iter().filter(repeats).count() > skills.len())
    }
}
