//! All access to the user's files.

mod disk;
pub(crate) mod history;
mod listed;
mod pinned;
mod walk;
pub(crate) mod watch;
pub(crate) mod write;

pub(crate) use disk::{Disk, read_stream};
pub(crate) use listed::ListedDisk;
pub(crate) use pinned::PinnedDisk;
pub(crate) use walk::files_under;
