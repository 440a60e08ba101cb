//! How much one word says by itself.

use std::sync::LazyLock;

use kleene_syntax::english::{Ending, closed_class, split_ending, stem};
use rustc_hash::{FxHashMap, FxHashSet};
use stop_words::Language;

use crate::model::shapes::{NUMERAL, is_inflected};
use crate::model::topic::hint_length;

/// Stop words and hints that are, in software, things to point at or to count.
const TANGIBLE: &str = "page line number index order member room bill date name text copy click empty null endpoint \
    fallback half twice zero";

/// The stem of a word in lower case, unless it could stand in any document.
pub(crate) fn particular(word: &str) -> Option<String> {
    static GENERAL: LazyLock<FxHashSet<String>> =
        LazyLock::new(|| listed(include_str!("general.txt")).map(stem).collect());
    static KEPT: LazyLock<FxHashSet<String>> =
        LazyLock::new(|| TANGIBLE.split(' ').chain(NUMERAL.split('|')).map(stem).collect());
    let is_general = |stem: &str| GENERAL.contains(stem) || is_a_stop_word(word, stem) || is_a_hint(word, stem);
    closed_class(word).is_none().then(|| stem(word)).filter(|stem| KEPT.contains(stem) || !is_general(stem))
}

/// Whether a word only names a part of a document, as "verification" does. "Testcontainers" just starts like one.
fn is_a_hint(word: &str, word_stem: &str) -> bool {
    /// A hint may be this much shorter than a stem.
    const SLACK: usize = 2;
    let length = hint_length(word).max(hint_length(word_stem));
    length > 0 && length + SLACK >= word_stem.len()
}

/// Whether a word is a stop word with or without an ending. "Import" only shares its stem with "important".
fn is_a_stop_word(word: &str, word_stem: &str) -> bool {
    static SHORTEST: LazyLock<FxHashMap<String, usize>> = LazyLock::new(|| {
        // Those of two letters are mostly the codes of countries, which are also the names of packages and units.
        let mut shortest = FxHashMap::default();
        for word in stop_words::get(Language::English).iter().filter(|it| it.len() > 2) {
            let length = if is_inflected(word) { 0 } else { word.len() };
            shortest.entry(stem(word)).and_modify(|known| *known = length.min(*known)).or_insert(length);
        }
        shortest
    });
    SHORTEST.get(word_stem).is_some_and(|&shortest| word.len() >= shortest)
}

pub(super) fn is_vague(word: &str) -> bool {
    static VAGUE: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed(include_str!("vague.txt")).collect());
    [word, word.trim_end_matches("ly"), word.trim_end_matches('s')].iter().any(|form| VAGUE.contains(form))
}

/// English makes the names of qualities and manners with these endings.
pub(super) fn is_abstract(word: &str) -> bool {
    const ENDINGS: [&str; 8] = ["ness", "ity", "ance", "ful", "ous", "ive", "ble", "ly"];
    ENDINGS.iter().any(|ending| word.strip_suffix(ending).is_some_and(|root| root.len() > 4))
}

/// Whether a word in lower case has three syllables before its ending. English names things and deeds with short
/// words, and filler is made of long ones: "facilitate the transition".
pub(super) fn is_long(word: &str) -> bool {
    let root = word.trim_end_matches('s');
    let gerund = split_ending(root).filter(|&(_, ending)| ending == Ending::Gerund);
    let root = gerund.map_or(root.trim_end_matches(['d', 'e']), |(root, _)| root);
    root.split(|c| !"aeiouy".contains(c)).filter(|vowels| !vowels.is_empty()).count() > 2
}

fn listed(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_makes_no_word_long() {
        assert_eq!(
            ["expired", "throttling", "timeouts", "strategy", "facilitates"].map(is_long),
            [false, false, false, true, true]
        );
    }

    #[test]
    fn a_stop_word_may_still_be_a_thing_or_a_number() {
        assert_eq!(
            ["problems", "pages", "three", "pg", "import"].map(|it| particular(it).is_some()),
            [false, true, true, true, true]
        );
    }

    #[test]
    fn a_hint_is_general_and_a_name_that_starts_like_one_is_not() {
        let words = ["verification", "mitigations", "checked", "testcontainers", "configcat"];
        assert_eq!(words.map(|it| particular(it).is_some()), [false, false, false, true, true]);
    }

    #[test]
    fn the_list_has_no_word_that_a_rule_already_covers() {
        let is_covered = |word: &&str| is_a_stop_word(word, &stem(word)) || is_a_hint(word, &stem(word));
        assert_eq!(listed(include_str!("general.txt")).filter(is_covered).collect::<Vec<_>>(), [""; 0]);
    }
}
