//! The language server, tested through the real binary.

mod actions;
mod busy;
mod capabilities;
mod churn;
mod client;
mod components;
mod conformance;
mod design;
mod diagnostics;
mod edits;
mod hover;
mod lifecycle;
mod long_proofs;
mod moves;
mod navigation;
mod progress;
mod project;
mod quality;
#[path = "../support/record.rs"]
mod record;
mod rename;
mod repair;
mod settings;
mod silencing;
mod skills;
mod soak;
mod states;
#[path = "../support/mod.rs"]
mod support;
mod text;
mod uris;
mod watched_paths;
mod watching;
