use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::settings::Engine;
use kleene_syntax::wording::{and, code, quoted};

use crate::Context;
use crate::details::Witness;
use crate::model::targets::Targets;
use crate::model::{RuleId, Truth};
use crate::repair::ways_to_win;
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
            (true, _) => "Remove it.",
            (false, _) if !never_false(routing, id).is_empty() => "Drop those conditions.",
            (false, Engine::Ranked) => "Change or remove it.",
            (false, Engine::FirstMatch) => "Move or remove it.",
        };
        let finding = sink
            .report(rule.name.span, format!("Rule {} never wins: {} {advice}", rule.label(), explanation(routing, id)));
        for &winner in route.top.iter().take(2) {
            finding.related(
                context.rule(winner).name.span,
                format!("rule {} takes its requests", context.rule(winner).label()),
            );
        }
        let routing = routing.clone();
        finding
            .fade()
            .data("rule", rule.name.text.as_str())
            .detail(Witness::new(witness))
            .data("taken_by", mapping.names(&route.top))
            .search_fixes(move |snapshot| fixes(snapshot, &routing, id));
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
            context.report_pair(sink, loser, winner, context.routing.best_fit(loser), message).fade().search_fixes(move |snapshot| fixes(snapshot, &routing, loser));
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
            format!("{} (line {line}) {takes} even {}, on {key}", routing.labels(&route.top), quoted(text))
        }
        _ => {
            let obstacle = match own.excluded_by {
                Some(flag) => {
                    format!("makes {} {}, which excludes it", routing.flag_label(flag), route.state.of(flag))
                }
                None if own.hard == 0 => "gives it no hard match".to_owned(),
                None => "does not meet it".to_owned(),
            };
            format!("even {} {obstacle}, and {}", quoted(text), routing.fate(&route))
        }
    };
    let same =
        if route.decision.outcome() == Some(mapping.rules[rule].outcome) { ", with the same outcome" } else { "" };
    let cause = match (&never_false(routing, rule)[..], routing.buried_keyword(text, &route.top)) {
        ([], Some(buried)) => format!(" {}.", routing.describe_buried(buried)),
        ([], None) => String::new(),
        ([flag], _) => format!(" {flag} is never F."),
        (flags, _) => format!(" {} are never F.", and(flags)),
    };
    format!("{fate}{same}.{cause}")
}

/// Whether to revive the rule or to remove it is the author's choice, so no fix is preferred.
fn fixes(snapshot: &Snapshot, routing: &Routing, rule: RuleId) -> Vec<Fix> {
    let mut fixes = ways_to_win(snapshot, &routing.mapping.path, rule, routing.best_fit(rule), &[]);
    let targets = snapshot.get::<Targets>(&routing.mapping.path);
    let skills = targets.of(&routing.mapping.rules[rule].action.text).skills.iter();
    let orphans = skills.filter(|&&skill| targets.rules_for(skill) == [rule]);
    let orphans = and(orphans.map(|&skill| code(&targets.skills()[skill].name)));
    fixes.extend(routing.remove_idle_rule(rule).map(|fix| match orphans.is_empty() {
        true => fix,
        false => Fix { title: format!("{}, which leaves {orphans} without a rule", fix.title), ..fix },
    }));
    fixes
}

#[cfg(test)]
mod tests {
    use kleene_lint::fix::Demand;

    use super::CHECK;
    use crate::testing::{Fixture, check, check_fix, fix_titles};

    const SOFT: &str = r#"
intent_flags: { h: { keywords: [help] }, s: { keywords: [ship] }, u: { keywords: [undo] } }
rules:
  - { name: ship_help, condition: { h: T, s: T }, action: show_help }
  - { name: ship, condition: { s: T, u: F, h: F }, action: release }
"#;

    #[test]
    fn conditions_that_can_never_be_met_lose_on_soft_matches() {
        let message =
            "`ship_help` (line 3) takes even \"ship\", on fewer soft matches (1 against 2). `u` and `h` are never F.";
        check(&CHECK, &format!("{SOFT}#           ^^^^ warning: {message}\n"));
        check(&CHECK, &SOFT.replace("[undo]", "[undo], negative_keywords: [keep]"));
    }

    #[test]
    fn only_fixes_that_work_are_offered() {
        let titles = fix_titles(&CHECK, SOFT);
        assert_eq!(
            titles,
            [
                "Drop the F conditions on `u` and `h` from `ship`: \"ship\" goes to `release`",
                "Remove `ship` (reroutes nothing)"
            ]
        );
        check_fix(&CHECK, "Drop", SOFT, &SOFT.replace(", u: F, h: F", ""));
    }

    #[test]
    fn no_fix_only_passes_the_fault_on_to_the_other_rule() {
        let rules = "- { name: x, condition: { a: T }, action: go, priority: 5 }\n- { name: y, condition: { a: T }, action: stop }\n";
        for engine in ["ranked", "first-match"] {
            let fixture = Fixture::new(&format!(
                "# kleene: engine={engine}\nintent_flags: {{ a: {{ keywords: [a] }} }}\nrules:\n{rules}"
            ));
            let found = fixture.all_diagnostics().into_iter().find(|found| found.code() == CHECK.code).unwrap();
            let titles: Vec<_> =
                found.fixes_for(&fixture.snapshot(), Demand::AtCursor).into_iter().map(|it| it.title).collect();
            assert_eq!(titles, ["Remove `y` (reroutes nothing)"]);
            assert!(found.is_faded());
        }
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
#           ^ warning: on priority (1 against 2), with the same outcome. "force push" contains "push"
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
