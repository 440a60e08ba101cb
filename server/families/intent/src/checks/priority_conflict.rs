use kleene_lint::{Sink, check};
use kleene_project::settings::Engine;

use crate::Context;
use crate::report::{Dimension, Tally};

check! {
    /// Two rules with the same conditions and the same priority, but different outcomes.
    ///
    /// They rank the same for every request, so neither can ever be chosen over the other. Under
    /// `first-match` the earlier one wins, and `shadowed_rule` reports the later.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: preview, condition: { has_ship: T }, action: prerelease }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] }, has_beta: { keywords: [beta] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: preview, condition: { has_ship: T, has_beta: T }, action: prerelease }
    /// ```
    code: "intent/priority_conflict",
    severity: Error,
    reads: Context,
    traits: Tally::counted(Dimension::Collisions, "Priority conflicts"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    if context.routing.engine() == Engine::FirstMatch && !context.is_strict {
        return;
    }
    context.for_identical_pairs(|earlier, later| {
        if context.have_same_outcome(earlier, later) || !context.have_same_priority(earlier, later) || sink.only_counts() {
            return;
        }
        let mapping = context.mapping();
        let message = format!(
            "Rule {} has the same conditions and priority as {}, but leads to {} and not {}, so they always tie. Change a condition, or merge them.",
            context.rule(later).label(),
            context.cite(earlier),
            mapping.outcome_of(later),
            mapping.outcome_of(earlier),
        );
        let witness = context.example(later);
        context.report_pair(sink, later, earlier, witness, message).search_fixes(context.promotions(&[earlier, later], witness));
    });
}

#[cfg(test)]
mod tests {
    use kleene_lint::fix::Demand;

    use super::CHECK;
    use crate::testing::{Fixture, check};

    /// The titles of its fixes, which all make the other rule dead.
    fn titles(files: &str) -> Vec<String> {
        let fixture = Fixture::new(files);
        let found = fixture.all_diagnostics().into_iter().find(|found| found.code() == CHECK.code).unwrap();
        found.fixes_for(&fixture.snapshot(), Demand::AtCursor).into_iter().map(|fix| fix.title).collect()
    }

    const MAPPING: &str = r#"
intent_flags: { a: { keywords: [go] } }
rules:
  - { name: x, condition: { a: T }, action: run, params: { mode: 1, fast: true }, priority: 5 }
  - { name: y, condition: { a: T, b: U }, action: run, params: { mode: 2 }, priority: 5 }
"#;

    #[test]
    fn params_are_part_of_the_outcome() {
        check(&CHECK, &format!("{MAPPING}#           ^ error: leads to `run (mode: 2)`\n"));
        check(&CHECK, &MAPPING.replace("{ mode: 2 }", "{ fast: true, mode: 1 }"));
        check(&CHECK, &format!("# kleene: engine=first-match{MAPPING}"));
    }

    #[test]
    fn a_fix_changes_either_priority() {
        let expected = ["Makes `y` dead. Give `x` priority 4", "Makes `x` dead. Give `y` priority 4"];
        assert_eq!(titles(MAPPING), expected.map(|start| format!("{start}: \"go\" goes to `run`")));
    }

    #[test]
    fn no_fix_changes_a_priority_that_an_alias_shares() {
        let by_value = MAPPING.replacen("priority: 5", "priority: &p 5", 1).replace("priority: 5", "priority: *p");
        let by_rule = MAPPING.replace("{ name: x", "&x { name: x").replace("2 }, priority: 5", "2 }, <<: *x");
        for mapping in [by_value, by_rule] {
            let titles = titles(&mapping);
            assert!(titles.len() == 1 && titles[0].contains("Give `y` priority 4"), "{titles:?}");
        }
    }
}
