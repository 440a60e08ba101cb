//! What is read from the files.

pub(crate) mod apis;
pub(crate) mod bindings;
pub(crate) mod calls;
pub(crate) mod citations;
pub(crate) mod disowned;
pub(crate) mod files;
pub(crate) mod known_calls;
pub(crate) mod library;
pub(crate) mod manifests;
pub(crate) mod outline;
pub(crate) mod own_code;
pub(crate) mod pack;
pub(crate) mod pairing;
pub(crate) mod placeholders;
pub(crate) mod plan;
pub(crate) mod risks;
pub(crate) mod role;
pub(crate) mod rollback;
pub(crate) mod shapes;
pub(crate) mod sources;
pub(crate) mod steps;
pub(crate) mod substance;
pub(crate) mod themes;
pub(crate) mod topic;
pub(crate) mod verdict;
