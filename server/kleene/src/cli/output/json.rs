//! Findings as JSON.

use anyhow::Result;
use kleene_analysis::Snapshot;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::cli::check::Findings;
use crate::cli::fix::Fixing;

pub(in crate::cli) fn json(snapshot: &Snapshot, findings: &Findings, fixing: Option<&Fixing>) -> Result<String> {
    let base = snapshot.config().base();
    let listed: Vec<Value> = findings.diagnostics.par_iter().map(|found| found.to_json(snapshot, base)).collect();
    let mut document = json!({"version": 1, "files_checked": findings.files_checked});
    document["findings"] = listed.into();
    if findings.in_baseline > 0 {
        document["in_baseline"] = findings.in_baseline.into();
    }
    if let Some(fixing) = fixing {
        document["fix"] = fixing.to_json(base);
    }
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}
