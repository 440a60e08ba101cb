//! All access to the user's files.

mod disk;
mod history;
mod walk;
pub(crate) mod watch;
pub(crate) mod write;

pub(crate) use disk::{Disk, read_stream};
pub(crate) use history::history;
pub(crate) use walk::files_under;
