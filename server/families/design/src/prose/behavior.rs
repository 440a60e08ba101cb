//! Finding sentences that tell what a user does and gets.

use kleene_syntax::english::Sense;
use kleene_syntax::{Span, pattern};

use super::business::is_technical;
use super::domain::Domain;
use super::grammar::{Class, Word, agent, parse};

/// How much of a behaviour a sentence tells, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Telling {
    /// A user's act, or someone's result, which any file may mention in passing.
    Mention,
    /// One act of a person after another.
    Story,
    /// A user's act with its result, a test's script, or a user story.
    Behavior,
}

/// The sentence of a text that is most like a behaviour.
pub(crate) fn behavior_in(text: &str, domain: &Domain) -> Option<(Span, Telling)> {
    let words = parse(text);
    let is_user = |clause: &[Word<'_>]| agent(clause).is_some_and(|noun| domain.is_actor(noun));
    let is_person = |clause: &[Word<'_>]| is_user(clause) || clause.first().is_some_and(Word::is_someone);
    let judge = |sentence: &[Word<'_>]| {
        let (first, last) = (sentence.first()?, sentence.last()?);
        let mut clauses = sentence.split(Word::is_boundary).filter(|clause| !clause.is_empty());
        let opening = clauses.next()?;
        let span = first.span.cover(last.span);
        let is_scripted = pattern!(r"(?s)^(given\b.*\bthen|as\b.*\bi)\b").is_match(&text[span]);
        let has_result = first.class == Class::Subordinator && clauses.clone().any(is_person);
        // Software acts in turn too. A person is expected to see something, and nothing technical is said.
        let is_expected = |clause: &[Word<'_>]| clause[0].class == Class::Auxiliary && !clause[0].is_copula();
        let is_a_test = || clauses.clone().any(is_expected) && !sentence.iter().any(|word| is_technical(word, domain));
        let is_of_a_person = is_user(opening) || (agent(opening).is_some() && is_a_test());
        let telling = match () {
            () if is_scripted || (has_result && is_user(opening)) => Telling::Behavior,
            () if is_of_a_person && clauses.clone().filter(|it| is_an_act(it)).count() > 1 => Telling::Story,
            () if has_result || is_user(opening) || clauses.any(is_user) => Telling::Mention,
            () => return None,
        };
        Some((span, telling))
    };
    words.split(|word| word.class == Class::Stop).filter_map(judge).min_by_key(|&(_, it)| std::cmp::Reverse(it))
}

/// A clause that shares its subject with the one before, and has a verb and its object: "sorts them into piles".
fn is_an_act(clause: &[Word<'_>]) -> bool {
    let has_object = clause.iter().skip(1).any(|word| word.class == Class::Determiner || word.means(Sense::Thing));
    matches!(clause[0].class, Class::Content | Class::Auxiliary) && has_object
}
