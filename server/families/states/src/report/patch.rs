//! The fixes of an item's findings as one diff.

use std::collections::BTreeMap;
use std::path::PathBuf;

use kleene_db::Snapshot;
use kleene_lint::Diagnostic;
use kleene_lint::fix::Change;
use kleene_project::paths::relative;
use kleene_project::settings::Config;
use kleene_syntax::{TextEdit, edit};
use similar::TextDiff;

#[derive(Default)]
pub(super) struct Patch {
    /// The preferred fixes, as a unified diff.
    pub(super) diff: String,
    /// Whether a finding has no preferred fix, and is left to the author.
    pub(super) is_partial: bool,
}

pub(super) fn patch(snapshot: &Snapshot, findings: &[&Diagnostic]) -> Patch {
    let mut by_file: BTreeMap<PathBuf, Vec<TextEdit>> = BTreeMap::new();
    let mut is_partial = false;
    for found in findings {
        let fix = found.fixes(snapshot).into_iter().find(|fix| fix.is_preferred);
        is_partial |= fix.is_none();
        for change in fix.into_iter().flat_map(|fix| fix.changes) {
            if let Change::Edit { path, edits } = change {
                by_file.entry(path).or_default().extend(edits);
            }
        }
    }
    let diffs = by_file.into_iter().filter_map(|(path, mut edits)| {
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        // Two additions to one list replace the same placeholder.
        edits.dedup_by(|later, earlier| {
            let overlaps = later.span.start() < earlier.span.end();
            earlier.text.extend((overlaps && later.span == earlier.span).then_some(&*later.text));
            overlaps
        });
        let (old, name) = (snapshot.text(&path)?, relative(&path, Config::of(snapshot).base()));
        let new = edit::apply(&old, &edits);
        let diff = TextDiff::from_lines(old.as_str(), &new);
        Some(diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string())
    });
    Patch { diff: diffs.collect(), is_partial }
}
