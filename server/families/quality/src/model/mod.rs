//! What is read from the files.

pub(crate) mod apis;
pub(crate) mod bindings;
pub(crate) mod calls;
pub(crate) mod disowned;
pub(crate) mod known_calls;
pub(crate) mod library;
pub(crate) mod outline;
pub(crate) mod pack;
pub(crate) mod pairing;
pub(crate) mod plan;
pub(crate) mod role;
pub(crate) mod sources;
pub(crate) mod words;
