use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use rustc_hash::FxHashMap;

use crate::Context;
use crate::fixes::unused_name;
use crate::report::{Dimension, Tally};

check! {
    /// Two rules with one name.
    ///
    /// A log, a routing test or a menu of candidates that names one of them cannot tell which is meant.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: ship, condition: { has_undo: T }, action: rollback }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: undo, condition: { has_undo: T }, action: rollback }
    /// ```
    code: "intent/duplicate_name",
    severity: Warning,
    reads: Context,
    traits: Tally::under(Dimension::Structure),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let mapping = context.mapping();
    let mut firsts = FxHashMap::default();
    for (id, rule) in mapping.rules.iter().enumerate() {
        let first = &mapping.rules[*firsts.entry(&rule.name.text).or_insert(id)];
        if first.item == rule.item {
            continue;
        }
        let line = mapping.line_of(first.name.span);
        let routing = context.routing.clone();
        sink.report(
            rule.name.span,
            format!(
                "The rule on line {line} is called {} too, so that name cannot tell them apart. Rename one.",
                rule.label()
            ),
        )
        .related(first.name.span, "the first rule of this name")
        .data("rule", rule.name.text.as_str())
        .fixes(move |_| {
            let mapping = &routing.mapping;
            let name = unused_name(&mapping.rules[id].name.text, |name| {
                mapping.rules.iter().any(|rule| rule.name.text == name)
            });
            let written =
                mapping.rule_node(id).filter(|node| !node.is_alias())?.entry("name").filter(|entry| !entry.merged)?;
            Some(mapping.fix(format!("Rename to {}", code(&name)), [replace_text(written.value, &name)]))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn the_later_rule_is_reported() {
        check(
            &CHECK,
            "intent_flags: {}\nrules:\n- { name: a, action: x }\n- { name: a, action: y }\n#         ^ warning: The rule on line 3\n",
        );
    }
}
