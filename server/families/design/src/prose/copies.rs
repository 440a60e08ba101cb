//! Finding runs of words that were copied from a scenario or a behaviour.

use std::hash::{BuildHasher, Hash, Hasher};

use kleene_syntax::Span;
use kleene_syntax::quotations::{Quotes, quotations};
use kleene_syntax::words::{word_spans, words};
use kleene_syntax::yaml::Node;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::Id;
use crate::model::set::Set;

/// Copies are found by runs of this many words, so no shorter text counts as one.
const RUN: usize = 6;
/// A part of a text must be this long to be a likely copy, and this long to be a certain one.
const LIKELY_WORDS: usize = 10;
const CERTAIN_WORDS: usize = 14;
/// The most texts with one run in common that are each compared.
const MOST_CANDIDATES: usize = 8;

struct Original<'a> {
    owner: Id<'a>,
    is_behavior: bool,
    node: Node<'a>,
    words: Vec<u64>,
    /// For each word. What a scenario quotes, such as a message, is the product's text, which implementers must know.
    is_cited: Vec<bool>,
}

pub(crate) struct Originals<'a> {
    texts: Vec<Original<'a>>,
    /// From a run to where it is: a text, and a word in that.
    runs: FxHashMap<u64, Vec<(usize, usize)>>,
}

pub(crate) struct CopiedText<'a> {
    pub(crate) part: Span,
    /// "scenario `S1`".
    pub(crate) owner: String,
    pub(crate) original: Node<'a>,
    pub(crate) is_certain: bool,
}

fn hash(word: &str) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    word.chars().flat_map(char::to_lowercase).for_each(|c| c.hash(&mut hasher));
    hasher.finish()
}

impl<'a> Originals<'a> {
    pub(crate) fn new(set: &Set<'a>) -> Originals<'a> {
        let scenarios = set
            .scenarios
            .iter()
            .flat_map(|scenarios| &scenarios.all)
            .map(|scenario| (scenario.id, scenario.node, false));
        let behaviors = set
            .features
            .iter()
            .flat_map(|features| &features.all)
            .flat_map(|feature| &feature.behaviors)
            .map(|&(id, node)| (id, node, true));
        let mut originals = Originals { texts: Vec::new(), runs: FxHashMap::default() };
        for (owner, map, is_behavior) in behaviors.chain(scenarios) {
            for (node, text) in
                map.leaves().filter_map(|leaf| Some((leaf, leaf.text().filter(|text| text.contains(' '))?)))
            {
                let words: Vec<u64> = words(text).map(hash).collect();
                let is_cited = cited(text);
                for (at, run) in
                    words.windows(RUN).enumerate().filter(|&(at, _)| is_cited[at..at + RUN].contains(&false))
                {
                    let places = originals.runs.entry(FxBuildHasher.hash_one(run)).or_default();
                    places.extend((places.len() < MOST_CANDIDATES).then_some((originals.texts.len(), at)));
                }
                originals.texts.push(Original { owner, is_behavior, node, words, is_cited });
            }
        }
        originals
    }

    /// The first copy in a text. A behaviour's words are a certain fault only where `forbids_behaviors`.
    pub(crate) fn copy_in(&self, text: &str, forbids_behaviors: bool) -> Option<CopiedText<'a>> {
        let spans: Vec<Span> = word_spans(text).collect();
        let own: Vec<u64> = spans.iter().map(|&word| hash(&text[word])).collect();
        own.windows(RUN).enumerate().find_map(|(start, run)| {
            let copies = self.runs.get(&FxBuildHasher.hash_one(run))?.iter().filter_map(|&(index, at)| {
                let original = &self.texts[index];
                let len =
                    own[start..].iter().zip(&original.words[at..]).take_while(|(ours, theirs)| ours == theirs).count();
                let uncited = original.is_cited[at..at + len].iter().filter(|&&is_cited| !is_cited).count();
                let is_whole = len == original.words.len() && uncited >= RUN;
                let is_plain = is_whole || uncited >= CERTAIN_WORDS;
                let is_forbidden = !original.is_behavior || forbids_behaviors;
                // A short title can turn up inside another sentence by chance.
                let may_be_chance = len < LIKELY_WORDS && len < own.len();
                let is_certain = is_plain && is_forbidden && !may_be_chance;
                (is_plain || (uncited >= LIKELY_WORDS && is_forbidden)).then_some((
                    len,
                    is_forbidden,
                    is_certain,
                    original,
                ))
            });
            // Words that a scenario itself took from a behaviour give away nothing of the scenario.
            let (len, _, is_certain, original) =
                copies.max_by_key(|&(len, is_forbidden, is_certain, _)| (len, !is_forbidden, is_certain))?;
            let owner =
                format!("{} {}", if original.is_behavior { "behaviour" } else { "scenario" }, original.owner.label());
            Some(CopiedText {
                part: spans[start].cover(spans[start + len - 1]),
                owner,
                original: original.node,
                is_certain,
            })
        })
    }
}

/// For each word of a text, whether it is in a quotation.
fn cited(text: &str) -> Vec<bool> {
    let quotations = quotations(text, &Quotes::ALL);
    let is_cited = |word: Span| {
        let next = quotations.partition_point(|quotation| quotation.end() < word.end());
        quotations.get(next).is_some_and(|quotation| quotation.contains(word))
    };
    word_spans(text).map(is_cited).collect()
}
