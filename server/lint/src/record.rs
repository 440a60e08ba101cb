//! A finding in JSON output. Programs depend on these fields.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::Severity;
use crate::fix::Safety;

#[derive(Serialize)]
pub struct FindingRecord {
    pub path: String,
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub start: Point,
    pub end: Point,
    pub related: Vec<RelatedRecord>,
    pub fixes: Vec<FixRecord>,
    pub data: Map<String, Value>,
}

/// Both count from 1, and columns in characters.
#[derive(Serialize)]
pub struct Point {
    pub line: usize,
    pub column: usize,
}

#[derive(Serialize)]
pub struct RelatedRecord {
    pub path: String,
    pub start: Point,
    pub end: Point,
    pub message: String,
}

#[derive(Serialize)]
pub struct FixRecord {
    pub title: String,
    pub safety: Safety,
    pub preferred: bool,
}
