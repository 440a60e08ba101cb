//! Research packs and implementation plans, scored on their structure.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod model;
mod report;
mod scoring;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::fix::Fix;
use kleene_lint::ide::{Hover, InlayHint};
use kleene_lint::names::PathUse;
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Family, Format, Sink, Unit};
use kleene_project::settings::{Config, Rubric, Settings};
use kleene_syntax::TextEdit;

use crate::model::pairing;
use crate::scoring::rubrics;
use crate::scoring::scorecard::{Row, Scorecard};

const UNREADABLE: &str = "the document or its pack cannot be read as text; `kleene check` says why";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Pack,
    Plan,
}

impl Role {
    fn scored_by(rubric: Rubric) -> Role {
        if rubric == Rubric::Plan { Role::Plan } else { Role::Pack }
    }
}

/// The score that passes.
fn threshold(rubric: Rubric) -> f64 {
    match rubric {
        Rubric::Api => 80.0,
        Rubric::Philosophy | Rubric::Pattern => 70.0,
        Rubric::Plan => 85.0,
    }
}

/// Scores any file in a role. The report has passed if the gate opens.
pub fn gate(snapshot: &Snapshot, path: &Path, role: Role, pack: Option<&Path>) -> Result<Report, String> {
    let card = Scorecard::new(snapshot, path, role, pack).ok_or(UNREADABLE)?;
    Ok(Report { passed: card.passes_gate(), ..report::report(&card, Config::of(snapshot).base()) })
}

/// Whether a file is recognised in a role.
pub fn is_in_role(snapshot: &Snapshot, path: &Path, role: Role) -> bool {
    pairing::role(snapshot, path) == Some(role)
}

/// The agent that takes a document in this role as its input, by the settings for a folder.
pub fn agent_for(snapshot: &Snapshot, folder: &Path, role: Role) -> String {
    let options = &Settings::of_folder(snapshot, folder).options;
    let (named, usual) = match role {
        Role::Pack => (&options.planner_agent, "implementation-planner"),
        Role::Plan => (&options.implementer_agent, "code-implementer"),
    };
    named.as_deref().unwrap_or(usual).to_owned()
}

struct Scored(Option<(Scorecard, Arc<Unit>)>);

impl Query for Scored {
    fn compute(snapshot: &Snapshot, path: &Path) -> Scored {
        let card = pairing::role(snapshot, path).and_then(|role| Scorecard::new(snapshot, path, role, None));
        Scored(card.map(|card| {
            let mut unit = Unit::new(vec![path.to_owned()]);
            for row in &card.rows {
                unit.run_one(snapshot, path, row.criterion.check, &|sink| report_defects(&card, row, sink));
            }
            (card, Arc::new(unit))
        }))
    }
}

fn report_defects(card: &Scorecard, row: &Row, sink: &mut Sink<'_>) {
    for defect in &row.verdict.defects {
        let finding = sink.report(defect.span, defect.message()).severity(defect.severity);
        if let Some((path, span, label)) = &defect.related {
            finding.related_in(path, *span, label);
        }
        if let Some((heading, body)) = defect.skeleton {
            let (path, text) = (card.path.clone(), card.text.clone());
            finding.fixes(move |_| {
                let end = if text.ends_with(['\n', '\r']) { "" } else { "\n" };
                let section = format!("{end}\n## {heading}\n\n{body}\n").replace('\n', text.newline());
                [Fix::new(format!("Add a \"{heading}\" section to fill in"))
                    .edit(&path, [TextEdit::insert(text.len(), section)])]
            });
        }
    }
}

/// Asks about a file's scorecard. Only Markdown files are worth a query.
fn with_card<T>(snapshot: &Snapshot, path: &Path, ask: impl FnOnce(&Scorecard, &Arc<Unit>) -> T) -> Option<T> {
    pairing::role(snapshot, path)?;
    snapshot.get::<Scored>(path).0.as_ref().map(|(card, unit)| ask(card, unit))
}

#[derive(Default)]
pub struct Quality;

impl Family for Quality {
    fn name(&self) -> &'static str {
        "quality"
    }

    fn checks(&self) -> Vec<&'static Check> {
        rubrics::checks()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        pairing::role(snapshot, path).map(|_| Format::Markdown)
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        with_card(snapshot, path, |_, unit| unit.clone()).into_iter().collect()
    }

    fn paths(&self, snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
        pairing::paths(snapshot, path)
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        with_card(snapshot, path, |card, _| {
            card.title.touches(offset).then(|| Hover { span: card.title, page: report::hover(card) })
        })?
    }

    fn inlay_hints(&self, snapshot: &Snapshot, path: &Path) -> Vec<InlayHint> {
        with_card(snapshot, path, |card, _| InlayHint { offset: card.title.end(), label: report::headline(card) })
            .into_iter()
            .collect()
    }

    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        pairing::role(snapshot, file).map(|_| file.to_owned())
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, _diagnose: Diagnose) -> Result<Report, String> {
        with_card(snapshot, subject, |card, _| report::report(card, Config::of(snapshot).base()))
            .ok_or(UNREADABLE.into())
    }
}
