//! Which folders a path is tried against.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;

use super::Start;
use crate::paths::{folder_of, folders_up_to};
use crate::plugin::{MANIFEST_FOLDER, SKILL_FILE, plugin_root_of};
use crate::root::{marked_root, root_of};
use crate::skills::skill_folder_of;

/// What a path is written as, which decides where it may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathSort<'a> {
    /// A link that a check judges: from its file's folder, or from that of the skill which the file is in.
    Link,
    /// A link that no check judges, or a path in a code span or other text: like a link, or from any folder above.
    Mention,
    /// The code of a state map: from the root, or from the map's folder or one above it.
    MappedCode,
    /// The `Source:` of a state: like its code, or by its name alone.
    StateSource,
    /// A `*_ref` of a design set: from its file's folder, or from the root.
    DesignRef,
    /// The pack that a plan names: from its folder or the root. It may come from a machine that is long gone, so its end is enough.
    ResearchPack,
    /// A path in a host's JSON file, from the folder of the plugin that it is about.
    InPlugin(&'a Path),
}

/// The folders to try, in order.
pub(super) enum Bases {
    Known(Vec<PathBuf>),
    /// A path that is in none of these may yet be right.
    Guessed(Vec<PathBuf>),
}

impl PathSort<'_> {
    /// Only where Kleene is the reader. A browser, or a host on Linux, takes a backslash for a part of a name.
    pub(super) fn splits_at_backslash(self) -> bool {
        matches!(self, Self::MappedCode | Self::StateSource | Self::DesignRef | Self::ResearchPack)
    }

    /// In the others, a leading slash is that of the file system.
    pub(super) fn is_in_prose(self) -> bool {
        matches!(self, Self::Link | Self::Mention)
    }

    pub(super) fn relative_bases(self, snapshot: &Snapshot, file: &Path) -> Vec<PathBuf> {
        let own = folder_of(file).to_owned();
        let all = match self {
            Self::Link => {
                // The author of a linked file wrote its paths from where it really lies.
                let real = folder_of(&snapshot.real_path_in(&root_of(snapshot, file), file)).to_owned();
                [own].into_iter().chain(skill_folder_of(snapshot, file)).chain([real]).collect()
            }
            Self::Mention => [Self::Link.relative_bases(snapshot, file), up_to_root(snapshot, file)].concat(),
            // In a repository of several projects, a path may start at the map's own, which nothing marks.
            Self::MappedCode | Self::StateSource => match marked_root(snapshot, &own) {
                Some(root) => [vec![root], up_to_root(snapshot, file)].concat(),
                None => [root_of(snapshot, file)].into_iter().chain(own.ancestors().map(Path::to_owned)).collect(),
            },
            Self::DesignRef | Self::ResearchPack => vec![own, root_of(snapshot, file)],
            Self::InPlugin(plugin) => vec![plugin.to_owned()],
        };
        without_repeats(all)
    }

    pub(super) fn bases(self, snapshot: &Snapshot, file: &Path, start: Start) -> Bases {
        let known = match (start, self) {
            (Start::Relative, _) | (Start::PluginRoot, Self::InPlugin(_)) => Some(self.relative_bases(snapshot, file)),
            (Start::Slash, Self::Link) => Some(vec![root_of(snapshot, file)]),
            (Start::Home, _) => return Bases::Guessed(Vec::new()),
            _ if !self.is_in_prose() => return Bases::Guessed(Vec::new()),
            (Start::SkillFolder, _) => skill_folder_of(snapshot, file).map(|skill| vec![skill]),
            (Start::PluginRoot, _) => skill_folder_of(snapshot, file).and_then(|skill| plugin_roots(snapshot, skill)),
            (Start::Slash | Start::Variable, _) => None,
        };
        known.map(Bases::Known).unwrap_or_else(|| {
            let plugin = (start == Start::PluginRoot).then(|| plugin_root_of(snapshot, file)).flatten();
            let root = (start == Start::Slash).then(|| root_of(snapshot, file));
            Bases::Guessed(plugin.into_iter().chain(root).chain(up_to_root(snapshot, file)).collect())
        })
    }
}

fn up_to_root(snapshot: &Snapshot, file: &Path) -> Vec<PathBuf> {
    let root = root_of(snapshot, file);
    folders_up_to(folder_of(file), &root).map(Path::to_owned).collect()
}

/// Without a `plugin.json`, a marketplace may make the skill's own folder the plugin.
fn plugin_roots(snapshot: &Snapshot, skill: PathBuf) -> Option<Vec<PathBuf>> {
    let root = plugin_root_of(snapshot, &skill.join(SKILL_FILE))?;
    let is_certain = snapshot.is_file(&root.join(MANIFEST_FOLDER).join("plugin.json"));
    Some(if is_certain { vec![root] } else { vec![root, skill] })
}

fn without_repeats(folders: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut distinct: Vec<PathBuf> = Vec::new();
    for folder in folders {
        if !distinct.iter().any(|it| it.as_os_str() == folder) {
            distinct.push(folder);
        }
    }
    distinct
}
