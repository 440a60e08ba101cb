//! A finding as the editor and the command line both show it.

use std::any::Any;
use std::path::{Path, PathBuf};

use kleene_db::{Snapshot, SourceError};
use kleene_project::paths;
use kleene_project::secrets::concealed_text;
use kleene_syntax::{ColumnUnit, Position, Span, Text};
use serde_json::{Map, Value};

use crate::fix::{Demand, Fix, Safety};
use crate::record::{FindingRecord, FixRecord, Point, RelatedRecord};
use crate::unit::isolated;
use crate::{Check, Finding, Severity};

/// Gives a file's findings from every family, as the user sees them. A family is handed this, since it knows no other.
pub type Diagnose = fn(&Snapshot, &Path) -> FileDiagnostics;

/// A span with the text that it is a span of. Credentials in that text are hidden.
#[derive(Clone, Debug)]
pub struct Place {
    pub path: PathBuf,
    pub text: Text,
    pub span: Span,
}

impl Place {
    pub fn new(snapshot: &Snapshot, path: &Path, span: Span) -> Place {
        // Spans refer to a file's text even if it could not be decoded.
        let text = match snapshot.try_source(path) {
            Ok(source) => concealed_text(snapshot, path).unwrap_or(source.text),
            Err(SourceError::Encoding(fault)) => fault.lossy,
            Err(SourceError::Read(_)) => Text::default(),
        };
        Place { path: path.to_owned(), text, span }
    }

    fn points(&self) -> (Point, Point) {
        let point = |position: Position| Point { line: position.line + 1, column: position.column + 1 };
        let (start, end) = self.range(ColumnUnit::Char);
        (point(start), point(end))
    }

    pub fn range(&self, unit: ColumnUnit) -> (Position, Position) {
        (self.text.position(self.span.start(), unit), self.text.position(self.span.end(), unit))
    }

    /// `path:line:column`, with the path as seen from `base`.
    pub fn label(&self, base: &Path) -> String {
        let (start, _) = self.range(ColumnUnit::Char);
        format!("{}:{}:{}", paths::relative(&self.path, base), start.line + 1, start.column + 1)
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
    pub fn new(snapshot: &Snapshot, finding: Finding) -> Diagnostic {
        let related =
            finding.related.iter().map(|(path, span, label)| (Place::new(snapshot, path, *span), label.clone()));
        Diagnostic { place: Place::new(snapshot, &finding.path, finding.span), related: related.collect(), finding }
    }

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

    /// Only for output. To act on something in it, give the finding a detail and [`get`](Self::get) that.
    pub fn data(&self) -> &Map<String, Value> {
        &self.finding.data
    }

    pub fn is_faded(&self) -> bool {
        self.finding.is_faded
    }

    /// For one that is only counted. It lets go of the text of its file, and of all else that only a listing shows.
    pub fn abridge(&mut self) {
        (self.place.text, self.related, self.finding.related, self.finding.data) = Default::default();
    }

    pub fn may_have_fixes(&self) -> bool {
        self.finding.fixes.is_some()
    }

    /// The fixes to list with it. A harmful one is never the first, so it is not listed alone.
    pub fn fixes(&self, snapshot: &Snapshot) -> Vec<Fix> {
        let fixes = self.fixes_for(snapshot, Demand::InBulk);
        if fixes.iter().all(|fix| fix.is_harmful) { Vec::new() } else { fixes }
    }

    /// Computes the fixes, the harmful ones last. The files must not have changed since the diagnostic was made.
    pub fn fixes_for(&self, snapshot: &Snapshot, demand: Demand) -> Vec<Fix> {
        let made = self.finding.fixes.as_ref().and_then(|make| isolated(|| make(snapshot, demand)).ok());
        let mut fixes = made.unwrap_or_default();
        fixes.retain(|fix| demand != Demand::Safe || fix.safety == Safety::Safe);
        fixes.sort_by_key(|fix| fix.is_harmful);
        fixes
    }

    /// The last detail of a type that its check gave it.
    pub fn get<Detail: Any>(&self) -> Option<&Detail> {
        self.finding.get()
    }

    /// With paths as seen from `base`.
    pub fn record(&self, snapshot: &Snapshot, base: &Path) -> FindingRecord {
        let related = |(place, message): &(Place, String)| {
            let (start, end) = place.points();
            RelatedRecord { path: paths::relative(&place.path, base), start, end, message: message.clone() }
        };
        let fix = |fix: Fix| FixRecord { title: fix.title, safety: fix.safety, preferred: fix.is_preferred };
        let (start, end) = self.place.points();
        FindingRecord {
            path: paths::relative(&self.place.path, base),
            code: self.code(),
            severity: self.severity(),
            message: self.message().to_owned(),
            start,
            end,
            related: self.related.iter().map(related).collect(),
            fixes: self.fixes(snapshot).into_iter().map(fix).collect(),
            data: self.data().clone(),
        }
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
