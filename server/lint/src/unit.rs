//! Running checks, and taking their findings.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use kleene_db::{Cancelled, Snapshot};
use kleene_syntax::Span;
use serde::Serialize;

use crate::checks::internal_error::{self, Crash};
use crate::{Check, Declaration, Finding, Input, Severity};

/// Past this many findings of one code in a file, one more gives the total.
const MOST_FINDINGS: usize = 10_000;

/// The detail of the finding that stands for all those past the limit of one code in a file.
#[derive(Serialize)]
pub struct Overflow {
    pub total: usize,
}

/// The findings of one unit of work, such as a mapping with its skills.
#[derive(Default)]
pub struct Unit {
    /// The files that belong together in it.
    pub members: Vec<PathBuf>,
    pub findings: Vec<Finding>,
    /// Whether a check could not run or finish, so that its silence proves nothing.
    pub is_partial: bool,
    /// Whether its file is past a limit, so that no other family looks at it.
    pub is_refused: bool,
}

impl Unit {
    pub fn new(members: Vec<PathBuf>) -> Unit {
        Unit { members, ..Unit::default() }
    }

    /// Runs on the file `path` those of some checks that have something to look at.
    pub fn run<'a, I: Input>(
        &mut self,
        snapshot: &Snapshot,
        path: &Path,
        input: &I::Borrowed<'a>,
        checks: impl IntoIterator<Item = &'static Declaration<I>>,
    ) where
        I::Run: Fn(&I::Borrowed<'a>, &mut Sink<'_>),
    {
        for check in checks {
            self.run_one(snapshot, path, check, &|sink| {
                if (check.when)(input) {
                    (check.run)(input, sink);
                }
            });
        }
    }

    /// A panic costs only the findings of this check.
    pub fn run_one(&mut self, snapshot: &Snapshot, path: &Path, check: &'static Check, run: &dyn Fn(&mut Sink<'_>)) {
        let mut sink = Sink { check, path, snapshot, findings: Vec::new(), dropped: 0 };
        match isolated(|| run(&mut sink)) {
            Ok(()) => self.findings.extend(sink.finish()),
            Err(payload) => self.report_crash(snapshot, path, &Crash { culprit: check.code, payload: &*payload }),
        }
    }

    /// For a file that is not meant to load where it lies.
    pub fn demote_to_info(&mut self) {
        self.findings.iter_mut().for_each(|finding| finding.severity = Severity::Info);
    }

    pub fn report_crash(&mut self, snapshot: &Snapshot, path: &Path, crash: &Crash<'_>) {
        self.is_partial = true;
        self.run(snapshot, path, crash, [&internal_error::CHECK]);
    }
}

/// Catches a panic, but lets a cancellation through.
pub fn isolated<T>(work: impl FnOnce() -> T) -> std::thread::Result<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Err(payload) if payload.is::<Cancelled>() => panic::resume_unwind(payload),
        result => result,
    }
}

/// Takes the findings of one check.
pub struct Sink<'a> {
    check: &'static Check,
    path: &'a Path,
    snapshot: &'a Snapshot,
    findings: Vec<Finding>,
    dropped: usize,
}

impl Sink<'_> {
    /// Reports a fault in the unit's own file. Details can be added to what it returns.
    pub fn report(&mut self, span: Span, message: impl AsRef<str>) -> &mut Finding {
        self.report_in(self.path, span, message)
    }

    pub fn report_in(&mut self, path: &Path, span: Span, message: impl AsRef<str>) -> &mut Finding {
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
    pub fn only_counts(&mut self) -> bool {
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
fn end_with_total(findings: &mut [Finding], total: usize) {
    if let Some(last) = findings.get_mut(MOST_FINDINGS) {
        let message = format!(
            "There are {total} findings of this code; the first {MOST_FINDINGS} are listed. Mend those to see the rest."
        );
        let mut summary = Finding::new(last.check, &last.path, last.span, &message);
        summary.severity(last.severity).detail(Overflow { total });
        *last = summary;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::limit;
    use crate::testing::Fixture;

    fn run(checks: &[fn(&mut Sink<'_>)]) -> Unit {
        let (mut unit, snapshot) = (Unit::default(), <Fixture>::new("").snapshot());
        checks.iter().for_each(|run| unit.run_one(&snapshot, &<Fixture>::path("a"), &limit::CHECK, run));
        unit
    }

    #[test]
    fn a_panic_costs_one_check_and_says_so() {
        let broken = |sink: &mut Sink<'_>| {
            sink.report(Span::default(), "lost");
            panic!("boom");
        };
        let unit = run(&[broken, |sink| _ = sink.report(Span::default(), "kept")]);
        let codes: Vec<_> = unit.findings.iter().map(|finding| finding.check.code).collect();
        assert_eq!(codes, ["syntax/internal_error", "syntax/limit"]);
        assert!(unit.findings[0].message.contains("syntax/limit") && unit.findings[0].message.contains("boom"));
        assert!(unit.is_partial);
    }

    #[test]
    fn one_finding_past_the_limit_gives_the_total() {
        let unit = run(&[|sink| (0..10_050).for_each(|at| _ = sink.report(Span::empty(at), "x"))]);
        assert_eq!(unit.findings.len(), 10_001);
        assert_eq!(unit.findings[10_000].data["total"], 10_050);
    }
}
