//! What a name does in its sentence.

use std::ops::Range;

use super::grammar::{Class, Word};
use super::lexicon::{KINDS, MAKING};

/// From the role that says least for a technology to the one that says most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// "a Flask", "picks Neon", "Express delivery".
    Other,
    /// It describes a noun that has one of the roles below: "in a Kafka topic".
    Modifier,
    /// It acts, gives or receives: "Flask serves", "sent to Kafka".
    Party,
    /// Something is in it or with it: "lives in Neon", but also "comes in Neon".
    Place,
    /// Something is done in it, or it describes a tool: "saved in Neon", "a Flask service", "Redis-backed".
    Setting,
    /// Something technical is in it: "written in Go" and "built with Flask", but also "built in Cordova".
    Medium,
    /// The work is done with it: "using Room".
    Instrument,
}

/// How far back a list of names is followed to the word that governs it.
const LONGEST_LIST: usize = 12;

/// The role of the name that the words at `name` make up.
pub(crate) fn role(words: &[Word<'_>], name: Range<usize>) -> Role {
    let mut after = words[name.end..].iter().skip_while(|word| word.class == Class::Number);
    let next = after.next();
    let noun = next.filter(|word| word.is_content() && !word.is_adverb());
    let last = &words[name.end - 1];
    let is_compound = last.text.contains('-') && last.is_past();
    let describes_tool = is_compound || noun.is_some_and(|noun| KINDS.has(noun));
    let is_subject = name.start.checked_sub(1).is_none_or(|previous| words[previous].is_boundary())
        && next.is_some_and(|verb| verb.ends_in_s() || verb.class == Class::Auxiliary);
    let by_next = match () {
        () if describes_tool => Role::Setting,
        () if is_subject => Role::Party,
        () => Role::Other,
    };
    // In "via Express delivery", the preposition governs the delivery, and the name only through it.
    let before = &words[..name.start];
    match before.split_last() {
        _ if describes_tool || noun.is_none() => by_next.max(governed(before)),
        Some((article, earlier)) if article.class == Class::Determiner => governed(earlier).min(Role::Modifier),
        _ => by_next.max(governed(before).min(Role::Modifier)),
    }
}

/// The role that the words before a name give it. One in a list has that of the first.
fn governed(before: &[Word<'_>]) -> Role {
    let is_listed = |word: &&Word<'_>| {
        matches!(word.class, Class::Coordinator | Class::Number) || (word.is_content() && !word.is_lower_case())
    };
    let listed = match before.last() {
        Some(last) if last.class == Class::Coordinator => {
            before.iter().rev().take(LONGEST_LIST).take_while(is_listed).count()
        }
        _ => 0,
    };
    let Some((governor, earlier)) = before[..before.len() - listed].split_last() else { return Role::Other };
    let is_place = governor.is("in into on with over via through");
    let is_passive = match earlier {
        [.., auxiliary, verb] if auxiliary.is_copula() => verb.is_content(),
        _ => earlier.last().is_some_and(Word::is_past),
    };
    let is_technical = earlier
        .iter()
        .rev()
        .take(2)
        .take_while(|word| word.is_content())
        .any(|verb| MAKING.has(verb) || KINDS.has(verb));
    match () {
        () if governor.is_use() => Role::Instrument,
        () if is_place && is_technical => Role::Medium,
        () if is_place && is_passive => Role::Setting,
        () if is_place => Role::Place,
        () if governor.is("to from by") => Role::Party,
        () => Role::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prose::grammar::parse;

    #[test]
    fn the_words_around_a_name_give_its_role() {
        let sentences = [
            (Role::Instrument, ["It uses X", "Using X 2, it is sent", "It is sent using Y, Z or X."]),
            (Role::Medium, ["It is written in X 2", "It is built with X", "It is cached in X"]),
            (Role::Setting, ["It is saved in X", "It is sent via X", "It is scanned with X nightly"]),
            (Role::Place, ["It comes in X", "It runs on X 2", "She pays with X"]),
            (Role::Party, ["X serves the page", "It is sent to X", "It is powered by X"]),
            (Role::Modifier, ["It is sent to a X topic", "It goes via X delivery", "It uses X pages"]),
            (Role::Other, ["It is in the X", "X delivery is free", "A colour such as Y or X"]),
        ];
        for (expected, text) in sentences.into_iter().flat_map(|(role, texts)| texts.map(|text| (role, text))) {
            let words = parse(text);
            let at = words.iter().position(|word| word.text == "X").unwrap();
            assert_eq!(role(&words, at..at + 1), expected, "{text}");
        }
    }
}
