//! What the choice of keywords knows of language.

use kleene_syntax::english;
use kleene_syntax::quotations::is_quote;

use crate::checks::keyword_coverage::VERBS;

/// What frames a request, besides the closed classes of English.
const FRAMING: [&str; 11] =
    ["always", "including", "let", "need", "needs", "once", "please", "use", "used", "uses", "using"];

/// A keyword matches inside words, so a short one matches by accident.
pub(super) const SHORTEST_STEM: usize = 4;

/// Whether it lies inside so many words that it means nothing without its neighbours: "r" and "pr", but not "c#".
pub(super) fn is_very_short(word: &str) -> bool {
    length(word) <= 2 && word.chars().all(char::is_alphanumeric)
}

/// Without the punctuation of the sentence around it. Any other mark belongs to a name, as in "c++" and ".net".
pub(super) fn bare(text: &str) -> &str {
    let is_punctuation = |c: char| is_quote(c) || "()[]{}<>`*,;:!?…".contains(c);
    let text = text.trim_end_matches(|c| c == '.' || is_punctuation(c)).trim_start_matches(is_punctuation);
    if text.starts_with("..") { text.trim_start_matches('.') } else { text }
}

/// Whether it holds a sentence together and names nothing. No keyword starts or ends with one.
pub(super) fn is_function_word(word: &str) -> bool {
    // A contraction is what it starts with.
    let word = word.split(['\'', '’']).next().unwrap_or(word);
    english::closed_class(word).is_some() || FRAMING.contains(&word)
}

/// The start of a word that its other forms share: "writ" for "writing".
pub(super) fn stem(word: &str) -> &str {
    // The stemmer makes "subag" of "subagent", which nobody would keep. So it gets only the forms of verbs.
    let start = if ["ing", "ed", "ion", "ions", "ize", "ise", "ify", "ies"].iter().any(|ending| word.ends_with(ending))
    {
        let stemmed = english::stem(word);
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
