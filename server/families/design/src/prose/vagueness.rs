//! Telling the name of a product from a category or a placeholder.

use kleene_lint::Severity;
use kleene_syntax::english::{is_undecided, stem};
use kleene_syntax::{Span, pattern};

use super::grammar::{Class, Word, is_coined, parse};
use super::lexicon::{KINDS, SORTS};
use super::technologies::BUILT_IN;

/// From the least like a name to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    /// A word for a kind of technology, or one that holds the phrase together.
    Category,
    /// Another word that its place or its form shows to be ordinary.
    Description,
    /// The first word of "Modern framework" and of "Hanami framework" look alike.
    Doubtful,
    Name,
}

struct Phrase<'t> {
    words: Vec<Word<'t>>,
    readings: Vec<Reading>,
}

impl<'t> Phrase<'t> {
    fn of(text: &'t str) -> Phrase<'t> {
        let words = parse(text);
        let mut phrase = Phrase { words, readings: Vec::new() };
        let is_title = phrase.is_title();
        phrase.readings = (0..phrase.words.len()).map(|at| phrase.read(at, is_title)).collect();
        for (span, technology) in BUILT_IN.whole_words(text) {
            let covered = super::covered(&phrase.words, span);
            let is_category = phrase.words[covered.clone()].iter().all(is_category);
            // Only its capitals tell the product "Cloud Storage" from the category.
            let is_product = !is_category || (covered.len() > 1 && text[span] == technology.name);
            let is_name = !technology.is_generic && !technology.is_pattern;
            // "S3-compatible storage" and "a Python framework" leave a choice.
            let is_open_kind = |word: &Word<'_>| word.is("framework") || (phrase.is_indefinite() && KINDS.has(word));
            let narrows = text[span.end()..].starts_with('-')
                || (technology.is_language && phrase.words[covered.end..].iter().any(is_open_kind));
            let is_alone = phrase.words.iter().filter(|word| word.is_content()).count() == 1;
            let reading = match () {
                () if technology.is_generic && !is_alone => Reading::Category,
                () if !is_name || !is_product => continue,
                () if narrows && !is_alone => Reading::Doubtful,
                () => Reading::Name,
            };
            phrase.readings[covered].fill(reading);
        }
        phrase
    }

    fn is_indefinite(&self) -> bool {
        self.words.first().is_some_and(Word::is_indefinite)
    }

    /// In a title every word has a capital, so none tells a name.
    fn is_title(&self) -> bool {
        let content = || self.words.iter().filter(|word| word.is_content());
        content().skip(1).any(Word::is_capitalised) && !content().any(Word::is_lower_case)
    }

    fn read(&self, at: usize, is_title: bool) -> Reading {
        let word = &self.words[at];
        let previous = at.checked_sub(1).map(|previous| &self.words[previous]);
        let has_version = self.words.get(at + 1).is_some_and(|next| next.class == Class::Number);
        // A name stands first in its phrase, so a small word after another describes.
        let is_inside = previous.is_some_and(|previous| previous.is_content() || previous.class == Class::Determiner);
        let is_inflected = word.text.len() > 6 && (word.is_past() || word.is_gerund());
        // "Best-in-class" and "S3-compatible". The name of a package with a hyphen has no capital.
        let is_compound = word.is_capitalised()
            && word.text.rsplit_once('-').is_some_and(|(_, end)| end.chars().all(char::is_lowercase));
        // The capitals of "a European provider" and "hosting in Europe" name no product.
        let is_adjunct = (is_inside && self.is_indefinite()) || previous.is_some_and(|previous| previous.is("in"));
        match () {
            () if !word.is_content() || is_category(word) => Reading::Category,
            () if has_version => Reading::Name,
            () if self.is_indefinite() && (word.is_lower_case() || word.is_all_capitals()) => Reading::Category,
            () if word.is_all_capitals() => Reading::Doubtful,
            () if is_compound && self.words.len() > 1 => Reading::Description,
            () if is_coined(word.text) => Reading::Name,
            () if is_adjunct || (word.is_lower_case() && (is_inside || is_inflected)) => Reading::Description,
            () if word.is_capitalised() && at > 0 && !(is_title && is_inside) => Reading::Name,
            () if is_inflected && self.words.len() > 1 => Reading::Description,
            () => Reading::Doubtful,
        }
    }
}

/// Also "Key-value" and "cloud-based".
fn is_category(word: &Word<'_>) -> bool {
    let is_known = |part: &str| [&KINDS, &SORTS].iter().any(|lexicon| lexicon.has_stem(&stem(part)));
    match word.text.rsplit_once('-') {
        Some((start, end)) => is_known(end) && word.text.len() > 8 || is_known(start) && word.is_past(),
        None => is_known(word.text),
    }
}

/// An error if a choice certainly names no product, a warning if that is likely, and an info if it may not.
pub(crate) fn vagueness(text: &str) -> Option<Severity> {
    let phrase = Phrase::of(text);
    let (Some(first), Some(&best)) = (phrase.words.first(), phrase.readings.iter().max()) else {
        return Some(Severity::Error);
    };
    let content = || phrase.words.iter().filter(|word| word.is_content());
    let has_kind = content().any(|word| KINDS.has(word));
    let is_postponed = pattern!(r"^\W*((\w+ )?be|not\b.*\byet)\b").is_match(text);
    let is_open = text.trim().starts_with(['{', '<', '[']) || is_undecided(first.text);
    // "Open Library" is a name, and "Modern Web Framework" is none.
    let categories = content().filter(|word| is_category(word) || word.is_all_capitals()).count();
    let is_proper = match phrase.is_title() {
        true => categories < 2 && !phrase.is_indefinite(),
        false => {
            content().all(|word| !word.is_lower_case() && !is_category(word))
                && !phrase.readings.contains(&Reading::Description)
        }
    };
    // "App Store" and "Cache API" are names.
    let may_be_name = !phrase.is_indefinite()
        && phrase.words.len() > 1
        && first.is_capitalised()
        && !content().any(Word::is_lower_case);
    match best {
        Reading::Name => None,
        _ if is_open || is_postponed => Some(Severity::Error),
        // To do without is a choice too.
        _ if first.is("no none") => None,
        // "Our billing system" is a particular one.
        _ if first.class == Class::Determiner && !phrase.is_indefinite() => Some(Severity::Info),
        Reading::Category if (has_kind || first.class == Class::Pronoun) && !may_be_name => Some(Severity::Error),
        Reading::Category => Some(Severity::Warning),
        Reading::Description if has_kind => Some(Severity::Warning),
        Reading::Doubtful if is_proper || content().all(|word| word.span == first.span) => None,
        Reading::Description | Reading::Doubtful => Some(Severity::Info),
    }
}

/// What may be the names of products in a choice, each with the number that follows it.
pub(crate) fn names_in(text: &str) -> Vec<(&str, Option<&str>)> {
    let Phrase { words, readings } = Phrase::of(text);
    let (mut names, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let capitalised = words[at + 1..].iter().take_while(|word| word.is_content() && !word.is_lower_case());
        let last = if readings[at] >= Reading::Doubtful { at + capitalised.count() } else { at };
        if readings[at] >= Reading::Doubtful {
            let version = words.get(last + 1).filter(|next| next.class == Class::Number).map(|next| next.text);
            names.push((&text[Span::cover(words[at].span, words[last].span)], version));
        }
        at = last + 1;
    }
    names
}

#[cfg(test)]
mod tests {
    use kleene_lint::Severity::{self, Error, Info, Warning};

    use super::*;

    #[track_caller]
    fn check(expected: Option<Severity>, choices: &str) {
        let wrong: Vec<_> = choices.split('|').map(|it| (it, vagueness(it))).filter(|it| it.1 != expected).collect();
        assert_eq!(wrong, []);
    }

    #[test]
    fn a_placeholder_or_a_category_is_certainly_vague() {
        check(Some(Error), "TBD|to be decided|Not chosen yet|{name}|?|a relational database|An LLM provider");
        check(Some(Error), "Web framework|SQL database|a blazing fast queue|Message broker|Cloud storage|Database");
        check(Some(Error), "Third-party OAuth provider|An API gateway|open-source search engine|A Web Framework");
        check(Some(Error), "whichever SQL database the team prefers|Something that scales|Cloud-hosted message queue");
    }

    #[test]
    fn a_description_without_a_name_is_likely_vague() {
        check(Some(Warning), "Best-in-class observability platform|S3-compatible object store");
        check(
            Some(Warning),
            "Key-value store, pending evaluation|Distributed tracing backend|Authentication|Event Store",
        );
        check(Some(Info), "Scalable datastore");
    }

    #[test]
    fn a_name_may_start_with_digits() {
        check(None, "46elks|1Password|8x8 Voice|7digital");
    }

    #[test]
    fn a_capital_that_describes_is_no_name() {
        check(Some(Warning), "A major European cloud provider|a Quux queue|a modern SPA toolkit");
        check(Some(Info), "Cheap hosting in Europe|A Python task queue");
    }

    #[test]
    fn what_may_be_a_real_choice_is_no_error() {
        check(Some(Warning), "A single JSON file on disk|Cache API|Yet Another Queue");
        check(Some(Info), "Standard library|Not applicable");
    }

    #[test]
    fn a_first_word_that_may_be_a_name_leaves_it_unsure() {
        check(
            Some(Info),
            "Modern SPA framework|Lightweight ORM|Off-the-shelf OCR|Python web framework|Hanami framework",
        );
        check(Some(Info), "Robust Web Framework|In-house ledger|Our billing system|Fast and cheap blob thing");
    }

    #[test]
    fn a_name_is_concrete_even_if_it_is_unknown() {
        check(
            None,
            "Zorblatt 3|a PostgreSQL database|quuxdb|an nginx server|a systemd timer|Go|Cloud Run|Cloud SQL|Cloud Storage",
        );
        check(
            None,
            "Open Library|SQL Server|Hanami 2.2 web framework|Job queue on Huey|TinyBase store|OAuth|Amazon SES",
        );
        check(None, "Google Maps API|No framework|None|Custom|internal|pg-boss|Stripe payments|JavaScript|OAuth 2.0");
    }

    #[test]
    fn the_names_of_a_choice_are_its_words_that_describe_nothing() {
        let names = names_in("Kotlin 2.0 with Room (local database) + Open Library");
        assert_eq!(names, [("Kotlin", Some("2.0")), ("Room", None), ("local", None), ("Open Library", None)]);
    }
}
