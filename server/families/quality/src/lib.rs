//! Research packs and implementation plans, scored on their structure.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod gate;
mod ide;
mod model;
mod report;
mod scoring;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::checks::limit::{self, Excess};
use kleene_lint::completer::Completer;
use kleene_lint::ide::{Hover, InlayHint};
use kleene_lint::names::PathUse;
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Family, Format, Unit};
use kleene_project::settings::Config;
use kleene_syntax::Span;

pub use crate::gate::{GateOutcome, agent_for, gate, is_in_role};
use crate::model::pairing;
pub use crate::model::role::DocumentRole;
use crate::scoring::findings::ScoredDocument;
use crate::scoring::scorecard::UNREADABLE;

const TOO_LONG: &str = "This document is not scored: it passes the limit of 1 MiB. Split it, or exclude it.";

#[derive(Default)]
pub struct Quality;

impl Family for Quality {
    fn name(&self) -> &'static str {
        "quality"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::all()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        pairing::role(snapshot, path).map(|_| Format::Markdown)
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        if pairing::role(snapshot, path).is_some() && pairing::is_too_long(snapshot, path) {
            let mut unit = Unit::new(vec![path.to_owned()]);
            unit.run(snapshot, path, &Excess::Own(Span::default(), TOO_LONG), [&limit::CHECK]);
            return vec![Arc::new(unit)];
        }
        ScoredDocument::of(snapshot, path).map(|scored| scored.unit.clone()).into_iter().collect()
    }

    fn paths(&self, snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
        pairing::paths(snapshot, path)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        pairing::complete(completer);
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        ide::hover::hover(&ScoredDocument::of(snapshot, path)?.card, offset)
    }

    fn inlay_hints(&self, snapshot: &Snapshot, path: &Path) -> Vec<InlayHint> {
        ScoredDocument::of(snapshot, path).map(|scored| ide::inlay_hint::inlay_hint(&scored.card)).into_iter().collect()
    }

    fn has_report(&self) -> bool {
        true
    }

    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        pairing::role(snapshot, file).map(|_| file.to_owned())
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, _diagnose: Diagnose) -> Result<Report, String> {
        let scored = ScoredDocument::of(snapshot, subject).ok_or(UNREADABLE)?;
        Ok(report::report(&scored.card, Config::of(snapshot).base()))
    }
}
