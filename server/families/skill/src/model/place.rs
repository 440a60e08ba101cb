//! What a skill's place in the tree says about it.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::root::root_of;
use kleene_project::skills::{enclosing_skill, is_skills_folder};
use kleene_project::standing::holds_samples;

/// The nearest `skills/` above a skill, inside its root.
pub(crate) fn skills_folder_of<'a>(snapshot: &Snapshot, skill: &'a Path) -> Option<&'a Path> {
    let root = root_of(snapshot, skill);
    skill.ancestors().skip(2).take_while(|above| above.starts_with(&root)).find(|above| is_skills_folder(above))
}

/// Whether a SKILL.md is a template or an example that another skill bundles.
pub(crate) fn is_sample(snapshot: &Snapshot, skill: &Path) -> bool {
    let folder = folder_of(skill);
    // Under a skill that is the whole repository, `skills/template-maker` is still a skill.
    let mut above =
        folder.ancestors().take_while(|above| !is_skills_folder(above) && !is_skills_folder(folder_of(above)));
    above.any(|above| holds_samples(file_name(above)) && enclosing_skill(snapshot, folder_of(above)).is_some())
}
