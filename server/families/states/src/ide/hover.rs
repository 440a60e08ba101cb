//! The hover on a state's id.

use kleene_lint::ide::Hover;
use kleene_lint::page::Page;
use kleene_syntax::Text;
use kleene_syntax::wording::code;

use crate::authoring::evidence;
use crate::authoring::evidence::Neighbourhood;
use crate::model::binding::Binding;
use crate::model::document::{Part, Status};
use crate::model::id::Id;
use crate::model::map::{Map, State};
use crate::model::sheet::Label;
use crate::model::transitions::Direction;

const MOST_TRANSITIONS: usize = 12;

pub(crate) fn hover(map: &Map, text: &Text, offset: usize) -> Option<Hover> {
    let (id, span) = Id::all_in(text, text.line_at(offset)).find(|(_, span)| span.touches(offset))?;
    let index = map.find(id)?;
    let state = &map.states[index];
    let (document, sheet) = (&state.document, &state.document.sheet);
    let mut page = Page::default();
    page.heading(1, format!("State {}", state.title())).paragraph(condition(map, state));

    let detail = match state.status() {
        Status::Defined => sheet.value(Label::Source).map(|it| format!(", by {}", sheet.words(sheet.token(it)))),
        Status::Predicted => {
            sheet.value(Label::Confidence).map(|it| format!(", with confidence {}", sheet.words(sheet.token(it))))
        }
        _ => None,
    };
    let intent = if state.status() == Status::Undefined { String::new() } else { document.told(Part::Intent) };
    page.paragraph(format!("{}{}. {intent}", state.status().name(), detail.unwrap_or_default().trim_end_matches('.')));

    let mut lines = Vec::new();
    for direction in Direction::BOTH {
        for (&(from, to), ends) in &map.transitions {
            let (own, other) = if direction == Direction::Exits { (from, to) } else { (to, from) };
            let Some((teller, step)) =
                ends.exit.map(|it| (from, it)).or(ends.entry.map(|it| (to, it))).filter(|_| own == index)
            else {
                continue;
            };
            let teller = &map.states[teller].document;
            let reason = teller.sheet.words(teller.steps[step].reason);
            let separator = if reason.is_empty() { "" } else { ": " };
            let mark = if ends.is_consistent() { "" } else { " (BROKEN: only one end says so)" };
            lines.push(format!("{} {}{separator}{reason}{mark}", direction.title(), map.states[other].title()));
        }
    }
    let more = lines.len().checked_sub(MOST_TRANSITIONS + 1).map(|more| format!("And {} more.", more + 1));
    if lines.is_empty() && state.status() != Status::NoUserState {
        page.paragraph("It has no transitions.");
    }
    page.list(lines.into_iter().take(MOST_TRANSITIONS).chain(more));

    if matches!(state.status(), Status::Undefined | Status::Predicted)
        && let near = Neighbourhood::of(map).defined_near(state)
        && !near.is_empty()
    {
        page.paragraph(format!("Defined nearby: {}.", evidence::summary(&near)));
    }
    Some(Hover { span, page })
}

fn condition(map: &Map, state: &State) -> String {
    if let Some((source, branch)) = map.branch_of(state) {
        let function = Some(&branch.function).filter(|it| !it.is_empty()).map(|it| format!(" in {}", code(it)));
        return format!(
            "When {}{}, at {}:{}.",
            branch.quoted(),
            function.unwrap_or_default(),
            source.name,
            branch.line
        );
    }
    let stale = if state.binding == Binding::Unknown { "" } else { ", which is no longer where the document says" };
    let quote = state.document.citation.quote.as_ref();
    quote.map_or("It quotes no condition.".to_owned(), |quote| format!("When {}{stale}.", code(&quote.text)))
}
