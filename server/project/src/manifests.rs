//! Which folders are plugins of Claude Code, and what each loads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_syntax::json;
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashMap;

use crate::hosts::Kind;
use crate::paths::{child, file_name, folder_of, folders_up_to, is_within};
use crate::plugin::MANIFEST_FOLDER;
use crate::resolve::{PathSort, Resolver};
use crate::root::root_of_folder;

pub fn plugin_manifest(folder: &Path) -> PathBuf {
    child(&child(folder, MANIFEST_FOLDER), "plugin.json")
}

pub fn marketplace_manifest(folder: &Path) -> PathBuf {
    child(&child(folder, MANIFEST_FOLDER), "marketplace.json")
}

/// A plugin as one manifest describes it.
#[derive(Clone, PartialEq)]
pub struct ListedPlugin {
    pub name: Option<String>,
    /// By [`Kind`], the paths that it lists and that are there. `None` where it has no such list.
    lists: [Option<Vec<PathBuf>>; 3],
    /// The files that it names under `hooks` and under `mcpServers`.
    pub hooks: Vec<PathBuf>,
    pub servers: Vec<PathBuf>,
}

impl ListedPlugin {
    /// `entry` is the whole of a `plugin.json`, or one of the `plugins` of a marketplace.
    pub fn read(snapshot: &Snapshot, manifest: &Path, entry: Node<'_>, folder: &Path) -> ListedPlugin {
        let resolver = Resolver::new(snapshot, manifest, PathSort::InPlugin(folder));
        let list = |kind: Kind| {
            let paths = entry.get(kind.plural())?.leaves().filter_map(json::string);
            Some(paths.filter_map(|path| resolver.resolve(path).found()).collect())
        };
        let files = |key: &str| {
            let paths = entry.get(key).into_iter().flat_map(|it| it.items().chain([it])).filter_map(json::string);
            paths.filter_map(|path| resolver.resolve(path).found()).collect()
        };
        let name = entry.get("name").and_then(json::string).map(str::to_owned);
        ListedPlugin {
            name,
            lists: [Kind::Skill, Kind::Agent, Kind::Command].map(list),
            hooks: files("hooks"),
            servers: files("mcpServers"),
        }
    }

    pub fn listed(&self, kind: Kind) -> &[PathBuf] {
        self.lists[kind as usize].as_deref().unwrap_or_default()
    }
}

/// The plugins of a `marketplace.json`, by their folders. There are none if it does not parse.
#[derive(Default, PartialEq)]
pub struct Marketplace(pub FxHashMap<PathBuf, Vec<ListedPlugin>>);

impl Query for Marketplace {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Marketplace {
        let mut marketplace = Marketplace::default();
        let Some(document) = snapshot.json(path) else { return marketplace };
        let entries: Vec<Node<'_>> = document.root().get("plugins").into_iter().flat_map(Node::items).collect();
        // Among several plugins, one from a code host is from another repository unless something shows that it is not.
        let may_be_the_root = |entry: Node<'_>| {
            entries.len() == 1
                || snapshot.is_file(&plugin_manifest(folder_of(folder_of(path))))
                || [Kind::Skill, Kind::Agent, Kind::Command].iter().any(|kind| entry.get(kind.plural()).is_some())
        };
        for &entry in &entries {
            let folder = match entry.get("source").and_then(json::string) {
                Some(source) => source_folder(snapshot, path, document.root(), source),
                // A source such as a GitHub repository may be this very one, or a folder of it.
                None => {
                    let inside = entry.get("source").and_then(|source| json::string(source.get("path")?));
                    let inside = inside.or_else(|| may_be_the_root(entry).then_some("./"));
                    inside.and_then(|inside| source_folder(snapshot, path, document.root(), inside))
                }
            };
            if let Some(folder) = folder {
                let plugin = ListedPlugin::read(snapshot, path, entry, &folder);
                marketplace.0.entry(folder).or_default().push(plugin);
            }
        }
        marketplace
    }
}

/// The folder that a `source` names. A bare name is one in the marketplace's `pluginRoot`.
pub fn source_folder(snapshot: &Snapshot, manifest: &Path, marketplace: Node<'_>, source: &str) -> Option<PathBuf> {
    let folder_from = |base: &Path, written: &str| {
        let resolver = Resolver::new(snapshot, manifest, PathSort::InPlugin(base));
        resolver.resolve_among(written, &|it| snapshot.is_folder(it)).found()
    };
    let own = folder_of(folder_of(manifest));
    let in_root = plugin_root(marketplace).filter(|_| !source.starts_with('.'));
    in_root.and_then(|root| folder_from(&folder_from(own, root)?, source)).or_else(|| folder_from(own, source))
}

pub fn plugin_root(marketplace: Node<'_>) -> Option<&str> {
    json::string(marketplace.get("metadata")?.get("pluginRoot")?)
}

/// All that the manifests in and above a folder say of it.
#[derive(Default, PartialEq)]
pub struct PluginFolder {
    pub folder: PathBuf,
    /// Its own manifest comes first.
    pub descriptions: Vec<ListedPlugin>,
    /// The outermost folder whose marketplace lists it.
    pub listed_by: Option<PathBuf>,
    /// Whether its manifest does not parse, and so may list anything.
    pub is_unreadable: bool,
}

/// Most folders are no plugin.
#[derive(PartialEq)]
struct PluginAt(Option<Arc<PluginFolder>>);

impl Query for PluginAt {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> PluginAt {
        let mut plugin = PluginFolder::default();
        for above in snapshot.get::<WithManifests>(folder).0.iter() {
            if above.as_os_str() == folder
                && let manifest = plugin_manifest(folder)
                && let Some(document) = snapshot.json(&manifest)
            {
                plugin.descriptions.push(ListedPlugin::read(snapshot, &manifest, document.root(), folder));
                plugin.is_unreadable = snapshot.sound_json(&manifest).is_none();
            }
            if let Some(entries) = snapshot.get::<Marketplace>(&marketplace_manifest(above)).0.get(folder) {
                plugin.descriptions.extend(entries.iter().cloned());
                plugin.listed_by = Some(above.to_owned());
            }
        }
        let is_plugin = !plugin.descriptions.is_empty();
        PluginAt(is_plugin.then(|| Arc::new(PluginFolder { folder: folder.to_owned(), ..plugin })))
    }
}

#[derive(PartialEq)]
struct PluginsAround(Vec<Arc<PluginFolder>>);

impl Query for PluginsAround {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> PluginsAround {
        let parent = folders_up_to(folder, &root_of_folder(snapshot, folder)).nth(1);
        let above = parent.map(|parent| PluginFolder::around(snapshot, parent)).unwrap_or_default();
        PluginsAround(PluginFolder::at(snapshot, folder).into_iter().chain(above).collect())
    }
}

/// The folders that have manifests, from a folder up to its root.
#[derive(PartialEq)]
struct WithManifests(Arc<[PathBuf]>);

impl Query for WithManifests {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> WithManifests {
        let parent = folders_up_to(folder, &root_of_folder(snapshot, folder)).nth(1);
        let above = parent.map(|parent| snapshot.get::<WithManifests>(parent).0.clone()).unwrap_or_default();
        WithManifests(match has_manifests(snapshot, folder) {
            true => [folder.to_owned()].into_iter().chain(above.iter().cloned()).collect(),
            false => above,
        })
    }
}

/// By the listing, which is there already, and spares a look at the disk for each folder.
pub(crate) fn has_entry(snapshot: &Snapshot, folder: &Path, name: &str) -> bool {
    let entries = snapshot.list_for_name(folder, name);
    entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name.as_ref())).is_ok()
}

fn has_manifests(snapshot: &Snapshot, folder: &Path) -> bool {
    has_entry(snapshot, folder, MANIFEST_FOLDER)
}

/// A folder among the `plugins/` of a marketplace is written as a plugin, even before it is listed, unless its manifest is
/// another host's.
pub fn is_meant_as_plugin(snapshot: &Snapshot, folder: &Path) -> bool {
    let shelf = folder_of(folder_of(folder));
    PluginFolder::at(snapshot, folder).is_some()
        || (file_name(folder_of(folder)) == "plugins"
            && shelf.starts_with(root_of_folder(snapshot, folder))
            && has_manifests(snapshot, shelf)
            && !has_other_manifest(snapshot, folder))
}

/// Such as a `.codex-plugin` or a `.cursor-plugin`.
pub fn has_other_manifest(snapshot: &Snapshot, folder: &Path) -> bool {
    let is_for_manifest = |name: &str| name.starts_with('.') && name.ends_with("-plugin") && name != MANIFEST_FOLDER;
    snapshot.list(folder).iter().any(|entry| entry.name.to_str().is_some_and(is_for_manifest))
}

impl PluginFolder {
    pub fn at(snapshot: &Snapshot, folder: &Path) -> Option<Arc<PluginFolder>> {
        snapshot.get::<PluginAt>(folder).0.clone()
    }

    /// The plugins that a folder is or lies in, from the nearest.
    pub fn around(snapshot: &Snapshot, folder: &Path) -> Vec<Arc<PluginFolder>> {
        snapshot.get::<PluginsAround>(folder).0.clone()
    }

    pub fn name(&self) -> Option<&str> {
        self.descriptions.iter().find_map(|description| description.name.as_deref())
    }

    pub fn listed(&self, kind: Kind) -> impl Iterator<Item = &Path> {
        self.descriptions.iter().flat_map(move |description| description.listed(kind)).map(PathBuf::as_path)
    }

    /// A list of agents or commands takes the place of their usual folder. One of skills adds to it.
    pub fn reads_usual_folder(&self, kind: Kind) -> bool {
        kind == Kind::Skill || self.descriptions.iter().all(|description| description.lists[kind as usize].is_none())
    }

    pub fn loads(&self, kind: Kind, file: &Path) -> bool {
        let usual = child(&self.folder, kind.plural());
        let mut places = self.listed(kind).chain(self.reads_usual_folder(kind).then_some(usual.as_path()));
        match kind {
            _ if self.is_unreadable && file.starts_with(&usual) => true,
            Kind::Skill => {
                let skill = folder_of(file);
                skill == self.folder || places.any(|place| [file, skill, folder_of(skill)].contains(&place))
            }
            Kind::Agent | Kind::Command => places.any(|place| is_within(file, place)),
        }
    }
}
