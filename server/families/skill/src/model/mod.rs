//! What is read from the files.

pub(crate) mod bundled;
pub(crate) mod content;
pub(crate) mod context;
pub(crate) mod fields;
pub(crate) mod links;
pub(crate) mod listing;
pub(crate) mod name;
pub(crate) mod origin;
pub(crate) mod outputs;
pub(crate) mod ownership;
pub(crate) mod peers;
pub(crate) mod place;
pub(crate) mod repeats;
pub(crate) mod resolve;
pub(crate) mod skill;
