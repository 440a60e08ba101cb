//! One check for each criterion. `rubrics.rs` gives them their points.

pub(super) mod api_mismatch;
pub(super) mod api_sources;
pub(super) mod checklist;
pub(super) mod confidence;
pub(super) mod coverage;
pub(super) mod dates;
pub(super) mod detail;
pub(super) mod example;
pub(super) mod file_changes;
pub(super) mod key_apis;
pub(super) mod library;
pub(super) mod minimal_changes;
pub(super) mod open_questions;
pub(super) mod patterns;
pub(super) mod requirements;
pub(super) mod risks;
pub(super) mod rollback;
pub(super) mod setup;
pub(super) mod signatures;
pub(super) mod source_references;
pub(super) mod steps;
pub(super) mod success_criteria;
pub(super) mod synthesis;
pub(super) mod test_plan;
pub(super) mod theme_detail;
pub(super) mod theme_sources;
pub(super) mod themes;
pub(super) mod time_estimates;
pub(super) mod urls;
pub(super) mod vague_step;
pub(super) mod verification;
pub(super) mod version_mismatch;

use kleene_lint::Input;

use crate::model::pack::Pack;
use crate::model::plan::Plan;
use crate::scoring::verdict::Verdict;

impl Input for Pack<'static> {
    type Borrowed<'a> = Pack<'a>;
    type Run = fn(&Pack<'_>) -> Verdict;
    type Traits = ();
}

impl Input for Plan<'static> {
    type Borrowed<'a> = Plan<'a>;
    type Run = fn(&Plan<'_>) -> Verdict;
    type Traits = ();
}
