//! Facts about plugins and their skills, which several families share.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{FileKind, Query, Snapshot};
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, json};

use crate::hosts::Kind;
use crate::manifests::{ListedPlugin, plugin_manifest};
use crate::paths;
use crate::phrases::{self, Phrase};
use crate::root::root_of;

pub const SKILL_FILE: &str = "SKILL.md";
pub const MANIFEST_FOLDER: &str = ".claude-plugin";

/// What other files need to know of a skill. Editing its body does not change it.
#[derive(Debug, PartialEq)]
pub struct SkillFacts {
    pub path: PathBuf,
    /// Its `name`, or else its folder's.
    pub name: String,
    pub name_span: Option<Span>,
    /// False if the file cannot be read far enough to tell its name.
    pub is_known: bool,
    pub phrases: Vec<Phrase>,
    /// The phrases that it claims: those in single quotes too, but none that it leaves to another skill.
    pub triggers: Vec<Phrase>,
}

impl SkillFacts {
    pub fn folder_name(&self) -> &str {
        paths::file_name(paths::folder_of(&self.path))
    }
}

impl Query for SkillFacts {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> SkillFacts {
        let front_matter = snapshot.front_matter(path);
        let field =
            |key: &str| front_matter.as_ref()?.yaml.root().get(key).filter(|value| value.filled_text().is_some());
        let name = field("name");
        let is_whole =
            front_matter.as_ref().map_or_else(|| snapshot.source(path).is_some(), |found| found.yaml.is_whole());
        SkillFacts {
            path: path.to_owned(),
            name: name
                .and_then(Node::text)
                .unwrap_or_else(|| paths::file_name(paths::folder_of(path)))
                .trim()
                .to_owned(),
            name_span: name.map(Node::span),
            is_known: name.is_some() || is_whole,
            phrases: field("description").map(phrases::quoted).unwrap_or_default(),
            triggers: field("description").map(phrases::triggers).unwrap_or_default(),
        }
    }
}

/// The SKILL.md files of the plugin in a folder.
#[derive(PartialEq)]
struct SkillFiles {
    files: Vec<PathBuf>,
    /// False if the manifest, which may list more, does not parse.
    is_complete: bool,
}

impl Query for SkillFiles {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, plugin: &Path) -> SkillFiles {
        let manifest_path = plugin.join(MANIFEST_FOLDER).join("plugin.json");
        let manifest = snapshot.sound_json(&manifest_path);
        let listed = manifest.iter().flat_map(|manifest| {
            ListedPlugin::read(snapshot, &manifest_path, manifest.root(), plugin).listed(Kind::Skill).to_vec()
        });
        let mut files = skills_in(snapshot, &plugin.join("skills"));
        for path in listed {
            let skill = if path.ends_with(SKILL_FILE) {
                Some(path.clone()).filter(|file| snapshot.is_file(file))
            } else {
                skill_at(snapshot, &path)
            };
            files.extend(skill.map_or_else(|| skills_in(snapshot, &path), |skill| vec![skill]));
        }
        files.sort();
        files.dedup();
        SkillFiles { files, is_complete: manifest.is_some() || !snapshot.is_file(&manifest_path) }
    }
}

/// By the folder's listing, so that letter case counts on every system.
fn skill_at(snapshot: &Snapshot, folder: &Path) -> Option<PathBuf> {
    snapshot
        .list_for_name(folder, SKILL_FILE)
        .iter()
        .any(|entry| entry.name == OsStr::new(SKILL_FILE) && entry.kind == FileKind::File)
        .then(|| folder.join(SKILL_FILE))
}

fn skills_in(snapshot: &Snapshot, folder: &Path) -> Vec<PathBuf> {
    let entries = snapshot.list(folder);
    entries
        .iter()
        .filter(|entry| entry.kind == FileKind::Folder)
        .filter_map(|entry| skill_at(snapshot, &folder.join(&entry.name)))
        .collect()
}

struct AllSkillFiles(Arc<[PathBuf]>);

impl Query for AllSkillFiles {
    fn compute(snapshot: &Snapshot, root: &Path) -> AllSkillFiles {
        let files = snapshot.walk(root).unwrap_or_default();
        AllSkillFiles(files.iter().filter(|file| paths::file_name(file) == SKILL_FILE).cloned().collect())
    }
}

pub struct Plugin {
    pub root: PathBuf,
    pub skills: Vec<Arc<SkillFacts>>,
    /// The file that keeps the list of skills or one of their names from being known.
    pub unreadable: Option<PathBuf>,
}

/// The nearest folder above a file, inside its root, with `.claude-plugin/` or `skills/`.
pub fn plugin_root_of(snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
    let root = root_of(snapshot, file);
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&root));
    folders
        .find(|folder| [MANIFEST_FOLDER, "skills"].iter().any(|marker| snapshot.is_folder(&folder.join(marker))))
        .map(Path::to_owned)
}

pub fn plugin_name(snapshot: &Snapshot, plugin_root: &Path) -> String {
    snapshot.get::<PluginName>(plugin_root).0.clone()
}

/// Each of a plugin's files asks for it.
#[derive(PartialEq)]
struct PluginName(String);

impl Query for PluginName {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, plugin_root: &Path) -> PluginName {
        let manifest = snapshot.sound_json(&plugin_manifest(plugin_root));
        let name = manifest.as_ref().and_then(|it| json::string(it.root().get("name")?));
        PluginName(name.unwrap_or(paths::file_name(plugin_root)).to_owned())
    }
}

pub fn skill_files_under(snapshot: &Snapshot, root: &Path) -> Arc<[PathBuf]> {
    snapshot.get::<AllSkillFiles>(root).0.clone()
}

pub fn skill_files_of(snapshot: &Snapshot, plugin_root: &Path) -> Vec<PathBuf> {
    snapshot.get::<SkillFiles>(plugin_root).files.clone()
}

pub fn plugin_of(snapshot: &Snapshot, file: &Path) -> Option<Plugin> {
    let root = plugin_root_of(snapshot, file)?;
    let listing = snapshot.get::<SkillFiles>(&root);
    let skills: Vec<Arc<SkillFacts>> = listing.files.iter().map(|file| snapshot.get(file)).collect();
    let broken_manifest = (!listing.is_complete).then(|| root.join(MANIFEST_FOLDER).join("plugin.json"));
    let unreadable = skills.iter().find(|skill| !skill.is_known).map(|skill| skill.path.clone()).or(broken_manifest);
    Some(Plugin { root, skills, unreadable })
}
