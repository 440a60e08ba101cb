use kleene_lint::{Sink, check};
use kleene_project::settings::{Direction, Engine};

use crate::Context;
use crate::report::{Dimension, Tally};
use crate::routing::Inference;

check! {
    /// Kleene took the higher priority number to win, where it usually takes the lower.
    ///
    /// If your router reads the numbers the other way, it may pick other rules than Kleene says.
    ///
    /// Mappings are written both ways. With no setting the lower number wins, unless the file writes
    /// `conditions`, has several priorities, and gives the smallest to a catch-all or the largest to a
    /// rule whose action contains `help`. A directive or the setting `intent.priority` settles it.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, conditions: { has_ship: T }, action: release, priority: 90 }
    ///   - { name: menu, conditions: {}, action: show_menu, priority: 10 }
    /// ```
    ///
    /// ```yaml good
    /// # kleene: priority=higher-wins
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, conditions: { has_ship: T }, action: release, priority: 90 }
    ///   - { name: menu, conditions: {}, action: show_menu, priority: 10 }
    /// ```
    code: "intent/priority_direction",
    severity: Info,
    reads: Context,
    traits: Tally::under(Dimension::Structure),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (rule, evidence) = match context.routing.inference.filter(|_| context.routing.engine() == Engine::Ranked) {
        Some(Inference::CatchAllIsSmallest(rule)) => (rule, "the catch-all {} has the smallest"),
        Some(Inference::HelpIsLargest(rule)) => (rule, "the help rule {} has the largest"),
        None => return,
    };
    let mapping = context.mapping();
    let evidence = evidence.replace("{}", &context.rule(rule).label());
    let span = mapping
        .rule_node(rule)
        .and_then(|node| node.entry("priority"))
        .map_or(context.rule(rule).name.span, |entry| entry.token());
    let fixes = [Direction::HigherWins, Direction::LowerWins].map(|direction| mapping.pin("priority", direction));
    let message = format!(
        "The higher priority is taken to win, because this file writes `conditions` and {evidence}. \
         Pin the direction with `# kleene: priority=higher-wins` or `lower-wins`."
    );
    sink.report(span, message).data("direction", Direction::HigherWins.to_string()).fixes(move |_| fixes.clone());
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn only_the_plural_dialect_is_inferred() {
        let mapping = r#"
intent_flags: { a: { keywords: [a] } }
rules:
  - { name: go, conditions: { a: T }, action: go, priority: 1 }
  - { name: help, conditions: { a: F }, action: show_help, priority: 9 }
"#;
        check(&CHECK, &format!("{mapping}#{:68}^ info: the help rule `help` has the largest\n", ""));
        check(&CHECK, &mapping.replace("conditions", "condition"));
        check(&CHECK, &mapping.replace('9', "1"));
    }
}
