//! The closed classes of English words, and stems. Every other word is content, whatever it means.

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

/// A word of several classes stands in its commonest.
const CLOSED: [(Class, &str); 9] = [
    (
        Class::Determiner,
        "a an the this these those each every any some all both either another other such its my our whatever whichever",
    ),
    (Class::Person, "i me we us you your he him his she her they them their anyone everyone someone anybody everybody"),
    (Class::Negative, "no not none nothing nobody never nowhere neither nor cannot"),
    (Class::Auxiliary, "am is are was were be been being has have had do does did"),
    (Class::Modal, "can could may might must shall should will would"),
    (
        Class::Preposition,
        "about above across after against among as at before behind below beside between by during for from in \
         inside into like near of off on onto out outside over per through to under up upon via with within without",
    ),
    (Class::Coordinator, "and or but then"),
    (
        Class::Subordinator,
        "that which who whom whose what why how when whenever where while if unless until because since so though \
         although whether than",
    ),
    (
        Class::Minor,
        "it itself one something anything everything here there now yet still again else elsewhere anywhere \
         everywhere also too just only very quite rather more most much many same yes",
    ),
];

/// The class of a word in lower case, if it is in a closed one.
pub fn closed_class(word: &str) -> Option<Class> {
    static CLASSES: LazyLock<FxHashMap<&str, Class>> = LazyLock::new(|| {
        CLOSED.iter().flat_map(|&(class, words)| words.split(' ').map(move |word| (word, class))).collect()
    });
    CLASSES.get(word).copied()
}

/// The class of a word in lower case.
pub fn class_of(word: &str) -> Class {
    let is_word = word.len() > 1 && word.starts_with(char::is_alphabetic);
    closed_class(word).unwrap_or(if is_word { Class::Content } else { Class::Minor })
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
        for (class, words) in CLOSED {
            words.split(' ').for_each(|word| assert_eq!(class_of(word), class, "{word}"));
        }
        assert_eq!(["shelf", "x", "12"].map(class_of), [Class::Content, Class::Minor, Class::Minor]);
    }

    #[test]
    fn the_forms_of_a_word_share_a_stem() {
        assert_eq!(["test", "tests", "Tested"].map(stem), ["test"; 3]);
    }
}
