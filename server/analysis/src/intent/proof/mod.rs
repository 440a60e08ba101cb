//! Claims about every possible request. Work is bounded in steps, never in time, so that results repeat.

mod budget;
mod circuit;
pub(super) mod diff;
pub(super) mod gaps;
pub(super) mod reach;

pub(super) use budget::{Budget, Exhausted};
