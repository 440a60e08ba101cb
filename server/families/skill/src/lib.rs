//! Skills: which host loses what, and why.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod ide;
mod model;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod units;

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::completer::Completer;
use kleene_lint::ide::Hover;
use kleene_lint::names::{Occurrence, PathUse, Renaming};
use kleene_lint::{Check, Family, Format, Unit};
use kleene_project::paths::file_name;
use kleene_project::plugin::SKILL_FILE;
use kleene_project::skills::{is_skill, skill_folder_of};

use crate::ide::{completion, hover, navigation};
use crate::model::content::Content;
use crate::model::peers;
use crate::model::skill::Skill;

#[derive(Default)]
pub struct Skills;

impl Family for Skills {
    fn name(&self) -> &'static str {
        "skill"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::OF_SKILL.iter().map(|it| &it.check).chain(checks::OF_CONTENT.iter().map(|it| &it.check)).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        skill_folder_of(snapshot, path).map(|_| Format::Markdown)
    }

    fn prepare(&self, snapshot: &Snapshot, path: &Path) {
        (file_name(path) == SKILL_FILE).then(|| snapshot.get::<peers::Claims>(path));
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        units::of(snapshot, path)
    }

    fn defines_names(&self, snapshot: &Snapshot, path: &Path) -> bool {
        is_skill(snapshot, path)
    }

    fn occurrences(&self, snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
        navigation::occurrences(snapshot, path)
    }

    fn checks_links(&self, snapshot: &Snapshot, path: &Path) -> bool {
        skill_folder_of(snapshot, path).is_some()
    }

    fn paths(&self, snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
        Content::read(snapshot, path).map(|it| checks::missing_file::paths(&it)).unwrap_or_default()
    }

    fn vet_rename(&self, snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
        navigation::vet_rename(snapshot, renaming)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        completion::complete(completer);
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        hover::hover(&is_skill(snapshot, path).then(|| Skill::new(snapshot, path))??, offset)
    }
}
