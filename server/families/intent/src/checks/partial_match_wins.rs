use kleene_lint::{Sink, check};
use kleene_syntax::wording::{code, quoted};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::details::{Rules, Witness};
use crate::model::Truth;
use crate::repair::{first_preferred, ways_to_win};
use crate::report::{Dimension, Tally};
use crate::routing::Decision;

check! {
    /// A plain request that goes to a rule which it only half meets, past a rule whose T conditions it all meets.
    ///
    /// The user gets an action that they did not ask for.
    ///
    /// A flag that is U counts as a soft match, and fewer soft matches rank higher. So F conditions that
    /// the request leaves U can push the rule meant for it below a rule that wants more than it says.
    ///
    /// ```yaml bad
    /// intent_flags:
    ///   has_help: { keywords: [help] }
    ///   has_ship: { keywords: [ship], negative_keywords: [no release] }
    ///   has_undo: { keywords: [undo], negative_keywords: [no rollback] }
    /// rules:
    ///   - { name: help, condition: { has_help: T, has_ship: F, has_undo: F }, action: show_help }
    ///   - { name: ship_help, condition: { has_help: T, has_ship: T }, action: release }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags:
    ///   has_help: { keywords: [help] }
    ///   has_ship: { keywords: [ship], negative_keywords: [no release] }
    ///   has_undo: { keywords: [undo], negative_keywords: [no rollback] }
    /// rules:
    ///   - { name: help, condition: { has_help: T }, action: show_help }
    ///   - { name: ship_help, condition: { has_help: T, has_ship: T }, action: release }
    /// ```
    code: "intent/partial_match_wins",
    severity: Warning,
    reads: Context,
    traits: Tally::counted(Dimension::Collisions, "Partial matches that win"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (routing, router) = (&context.routing, &context.routing.router);
    let mut seen = FxHashSet::default();
    for request in &context.survey.requests {
        let (winners, state) = (&request.route.top, &request.route.state);
        let Some(rule) = request.passed_over.filter(|&rule| !context.survey.is_shadowed(rule) && seen.insert(winners))
        else {
            continue;
        };

        let winner = context.rule(winners[0]);
        let mut unmet = winner.effective().filter(|condition| {
            condition.meaning == Some(Truth::True) && condition.flag.is_none_or(|flag| state.of(flag) != Truth::True)
        });
        let (winning, passed) = (router.standing(winners[0], state), router.standing(rule, state));
        let is_tie = request.route.decision == Decision::Tie;
        let message = format!(
            "{} meets {}, but {}, although {} is U. {} higher by {}. {}",
            quoted(&request.text),
            context.rule(rule).label(),
            if is_tie { routing.fate(&request.route) } else { format!("goes to {}", context.cite(winners[0])) },
            unmet.next().map(|condition| code(&condition.name.text)).unwrap_or_default(),
            if is_tie { "They rank" } else { "That ranks" },
            routing.deciding_key(&winning, &passed),
            if winning.effective == passed.effective {
                "Give this rule the better priority."
            } else {
                "Drop needless F conditions."
            },
        );
        let finding = sink.report(context.rule(rule).name.span, message);
        for &winner in winners.iter().take(2) {
            finding.related(context.rule(winner).name.span, format!("rule {}", context.rule(winner).label()));
        }
        let (path, text) = (context.mapping().path.clone(), request.text.clone());
        finding
            .data("rule", context.rule(rule).name.text.as_str())
            .detail(Rules::new(context.mapping().names(winners)))
            .detail(Witness::new(&request.text))
            .search_fixes(move |snapshot| first_preferred(ways_to_win(snapshot, &path, rule, &text, &[])));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    const FLAGS: &str = r#"
intent_flags:
  h: { keywords: [help, guide] }
  s: { keywords: [ship], negative_keywords: [hold] }
  u: { keywords: [undo], negative_keywords: [keep] }
rules:
  - { name: ship_help, condition: { h: T, s: T }, action: release }
  - { name: undo_help, condition: { h: T, u: T }, action: rollback }
  - { name: help, condition: { h: T, s: F, u: F }, action: show_help }
"#;

    #[test]
    fn it_replaces_the_tie_of_the_winners() {
        check(&CHECK, &format!("{FLAGS}#           ^^^^ warning: fewer soft matches (1 against 2)\n"));
        check(&crate::checks::ambiguous_match::CHECK, FLAGS);
        check_fix(&CHECK, "Drop the F conditions", FLAGS, &FLAGS.replace(", s: F, u: F", ""));
    }

    #[test]
    fn a_shadowed_rule_is_left_to_its_own_check() {
        check(&CHECK, &FLAGS.replace("[hold]", "[]").replace("[keep]", "[]"));
    }
}
