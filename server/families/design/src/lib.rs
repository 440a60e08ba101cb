//! Design sets: five files that must agree before they are locked.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod ide;
mod model;
mod prose;
mod report;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::completer::Completer;
use kleene_lint::ide::Hover;
use kleene_lint::names::{Occurrence, Renaming};
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Family, Format, Unit};
use kleene_project::paths::folder_of;
use model::members::{Artifact, sets_with};
use model::set::{Files, Set};

use crate::ide::{completion, hover, navigation};
use crate::model::members;

#[derive(Default)]
pub struct Design;

struct SetUnit(Arc<Unit>);

impl Query for SetUnit {
    fn compute(snapshot: &Snapshot, folder: &Path) -> SetUnit {
        let Some(files) = Files::of(snapshot, folder) else { return SetUnit(Arc::default()) };
        let set = Set::new(snapshot, &files);
        let mut unit = Unit::new(files.members.paths().map(Path::to_owned).collect());
        let is_skipped = set.is_skipped();
        unit.run(snapshot, files.members.anchor().1, &set, checks::ALL.iter().copied());
        unit.is_partial |= is_skipped || !set.is_complete();
        SetUnit(Arc::new(unit))
    }
}

impl Family for Design {
    fn name(&self) -> &'static str {
        "design"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL.iter().map(|it| &it.check).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        (!sets_with(snapshot, path).is_empty()).then_some(Format::Yaml)
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        sets_with(snapshot, path).iter().map(|folder| snapshot.get::<SetUnit>(folder).0.clone()).collect()
    }

    fn defines_names(&self, snapshot: &Snapshot, path: &Path) -> bool {
        self.claim(snapshot, path).is_some()
    }

    fn occurrences(&self, snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
        navigation::occurrences(snapshot, path)
    }

    fn vet_rename(&self, snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
        navigation::vet_rename(snapshot, renaming)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        completion::complete(completer);
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        sets_with(snapshot, path).iter().filter_map(|folder| Files::of(snapshot, folder)).find_map(|files| {
            let artifact = Artifact::ALL.into_iter().find(|&artifact| files.members.path(artifact) == Some(path))?;
            hover::hover(&Set::new(snapshot, &files), artifact, offset)
        })
    }

    /// A file that serves sets elsewhere stands for one only if there is no doubt which.
    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        let sets = sets_with(snapshot, file);
        let own =
            sets.iter().find(|folder| *folder == folder_of(file) && !members::only_serves_others(snapshot, folder));
        own.or(sets.first().filter(|_| sets.len() == 1)).cloned()
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, diagnose: Diagnose) -> Result<Report, String> {
        let files = Files::of(snapshot, subject).ok_or("this folder is no design set")?;
        Ok(report::report(&Set::new(snapshot, &files), diagnose))
    }
}
