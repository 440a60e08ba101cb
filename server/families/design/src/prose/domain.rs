//! The words of the product's own domain, as its features use them.
//!
//! In a hotel "Room" is no library, and at a help desk "the ticket is closed" is an outcome.

use kleene_syntax::english::stem;
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashSet;

use super::grammar::{Class, Word, agent, parse};
use super::lexicon::{KINDS, SORTS};
use super::roles::{Role, role};
use super::{Trail, for_each_text};

/// Each word is kept as its stem.
#[derive(Default)]
pub(crate) struct Domain {
    used: FxHashSet<String>,
    ordinary: FxHashSet<String>,
    actors: FxHashSet<String>,
}

/// Whether a text of the features file says what the product does. `blast_radius` is about what is there already.
pub(crate) fn describes_product(trail: &Trail<'_>) -> bool {
    trail.keys().next().is_some_and(|section| ["identity", "invariants", "scope", "features"].contains(&section))
        && trail.keys().all(|key| !["blast_radius", "id", "depends_on"].contains(&key))
}

impl Domain {
    pub(crate) fn of(features: Node<'_>) -> Domain {
        let mut domain = Domain::default();
        // The product's own name is no technology.
        domain.ordinary.extend(features.get("slug").and_then(Node::text).map(|slug| stem(&slug.replace('-', ""))));
        let mut seen = FxHashSet::default();
        for_each_text(features, &mut |trail, _, text| {
            if describes_product(trail) && seen.insert(text) {
                domain.learn(&parse(text));
            }
        });
        domain
    }

    fn learn(&mut self, words: &[Word<'_>]) {
        for (at, word) in words.iter().enumerate().filter(|(_, word)| word.is_content()) {
            // A name takes no article, unless it describes the noun after it.
            let is_counted = at > 0
                && words[at - 1].class == Class::Determiner
                && words.get(at + 1).is_none_or(|next| !next.is_content() && next.class != Class::Number);
            if is_counted || (word.is_lower_case() && role(words, at..at + 1) == Role::Other) {
                self.ordinary.insert(word.stem().to_owned());
            }
            self.used.insert(word.stem().to_owned());
        }
        let agents = words.split(Word::is_boundary).filter_map(agent);
        self.actors
            .extend(agents.filter(|noun| !KINDS.has(noun) && !SORTS.has(noun)).map(|noun| noun.stem().to_owned()));
    }

    /// Without features, no word is known to be foreign to the product.
    pub(crate) fn is_unknown(&self) -> bool {
        self.used.is_empty()
    }

    pub(crate) fn uses(&self, word: &Word<'_>) -> bool {
        self.uses_stem(word.stem())
    }

    pub(crate) fn uses_stem(&self, stem: &str) -> bool {
        self.used.contains(stem)
    }

    /// Whether it is used as a common word, and not as a name.
    pub(crate) fn is_ordinary(&self, word: &Word<'_>) -> bool {
        self.ordinary.contains(word.stem())
    }

    pub(crate) fn is_actor(&self, word: &Word<'_>) -> bool {
        word.stem() == "user" || self.actors.contains(word.stem())
    }
}
