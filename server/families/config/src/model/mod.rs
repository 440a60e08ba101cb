//! What is read from the files.

pub(crate) mod file;
pub(crate) mod hooks;
pub(crate) mod memory;
pub(crate) mod question;
pub(crate) mod rules;
pub(crate) mod script;
