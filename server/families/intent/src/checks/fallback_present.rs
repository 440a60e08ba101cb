use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::wording::{did_you_mean, quoted};

use crate::Context;
use crate::details::{Rules, Witness};
use crate::model::FALLBACK_KEYS;
use crate::report::{Dimension, Tally};
use crate::routing::Decision;

check! {
    /// A mapping with neither a fallback nor a catch-all rule.
    ///
    /// A request that no rule contends for goes nowhere. `fallback: { action: ... }`,
    /// `fallback_action: ...` or a rule without conditions gives it somewhere to go.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// fallback: { action: show_menu }
    /// ```
    code: "intent/fallback_present",
    severity: Error,
    reads: Context,
    traits: Tally::under(Dimension::Coverage),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    if !context.mapping().lacks_fallback() {
        return;
    }
    let (routing, targets) = (context.routing.clone(), context.targets.clone());
    // An empty keyword is in every text, so even one without keywords may be routed.
    let witness = Some(routing.router.vocabulary.text_of(&[]))
        .filter(|text| routing.router.route(text).decision == Decision::Unrouted);
    let example = witness.as_ref().map(|text| format!(", such as {},", quoted(text))).unwrap_or_default();
    let mapping = context.mapping();
    let (span, advice) = match (mapping.misspelt_fallback(), mapping.root().entry_of(FALLBACK_KEYS)) {
        (Some((span, key)), _) => (span, did_you_mean(Some(key))),
        (_, Some(entry)) => (entry.key.span(), " This key names no action: give it one.".to_owned()),
        (None, None) => (mapping.rules_key(), " Add `fallback:` with an action.".to_owned()),
    };
    let message =
        format!("There is no fallback, so a request that no rule contends for{example} goes nowhere.{advice}");
    let finding = sink.report(span, message).fixes(move |_| routing.mapping.add_fallback(&targets).map(Fix::preferred));
    if let Some(witness) = witness {
        finding.detail(Witness { witness });
    }
    finding.detail(Rules::new(Vec::new()));
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    #[test]
    fn every_form_of_catch_all_counts() {
        for catch_all in [
            "rules: []\nfallback: { action: a }",
            "rules: []\nfallback_action: a",
            "rules: [{ name: a, condition: { a: U }, action: a }]",
        ] {
            check(&CHECK, &format!("intent_flags: {{}}\n{catch_all}\n"));
        }
        check(&CHECK, "intent_flags: {}\nrules: []\n#<^^^ error: such as \"zzz\"\n");
    }

    #[test]
    fn a_fallback_that_is_mistyped_or_has_no_action_is_underlined() {
        let head = "intent_flags: {}\nrules: []\n";
        for value in ["", " {}", " { action: }", " ''"] {
            check(&CHECK, &format!("{head}fallback:{value}\n#<^^^^^^ error: names no action\n"));
        }
        check(&CHECK, &format!("{head}falback: menu\n#<^^^^^ error: Did you mean `fallback`?\n"));
        check_fix(&CHECK, "Change to", &format!("{head}falback: menu\n"), &format!("{head}fallback: menu\n"));
    }

    #[test]
    fn a_malformed_catch_all_is_not_a_missing_one() {
        check(&CHECK, "intent_flags: {}\nrules: [{ name: rest, condition: {}, action: a, priority: low }]\n");
    }

    #[test]
    fn the_fix_follows_the_files_indentation_and_line_ends() {
        let before = "intent_flags:\r\n    a: {}\r\nrules: []";
        check_fix(&CHECK, "Add a fallback", before, &format!("{before}\r\nfallback:\r\n    action: show_menu"));
    }
}
