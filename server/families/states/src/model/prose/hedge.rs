//! Words by which a writer says that they are guessing.
//!
//! The same words may describe the domain, as in "a card that is probably stolen". So a hedge counts only in a main
//! clause, or right beside a word for the intent itself.

use kleene_syntax::english::{Class, Ending, Sense};
use kleene_syntax::labelled::covered;
use kleene_syntax::quotations::{Quotes, quotations};
use kleene_syntax::{Span, pattern};

use super::english::{Word, sentences, words};

/// The stems of the words of likelihood.
const LIKELIHOOD: &str =
    "probab likel presumab perhaps maybe possibly plausib apparently seem supposedly unclear guess";
/// The stems of the verbs by which one holds a view without knowing.
const OPINION: &str = "assum presum suspect believ think infer suggest";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    /// It hedges whatever clause it is in.
    Plain,
    /// After a noun it tells of that noun: "riders are assumed to be adults".
    Ambiguous,
    /// It may as well permit or demand, whatever stands beside it.
    Modal,
}

pub(crate) struct Hedge {
    pub(crate) word: Span,
    pub(crate) sentence: Span,
    /// Whether what is in doubt is surely the intent, or the rule itself.
    pub(crate) is_certain: bool,
}

/// The surest hedge in a passage. What it quotes is someone else's.
pub(crate) fn hedge_in(text: &str, passage: Span) -> Option<Hedge> {
    let own = covered(&text[passage], quotations(&text[passage], &[Quotes::Double]), b' ');
    let hedges = sentences(&own, Span::new(0, own.len())).into_iter().flat_map(|sentence| {
        let (words, is_question) = (words(&own, sentence), own[sentence].ends_with('?'));
        let found = (0..words.len()).filter_map(|at| {
            let is_certain =
                Setting::of(&words, at).weigh().or((is_question && at + 1 == words.len()).then_some(false))?;
            let (word, sentence) = (words[at].span.shifted(passage.start()), sentence.shifted(passage.start()));
            Some(Hedge { word, sentence, is_certain })
        });
        // A user story speaks as the user.
        let is_anothers = pattern!(r"^(>|as an? )").is_match(&own[sentence]);
        found.filter(|_| !is_anothers).collect::<Vec<_>>()
    });
    hedges.min_by_key(|hedge| !hedge.is_certain)
}

/// A word, with what its clause has on each side.
struct Setting<'a> {
    word: &'a Word,
    before: &'a [Word],
    after: &'a [Word],
    is_in_first_clause: bool,
}

impl<'a> Setting<'a> {
    fn of(sentence: &'a [Word], at: usize) -> Setting<'a> {
        // Far enough for a subject, and it bounds the work on a sentence without an end.
        const REACH: usize = 24;
        let earliest = at.saturating_sub(REACH);
        let start = (earliest..=at).rfind(|&it| sentence[it].follows_pause).unwrap_or(earliest);
        Setting {
            word: &sentence[at],
            before: &sentence[start..at],
            after: &sentence[at + 1..sentence.len().min(at + REACH)],
            is_in_first_clause: start == 0,
        }
    }

    /// Whether the word is a hedge, and if so whether that is certain.
    fn weigh(&self) -> Option<bool> {
        let (marker, is_main) = (self.marker()?, !self.before.iter().any(|it| it.class == Class::Subordinator));
        if self.is_beside_intent() {
            return Some(marker != Marker::Modal);
        }
        // With no noun before it, the sentence is about the rule or its writer: "This may be", "We assume".
        let has_noun = self.before.iter().any(is_noun);
        // In "Apparently healthy riders", the adverb only describes them.
        let describes = self.before.is_empty() && self.after.first().is_some_and(Word::is_content);
        let is_on_the_rule = self.is_in_first_clause && !has_noun && !describes && self.word.has_ending(Ending::Adverb);
        (is_main && (!has_noun || marker == Marker::Plain)).then_some(is_on_the_rule && marker == Marker::Plain)
    }

    fn is_beside_intent(&self) -> bool {
        let mut before = self.before.iter().rev().skip_while(|it| !it.is_content() && it.class != Class::Subordinator);
        // A "payment intent" is a thing of the domain.
        let follows_it = before.next().is_some_and(names_intent) && !before.next().is_some_and(Word::is_content);
        follows_it || self.after.iter().find(|it| it.is_content()).is_some_and(names_intent)
    }

    fn marker(&self) -> Option<Marker> {
        let Setting { word, before, after, .. } = self;
        let previous = before.last();
        let follows = |classes: &[Class]| previous.is_some_and(|it| classes.contains(&it.class));
        if starts_like(word, LIKELIHOOD) {
            // "A likely theft", and "riders are likely to forget".
            let is_predicate = follows(&[Class::Auxiliary]) && self.is_followed_by(Class::Preposition);
            let is_adjective = is_predicate || follows(&[Class::Determiner]);
            // Not "nobody has to guess".
            (!follows(&[Class::Preposition])).then_some(if is_adjective { Marker::Ambiguous } else { Marker::Plain })
        } else if starts_like(word, OPINION) {
            // Not "suspected fraud is held".
            let describes_noun =
                previous.is_none() && after.first().is_some_and(|it| it.is_content() && !it.follows_pause);
            (!describes_noun && !follows(&[Class::Preposition])).then_some(Marker::Ambiguous)
        } else if word.class == Class::Modal {
            self.modal()
        } else if word.is_one_of("appear appears looks") {
            // "It appears to be" and "it looks like it is", but not "it appears in the list".
            let links = after.iter().skip(1).take(2).any(|verb| verb.class == Class::Auxiliary);
            (links && !self.is_followed_by(Class::Content)).then_some(Marker::Plain)
        } else {
            // An intent that is written down needs no first person singular.
            let is_writer = word.is_one_of("i my") && !follows(&[Class::Content]);
            let is_unsure = word.is_one_of("sure") && follows(&[Class::Negative]);
            (is_writer || is_unsure).then_some(if word.class == Class::Person {
                Marker::Plain
            } else {
                Marker::Ambiguous
            })
        }
    }

    /// "May have wanted" can only be a guess, "may be a way" is often one, and "may be renewed" permits.
    fn modal(&self) -> Option<Marker> {
        let [auxiliary, verb, ..] = self.after else { return None };
        let is_possibility = self.word.means(Sense::Possibility);
        let is_participle = verb.has_ending(Ending::Past) || verb.class == Class::Auxiliary || names_intent(verb);
        if auxiliary.is_one_of("have") && is_participle {
            return Some(if is_possibility { Marker::Plain } else { Marker::Modal });
        }
        let permits = is_participle && !names_intent(verb);
        (is_possibility && auxiliary.class == Class::Auxiliary && !permits).then_some(Marker::Modal)
    }

    fn is_followed_by(&self, class: Class) -> bool {
        self.after.first().is_some_and(|next| next.class == class)
    }
}

/// Whether a word says only that its writer is guessing.
pub(crate) fn is_a_hedge(word: &Word) -> bool {
    starts_like(word, LIKELIHOOD) || starts_like(word, OPINION)
}

fn starts_like(word: &Word, stems: &str) -> bool {
    !word.is_bound && stems.split(' ').any(|stem| word.text.starts_with(stem))
}

fn is_noun(word: &Word) -> bool {
    (word.is_content() && !word.names_code()) || (word.class == Class::Person && !word.means(Sense::Speaker))
}

fn names_intent(word: &Word) -> bool {
    word.is_a_form_of("intent intend meant purpose goal")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certainty(text: &str) -> Option<bool> {
        hedge_in(text, Span::new(0, text.len())).map(|hedge| hedge.is_certain)
    }

    #[test]
    fn a_hedge_on_the_intent_itself_is_certain() {
        for text in [
            "The person probably intended that anyone may look.",
            "Guests browse. This was presumably meant as a taster.",
            "The intent seems to be that guests browse.",
            "The likely purpose is to win members.",
            "Guests browse, which appears to be intentional.",
            "I think the intent is to win members.",
            "Intent inferred from the names.",
            "Most likely the library wants more members.",
            "This is probably deliberate.",
            "Presumably by design.",
            "The goal is likely to win members.",
        ] {
            assert_eq!(certainty(text), Some(true), "{text}");
        }
    }

    #[test]
    fn a_hedge_in_a_main_clause_is_unsure() {
        for text in [
            "Guests can browse, perhaps to tempt them.",
            "It looks like guests are welcome.",
            "My best guess is that guests are welcome.",
            "We assume that guests are welcome.",
            "It is believed that guests join later.",
            "Assumed to be a way to win members.",
            "This may be a way to win members.",
            "The owner might have wanted more members.",
            "The owner must have meant it as a taster.",
            "The idea was most likely to win members.",
            "As far as I can tell, guests are welcome.",
            "The code suggests that guests are welcome.",
            "In all likelihood it is a shop window.",
            "Best guess: a shop window.",
            "Not sure why guests can browse.",
            "A way to win members?",
            "Apparently healthy riders are tested too.",
        ] {
            assert_eq!(certainty(text), Some(false), "{text}");
        }
    }

    #[test]
    fn the_same_words_about_the_domain_are_none() {
        for text in [
            "Anyone may look at what the library holds.",
            "A loan may be renewed twice, and members must have paid by then.",
            "A card that is probably stolen is blocked.",
            "When a payment seems fraudulent, it is held.",
            "Late riders are likely to forget, so they get a reminder.",
            "Staff are told of a likely theft.",
            "Suspected fraud is held. Riders are assumed to be adults.",
            "It is supposed to be free, and the fee appears as a line of the receipt.",
            "The dialog offers \"Maybe later\" and asks \"Are you sure?\"",
            "> We will probably keep this.",
            "A payment intent that is probably fraudulent is held.",
            "It must have no cost, and it may be used without a card.",
            "A prompt appears to invite the visitor. Nobody has to guess.",
            "As a visitor, I want to browse. Tier I visitors do.",
            "See docs/maybe-later.md.",
        ] {
            assert_eq!(certainty(text), None, "{text}");
        }
    }
}
