//! A set of keywords, and which of them occur in a text.
//!
//! All that routing sees of a text is this set. A set can be produced by some text exactly when it
//! holds every keyword that lies inside one of its members: join the members with a separator that
//! is in no keyword. That is what makes proofs about *all* texts possible.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use kleene_syntax::words::fold;
use rustc_hash::FxHashMap;

pub(crate) type KeywordId = usize;

pub(crate) struct Vocabulary {
    /// Each keyword folded, and as it was first written.
    words: Vec<(String, String)>,
    ids: FxHashMap<String, KeywordId>,
    matcher: AhoCorasick,
    inside: Vec<OnceLock<Vec<KeywordId>>>,
}

impl Vocabulary {
    pub(crate) fn new<'a>(keywords: impl IntoIterator<Item = &'a str>) -> Vocabulary {
        let (mut words, mut ids) = (Vec::new(), FxHashMap::default());
        for written in keywords {
            ids.entry(fold(written)).or_insert_with_key(|folded| {
                words.push((folded.clone(), written.to_owned()));
                words.len() - 1
            });
        }
        // The kind that is quickest to build: it is rebuilt on every keystroke, and texts are short.
        let matcher = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .prefilter(false)
            .dense_depth(1)
            .build(words.iter().map(|(folded, _)| folded))
            .expect("the keywords of a file within the limits fit an automaton");
        Vocabulary { inside: vec![OnceLock::new(); words.len()], words, ids, matcher }
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn id(&self, keyword: &str) -> Option<KeywordId> {
        self.ids.get(&fold(keyword)).copied()
    }

    pub(crate) fn written(&self, keyword: KeywordId) -> &str {
        &self.words[keyword].1
    }

    pub(crate) fn folded(&self, keyword: KeywordId) -> &str {
        &self.words[keyword].0
    }

    /// The keywords that occur in a text, in order of id.
    pub(crate) fn find(&self, text: &str) -> Vec<KeywordId> {
        let folded = fold(text);
        sorted(self.matcher.find_overlapping_iter(&folded).map(|found| found.pattern().as_usize()))
    }

    /// The keywords that occur wherever this one does, itself included.
    pub(crate) fn inside(&self, keyword: KeywordId) -> &[KeywordId] {
        self.inside[keyword].get_or_init(|| self.find(&self.words[keyword].0))
    }

    /// The keywords of a text that is made of just these. An empty keyword is in every text.
    pub(crate) fn closure(&self, keywords: &[KeywordId]) -> Vec<KeywordId> {
        sorted(keywords.iter().flat_map(|&keyword| self.inside(keyword)).chain(self.ids.get("")).copied())
    }

    /// A text in which exactly these keywords and those inside them occur.
    pub(crate) fn text_of(&self, keywords: &[KeywordId]) -> String {
        let expected = self.closure(keywords);
        let fits = |text: &String| self.find(text) == expected;
        if keywords.is_empty() {
            return ["zzz", "qqq", "xxx", "000"].map(str::to_owned).into_iter().find(fits).unwrap_or_default();
        }
        let written: Vec<&str> = keywords.iter().map(|&keyword| self.written(keyword)).collect();
        // A space can complete a longer keyword by accident.
        [" ", ", ", "; ", "/", "+"].into_iter().map(|separator| written.join(separator)).find(fits).unwrap_or_else(
            || {
                let is_unused = |separator: &char| {
                    !separator.is_alphabetic() && self.words.iter().all(|(folded, _)| !folded.contains(*separator))
                };
                let separator = ('|'..='~').chain('\u{2190}'..).find(is_unused).unwrap_or('\0');
                keywords
                    .iter()
                    .map(|&keyword| self.words[keyword].0.as_str())
                    .collect::<Vec<_>>()
                    .join(&separator.to_string())
            },
        )
    }

    /// A short text that `shows` accepts, made of some of `keywords`, which it must accept as a whole.
    pub(crate) fn shortest_text(&self, mut keywords: Vec<KeywordId>, shows: impl Fn(&[KeywordId]) -> bool) -> String {
        keywords.sort_by_key(|&keyword| self.words[keyword].0.len());
        loop {
            let before = keywords.len();
            for index in (0..keywords.len()).rev() {
                let removed = keywords.remove(index);
                if !shows(&self.closure(&keywords)) {
                    keywords.insert(index, removed);
                }
            }
            if keywords.len() == before {
                break;
            }
        }
        keywords.sort_unstable();
        self.text_of(&keywords)
    }
}

fn sorted(keywords: impl Iterator<Item = KeywordId>) -> Vec<KeywordId> {
    let mut keywords: Vec<KeywordId> = keywords.collect();
    keywords.sort_unstable();
    keywords.dedup();
    keywords
}
