//! Findings as the workflow commands that GitHub Actions shows on a pull request.

use std::path::Path;

use kleene_lint::page::printable;
use kleene_lint::{Diagnostic, Severity};
use kleene_project::paths;
use kleene_syntax::ColumnUnit;

/// How many annotations of each level GitHub keeps from one step. The levels do not compete, so order gains nothing.
const MOST_OF_A_LEVEL: usize = 10;

pub(super) fn github(listed: &[&Diagnostic], root: &Path) -> String {
    listed.iter().map(|found| annotation(found, root)).collect()
}

/// GitHub drops annotations without a word, so this says when it will.
pub(super) fn overflow(listed: &[&Diagnostic]) -> Option<String> {
    let of = |severity| listed.iter().filter(|found| found.severity() == severity).count();
    let dropped: usize = Severity::ALL.iter().map(|&severity| of(severity).saturating_sub(MOST_OF_A_LEVEL)).sum();
    (dropped > 0).then(|| {
        format!(
            "GitHub annotates {MOST_OF_A_LEVEL} findings of each severity, which leaves out {dropped} of these {}. \
             --format concise lists them all.",
            listed.len()
        )
    })
}

fn annotation(found: &Diagnostic, root: &Path) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let level = if found.severity() == Severity::Info { "notice" } else { found.severity().name() };
    let (start, end) = found.place.range(ColumnUnit::Char);
    // GitHub takes columns only within one line.
    let columns = (start.line == end.line).then(|| format!(",col={},endColumn={}", start.column + 1, end.column + 1));
    format!(
        "::{level} file={},line={},endLine={}{},title={}::{}\n",
        property(&paths::relative(&found.place.path, root)),
        start.line + 1,
        end.line + 1,
        columns.unwrap_or_default(),
        property(found.code()),
        data(found.message())
    )
}
