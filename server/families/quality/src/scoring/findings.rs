//! A recognised document's scorecard, and its defects as findings.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::fix::Fix;
use kleene_lint::{Check, Severity, Sink, Unit};
use kleene_syntax::labelled::LineKind;
use kleene_syntax::{Span, TextEdit};

use super::assessment::{Defect, Doubt};
use super::scorecard::Scorecard;
use crate::model::outline::Outline;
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
                    row.assessment.doubts.iter().for_each(|doubt| report_doubt(&card, row.check, doubt, sink));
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

fn report_doubt(card: &Scorecard, check: &'static Check, doubt: &Doubt, sink: &mut Sink<'_>) {
    let (path, place) = (card.path.clone(), doubt.span);
    let finding = sink.report(place, doubt.message(&card.text)).severity(Severity::Info).data("unsure", true);
    finding.fixes(move |snapshot| {
        let layout = snapshot.get::<Layout>(&path);
        let edit = layout.0.as_ref().and_then(|outline| pointer_to(outline, place, check.code));
        edit.map(|edit| Fix::new("Mark this as the evidence").edit(&path, [edit]))
    });
}

/// The lines of a document, which the fixes of all its doubts share.
struct Layout(Option<Outline>);

impl Query for Layout {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Layout {
        let start = snapshot.front_matter(path).map_or(0, |front_matter| front_matter.body_start);
        Layout(snapshot.text(path).map(|text| Outline::without_statements(&text, start)))
    }
}

/// A comment on a line of its own would end a list or a table, so there it goes at the end of a line.
fn pointer_to(outline: &Outline, place: Span, code: &str) -> Option<TextEdit> {
    let (text, block) = (&outline.text, outline.block_at(place.start()));
    let (line, comment) = (outline.lines_in(block).first()?, format!("<!-- kleene: evidence[{code}] -->"));
    let start = line.fence.as_ref().map_or(block.start(), |fence| fence.start);
    Some(match line.kind {
        LineKind::Row => TextEdit::insert(
            text[block].strip_suffix('|').map_or(block.end(), |_| block.end() - 1),
            format!(" {comment} "),
        ),
        LineKind::Item => TextEdit::insert(block.end(), format!(" {comment}")),
        _ if line.is_code() && !text.as_str()[start..].starts_with(['`', '~']) => {
            TextEdit::insert(text.line_at(start).start(), format!("{comment}{}", text.newline()))
        }
        _ => TextEdit::insert(
            text.line_at(start).start(),
            format!("{}{comment}{}", text.indent_at(start), text.newline()),
        ),
    })
}
