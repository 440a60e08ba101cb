//! State maps: one document for each conditional branch of a domain, kept true to the code.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod authoring;
mod checks;
mod ide;
mod model;
mod report;
mod review;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::checks::limit;
use kleene_lint::completer::Completer;
use kleene_lint::graph::Graph;
use kleene_lint::ide::Hover;
use kleene_lint::names::{Occurrence, PathUse, Renaming};
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Family, Format, Unit};
use kleene_project::paths::folder_of;
use rustc_hash::FxHashMap;

pub use crate::authoring::init::init;
pub use crate::authoring::leads::{Commit, History};
pub use crate::authoring::scan::{Scan, UnreadFile, is_source_code, scan};
pub use crate::authoring::update::Update;
use crate::checks::unread_source;
use crate::ide::{completion, hover, navigation};
use crate::model::manifest;
use crate::model::map::Map;
use crate::model::membership::{is_in_map, map_of};
use crate::report::graph;
pub use crate::review::refresh::review;

#[derive(Default)]
pub struct States;

/// What the checks look at.
struct Checked<'a> {
    snapshot: &'a Snapshot,
    map: &'a Map,
}

/// A map is checked whole, and its findings are then dealt out, so that each file costs only its own share.
struct Units(FxHashMap<PathBuf, Arc<Unit>>);

impl Query for Units {
    fn compute(snapshot: &Snapshot, folder: &Path) -> Units {
        let map = &*snapshot.get::<Map>(folder);
        let mut whole = Unit::default();
        let first = map.states.first().map_or_else(|| folder.join(manifest::FILE), |state| state.path.clone());
        whole.run(snapshot, &first, &Checked { snapshot, map }, checks::ALL.iter().copied());
        whole.run_one(snapshot, &first, &limit::CHECK, &|sink| unread_source::report_limits(map, sink));

        let overviews = map.review.iter().map(|review| review.path.clone());
        let overviews: Vec<PathBuf> =
            overviews.chain(map.manifest.as_ref().map(|_| folder.join(manifest::FILE))).collect();
        let everything: Vec<PathBuf> = map.states.iter().map(|it| it.path.clone()).chain(overviews.clone()).collect();
        let mut units: FxHashMap<PathBuf, Unit> =
            overviews.iter().map(|it| (it.clone(), Unit::new(everything.clone()))).collect();
        for state in &map.states {
            let linked = state.steps().filter_map(|(_, other)| Some(&map.states[other?].path));
            let naming = state.source.map(|source| &map.sources[source].named_at.0);
            units.insert(state.path.clone(), Unit::new(linked.chain(naming).chain(&overviews).cloned().collect()));
        }
        for finding in whole.findings {
            units.entry(finding.path.clone()).or_default().findings.push(finding);
        }
        let is_partial =
            whole.is_partial || !map.unread.is_empty() || map.sources.iter().any(|it| it.branches.problem.is_some());
        Units(units.into_iter().map(|(path, unit)| (path, Arc::new(Unit { is_partial, ..unit }))).collect())
    }
}

impl Family for States {
    fn name(&self) -> &'static str {
        "states"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL.iter().map(|it| &it.check).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        is_in_map(snapshot, path).then(|| if path.ends_with(manifest::FILE) { Format::Yaml } else { Format::Markdown })
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        let units = is_in_map(snapshot, path).then(|| snapshot.get::<Units>(folder_of(path)));
        units.and_then(|units| units.0.get(path).cloned()).into_iter().collect()
    }

    fn defines_names(&self, snapshot: &Snapshot, path: &Path) -> bool {
        is_in_map(snapshot, path)
    }

    fn occurrences(&self, snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
        navigation::occurrences(snapshot, path)
    }

    fn checks_links(&self, snapshot: &Snapshot, path: &Path) -> bool {
        is_in_map(snapshot, path)
    }

    fn paths(&self, snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
        navigation::paths(snapshot, path)
    }

    fn vet_rename(&self, snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
        navigation::vet_rename(snapshot, renaming)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        if let Some(map) = map_of(completer.snapshot, completer.path) {
            completion::complete(&map, completer);
        }
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        hover::hover(&*map_of(snapshot, path)?, &snapshot.text(path)?, offset)
    }

    fn has_report(&self) -> bool {
        true
    }

    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        is_in_map(snapshot, file).then(|| folder_of(file).to_owned())
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, diagnose: Diagnose) -> Result<Report, String> {
        Ok(report::report(snapshot, &snapshot.get::<Map>(subject), diagnose))
    }

    fn graph(&self, snapshot: &Snapshot, subject: &Path) -> Result<Graph, String> {
        Ok(graph::graph(&snapshot.get::<Map>(subject)))
    }
}
