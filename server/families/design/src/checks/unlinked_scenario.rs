use kleene_lint::{Sink, check};
use kleene_syntax::wording::{code, did_you_mean};
use kleene_syntax::words::runs;
use kleene_syntax::yaml::edit::{Value, set_entry};
use rustc_hash::FxHashMap;

use super::ReportRow;
use crate::model::dependencies::Guesser;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::model::{FEATURE_KEYS, Id, Scenario};

check! {
    /// A scenario whose `feature_ref` is missing, or is no feature's id.
    ///
    /// It then counts towards no feature. Baseline and regression scenarios need none. A fix is offered
    /// where the scenario's behaviour, its gate or the spelling leaves only one feature that can be meant.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F2 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    code: "design/V5",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("Every scenario links to a feature", &[Artifact::Features, Artifact::Scenarios])),
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(scenarios) = &set.scenarios else { return };
    set.report_dialect(sink, Some(scenarios.key).filter(|key| key.text() != Some("groups")), "groups[].scenarios[]");
    set.report_dialect(
        sink,
        scenarios.all.iter().find_map(|scenario| Some(scenario.node.entry("feature_id")?.key)),
        "feature_ref",
    );

    let mut gated_by: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (id, gate) in scenarios.gates.iter().flat_map(|gate| gate.ids().map(move |id| (id, gate))) {
        gated_by.entry(id.text).or_default().push(gate.feature.text);
    }
    // The feature that a scenario's behaviour belongs to, or else the only one whose gate holds it.
    let implied = |scenario: &Scenario<'_>| {
        let features = set.features.as_ref()?;
        let by_behavior =
            Id::at(scenario.node, &["behavior_ref"]).and_then(|behavior| features.with_behavior(behavior.text));
        let by_gate =
            gated_by.get(scenario.id.text).filter(|gates| gates.len() == 1).and_then(|gates| features.get(gates[0]));
        by_behavior.or(by_gate).map(|feature| feature.id.text)
    };

    let mut guesser = Guesser::among(set.features.iter().flat_map(|features| features.ids()));
    for scenario in &scenarios.all {
        if scenario.features.is_empty() && (scenario.needs_feature || set.settings.is_strict()) {
            report_missing(set, sink, scenario, implied(scenario));
        }
        let Some(features) = &set.features else { continue };
        for &id in scenario.features.iter().filter(|id| features.lacks(id.text)) {
            // Changing `F1, F2` to one of them would lose the other.
            let is_several = runs(id.text, |c| !", /+".contains(c)).filter(|id| features.get(id).is_some()).count() > 1;
            let guess = || implied(scenario).or_else(|| guesser.guess(id.text, &[]));
            let meant = (!is_several).then(guess).flatten();
            let advice = if is_several {
                " Write several features as a list, in brackets.".to_owned()
            } else if meant.is_some() {
                did_you_mean(meant)
            } else {
                " Use the id of the feature that it tests.".to_owned()
            };
            let message = format!(
                "{} is no feature in {}, so {} counts towards none.{advice}",
                id.label(),
                set.file_name(Artifact::Features),
                scenario.id.label()
            );
            let finding =
                set.report(sink, id.node, message).data("scenario", scenario.id.text).data("feature", id.text);
            set.suggest(set.link(finding, features.token_for(meant), "the features"), id, meant);
        }
    }
}

fn report_missing(set: &Set<'_>, sink: &mut Sink<'_>, scenario: &Scenario<'_>, implied: Option<&str>) {
    let blank = scenario.node.entry_of(FEATURE_KEYS);
    let message = format!(
        "Scenario {} has no `feature_ref`, so it counts towards no feature. Name the feature that it tests.",
        scenario.id.label()
    );
    let (handle, key, implied) = (
        set.handle(scenario.node),
        blank.map_or("feature_ref", |entry| entry.name()).to_owned(),
        implied.map(str::to_owned),
    );
    set.report(sink, blank.map_or(scenario.id.node, |entry| entry.key), message)
        .data("scenario", scenario.id.text)
        .fixes(move |_| {
            let feature = implied.as_ref()?;
            Some(
                handle
                    .fix(
                        format!("Link it to {}", code(feature)),
                        [set_entry(handle.node(), &key, &Value::text(feature))?],
                    )
                    .preferred(),
            )
        });
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_restored, edited, fixed, summary};

    #[test]
    fn a_scenario_needs_a_feature_that_exists() {
        let faults = [
            ((Scenarios, "feature_ref: F2", "feature_ref: F9"), "F9"),
            ((Scenarios, "feature_ref: F2", "feature_ref:"), "feature_ref"),
            ((Scenarios, "        feature_ref: F1\n", ""), "SC-FIND-001"),
        ];
        check_faults(&CHECK, &[], &faults);
    }

    #[test]
    fn a_reference_to_two_features_is_not_cut_to_one() {
        let both = [(Scenarios, "feature_ref: F2", "feature_ref: F2, F3")];
        assert_eq!(summary(&edited(&both)), ["V5 error F2, F3"]);
        assert_eq!(fixed(&both), edited(&both));
    }

    #[test]
    fn a_behaviour_id_that_features_share_points_to_none_of_them() {
        let shared = [
            (Features, "F1-B1", "B1"),
            (Features, "F2-B1", "B1"),
            (Scenarios, "F1-B1", "B1"),
            (Scenarios, "F2-B1", "B1"),
        ];
        let fault = (Scenarios, "feature_ref: F2", "feature_ref: F9");
        assert_eq!(fixed(&[&shared[..], &[fault]].concat()), edited(&shared));
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[
            (Scenarios, "feature_ref: F2", "feature_ref: F9"),
            (Scenarios, "feature_ref: F1\n        description", "feature_ref:\n        description"),
        ]);
    }
}
