//! Findings as a count for each code.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use kleene_analysis::fix::forecast;
use kleene_db::Snapshot;
use kleene_lint::fix::{Fix, Safety};
use kleene_lint::{Diagnostic, Severity};
use rayon::prelude::*;
use serde::Serialize;

use super::concise::style;

/// The findings of one code at one severity. Programs depend on these fields.
#[derive(Serialize)]
pub(super) struct Row {
    code: &'static str,
    pub(super) severity: Severity,
    pub(super) count: usize,
    /// How many of them `--fix` mends.
    pub(super) fixable: usize,
    /// How many more it mends with `--unsafe-fixes`.
    pub(super) fixable_unsafe: usize,
}

pub(super) fn preferred_safety(fixes: &[Fix]) -> Option<Safety> {
    fixes.iter().find(|fix| fix.is_preferred).map(|fix| fix.safety)
}

/// The safety of each finding's preferred fix. Fixes are costly, so a format that has them at hand does not ask.
pub(super) fn safeties(snapshot: &Snapshot, found: &[&Diagnostic]) -> Vec<Option<Safety>> {
    found.par_iter().map(|found| preferred_safety(&found.fixes(snapshot))).collect()
}

/// The rows of the findings that are listed, and of the others. `offered` are the [`safeties`] of the first.
pub(super) fn counted(
    snapshot: &Snapshot,
    listed: &[&Diagnostic],
    offered: Vec<Option<Safety>>,
    unlisted: &[&Diagnostic],
) -> (Vec<Row>, Vec<Row>) {
    let all = forecast(snapshot, &[listed, unlisted].concat(), [offered, safeties(snapshot, unlisted)].concat());
    let (of_listed, of_unlisted) = all.split_at(listed.len());
    (rows(listed, of_listed), rows(unlisted, of_unlisted))
}

/// The most severe come first, and among those the most frequent.
fn rows(found: &[&Diagnostic], safeties: &[Option<Safety>]) -> Vec<Row> {
    let mut rows = BTreeMap::new();
    for (found, &safety) in found.iter().zip(safeties) {
        let (code, severity) = (found.code(), found.severity());
        let row =
            rows.entry((code, severity)).or_insert(Row { code, severity, count: 0, fixable: 0, fixable_unsafe: 0 });
        row.count += 1;
        row.fixable += usize::from(safety == Some(Safety::Safe));
        row.fixable_unsafe += usize::from(safety == Some(Safety::Unsafe));
    }
    let mut rows: Vec<Row> = rows.into_values().collect();
    rows.sort_by_key(|row| (row.severity, Reverse(row.count)));
    rows
}

pub(super) fn table(rows: &[Row]) -> String {
    let widest = |width: fn(&Row) -> usize| rows.iter().map(width).max().unwrap_or_default();
    let counts = widest(|row| row.count.to_string().len());
    let (codes, severities) = (widest(|row| row.code.len()), widest(|row| row.severity.name().len()));
    let line = |row: &Row| {
        let (style, severity) = (style(row.severity), row.severity.name());
        let gap = " ".repeat(severities - severity.len());
        let line =
            format!("{:counts$}  {:codes$}  {style}{severity}{style:#}{gap}  {}", row.count, row.code, fixable(row));
        format!("{}\n", line.trim_end())
    };
    rows.iter().map(line).collect()
}

fn fixable(row: &Row) -> String {
    match (row.fixable, row.fixable_unsafe) {
        (0, 0) => String::new(),
        (safe, 0) => format!("{safe} fixable"),
        (0, others) => format!("{others} fixable with --unsafe-fixes"),
        (safe, others) => format!("{safe} fixable, {others} more with --unsafe-fixes"),
    }
}
