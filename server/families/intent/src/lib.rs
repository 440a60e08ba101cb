//! Intent mappings: which request goes where, and what is wrong with that.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod brief;
mod checks;
mod context;
mod details;
mod expectations;
mod fixes;
mod ide;
mod init;
mod model;
mod proof;
mod repair;
mod report;
mod routing;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::completer::Completer;
use kleene_lint::fix::Fix;
use kleene_lint::graph::Graph;
use kleene_lint::ide::{Hover, InlayHint};
use kleene_lint::names::{Occurrence, Renaming};
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Diagnostic, Family, Format, Unit};
use kleene_syntax::Span;

use crate::context::{Context, MappingUnit};
use crate::ide::{completion, hover, misses, navigation};
pub use crate::init::{FirstMapping, first_mapping};
pub use crate::model::discovery::{MAPPING_FILE, mappings_under};
use crate::model::discovery::{has_name_of_mapping, is_mapping, mappings_for_skill};
use crate::model::workflow::is_workflow;
use crate::report::graph;
pub use crate::report::route::{route, route_diff};

#[derive(Default)]
pub struct Intent;

/// A mapping itself, or those that route to a skill.
fn mappings_for(snapshot: &Snapshot, path: &Path) -> Vec<PathBuf> {
    if is_mapping(snapshot, path) { vec![path.to_owned()] } else { mappings_for_skill(snapshot, path) }
}

fn contexts_for<'a>(snapshot: &'a Snapshot, path: &Path) -> impl Iterator<Item = Context<'a>> + use<'a> {
    let contexts = mappings_for(snapshot, path).into_iter().filter_map(|mapping| Context::new(snapshot, &mapping));
    contexts.filter(|context| context.mapping().is_usable)
}

impl Family for Intent {
    fn name(&self) -> &'static str {
        "intent"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL.iter().map(|it| &it.check).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        is_mapping(snapshot, path).then_some(Format::Yaml)
    }

    fn reserves(&self, _snapshot: &Snapshot, path: &Path) -> bool {
        has_name_of_mapping(path)
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        mappings_for(snapshot, path).iter().map(|mapping| snapshot.get::<MappingUnit>(mapping).0.clone()).collect()
    }

    fn defines_names(&self, snapshot: &Snapshot, path: &Path) -> bool {
        is_mapping(snapshot, path) || is_workflow(path)
    }

    fn occurrences(&self, snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
        navigation::occurrences(snapshot, path)
    }

    fn vet_rename(&self, snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
        navigation::vet_rename(snapshot, renaming)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        if is_mapping(completer.snapshot, completer.path) {
            completion::complete(completer);
        }
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        if is_mapping(snapshot, path) {
            hover::in_mapping(&Context::new(snapshot, path)?, offset)
        } else {
            hover::in_skill(snapshot, path, offset)
        }
    }

    fn inlay_hints(&self, snapshot: &Snapshot, path: &Path) -> Vec<InlayHint> {
        let hints = |context: Context<'_>| match context.mapping().path == path {
            true => [expectations::hints(&context.routing), misses::hints_in_mapping(&context)]
                .into_iter()
                .flatten()
                .collect(),
            false => misses::hints_in_skill(&context, path),
        };
        contexts_for(snapshot, path).flat_map(hints).collect()
    }

    fn assists(&self, snapshot: &Snapshot, path: &Path, range: Span, findings: &[Diagnostic]) -> Vec<Fix> {
        let fixes = |context: Context<'_>| match context.mapping().path == path {
            true => [misses::fixes_in_mapping(&context, range), expectations::pins(&context, range, findings)].concat(),
            false => misses::fixes_in_skill(&context, path, range),
        };
        let first_mapping = is_mapping(snapshot, path).then(|| init::in_empty_mapping(snapshot, path)).flatten();
        contexts_for(snapshot, path).flat_map(fixes).chain(first_mapping).collect()
    }

    fn has_report(&self) -> bool {
        true
    }

    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        is_mapping(snapshot, file).then(|| file.to_owned())
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, diagnose: Diagnose) -> Result<Report, String> {
        Ok(report::report(snapshot, subject, diagnose))
    }

    fn graph(&self, snapshot: &Snapshot, subject: &Path) -> Result<Graph, String> {
        report::route::usable(snapshot, subject)?;
        Ok(Context::new(snapshot, subject).map(|context| graph::graph(&context)).unwrap_or_default())
    }
}
