//! The score in the editor, at a document's title.

pub(crate) mod hover;
pub(crate) mod inlay_hint;
