//! One file for each check.

pub(crate) mod blank_scenario;
pub(crate) mod dependency_cycle;
pub(crate) mod dependency_order;
pub(crate) mod duplicate_id;
pub(crate) mod locked;
pub(crate) mod misplaced_scenario;
pub(crate) mod missing_artifact;
pub(crate) mod missing_blast_radius;
pub(crate) mod missing_structure;
pub(crate) mod prose_in_gate;
pub(crate) mod schema;
pub(crate) mod technology_in_features;
pub(crate) mod too_few_steps;
pub(crate) mod undescribed_agent;
pub(crate) mod ungated_feature;
pub(crate) mod unknown_scenario;
pub(crate) mod unlinked_scenario;
pub(crate) mod unobservable_exit_gate;
pub(crate) mod unplanned_feature;
pub(crate) mod unresolved_reference;
pub(crate) mod untested_behavior;
pub(crate) mod unversioned_library;
pub(crate) mod vague_technology;
pub(crate) mod wrong_audience;
pub(crate) mod wrong_plan_count;
pub(crate) mod wrong_total;

use kleene_lint::{Declaration, Input, Sink};

use crate::model::members::Artifact;
use crate::model::set::Set;

/// A check's row in the report's table. The numbered checks have one.
pub(crate) struct ReportRow {
    pub(crate) demands: &'static str,
    /// The files without which it cannot pass.
    pub(crate) needs: &'static [Artifact],
    /// Why it asks nothing of a set, if that is so.
    pub(crate) exemption: fn(&Set<'_>) -> Option<&'static str>,
}

impl ReportRow {
    const fn new(demands: &'static str, needs: &'static [Artifact]) -> ReportRow {
        ReportRow { demands, needs, exemption: |_| None }
    }
}

/// The report lists only the findings of such a check.
const NO_REPORT_ROW: Option<ReportRow> = None;

impl Input for Set<'static> {
    type Borrowed<'a> = Set<'a>;
    type Run = fn(&Set<'_>, &mut Sink<'_>);
    type Traits = Option<ReportRow>;

    fn is_checkable(set: &Set<'_>) -> bool {
        !set.is_skipped()
    }
}

/// In the order of the report's table.
pub(crate) static ALL: &[&Declaration<Set<'static>>] = &[
    &missing_artifact::CHECK,
    &locked::CHECK,
    &schema::CHECK,
    &technology_in_features::CHECK,
    &vague_technology::CHECK,
    &missing_structure::CHECK,
    &unversioned_library::CHECK,
    &unlinked_scenario::CHECK,
    &ungated_feature::CHECK,
    &prose_in_gate::CHECK,
    &wrong_audience::CHECK,
    &wrong_plan_count::CHECK,
    &unobservable_exit_gate::CHECK,
    &misplaced_scenario::CHECK,
    &too_few_steps::CHECK,
    &undescribed_agent::CHECK,
    &missing_blast_radius::CHECK,
    &duplicate_id::CHECK,
    &unknown_scenario::CHECK,
    &unresolved_reference::CHECK,
    &dependency_cycle::CHECK,
    &dependency_order::CHECK,
    &wrong_total::CHECK,
    &blank_scenario::CHECK,
    &untested_behavior::CHECK,
    &unplanned_feature::CHECK,
];
