//! The test harness, with every family.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::FileDiagnostics;
use kleene_lint::ide::Hover;
use kleene_lint::testing::Analysis;

pub struct Whole;

impl Analysis for Whole {
    fn diagnostics(snapshot: &Snapshot, path: &Path) -> FileDiagnostics {
        crate::diagnostics(snapshot, path)
    }

    fn hover(snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        crate::ide::hover(snapshot, path, offset)
    }
}

kleene_lint::harness!(Whole);
