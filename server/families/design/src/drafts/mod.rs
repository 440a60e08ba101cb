//! New entries for a set, written as their neighbours are. What only the author can say is left blank.

pub(crate) mod gate;
mod ids;
mod likeness;
pub(crate) mod scenario;
pub(crate) mod step;
