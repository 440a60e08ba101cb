//! Text, spans, YAML, JSON, TOML and Markdown trees, front matter and edits. This crate knows no checks.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

pub mod edit;
pub mod encoding;
pub mod english;
pub mod front_matter;
pub mod json;
pub mod labelled;
pub mod limits;
mod lines;
pub mod link;
pub mod markdown;
pub mod pattern;
pub mod quotations;
pub mod sentences;
pub mod source_code;
mod span;
pub mod toml;
pub mod unicode_form;
pub mod wording;
pub mod words;
pub mod yaml;

pub use edit::TextEdit;
pub use lines::{ColumnUnit, Position, Text};
pub use span::Span;
