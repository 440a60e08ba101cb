//! What a family is made of: checks, findings, fixes, names, pages and reports, and the harness that tests them.
//! This crate knows no family.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

pub mod arguments;
pub mod bare_variable;
mod check;
pub mod checks;
pub mod complaint;
pub mod completer;
mod declaration;
mod diagnostic;
pub mod digest;
pub mod false_argument;
mod family;
pub mod finding;
pub mod fix;
pub mod fork_agent;
pub mod front_matter;
pub mod graph;
pub mod home_path;
mod host_page;
pub mod hosts;
pub mod ide;
pub mod mentions;
pub mod model_name;
pub mod names;
pub mod page;
pub mod record;
pub mod report;
pub mod sample_command;
pub mod sifting;
pub mod stray_key;
pub mod testing;
pub mod unit;
pub mod unrun_command;

pub use check::{Check, Group, Severity};
pub use declaration::{Declaration, Input};
pub use diagnostic::{Diagnose, Diagnostic, FileDiagnostics, Place};
pub use family::{Family, Format};
pub use finding::Finding;
pub use unit::{Sink, Unit};
