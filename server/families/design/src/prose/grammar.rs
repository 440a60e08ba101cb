//! Enough English grammar to tell a word's role: what its class does in a clause, and how a word is written.

use std::cell::OnceCell;

use kleene_syntax::Span;
use kleene_syntax::english::{self, Ending, Sense, closed_class, ending_of, sense_of, stem};
use kleene_syntax::quotations::{Quotes, quotations};
use kleene_syntax::words::{leading_run, run_spans};
use rustc_hash::FxHashSet;

use super::is_among;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Determiner,
    /// Or an adverb of place, time or degree.
    Pronoun,
    Preposition,
    Auxiliary,
    /// "and", "or" or a comma, which may join phrases as well as clauses.
    Coordinator,
    /// It starts a clause.
    Subordinator,
    /// Punctuation that ends a clause.
    Stop,
    Number,
    /// A noun, a verb, an adjective or a name: any word of an open class.
    Content,
}

impl Class {
    /// Of a word in lower case.
    fn of(word: &str) -> Class {
        use english::Class::*;
        match (word, closed_class(word)) {
            // These have several classes, and this is the one that shapes a clause.
            ("no" | "your" | "his" | "her" | "their", _) | (_, Some(Determiner)) => Class::Determiner,
            ("once" | "after" | "before" | "given" | "then" | "but", _) | (_, Some(Subordinator)) => {
                Class::Subordinator
            }
            ("using", _) | (_, Some(Preposition)) => Class::Preposition,
            (_, Some(Auxiliary | Modal)) => Class::Auxiliary,
            _ if sense_of(word) == Some(Sense::Ability) => Class::Auxiliary,
            (_, Some(Coordinator)) => Class::Coordinator,
            (_, Some(Person | Negative | Minor)) => Class::Pronoun,
            _ if is_a_number(word) => Class::Number,
            _ => Class::Content,
        }
    }
}

/// A version or an amount, whose unit has few letters. `46elks` and `1Password` are names.
fn is_a_number(word: &str) -> bool {
    const LONGEST_UNIT: usize = 3;
    let digits = word.trim_start_matches('v');
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < digits.len() && leading_run(rest, char::is_alphabetic).len() <= LONGEST_UNIT
}

pub(crate) struct Word<'t> {
    pub(crate) text: &'t str,
    pub(crate) span: Span,
    pub(crate) class: Class,
    pub(crate) is_quoted: bool,
    stem: OnceCell<String>,
}

/// The words and the punctuation of a text. `Node.js` and `third-party` are one word each.
pub(crate) fn parse(text: &str) -> Vec<Word<'_>> {
    let quotations = quotations(text, &Quotes::ALL);
    let word = |span: Span, class: Class| {
        let next = quotations.partition_point(|quotation| quotation.end() < span.end());
        let is_quoted = quotations.get(next).is_some_and(|quotation| quotation.contains(span));
        Word { text: &text[span], span, class, is_quoted, stem: OnceCell::new() }
    };
    let mut words: Vec<Word<'_>> = Vec::new();
    for span in run_spans(text, |c| c.is_alphanumeric() || "-_./+#'’".contains(c)).filter_map(|run| trimmed(text, run))
    {
        if let Some(previous) = words.last() {
            let gap = Span::new(previous.span.end(), span.start());
            // A line may be wrapped in mid-sentence.
            let is_new_line = text[gap].contains('\n') && text[span].starts_with(char::is_uppercase);
            if is_new_line || text[gap].contains(['.', ';', ':', '!', '?', '(', ')', '—', '–', '-', '→']) {
                words.push(word(gap, Class::Stop));
            } else if text[gap].contains([',', '&', '+', '/']) {
                words.push(word(gap, Class::Coordinator));
            }
        }
        words.push(word(span, Class::of(&text[span].to_lowercase())));
    }
    words
}

/// Without the punctuation at its ends, but with that of `C++`.
fn trimmed(text: &str, run: Span) -> Option<Span> {
    let start = run.start() + text[run].find(char::is_alphanumeric)?;
    Some(Span::at(start, text[start..run.end()].trim_end_matches(|c: char| "-_./'’".contains(c)).len()))
}

impl Word<'_> {
    pub(crate) fn is(&self, choices: &str) -> bool {
        is_among(self.text, choices)
    }

    pub(crate) fn means(&self, sense: Sense) -> bool {
        sense_of(self.text) == Some(sense)
    }

    fn is_of(&self, class: english::Class) -> bool {
        closed_class(&self.text.to_lowercase()) == Some(class)
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.is_of(english::Class::Negative)
    }

    /// A pronoun for people other than the writer.
    pub(crate) fn is_someone(&self) -> bool {
        self.is_of(english::Class::Person) && !self.means(Sense::Speaker)
    }

    pub(crate) fn is_content(&self) -> bool {
        self.class == Class::Content
    }

    /// Whether a clause may end before it and start after it.
    pub(crate) fn is_boundary(&self) -> bool {
        matches!(self.class, Class::Coordinator | Class::Subordinator | Class::Stop)
    }

    /// The same for "test", "tests" and "Tested".
    pub(crate) fn stem(&self) -> &str {
        self.stem.get_or_init(|| stem(self.text))
    }

    /// A capital, and small letters somewhere after it.
    pub(crate) fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase) && self.text.contains(char::is_lowercase)
    }

    pub(crate) fn is_lower_case(&self) -> bool {
        !self.text.contains(char::is_uppercase)
    }

    /// Like "SPA", or an id such as `SC-001`.
    pub(crate) fn is_all_capitals(&self) -> bool {
        !self.is_lower_case() && !self.text.trim_end_matches('s').contains(char::is_lowercase)
    }

    /// Like a plural, or a verb after "she".
    pub(crate) fn ends_in_s(&self) -> bool {
        self.is_content() && ending_of(self.text) == Some(Ending::S)
    }

    /// Like "saved".
    pub(crate) fn is_past(&self) -> bool {
        ending_of(self.text) == Some(Ending::Past)
    }

    /// Like "saving".
    pub(crate) fn is_gerund(&self) -> bool {
        ending_of(self.text) == Some(Ending::Gerund)
    }

    /// Like "a" and "some".
    pub(crate) fn is_indefinite(&self) -> bool {
        self.means(Sense::Indefinite)
    }

    /// The shortest of those, "a" and "an", which speak of one case of a kind.
    pub(crate) fn is_article(&self) -> bool {
        self.is_indefinite() && self.text.len() < 3
    }

    pub(crate) fn is_copula(&self) -> bool {
        self.is("is are")
    }

    /// Any form of "use", after which a name is a tool's.
    pub(crate) fn is_use(&self) -> bool {
        self.stem() == "use"
    }

    /// It says what is possible, or what is not.
    pub(crate) fn is_modal(&self) -> bool {
        self.means(Sense::Ability) || self.means(Sense::Possibility)
    }

    pub(crate) fn is_adverb(&self) -> bool {
        self.is_lower_case() && ending_of(self.text) == Some(Ending::Adverb)
    }
}

/// Whether no English word is spelled so, as with `TinyBase`, `csv2` and `Vue.js`.
pub(crate) fn is_coined(name: &str) -> bool {
    name.split([' ', '-']).any(|part| !part.chars().skip(1).all(|c| c.is_lowercase() || "'’".contains(c)))
}

/// Words in all their forms.
pub(crate) struct Lexicon(FxHashSet<String>);

impl Lexicon {
    pub(crate) fn of(words: &str) -> Lexicon {
        Lexicon(words.split_whitespace().map(stem).collect())
    }

    pub(crate) fn has(&self, word: &Word<'_>) -> bool {
        self.has_stem(word.stem())
    }

    pub(crate) fn has_stem(&self, stem: &str) -> bool {
        self.0.contains(stem)
    }
}

/// The noun that acts in a clause, as in "a new member books a slot" and "members can book".
pub(crate) fn agent<'w, 't>(clause: &'w [Word<'t>]) -> Option<&'w Word<'t>> {
    let start = usize::from(clause.first()?.class == Class::Determiner);
    // Without an article, two words alone are likelier one noun phrase.
    let mut candidates = clause[start..].windows(3 - start).take(1 + start).take_while(|words| words[0].is_content());
    let acts = |noun: &Word<'_>, verb: &Word<'_>| {
        verb.is_modal() || (verb.is_content() && verb.is_lower_case() && verb.ends_in_s() != noun.ends_in_s())
    };
    candidates.find(|words| acts(&words[0], &words[1])).map(|words| &words[0])
}

#[cfg(test)]
mod tests {
    use super::Class::*;
    use super::*;

    #[test]
    fn words_keep_their_inner_marks_and_punctuation_is_a_word() {
        let words = parse("A third-party C++ tool, on Node.js v22. It's “late”");
        let expected = [
            ("A", Determiner),
            ("third-party", Content),
            ("C++", Content),
            ("tool", Content),
            (", ", Coordinator),
            ("on", Preposition),
            ("Node.js", Content),
            ("v22", Number),
            (". ", Stop),
            ("It's", Content),
            ("late", Content),
        ];
        assert_eq!(words.iter().map(|word| (word.text, word.class)).collect::<Vec<_>>(), expected);
        assert_eq!(words.iter().filter(|word| word.is_quoted).count(), 1);
    }

    #[test]
    fn the_agent_agrees_with_its_verb() {
        let agent_of = |text| agent(&parse(text)).map(|word| word.text);
        assert_eq!(agent_of("A new member books a slot"), Some("member"));
        assert_eq!(agent_of("Readers can borrow"), Some("Readers"));
        assert_eq!(agent_of("Sends reminders to all"), None);
        assert_eq!(agent_of("The slot is taken"), None);
    }
}
