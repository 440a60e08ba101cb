//! The list of families, and what runs over all of them: diagnostics, baselines, the fix loop, navigation and completion.
//! This crate has no file access, no async code and no LSP types.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod baseline;
mod completion;
mod diagnostics;
mod families;
pub mod fix;
mod general;
pub mod ide;
pub mod navigation;
mod schema;
pub mod selectors;
mod silencing;
pub mod subject;
mod suppression;
pub mod testing;

pub use baseline::{baseline_problem, baseline_text};
pub use completion::completions;
pub use diagnostics::{diagnostics, is_ours, prepare};
pub use families::{checks, family_names};
pub use schema::schema;
