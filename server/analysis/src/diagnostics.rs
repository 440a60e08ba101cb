//! The one path from a file to its findings, for the editor and the command line alike.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::checks::internal_error::Crash;
use kleene_lint::sifting::Sieve;
use kleene_lint::unit::isolated;
use kleene_lint::{Family, FileDiagnostics, Unit};
use kleene_project::settings::Config;

use crate::baseline::hide_known;
use crate::families::{FAMILIES, families_for, format_of};
use crate::general::{self, General};

pub fn diagnostics(snapshot: &Snapshot, path: &Path) -> FileDiagnostics {
    let (units, is_provisional) = snapshot.watch_provisional(|snapshot| units(snapshot, path));
    if units.is_empty() {
        return FileDiagnostics { is_provisional, ..FileDiagnostics::default() };
    }
    let mut sieve = Sieve::new(snapshot, path);
    sieve.add(&units);
    let all_ran = !is_provisional && !units.iter().any(|unit| unit.is_partial);
    if all_ran && !sieve.directives.suppressions.is_empty() {
        sieve.add(&[general::unused_suppressions(snapshot, path, &sieve)]);
    }
    let mut found = FileDiagnostics { is_provisional, ..sieve.finish() };
    found.in_baseline = hide_known(snapshot, path, &mut found.diagnostics);
    found
}

/// Works out what the checks of other files need to know of this one. Calls for many files can share the cores.
pub fn prepare(snapshot: &Snapshot, path: &Path) {
    _ = isolated(|| FAMILIES.iter().for_each(|family| family.prepare(snapshot, path)));
}

/// Whether any check looks at a file. One that its name rules out is not read.
pub fn is_ours(snapshot: &Snapshot, path: &Path) -> bool {
    isolated(|| format_of(snapshot, path).is_some()).unwrap_or(true)
}

fn units(snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
    let mut all = Vec::new();
    for family in families_for(snapshot, path).filter(|&family| is_needed(snapshot, family)) {
        all.extend(isolated(|| family.units(snapshot, path)).unwrap_or_else(|payload| {
            let mut unit = Unit::default();
            unit.report_crash(snapshot, path, &Crash { culprit: family.name(), payload: &*payload });
            vec![Arc::new(unit)]
        }));
        if all.iter().any(|unit| unit.is_refused) {
            break;
        }
    }
    all
}

/// The general checks run whatever is selected, since they tell whether the others can.
fn is_needed(snapshot: &Snapshot, family: &dyn Family) -> bool {
    let selected = &Config::of(snapshot).selection.select;
    selected.is_empty()
        || family.name() == General.name()
        || selected.iter().any(|selector| selector.split('/').next() == Some(family.name()))
}
