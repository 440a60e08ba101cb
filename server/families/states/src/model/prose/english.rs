//! The sentences, clauses and words of a state map.

use std::sync::LazyLock;

use kleene_syntax::english::{Class, Ending, Sense, class_of, closed_class, ending_of, is_undecided, sense_of, stem};
use kleene_syntax::quotations::straighten;
use kleene_syntax::words::run_spans;
use kleene_syntax::{Span, sentences};

use crate::model::sheet::Label;

/// What the form of a document says by itself, beside its labels.
const FORM: &str = "state code branch reason defined found";

pub(super) const CODE_ITSELF: &str = "code function method branch variable";

pub(crate) struct Word {
    /// In lower case, without a clitic such as `'s`.
    pub(crate) text: String,
    pub(crate) span: Span,
    pub(crate) class: Class,
    /// Whether it is the first, or follows a comma, a bracket, a dash or the like.
    pub(crate) follows_pause: bool,
    /// Whether it is a piece of a path or a compound, such as `no-show`.
    pub(crate) is_bound: bool,
}

impl Word {
    pub(crate) fn is_content(&self) -> bool {
        self.class == Class::Content
    }

    pub(crate) fn means(&self, sense: Sense) -> bool {
        !self.is_bound && sense_of(&self.text) == Some(sense)
    }

    pub(crate) fn has_ending(&self, ending: Ending) -> bool {
        ending_of(&self.text) == Some(ending)
    }

    /// Whether it names the code, whatever the domain is.
    pub(crate) fn names_code(&self) -> bool {
        self.is_one_of(CODE_ITSELF)
    }

    /// Whether it is a word of the form, which says nothing of its own.
    pub(crate) fn is_of_the_form(&self) -> bool {
        static STEMS: LazyLock<Vec<String>> = LazyLock::new(|| {
            let labels = [Label::Status, Label::Source, Label::Prediction, Label::Confirmation];
            let spellings = labels.into_iter().flat_map(Label::spellings).chain([FORM]);
            spellings.flat_map(|it| it.split(' ')).map(stem).collect()
        });
        STEMS.contains(&self.stem())
    }

    /// Whether it stands alone as one of the words of a list.
    pub(crate) fn is_one_of(&self, list: &str) -> bool {
        !self.is_bound && list.split(' ').any(|word| word == self.text)
    }

    /// The same for any form of those words.
    pub(crate) fn is_a_form_of(&self, list: &str) -> bool {
        !self.is_bound && list.split(' ').any(|word| self.text.starts_with(word) && stem(word) == self.stem())
    }

    /// Like "judged", "judging" and "drawn".
    pub(crate) fn is_participle(&self) -> bool {
        self.is_content() && (self.has_ending(Ending::Past) || self.has_ending(Ending::Gerund))
    }

    /// Whether it leads on to another main clause.
    pub(crate) fn goes_on(&self) -> bool {
        self.class == Class::Coordinator || self.means(Sense::Consequence)
    }

    pub(crate) fn stem(&self) -> String {
        stem(&self.text)
    }
}

pub(crate) fn words(text: &str, within: Span) -> Vec<Word> {
    let mut found: Vec<Word> = Vec::new();
    for run in run_spans(&text[within], |c| c.is_alphanumeric() || straighten(c) == '\'') {
        let span = run.shifted(within.start());
        let whole = text[span].chars().map(straighten).collect::<String>().to_lowercase();
        let Some(word) = whole.split('\'').find(|part| !part.is_empty()) else { continue };
        let class = closed_class(&whole).unwrap_or_else(|| class_of(word));
        let gap = found.last().map(|last| &text[Span::new(last.span.end(), span.start())]);
        let is_bound = gap.is_some_and(|gap| ["-", "_", "/", "."].contains(&gap));
        let follows_pause =
            gap.is_none_or(|gap| gap.contains([',', ';', ':', '(', ')', '—', '–', '|']) || gap.contains(" - "));
        if let Some(last) = found.last_mut() {
            last.is_bound |= is_bound;
        }
        found.push(Word { text: word.to_owned(), span, class, follows_pause, is_bound });
    }
    // The `no` of `no-show` denies nothing.
    found.iter_mut().filter(|word| word.is_bound && !word.is_content()).for_each(|word| word.class = Class::Minor);
    found
}

/// A semicolon ends one too. Each is without the marks that part it from its label.
pub(crate) fn sentences(text: &str, within: Span) -> Vec<Span> {
    let bare = |sentence: Span| {
        let words = text[sentence].trim_start_matches(|c: char| c.is_whitespace() || "-–—*:".contains(c));
        Span::new(sentence.end() - words.len(), sentence.end())
    };
    sentences::sentences(text, within, &["; ", ";\n"]).into_iter().map(bare).collect()
}

pub(crate) fn clauses(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|_, next| !next.follows_pause && !matches!(next.class, Class::Coordinator | Class::Subordinator))
}

/// The stems of the words that say something which the form does not, in order and without repeats.
pub(crate) fn substance(words: &[Word]) -> Vec<String> {
    let said = words.iter().filter(|word| word.is_content() && !word.is_of_the_form());
    let mut stems: Vec<String> = said.map(Word::stem).collect();
    stems.sort();
    stems.dedup();
    stems
}

/// Whether an answer starts by saying that there is none.
pub(crate) fn denies(answer: &[Word]) -> bool {
    match answer {
        [first, second, ..] if (&*first.text, &*second.text) == ("n", "a") => true,
        [first, ..] => first.class == Class::Negative || (!first.is_bound && is_undecided(&first.text)),
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_words(text: &str) -> Vec<Word> {
        words(text, Span::new(0, text.len()))
    }

    #[test]
    fn a_sentence_ends_at_a_stop_a_blank_line_or_an_item() {
        let text = " — See a.md, e.g. its\nend. Is it? So\n\nOne\n- two\n- ...\n";
        let found: Vec<&str> = sentences(text, Span::new(0, text.len())).into_iter().map(|it| &text[it]).collect();
        assert_eq!(found, ["See a.md, e.g. its\nend.", "Is it?", "So", "One", "two"]);
    }

    #[test]
    fn a_denial_is_a_whole_word() {
        for (answer, is_denial) in
            [("(none found)", true), ("N/A", true), ("Don’t know", true), ("no-shows.md", false), ("notes", false)]
        {
            assert_eq!(denies(&all_words(answer)), is_denial, "{answer}");
        }
    }

    #[test]
    fn the_words_of_the_form_have_no_substance() {
        assert_eq!(substance(&all_words("This branch isn't a user's state, for 2 reasons.")), [""; 0]);
        assert_eq!(substance(&all_words("It only logs what was logged by workers.")), ["log", "worker"]);
    }
}
