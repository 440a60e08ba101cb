//! Which checks run together: those of a SKILL.md, and those of each Markdown file of a skill.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::Unit;
use kleene_project::hosts::Kind;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::root::{root_of, root_of_folder};
use kleene_project::skills::{is_flat_skill, is_skill, skill_folder_of};
use kleene_project::standing::{Audience, Standing, holds_samples};

use crate::checks;
use crate::model::content::{self, Content};
use crate::model::skill::Skill;

pub(crate) fn of(snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
    let skill = is_skill(snapshot, path).then(|| snapshot.get::<SkillUnit>(path).0.clone());
    let content = skill_folder_of(snapshot, path).map(|_| snapshot.get::<ContentUnit>(path).0.clone());
    skill.into_iter().chain(content).collect()
}

struct SkillUnit(Arc<Unit>);

impl Query for SkillUnit {
    const IS_TRANSIENT: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> SkillUnit {
        // Only an editor and the fix loop ask which files belong together.
        let members = (!snapshot.is_one_run()).then(|| content::markdown_files(snapshot, folder_of(path)).to_vec());
        let mut unit = Unit::new(members.unwrap_or_default());
        if let Some(skill) = Skill::new(snapshot, path) {
            // A file without a folder is no skill to any host, so only its place is worth a word.
            let is_flat = is_flat_skill(snapshot, path);
            let checks = checks::OF_SKILL.iter().filter(|check| !is_flat || check.code == checks::location::CHECK.code);
            unit.run(snapshot, path, &skill, checks.copied());
            if skill.audience().is_kept() {
                unit.demote_to_info();
            }
        }
        SkillUnit(Arc::new(unit))
    }
}

struct ContentUnit(Arc<Unit>);

impl Query for ContentUnit {
    const IS_TRANSIENT: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> ContentUnit {
        let mut unit = Unit::default();
        if let Some(content) = Content::read(snapshot, path).filter(|_| !is_checked_elsewhere(snapshot, path)) {
            unit.run(snapshot, path, &content, checks::OF_CONTENT.iter().copied());
            if !unit.findings.is_empty() && (is_for_elsewhere(snapshot, &content.folder) || content.is_out_of_reach()) {
                unit.demote_to_info();
            }
        }
        ContentUnit(Arc::new(unit))
    }
}

/// Whether a skill's paths need not lead anywhere from here: it is kept, or a template that no host loads.
fn is_for_elsewhere(snapshot: &Snapshot, skill: &Path) -> bool {
    let (audience, root) =
        (Audience::of(snapshot, &skill.join(SKILL_FILE), Kind::Skill), root_of_folder(snapshot, skill));
    let mut above = skill.ancestors().skip(1).take_while(|above| *above != root);
    let may_be_a_template = audience.standing == Standing::Offered || holds_samples(file_name(skill));
    audience.is_kept() || (may_be_a_template && above.any(|it| holds_samples(file_name(it))))
}

/// Whether a file is a link to another that is part of a skill, and so has these findings itself.
fn is_checked_elsewhere(snapshot: &Snapshot, path: &Path) -> bool {
    let entries = snapshot.list_for_name(folder_of(path), file_name(path));
    let is_link = entries.iter().any(|entry| entry.is_link && entry.name == file_name(path));
    is_link && {
        let root = root_of(snapshot, path);
        let real = snapshot.real_path_in(&root, path);
        real != path && real.starts_with(&root) && skill_folder_of(snapshot, &real).is_some()
    }
}
