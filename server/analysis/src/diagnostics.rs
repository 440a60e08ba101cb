//! A file's findings as the editor and the command line both show them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::{ColumnUnit, Position, Span, Text};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use crate::check::{Unit, isolated};
use crate::db::{Snapshot, SourceError};
use crate::directives::Directives;
use crate::family::FAMILIES;
use crate::finding::Finding;
use crate::fix::Fix;
use crate::syntax::checks::{internal_error, unused_suppression};
use crate::{Check, Severity, paths};

/// A span with the text that it is a span of.
#[derive(Clone, Debug)]
pub struct Place {
    pub path: PathBuf,
    pub text: Text,
    pub span: Span,
}

impl Place {
    pub fn range(&self, unit: ColumnUnit) -> (Position, Position) {
        (self.text.position(self.span.start(), unit), self.text.position(self.span.end(), unit))
    }

    /// `path:line:column`, with the path as seen from `base`.
    pub fn label(&self, base: &Path) -> String {
        let (start, _) = self.range(ColumnUnit::Char);
        format!("{}:{}:{}", paths::relative(&self.path, base), start.line + 1, start.column + 1)
    }

    fn json_range(&self) -> (Value, Value) {
        let point = |position: Position| json!({"line": position.line + 1, "column": position.column + 1});
        let (start, end) = self.range(ColumnUnit::Char);
        (point(start), point(end))
    }
}

#[derive(Clone)]
pub struct Diagnostic {
    pub place: Place,
    /// Other places involved, each with a label.
    pub related: Vec<(Place, String)>,
    finding: Finding,
}

impl Diagnostic {
    pub fn check(&self) -> &'static Check {
        self.finding.check
    }

    pub fn code(&self) -> &'static str {
        self.finding.check.code
    }

    pub fn severity(&self) -> Severity {
        self.finding.severity
    }

    pub fn message(&self) -> &str {
        &self.finding.message
    }

    pub fn data(&self) -> &Map<String, Value> {
        &self.finding.data
    }

    /// Computes the fixes. The files must not have changed since the diagnostic was made.
    pub fn fixes(&self, snapshot: &Snapshot) -> Vec<Fix> {
        self.finding.fixes.as_ref().and_then(|make| isolated(|| make(snapshot)).ok()).unwrap_or_default()
    }

    /// One entry of `findings` in JSON output, with paths as seen from `base`.
    pub fn to_json(&self, snapshot: &Snapshot, base: &Path) -> Value {
        let related = self.related.iter().map(|(place, message)| {
            let (start, end) = place.json_range();
            json!({"path": paths::relative(&place.path, base), "start": start, "end": end, "message": message})
        });
        let fixes = self
            .fixes(snapshot)
            .into_iter()
            .map(|fix| json!({"title": fix.title, "safety": fix.safety, "preferred": fix.is_preferred}));
        let (start, end) = self.place.json_range();
        json!({
            "path": paths::relative(&self.place.path, base),
            "code": self.code(),
            "severity": self.severity(),
            "message": self.message(),
            "start": start,
            "end": end,
            "related": related.collect::<Value>(),
            "fixes": fixes.collect::<Value>(),
            "data": self.data(),
        })
    }
}

#[derive(Default)]
pub struct FileDiagnostics {
    /// In order of position.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that share a unit with this one, itself included. Empty for a file that is not ours.
    pub members: Vec<PathBuf>,
    /// Whether a quick snapshot put some work off, so that a full one may find more.
    pub is_provisional: bool,
    /// How many findings the baseline hides.
    pub in_baseline: usize,
}

impl Snapshot {
    pub fn diagnostics(&self, path: &Path) -> FileDiagnostics {
        let (units, is_provisional) = self.watch_provisional(|snapshot| snapshot.units(path));
        if units.is_empty() {
            return FileDiagnostics { is_provisional, ..FileDiagnostics::default() };
        }
        let settings = self.settings(path);
        let directives = self.get::<Directives>(path);

        let mut seen = FxHashSet::default();
        let mut used = FxHashSet::default();
        let mut findings = Vec::new();
        for finding in units.iter().flat_map(|unit| &unit.findings).filter(|finding| finding.path.as_os_str() == path) {
            let Some(severity) = settings.severity(finding.check, finding.severity) else { continue };
            let suppressions = directives.suppressing(finding.check, finding.span);
            if suppressions.is_empty()
                && seen.insert((finding.check.code, finding.span, &finding.message, &finding.related))
            {
                findings.push(Finding { severity, ..finding.clone() });
            }
            used.extend(suppressions);
        }
        let all_ran = !is_provisional && !units.iter().any(|unit| unit.is_partial);
        if let Some(severity) = settings
            .severity(&unused_suppression::CHECK, Severity::Error)
            .filter(|_| all_ran && !directives.suppressions.is_empty())
        {
            let unused = unused_suppression::findings(path, &self.shown_text(path), &directives, &settings, &used);
            let reported =
                unused.into_iter().filter(|finding| directives.suppressing(finding.check, finding.span).is_empty());
            findings.extend(reported.map(|finding| Finding { severity, ..finding }));
        }
        findings.sort_by_key(|finding| (finding.span, finding.check.code));

        let mut members: Vec<PathBuf> =
            units.iter().flat_map(|unit| &unit.members).cloned().chain([path.to_owned()]).collect();
        members.sort();
        members.dedup();
        let mut diagnostics = findings.into_iter().map(|finding| self.locate(finding)).collect();
        let in_baseline = self.hide_known(path, &mut diagnostics);
        FileDiagnostics { diagnostics, members, is_provisional, in_baseline }
    }

    /// Works out what the checks of other files need to know of this one. Calls for many files can share the cores.
    pub fn prepare(&self, path: &Path) {
        _ = isolated(|| FAMILIES.iter().for_each(|family| family.prepare(self, path)));
    }

    /// Whether any check looks at a file. One that its name rules out is not read.
    pub fn is_ours(&self, path: &Path) -> bool {
        isolated(|| crate::syntax::format_of(self, path).is_some()).unwrap_or(true)
    }

    fn units(&self, path: &Path) -> Vec<Arc<Unit>> {
        let selected = FAMILIES.iter().filter(|family| self.config().selection.may_select(family.name()));
        let units = selected.flat_map(|family| {
            isolated(|| family.units(self, path)).unwrap_or_else(|payload| {
                let findings = vec![internal_error::finding(family.name(), path, &*payload)];
                vec![Arc::new(Unit { findings, is_partial: true, ..Unit::default() })]
            })
        });
        let mut all = Vec::new();
        for unit in units {
            if all.push_mut(unit).is_refused {
                break;
            }
        }
        all
    }

    pub(crate) fn place(&self, path: &Path, span: Span) -> Place {
        Place { path: path.to_owned(), text: self.shown_text(path), span }
    }

    pub(crate) fn locate(&self, finding: Finding) -> Diagnostic {
        let related =
            finding.related.iter().map(|(path, span, message)| (self.place(path, *span), message.clone())).collect();
        Diagnostic { place: self.place(&finding.path, finding.span), related, finding }
    }

    /// The text that a file's spans refer to, even if it could not be decoded.
    fn shown_text(&self, path: &Path) -> Text {
        match self.try_source(path) {
            Ok(source) => source.text,
            Err(SourceError::Encoding(fault)) => fault.lossy,
            Err(SourceError::Read(_)) => Text::default(),
        }
    }
}
