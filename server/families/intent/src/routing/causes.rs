//! Which words of a request set each flag.

use kleene_syntax::Span;
use kleene_syntax::words::{fold, leading_run};
use serde::Serialize;
use unicode_normalization::char::is_combining_mark;

use super::{KeywordId, Routing};
use crate::model::{FlagId, Token, Truth};

/// Why a flag is T or F.
#[derive(Serialize)]
pub(crate) struct Cause<'a> {
    #[serde(skip)]
    pub(crate) flag: FlagId,
    #[serde(skip)]
    pub(crate) truth: Truth,
    #[serde(flatten)]
    pub(crate) by: Sighting<'a>,
    /// A keyword of the flag's other list, which occurs too.
    pub(crate) overrides: Option<Sighting<'a>>,
}

/// A keyword that occurs in a request.
#[derive(Serialize)]
pub(crate) struct Sighting<'a> {
    /// As the flag writes it.
    pub(crate) keyword: &'a str,
    /// The longer word that holds it, as the request writes it. `None` if it stands by itself somewhere.
    pub(crate) within: Option<&'a str>,
}

impl Routing {
    /// One for each flag that is not U, in order.
    pub(crate) fn causes<'a>(&'a self, text: &'a str) -> Vec<Cause<'a>> {
        let (vocabulary, request) = (&self.router.vocabulary, Request::new(text));
        let found = vocabulary.find(text);
        let occurs = |keyword: KeywordId| found.binary_search(&keyword).is_ok();
        let plainest = |keywords: &'a [Token]| {
            let present = keywords.iter().filter(|keyword| vocabulary.id(&keyword.text).is_some_and(occurs));
            present
                .map(|keyword| Sighting { keyword: &keyword.text, within: request.word_around(&keyword.text) })
                .min_by_key(|sighting| sighting.within.is_some())
        };
        let cause = |(flag, truth): (FlagId, Truth)| {
            let written = &self.mapping.flags[flag];
            let (positive, negative) = (plainest(&written.keywords), plainest(&written.negative_keywords));
            let (by, overrides) = if truth == Truth::True { (positive, negative) } else { (negative, positive) };
            Some(Cause { flag, truth, by: by?, overrides })
        };
        self.router.state_of(&found).0.into_iter().filter_map(cause).collect()
    }
}

/// A request, folded piece by piece. Folding changes lengths, so only the edges of pieces correspond.
struct Request<'a> {
    text: &'a str,
    folded: String,
    /// Each edge of a word or of a character between words: its offset in `folded`, and in `text`.
    edges: Vec<(usize, usize)>,
}

impl<'a> Request<'a> {
    fn new(text: &'a str) -> Request<'a> {
        let is_in_word = |c: char| c.is_alphanumeric() || is_combining_mark(c);
        let (mut folded, mut edges, mut start) = (String::new(), vec![(0, 0)], 0);
        while let Some(first) = text[start..].chars().next() {
            let piece = Span::at(start, leading_run(&text[start..], is_in_word).len().max(first.len_utf8()));
            folded.push_str(&fold(&text[piece]));
            edges.push((folded.len(), piece.end()));
            start = piece.end();
        }
        Request { text, folded, edges }
    }

    /// The words around the first occurrence of a keyword, unless it stands by itself somewhere.
    fn word_around(&self, keyword: &str) -> Option<&'a str> {
        let mut first = None;
        for (start, found) in self.folded.match_indices(&fold(keyword)) {
            let end = start + found.len();
            let before = self.edges[self.edges.partition_point(|&(edge, _)| edge <= start) - 1];
            let after = self.edges[self.edges.partition_point(|&(edge, _)| edge < end)];
            if (before.0, after.0) == (start, end) {
                return None;
            }
            first.get_or_insert(&self.text[before.1..after.1]);
        }
        first
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_word_that_holds_a_keyword_is_given_as_it_was_typed() {
        for (request, keyword, word) in [
            ("get the LATEST, please", "test", Some("LATEST")),
            ("the latest test", "test", None),
            ("“Test”!", "test", None),
            ("unroll backups now", "roll back", Some("unroll backups")),
            ("run --helper", "--help", Some("--helper")),
            ("İİİİ ẞẞ latest", "test", Some("latest")),
            ("re\u{301}tester", "test", Some("re\u{301}tester")),
            ("bitte ABSCHLIESSEN", "schließen", Some("ABSCHLIESSEN")),
            ("İptal et", "iptal", None),
            ("ﬁx: rede\u{301}ployer", "déployer", Some("rede\u{301}ployer")),
            ("请部署它", "部署", Some("请部署它")),
            ("anything", "", None),
            ("", "", None),
        ] {
            assert_eq!(Request::new(request).word_around(keyword), word, "{keyword:?} in {request:?}");
        }
    }
}
