//! Research packs and implementation plans, scored on their structure.

mod apis;
mod calls;
mod checks;
mod library;
mod outline;
mod pack;
mod pairing;
mod plan;
mod report;
mod rubrics;
mod scorecard;
mod sources;
#[cfg(test)]
mod tests;
mod verdict;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::TextEdit;
use serde::Deserialize;

use crate::Check;
use crate::check::{Sink, Unit};
use crate::db::{Query, Snapshot};
use crate::family::{Family, Format};
use crate::fix::Fix;
use crate::ide::{Hover, InlayHint};
use crate::report::Report;
use scorecard::{Row, Scorecard};

const UNREADABLE: &str = "the document or its pack cannot be read as text; `kleene check` says why";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Pack,
    Plan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rubric {
    Api,
    Philosophy,
    Pattern,
    Plan,
}

impl Rubric {
    fn name(self) -> &'static str {
        ["api", "philosophy", "pattern", "plan"][self as usize]
    }

    fn threshold(self) -> f64 {
        [80.0, 70.0, 70.0, 85.0][self as usize]
    }

    fn role(self) -> Role {
        if self == Rubric::Plan { Role::Plan } else { Role::Pack }
    }
}

/// Scores any file in a role. The report has passed if the gate opens.
pub fn gate(snapshot: &Snapshot, path: &Path, role: Role, pack: Option<&Path>) -> Result<Report, String> {
    let card = Scorecard::new(snapshot, path, role, pack).ok_or(UNREADABLE)?;
    Ok(Report { passed: card.passes_gate(), ..report::report(&card, snapshot.config().base()) })
}

/// Whether a file is recognised in a role.
pub fn is_in_role(snapshot: &Snapshot, path: &Path, role: Role) -> bool {
    pairing::role(snapshot, path) == Some(role)
}

/// The agent that takes a document in this role as its input, by the settings for `path`.
pub fn agent_for(snapshot: &Snapshot, path: &Path, role: Role) -> String {
    let options = &snapshot.settings(path).options;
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
                unit.run(
                    snapshot,
                    path,
                    &card,
                    &[(row.criterion.check, |card: &Scorecard, sink: &mut Sink<'_>| report_defects(card, row, sink))],
                );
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

pub(crate) struct Quality;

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

    fn report(&self, snapshot: &Snapshot, subject: &Path) -> Result<Report, String> {
        with_card(snapshot, subject, |card, _| report::report(card, snapshot.config().base())).ok_or(UNREADABLE.into())
    }
}
