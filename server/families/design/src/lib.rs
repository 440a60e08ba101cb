//! Design sets: five files that must agree before they are locked.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod drafts;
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
use kleene_lint::names::{Occurrence, PathUse, Renaming};
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Family, Format, Unit};

use crate::ide::{completion, hover, navigation};
use crate::model::members::{set_meant_by, sets_with};
use crate::model::set::{Set, SetFiles};

#[derive(Default)]
pub struct Design;

struct SetUnit(Arc<Unit>);

impl Query for SetUnit {
    fn compute(snapshot: &Snapshot, folder: &Path) -> SetUnit {
        let Some(files) = SetFiles::of(snapshot, folder) else { return SetUnit(Arc::default()) };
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

    fn paths(&self, snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
        navigation::paths(snapshot, path)
    }

    fn vet_rename(&self, snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
        navigation::vet_rename(snapshot, renaming)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        completion::complete(completer);
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        hover::hover(snapshot, path, offset)
    }

    fn has_report(&self) -> bool {
        true
    }

    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        set_meant_by(snapshot, file)
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, diagnose: Diagnose) -> Result<Report, String> {
        let files = SetFiles::of(snapshot, subject).ok_or("this folder is no design set")?;
        Ok(report::report(&Set::new(snapshot, &files), diagnose))
    }
}
