//! The closed classes of English words, endings and stems. Every other word is content, whatever it means.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Content,
    Determiner,
    /// A pronoun that stands for people.
    Person,
    Negative,
    Auxiliary,
    Modal,
    Preposition,
    Coordinator,
    /// It opens a clause that depends on another.
    Subordinator,
    /// The other pronouns, the adverbs of place, time and degree, numbers and single letters.
    Minor,
}

/// What some words of the closed classes have in common, beyond their class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// It leaves open which thing is meant.
    Indefinite,
    /// It stands for whoever writes.
    Speaker,
    /// It stands for a thing that was named, or is about to be.
    Thing,
    Ability,
    /// It tells what may happen, and not what does.
    Possibility,
    /// It leads to what follows from the clause before.
    Consequence,
}

/// A word of several classes stands in its commonest.
const CLOSED: &[(Class, Option<Sense>, &str)] = &[
    (Class::Determiner, None, "the this these those each every all both either another other such its"),
    (Class::Determiner, Some(Sense::Indefinite), "a an any some whatever whichever"),
    (Class::Determiner, Some(Sense::Speaker), "my our"),
    (Class::Person, None, "you your he him his she her they their anyone everyone someone anybody everybody"),
    (Class::Person, Some(Sense::Speaker), "i me we us"),
    (Class::Person, Some(Sense::Thing), "them"),
    (Class::Negative, None, "no not none nothing nobody never nowhere neither nor"),
    (Class::Negative, Some(Sense::Ability), "cannot"),
    (Class::Auxiliary, None, "am is are was were be been being has have had do does did"),
    (Class::Modal, None, "must shall should will"),
    (Class::Modal, Some(Sense::Ability), "can"),
    (Class::Modal, Some(Sense::Possibility), "may might could would"),
    (
        Class::Preposition,
        None,
        "about above across after against among as at before behind below beside between by during for from in \
         inside into like near of off on onto out outside over per through to under up upon via with within without",
    ),
    (Class::Coordinator, None, "and or but then"),
    (
        Class::Subordinator,
        None,
        "which who whom whose what why how when whenever where while if unless until because since though although \
         whether than",
    ),
    (Class::Subordinator, Some(Sense::Thing), "that"),
    (Class::Subordinator, Some(Sense::Consequence), "so"),
    (
        Class::Minor,
        None,
        "itself everything here there now yet still again else elsewhere anywhere everywhere also too just only very \
         quite rather more most much many same yes",
    ),
    (Class::Minor, Some(Sense::Indefinite), "something anything"),
    (Class::Minor, Some(Sense::Thing), "it one"),
];

fn look_up(word: &str) -> Option<(Class, Option<Sense>)> {
    static WORDS: LazyLock<FxHashMap<&str, (Class, Option<Sense>)>> = LazyLock::new(|| {
        CLOSED.iter().flat_map(|&(class, sense, words)| words.split(' ').map(move |it| (it, (class, sense)))).collect()
    });
    let is_contracted = || ["n't", "n’t"].iter().any(|end| word.ends_with(end));
    WORDS.get(word).copied().or_else(|| is_contracted().then_some((Class::Negative, None)))
}

/// The class of a word in lower case, if it is in a closed one.
pub fn closed_class(word: &str) -> Option<Class> {
    Some(look_up(word)?.0)
}

/// The sense of a word in any letter case.
pub fn sense_of(word: &str) -> Option<Sense> {
    look_up(&word.to_lowercase())?.1
}

/// The class of a word in lower case.
pub fn class_of(word: &str) -> Class {
    let is_word = word.len() > 1 && word.starts_with(char::is_alphabetic);
    closed_class(word).unwrap_or(if is_word { Class::Content } else { Class::Minor })
}

/// How a word is inflected, as far as its spelling shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A plural, or a verb after "she".
    S,
    /// "Saved" and "drawn".
    Past,
    Gerund,
    Adverb,
}

const ENDINGS: [(&str, Ending); 5] =
    [("s", Ending::S), ("ed", Ending::Past), ("wn", Ending::Past), ("ing", Ending::Gerund), ("ly", Ending::Adverb)];

/// A word without its ending, and that ending. "Class", "need" and "bring" have none.
pub fn split_ending(word: &str) -> Option<(&str, Ending)> {
    let (root, ending) = ENDINGS.iter().find_map(|&(letters, ending)| Some((word.strip_suffix(letters)?, ending)))?;
    let is_vowel = |c: char| "aeiouy".contains(c.to_ascii_lowercase());
    let is_a_root = match ending {
        Ending::S => !root.is_empty() && !root.ends_with('s'),
        _ if root.len() > 2 || ending == Ending::Gerund => root.contains(is_vowel),
        _ => root.len() == 2 && root.starts_with(is_vowel),
    };
    is_a_root.then_some((root, ending))
}

pub fn ending_of(word: &str) -> Option<Ending> {
    Some(split_ending(word)?.1)
}

/// Whether a word, in any letter case, stands where an answer is still to come.
pub fn is_undecided(word: &str) -> bool {
    const UNDECIDED: &str = "tbd tba tbc todo unknown undecided unspecified";
    UNDECIDED.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The same for "test", "tests" and "Tested".
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_has_one_class() {
        for &(class, sense, words) in CLOSED {
            words.split(' ').for_each(|word| assert_eq!((class_of(word), sense_of(word)), (class, sense), "{word}"));
        }
        assert_eq!(["isn't", "won’t"].map(class_of), [Class::Negative; 2]);
        assert_eq!(["shelf", "x", "12"].map(class_of), [Class::Content, Class::Minor, Class::Minor]);
    }

    #[test]
    fn an_ending_needs_a_root() {
        use Ending::*;
        let endings = ["books", "used", "shown", "going", "quickly"].map(ending_of);
        assert_eq!(endings, [S, Past, Past, Gerund, Adverb].map(Some));
        assert_eq!(["class", "need", "town", "own", "bring", "fly"].map(ending_of), [None; 6]);
    }

    #[test]
    fn the_forms_of_a_word_share_a_stem() {
        assert_eq!(["test", "tests", "Tested"].map(stem), ["test"; 3]);
    }
}
