//! `kleene states review`: writes the review, or brings it up to date around what people wrote.
//!
//! A line that Kleene wrote ends in a digest of itself. It is written anew only while it still has that digest.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::digest::digest;
use kleene_lint::page::{Page, markdown};
use kleene_lint::report::Report;
use kleene_project::paths::relative;
use kleene_project::settings::Config;
use kleene_syntax::wording::{and, count};
use kleene_syntax::{Span, Text, TextEdit, edit};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{COUNTS, Entry, FILES, Review, owed};
use crate::authoring::init;
use crate::authoring::update::{Update, write};
use crate::model::document::{Part, Status};
use crate::model::id::Id;
use crate::model::map::{Map, State};
use crate::model::membership::IsMap;
use crate::model::sheet::Label;

const MARK: &str = " <!-- generated ";
const GONE: &str = "## No longer in the map";

#[derive(Serialize)]
struct ReviewRecord {
    version: u32,
    path: String,
    written: bool,
    defined: usize,
    undefined: usize,
    predicted: usize,
}

pub fn review(snapshot: &Snapshot, folder: &Path) -> Result<Update, String> {
    let base = Config::of(snapshot).base();
    if !snapshot.get::<IsMap>(folder).0 {
        return Err(format!("{} holds no state map. `kleene states init` starts one", relative(folder, base)));
    }
    let map = &*snapshot.get::<Map>(folder);
    init::refuse_unknown(map, base)?;
    if let Some(state) = map.states.windows(2).find(|pair| pair[0].id == pair[1].id) {
        return Err(format!("two documents have the id {}, so nothing was written. Renumber one", state[0].id));
    }
    let (path, text) = match &map.review {
        Some(review) => (review.path.clone(), edit::apply(&review.sheet.text, &refreshed(map, review))),
        None => (folder.join(FILES[0]), created(map)),
    };
    let writes = Vec::from_iter(write(snapshot, &path, text));
    let counts = Status::OF_STATES.map(|status| map.with_status(status).count());
    let tally = Status::OF_STATES.iter().zip(counts).map(|(status, n)| format!("{n} {}", status.name().to_lowercase()));
    let (name, outcome) = (relative(&path, base), if writes.is_empty() { "is up to date" } else { "is written" });
    let mut page = Page::default();
    page.paragraph(format!("{name} {outcome}: {}, {}.", count(counts.iter().sum(), "state"), and(tally)));
    let [defined, undefined, predicted] = counts;
    let record = ReviewRecord { version: 1, path: name, written: !writes.is_empty(), defined, undefined, predicted };
    Ok(Update { writes, report: Report::new(true, page, &record) })
}

pub(crate) fn counted(map: &Map, status: Option<Status>) -> usize {
    map.user_states().filter(|state| status.is_none_or(|status| state.status() == status)).count()
}

fn heading(status: Status) -> &'static str {
    match status {
        Status::Defined => "## 1. Defined Intents — Please Confirm These Are Still Correct",
        Status::Predicted => "## 3. Predicted Intents — Need Your Confirmation",
        _ => "## 2. Undefined Intents — Need Your Decision",
    }
}

fn count_line(map: &Map, (status, label): (Option<Status>, &str)) -> String {
    format!("\n- {label}: {}", counted(map, status))
}

fn created(map: &Map) -> String {
    let summary: String = COUNTS.map(|line| count_line(map, line)).concat();
    let list = |status: Status| {
        let entries: String = map.with_status(status).map(|state| format!("\n\n{}", new_entry(state))).collect();
        format!("\n\n{}{entries}", heading(status))
    };
    format!(
        "# {} Intent Map — Review\n\n## Summary{summary}{}\n",
        markdown(map.domain()),
        Status::OF_STATES.map(list).concat()
    )
}

fn new_entry(state: &State) -> String {
    generated_line(state) + &owed_line(state, "  - ")
}

fn generated_line(state: &State) -> String {
    let (document, sheet) = (&state.document, &state.document.sheet);
    let sentence = |label: &str, words: String| {
        let words = words.trim_end_matches(['.', ':', ' ']);
        if words.is_empty() { String::new() } else { format!(" {label}{words}.") }
    };
    let field = |label: Label| sheet.value(label).map(|value| sheet.words(value)).unwrap_or_default();
    let facts = match state.status() {
        Status::Defined => sentence("Source: ", field(Label::Source)),
        Status::Predicted => [
            sentence("", document.told(Part::Intent)),
            sentence("Confidence: ", field(Label::Confidence)),
            sentence("Evidence: ", field(Label::Basis)),
        ]
        .concat(),
        _ => {
            let intent = Some(document.told(Part::Intent)).filter(|it| !it.is_empty());
            sentence("", document.told(Part::Behaviour))
                + &sentence("", intent.unwrap_or("No source states the intent".into()))
        }
    };
    let line = format!("- {}:{facts}", state.link());
    format!("{line}{MARK}{:08x} -->", digest([&*line]))
}

/// Whether a line is still as Kleene wrote it.
pub(super) fn is_generated(line: &str) -> bool {
    line.rsplit_once(MARK).is_some_and(|(own, rest)| rest.trim_end() == format!("{:08x} -->", digest([own])))
}

/// The line that the state's section calls for, with the document's own words for it or a placeholder.
fn owed_line(state: &State, bullet: &str) -> String {
    let Some((label, _)) = owed(state.status()) else { return String::new() };
    let sheet = &state.document.sheet;
    let own = sheet.value(if state.status() == Status::Undefined { Label::Assumption } else { Label::Consequence });
    format!("\n{bullet}{label}: {}", own.map_or("TODO".to_owned(), |value| sheet.words(value)))
}

fn is_placeholder(line: &str) -> bool {
    let label = line.trim().trim_start_matches("- ").strip_suffix(": TODO");
    Status::OF_STATES.into_iter().filter_map(owed).any(|(own, _)| Some(own) == label)
}

/// An entry for the state as it is now. Only generated lines and bare placeholders are replaced.
fn updated(review: &Review, entries: &[&Entry], state: &State) -> String {
    let text = &review.sheet.text;
    let label = owed(state.status()).map(|(label, _)| label);
    let is_spent = |line: &str| is_placeholder(line) && !label.is_some_and(|label| line.contains(label));
    let mut lines: Vec<String> = Vec::new();
    for (index, entry) in entries
        .iter()
        .enumerate()
        .filter(|(index, it)| entries[..*index].iter().all(|other| text[other.span] != text[it.span]))
    {
        for line in review.sheet.lines(entry.span).map(|line| &text[line]) {
            match index {
                0 if is_generated(line) => lines.push(generated_line(state)),
                _ if is_generated(line) || is_spent(line) => {}
                // A row cannot leave its table as it is.
                0 if line.starts_with('|') && entry.status != state.status() => {
                    lines.extend([generated_line(state), format!("  - {line}")])
                }
                0 => lines.push(line.to_owned()),
                // A second entry for the state becomes a part of the first.
                _ => lines.push(format!("  {line}")),
            }
        }
    }
    let written = lines.join("\n");
    let is_paid = written.starts_with('|')
        || entries.iter().any(|entry| review.has_owed(entry.span, state.status()))
        || label.is_some_and(|it| written.contains(it));
    let owed = if is_paid {
        String::new()
    } else {
        owed_line(state, if written.starts_with(['-', '*']) && !written.starts_with("**") { "  - " } else { "" })
    };
    written + &owed
}

fn refreshed(map: &Map, review: &Review) -> Vec<TextEdit> {
    let (sheet, text) = (&review.sheet, &review.sheet.text);
    let mut edits = summary(map, review);
    let mut by_id: FxHashMap<Id, Vec<&Entry>> = FxHashMap::default();
    review.entries.iter().for_each(|entry| by_id.entry(entry.id).or_default().push(entry));
    let removal = |entry: &Entry| {
        TextEdit::delete(Span::new(text.as_str()[..entry.span.start()].trim_end().len(), entry.span.end()))
    };
    let mut appended = String::new();
    for status in Status::OF_STATES {
        let mut additions = String::new();
        for state in map.with_status(status) {
            let mut entries = by_id.remove(&state.id).unwrap_or_default();
            entries.sort_by_key(|entry| entry.status != status);
            let new = if entries.is_empty() { new_entry(state) } else { updated(review, &entries, state) };
            let stays = entries.first().filter(|entry| entry.status == status);
            edits.extend(entries.iter().skip(usize::from(stays.is_some())).map(|entry| removal(entry)));
            match stays {
                Some(entry) => edits.push(TextEdit::replace(entry.span, new)),
                None => additions += &format!("\n\n{new}"),
            }
        }
        match review.list(status) {
            Some(section) => edits.push(TextEdit::insert(end_of(text, section.heading.cover(section.body)), additions)),
            None => appended += &format!("\n\n{}{additions}", heading(status)),
        }
    }

    let mut kept = String::new();
    for entry in review.entries.iter().filter(|entry| by_id.contains_key(&entry.id)) {
        edits.push(removal(entry));
        let is_own = |line: Span| !is_generated(&text[line]) && !is_placeholder(&text[line]);
        if sheet.lines(entry.span).any(is_own) {
            kept += &format!("\n\n{}", sheet.lines(entry.span).map(|line| &text[line]).collect::<Vec<_>>().join("\n"));
        }
    }
    match gone_section(review) {
        Some(section) => edits.push(TextEdit::insert(end_of(text, section), kept)),
        None if !kept.is_empty() => appended += &format!("\n\n{GONE}{kept}"),
        None => {}
    }
    edits.push(TextEdit::insert(text.trim_end().len(), appended));
    edits.iter_mut().for_each(|edit| edit.text = edit.text.replace('\n', text.newline()));
    edits
}

/// Where the entries of states that have left the map are kept. Their links may lead nowhere.
pub(crate) fn gone_section(review: &Review) -> Option<Span> {
    let section = review.sheet.sections.iter().find(|section| review.sheet.text[section.heading] == *GONE)?;
    Some(section.heading.cover(section.body))
}

fn end_of(text: &Text, span: Span) -> usize {
    span.start() + text[span].trim_end().trim_end_matches("\n---").trim_end().len()
}

fn summary(map: &Map, review: &Review) -> Vec<TextEdit> {
    let text = &review.sheet.text;
    let numbers = review.counts.iter().map(|&(status, span)| TextEdit::replace(span, counted(map, status).to_string()));
    let missing = COUNTS.into_iter().filter(|(status, _)| review.counts.iter().all(|(own, _)| own != status));
    let lines: String = missing.map(|line| count_line(map, line)).collect();
    let sections = &review.sheet.sections;
    let addition = match (review.counts.last(), super::summary_of(&review.sheet)) {
        (Some((_, last)), _) => TextEdit::insert(text.line_at(last.end()).end(), lines),
        (None, Some(section)) => TextEdit::insert(section.heading.end(), lines),
        (None, None) => match sections.first().filter(|title| title.level == 1) {
            Some(title) => TextEdit::insert(title.heading.end(), format!("\n\n## Summary{lines}")),
            None => TextEdit::insert(0, format!("## Summary{lines}\n\n")),
        },
    };
    numbers.chain([addition]).collect()
}
