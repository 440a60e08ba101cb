//! Findings as text with excerpts.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use kleene_db::Snapshot;
use kleene_lint::fix::Safety;
use kleene_lint::page::printable;
use kleene_lint::{Diagnostic, Place, Severity};
use kleene_project::paths;
use kleene_project::settings::Config;
use kleene_syntax::{ColumnUnit, Span};
use rayon::prelude::*;

use super::statistics::preferred_safety;

/// How far into a very long line a fault may be to get an excerpt, and how much of the line is shown after it.
const MOST_BYTES_BEFORE: usize = 4000;
const MOST_BYTES_AFTER: usize = 320;
const MOST_RELATED: usize = 3;

/// The findings, and the safety of each one's preferred fix.
pub(super) fn excerpts(snapshot: &Snapshot, listed: &[&Diagnostic]) -> (String, Vec<Option<Safety>>) {
    listed.par_iter().map(|found| render(snapshot, found)).unzip()
}

fn render(snapshot: &Snapshot, found: &Diagnostic) -> (String, Option<Safety>) {
    let level = match found.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    let base = Config::of(snapshot).base();
    let name = printable(&paths::relative(&found.place.path, base)).into_owned();
    let mut group = Group::with_title(level.primary_title(found.message()).id(found.code()));
    let (start, _) = found.place.range(ColumnUnit::Char);
    group = match excerpt(&found.place) {
        Some((source, span)) => group.element(
            Snippet::source(source)
                .path(name)
                .line_start(start.line + 1)
                .annotation(AnnotationKind::Primary.span(span.range())),
        ),
        None => group.element(Origin::path(name).line(start.line + 1).char_column(start.column + 1)),
    };
    let notes = found
        .related
        .iter()
        .take(MOST_RELATED)
        .map(|(place, label)| Level::NOTE.message(format!("{label}: {}", printable(&place.label(base)))));
    let fixes = found.fixes(snapshot);
    let helps = fixes.iter().map(|fix| {
        Level::HELP.with_name(if fix.safety == Safety::Safe { "safe fix" } else { "fix" }).message(fix.title.as_str())
    });
    let rendered = Renderer::styled().render(&[group.elements(notes).elements(helps)]);
    (rendered + "\n\n", preferred_safety(&fixes))
}

/// The line of a place, and the place within it.
fn excerpt(place: &Place) -> Option<(&str, Span)> {
    let (text, start) = (&place.text, place.span.start());
    let line = text.line_at(start);
    let end = line.end().min(text.floor_char_boundary(start + MOST_BYTES_AFTER));
    let is_shown = !text.is_empty() && start <= end && start - line.start() <= MOST_BYTES_BEFORE;
    is_shown.then(|| {
        (&text[Span::new(line.start(), end)], Span::new(start - line.start(), place.span.end().min(end) - line.start()))
    })
}
