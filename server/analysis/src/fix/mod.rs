//! The loop that applies fixes.

mod draft;
mod rounds;
#[cfg(test)]
mod tests;

pub use rounds::{Attempt, Fate, Outcome, Stall, fix_all};
