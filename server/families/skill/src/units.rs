//! Which checks run together: those of a SKILL.md, and those of each Markdown file of a skill.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::{Severity, Unit};
use kleene_project::paths::folder_of;
use kleene_project::skills::{is_skill, skill_folder_of};

use crate::checks;
use crate::model::content::{self, Content};
use crate::model::hosts::HostOrigin;
use crate::model::place;
use crate::model::skill::Skill;

pub(crate) fn of(snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
    let skill = is_skill(snapshot, path).then(|| snapshot.get::<SkillUnit>(path).0.clone());
    let content = skill_folder_of(snapshot, path).map(|_| snapshot.get::<ContentUnit>(path).0.clone());
    skill.into_iter().chain(content).collect()
}

struct SkillUnit(Arc<Unit>);

impl Query for SkillUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> SkillUnit {
        // Only an editor and the fix loop ask which files belong together.
        let members = (!snapshot.is_one_run()).then(|| content::markdown_files(snapshot, folder_of(path)).to_vec());
        let mut unit = Unit::new(members.unwrap_or_default());
        if let Some(skill) = Skill::new(snapshot, path) {
            unit.run(snapshot, path, &skill, checks::OF_SKILL.iter().copied());
            if skill.hosts.origin != HostOrigin::Settings && place::is_sample(snapshot, path) {
                unit.findings.iter_mut().for_each(|finding| finding.severity = Severity::Info);
            }
        }
        SkillUnit(Arc::new(unit))
    }
}

struct ContentUnit(Arc<Unit>);

impl Query for ContentUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> ContentUnit {
        let mut unit = Unit::default();
        if let Some(content) = Content::read(snapshot, path) {
            unit.run(snapshot, path, &content, checks::OF_CONTENT.iter().copied());
        }
        ContentUnit(Arc::new(unit))
    }
}
