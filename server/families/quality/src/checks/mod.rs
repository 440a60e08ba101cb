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
use crate::model::topic::Topic;
use crate::scoring::assessment::Assessment;
use crate::scoring::criterion::Traits;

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
    let mut checks: Vec<&Check> = with_traits().map(|(check, _)| check).collect();
    checks.sort_by_key(|check| check.code);
    checks
}

fn with_traits() -> impl Iterator<Item = (&'static Check, &'static Traits)> {
    OF_PACKS.iter().map(|it| (&it.check, &it.traits)).chain(OF_PLANS.iter().map(|it| (&it.check, &it.traits)))
}

/// The topic of the check that a directive names.
pub(crate) fn topic_of(code: &str) -> Option<Topic> {
    with_traits().find(|(check, _)| check.code == code)?.1.topic
}

impl Input for Pack<'static> {
    type Borrowed<'a> = Pack<'a>;
    type Run = fn(&Pack<'_>) -> Assessment;
    type Traits = Traits;
}

impl Input for Plan<'static> {
    type Borrowed<'a> = Plan<'a>;
    type Run = fn(&Plan<'_>) -> Assessment;
    type Traits = Traits;
}

#[cfg(test)]
mod tests {
    use kleene_project::settings::Rubric;

    use super::*;

    #[test]
    fn a_directive_finds_the_topic_that_its_check_declares() {
        assert_eq!(topic_of(steps::CHECK.code), Some(Topic::Steps));
        assert_eq!(topic_of(verification::CHECK.code), Some(Topic::Check));
        assert_eq!([topic_of(vague_step::CHECK.code), topic_of("")], [None, None]);
    }

    #[test]
    fn each_rubric_has_a_hundred_points() {
        for rubric in [Rubric::Api, Rubric::Philosophy, Rubric::Pattern, Rubric::Plan] {
            let criteria = with_traits().flat_map(|(_, traits)| traits.criteria);
            let points: f64 = criteria.filter(|it| it.is_in(rubric)).map(|it| it.points).sum();
            assert_eq!(points, 100.0, "{}", rubric.name());
        }
    }
}
