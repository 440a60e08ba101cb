//! What `kleene report` and `kleene graph` can be about.

use std::path::PathBuf;

use kleene_db::Snapshot;
use kleene_lint::Family;
use kleene_lint::graph::Graph;
use kleene_lint::report::Report;

use crate::diagnostics;
use crate::families::FAMILIES;

/// Something that has a report, such as one mapping.
pub struct Subject {
    family: &'static dyn Family,
    pub path: PathBuf,
}

impl Subject {
    pub fn family(&self) -> &'static str {
        self.family.name()
    }

    pub fn report(&self, snapshot: &Snapshot) -> Result<Report, String> {
        self.family.report(snapshot, &self.path, diagnostics)
    }

    pub fn graph(&self, snapshot: &Snapshot) -> Result<Graph, String> {
        self.family.graph(snapshot, &self.path)
    }
}

pub fn families_with_reports() -> impl Iterator<Item = &'static str> {
    FAMILIES.iter().filter(|family| family.has_report()).map(|family| family.name())
}

/// The subjects that some files belong to, each once.
pub fn subjects(snapshot: &Snapshot, files: &[PathBuf]) -> Vec<Subject> {
    let of_family = |&family: &&'static dyn Family| {
        let mut paths: Vec<PathBuf> = files.iter().filter_map(|file| family.subject(snapshot, file)).collect();
        paths.sort();
        paths.dedup();
        paths.into_iter().map(move |path| Subject { family, path })
    };
    FAMILIES.iter().flat_map(of_family).collect()
}
