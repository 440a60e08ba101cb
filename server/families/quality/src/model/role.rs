//! What a document is for.

use kleene_project::settings::Rubric;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentRole {
    Pack,
    Plan,
}

impl DocumentRole {
    pub(crate) fn scored_by(rubric: Rubric) -> DocumentRole {
        if rubric == Rubric::Plan { DocumentRole::Plan } else { DocumentRole::Pack }
    }
}
