//! What a document is for.

use kleene_project::settings::Rubric;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Pack,
    Plan,
}

impl Role {
    pub(crate) fn scored_by(rubric: Rubric) -> Role {
        if rubric == Rubric::Plan { Role::Plan } else { Role::Pack }
    }
}
