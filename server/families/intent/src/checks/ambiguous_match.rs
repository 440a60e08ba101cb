use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::wording::{and, quoted};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::details::{Rules, Witness};
use crate::model::RuleId;
use crate::proof::pairs::{Overlap, Pairs};
use crate::proof::survey::Survey;
use crate::repair::{first_preferred, ways_to_win};
use crate::report::{Dimension, Tally};
use crate::routing::{Decision, Route, Routing};

/// Rules of a tie that each get fixes of their own.
const MOST_CHOICES: usize = 4;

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
            Some(buried) => {
                (format!(" That is because {}.", routing.describe_buried(buried)), "Add a negative keyword")
            }
            None => (String::new(), "Add a condition that sets them apart"),
        };
        let message = format!(
            "{} ties between {rules}, so it is not routed.{cause} {advice}, or a priority.",
            quoted(&request.text)
        );
        let finding = sink.report(context.rule(last).name.span, message);
        for &rule in others.iter().take(2) {
            finding.related(context.rule(rule).name.span, format!("rule {}", context.rule(rule).label()));
        }
        let (routing, survey, text) = (routing.clone(), context.survey.clone(), request.text.clone());
        finding
            .detail(Rules::new(mapping.names(tied)))
            .detail(Witness::new(&request.text))
            .search_fixes(move |snapshot| fixes(snapshot, &routing, &survey, &text));
    }
}

/// For the rule that the request is meant for, the cheapest is preferred. Without one, the choice is the author's.
fn fixes(snapshot: &Snapshot, routing: &Routing, survey: &Survey, request: &str) -> Vec<Fix> {
    let (route, path) = (routing.router.route(request), &routing.mapping.path);
    let Some(meant) = meant_rule(routing, request, &route) else {
        let best_way = |&rule: &RuleId| ways_to_win(snapshot, path, rule, request, &[]).into_iter().take(2);
        return route.top.iter().take(MOST_CHOICES).flat_map(best_way).collect();
    };
    let alike = survey.requests.iter().filter(|other| other.route.top == route.top && other.text != request);
    let fellows = alike.filter(|other| meant_rule(routing, &other.text, &other.route) == Some(meant));
    let fellows: Vec<String> = fellows.map(|other| other.text.clone()).collect();
    first_preferred(ways_to_win(snapshot, path, meant, request, &fellows))
}

/// The one rule in a tie that the request meets, and not by the accident of one keyword inside another.
fn meant_rule(routing: &Routing, request: &str, route: &Route) -> Option<RuleId> {
    let is_meant = |&&rule: &&RuleId| {
        routing.router.logic(rule).is_met(&route.state) && routing.buried_keyword(request, &[rule]).is_none()
    };
    let mut meant = route.top.iter().filter(is_meant);
    meant.next().copied().filter(|_| meant.next().is_none())
}

fn in_pairs(context: &Context<'_>, sink: &mut Sink<'_>) {
    let size = |rule: usize| context.routing.router.logic(rule).conditions.len();
    context.for_all_pairs(|earlier, later, overlap| {
        if overlap != Overlap::Compatible || !context.have_same_priority(earlier, later) || size(earlier) != size(later) || sink.only_counts() {
            return;
        }
        let message = format!(
            "Rules {} and {} have the same priority and {} each, so they tie for a request that meets both. Add a condition, or change a priority.",
            context.rule(later).label(),
            context.cite(earlier),
            context.routing.describe_size(later),
        );
        let witness = context.example_for_both(earlier, later);
        context.report_pair(sink, later, earlier, &witness, message).search_fixes(context.promotions(&[earlier, later], &witness));
    });
}

#[cfg(test)]
mod tests {
    use kleene_lint::fix::Safety;

    use super::CHECK;
    use crate::testing::{check, fix_titles, fully_fixed};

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
    fn the_fix_frees_every_keyword_that_holds_the_other() {
        let titles = fix_titles(&CHECK, MAPPING);
        let expected = [
            r#"Add "latest" and "greatest" to the negative keywords of `has_test`: "latest" and "greatest" go to `release`"#,
            r#"Give `ship` priority 1: "latest" and "greatest" go to `release`"#,
        ];
        assert_eq!(titles[..2], expected);
        let fixed = MAPPING.replace("[test]", "[test], negative_keywords: [latest, greatest]");
        assert!(fully_fixed(MAPPING, Safety::Unsafe).contains(&fixed));
    }

    #[test]
    fn a_keyword_of_two_flags_is_the_authors_choice() {
        let shared = MAPPING.replace("latest, greatest", "test") + "fallback_action: show_menu\n";
        let titles = fix_titles(&CHECK, &shared.replace("[test]", "[test, check]"));
        assert!(
            ["`run-tests`", "`release`"].iter().all(|it| titles.iter().any(|title| title.ends_with(it))),
            "{titles:?}"
        );
        assert!(fully_fixed(&shared, Safety::Unsafe).ends_with(&shared));
    }

    #[test]
    fn no_priority_fix_is_offered_where_priority_is_ignored() {
        let titles = fix_titles(&CHECK, &format!("# kleene: priority=ignored{MAPPING}"));
        assert!(!titles.is_empty() && !titles.concat().contains("priority"), "{titles:?}");
    }
}
