//! The sizes past which a file is refused instead of read.

pub const FILE_BYTES: usize = 8 << 20;
pub const NESTING: usize = 128;
pub const EXPANDED_BYTES: usize = 64 << 20;
pub const EXPANDED_NODES: usize = 2_000_000;
