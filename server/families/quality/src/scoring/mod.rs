//! From the criteria to a score.

pub(crate) mod assessment;
pub(crate) mod criterion;
pub(crate) mod findings;
pub(crate) mod scorecard;
