//! Whether a skill was written here, or installed from elsewhere.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::{Kind, Route};
use kleene_project::paths::file_name;
use kleene_project::plugin::SKILL_FILE;
use kleene_project::root::root_of;
use kleene_project::standing::Audience;

/// What the `skills` installer writes into a project.
const LOCK_FILE: &str = "skills-lock.json";

/// Whether the project's lock file, or a licence of its own in a host's folder, shows that it came from elsewhere. The
/// next update would undo a change to it.
pub(crate) fn is_installed(snapshot: &Snapshot, skill: &Path) -> bool {
    let file = skill.join(SKILL_FILE);
    let audience = Audience::of(snapshot, &file, Kind::Skill);
    let is_locked = |project: &Path| {
        let lock = snapshot.sound_json(&project.join(LOCK_FILE));
        lock.is_some_and(|it| it.root().get("skills").and_then(|all| all.get(file_name(skill))).is_some())
    };
    let has_licence = || snapshot.front_matter(&file).is_some_and(|it| it.yaml.root().get("license").is_some());
    if audience.finders.is_empty() {
        return is_locked(&root_of(snapshot, skill));
    }
    // A skill that only a link puts there is published from where it lies.
    let mut holders = audience.finders.iter().filter(|it| file.starts_with(&it.folder));
    audience.finders.iter().all(|finder| finder.reader.route == Route::Project)
        && holders.any(|finder| is_locked(&finder.base) || has_licence())
}
