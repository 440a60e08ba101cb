//! Intent mappings.
use crate::{
    Check, Snapshot,
    check::Unit,
    family::{Family, Format},
};
use std::path::Path;
use std::sync::Arc;
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    Ranked,
    FirstMatch,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    LowerWins,
    HigherWins,
    Ignored,
}
pub(crate) struct Intent;
impl Family for Intent {
    fn name(&self) -> &'static str {
        "intent"
    }
    fn checks(&self) -> Vec<&'static Check> {
        Vec::new()
    }
    fn claim(&self, _: &Snapshot, path: &Path) -> Option<Format> {
        path.ends_with("intent-mapping.yaml").then_some(Format::Yaml)
    }
    fn units(&self, _: &Snapshot, _: &Path) -> Vec<Arc<Unit>> {
        Vec::new()
    }
}
