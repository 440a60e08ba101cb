//! Whether a text says anything that one could act on.
//!
//! Filler is made of words that fit any subject. So a text has substance by its particulars, which are facts (numbers,
//! commands, code and quotations) and words that are neither abstract nor in a list beside this file. A path only says
//! where, and the title's words only repeat the subject.

mod facts;

use std::sync::LazyLock;

pub(crate) use facts::is_filler;
use facts::{facts_in, is_routine};
use kleene_syntax::english::{closed_class, stem};
use kleene_syntax::pattern;
use kleene_syntax::words::name_parts;
use rustc_hash::FxHashSet;

use super::shapes::{code_spans, commands_in, is_command, orders_in, paths_in};
use super::topic::KIND;
use super::verdict::Verdict;

/// A vague word takes this many particulars to make up for.
const COST_OF_VAGUENESS: usize = 2;

#[derive(Default)]
pub(crate) struct Wording {
    /// As stems.
    pub(crate) particulars: Vec<String>,
    /// The particulars that the document's title has too.
    pub(crate) of_subject: Vec<String>,
    /// What its hard facts say.
    facts: Vec<String>,
    is_an_order: bool,
    vague: usize,
    words: usize,
}

impl Wording {
    pub(crate) fn of(text: &str) -> Wording {
        let said = without_places(text);
        let mut wording =
            Wording { facts: facts_in(text, &said), is_an_order: orders_in(text) > 0, ..Wording::of_words(&said) };
        let literals = code_spans(&said).filter(|code| code.contains(['"', '=']));
        wording.particulars.extend(commands_in(text).chain(literals).map(str::to_owned));
        wording
    }

    pub(crate) fn of_code(code: &str) -> Wording {
        let wording = Wording::of_words(&without_places(code));
        Wording {
            facts: if is_command(code) && is_routine(code) { Vec::new() } else { wording.particulars.clone() },
            ..wording
        }
    }

    fn of_words(text: &str) -> Wording {
        let mut wording = Wording::default();
        for word in name_parts(text) {
            wording.words += 1;
            if is_vague(&word) {
                wording.vague += 1;
            } else if word.chars().any(|c| c >= '\u{2e80}') {
                // A script without spaces has a sentence in one "word".
                wording.particulars.extend(word.chars().map(String::from));
            } else if (word.len() > 1 || word.contains(char::is_numeric)) && !is_abstract(&word) {
                wording.particulars.extend(particular(&word));
            }
        }
        wording
    }

    pub(crate) fn about(mut self, subject: &Wording) -> Wording {
        self.of_subject = self.particulars.extract_if(.., |stem| subject.particulars.contains(stem)).collect();
        self
    }

    /// What is left of it in a document that is [filler](is_filler).
    pub(crate) fn keep_only_facts(&mut self) {
        if self.facts.is_empty() {
            self.particulars.clear();
            self.of_subject.clear();
            self.words = 0;
        }
    }

    pub(crate) fn stems(&self) -> impl Iterator<Item = &str> {
        self.particulars.iter().chain(&self.of_subject).map(String::as_str)
    }

    /// Whether it says something, if only in general words: "Add the new cases".
    pub(crate) fn is_plain(&self) -> bool {
        self.vague == 0 && self.words > 1
    }

    pub(crate) fn substance(&self, least: usize) -> Verdict {
        substance(least, [self])
    }
}

/// Met if some texts have `least` different particulars between them, and more for each vague word. Unmet if they
/// have less than a third as many, or no more than they have vague words.
pub(crate) fn substance<'a>(least: usize, texts: impl IntoIterator<Item = &'a Wording>) -> Verdict {
    let (mut particulars, mut vague) = (FxHashSet::default(), 0);
    let (mut names_subject, mut tells_of_it) = (false, false);
    for wording in texts {
        particulars.extend(&wording.particulars);
        names_subject |= !wording.of_subject.is_empty();
        // "The price shows at once" says something of the subject, and "Implement the cache" does not.
        tells_of_it |= !wording.of_subject.is_empty() && !wording.is_an_order;
        vague += wording.vague;
    }
    let found =
        particulars.len() + usize::from(names_subject && vague == 0 && (tells_of_it || !particulars.is_empty()));
    if found <= vague || 3 * found < least {
        Verdict::Unmet
    } else {
        Verdict::sure_if(found >= least + COST_OF_VAGUENESS * vague)
    }
}

/// The stem of a word in lower case, unless it could stand in any document.
pub(crate) fn particular(word: &str) -> Option<String> {
    static GENERAL: LazyLock<FxHashSet<String>> =
        LazyLock::new(|| listed(include_str!("general.txt")).map(stem).collect());
    closed_class(word).is_none().then(|| stem(word)).filter(|stem| !GENERAL.contains(stem))
}

fn is_vague(word: &str) -> bool {
    static VAGUE: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed(include_str!("vague.txt")).collect());
    [word, word.trim_end_matches("ly"), word.trim_end_matches('s')].iter().any(|form| VAGUE.contains(form))
}

/// English makes the names of qualities and manners with these endings.
fn is_abstract(word: &str) -> bool {
    const ENDINGS: [&str; 9] = ["ness", "ity", "ities", "ance", "ful", "ous", "ive", "ble", "ly"];
    ENDINGS.iter().any(|ending| word.strip_suffix(ending).is_some_and(|root| root.len() > 4))
}

fn listed(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

/// Without addresses, paths, and the numbers by which a document orders itself.
fn without_places(text: &str) -> String {
    let places = pattern!(r"https?:\S+|^\W*\d[\d.]*[.):]? *($|(?-i:[A-Z]))|\b(?:phase|", KIND, r") ?#?\d[\d.]*");
    let mut rest = places.replace_all(text, " $1").into_owned();
    for path in paths_in(&rest).collect::<Vec<_>>().into_iter().rev() {
        rest.replace_range(path.range(), " ");
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn particulars_give_substance_and_vague_words_take_it() {
        let subject = Wording::of("Product search");
        for (text, verdict) in [
            ("Refuse files over 20 MB", Verdict::Met),
            ("`go test ./...` passes", Verdict::Met),
            ("Evict the least recently used", Verdict::Unsure),
            ("Retry the upload where appropriate", Verdict::Unsure),
            ("Step 2: update `src/search/ranker.ts`", Verdict::Unmet),
            ("Ensure that search behaves correctly", Verdict::Unmet),
            ("Take care of the issues as they arise, in a robust way", Verdict::Unmet),
            ("缓存过期后重新加载", Verdict::Met),
        ] {
            assert_eq!(Wording::of(text).about(&subject).substance(2), verdict, "{text}");
        }
    }
}
