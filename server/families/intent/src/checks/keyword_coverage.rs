use kleene_lint::{Sink, check};

use crate::Context;
use crate::report::{Dimension, Tally};

check! {
    /// Common verbs, such as "create" or "delete", that are no flag's keyword.
    ///
    /// A request that uses only such a verb may set no flag, and so miss the rule that was meant for it.
    ///
    /// Few plugins need them all, so `default` shows them only in the report and in the hover on `intent_flags`.
    ///
    /// ```yaml bad
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: []
    /// ```
    ///
    /// ```yaml good
    /// # kleene: profile=strict
    /// intent_flags:
    ///   has_ship: { keywords: [ship] }
    ///   has_create: { keywords: [create, new, add, make] }
    ///   has_update: { keywords: [update, edit, modify, change] }
    ///   has_delete: { keywords: [delete, remove, drop] }
    ///   has_list: { keywords: [list, show, view, display] }
    ///   has_check: { keywords: [validate, check, verify, lint] }
    ///   has_convert: { keywords: [convert, transform, migrate] }
    ///   has_help: { keywords: [help, "?"] }
    /// rules: []
    /// ```
    code: "intent/keyword_coverage",
    severity: Info,
    reads: Context,
    group: Strict,
    traits: Tally::under(Dimension::Gaps),
}

pub(crate) const VERBS: &[&str] = &[
    "create",
    "new",
    "add",
    "make",
    "update",
    "edit",
    "modify",
    "change",
    "delete",
    "remove",
    "drop",
    "list",
    "show",
    "view",
    "display",
    "validate",
    "check",
    "verify",
    "lint",
    "convert",
    "transform",
    "migrate",
    "help",
    "?",
];

pub(crate) fn uncovered_verbs(context: &Context<'_>) -> Vec<&'static str> {
    let router = &context.routing.router;
    let is_keyword = |verb: &str| {
        router.vocabulary.id(verb).is_some_and(|id| router.flags.iter().any(|flag| flag.positive.contains(&id)))
    };
    VERBS.iter().copied().filter(|verb| !is_keyword(verb)).collect()
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let verbs = uncovered_verbs(context);
    if let Some(flags) = context.mapping().flags_entry().filter(|_| !verbs.is_empty()) {
        let message = format!(
            "These common verbs are no keyword, so they may set no flag: {}. Add those that your users would type.",
            verbs.join(", ")
        );
        sink.report(flags.key.span(), message).data("verbs", verbs);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn only_positive_keywords_cover_a_verb() {
        let flags = "intent_flags: { a: { keywords: [Create, add], negative_keywords: [new] } }";
        check(
            &CHECK,
            &format!("# kleene: profile=strict\n{flags}\n#<^^^^^^^^^^ info: flag: new, make, update\nrules: []\n"),
        );
    }
}
