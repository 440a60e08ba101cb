//! From the criteria to a score.

pub(crate) mod rubrics;
pub(crate) mod scorecard;
pub(crate) mod verdict;
