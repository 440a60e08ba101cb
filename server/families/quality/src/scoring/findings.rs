//! A recognised document's scorecard, and its defects as findings.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::fix::Fix;
use kleene_lint::{Sink, Unit};
use kleene_syntax::TextEdit;

use super::assessment::Defect;
use super::scorecard::Scorecard;
use crate::model::pairing;

pub(crate) struct ScoredDocument {
    pub(crate) card: Scorecard,
    pub(crate) unit: Arc<Unit>,
}

impl ScoredDocument {
    pub(crate) fn of(snapshot: &Snapshot, path: &Path) -> Option<Arc<ScoredDocument>> {
        // Only a pack or a plan is worth a query.
        pairing::role(snapshot, path)?;
        snapshot.get::<Scored>(path).0.clone()
    }
}

struct Scored(Option<Arc<ScoredDocument>>);

impl Query for Scored {
    fn compute(snapshot: &Snapshot, path: &Path) -> Scored {
        let card = pairing::role(snapshot, path).and_then(|role| Scorecard::new(snapshot, path, role, None));
        Scored(card.map(|card| {
            let mut unit = Unit::new(vec![path.to_owned()]);
            for row in &card.rows {
                unit.run_one(snapshot, path, row.check, &|sink| {
                    row.assessment.defects.iter().for_each(|defect| report(&card, defect, sink));
                });
            }
            Arc::new(ScoredDocument { card, unit: Arc::new(unit) })
        }))
    }
}

fn report(card: &Scorecard, defect: &Defect, sink: &mut Sink<'_>) {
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
