//! The last lines of a run.

use kleene_lint::{Diagnostic, Severity};
use kleene_syntax::wording::count;

use super::statistics::Row;
use crate::cli::check::Findings;

/// How to see what was not listed, and then what was found in all.
pub(super) fn summary(findings: &Findings, listed: &[Row], unlisted: &[Row]) -> Vec<String> {
    let files = count(findings.files_checked, "file");
    let mut totals = match (findings.files_checked, findings.diagnostics.len()) {
        (0, 0) => "Nothing to check: there are no files here that Kleene knows.".to_owned(),
        (_, 0) => format!("Checked {files}: no findings."),
        _ => format!("Checked {files}: {}.", tally(&findings.diagnostics)),
    };
    if findings.in_baseline > 0 {
        totals += &format!(" {} in the baseline.", findings_are(findings.in_baseline));
    }
    let all = || listed.iter().chain(unlisted);
    let (safe, others): (usize, usize) =
        (all().map(|row| row.fixable).sum(), all().map(|row| row.fixable_unsafe).sum());
    for (fixable, flags) in [(safe, "--fix"), (others, "--fix --unsafe-fixes")] {
        totals.extend((fixable > 0).then(|| format!(" {fixable} can be mended with {flags}.")));
    }
    how_to_list(unlisted).into_iter().chain([totals]).collect()
}

fn how_to_list(unlisted: &[Row]) -> Option<String> {
    let least = unlisted.iter().map(|row| row.severity).max()?.name();
    let amount = findings_are(unlisted.iter().map(|row| row.count).sum());
    Some(format!("{amount} not listed. Use --show {least} to see all, or --select CODE for one check."))
}

fn findings_are(number: usize) -> String {
    format!("{} {}", count(number, "finding"), if number == 1 { "is" } else { "are" })
}

/// "1 error, 2 warnings, 0 info".
pub(crate) fn tally(diagnostics: &[Diagnostic]) -> String {
    let [errors, warnings, info] =
        Severity::ALL.map(|severity| diagnostics.iter().filter(|found| found.severity() == severity).count());
    format!("{}, {}, {info} info", count(errors, "error"), count(warnings, "warning"))
}
