//! What is read from the files.

pub(crate) mod binding;
pub(crate) mod branches;
pub(crate) mod citation;
pub(crate) mod condition;
pub(crate) mod contradiction;
pub(crate) mod document;
pub(crate) mod id;
pub(crate) mod manifest;
pub(crate) mod map;
pub(crate) mod membership;
pub(crate) mod prose;
pub(crate) mod record;
pub(crate) mod sheet;
pub(crate) mod transitions;
