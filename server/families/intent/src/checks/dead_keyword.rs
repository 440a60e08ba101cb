use kleene_lint::{Sink, check};
use kleene_project::settings::Engine;
use kleene_syntax::wording::quoted;
use kleene_syntax::yaml::edit::remove_item;

use crate::Context;
use crate::details::{Rules, Witness};
use crate::report::{Dimension, Tally};

check! {
    /// A keyword that one of its own flag's negative keywords always cancels.
    ///
    /// The negative keyword lies inside it, so every request that has the keyword makes the flag F, the
    /// opposite of what was meant. Under `first-match`, keywords are tested first, so this cannot happen.
    ///
    /// ```yaml bad
    /// intent_flags:
    ///   has_ship: { keywords: [release notes], negative_keywords: [not] }
    /// rules: []
    /// ```
    ///
    /// ```yaml good
    /// intent_flags:
    ///   has_ship: { keywords: [release notes], negative_keywords: [do not] }
    /// rules: []
    /// ```
    code: "intent/dead_keyword",
    severity: Warning,
    reads: Context,
    traits: Tally::under(Dimension::Gaps),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let router = &context.routing.router;
    let flags = context.mapping().flags.iter().zip(router.flags.iter()).enumerate();
    for (id, (flag, words)) in
        flags.filter(|(_, (_, words))| router.engine == Engine::Ranked && !words.negative.is_empty())
    {
        for (token, &keyword) in flag.keywords.iter().zip(&words.positive) {
            let inside = router.vocabulary.inside(keyword);
            let Some(index) = words.negative.iter().position(|negative| inside.binary_search(negative).is_ok()) else {
                continue;
            };
            let negative = &flag.negative_keywords[index];
            let message = format!(
                "{} contains the negative keyword {} (line {}), so it makes {} F and never T. Narrow the negative keyword, or remove this one.",
                quoted(&token.text),
                quoted(&negative.text),
                context.mapping().line_of(negative.span),
                context.routing.flag_label(id),
            );
            let (routing, token) = (context.routing.clone(), token.clone());
            sink.report(token.span, message)
                .related(negative.span, "the negative keyword")
                .data("flag", flag.name.text.as_str())
                .detail(Witness::new(&token.text))
                .detail(Rules::new(context.mapping().names(router.rules_using(id))))
                .fixes(move |_| {
                    let list = routing.mapping.flag_node(id)?.get("keywords")?;
                    let edits = remove_item(list, list.items().position(|item| item.span() == token.span)?)?;
                    Some(routing.mapping.fix(format!("Remove the keyword {}", quoted(&token.text)), edits))
                });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn only_the_ranked_engine_lets_a_negative_keyword_cancel() {
        let flags = "intent_flags:\n  a: { keywords: [ship, Notes], negative_keywords: [not] }\n";
        check(
            &CHECK,
            &format!(
                "{flags}#                       ^^^^^ warning: contains the negative keyword \"not\"\nrules: []\n"
            ),
        );
        check(&CHECK, &format!("# kleene: engine=first-match\n{flags}rules: []\n"));
    }
}
