use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::edit::{Value, add_entry, remove_entries, replace_text};

use crate::Context;
use crate::model::{Mapping, RuleId, Token};
use crate::report::{Dimension, Tally};

check! {
    /// A condition on a flag that `intent_flags` does not have.
    ///
    /// No request can set it, so it is always U and never a hard match. The rule stays in the analysis,
    /// but is not reported as shadowed.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_shpi: T }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    code: "intent/undeclared_flag",
    severity: Error,
    reads: Context,
    traits: Tally::counted(Dimension::Semantics, "Undeclared flags"),
}

/// Past this many findings no more names are suggested, since each suggestion looks at every flag.
const MOST_SUGGESTIONS: usize = 200;

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let mapping = context.mapping();
    let conditions = mapping
        .rules
        .iter()
        .enumerate()
        .flat_map(|(id, rule)| rule.conditions.iter().map(move |condition| (id, rule, condition)));
    for (number, (id, rule, condition)) in conditions.filter(|(.., condition)| condition.flag.is_none()).enumerate() {
        let is_free = |name: &&str| rule.conditions.iter().all(|other| other.name.text != *name);
        let declared = mapping.flags.iter().map(|flag| flag.name.text.as_str()).filter(|_| number < MOST_SUGGESTIONS);
        let suggestion = nearest(&condition.name.text, declared).filter(is_free);
        let advice = if suggestion.is_some() {
            did_you_mean(suggestion)
        } else {
            " Declare it, or remove the condition.".to_owned()
        };
        let message = format!(
            "{} is not in `intent_flags`, so it is always U and {} can never be fully met.{advice}",
            code(&condition.name.text),
            rule.label()
        );
        let (routing, name, meant) = (context.routing.clone(), condition.name.clone(), suggestion.map(str::to_owned));
        sink.report(condition.name.span, message)
            .data("rule", rule.name.text.as_str())
            .data("flag", condition.name.text.as_str())
            .data("suggestion", suggestion)
            .fixes(move |_| fixes(&routing.mapping, id, &name, meant.as_deref()).into_iter().flatten());
    }
}

fn fixes(mapping: &Mapping, rule: RuleId, name: &Token, meant: Option<&str>) -> [Option<Fix>; 3] {
    let label = code(&name.text);
    let rename = meant
        .zip(mapping.document.scalar_at(name.span))
        .map(|(meant, key)| mapping.fix(format!("Change to {}", code(meant)), [replace_text(key, meant)]).preferred());
    // Its keyword is its own name, for the author to refine.
    let keyword = name.text.strip_prefix("has_").unwrap_or(&name.text).replace('_', " ");
    let declaration = Value::map([("keywords", Value::List(vec![Value::text(keyword)]))]);
    let declare = mapping.flags_entry().and_then(|flags| add_entry(flags.value, &name.text, &declaration));
    let remove = mapping.conditions_node(rule).and_then(|conditions| remove_entries(conditions, &[&name.text]));
    [
        rename,
        declare.map(|edit| mapping.fix(format!("Declare {label}"), [edit])),
        remove.map(|edits| mapping.fix(format!("Remove {label} from the conditions"), edits)),
    ]
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    const MAPPING: &str = "intent_flags:\n  has_ship:\n    keywords: [ship]\nrules:\n  - { name: r, condition: { has_shpi: T }, action: x }\n";

    #[test]
    fn the_nearest_flag_is_suggested_and_the_rule_is_not_called_shadowed() {
        check(&CHECK, &format!("{MAPPING}#                           ^^^^^^^^ error: Did you mean `has_ship`?\n"));
        check(&crate::checks::shadowed_rule::CHECK, MAPPING);
    }

    #[test]
    fn fixes_rename_declare_or_remove_it() {
        check_fix(&CHECK, "Change to", MAPPING, &MAPPING.replace("has_shpi", "has_ship"));
        check_fix(&CHECK, "Declare", MAPPING, &MAPPING.replace("rules:", "  has_shpi:\n    keywords: [shpi]\nrules:"));
        check_fix(&CHECK, "Remove", MAPPING, &MAPPING.replace("{ has_shpi: T }", "{}"));
    }
}
