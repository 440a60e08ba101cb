//! The checks of Kleene. This crate has no file access, no async code and no LSP types.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

#[macro_use]
mod pattern;
#[macro_use]
mod check;

mod baseline;
pub mod completion;
pub mod component;
mod db;
mod design;
mod diagnostics;
mod digest;
mod directives;
mod family;
mod finding;
pub mod fix;
pub mod ide;
pub mod intent;
mod link;
pub mod navigation;
pub mod page;
mod parse;
pub mod paths;
mod plugin;
pub mod quality;
pub mod report;
pub mod settings;
pub mod skill;
mod source_code;
pub mod states;
mod syntax;
pub mod testing;
pub mod wording;
mod words;

pub use check::{Check, Severity};
pub use db::{Cancelled, Database, DirEntry, Effort, FileKind, FileSystem, ReadError, Snapshot, Source};
pub use diagnostics::{Diagnostic, FileDiagnostics, Place};
pub use family::{checks, family_names};
