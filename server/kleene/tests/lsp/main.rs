//! The language server, tested through the real binary.

mod actions;
mod client;
mod components;
mod design;
mod diagnostics;
mod edits;
mod hover;
mod lifecycle;
mod long_proofs;
mod project;
mod quality;
mod settings;
mod skills;
mod states;
mod text;
mod uris;
mod watching;
