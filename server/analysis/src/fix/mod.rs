//! The loop that applies fixes.

mod aliases;
mod draft;
mod forecast;
mod rounds;
#[cfg(test)]
mod tests;

pub use forecast::forecast;
pub use rounds::{Attempt, Fate, FixRun, Stall, fix_all};
