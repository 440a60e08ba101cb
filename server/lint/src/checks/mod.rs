//! The two findings that the work of any family can end in.

pub mod internal_error;
pub mod limit;
