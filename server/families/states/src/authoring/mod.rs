//! Finding branches, and writing the first documents for them.

pub(crate) mod evidence;
mod importers;
pub(crate) mod init;
pub(crate) mod leads;
mod rarity;
pub(crate) mod scan;
pub(crate) mod update;
