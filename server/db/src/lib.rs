//! The lazy snapshot: what has been read and worked out, and what must be redone after a change.
//!
//! Everything is a [`Query`] of one path. An answer is computed on first use and remembered with
//! the queries that read it. A change forgets the answers that depend on it, and no others.
//! This crate knows no settings and no kind of file.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod database;
mod errand;
mod file_system;
mod inputs;
mod lending;
mod links;
mod memo;
mod memory_disk;
mod named;
mod parsing;
mod reading;
mod snapshot;
mod store;
#[cfg(test)]
mod tests;
mod trees;

pub use database::Database;
pub use file_system::{DirEntry, FileKind, FileSystem, LeavesOut, ReadError, Walked};
pub use inputs::{Overlay, Source, SourceError};
pub use links::follow_links;
pub use memory_disk::MemoryDisk;
pub use parsing::STACK_BYTES;
pub use snapshot::{Cancelled, Effort, Query, Snapshot};
