//! Hard facts, which take work to find out, and the documents that have hardly any.

use kleene_syntax::pattern;
use rustc_hash::FxHashSet;

use super::Wording;
use crate::model::shapes::{
    NUMERAL, code_spans, commands_in, figure, is_command, only_looks, runs_a_check, without_code,
};

/// The parts of a sentence that are facts by their form: code, commands, numbers, quotations and the addresses of
/// pages. `said` is the sentence without its places.
pub(super) fn facts_in(sentence: &str, said: &str) -> Vec<String> {
    // Anyone can drop a name, or give a percentage, an estimate, a version or a year, without having done the work.
    let cheap = pattern!(r"(\d[\d.]* ?|\pL+ )(%|(x|m|min\pL*|h|hours?|days?|weeks?)\b)|v?\d+(\.\d+)+|\b20\d\d\b");
    let fact = pattern!(r"\b(?:half|", NUMERAL, r#")\b|\d\d+|\w+_\w+|["“].{15,}["”]"#);
    let words = without_code(said);
    let words = cheap.replace_all(&words, "");
    let written = fact.find_iter(&words).chain(figure().find_iter(&words)).map(|found| found.as_str());
    let names = code_spans(said).filter(|code| !is_command(code));
    let commands = commands_in(sentence).filter(|command| !is_routine(command));
    let pages = pattern!(r"://[^/ ]+/\w\S*").find_iter(sentence).map(|page| page.as_str().to_owned());
    written.chain(names).chain(commands).flat_map(|fact| Wording::of_words(fact).particulars).chain(pages).collect()
}

/// Whether a command is the same in every project.
pub(super) fn is_routine(command: &str) -> bool {
    only_looks(command) || runs_a_check(command) || command.starts_with("git ") || command.split(' ').count() < 3
}

/// Whether a document is filler as a whole: hardly any of its statements brings a fact that is new, or most of its
/// sentences are vague or empty. No list has every empty word, so in such a document an unknown word gets no benefit
/// of the doubt.
pub(crate) fn is_filler<'a>(all: impl Iterator<Item = &'a Wording>, sentences: &[&Wording]) -> bool {
    /// Fewer sentences show no habit.
    const FEWEST: usize = 12;
    /// A sound document may go this many sentences further without a fact.
    const CHANCE: usize = 5;
    let mut known = FxHashSet::default();
    let brings_one = |wording: &&'a Wording| {
        let before = known.len();
        known.extend(wording.facts.iter().filter(|fact| !wording.of_subject.contains(fact)));
        known.len() > before
    };
    let with_facts = all.filter(brings_one).count();
    let hollow = sentences.iter().filter(|it| it.vague > 0 || !it.substance(3).is_possible()).count();
    let all = sentences.len();
    all >= FEWEST && (10 * with_facts + CHANCE < all || (2 * hollow > all && hollow > 2 * with_facts))
}
