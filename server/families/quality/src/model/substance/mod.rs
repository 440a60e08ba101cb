//! Whether a text says anything that one could act on.
//!
//! Filler is made of words that fit any subject. So a text has substance by its particulars, which are facts (numbers,
//! commands, code and quotations) and words that are not [general](vocabulary). A path only says where, and the title's
//! words only repeat the subject.

mod facts;
mod vocabulary;

pub(crate) use facts::Grounding;
use facts::{facts_in, is_routine};
use kleene_syntax::pattern;
use kleene_syntax::words::name_parts;
use rustc_hash::FxHashSet;
pub(crate) use vocabulary::particular;
use vocabulary::{is_abstract, is_long, is_vague};

use super::shapes::{code_spans, commands_in, duration, is_command, names_code, orders_in, paths_in, proper_names};
use super::topic::KIND;
use super::verdict::Verdict;

/// A vague word takes this many particulars to make up for.
const COST_OF_VAGUENESS: usize = 2;

#[derive(Default)]
pub(crate) struct Wording {
    /// As stems.
    pub(crate) particulars: Vec<String>,
    /// The stems of its [long](is_long) words, each of which counts only beside a particular or in a sound document.
    long_words: Vec<String>,
    /// The particulars that the document's title has too.
    of_subject: Vec<String>,
    /// What its hard facts say.
    facts: Vec<String>,
    /// Whether it has a file, code, a hard fact, or a particular that the document speaks of elsewhere.
    pub(crate) is_anchored: bool,
    /// Whether it names a file or code.
    names_code: bool,
    is_an_order: bool,
    vague: usize,
    words: usize,
}

impl Wording {
    pub(crate) fn of(text: &str) -> Wording {
        let said = without_places(text);
        let mut wording = Wording {
            facts: facts_in(text, &said),
            names_code: names_code(text),
            is_an_order: orders_in(text) > 0,
            ..Wording::of_words(&said)
        };
        let literals = code_spans(&said).filter(|code| code.contains(['"', '=']));
        wording.particulars.extend(commands_in(text).chain(literals).map(str::to_owned));
        // A name is particular however long it is.
        let names = proper_names(&said).filter_map(|name| particular(&name.to_lowercase()));
        wording.particulars.extend(names.filter(|stem| wording.long_words.contains(stem)));
        // So is a span of time, though each of its words is general.
        let span = duration().find(&said).map(|found| found.as_str().to_lowercase());
        wording.particulars.extend(span.filter(|span| span.starts_with(char::is_alphabetic)));
        wording
    }

    pub(crate) fn of_code(code: &str) -> Wording {
        let wording = Wording::of_words(&without_places(code));
        Wording {
            facts: if is_command(code) && is_routine(code) {
                Vec::new()
            } else {
                wording.stems().map(str::to_owned).collect()
            },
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
                let stems = if is_long(&word) { &mut wording.long_words } else { &mut wording.particulars };
                stems.extend(particular(&word));
            }
        }
        wording
    }

    pub(crate) fn about(mut self, subject: &Wording) -> Wording {
        let is_of_subject = |stem: &mut String| subject.stems().any(|own| own == stem);
        self.of_subject.extend(self.particulars.extract_if(.., is_of_subject));
        self.of_subject.extend(self.long_words.extract_if(.., is_of_subject));
        self
    }

    /// Gives or refuses its words the benefit of the doubt. `recurs` is whether another passage has a stem too.
    pub(crate) fn take_as(&mut self, document: Grounding, recurs: impl Fn(&str) -> bool) {
        match document {
            Grounding::Sound if self.vague == 0 => {
                // Several long words that are never used again, and are said of no file or code, are a flourish.
                let are_meant = self.long_words.len() == 1 || self.names_code;
                self.particulars.extend(self.long_words.extract_if(.., |stem| are_meant || recurs(stem)));
            }
            Grounding::Filler if self.facts.is_empty() => *self = Wording { vague: self.vague, ..Wording::default() },
            _ => {}
        }
        self.is_anchored =
            self.names_code || !self.facts.is_empty() || self.particulars.iter().any(|stem| recurs(stem));
    }

    pub(crate) fn stems(&self) -> impl Iterator<Item = &str> {
        self.particulars.iter().chain(&self.long_words).chain(&self.of_subject).map(String::as_str)
    }

    /// Whether it says something, if only in general words: "Add the new cases".
    pub(crate) fn is_plain(&self) -> bool {
        self.vague == 0 && self.words > 1
    }

    /// The same, if a vague word among many others is let pass.
    pub(crate) fn is_mostly_plain(&self) -> bool {
        self.words > (4 * self.vague).max(1)
    }

    pub(crate) fn substance(&self, least: usize) -> Verdict {
        substance(least, [self])
    }
}

/// Met if some texts have `least` different particulars between them, and more for each vague word. Unmet if they
/// have less than a third as many, or no more than they have vague words.
pub(crate) fn substance<'a>(least: usize, texts: impl IntoIterator<Item = &'a Wording>) -> Verdict {
    let (mut particulars, mut long_words, mut vague) = (FxHashSet::default(), FxHashSet::default(), 0);
    let (mut names_subject, mut tells_of_it) = (false, false);
    for wording in texts {
        particulars.extend(&wording.particulars);
        long_words.extend(&wording.long_words);
        names_subject |= !wording.of_subject.is_empty();
        // "The price shows at once" says something of the subject, and "Implement the cache" does not.
        tells_of_it |= !wording.of_subject.is_empty() && !wording.is_an_order;
        vague += wording.vague;
    }
    // Each particular vouches for one long word. Among several, a word that was taken for general is likely one too.
    let in_company = long_words.len().min(particulars.len()) + particulars.len() / 3;
    let found = particulars.len()
        + in_company
        + usize::from(names_subject && vague == 0 && (tells_of_it || !particulars.is_empty()));
    if found <= vague || 3 * found < least {
        Verdict::Unmet
    } else {
        Verdict::sure_if(found >= least + COST_OF_VAGUENESS * vague)
    }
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
            ("Operationalise the methodology across the organisation", Verdict::Unmet),
            ("Invalidate stale entries", Verdict::Met),
            ("Move it from Elasticsearch to Kubernetes", Verdict::Met),
            ("The page is empty", Verdict::Met),
            ("缓存过期后重新加载", Verdict::Met),
        ] {
            assert_eq!(Wording::of(text).about(&subject).substance(2), verdict, "{text}");
        }
    }
}
