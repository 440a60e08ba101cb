use kleene_lint::{Sink, check};
use kleene_syntax::wording::{and, quoted};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::details::{Rules, Witness};
use crate::proof::pairs::{Overlap, Pairs};
use crate::report::{Dimension, Tally};
use crate::routing::Decision;

check! {
    /// A plain request that ties between rules with different outcomes.
    ///
    /// The same words can then lead to one action today and to another tomorrow.
    ///
    /// A plain request is one keyword alone, or one keyword for each T condition of a rule. When it ties,
    /// the user is asked to choose, or the model guesses. Often one keyword lies inside another. Under
    /// `strict`, every pair of compatible rules with equal priority and equally many conditions is reported.
    ///
    /// ```yaml bad
    /// intent_flags: { has_test: { keywords: [test] }, has_ship: { keywords: [latest] } }
    /// rules:
    ///   - { name: test, condition: { has_test: T }, action: run-tests }
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags:
    ///   has_test: { keywords: [test], negative_keywords: [latest] }
    ///   has_ship: { keywords: [latest] }
    /// rules:
    ///   - { name: test, condition: { has_test: T }, action: run-tests }
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    /// ```
    code: "intent/ambiguous_match",
    severity: Warning,
    reads: Context,
    traits: Tally::counted(Dimension::Collisions, "Ambiguous matches"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    if context.is_strict { in_pairs(context, sink) } else { by_request(context, sink) }
}

fn by_request(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (routing, mapping, pairs) = (&context.routing, context.mapping(), Pairs::new(context));
    let mut seen = FxHashSet::default();
    for request in context.survey.requests.iter().filter(|request| request.route.decision == Decision::Tie) {
        let tied = &request.route.top;
        let is_priority_conflict = tied.iter().all(|&rule| pairs.overlap(tied[0], rule) == Overlap::Identical);
        let is_partial_match = request.passed_over.is_some_and(|rule| !context.survey.is_shadowed(rule));
        let Some((&last, others)) =
            tied.split_last().filter(|_| !is_priority_conflict && !is_partial_match && seen.insert(tied))
        else {
            continue;
        };

        let rules = and(others.iter().map(|&rule| context.cite(rule)).chain([context.rule(last).label()]));
        let (cause, advice) = match routing.buried_keyword(&request.text, tied) {
            Some(buried) => (format!(", because {}", routing.describe_buried(buried)), "Add a negative keyword"),
            None => (String::new(), "Add a condition that sets them apart"),
        };
        let message = format!(
            "{} ties between {rules}{cause}. Their outcomes differ, so it is not routed. {advice}, or rank them by priority.",
            quoted(&request.text)
        );
        let finding = sink.report(context.rule(last).name.span, message);
        for &rule in others.iter().take(10) {
            finding.related(context.rule(rule).name.span, format!("rule {}", context.rule(rule).label()));
        }
        finding
            .detail(Rules::new(mapping.names(tied)))
            .detail(Witness::new(&request.text))
            .fixes(context.tie_breakers(tied, &request.text));
    }
}

fn in_pairs(context: &Context<'_>, sink: &mut Sink<'_>) {
    let size = |rule: usize| context.routing.router.logic(rule).conditions.len();
    context.for_all_pairs(|earlier, later, overlap| {
        if overlap != Overlap::Compatible || !context.have_same_priority(earlier, later) || size(earlier) != size(later) || sink.only_counts() {
            return;
        }
        let message = format!(
            "Rules {} and {} have the same priority and {} each, so they rank the same for a request that meets both. Add a condition, or change a priority.",
            context.rule(later).label(),
            context.cite(earlier),
            context.routing.describe_size(later),
        );
        let witness = context.example_for_both(earlier, later);
        context.report_pair(sink, later, earlier, &witness, message).fixes(context.tie_breakers(&[earlier, later], &witness));
    });
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, fix_titles};

    const MAPPING: &str = r#"
intent_flags:
  has_test: { keywords: [test] }
  has_ship: { keywords: [ship, latest, greatest] }
  has_undo: { keywords: [undo] }
rules:
  - { name: undo, condition: { has_undo: T }, action: rollback }
  - { name: test, condition: { has_test: T }, action: run-tests }
  - { name: ship, condition: { has_ship: T }, action: release }
"#;

    #[test]
    fn one_finding_for_a_set_of_rules_names_the_buried_keyword() {
        check(
            &CHECK,
            &format!(
                "{MAPPING}#           ^^^^ warning: because \"latest\" contains \"test\", a keyword of `has_test`\n"
            ),
        );
        check(&CHECK, &MAPPING.replace("run-tests", "release"));
    }

    #[test]
    fn fixes_say_what_else_they_reroute() {
        let titles = fix_titles(&CHECK, MAPPING);
        assert_eq!(titles.len(), 3, "{titles:#?}");
        assert!(
            titles[0].starts_with(
                "Add \"latest\" and \"greatest\" to the negative keywords of `has_test`: \"latest\" goes to `release` (also reroutes"
            ),
            "{titles:#?}"
        );
        assert!(
            titles[1]
                .starts_with("Give `test` priority 1: \"latest\" goes to `run-tests` (also reroutes \"latest undo\""),
            "{titles:#?}"
        );
        check_fix(
            &CHECK,
            "negative",
            MAPPING,
            &MAPPING.replace("[test]", "[test], negative_keywords: [latest, greatest]"),
        );
    }

    #[test]
    fn no_priority_fix_is_offered_where_priority_is_ignored() {
        assert_eq!(fix_titles(&CHECK, &format!("# kleene: priority=ignored{MAPPING}")).len(), 1);
    }
}
