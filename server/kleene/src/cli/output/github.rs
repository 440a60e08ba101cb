//! Findings as the workflow commands that GitHub Actions shows on a pull request.

use std::path::Path;

use kleene_lint::page::printable;
use kleene_lint::{Diagnostic, Severity};
use kleene_project::paths;
use kleene_syntax::ColumnUnit;

pub(crate) fn github(diagnostics: &[Diagnostic], base: &Path) -> String {
    diagnostics.iter().map(|found| annotation(found, base)).collect()
}

fn annotation(found: &Diagnostic, base: &Path) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let level = if found.severity() == Severity::Info { "notice" } else { found.severity().name() };
    let (start, end) = found.place.range(ColumnUnit::Char);
    // GitHub takes columns only within one line.
    let columns = (start.line == end.line).then(|| format!(",col={},endColumn={}", start.column + 1, end.column + 1));
    format!(
        "::{level} file={},line={},endLine={}{},title={}::{}\n",
        property(&paths::relative(&found.place.path, base)),
        start.line + 1,
        end.line + 1,
        columns.unwrap_or_default(),
        property(found.code()),
        data(found.message())
    )
}
