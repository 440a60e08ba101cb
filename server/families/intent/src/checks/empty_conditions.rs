use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::TextEdit;

use crate::Context;
use crate::details::Witness;
use crate::model::RuleId;
use crate::report::{Dimension, Tally};
use crate::routing::Routing;

check! {
    /// A rule without conditions, in a mapping that already has a fallback or an earlier such rule.
    ///
    /// It contends for every request, so the fallback is never reached, and two such rules compete for
    /// the same requests. Under `strict`, every rule without conditions is reported.
    ///
    /// ```yaml bad
    /// intent_flags: {}
    /// rules: [{ name: rest, condition: {}, action: show_help }]
    /// fallback: { action: show_menu }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: {}
    /// rules: []
    /// fallback: { action: show_help }
    /// ```
    code: "intent/empty_conditions",
    severity: Warning,
    reads: Context,
    traits: Tally::counted(Dimension::Semantics, "Rules without conditions"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (routing, mapping) = (&context.routing, context.mapping());
    let catch_alls: Vec<RuleId> = mapping.catch_alls().collect();
    let witness = routing.router.vocabulary.text_of(&[]);
    for &id in &catch_alls {
        let rule = context.rule(id);
        let (consequence, other) = match &mapping.fallback {
            Some(fallback) => (
                format!(
                    "the fallback (line {}) is never reached. Keep one of the two",
                    mapping.line_of(fallback.action.span)
                ),
                Some(fallback.action.span),
            ),
            None if id != catch_alls[0] => (
                format!("it competes with {} for the same requests. Keep one of the two", context.cite(catch_alls[0])),
                Some(context.rule(catch_alls[0]).name.span),
            ),
            None if context.is_strict => {
                ("it contends for every request. Make it the fallback, or give it a condition".to_owned(), None)
            }
            None => continue,
        };
        let finding =
            sink.report(rule.name.span, format!("Rule {} has no conditions, so {consequence}.", rule.label()));
        other.inspect(|&span| _ = finding.related(span, "the other catch-all"));
        let (routing, is_only) = (routing.clone(), catch_alls.len() == 1);
        finding.data("rule", rule.name.text.as_str()).detail(Witness::new(&witness)).fixes(move |_| {
            let removal = routing.rule_removal(id).filter(|_| other.is_some());
            let remove = removal
                .map(|edits| routing.mapping.fix(format!("Remove {}", routing.mapping.rules[id].label()), edits));
            is_only.then(|| make_fallback(&routing, id)).flatten().into_iter().chain(remove)
        });
    }
}

fn make_fallback(routing: &Routing, rule: RuleId) -> Option<Fix> {
    let mapping = &routing.mapping;
    let has_params = |outcome: usize| !mapping.outcomes[outcome].params.is_null();
    if has_params(mapping.rules[rule].outcome)
        || mapping.fallback.as_ref().is_some_and(|fallback| has_params(fallback.outcome))
    {
        return None;
    }
    let mut edits = routing.rule_removal(rule)?;
    let mut fallback = mapping.set_fallback(&mapping.rules[rule].action.text)?;
    // A new fallback goes at the end of the last line, which may be the rule's own.
    if let Some(removal) =
        edits.iter().find(|edit| edit.span.start() < fallback.span.start() && fallback.span.start() < edit.span.end())
    {
        let newline = mapping.document.text().newline();
        fallback = TextEdit::insert(removal.span.end(), fallback.text.trim_start_matches(newline).to_owned() + newline);
    }
    edits.push(fallback);
    let fix = mapping.fix(format!("Make {} the fallback", mapping.rules[rule].label()), edits);
    // With a fallback there already, which of the two is meant is the author's choice.
    Some(if mapping.fallback.is_none() { fix.preferred() } else { fix })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    const RULES: &str = "intent_flags: {}\nrules:\n  - { name: a, condition: { a: T }, action: x }\n  - { name: rest, condition: {}, action: idle }\n";

    #[test]
    fn a_lone_catch_all_is_the_fallback() {
        check(&CHECK, RULES);
        check(&CHECK, &format!("{RULES}#           ^^^^ warning: never reached\nfallback_action: z\n"));
        check(
            &CHECK,
            &format!("{RULES}  - {{ name: more, action: z }}\n#           ^^^^ warning: competes with `rest`\n"),
        );
    }

    #[test]
    fn the_fix_moves_it_to_the_fallback() {
        let without = RULES.replace("  - { name: rest, condition: {}, action: idle }\n", "");
        check_fix(
            &CHECK,
            "Make",
            &format!("{RULES}fallback_action: z\n"),
            &format!("{without}fallback_action: idle\n"),
        );
        let strict = "# kleene: profile=strict\n";
        check_fix(
            &CHECK,
            "Make",
            &format!("{strict}{RULES}"),
            &format!("{strict}{without}fallback:\n  action: idle\n"),
        );
    }
}
