//! Where the paths in `plugin.json` and `marketplace.json` lead.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::json;
use kleene_syntax::yaml::Node;

use crate::paths::folder_of;
use crate::resolve::{PathSort, Resolver};

/// A plugin as a manifest describes it. What is not there is left out.
#[derive(PartialEq)]
pub struct ListedPlugin {
    pub folder: PathBuf,
    /// Each is a SKILL.md, a skill's folder or a folder of skills.
    pub skills: Vec<PathBuf>,
}

impl ListedPlugin {
    /// `entry` is the whole of a `plugin.json`, or one of the `plugins` of a marketplace.
    pub fn read(snapshot: &Snapshot, manifest: &Path, entry: Node<'_>, folder: &Path) -> ListedPlugin {
        let resolver = Resolver::new(snapshot, manifest, PathSort::InPlugin(folder));
        let listed = entry.get("skills").into_iter().flat_map(|listed| listed.items().chain([listed]));
        let skills = listed.filter_map(|path| resolver.resolve(json::string(path)?).found()).collect();
        ListedPlugin { folder: folder.to_owned(), skills }
    }
}

/// The plugins of a `marketplace.json`. There are none if it does not parse.
#[derive(PartialEq)]
pub struct Marketplace(pub Vec<ListedPlugin>);

impl Query for Marketplace {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Marketplace {
        let Some(document) = snapshot.sound_json(path) else { return Marketplace(Vec::new()) };
        let entries = document.root().get("plugins").into_iter().flat_map(Node::items);
        let plugins = entries.filter_map(|entry| {
            let folder = match entry.get("source").and_then(json::string) {
                Some(source) => source_folder(snapshot, path, document.root(), source)?,
                // A source such as a GitHub repository may be this very one.
                None => described_folder(path).to_owned(),
            };
            Some(ListedPlugin::read(snapshot, path, entry, &folder))
        });
        Marketplace(plugins.collect())
    }
}

/// The folder that a `source` names: from the marketplace's `pluginRoot`, or else from its own folder.
pub fn source_folder(snapshot: &Snapshot, manifest: &Path, marketplace: Node<'_>, source: &str) -> Option<PathBuf> {
    let folder_from = |base: &Path, written: &str| {
        let resolver = Resolver::new(snapshot, manifest, PathSort::InPlugin(base));
        resolver.resolve_among(written, &|it| snapshot.is_folder(it)).found()
    };
    let own = described_folder(manifest);
    let plugin_root = marketplace.get("metadata").and_then(|metadata| json::string(metadata.get("pluginRoot")?));
    plugin_root.and_then(|root| folder_from(&folder_from(own, root)?, source)).or_else(|| folder_from(own, source))
}

/// The folder that holds a manifest's `.claude-plugin`.
fn described_folder(manifest: &Path) -> &Path {
    folder_of(folder_of(manifest))
}
