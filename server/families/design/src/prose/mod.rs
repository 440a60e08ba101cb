//! Reading the English in a set, and walking the text of a file.

mod behavior;
pub(crate) mod business;
pub(crate) mod copies;
pub(crate) mod domain;
mod grammar;
mod implementation;
pub(crate) mod leaks;
mod lexicon;
pub(crate) mod mentions;
pub(crate) mod outcomes;
mod roles;
pub(crate) mod technologies;
mod usage;
pub(crate) mod vagueness;

use std::ops::Range;

use kleene_syntax::Span;
use kleene_syntax::yaml::Node;

/// The way from the top of a file to a value.
#[derive(Default)]
pub(crate) struct Trail<'a>(Vec<TrailPart<'a>>);

enum TrailPart<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Trail<'a> {
    /// The keys on the way, outermost first.
    pub(crate) fn keys(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.iter().filter_map(|part| match *part {
            TrailPart::Key(key) => Some(key),
            TrailPart::Index(_) => None,
        })
    }

    /// `features[0].description`.
    pub(crate) fn field(&self) -> String {
        let part = |part: &TrailPart<'_>| match part {
            TrailPart::Key(key) => format!(".{key}"),
            TrailPart::Index(index) => format!("[{index}]"),
        };
        self.0.iter().map(part).collect::<String>().trim_start_matches('.').to_owned()
    }
}

/// Calls `visit` with each text that is written at or below `node`. An alias repeats one, so it is passed over.
pub(crate) fn for_each_text<'a>(node: Node<'a>, visit: &mut impl FnMut(&Trail<'a>, Node<'a>, &'a str)) {
    walk(node, &mut Trail::default(), visit);
}

fn walk<'a>(node: Node<'a>, trail: &mut Trail<'a>, visit: &mut impl FnMut(&Trail<'a>, Node<'a>, &'a str)) {
    if node.is_alias() {
        return;
    }
    node.filled_text().inspect(|text| visit(trail, node, text));
    let items = node.items().enumerate().map(|(index, item)| (TrailPart::Index(index), item));
    let entries = node.entries().filter(|entry| !entry.merged).map(|entry| (TrailPart::Key(entry.name()), entry.value));
    for (part, child) in items.chain(entries) {
        trail.0.push(part);
        walk(child, trail, visit);
        trail.0.pop();
    }
}

/// Whether a word, in any letter case, is in a list that has spaces between its words.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// The words that a part of their text touches.
fn covered(words: &[grammar::Word<'_>], part: Span) -> Range<usize> {
    let start = words.partition_point(|word| word.span.end() <= part.start());
    // The dot of `.NET` is punctuation to the parser.
    let start = start + usize::from(words.get(start).is_some_and(grammar::Word::is_boundary));
    start..words.partition_point(|word| word.span.start() < part.end()).max(start)
}
