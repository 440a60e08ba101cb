//! Claims about every possible request. Work is bounded in steps, never in time, so that results repeat.

mod budget;
mod circuit;
pub(crate) mod diff;
pub(crate) mod gaps;
pub(crate) mod pairs;
pub(crate) mod reach;
pub(crate) mod survey;

pub(crate) use budget::{Budget, Exhausted};
