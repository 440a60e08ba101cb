//! What the choice of keywords knows of language.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use crate::checks::keyword_coverage::VERBS;

/// The words of English that hold a sentence together and name nothing. No keyword starts or ends with one.
const FUNCTION_WORDS: &str = "a about above after again against all also always an and any are as at be because been \
    before being between both but by can could did do does during each either every for from had has have he her here \
    his how i if in including into is it its just let may me might more most must my need needs never no nor not of off on \
    once one only onto or other our out over per please she should so some such than that the their them then there these \
    they this those through to too under until up upon us use used uses using very via was we were what when \
    whenever where whether which while who why will with within without would you your";

/// A keyword matches inside words, so a short one matches by accident.
pub(super) const SHORTEST_STEM: usize = 4;

pub(super) fn is_function_word(word: &str) -> bool {
    static ALL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FUNCTION_WORDS.split_ascii_whitespace().collect());
    // A contraction is what it starts with.
    ALL.contains(word.split(['\'', '’']).next().unwrap_or(word))
}

/// The start of a word that its other forms share: "writ" for "writing".
pub(super) fn stem(word: &str) -> &str {
    // The stemmer makes "subag" of "subagent", which nobody would keep. So it gets only the forms of verbs.
    let start = if ["ing", "ed", "ion", "ions", "ize", "ise", "ify", "ies"].iter().any(|ending| word.ends_with(ending))
    {
        let stemmed = Stemmer::create(Algorithm::English).stem(word);
        &word[..word.chars().zip(stemmed.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()]
    } else {
        let singular = word.strip_suffix('s').filter(|start| !start.ends_with(['s', 'i', 'u']));
        singular.or(word.strip_suffix('e').filter(|start| start.len() > SHORTEST_STEM)).unwrap_or(word)
    };
    if start.chars().count() >= SHORTEST_STEM { start } else { word }
}

/// It makes one verb with the word before it, as in "back up".
pub(super) fn is_particle(word: &str) -> bool {
    ["up", "down", "out", "off", "back"].contains(&word)
}

/// Any plugin's requests may start with it, so by itself it stands for no skill.
pub(super) fn is_common_verb(word: &str) -> bool {
    VERBS.iter().any(|verb| stem(verb) == stem(word))
}

/// Japanese has no spaces, and writes what holds a sentence together in hiragana.
pub(super) fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゟ')
}

/// How rare a word is likely to be. A sign of a script without spaces says about as much as three letters.
pub(super) fn length(word: &str) -> usize {
    word.chars().map(|c| if c.len_utf8() > 2 { 3 } else { 1 }).sum()
}
