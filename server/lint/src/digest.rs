//! A short hash for files that users keep. It must never change.

use std::hash::Hasher;

/// How much of each text is taken in, which bounds the work on a text that holds others.
const DIGESTED_BYTES: usize = 4096;

/// FNV-1a of some texts without their white space.
pub fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> u32 {
    let mut hasher = fnv::FnvHasher::default();
    for text in texts {
        let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).take(DIGESTED_BYTES);
        bytes.chain([b'\n']).for_each(|byte| hasher.write_u8(byte));
    }
    let hash = hasher.finish();
    (hash ^ (hash >> 32)) as u32
}
