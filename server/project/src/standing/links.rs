//! The symbolic links through which a host or a plugin reaches files that lie elsewhere.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use rustc_hash::FxHashMap;

use crate::hosts::Kind;
use crate::hosts::folders::SCANS;
use crate::manifests::{Marketplace, PluginFolder, has_entry, marketplace_manifest};
use crate::paths::{ancestors, file_name, folder_of};
use crate::plugin::MANIFEST_FOLDER;
use crate::root::{root_of, root_of_folder};

/// The folders of a root that have a manifest or that a marketplace lists, in order.
#[derive(PartialEq)]
pub(super) struct Plugins(pub(super) Vec<PathBuf>);

impl Query for Plugins {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> Plugins {
        let files = snapshot.walk(root).unwrap_or_default();
        let mut folders: Vec<PathBuf> = Vec::new();
        for file in files.iter().filter(|file| file_name(folder_of(file)) == MANIFEST_FOLDER) {
            let folder = folder_of(folder_of(file));
            match file_name(file) {
                "plugin.json" => folders.push(folder.to_owned()),
                "marketplace.json" => {
                    folders.extend(snapshot.get::<Marketplace>(&marketplace_manifest(folder)).0.keys().cloned());
                }
                _ => {}
            }
        }
        folders.sort();
        folders.dedup();
        Plugins(folders)
    }
}

/// By what they lead to, the links of a root that are where hosts look.
#[derive(Default, PartialEq)]
struct Links(FxHashMap<PathBuf, Vec<PathBuf>>);

impl Query for Links {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> Links {
        let scans = SCANS.iter().filter(|scan| has_entry(snapshot, root, scan.home));
        let mut places: Vec<PathBuf> =
            scans.flat_map(|scan| scan.names.iter().map(|name| root.join(scan.home).join(name))).collect();
        for plugin in snapshot.get::<Plugins>(root).0.iter().filter_map(|folder| PluginFolder::at(snapshot, folder)) {
            for kind in [Kind::Skill, Kind::Agent, Kind::Command] {
                places.extend(plugin.listed(kind).map(Path::to_owned));
                places.extend(
                    has_entry(snapshot, &plugin.folder, kind.plural()).then(|| plugin.folder.join(kind.plural())),
                );
            }
        }
        places.sort();
        places.dedup();
        let mut links = Links::default();
        for place in places {
            let entries = snapshot.list(&place);
            let inside: Vec<PathBuf> = entries.iter().filter(|it| it.is_link).map(|it| place.join(&it.name)).collect();
            for link in inside.into_iter().chain([place]) {
                let real = snapshot.real_path_in(root, &link);
                if real != link {
                    links.0.entry(real).or_default().push(link);
                }
            }
        }
        links
    }
}

/// The other paths of a file.
pub fn aliases(snapshot: &Snapshot, path: &Path) -> Vec<PathBuf> {
    aliases_in(snapshot, &root_of(snapshot, path), path)
}

pub fn aliases_of_folder(snapshot: &Snapshot, folder: &Path) -> Vec<PathBuf> {
    aliases_in(snapshot, &root_of_folder(snapshot, folder), folder)
}

fn aliases_in(snapshot: &Snapshot, root: &Path, path: &Path) -> Vec<PathBuf> {
    let links = snapshot.get::<Links>(root);
    let mut aliases = Vec::new();
    for (target, links) in ancestors(path).filter_map(|target| links.0.get_key_value(target)) {
        let rest = path.strip_prefix(target).unwrap_or(path);
        let joined = |link: &PathBuf| link.components().chain(rest.components()).collect::<PathBuf>();
        aliases.extend(links.iter().map(joined));
    }
    aliases
}

/// The links outside a file or folder that lead to it or into it: where hosts look, and among the root's files.
pub fn links_into(snapshot: &Snapshot, target: &Path) -> Vec<PathBuf> {
    let root = root_of(snapshot, target);
    let (for_hosts, files) = (snapshot.get::<Links>(&root), snapshot.walk(&root).unwrap_or_default());
    let leads_there = |link: &&PathBuf| {
        let (real, folder) = (snapshot.real_path_in(&root, link), snapshot.real_path_in(&root, folder_of(link)));
        real.starts_with(target) && real != folder.join(file_name(link)) && !folder.starts_with(target)
    };
    let mut links: Vec<PathBuf> =
        for_hosts.0.values().flatten().chain(files.iter()).filter(leads_there).cloned().collect();
    links.sort();
    links.dedup();
    links
}
