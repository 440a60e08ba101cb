//! Hard facts, which take work to find out, and the documents that have hardly any.

use kleene_syntax::pattern;
use rustc_hash::FxHashSet;

use super::Wording;
use crate::model::shapes::{
    NUMERAL, YEAR, code_spans, commands_in, duration, figure, is_command, is_git, only_looks, runs_a_check,
    without_code,
};
use crate::model::sources::address;

/// The parts of a sentence that are facts by their form: code, commands, numbers, quotations and the addresses of
/// pages. `said` is the sentence without its places.
pub(super) fn facts_in(sentence: &str, said: &str) -> Vec<String> {
    // Anyone can drop a name, or give a percentage, an estimate, a version or a year, without having done the work.
    let cheap = pattern!(r"\d[\d.]* ?(%|x\b)|v?\d+(\.\d+)+|", YEAR);
    let fact = pattern!(r"\b(?:half|", NUMERAL, r#")\b|\d\d+|\w+_\w+|["“].{15,}["”]"#);
    let words = without_code(said);
    let words = duration().replace_all(&words, "");
    let words = cheap.replace_all(&words, "");
    let written = fact.find_iter(&words).chain(figure().find_iter(&words)).map(|found| found.as_str());
    let names = code_spans(said).filter(|code| !is_command(code));
    let commands = commands_in(sentence).filter(|command| !is_routine(command));
    // The address of a whole site has no more slashes than those after its scheme.
    let addresses = address().find_iter(sentence).map(|found| found.as_str().trim_end_matches(['/', '.', ',']));
    let pages = addresses.filter(|address| address.matches('/').count() > 2).map(str::to_owned);
    let stems = |fact: &str| Wording::of_words(fact).stems().map(str::to_owned).collect::<Vec<_>>();
    written.chain(names).chain(commands).flat_map(stems).chain(pages).collect()
}

/// Whether a command is the same in every project.
pub(super) fn is_routine(command: &str) -> bool {
    only_looks(command) || runs_a_check(command) || is_git(command) || command.split(' ').count() < 3
}

/// How far a document as a whole rests on facts. No list has every empty word, so this decides which words get the
/// benefit of the doubt.
#[derive(Clone, Copy)]
pub(crate) enum Grounding {
    /// It has many facts, and few vague or empty sentences. A long word in it may well be a term of its trade.
    Sound,
    Thin,
    /// Hardly any of its statements brings a fact that is new, or most of its sentences are vague or empty.
    Filler,
}

impl Grounding {
    pub(crate) fn of<'a>(all: impl Iterator<Item = &'a Wording>, sentences: &[&Wording]) -> Grounding {
        /// Fewer sentences show no habit.
        const FEWEST: usize = 9;
        /// A short essay in plain words may well have no fact.
        const FEWEST_FOR_FACTS: usize = 12;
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
        let lacks_facts = all >= FEWEST_FOR_FACTS && 10 * with_facts + CHANCE < all;
        if lacks_facts || (all >= FEWEST && 2 * hollow > all && hollow > 2 * with_facts) {
            Grounding::Filler
        } else if 8 * with_facts >= all && 5 * hollow <= 2 * all {
            Grounding::Sound
        } else {
            Grounding::Thin
        }
    }
}
