use std::fmt;
use std::sync::Arc;

use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::settings::Engine;
use kleene_syntax::wording::{and, quoted};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::model::{FlagId, NEGATIVE_KEY};
use crate::report::{Dimension, Tally};
use crate::routing::Routing;

check! {
    /// A keyword that several flags share, in a flag with no negative keywords.
    ///
    /// The word sets them all, and nothing in the rest of a request can unset this one.
    ///
    /// ```yaml bad
    /// intent_flags:
    ///   has_build: { keywords: [build, status] }
    ///   has_deploy: { keywords: [deploy, status] }
    /// rules: []
    /// ```
    ///
    /// ```yaml good
    /// intent_flags:
    ///   has_build: { keywords: [build, status], negative_keywords: [deploy] }
    ///   has_deploy: { keywords: [deploy, status], negative_keywords: [build] }
    /// rules: []
    /// ```
    code: "intent/missing_negative_keywords",
    severity: Info,
    reads: Context,
    traits: Tally::under(Dimension::Gaps),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (routing, router) = (&context.routing, &context.routing.router);
    let mut owners: Vec<Vec<FlagId>> = vec![Vec::new(); router.vocabulary.len()];
    for (flag, words) in router.flags.iter().enumerate() {
        words.positive.iter().for_each(|&keyword| owners[keyword].push(flag));
    }
    owners.iter_mut().for_each(Vec::dedup);
    let owners = Arc::new(owners);

    for (id, flag) in context.mapping().flags.iter().enumerate().filter(|(_, flag)| flag.negative_keywords.is_empty()) {
        let mut seen = FxHashSet::default();
        for (token, &keyword) in flag.keywords.iter().zip(&router.flags[id].positive) {
            if owners[keyword].len() < 2 || !seen.insert(keyword) || sink.only_counts() {
                continue;
            }
            let others = owners[keyword].iter().filter(|&&other| other != id);
            let message = format!(
                "{} is also a keyword of {}, and {} has no negative keywords, so no request can use the word for the other alone. Add some.",
                quoted(&token.text),
                and(others.map(|&other| fmt::from_fn(move |f| f.write_str(&routing.flag_label(other))))),
                routing.flag_label(id),
            );
            let (routing, owners) = (routing.clone(), owners.clone());
            sink.report(token.span, message)
                .data("flag", flag.name.text.as_str())
                .data("keyword", token.text.as_str())
                .fixes(move |_| add_negatives(&routing, id, &owners[keyword]));
        }
    }
}

/// Takes the other flags' own keywords, but none that would cancel one of this flag's. Under `first-match` they would change nothing.
fn add_negatives(routing: &Routing, flag: FlagId, owners: &[FlagId]) -> Option<Fix> {
    let (router, vocabulary) = (&routing.router, &routing.router.vocabulary);
    let mut taken: FxHashSet<usize> = vocabulary.closure(&router.flags[flag].positive).into_iter().collect();
    let theirs =
        owners.iter().flat_map(|&owner| &router.flags[owner].positive).filter(|&&keyword| taken.insert(keyword));
    let words: Vec<&str> = theirs.map(|&keyword| vocabulary.written(keyword)).collect();
    let edit = routing
        .mapping
        .add_keywords(flag, NEGATIVE_KEY, &words)
        .filter(|_| !words.is_empty() && router.engine == Engine::Ranked)?;
    Some(routing.mapping.fix(
        format!("Add the negative keywords {} to {}", and(words.iter().map(quoted)), routing.flag_label(flag)),
        [edit],
    ))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    const MAPPING: &str = "intent_flags:\n  a:\n    keywords: [rebuild, Status]\nMARK  b: { keywords: [status, build, deploy], negative_keywords: [x] }\nrules: []\n";

    #[test]
    fn only_the_flag_without_negatives_is_reported() {
        check(&CHECK, &MAPPING.replace("MARK", "#                       ^^^^^^ info: also a keyword of `b`\n"));
    }

    #[test]
    fn the_fix_cancels_none_of_the_flags_own_keywords() {
        check_fix(
            &CHECK,
            "Add",
            &MAPPING.replace("MARK", ""),
            &MAPPING.replace("MARK", "    negative_keywords: [deploy]\n"),
        );
    }
}
