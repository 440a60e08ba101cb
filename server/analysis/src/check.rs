//! What a check is, and how one is declared and run.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use kleene_syntax::Span;
use serde::{Deserialize, Serialize};

use crate::db::{Cancelled, Snapshot};
use crate::finding::Finding;
use crate::syntax::checks::internal_error;

/// Past this many findings of one code in a file, one more gives the total.
pub(crate) const MOST_FINDINGS: usize = 10_000;

/// In order from the most severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl Severity {
    pub const ALL: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Info];

    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
        }
    }
}

#[derive(Debug)]
pub struct Check {
    /// `family/name`.
    pub code: &'static str,
    /// The usual one. A finding may have another.
    pub severity: Severity,
    /// Whether it runs only under the `strict` profile, or when it is asked for by its code.
    pub strict_only: bool,
    /// Its doc comment, line by line.
    pub(crate) doc: &'static [&'static str],
}

impl Check {
    pub fn family(&self) -> &'static str {
        self.code.split_once('/').map_or(self.code, |(family, _)| family)
    }

    pub fn name(&self) -> &'static str {
        self.code.split_once('/').map_or(self.code, |(_, name)| name)
    }

    /// Its manual page, in Markdown.
    pub fn manual(&self) -> String {
        self.doc.iter().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// Its manual page under its code, with a word before each example.
    pub fn page(&self) -> String {
        let labelled = |found: &regex::Captures<'_>| {
            format!("{}:\n\n{}", if &found[2] == "bad" { "Bad" } else { "Good" }, &found[1])
        };
        let manual = self.manual();
        format!(
            "{} ({})\n\n{}",
            self.code,
            self.level(),
            pattern!(r"(?m)^(`{3,}\w*) (bad|good)$").replace_all(&manual, labelled)
        )
    }

    /// "warning", or "info, strict only".
    pub fn level(&self) -> String {
        format!("{}{}", self.severity.name(), if self.strict_only { ", strict only" } else { "" })
    }

    /// The first paragraph of its manual page, on one line.
    pub fn summary(&self) -> String {
        self.doc.iter().map(|line| line.trim()).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// Whether `selector` is its code or its family.
    pub fn matches(&self, selector: &str) -> bool {
        selector == self.code || selector == self.family()
    }
}

/// Declares the check of a file. The doc comment is its manual page.
macro_rules! check {
    ($(#[doc = $doc:literal])+ $code:literal, $severity:ident $(, strict_only: $strict_only:literal)?) => {
        $(#[doc = $doc])+
        pub(crate) static CHECK: $crate::Check = $crate::Check {
            code: $code,
            severity: $crate::Severity::$severity,
            strict_only: false $(|| $strict_only)?,
            doc: &[$($doc),+],
        };
    };
}

/// The registry of a family: one line for each check, which is a module with `CHECK` and `run`.
macro_rules! checks {
    ($unit:ty: $($module:ident,)+) => {
        $(pub(crate) mod $module;)+

        type Run = fn(&$unit, &mut $crate::check::Sink<'_>);

        pub(crate) static ALL: &[(&$crate::Check, Run)] = &[$((&$module::CHECK, $module::run)),+];

        pub(crate) fn all() -> Vec<&'static $crate::Check> {
            vec![$(&$module::CHECK),+]
        }
    };
}

/// The findings of one unit of work, such as a mapping with its skills.
#[derive(Default)]
pub(crate) struct Unit {
    /// The files that belong together in it.
    pub(crate) members: Vec<PathBuf>,
    pub(crate) findings: Vec<Finding>,
    /// Whether a check could not run or finish, so that its silence proves nothing.
    pub(crate) is_partial: bool,
    /// Whether its file is past a limit, so that no other family looks at it.
    pub(crate) is_refused: bool,
}

impl Unit {
    pub(crate) fn new(members: Vec<PathBuf>) -> Unit {
        Unit { members, ..Unit::default() }
    }

    /// Runs checks on the file `path`. A panic in one costs only that one's findings.
    pub(crate) fn run<'c, Input, Run: Fn(&Input, &mut Sink<'_>) + 'c>(
        &mut self,
        snapshot: &Snapshot,
        path: &Path,
        input: &Input,
        checks: impl IntoIterator<Item = &'c (&'static Check, Run)>,
    ) {
        for (check, run) in checks {
            let mut sink = Sink { check, path, snapshot, findings: Vec::new(), dropped: 0 };
            match isolated(|| run(input, &mut sink)) {
                Ok(()) => self.findings.extend(sink.finish()),
                Err(payload) => {
                    self.is_partial = true;
                    self.findings.push(internal_error::finding(check.code, path, &*payload));
                }
            }
        }
    }
}

/// Catches a panic, but lets a cancellation through.
pub(crate) fn isolated<T>(work: impl FnOnce() -> T) -> std::thread::Result<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Err(payload) if payload.is::<Cancelled>() => panic::resume_unwind(payload),
        result => result,
    }
}

/// Takes the findings of one check.
pub(crate) struct Sink<'a> {
    check: &'static Check,
    path: &'a Path,
    snapshot: &'a Snapshot,
    findings: Vec<Finding>,
    dropped: usize,
}

impl Sink<'_> {
    /// Reports a fault in the unit's own file. Details can be added to what it returns.
    pub(crate) fn report(&mut self, span: Span, message: impl AsRef<str>) -> &mut Finding {
        self.report_in(self.path, span, message)
    }

    pub(crate) fn report_in(&mut self, path: &Path, span: Span, message: impl AsRef<str>) -> &mut Finding {
        self.snapshot.check_cancelled();
        // One finding past the limit is kept as the place for the total.
        if self.findings.len() > MOST_FINDINGS {
            self.findings.pop();
            self.dropped += 1;
        }
        self.findings.push_mut(Finding::new(self.check, path, span, message.as_ref()))
    }

    /// For a check whose findings can grow with the square of its input. If this is true, the
    /// finding at hand has been counted and need not be worded.
    pub(crate) fn only_counts(&mut self) -> bool {
        let is_full = self.findings.len() > MOST_FINDINGS;
        self.dropped += usize::from(is_full);
        is_full
    }

    fn finish(mut self) -> Vec<Finding> {
        let total = self.findings.len() + self.dropped;
        end_with_total(&mut self.findings, total);
        self.findings
    }
}

/// Turns the finding past the limit into one that gives the total.
pub(crate) fn end_with_total(findings: &mut [Finding], total: usize) {
    if let Some(last) = findings.get_mut(MOST_FINDINGS) {
        let message = format!(
            "There are {total} findings of this code; the first {MOST_FINDINGS} are listed. Mend those to see the rest."
        );
        let mut summary = Finding::new(last.check, &last.path, last.span, &message);
        summary.severity(last.severity).data("total", total);
        *last = summary;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::checks::{limit, yaml};
    use crate::testing::Fixture;

    type Run = fn(&(), &mut Sink<'_>);

    fn run(checks: &[(&'static Check, Run)]) -> Unit {
        let mut unit = Unit::default();
        unit.run(&Fixture::new("").snapshot(), &Fixture::path("a"), &(), checks);
        unit
    }

    #[test]
    fn a_panic_costs_one_check_and_says_so() {
        let broken: Run = |_, sink| {
            sink.report(Span::default(), "lost");
            panic!("boom");
        };
        let unit = run(&[(&yaml::CHECK, broken), (&limit::CHECK, |_, sink| _ = sink.report(Span::default(), "kept"))]);
        let codes: Vec<_> = unit.findings.iter().map(|finding| finding.check.code).collect();
        assert_eq!(codes, ["syntax/internal_error", "syntax/limit"]);
        assert!(unit.findings[0].message.contains("syntax/yaml") && unit.findings[0].message.contains("boom"));
    }

    #[test]
    fn one_finding_past_the_limit_gives_the_total() {
        let unit = run(&[(&yaml::CHECK, |_, sink| (0..10_050).for_each(|at| _ = sink.report(Span::empty(at), "x")))]);
        assert_eq!(unit.findings.len(), 10_001);
        assert_eq!(unit.findings[10_000].data["total"], 10_050);
    }
}
