//! What an editor shows and offers: hovers, names and completion.

pub(crate) mod completion;
pub(crate) mod hover;
pub(crate) mod navigation;
pub(crate) mod toml_hover;
