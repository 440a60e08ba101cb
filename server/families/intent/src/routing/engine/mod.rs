//! Inferring the engine from what a plugin says of its rules.

mod commands;
mod passages;
mod sense;

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::yaml::Document;
use kleene_syntax::{Span, pattern};

use self::commands::commands_using;
use self::passages::{Passage, in_markdown, in_yaml};
use self::sense::{Sense, may_claim_first_match, quotation, sense};
use crate::model::Mapping;
use crate::model::workflow::workflow_beside;

/// A sentence which says that the first rule to match wins.
#[derive(Clone, PartialEq)]
pub(crate) struct Sign {
    pub(crate) path: PathBuf,
    pub(crate) span: Span,
    pub(crate) quotation: String,
}

/// What some files say for and against `first-match`.
#[derive(Clone, Default, PartialEq)]
struct Signs {
    first: Option<Sign>,
    is_countered: bool,
}

impl Signs {
    fn in_passages(path: &Path, text: &str, passages: &[Passage]) -> Signs {
        let mut signs = Signs::default();
        for passage in passages {
            match sense(text, passage) {
                Some(Sense::FirstMatch) if signs.first.is_none() => {
                    let span = passage.sentence;
                    signs.first = Some(Sign { path: path.to_owned(), span, quotation: quotation(&text[span]) });
                }
                Some(Sense::Ranked) => signs.is_countered = true,
                _ => {}
            }
        }
        signs
    }

    fn and(self, other: Signs) -> Signs {
        Signs { first: self.first.or(other.first), is_countered: self.is_countered || other.is_countered }
    }
}

/// What the files around a mapping say. It does not read the mapping, so an edit there leaves it alone.
#[derive(Default, PartialEq)]
pub(crate) struct Surroundings {
    signs: Signs,
    /// Whether any command or workflow uses the mapping.
    pub(crate) is_used: bool,
}

impl Query for Surroundings {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, mapping: &Path) -> Surroundings {
        let commands = commands_using(snapshot, mapping);
        let of_command = |path: &PathBuf| {
            let (text, body) = (snapshot.text(path)?, snapshot.markdown(path)?);
            Some(Signs::in_passages(path, &text, &in_markdown(&text, &body)))
        };
        let of_workflow = |path: PathBuf| {
            let document = snapshot.yaml(&path)?;
            let said = Signs::in_passages(&path, document.text(), &in_yaml(&document, |_| false));
            Some(said.and(Signs { first: None, is_countered: ranks(&document) }))
        };
        let workflow = workflow_beside(snapshot, mapping);
        let is_used = !commands.is_empty() || workflow.is_some();
        let all = commands.iter().filter_map(of_command).chain(workflow.and_then(of_workflow));
        Surroundings { signs: all.fold(Signs::default(), Signs::and), is_used }
    }
}

/// Whether a workflow runs the ranking step, or reads what only that step yields.
fn ranks(workflow: &Document) -> bool {
    let step = pattern!(r"match_3vl_rules|clear_winner|top_candidates|intent-detection");
    let mut steps = workflow.root().keyed_leaves().filter(|(key, _)| *key != "description");
    steps.any(|(_, value)| value.text().is_some_and(|text| step.is_match(text)))
}

impl Surroundings {
    /// The sign that a mapping is read by `first-match`, if nothing speaks against it.
    pub(crate) fn sign_for(&self, mapping: &Mapping) -> Option<Sign> {
        let text = mapping.document.text();
        if self.signs.is_countered || (self.signs.first.is_none() && !may_claim_first_match(text)) {
            return None;
        }
        let other_parts: Vec<Span> = (mapping.root().entries())
            .filter(|entry| entry.value.is_mapping())
            .map(|entry| entry.span().cover(text.line_at(entry.span().end())))
            .collect();
        let is_about_rules = |comment: Span| !other_parts.iter().any(|part| part.meets(comment));
        let own = Signs::in_passages(&mapping.path, text, &in_yaml(&mapping.document, is_about_rules));
        let all = self.signs.clone().and(own);
        all.first.filter(|_| !all.is_countered)
    }
}
