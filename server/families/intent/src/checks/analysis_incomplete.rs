use kleene_lint::{Sink, check};

use crate::Context;
use crate::proof::gaps::Gaps;
use crate::proof::reach::Reach;
use crate::report::{Dimension, Tally};

check! {
    /// A search ran out of steps, so some claims about the mapping are left open.
    ///
    /// A fault may lie in the part that is open, so the lack of a finding there proves nothing.
    ///
    /// Nothing unproved is ever reported as proved: a rule that is listed here may or may not be
    /// shadowed. The bound is in steps and not in time, so the result is the same on every machine.
    ///
    /// Bad: a large mapping whose rules share so many flags that the search cannot settle them all.
    ///
    /// Good: the same rules split into smaller mappings, each with only the flags that it needs.
    code: "intent/analysis_incomplete",
    severity: Info,
    reads: Context,
    traits: Tally::under(Dimension::Structure),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (mapping, survey) = (context.mapping(), &context.survey);
    let open: Vec<usize> = (0..survey.reach.len()).filter(|&rule| survey.reach[rule] == Reach::Open).collect();
    let is_count_open = matches!(*context.snapshot.get::<Gaps>(&mapping.path), Gaps::Open);
    let claims = [
        (!open.is_empty()).then(|| format!("whether {} can win", context.routing.labels(&open))),
        survey.skipped_requests.then(|| "where some plain requests go".to_owned()),
        is_count_open.then(|| "how many states of the flags exclude every rule".to_owned()),
    ];
    let claims: Vec<String> = claims.into_iter().flatten().collect();
    if !claims.is_empty() {
        let message = format!(
            "The search ran out of steps, so this is left open: {}. A smaller mapping can be settled in full.",
            claims.join("; ")
        );
        sink.report(mapping.rules_key(), message)
            .data("open_rules", mapping.names(&open))
            .data("gap_count_open", is_count_open);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::proof::survey::Survey;
    use crate::testing::{Fixture, check};

    const MAPPING: &str =
        "intent_flags: { a: { keywords: [a] } }\nrules: [{ name: hard, condition: { a: T }, action: x }]\n";

    #[test]
    fn a_rule_that_is_left_open_is_named_and_not_called_shadowed() {
        check(&CHECK, MAPPING);
        let snapshot = Fixture::new(MAPPING).snapshot();
        // Really running out of steps takes ten seconds.
        let survey = Arc::new(Survey { reach: vec![Reach::Open], ..Survey::default() });
        let context = Context { survey, ..Context::new(&snapshot, &Fixture::path("intent-mapping.yaml")).unwrap() };
        let unit = context.run(|check| [CHECK.code, crate::checks::shadowed_rule::CHECK.code].contains(&check.code));
        assert!(unit.is_partial);
        assert!(matches!(&unit.findings[..], [only] if only.message.contains("left open: whether `hard` can win.")));
    }
}
