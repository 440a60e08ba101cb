use kleene_lint::{Sink, check};
use kleene_syntax::wording::nearest;
use kleene_syntax::yaml::edit::{Value, add_entry, replace_text};

use super::ReportRow;
use crate::model::members::Artifact;
use crate::model::set::Set;

check! {
    /// A feature without a `blast_radius` key.
    ///
    /// The key shows that someone asked what the feature could break. Its value may be null. The fix adds it as
    /// null, which is unsafe because that answers the question for the author.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, blast_radius: null }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    code: "design/V14",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("Every feature has a blast radius", &[Artifact::Features])),
}

const KEY: &str = "blast_radius";

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    for feature in
        set.features.iter().flat_map(|features| &features.all).filter(|feature| feature.node.entry(KEY).is_none())
    {
        let slip = feature.node.entries().find(|entry| nearest(entry.name(), [KEY]).is_some()).map(|entry| entry.key);
        let advice =
            if slip.is_some() { "Did you mean `blast_radius`?" } else { "Add it; null is fine if it touches nothing." };
        let message = format!(
            "Feature {} has no `blast_radius`, so nobody has said what it could break. {advice}",
            feature.id.label()
        );
        let (handle, is_slip) = (set.handle(slip.unwrap_or(feature.node)), slip.is_some());
        set.report(sink, slip.unwrap_or(feature.id.node), message).data("feature", feature.id.text).fixes(move |_| {
            let fix = match is_slip {
                true => handle.fix("Change to `blast_radius`", [replace_text(handle.node(), KEY)]),
                false => {
                    handle.fix("Add `blast_radius: null`", [add_entry(handle.node(), KEY, &Value::Raw("null".into()))?])
                }
            };
            Some(fix.preferred())
        });
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_restored};

    #[test]
    fn the_key_must_be_there_and_spelled_right() {
        let faults = [
            ((Features, "    blast_radius: null\n", ""), "F1"),
            ((Features, "    blast_radius:\n…    behaviors", ""), "F2"),
            ((Features, "blast_radius: null", "blast-radius: null"), "blast-radius"),
        ];
        check_faults(&CHECK, &[], &faults);
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[(Features, "blast_radius: null", "blast_raduis: null")]);
    }
}
