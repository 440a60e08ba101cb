//! Findings as JSON.

use anyhow::Result;
use kleene_db::Snapshot;
use kleene_lint::Diagnostic;
use kleene_lint::record::FindingRecord;
use kleene_project::settings::Config;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::statistics::Row;
use crate::cli::check::Findings;
use crate::cli::fix::Fixing;

#[derive(Serialize)]
struct Document {
    version: u32,
    files_checked: usize,
    findings: Vec<FindingRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    in_baseline: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    statistics: Option<Vec<Row>>,
}

pub(super) fn json(
    snapshot: &Snapshot,
    findings: &Findings,
    listed: &[&Diagnostic],
    fixing: Option<&Fixing>,
    statistics: Option<Vec<Row>>,
) -> Result<String> {
    let base = Config::of(snapshot).base();
    let document = Document {
        version: 1,
        files_checked: findings.files_checked,
        findings: listed.par_iter().map(|found| found.record(snapshot, base)).collect(),
        in_baseline: Some(findings.in_baseline).filter(|&hidden| hidden > 0),
        fix: fixing.map(|fixing| fixing.to_json(base)),
        statistics,
    };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}
