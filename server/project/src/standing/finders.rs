//! The hosts that find a file, and those that were plainly meant to and do not.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;

use super::links;
use crate::hosts::folders::{OTHER_MANIFESTS, OtherManifest, SCANS, Scan, is_home};
use crate::hosts::{Host, Kind, Reader, Route};
use crate::manifests::{PluginFolder, has_entry};
use crate::paths::{ancestors, child, file_name, folder_of, folders_up_to, is_within, normalize};
use crate::plugin::{MANIFEST_FOLDER, SKILL_FILE};
use crate::root::root_of;

#[derive(Clone, Debug, PartialEq)]
pub struct Finder {
    pub reader: Reader,
    /// The project or the plugin in which it looks.
    pub base: PathBuf,
    /// The folder that it reads there, such as `.claude/skills`.
    pub folder: PathBuf,
    /// Whether the folder or the manifest is its own.
    pub is_owner: bool,
    pub miss: Option<Miss>,
}

/// Why a host passes over a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It lies in a subfolder, and the host looks in none.
    Nested,
    /// It is set aside, as under a name that starts with a dot.
    Hidden,
    LinkedFile,
    /// It is `tidy.md`, and not `tidy/SKILL.md`.
    Flat,
    /// It is `skill.md`, which is found only where letter case does not count.
    Miscased,
    /// It is in the host's own folder, but not in the one for its kind.
    Astray,
}

pub(super) fn of(snapshot: &Snapshot, path: &Path, kind: Kind) -> Vec<Finder> {
    let mut finders = by_own_path(snapshot, path, kind);
    let linked = links::aliases(snapshot, path).into_iter().flat_map(|alias| by_own_path(snapshot, &alias, kind));
    finders.extend(linked.filter(|finder| finder.miss.is_none()));
    // One way to it is enough. A plugin that ships it shows that it was not meant for the folder around it.
    let is_link = finders.iter().any(|finder| finder.miss == Some(Miss::LinkedFile));
    let target = is_link.then(|| by_own_path(snapshot, &snapshot.real_path_in(&root_of(snapshot, path), path), kind));
    let ways = finders.iter().chain(target.iter().flatten());
    let found: Vec<Host> = ways.filter(|it| it.miss.is_none()).map(|it| it.reader.host).collect();
    finders.retain(|finder| finder.miss.is_none() || !found.contains(&finder.reader.host));
    finders.sort_by_key(|finder| finder.reader.host);
    finders.dedup();
    finders.shrink_to_fit();
    finders
}

/// What a host would find of a skill if its whole collection were put where that host looks.
pub(super) fn in_installed_collection(snapshot: &Snapshot, path: &Path, host: Host) -> Option<Finder> {
    let root = root_of(snapshot, path);
    let folder =
        path.ancestors().skip(2).take_while(|it| it.starts_with(&root)).find(|it| file_name(it) == "skills")?;
    let scan = SCANS.iter().find(|scan| scan.host == host && scan.kind == Kind::Skill)?;
    let miss = miss_of(snapshot, scan, folder, path);
    Some(Finder {
        reader: scan.reader(),
        base: folder_of(folder).to_owned(),
        folder: folder.to_owned(),
        is_owner: false,
        miss,
    })
}

pub(super) fn by_own_path(snapshot: &Snapshot, path: &Path, kind: Kind) -> Vec<Finder> {
    let mut finders = in_project(snapshot, path, kind);
    finders.extend(in_plugins(snapshot, path, kind));
    // No text suits both hosts, so an agent that one host loads is put where the other does not look.
    let is_apart = kind == Kind::Agent && finders.iter().any(|finder| finder.miss.is_none());
    finders.extend(in_other_plugins(snapshot, path, kind).into_iter().filter(|it| !is_apart || it.miss.is_none()));
    finders
}

fn in_project(snapshot: &Snapshot, path: &Path, kind: Kind) -> Vec<Finder> {
    let Some(home) = ancestors(path).skip(1).find(|folder| is_home(file_name(folder), kind)) else {
        return Vec::new();
    };
    let steps = steps_from(home, path);
    let finder = |scan: &Scan| {
        let is_owner = Host::owning(scan.home) == Some(scan.host);
        let (name, miss) = match scan.names.iter().find(|name| **name == steps[0]) {
            Some(name) => (*name, miss_of(snapshot, scan, &home.join(name), path)),
            None if is_astray(scan, &steps) => (scan.names[0], Some(Miss::Astray)),
            None => return None,
        };
        Some(Finder {
            reader: scan.reader(),
            base: folder_of(home).to_owned(),
            folder: home.join(name),
            is_owner,
            miss,
        })
    };
    let scans = SCANS.iter().filter(|scan| scan.kind == kind && scan.home == file_name(home));
    let mut finders: Vec<Finder> = scans.filter_map(finder).collect();
    // A checkout may sit anywhere under `.claude`, so above the root only a skill's own place counts.
    if !home.starts_with(root_of(snapshot, path)) && steps.len() > 3 {
        finders.clear();
    }
    finders
}

/// `.claude/tea/SKILL.md` or `.claude/agent/a.md`. `.github` is the home of much else.
fn is_astray(scan: &Scan, steps: &[&str]) -> bool {
    let is_singular = steps[0] == scan.kind.noun() && scan.reader().route == Route::Project;
    is_singular || (scan.kind == Kind::Skill && scan.home != ".github" && steps.len() == 2 && steps[1] == SKILL_FILE)
}

fn steps_from<'a>(folder: &Path, path: &'a Path) -> Vec<&'a str> {
    path.strip_prefix(folder).unwrap_or(path).iter().map(|step| step.to_str().unwrap_or_default()).collect()
}

/// `path` lies in `folder`, which the host scans.
fn miss_of(snapshot: &Snapshot, scan: &Scan, folder: &Path, path: &Path) -> Option<Miss> {
    let (steps, name, is_skill) = (steps_from(folder, path), file_name(path), scan.kind == Kind::Skill);
    let is_inside_a_skill = || {
        let mut above = path.ancestors().skip(2).take_while(|above| *above != folder && above.starts_with(folder));
        above.any(|above| has_entry(snapshot, above, SKILL_FILE))
    };
    let is_link = || snapshot.list_for_name(folder_of(path), name).iter().any(|it| it.is_link && it.name == name);
    let is_hidden = match (scan.host, scan.kind) {
        (Host::Gemini, Kind::Agent) => name.starts_with('_'),
        _ => !scan.enters_hidden && steps.iter().any(|step| step.starts_with('.')),
    };
    Some(match () {
        () if is_skill && !name.eq_ignore_ascii_case(SKILL_FILE) => Miss::Flat,
        () if is_skill && name != SKILL_FILE => Miss::Miscased,
        () if is_hidden => Miss::Hidden,
        () if !scan.is_deep && steps.len() > 1 + usize::from(is_skill) => Miss::Nested,
        () if !scan.enters_skills && is_inside_a_skill() => Miss::Nested,
        () if !scan.follows_linked_files && is_link() => Miss::LinkedFile,
        () => return None,
    })
}

fn in_plugins(snapshot: &Snapshot, path: &Path, kind: Kind) -> Vec<Finder> {
    let finder = |base: &Path, miss| Finder {
        reader: Reader { host: Host::ClaudeCode, kind, route: Route::Plugin },
        base: base.to_owned(),
        folder: child(base, kind.plural()),
        is_owner: true,
        miss,
    };
    let is_flat = kind == Kind::Skill && !file_name(path).eq_ignore_ascii_case(SKILL_FILE);
    let mut finders = Vec::new();
    for plugin in PluginFolder::around(snapshot, folder_of(path)) {
        let in_skills = kind == Kind::Skill && is_within(path, &child(&plugin.folder, "skills"));
        let miss = match () {
            () if is_flat && in_skills => Some(Miss::Flat),
            () if plugin.loads(kind, path) => {
                (kind == Kind::Skill && file_name(path) != SKILL_FILE && !is_flat).then_some(Miss::Miscased)
            }
            // A manifest that picks its skills one by one leaves the others out on purpose.
            () if in_skills && plugin.listed(kind).all(|listed| listed == plugin.folder.join("skills")) => {
                Some(Miss::Nested)
            }
            () if path.starts_with(plugin.folder.join(MANIFEST_FOLDER).join(kind.plural())) => Some(Miss::Astray),
            () => continue,
        };
        finders.push(finder(&plugin.folder, miss));
    }
    finders
}

fn in_other_plugins(snapshot: &Snapshot, path: &Path, kind: Kind) -> Vec<Finder> {
    let root = root_of(snapshot, path);
    let finder = |manifest: &OtherManifest, base: &Path| {
        let folder = scanned_folder(snapshot, base, manifest).filter(|it| is_within(folder_of(path), it))?;
        Some(Finder {
            reader: Reader { host: manifest.scan.host, kind, route: Route::Plugin },
            base: base.to_owned(),
            miss: miss_of(snapshot, &manifest.scan, &folder, path),
            folder,
            is_owner: true,
        })
    };
    let mut finders = Vec::new();
    for manifest in OTHER_MANIFESTS.iter().filter(|manifest| manifest.scan.kind == kind) {
        finders.extend(folders_up_to(folder_of(folder_of(path)), &root).filter_map(|base| finder(manifest, base)));
    }
    finders
}

/// The folder that a host reads in `base`, if that has its manifest.
fn scanned_folder(snapshot: &Snapshot, base: &Path, manifest: &OtherManifest) -> Option<PathBuf> {
    has_entry(snapshot, base, manifest.path.split('/').next()?).then_some(())?;
    let (path, key) = (child(base, manifest.path), manifest.scan.kind.plural());
    let fields = manifest.can_redirect.then(|| snapshot.sound_json(&path)).flatten();
    let named = fields.as_ref().and_then(|it| it.root().get(key)?.filled_text());
    (fields.is_some() || snapshot.is_file(&path)).then(|| normalize(&base.join(named.unwrap_or(key))))
}
