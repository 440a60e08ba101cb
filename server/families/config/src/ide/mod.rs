//! What an editor shows besides findings.

pub(crate) mod completion;
pub(crate) mod hover;
