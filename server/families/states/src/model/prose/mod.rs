//! What a document's own words amount to. Each reader goes by the role of a word in its sentence, and may be unsure.

pub(crate) mod basis;
pub(crate) mod behaviour;
pub(crate) mod english;
pub(crate) mod hedge;
pub(crate) mod reason;
pub(crate) mod references;

use kleene_syntax::Span;
use kleene_syntax::wording::quoted;

use super::sheet::Sheet;

/// Whether a document has something that it owes. The better verdict is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    /// Nothing of the kind is there.
    Unmet,
    /// These words may be it.
    Unsure(Span),
    Met,
}

/// A passage for a message. It loses its backticks, since a baseline tells findings apart by the names between those.
pub(crate) fn quotation(sheet: &Sheet, passage: Span) -> String {
    quoted(sheet.words(passage).replace('`', ""))
}
