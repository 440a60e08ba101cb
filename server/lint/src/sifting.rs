//! From the findings of some units to those that a file's settings and directives let through.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_project::directives::Directives;
use kleene_project::settings::Settings;
use rustc_hash::FxHashSet;

use crate::{Diagnostic, FileDiagnostics, Finding, Unit};

pub struct Sieve<'a> {
    snapshot: &'a Snapshot,
    path: &'a Path,
    pub settings: Arc<Settings>,
    pub directives: Arc<Directives>,
    /// The indices of the suppressions that have hidden a finding.
    pub used: FxHashSet<usize>,
    findings: Vec<Finding>,
    members: Vec<PathBuf>,
}

impl<'a> Sieve<'a> {
    pub fn new(snapshot: &'a Snapshot, path: &'a Path) -> Sieve<'a> {
        let (settings, directives) = (Settings::of(snapshot, path), snapshot.get(path));
        let (used, findings) = Default::default();
        Sieve { snapshot, path, settings, directives, used, findings, members: vec![path.to_owned()] }
    }

    /// Takes the findings that are in this file, without repeats.
    pub fn add(&mut self, units: &[Arc<Unit>]) {
        let mut seen = FxHashSet::default();
        let findings = units.iter().flat_map(|unit| &unit.findings);
        for finding in findings.filter(|finding| finding.path.as_os_str() == self.path) {
            let check = finding.check;
            let Some(severity) = check.severity_under(&self.settings, finding.severity) else { continue };
            let suppressions = self.directives.suppressing([check.code, check.family()], finding.span);
            if suppressions.is_empty() && seen.insert((check.code, finding.span, &finding.message, &finding.related)) {
                self.findings.push_mut(finding.clone()).severity(severity);
            }
            self.used.extend(suppressions);
        }
        self.members.extend(units.iter().flat_map(|unit| &unit.members).cloned());
    }

    pub fn finish(mut self) -> FileDiagnostics {
        self.findings.sort_by_key(|finding| (finding.span, finding.check.code));
        self.members.sort();
        self.members.dedup();
        let diagnostics = self.findings.into_iter().map(|finding| Diagnostic::new(self.snapshot, finding)).collect();
        FileDiagnostics { diagnostics, members: self.members, ..FileDiagnostics::default() }
    }
}
