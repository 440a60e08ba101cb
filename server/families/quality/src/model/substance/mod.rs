//! Whether a text says anything that one could act on.
//!
//! Filler is made of words that fit any subject. So a text has substance by its particulars, which are facts (numbers,
//! commands, code and quotations) and words that are neither abstract nor in a list beside this file. A path only says
//! where, and the title's words only repeat the subject.

use std::sync::LazyLock;

use kleene_syntax::english::{closed_class, stem};
use kleene_syntax::pattern;
use kleene_syntax::words::name_parts;
use rustc_hash::FxHashSet;

use super::shapes::{code_spans, commands_in, is_command, only_looks, orders_in, paths_in, without_code};
use super::verdict::Verdict;

/// A vague word takes this many particulars to make up for.
const COST_OF_VAGUENESS: usize = 2;

#[derive(Default)]
pub(crate) struct Wording {
    /// As stems.
    pub(crate) particulars: Vec<String>,
    /// The particulars that the document's title has too.
    pub(crate) of_subject: Vec<String>,
    /// Whether it has a number, a command, a name from code or a quotation.
    has_fact: bool,
    is_an_order: bool,
    vague: usize,
    words: usize,
}

impl Wording {
    pub(crate) fn of(text: &str) -> Wording {
        let said = without_places(text);
        let mut wording =
            Wording { has_fact: has_fact(text, &said), is_an_order: orders_in(text) > 0, ..Wording::of_words(&said) };
        let literals = code_spans(&said).filter(|code| code.contains(['"', '=']));
        wording.particulars.extend(commands_in(text).chain(literals).map(str::to_owned));
        wording
    }

    pub(crate) fn of_code(code: &str) -> Wording {
        let wording = Wording::of_words(&without_places(code));
        Wording { has_fact: !wording.particulars.is_empty() && !only_looks(code), ..wording }
    }

    fn of_words(text: &str) -> Wording {
        static VAGUE: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed(include_str!("vague.txt")).collect());

        let mut wording = Wording::default();
        for word in name_parts(text) {
            wording.words += 1;
            if VAGUE.contains(word.as_str()) {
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
        if !self.has_fact {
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

/// Whether the sentences of a document are filler as a whole: hardly any has a fact, or far more say nothing. No list has
/// every empty word, so in such a document an unknown word gets no benefit of the doubt.
pub(crate) fn is_filler(sentences: &[&Wording]) -> bool {
    /// Fewer sentences show no habit.
    const FEWEST: usize = 12;
    let with_facts = sentences.iter().filter(|it| it.has_fact).count();
    let empty = sentences.iter().filter(|it| !it.substance(3).is_possible()).count();
    let all = sentences.len();
    all >= FEWEST && (10 * with_facts < all || (3 * empty > all && 2 * empty > 5 * with_facts))
}

/// `said` is the text without its places.
fn has_fact(text: &str, said: &str) -> bool {
    // Anyone can give a percentage, an estimate or a version without having done the work.
    let cheap = pattern!(r"\d[\d.]* ?(%|(x|m|mins?|minutes?|h|hours?|days?|weeks?)\b)|v?\d+(\.\d+)+|\b(19|20)\d\d\b");
    let fact = pattern!(r#"\d|\b(zero|two|four|five|six|ten|twice|half)\b|["“].{15,}["”]|\pL_\pL"#);
    // So can they give `make test` or `git status`.
    let is_aimed = |command: &str| !only_looks(command) && command.split(' ').count() > 2;
    let is_telling = |code: &str| !is_command(code) && !Wording::of_words(code).particulars.is_empty();
    fact.is_match(&cheap.replace_all(&without_code(said), ""))
        || pattern!(r"://[^/ ]+/\w").is_match(text)
        || code_spans(said).any(is_telling)
        || commands_in(text).any(is_aimed)
}

/// The stem of a word in lower case, unless it could stand in any document.
pub(crate) fn particular(word: &str) -> Option<String> {
    static GENERAL: LazyLock<FxHashSet<String>> =
        LazyLock::new(|| listed(include_str!("general.txt")).map(stem).collect());
    closed_class(word).is_none().then(|| stem(word)).filter(|stem| !GENERAL.contains(stem))
}

/// English makes the names of qualities and manners with these endings.
fn is_abstract(word: &str) -> bool {
    const ENDINGS: [&str; 11] = ["ness", "ity", "ities", "ance", "ship", "ful", "ous", "ive", "able", "ible", "ly"];
    ENDINGS.iter().any(|ending| word.strip_suffix(ending).is_some_and(|root| root.len() > 4))
}

fn listed(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

/// Without addresses, paths, and the numbers by which a document orders itself.
fn without_places(text: &str) -> String {
    let places =
        pattern!(r"https?:\S+|^\W*\d[\d.]*[.):]? *($|(?-i:[A-Z]))|\b(step|task|phase|risk|theme|pattern) ?#?\d[\d.]*");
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
