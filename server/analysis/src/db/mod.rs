//! The lazy snapshot: what has been read and worked out, and what must be redone after a change.
//!
//! Everything is a [`Query`] of one path. An answer is computed on first use and remembered with
//! the queries that read it. A change forgets the answers that depend on it, and no others.

mod database;
mod file_system;
mod inputs;
mod snapshot;
mod store;
#[cfg(test)]
mod tests;

pub use database::Database;
pub use file_system::{DirEntry, FileKind, FileSystem, ReadError};
pub use inputs::Source;
pub(crate) use inputs::{Overlay, SourceError};
pub(crate) use snapshot::Query;
pub use snapshot::{Cancelled, Effort, Snapshot};
