//! The open-class words that the rules know.
//!
//! They only make a finding certain. A sentence of the same shape with other words is still found, as unsure, so a
//! missed fault is no reason to add one.

use std::sync::LazyLock;

use super::grammar::Lexicon;

/// Kinds of technology.
pub(crate) static KINDS: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::of(
        "database db store storage framework library provider platform service vendor tool engine system solution \
        server runtime language queue broker cache gateway processor host cloud model llm orm cms cdn api sdk backend \
        frontend index datastore bus stack",
    )
});

/// What narrows a kind down without naming a product.
pub(crate) static SORTS: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::of(
        "relational sql nosql document key value vector object web ui css mobile app managed third party \
        source message event job search payment auth authentication identity email sms analytics container \
        orchestration memory modern",
    )
});

/// Work on software, and what it produces.
pub(crate) static WORK: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::of(
        "code implementation development work test suite review pr pull commit branch build ci lint qa feature \
        scenario criteria coverage documentation docs",
    )
});

/// What work comes in, which a running product may have too.
pub(crate) static ITEMS: LazyLock<Lexicon> =
    LazyLock::new(|| Lexicon::of("request pipeline check task ticket step phase story change"));

/// Verbs for making software.
pub(crate) static MAKING: LazyLock<Lexicon> =
    LazyLock::new(|| Lexicon::of("finish complete done implement develop refactor code build built write written"));

/// What else is done to work, or said of it.
pub(crate) static PROGRESS: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::of(
        "pass green succeed work run test review approve sign verify merge deploy ship release ready close met \
        update add ensure make sure",
    )
});
