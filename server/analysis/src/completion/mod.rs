//! Completion. Each family says what fits at a place; paths, anchors and directives are the same for all.

mod directives;
mod paths;
pub(crate) mod settings;
#[cfg(test)]
mod tests;

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::completer::{Completer, Completion};

use crate::families::families_for;
use crate::is_ours;

pub fn completions(snapshot: &Snapshot, path: &Path, offset: usize) -> Vec<Completion> {
    let Some(text) = is_ours(snapshot, path).then(|| snapshot.text(path)).flatten() else { return Vec::new() };
    let mut completer = Completer::new(snapshot, path, &text, offset);
    if !directives::complete(&mut completer) && !paths::complete_link(&mut completer) {
        families_for(snapshot, path).for_each(|family| family.complete(&mut completer));
        // A family may know better where a path in a code span starts.
        if !completer.is_at_path {
            paths::complete_mention(&mut completer);
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    completer.found.retain(|found| seen.insert(found.text.clone()));
    let mut found = std::mem::take(&mut completer.found);
    for key in found.iter_mut().filter(|found| found.text.ends_with(": ")) {
        key.has_values = completer.after_key(&key.label).is_some_and(has_values);
    }
    found
}

fn has_values(mut place: Completer<'_>) -> bool {
    families_for(place.snapshot, place.path).for_each(|family| family.complete(&mut place));
    !place.found.is_empty()
}
