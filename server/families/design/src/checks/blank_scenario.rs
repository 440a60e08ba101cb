use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::{and, code};

use super::NO_REPORT_ROW;
use crate::model::is_filled;
use crate::model::scenarios::TEXT_KEYS;
use crate::model::set::Set;

check! {
    /// A scenario whose texts are still blank.
    ///
    /// It counts in its gates and tests nothing. The fix that adds a scenario leaves it so, for the author to write.
    /// If only some of its texts are blank, the finding is an info.
    ///
    /// ```yaml bad
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1, description: "" }]
    /// ```
    ///
    /// ```yaml good
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1, description: A reader finds a book by its title }]
    /// ```
    code: "design/blank_scenario",
    severity: Error,
    reads: Set,
    traits: NO_REPORT_ROW,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    for scenario in set.scenarios.iter().flat_map(|scenarios| &scenarios.all) {
        let texts = scenario.node.entries().filter(|entry| TEXT_KEYS.contains(&entry.name()));
        let (written, blank): (Vec<_>, Vec<_>) = texts.partition(|entry| is_filled(entry.value));
        let Some(first) = blank.first() else { continue };
        // Its sentences may stand under keys of the set's own.
        let has_sentence = scenario.node.leaves().any(|leaf| leaf.filled_text().is_some_and(|text| text.contains(' ')));
        let (severity, outcome) = match written.is_empty() && !has_sentence {
            true => (Severity::Error, "it tests nothing"),
            false => (Severity::Info, "it may be unfinished"),
        };
        let keys = and(blank.iter().map(|entry| code(entry.name())));
        let message =
            format!("Scenario {} has nothing in {keys}, so {outcome}. Write what it tests.", scenario.id.label());
        set.report(sink, first.key, message).severity(severity).data("scenario", scenario.id.text);
    }
}

#[cfg(test)]
mod tests {
    use crate::model::members::Artifact::*;
    use crate::testing::check_only_finding;

    #[test]
    fn a_scenario_with_no_text_blocks_and_one_with_some_does_not() {
        let text = "A search with no match offers to clear the filters.";
        check_only_finding((Scenarios, text, "''\n        pass_criteria: ['']"), "blank_scenario error description");
        check_only_finding(
            (Scenarios, "automation: hybrid", "automation: hybrid\n        title:"),
            "blank_scenario info title",
        );
        check_only_finding((Scenarios, text, "\n        steps: [Search for it]"), "blank_scenario info description");
    }
}
