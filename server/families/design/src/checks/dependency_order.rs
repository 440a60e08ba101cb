use kleene_lint::{Sink, check};

use super::NO_REPORT_ROW;
use crate::model::set::Set;

check! {
    /// A feature that the plan starts before one that it depends on.
    ///
    /// Its work would begin on something that is not there yet. Where a feature has several steps, its first counts.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }, { id: F2, name: Loans, depends_on: [F1] }]
    /// //- plan.yaml
    /// execution_order: [{ feature_ref: F2 }, { feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }, { id: F2, name: Loans, depends_on: [F1] }]
    /// //- plan.yaml
    /// execution_order: [{ feature_ref: F1 }, { feature_ref: F2 }]
    /// ```
    code: "design/dependency_order",
    severity: Error,
    reads: Set,
    traits: NO_REPORT_ROW,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    // The entries of a `task_dag` are ordered by their own dependencies, not by their place.
    let (Some(features), Some(plan)) = (&set.features, set.plan.as_ref().filter(|plan| !plan.is_dag())) else { return };
    let start_of = |feature: &str| {
        let numbered = |&place: &usize| {
            (
                plan.steps[place]
                    .node
                    .entry_of(&["sequence", "order"])
                    .and_then(|entry| entry.value.number())
                    .unwrap_or(place as f64 + 1.0),
                place,
            )
        };
        plan.places_of(feature)
            .iter()
            .map(numbered)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .and_then(|(number, place)| Some((number, plan.steps[place].feature?)))
    };
    for (feature, need) in
        features.all.iter().flat_map(|feature| feature.depends_on.iter().map(move |need| (feature, need)))
    {
        let (Some((own, token)), Some((other, later))) = (start_of(feature.id.text), start_of(need.text)) else {
            continue;
        };
        if own < other {
            let message = format!(
                "{} is planned before {} ({}), which it depends on ({}). Swap them.",
                token.label(),
                need.label(),
                set.cite(later.node),
                set.cite(need.node)
            );
            let finding =
                set.report(sink, token.node, message).data("feature", token.text).data("depends_on", need.text);
            set.link(set.link(finding, need.node, "the dependency"), later.node, "planned later");
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::model::members::Artifact::*;
    use crate::testing::{edited, summary};

    #[test]
    fn a_feature_may_not_start_before_what_it_needs() {
        assert_eq!(
            summary(&edited(&[(Features, "[F1]", "[F3]"), (Features, "[F2]", "[F1]")])),
            ["dependency_order error F2"]
        );
    }
}
