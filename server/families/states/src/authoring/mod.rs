//! Finding branches, and writing the first documents for them.

pub(crate) mod evidence;
pub(crate) mod init;
pub(crate) mod leads;
pub(crate) mod scan;
pub(crate) mod update;
