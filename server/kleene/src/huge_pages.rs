//! Whether the allocator gets its memory in pages of 2 MiB, where Linux offers them.
//!
//! They spare most page faults, but take more memory. A short run has too few faults to gain, and for a large
//! workspace or a server, memory matters more.

use std::ops::Range;

/// The numbers of files for which they pay.
const WORTHWHILE: Range<usize> = 500..5000;

pub(crate) fn refuse() {
    set_allowed(false);
}

pub(crate) fn allow_for(files: usize) {
    set_allowed(WORTHWHILE.contains(&files));
}

#[cfg(target_os = "linux")]
fn set_allowed(is_allowed: bool) {
    // Where this is not permitted, only speed and memory differ.
    _ = rustix::thread::disable_transparent_huge_pages(!is_allowed);
}

#[cfg(not(target_os = "linux"))]
fn set_allowed(_: bool) {}
