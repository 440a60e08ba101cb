//! The words of programming, as the grammars name their own nodes.

use std::sync::LazyLock;

use kleene_syntax::source_code::Language;
use rustc_hash::FxHashSet;

/// For each grammar, names such as `return`, `null` and `function_declaration`.
static KINDS: LazyLock<Vec<FxHashSet<&'static str>>> = LazyLock::new(|| {
    let languages = [Language::TypeScript, Language::Python, Language::Go, Language::Rust];
    let kinds = |language: Language| {
        let grammar = language.grammar();
        let visible = (0..grammar.node_kind_count() as u16).filter(|&id| grammar.node_kind_is_visible(id));
        visible.filter_map(|id| grammar.node_kind_for_id(id)).collect()
    };
    languages.into_iter().map(kinds).collect()
});

/// Whether a word in lower case is a keyword, a literal or a construct of some language.
pub(crate) fn is_keyword(word: &str) -> bool {
    KINDS.iter().any(|kinds| kinds.contains(word))
}

/// Those, and the words that several grammars make their longer names of. Some come more than once.
pub(crate) fn terms() -> Vec<&'static str> {
    let words: Vec<FxHashSet<&str>> =
        KINDS.iter().map(|kinds| kinds.iter().flat_map(|it| it.split('_')).collect()).collect();
    let is_shared = |word: &str| words.iter().filter(|own| own.contains(word)).count() > 1;
    words.iter().flatten().copied().filter(|word| is_keyword(word) || is_shared(word)).collect()
}
