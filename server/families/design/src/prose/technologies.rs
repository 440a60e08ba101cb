//! Finding the names of technologies in prose.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use kleene_syntax::Span;
use kleene_syntax::quotations::is_quote;
use kleene_syntax::words::{leading_run, trailing_run, words};

use super::is_among;

pub(crate) static BUILT_IN: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(read(include_str!("technologies.txt"))));

#[derive(Clone, Default)]
pub(crate) struct Technology {
    pub(crate) name: String,
    /// Also an ordinary word.
    pub(crate) is_english: bool,
    /// It may be an ordinary word: nothing is known of it but its spelling.
    pub(crate) is_unvetted: bool,
    pub(crate) is_agentic: bool,
    /// A kind of thing, and no product.
    pub(crate) is_generic: bool,
}

pub(crate) struct Mention<'a> {
    pub(crate) span: Span,
    pub(crate) technology: &'a Technology,
    /// False if the word could well be meant otherwise.
    pub(crate) is_certain: bool,
}

pub(crate) struct Vocabulary {
    technologies: Vec<Technology>,
    matcher: Option<AhoCorasick>,
}

fn read(data: &str) -> Vec<Technology> {
    let (mut technologies, mut tags) = (Vec::new(), "");
    for line in data.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            tags = line;
            continue;
        }
        let [is_english, is_agentic, is_generic] = ["english", "agentic", "generic"].map(|tag| tags.contains(tag));
        technologies.extend(line.split(", ").map(|name| Technology {
            name: name.to_owned(),
            is_english,
            is_agentic,
            is_generic,
            is_unvetted: false,
        }));
    }
    technologies
}

impl Vocabulary {
    pub(crate) fn new(mut technologies: Vec<Technology>) -> Vocabulary {
        technologies.retain(|technology| technology.name.contains(char::is_alphabetic));
        let matcher = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(technologies.iter().map(|technology| &technology.name))
            .ok();
        Vocabulary { technologies, matcher }
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        self.whole_words(name).any(|(span, _)| span.len() == name.len())
    }

    /// Every name that stands as whole words, however it is meant. That is right for a value which is nothing but a name.
    pub(crate) fn whole_words<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Span, &'a Technology)> {
        let found = self.matcher.iter().flat_map(move |matcher| matcher.find_overlapping_iter(text));
        found.map(|found| (Span::from(found.range()), &self.technologies[found.pattern()])).filter(
            |&(span, technology)| {
                let (before, after) = (&text[..span.start()], &text[span.end()..]);
                let is_joined = before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
                    || after.starts_with(|c: char| c.is_alphabetic() || c == '_');
                let is_acronym = !technology.name.contains(char::is_lowercase);
                !is_joined && (!is_acronym || text[span] == technology.name)
            },
        )
    }

    /// The names in a text of ordinary sentences.
    pub(crate) fn mentions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Mention<'a>> {
        self.whole_words(text).filter_map(|(span, technology)| {
            Some(Mention { span, technology, is_certain: certainty(text, span, technology)? })
        })
    }
}

/// The words before and after the label of a control, as in "presses Go" and "the Next button".
const BEFORE_LABEL: &str = "click clicks clicking press presses pressing tap taps tapping hit hits";
const AFTER_LABEL: &str = "button buttons tab link menu key icon label";
/// The words before and after a name that show it to be a tool's.
const BEFORE_TOOL: &str = "using uses via";
const AFTER_TOOL: &str = "library package crate gem module framework";

/// Whether a word is surely the technology, or only likely. `None` if it reads as the ordinary word.
fn certainty(text: &str, span: Span, technology: &Technology) -> Option<bool> {
    if !technology.is_english && !technology.is_unvetted {
        return Some(true);
    }
    let before = text[..span.start()].trim_end_matches(|c| c == ' ' || c == '(' || is_quote(c));
    let (word, after) = (&text[span], &text[span.end()..]);
    let is_capitalised = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let number = after.trim_start_matches([' ', '-']).trim_start_matches('v');
    let digits = number.bytes().take_while(u8::is_ascii_digit).count();
    let is_dotted = number[digits..]
        .strip_prefix('.')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == 'x'));
    let starts_sentence = before.is_empty() || before.ends_with(['.', '!', '?', ':', '\n', '-', '—', '*']);
    // "Go 3 steps back" has no version.
    let has_version = digits > 0
        && (is_dotted
            || (is_capitalised
                && !(starts_sentence
                    && number[digits..].split_whitespace().next().is_some_and(|next| next.ends_with('s')))));
    // In "Guest Express Checkout" the capital is a title's.
    let next_is_capitalised = after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_uppercase));
    let is_title = || {
        words(text).take(20).filter(|word| word.len() > 3).all(|word| word.starts_with(char::is_uppercase))
            && words(text).filter(|word| word.len() > 3).nth(1).is_some()
    };
    let previous = trailing_run(before, char::is_alphanumeric);
    let next = leading_run(after.trim_start_matches(|c| c == ' ' || is_quote(c)), char::is_alphanumeric);
    // A name such as `csv2` or `TinyBase` is no English word in any case.
    let is_wordlike = technology.name.chars().skip(1).all(char::is_lowercase);
    if has_version {
        Some(true)
    } else if technology.is_unvetted && !is_wordlike {
        // But `real-time` is.
        Some(!technology.name.chars().all(|c| c.is_lowercase() || c == '-'))
    } else if is_among(previous, BEFORE_LABEL) || is_among(next, AFTER_LABEL) {
        None
    } else if is_capitalised && !starts_sentence {
        // With a library `time`, "sorted by Time" is likelier a column.
        (!is_title()).then_some(!next_is_capitalised && (!technology.is_unvetted || word == technology.name))
    } else {
        // Many libraries are named `requests` or `click`, so the word alone says nothing.
        let is_tool = is_among(previous, BEFORE_TOOL) || is_among(next, AFTER_TOOL);
        (technology.is_unvetted && (is_tool || (is_capitalised && word == technology.name))).then_some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentions(text: &str) -> Vec<(&str, bool)> {
        BUILT_IN.mentions(text).map(|mention| (&text[mention.span], mention.is_certain)).collect()
    }

    #[test]
    fn the_data_has_several_hundred_names_and_none_twice() {
        let mut names: Vec<String> =
            BUILT_IN.technologies.iter().map(|technology| technology.name.to_lowercase()).collect();
        names.sort();
        assert!(names.len() > 400);
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn english_words_need_a_version_or_a_capital_in_mid_sentence() {
        assert_eq!(
            mentions("It is written in Go, on react 18.2. Swift 6 too."),
            [("Go", true), ("react", true), ("Swift", true)]
        );
        assert_eq!(mentions("Go to the list. React to a post with a swift reply. Go 3 steps back. Press GO."), []);
        assert_eq!(mentions("Guest Express Checkout"), []);
        assert_eq!(mentions("She presses Go, or the \"React\" button."), []);
        assert_eq!(mentions("She presses ‘Go’, or the “React” button."), []);
        assert_eq!(mentions("A storybook for restful sleep keeps its core data in a zig-zag list."), []);
        assert_eq!(mentions("Offers an Express Checkout button"), [("Express", false)]);
    }

    #[test]
    fn names_are_whole_words() {
        assert_eq!(mentions("A redis-backed cache in C++ and GPT-4o"), [("redis", true), ("C++", true), ("GPT", true)]);
        assert_eq!(
            mentions("Redistribute the invite over an API with SSO, by IP address, or sign in with Google or GitHub."),
            []
        );
    }
}
