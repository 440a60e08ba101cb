use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::settings::Engine;

use crate::Context;
use crate::model::RuleId;
use crate::proof::pairs::Overlap;
use crate::report::{Dimension, Tally};
use crate::routing::Routing;

check! {
    /// A broad rule with a better priority than a rule that has all of its conditions and more.
    ///
    /// The priorities suggest that the broad rule always comes first. It does not: hard matches count
    /// before priority, so the specific rule still wins once it is fully met. Under `first-match`,
    /// `shadowed_rule` replaces this check. Under `strict` it is a warning, for an equal priority too.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] }, has_beta: { keywords: [beta] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release, priority: 1 }
    ///   - { name: beta, condition: { has_ship: T, has_beta: T }, action: prerelease, priority: 2 }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] }, has_beta: { keywords: [beta] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release, priority: 2 }
    ///   - { name: beta, condition: { has_ship: T, has_beta: T }, action: prerelease, priority: 1 }
    /// ```
    code: "intent/broad_swallows_specific",
    severity: Info,
    reads: Context,
    traits: Tally::counted(Dimension::Semantics, "Broad rules with the better priority"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let order = |rule: RuleId| context.routing.priority_order(rule);
    if context.is_strict {
        context.for_all_pairs(|earlier, later, overlap| match overlap {
            Overlap::Subset { broad, specific } if order(broad) <= order(specific) => {
                report(context, sink, broad, specific)
            }
            Overlap::Identical if order(later) <= order(earlier) => report(context, sink, later, earlier),
            _ => {}
        });
    } else if context.routing.engine() == Engine::Ranked {
        context.for_subset_pairs(|broad, specific| {
            if order(broad) < order(specific) && !context.have_same_outcome(broad, specific) {
                report(context, sink, broad, specific);
            }
        });
    }
}

fn report(context: &Context<'_>, sink: &mut Sink<'_>, broad: RuleId, specific: RuleId) {
    if sink.only_counts() {
        return;
    }
    let routing = context.routing.clone();
    let label = context.rule(specific).label();
    let is_narrower = context.rule(specific).effective().count() > context.rule(broad).effective().count();
    let truth = match routing.engine() == Engine::Ranked && is_narrower {
        true => " This rule still wins once it is fully met.",
        false => "",
    };
    let message = format!(
        "Rule {} is as broad as {label} or broader, and its priority is {} ({} against {}).{truth} Give it the better priority.",
        context.cite(broad),
        if context.have_same_priority(broad, specific) { "as good" } else { "better" },
        routing.describe_priority(broad),
        routing.describe_priority(specific),
    );
    context
        .report_pair(sink, specific, broad, context.routing.best_fit(broad), message)
        .severity(if context.is_strict { Severity::Warning } else { Severity::Info })
        .fixes(move |_| outrank(&routing, specific, broad));
}

fn outrank(routing: &Routing, specific: RuleId, broad: RuleId) -> Option<Fix> {
    let mapping = &routing.mapping;
    let priority = routing
        .direction
        .better_than(mapping.rules[broad].priority)
        .filter(|&priority| routing.keeps_direction(specific, Some(priority)))?;
    Some(mapping.fix(
        format!("Give {} priority {priority}", mapping.rules[specific].label()),
        [mapping.set_priority(specific, priority)?],
    ))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    const MAPPING: &str = r#"
intent_flags: {}
rules:
  - { name: a, condition: { a: T }, action: x, priority: 5 }
  - { name: same, condition: { a: T, c: T }, action: x, priority: 9 }
  - { name: equal, condition: { a: T, d: T }, action: y, priority: 5 }
  - { name: ab, condition: { a: T, b: T }, action: y }
"#;

    #[test]
    fn default_needs_another_outcome_and_a_strictly_better_priority() {
        check(&CHECK, &format!("{MAPPING}#           ^^ info: (5 against none). This rule still wins\n"));
        check(&CHECK, &format!("# kleene: engine=first-match{MAPPING}"));
    }

    #[test]
    fn the_fix_follows_the_direction() {
        let higher = format!("# kleene: priority=higher-wins{MAPPING}");
        check_fix(
            &CHECK,
            "Give `ab` priority 6",
            &higher,
            &higher.replace("b: T }, action: y", "b: T }, action: y, priority: 6"),
        );
    }
}
