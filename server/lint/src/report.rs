//! A family's own account of one subject.

use serde::Serialize;
use serde_json::Value;

use crate::page::Page;

/// Both forms are made from a family's own types, and nothing reads them back.
pub struct Report {
    pub passed: bool,
    /// For people.
    pub page: Page,
    /// For programs.
    pub data: Value,
}

impl Report {
    pub fn new(passed: bool, page: Page, data: &impl Serialize) -> Report {
        Report { passed, page, data: serde_json::to_value(data).expect("the maps of a report have text for keys") }
    }
}
