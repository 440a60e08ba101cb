//! One check for each criterion. Within a category, a report has them in the order of these lists.

mod api_mismatch;
mod api_sources;
mod checklist;
mod confidence;
mod coverage;
mod dates;
mod detail;
mod example;
mod file_changes;
mod key_apis;
mod library;
mod minimal_changes;
mod open_questions;
mod patterns;
mod requirements;
mod risks;
mod rollback;
mod setup;
mod signatures;
mod source_references;
mod steps;
mod success_criteria;
mod synthesis;
mod test_plan;
mod theme_detail;
mod theme_sources;
mod themes;
mod time_estimates;
mod urls;
mod vague_step;
mod verification;
mod version_mismatch;

use kleene_lint::{Check, Declaration, Input};

use crate::model::pack::Pack;
use crate::model::plan::Plan;
use crate::scoring::assessment::Assessment;
use crate::scoring::criterion::Criterion;

pub(crate) static OF_PACKS: &[&Declaration<Pack<'static>>] = &[
    &library::CHECK,
    &key_apis::CHECK,
    &setup::CHECK,
    &example::CHECK,
    &signatures::CHECK,
    &version_mismatch::CHECK,
    &urls::CHECK,
    &api_sources::CHECK,
    &source_references::CHECK,
    &confidence::CHECK,
    &themes::CHECK,
    &theme_detail::CHECK,
    &synthesis::CHECK,
    &theme_sources::CHECK,
    &dates::CHECK,
    &checklist::CHECK,
    &patterns::CHECK,
    &open_questions::CHECK,
    &coverage::CHECK,
    &detail::CHECK,
];

pub(crate) static OF_PLANS: &[&Declaration<Plan<'static>>] = &[
    &file_changes::CHECK,
    &steps::CHECK,
    &verification::CHECK,
    &test_plan::CHECK,
    &rollback::CHECK,
    &risks::CHECK,
    &minimal_changes::CHECK,
    &vague_step::CHECK,
    &success_criteria::CHECK,
    &time_estimates::CHECK,
    &api_mismatch::CHECK,
    &requirements::CHECK,
];

/// By their codes.
pub(crate) fn all() -> Vec<&'static Check> {
    let mut checks: Vec<&Check> =
        OF_PACKS.iter().map(|it| &it.check).chain(OF_PLANS.iter().map(|it| &it.check)).collect();
    checks.sort_by_key(|check| check.code);
    checks
}

impl Input for Pack<'static> {
    type Borrowed<'a> = Pack<'a>;
    type Run = fn(&Pack<'_>) -> Assessment;
    type Traits = &'static [Criterion];
}

impl Input for Plan<'static> {
    type Borrowed<'a> = Plan<'a>;
    type Run = fn(&Plan<'_>) -> Assessment;
    type Traits = &'static [Criterion];
}

#[cfg(test)]
mod tests {
    use kleene_project::settings::Rubric;

    use super::*;

    #[test]
    fn each_rubric_has_a_hundred_points() {
        let criteria = OF_PACKS.iter().flat_map(|it| it.traits).chain(OF_PLANS.iter().flat_map(|it| it.traits));
        for rubric in [Rubric::Api, Rubric::Philosophy, Rubric::Pattern, Rubric::Plan] {
            let points: f64 = criteria.clone().filter(|it| it.is_in(rubric)).map(|it| it.points).sum();
            assert_eq!(points, 100.0, "{}", rubric.name());
        }
    }
}
