//! Which files are skills, and which skill a file belongs to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_syntax::yaml::Node;

use crate::hosts::Kind;
use crate::hosts::folders::is_home;
use crate::manifests::PluginFolder;
use crate::paths::{child, file_name, folder_of, is_markdown};
use crate::plugin::SKILL_FILE;
use crate::root::marked_root;
use crate::settings::{Config, SettingsFile};

pub fn is_skills_folder(folder: &Path) -> bool {
    matches!(file_name(folder), "skills" | "skill")
}

/// Whether a file is meant as a skill, even under a name in the wrong case.
pub fn is_skill(snapshot: &Snapshot, path: &Path) -> bool {
    let name = file_name(path);
    if !name.eq_ignore_ascii_case(SKILL_FILE) {
        return Config::of(snapshot).is_forced("skill", path)
            || is_flat_skill(snapshot, path)
            || (is_markdown(path) && SettingsFile::governing(snapshot, path).adds("skill", path));
    }
    let folder = folder_of(path);
    // `docs/skill.md` is a page about skills, and `commands/skill.md` is a command.
    let is_meant = || {
        let has_fields = || {
            snapshot
                .front_matter(path)
                .is_some_and(|found| ["name", "description"].iter().all(|key| found.yaml.root().get(key).is_some()))
        };
        let is_elsewhere = ["agent", "agents", "command", "commands", "doc", "docs", "references", "templates"]
            .contains(&file_name(folder));
        !snapshot.list_for_name(folder, SKILL_FILE).iter().any(|entry| entry.name == SKILL_FILE)
            && (is_skills_folder(folder_of(folder)) || (!is_elsewhere && has_fields()))
    };
    name == SKILL_FILE || is_meant()
}

/// Such as `.claude/skills/tidy.md` or `.claude/skills/tidy/SKILLS.md`: it is written as a skill and lies among them, but
/// is no SKILL.md.
pub fn is_flat_skill(snapshot: &Snapshot, path: &Path) -> bool {
    let (folder, name) = (folder_of(path), file_name(path));
    let Some(skills) = [folder, folder_of(folder)].into_iter().find(|it| is_skills_folder(it)) else { return false };
    let is_read = || {
        is_home(file_name(folder_of(skills)), Kind::Skill) || PluginFolder::at(snapshot, folder_of(skills)).is_some()
    };
    let is_meant = |fields: Node<'_>| {
        // In a folder, it has to be that folder's own skill, and not one of its pages.
        let is_its_folders = || {
            let names = [fields.get("name").and_then(Node::text), name.strip_suffix(".md")];
            // Of variants such as `SKILL.short.md`, a build picks one.
            name.matches('.').count() == 1 && (name.starts_with("SKILL") || names.contains(&Some(file_name(folder))))
        };
        fields.get("description").is_some()
            && if folder == skills { !is_named_as_documentation(name) } else { is_its_folders() }
    };
    is_markdown(path)
        && !name.eq_ignore_ascii_case(SKILL_FILE)
        && enclosing_skill(snapshot, folder).is_none_or(|skill| !skill.starts_with(skills))
        && is_read()
        && !snapshot.is_file(&place_for_flat_skill(path))
        && snapshot.front_matter(path).is_some_and(|found| is_meant(found.yaml.root()))
}

/// Where the hosts would find it.
pub fn place_for_flat_skill(path: &Path) -> PathBuf {
    let has_a_folder = !is_skills_folder(folder_of(path));
    if has_a_folder { path.with_file_name(SKILL_FILE) } else { path.with_extension("").join(SKILL_FILE) }
}

/// `README.md` and `_template.md`, in a folder of files that are named in lower case.
pub fn is_named_as_documentation(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default();
    stem.starts_with('_')
        || (stem.contains(char::is_uppercase) && !stem.contains(char::is_lowercase))
        || stem.eq_ignore_ascii_case("readme")
}

/// The folder of the skill that a Markdown file is, or belongs to.
pub fn skill_folder_of(snapshot: &Snapshot, path: &Path) -> Option<PathBuf> {
    match is_markdown(path) {
        true if is_skill(snapshot, path) => Some(folder_of(path).to_owned()),
        true => enclosing_skill(snapshot, folder_of(path)),
        false => None,
    }
}

struct Enclosing(Option<Arc<Path>>);

impl Query for Enclosing {
    fn compute(snapshot: &Snapshot, folder: &Path) -> Enclosing {
        if snapshot.is_file(&child(folder, SKILL_FILE)) {
            return Enclosing(Some(folder.into()));
        }
        // A folder that is a root only for want of any other does not cut a file off from its skill.
        let is_top =
            marked_root(snapshot, folder).is_some_and(|root| root.as_os_str() == folder) || folder.parent().is_none();
        Enclosing((!is_top).then(|| snapshot.get::<Enclosing>(folder_of(folder)).0.clone()).flatten())
    }
}

/// The nearest folder, from this one up, that has a SKILL.md.
pub fn enclosing_skill(snapshot: &Snapshot, folder: &Path) -> Option<PathBuf> {
    snapshot.get::<Enclosing>(folder).0.as_deref().map(Path::to_owned)
}
