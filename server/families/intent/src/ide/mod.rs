//! What an editor shows and offers: hovers, names and completion.

pub(crate) mod completion;
pub(crate) mod hover;
pub(crate) mod misses;
pub(crate) mod navigation;
