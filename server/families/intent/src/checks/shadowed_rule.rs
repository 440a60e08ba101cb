use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::settings::Engine;
use kleene_syntax::wording::{and, quoted};

use crate::Context;
use crate::details::Witness;
use crate::fixes::remedy::Remedy;
use crate::model::{RuleId, Truth};
use crate::report::{Dimension, Tally};
use crate::routing::{Decision, Routing};

check! {
    /// A rule that no text at all puts in first place, alone or shared.
    ///
    /// The rule looks as if it handles some requests, but they all go elsewhere.
    ///
    /// This is proved, over every possible request. The proof takes account of keywords inside other
    /// keywords, negative keywords, soft matches, priority, and several rules that cover one between
    /// them. The finding gives the text that fits the rule best, and the rule that takes it. Under
    /// `strict`, only a rule with the same conditions as one of better priority is reported.
    ///
    /// Here `has_undo` has no negative keywords, so it is never F, and `ship` always has one soft match
    /// more than it needs:
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T, has_undo: F }, action: release }
    ///   - { name: any, condition: { has_ship: T }, action: show_help }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo], negative_keywords: [keep] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T, has_undo: F }, action: release }
    ///   - { name: any, condition: { has_ship: T }, action: show_help }
    /// ```
    code: "intent/shadowed_rule",
    severity: Warning,
    reads: Context,
    traits: Tally::counted(Dimension::Semantics, "Shadowed rules"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    if context.is_strict { in_pairs(context, sink) } else { by_proof(context, sink) }
}

fn by_proof(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (routing, mapping) = (&context.routing, context.mapping());
    for (id, rule) in mapping.rules.iter().enumerate().filter(|&(id, _)| context.survey.is_shadowed(id)) {
        let witness = routing.best_fit(id);
        let route = routing.router.route(witness);
        let advice = match (route.decision == Decision::Routed(rule.outcome), routing.engine()) {
            (true, _) => "Remove it if the other rule is enough.",
            (false, _) if !never_false(routing, id).is_empty() => "Drop those conditions, or remove the rule.",
            (false, Engine::Ranked) => "Change its conditions or priority, or remove it.",
            (false, Engine::FirstMatch) => "Move it up, change its keywords, or remove it.",
        };
        let finding = sink
            .report(rule.name.span, format!("Rule {} never wins. {} {advice}", rule.label(), explanation(routing, id)));
        for &winner in route.top.iter().take(10) {
            finding.related(
                context.rule(winner).name.span,
                format!("rule {} takes its requests", context.rule(winner).label()),
            );
        }
        let routing = routing.clone();
        finding
            .data("rule", rule.name.text.as_str())
            .detail(Witness::new(witness))
            .data("taken_by", mapping.names(&route.top))
            .fixes(move |snapshot| fixes(snapshot, &routing, id));
    }
}

fn in_pairs(context: &Context<'_>, sink: &mut Sink<'_>) {
    let order = |rule: RuleId| context.routing.router.logic(rule).order;
    context.for_identical_pairs(|earlier, later| {
        let (winner, loser) = if order(later) < order(earlier) { (later, earlier) } else { (earlier, later) };
        let is_literal_case = !context.have_same_outcome(earlier, later) && !context.have_same_priority(earlier, later);
        if is_literal_case && context.rule(loser).is_judgeable() && !sink.only_counts() {
            let message = format!(
                "Rule {} never wins: {} has the same conditions and always ranks above it. Change its conditions, or remove it.",
                context.rule(loser).label(),
                context.cite(winner)
            );
            let routing = context.routing.clone();
            context.report_pair(sink, loser, winner, context.routing.best_fit(loser), message).fixes(move |snapshot| fixes(snapshot, &routing, loser));
        }
    });
}

/// The flags that a rule wants F although they have no negative keywords.
fn never_false(routing: &Routing, rule: RuleId) -> Vec<String> {
    let conditions = routing.router.logic(rule).conditions.iter();
    let hopeless = conditions
        .filter(|&&condition| condition.wants == Truth::False && routing.router.keywords_for(condition).is_empty());
    hopeless.map(|condition| routing.flag_label(condition.flag)).collect()
}

/// Who takes the requests of a shadowed rule, on which key, and why.
pub(crate) fn explanation(routing: &Routing, rule: RuleId) -> String {
    let (router, mapping) = (&routing.router, &routing.mapping);
    let text = routing.best_fit(rule);
    let route = router.route(text);
    let own = router.standing(rule, &route.state);
    let fate = match route.top.first() {
        Some(&winner) if own.place.is_some() => {
            let line = mapping.line_of(mapping.rules[winner].name.span);
            let (takes, key) = (
                if route.top.len() > 1 { "take" } else { "takes" },
                routing.deciding_key(&router.standing(winner, &route.state), &own),
            );
            format!("{} (line {line}) {takes} it on {key}", routing.labels(&route.top))
        }
        _ => {
            let obstacle = match own.excluded_by {
                Some(flag) => {
                    format!("it makes {} {}, which excludes the rule", routing.flag_label(flag), route.state.of(flag))
                }
                None if own.hard == 0 => "it gives the rule no hard match".to_owned(),
                None => "it does not meet every condition".to_owned(),
            };
            format!("{obstacle}, and {}", routing.fate(&route))
        }
    };
    let same =
        if route.decision.outcome() == Some(mapping.rules[rule].outcome) { ", with the same outcome" } else { "" };
    let cause = match (&never_false(routing, rule)[..], routing.buried_keyword(text, &route.top)) {
        ([], Some(buried)) => format!(" That is because {}.", routing.describe_buried(buried)),
        ([], None) => String::new(),
        ([flag], _) => format!(" {flag} has no negative keywords, so it is never F."),
        (flags, _) => format!(" {} have no negative keywords, so they are never F.", and(flags)),
    };
    format!("{} fits it best, but {fate}{same}.{cause}", quoted(text))
}

/// The changes after which the rule wins the text that fits it best.
pub(crate) fn remedies(routing: &Routing, rule: RuleId) -> Vec<Remedy> {
    let text = routing.best_fit(rule);
    let buried = routing.buried_keyword(text, &routing.router.route(text).top);
    let unburied = buried.and_then(|buried| routing.unbury(buried, text)).filter(|remedy| remedy.wins(rule));
    routing.remedies(rule, text).into_iter().chain(unburied).collect()
}

/// Whether to revive the rule or to remove it is the author's choice, so no fix is preferred.
fn fixes(snapshot: &Snapshot, routing: &Routing, rule: RuleId) -> Vec<Fix> {
    remedies(routing, rule)
        .into_iter()
        .map(|remedy| remedy.into_fix(snapshot, routing))
        .chain(routing.remove_idle_rule(rule))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, fix_titles};

    const SOFT: &str = r#"
intent_flags: { h: { keywords: [help] }, s: { keywords: [ship] }, u: { keywords: [undo] } }
rules:
  - { name: ship_help, condition: { h: T, s: T }, action: show_help }
  - { name: ship, condition: { s: T, u: F, h: F }, action: release }
"#;

    #[test]
    fn conditions_that_can_never_be_met_lose_on_soft_matches() {
        let message = "\"ship\" fits it best, but `ship_help` (line 3) takes it on fewer soft matches (1 against 2). `u` and `h` have no negative";
        check(&CHECK, &format!("{SOFT}#           ^^^^ warning: {message}\n"));
        check(&CHECK, &SOFT.replace("[undo]", "[undo], negative_keywords: [keep]"));
    }

    #[test]
    fn only_fixes_that_work_are_offered() {
        let titles = fix_titles(&CHECK, SOFT);
        assert_eq!(
            titles,
            [
                "Drop the F conditions on `u` and `h` from `ship`: \"ship\" goes to `release` (reroutes only requests like it)",
                "Remove `ship` (reroutes nothing)"
            ]
        );
        check_fix(&CHECK, "Drop", SOFT, &SOFT.replace(", u: F, h: F", ""));
    }

    #[test]
    fn a_fix_that_changes_no_outcome_says_so() {
        let rules = "- { name: x, condition: { a: T }, action: go, priority: 5 }\n- { name: y, condition: { a: T }, action: go }\n";
        let titles = fix_titles(&CHECK, &format!("intent_flags: {{ a: {{ keywords: [a] }} }}\nrules:\n{rules}"));
        assert_eq!(titles[0], "Give `y` priority 4: \"a\" goes to `go` (reroutes nothing)");
    }

    #[test]
    fn conditions_that_an_alias_shares_are_not_dropped() {
        let shared = SOFT.replace("{ s: T, u", "&c { s: T, u") + "spare: *c\n";
        assert_eq!(fix_titles(&CHECK, &shared), [""; 0]);
    }

    #[test]
    fn several_rules_cover_one_between_them() {
        check(
            &CHECK,
            r#"
intent_flags: { a: { keywords: [push] }, b: { keywords: [pull] }, c: { keywords: [force push, pull request] } }
rules:
  - { name: a, condition: { a: T }, action: x, priority: 1 }
  - { name: b, condition: { b: T }, action: y, priority: 1 }
  - { name: c, condition: { c: T }, action: x, priority: 2 }
#           ^ warning: on priority (1 against 2), with the same outcome. That is because "force push" contains "push"
"#,
        );
    }

    #[test]
    fn a_rule_that_wins_only_beside_another_flags_negative_keyword_is_alive() {
        check(
            &CHECK,
            r#"
intent_flags: { a: { keywords: [env], negative_keywords: [staging] }, b: { keywords: [environment] } }
rules:
  - { name: a, condition: { a: T }, action: x, priority: 1 }
  - { name: b, condition: { b: T }, action: y, priority: 2 }
"#,
        );
    }

    #[test]
    fn under_first_match_the_fix_moves_the_rule_with_its_comment() {
        let head = "# kleene: engine=first-match\nintent_flags: { a: { keywords: [env] }, b: { keywords: [environment] } }\nrules:\n";
        let (a, b) = (
            "- { name: a, condition: { a: T }, action: x }\n",
            "# About b.\n- { name: b, condition: { b: T }, action: y }\n",
        );
        check_fix(&CHECK, "Move `b` above `a`", &format!("{head}{a}{b}"), &format!("{head}{b}{a}"));
    }

    #[test]
    fn strict_compares_only_identical_conditions() {
        let rules = "  - { name: again, condition: { s: T, h: T }, action: other, priority: 1 }\n";
        let mapping = SOFT.replace("show_help }\n", "show_help }\n#           ^^^^^^^^^ warning: `again` (line 6)\n");
        check(&CHECK, &format!("# kleene: profile=strict{mapping}{rules}"));
    }
}
