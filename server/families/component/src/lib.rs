//! Agents, commands, tools, workflows, schemas and configs: for their host everywhere, and by a preset's house rules.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod ide;
mod model;
mod report;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::completer::Completer;
use kleene_lint::graph::Graph;
use kleene_lint::ide::Hover;
use kleene_lint::names::{Occurrence, Renaming};
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Family, Format, Group, Unit};
use kleene_project::root::root_of;
use kleene_project::settings::Settings;

use crate::ide::{completion, hover, navigation};
use crate::model::file::File;
use crate::model::links::{Origin, Point};
use crate::model::place::{Kind, place_of};
use crate::model::registry::Registry;
use crate::model::{links, registry};

/// A component as its checks see it.
pub(crate) struct Component<'a> {
    snapshot: &'a Snapshot,
    file: &'a File,
    matrix: OnceCell<BTreeMap<Point, Origin>>,
}

impl Component<'_> {
    fn kind(&self) -> Kind {
        self.file.place.kind
    }

    /// Takes a walk of the workspace, so checks ask only when they have a name to look up.
    fn registry(&self) -> Arc<Registry> {
        Registry::around(self.snapshot, &self.file.path)
    }

    fn points(&self) -> impl ExactSizeIterator<Item = &Point> {
        self.matrix.get_or_init(|| links::matrix(self.snapshot, self.file)).keys()
    }

    fn is_strict(&self) -> bool {
        Settings::of(self.snapshot, &self.file.path).is_strict()
    }
}

struct FileUnit(Arc<Unit>);

impl Query for FileUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> FileUnit {
        let mut unit = Unit::new(vec![path.to_owned()]);
        let Some(file) = File::read(snapshot, path) else { return FileUnit(Arc::new(unit)) };
        // A file that does not parse has that one finding, and no flood of what then seems to be missing.
        let is_broken =
            !file.is_whole() || (matches!(file.place.kind, Kind::Schema | Kind::Config) && file.data.is_none());
        let applies = |check: &Check| check.group != Group::Preset || (file.place.is_in_preset && !is_broken);
        let component = Component { snapshot, file: &file, matrix: OnceCell::new() };
        unit.run(snapshot, path, &component, checks::ALL.iter().copied().filter(|check| applies(check)));
        unit.is_partial |= is_broken;
        unit.findings.iter_mut().for_each(checks::classify);
        FileUnit(Arc::new(unit))
    }
}

#[derive(Default)]
pub struct Components;

impl Family for Components {
    fn name(&self) -> &'static str {
        "component"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL.iter().map(|it| &it.check).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        Some(match place_of(snapshot, path)?.kind {
            Kind::Config => Format::Yaml,
            Kind::Agent | Kind::Command | Kind::Workflow => Format::Markdown,
            Kind::Tool | Kind::Schema | Kind::Manifest => Format::Other,
        })
    }

    fn prepare(&self, snapshot: &Snapshot, path: &Path) {
        place_of(snapshot, path).map(|_| snapshot.get::<registry::Declared>(path));
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        place_of(snapshot, path).map(|_| snapshot.get::<FileUnit>(path).0.clone()).into_iter().collect()
    }

    fn defines_names(&self, snapshot: &Snapshot, path: &Path) -> bool {
        place_of(snapshot, path).is_some()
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
        hover::hover(snapshot, &*File::read(snapshot, path)?, offset)
    }

    /// A manifest alone is no reason for a report: plugins that hold only skills have one too.
    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        place_of(snapshot, file).filter(|place| place.kind != Kind::Manifest).map(|_| root_of(snapshot, file))
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, diagnose: Diagnose) -> Result<Report, String> {
        Ok(report::report(snapshot, subject, diagnose))
    }

    fn graph(&self, snapshot: &Snapshot, subject: &Path) -> Result<Graph, String> {
        Ok(report::graph(snapshot, subject))
    }
}
