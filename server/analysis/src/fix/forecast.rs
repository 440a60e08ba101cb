//! Which findings the fix loop will really mend.

use std::path::PathBuf;

use kleene_db::Snapshot;
use kleene_lint::Diagnostic;
use kleene_lint::fix::Safety;
use rustc_hash::FxHashMap;

use super::rounds::{Extent, detect, identity, run};

/// With more, trying them would cost as much as the check itself. What a run of the loop leaves is seldom so many.
const MOST_TRIED: usize = 50;

/// Takes the safety of each finding's preferred fix, and gives the least with which the loop mends that finding.
///
/// The loop refuses a fix that causes an error or overwrites a file, which only trying it can show.
pub fn forecast(snapshot: &Snapshot, found: &[&Diagnostic], mut safeties: Vec<Option<Safety>>) -> Vec<Option<Safety>> {
    let fixable = found.iter().zip(&safeties).filter(|(_, safety)| safety.is_some());
    let mut files: Vec<PathBuf> = fixable.map(|(found, _)| found.place.path.clone()).collect();
    if files.is_empty() || files.len() > MOST_TRIED {
        return safeties;
    }
    files.sort();
    files.dedup();
    for (tried, otherwise) in [(Safety::Safe, Some(Safety::Unsafe)), (Safety::Unsafe, None)] {
        if !safeties.contains(&Some(tried)) {
            continue;
        }
        let mut left: FxHashMap<_, usize> = FxHashMap::default();
        run(snapshot, &files, tried, &detect, Extent::Trial)
            .remaining
            .iter()
            .for_each(|it| *left.entry(identity(it)).or_default() += 1);
        // Of findings that read alike, those with no such fix are the first to be left.
        let mut order: Vec<usize> = (0..found.len()).collect();
        order.sort_by_key(|&index| safeties[index] == Some(tried));
        for index in order {
            let Some(count) = left.get_mut(&identity(found[index])).filter(|count| **count > 0) else { continue };
            *count -= 1;
            if safeties[index] == Some(tried) {
                safeties[index] = otherwise;
            }
        }
    }
    safeties
}
