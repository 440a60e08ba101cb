//! Stage 5: the links between states, and whether both ends agree.

use std::collections::BTreeMap;

use kleene_syntax::english::{Class, closed_class};
use kleene_syntax::link::Destination;
use kleene_syntax::{Span, TextEdit, pattern};

use super::document::{Document, Part};
use super::id::Id;
use super::map::State;
use super::prose::english::{denies, words};
use super::sheet::{Label, Sheet, is_markup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Enters,
    Exits,
}

impl Direction {
    pub(crate) const BOTH: [Direction; 2] = [Direction::Enters, Direction::Exits];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Direction::Enters => "Enters from",
            Direction::Exits => "Exits to",
        }
    }

    pub(crate) fn opposite(self) -> Direction {
        match self {
            Direction::Enters => Direction::Exits,
            Direction::Exits => Direction::Enters,
        }
    }

    fn label(self) -> Label {
        match self {
            Direction::Enters => Label::EntersFrom,
            Direction::Exits => Label::ExitsTo,
        }
    }
}

/// One item under `Enters from` or `Exits to`.
pub(crate) struct Step {
    pub(crate) direction: Direction,
    /// The id in its text, or else its link.
    pub(crate) span: Span,
    pub(crate) id: Option<Id>,
    /// The path that its link gives, and where that is written.
    pub(crate) link: Option<(String, Span)>,
    /// What follows, such as "when the card is declined".
    pub(crate) reason: Span,
}

/// A directed link, with the index of the step that tells it at each end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ends {
    pub(crate) exit: Option<usize>,
    pub(crate) entry: Option<usize>,
}

impl Ends {
    pub(crate) fn is_consistent(self) -> bool {
        self.exit.is_some() && self.entry.is_some()
    }
}

/// By the indices of the states that they lead from and to.
pub(crate) type Transitions = BTreeMap<(usize, usize), Ends>;

pub(crate) fn between(states: &[State]) -> Transitions {
    let mut all = Transitions::new();
    for (own, state) in states.iter().enumerate() {
        for (index, step, other) in
            state.steps().enumerate().filter_map(|(index, (step, other))| Some((index, step, other?)))
        {
            match step.direction {
                Direction::Exits => all.entry((own, other)).or_default().exit.get_or_insert(index),
                Direction::Enters => all.entry((other, own)).or_default().entry.get_or_insert(index),
            };
        }
    }
    all
}

pub(crate) fn read(sheet: &Sheet) -> Vec<Step> {
    let mut links: Vec<_> = sheet.markdown.links.iter().collect();
    links.sort_by_key(|link| link.span);
    let mut steps = Vec::new();
    for field in &sheet.fields {
        let Some(direction) = Direction::BOTH.into_iter().find(|it| it.label() == field.label) else { continue };
        for item in items(sheet, field.body) {
            let before = |offset: usize| links.partition_point(|link| link.span.start() < offset);
            let first = steps.len();
            let mut end = item.start();
            for link in &links[before(item.start())..before(item.end())] {
                let Some(Destination { path, .. }) = Destination::of(link) else { continue };
                let lead = Span::new(end, link.span.start());
                let opening = sheet.prose[lead].find('[').unwrap_or_default();
                // A link in the reason is no transition, but "A, B and C" are three.
                let gap = sheet.prose[Span::at(end, opening)].trim_matches(|c: char| !c.is_alphabetic());
                let is_joined =
                    matches!(closed_class(&gap.to_lowercase()), Some(Class::Coordinator | Class::Preposition));
                if !gap.is_empty() && !is_joined {
                    break;
                }
                let id = Id::all_in(&sheet.written, lead).next();
                let span = id.map_or(link.span, |(_, span)| span);
                let link_end = sheet.written[Span::new(link.span.end(), item.end())].find(')');
                end = link.span.end() + link_end.map_or(0, |at| at + 1);
                steps.push(Step {
                    direction,
                    span,
                    id: id.map(|it| it.0),
                    link: Some((path, link.span)),
                    reason: item,
                });
            }
            let bare = Id::all_in(&sheet.written, item).next().filter(|(_, span)| {
                steps.len() == first && is_markup(&sheet.written[Span::new(item.start(), span.start())])
            });
            if let Some((id, span)) = bare {
                end = span.end();
                steps.push(Step { direction, span, id: Some(id), link: None, reason: item });
            }
            let reason =
                sheet.written[Span::new(end, item.end())].trim_start_matches([' ', '—', '–', '-', ':', '|', '*', ']']);
            let reason = Span::at(item.end() - reason.len(), reason.trim_end_matches([' ', '|']).len());
            steps[first..].iter_mut().for_each(|step| step.reason = reason);
        }
    }
    steps
}

/// The items of a list, each with the lines that it runs on to.
fn items(sheet: &Sheet, list: Span) -> Vec<Span> {
    let mut items: Vec<Span> = Vec::new();
    let mut runs_on = false;
    for line in sheet.lines(list).map(|line| sheet.written.trim(line)) {
        let starts_item = sheet.starts_item(line)
            || (!items.last().is_some_and(|&item| sheet.starts_item(item))
                && pattern!(r"^[*\[]*(\[|S-\d)").is_match(&sheet.written[line]));
        match items.last_mut() {
            _ if line.is_empty() => {}
            Some(item) if runs_on && !starts_item => *item = item.cover(line),
            _ => items.push(line),
        }
        runs_on = !line.is_empty();
    }
    items
}

/// An edit that adds an item to one of a document's two lists, in place of a placeholder or "None".
pub(crate) fn add(document: &Document, direction: Direction, item: &str) -> TextEdit {
    let (sheet, text) = (&document.sheet, &document.sheet.text);
    let insert = |offset: usize, lines: String| {
        TextEdit::insert(text.line_at(offset).end(), lines.replace('\n', text.newline()))
    };
    let Some(field) = sheet.field(direction.label()) else {
        let list = format!("**{}:**\n- {item}", direction.title());
        return match document.part(Part::Transitions) {
            Some(section) => insert(text.trim(section.heading.cover(section.body)).end(), format!("\n\n{list}")),
            None => insert(text.trim_end().len(), format!("\n\n## {}\n{list}", Part::Transitions.title())),
        };
    };
    if field.is_row {
        return insert(field.key.end(), format!("\n|{}| {} |", &text[field.key], item.replace('|', "\\|")));
    }
    let last = document.steps.iter().rfind(|step| step.direction == direction && field.body.contains(step.span));
    if let Some(last) = last {
        let bullet =
            pattern!(r"^\s*[-*+] ").find(&text[text.line_at(last.span.start())]).map_or("- ", |it| it.as_str());
        return insert(last.reason.end(), format!("\n{bullet}{item}"));
    }
    let body = text.trim(field.body);
    let is_only_placeholder = !sheet.is_written(body) && sheet.placeholders.iter().any(|&it| body.contains(it));
    let says_none =
        denies(&words(text, body)) && !text[body].trim_matches(|c: char| !c.is_alphanumeric()).contains(' ');
    if (is_only_placeholder || says_none) && !text[body].contains(['\n', '\r']) && !text[body].contains("<!--") {
        return TextEdit::replace(Span::new(field.key.end(), body.end()), format!("{}- {item}", text.newline()));
    }
    insert(field.key.end(), format!("\n- {item}"))
}
