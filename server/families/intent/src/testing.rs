//! The test harness, with this family alone.

kleene_lint::harness!(crate::Intent);
