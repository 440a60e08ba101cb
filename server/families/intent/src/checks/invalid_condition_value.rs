use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::{remove_entries, replace_text};

use crate::Context;
use crate::model::{CONDITION_KEYS, Mapping, RuleId, Truth, WrittenCondition};
use crate::report::{Dimension, Tally};

check! {
    /// A condition whose value is not `T`, `F` or `U`.
    ///
    /// YAML reads `true` and `yes` as booleans, which never equal the state `T`. Kleene analyses such a
    /// value as it was meant, and has a safe fix for it. `U` is the same as leaving the flag out; under
    /// `strict` it is reported too.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: true }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    code: "intent/invalid_condition_value",
    severity: Error,
    reads: Context,
    traits: Tally::counted(Dimension::Semantics, "Invalid values"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let is_valid = |condition: &WrittenCondition| {
        matches!(&*condition.value.text, "T" | "F") || (condition.value.text == "U" && !context.is_strict)
    };
    for (id, rule) in context.mapping().rules.iter().enumerate() {
        for (index, condition) in rule.conditions.iter().enumerate().filter(|(_, condition)| !is_valid(condition)) {
            let (flag, value) = (code(&condition.name.text), code(&condition.value.text));
            let message = match condition.meaning {
                Some(Truth::Unknown) => {
                    format!("{flag} is {value}, but a condition is T or F. Leave the flag out to accept any state.")
                }
                Some(truth) => format!("{flag} is {value}, which is not T or F, so it may never match. Write {truth}."),
                None if condition.value.text.is_empty() => {
                    format!("{flag} has no value, so it never matches. Write T or F, or leave it out.")
                }
                None => format!(
                    "{flag} is {value}, which is not T or F, so it never matches. Write one of those, or leave it out."
                ),
            };
            let (routing, is_strict) = (context.routing.clone(), context.is_strict);
            sink.report(condition.value.span, message)
                .data("rule", rule.name.text.as_str())
                .data("flag", condition.name.text.as_str())
                .fixes(move |_| fixes(&routing.mapping, id, &routing.mapping.rules[id].conditions[index], is_strict));
        }
    }
}

fn fixes(mapping: &Mapping, rule: RuleId, condition: &WrittenCondition, is_strict: bool) -> Vec<Fix> {
    let name = condition.name.text.as_str();
    let write = |truth: Truth| {
        let value = mapping
            .rule_node(rule)?
            .entry_of(CONDITION_KEYS)?
            .value
            .get(name)
            .filter(|value| value.text().is_some())?;
        Some(mapping.fix(format!("Change to {truth}"), [replace_text(value, &truth.to_string())]))
    };
    let remove = || {
        Some(mapping.fix(
            format!("Remove {} from the conditions", code(name)),
            remove_entries(mapping.conditions_node(rule)?, &[name])?,
        ))
    };
    match condition.meaning {
        Some(Truth::Unknown) if is_strict => remove().map(Fix::safe).into_iter().collect(),
        Some(truth) => write(truth).map(Fix::safe).into_iter().collect(),
        None => [write(Truth::True), write(Truth::False), remove()].into_iter().flatten().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    fn mapping(conditions: &str) -> String {
        format!("intent_flags: {{}}\nrules:\n- name: r\n  action: x\n  condition:\n{conditions}")
    }

    #[test]
    fn other_spellings_are_reported_and_mended() {
        let marked = "    a: yes\n#      ^^^ error: Write T\n    b: 'f'\n#      ^^^ error: Write F\n    c: U\n    d: maybe\n#      ^^^^^ error: never matches\n    e:\n#   ^ error: no value\n";
        check(&CHECK, &mapping(marked));
        check_fix(&CHECK, "Change to F", &mapping("    a: 'false' # why\n"), &mapping("    a: 'F' # why\n"));
    }

    #[test]
    fn strict_has_no_u() {
        let strict = |conditions: &str| format!("# kleene: profile=strict\n{}", mapping(conditions));
        check_fix(&CHECK, "Remove `b`", &strict("    a: T\n    b: U\n"), &strict("    a: T\n"));
    }
}
