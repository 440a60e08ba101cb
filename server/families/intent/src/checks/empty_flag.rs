use kleene_lint::{Sink, check};

use crate::Context;
use crate::model::Truth;
use crate::report::{Dimension, Tally};
use crate::routing::Condition;

check! {
    /// A flag with no keywords.
    ///
    /// It is never T, so a condition that wants it T is never a hard match. A flag with only negative
    /// keywords is fine as long as no rule wants it T.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    code: "intent/empty_flag",
    severity: Warning,
    reads: Context,
    traits: Tally::under(Dimension::Gaps),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let router = &context.routing.router;
    for (id, flag) in
        context.mapping().flags.iter().enumerate().filter(|(_, flag)| flag.keywords.is_empty() && !flag.is_malformed)
    {
        let wants_it =
            |&rule: &usize| router.logic(rule).conditions.contains(&Condition { flag: id, wants: Truth::True });
        if flag.negative_keywords.is_empty() || router.rules_using(id).iter().any(wants_it) {
            let message = format!(
                "Flag {} has no keywords, so no request makes it T. Give it some, or remove it.",
                context.routing.flag_label(id)
            );
            sink.report(flag.name.span, message).data("flag", flag.name.text.as_str());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn a_flag_that_only_says_no_is_fine() {
        check(
            &CHECK,
            r#"
intent_flags:
  a:
# ^ warning: no keywords
  b: { negative_keywords: [not] }
  c: { negative_keywords: [not] }
# ^ warning: no keywords
rules: [{ name: a, condition: { b: F, c: T }, action: x }]
"#,
        );
    }
}
