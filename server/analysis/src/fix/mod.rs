//! The loop that applies fixes.

mod draft;
mod rounds;
#[cfg(test)]
mod tests;

pub use rounds::{Attempt, Fate, FixRun, Stall, fix_all};
