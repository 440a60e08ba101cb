//! Finding sentences that tell what a user does and gets.

use kleene_lint::Severity;
use kleene_syntax::{Span, pattern};

use super::domain::Domain;
use super::grammar::{Class, Word, agent, parse};

/// The sentence of a text that is most like a behaviour. It is likely one if it tells of a user's act and its result,
/// and may be one if it has the act alone.
pub(crate) fn behavior_in(text: &str, domain: &Domain) -> Option<(Span, Severity)> {
    let words = parse(text);
    let is_user = |clause: &[Word<'_>]| agent(clause).is_some_and(|noun| domain.is_actor(noun));
    let is_person = |clause: &[Word<'_>]| is_user(clause) || clause.first().is_some_and(|it| it.is("i he she they"));
    let judge = |sentence: &[Word<'_>]| {
        let (first, last) = (sentence.first()?, sentence.last()?);
        let mut clauses = sentence.split(Word::is_boundary).filter(|clause| !clause.is_empty());
        let opening = clauses.next()?;
        let is_conditional = first.class == Class::Subordinator;
        // A test's script, or a user story.
        let span = first.span.cover(last.span);
        let is_scripted = pattern!(r"(?s)^(given\b.*\bthen|as\b.*\bi)\b").is_match(&text[span]);
        let goes_on = clauses.clone().any(is_person);
        // Only a person is "he" or "she", even one whom the features do not name.
        let is_of_user = is_user(opening) || sentence.iter().any(|word| word.is("he she"));
        let has_result = is_conditional && goes_on;
        let severity = match () {
            () if is_scripted || (has_result && is_of_user) => Severity::Warning,
            () if has_result || is_user(opening) || clauses.any(is_user) => Severity::Info,
            () => return None,
        };
        Some((span, severity))
    };
    words.split(|word| word.class == Class::Stop).filter_map(judge).min_by_key(|&(_, severity)| severity)
}
