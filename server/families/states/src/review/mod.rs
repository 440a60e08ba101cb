//! Stage 6: the review, as it is written.

pub(crate) mod refresh;

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_syntax::words::{leading_run, runs};
use kleene_syntax::{Span, pattern};

use crate::model::document::Status;
use crate::model::id::Id;
use crate::model::sheet::{Section, Sheet, is_markup};

pub(crate) const FILES: [&str; 2] = ["REVIEW.md", "USER-REVIEW.md"];

/// The lines of the summary. The total has no status.
pub(crate) const COUNTS: [(Option<Status>, &str); 4] = [
    (None, "Total states mapped"),
    (Some(Status::Defined), "Defined intents (confirmed)"),
    (Some(Status::Undefined), "Undefined intents (need a decision from the person)"),
    (Some(Status::Predicted), "Predicted intents (need confirmation from the person)"),
];

pub(crate) struct Review {
    pub(crate) path: PathBuf,
    pub(crate) sheet: Sheet,
    /// Each number of the summary, with the status that it counts.
    pub(crate) counts: Vec<(Option<Status>, Span)>,
    /// The indices of the three sections in the sheet.
    lists: Vec<(Status, usize)>,
    pub(crate) entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub(crate) id: Id,
    pub(crate) id_span: Span,
    /// That of its section.
    pub(crate) status: Status,
    /// From the start of its first line to its last word.
    pub(crate) span: Span,
}

/// What an entry owes its reader: the label that Kleene writes, and the words that people use.
pub(crate) fn owed(status: Status) -> Option<(&'static str, &'static regex::Regex)> {
    match status {
        Status::Undefined => Some((
            "Default assumption",
            pattern!(
                r"\b(assum\w*|propos\w*|by default|default(s to| is|\W*:)|until \w+ decides?)(\W+(default|assumption)\b)*"
            ),
        )),
        Status::Predicted => Some((
            "Consequence if wrong",
            pattern!(
                r"\b(consequences?|(if|should|were)\b[^.:\r\n]{0,60}\b(wrong|incorrect|mistaken)|otherwise|if not|risk)\b",
                r"([^.:\r\n]{0,30}\bwrong\b)?"
            ),
        )),
        _ => None,
    }
}

impl Review {
    pub(crate) fn read(snapshot: &Snapshot, path: &Path) -> Option<Review> {
        let sheet = Sheet::read(snapshot, path)?;
        let mut lists: Vec<(Status, usize)> = Vec::new();
        for (index, section) in sheet.sections.iter().enumerate() {
            let is_inside = lists.last().is_some_and(|&(_, last)| sheet.sections[last].body.contains(section.heading));
            lists.extend(
                status_named(&section.title).filter(|_| !is_inside && section.level > 1).map(|status| (status, index)),
            );
        }
        let entries: Vec<Entry> =
            lists.iter().flat_map(|&(status, index)| entries(&sheet, status, &sheet.sections[index])).collect();
        let summary = summary_of(&sheet).map(|section| section.body);
        let before_lists =
            Span::new(0, lists.first().map_or(sheet.text.len(), |&(_, it)| sheet.sections[it].heading.start()));
        let count = |line: Span| {
            let found = pattern!(r"^\W*(\pL+)[^:|\d]*[:|][*_ |]*(\d+)").captures(&sheet.prose[line])?;
            let (status, _) = COUNTS
                .iter()
                .find(|(_, name)| leading_run(name, char::is_alphabetic).eq_ignore_ascii_case(&found[1]))?;
            Some((*status, Span::from(found.get(2)?.range()).shifted(line.start())))
        };
        let counts = sheet.lines(summary.unwrap_or(before_lists)).filter_map(count).collect();
        Some(Review { path: path.to_owned(), sheet, counts, lists, entries })
    }

    pub(crate) fn list(&self, status: Status) -> Option<&Section> {
        self.lists.iter().find(|&&(own, _)| own == status).map(|&(_, index)| &self.sheet.sections[index])
    }

    /// Whether an entry says, in words of its own, what the section of `status` calls for.
    pub(crate) fn has_owed(&self, entry: Span, status: Status) -> bool {
        let Some((_, words)) = owed(status) else { return true };
        let evasion = pattern!(r"^\W*(none|unknown|unclear|n/a|tbd|todo\b.*|(we |i )?(do not|don.t) know)\W*$");
        if let Some(cell) = self.cell_under(entry, words) {
            return cell.contains(char::is_alphanumeric) && !evasion.is_match(cell);
        }
        // What Kleene copied from the document may use these words in another sense.
        let first = self.sheet.text.line_at(entry.start());
        let entry =
            if refresh::is_generated(&self.sheet.text[first]) { Span::new(first.end(), entry.end()) } else { entry };
        words.find_iter(&self.sheet.prose[entry]).any(|found| {
            let mut lines = self.sheet.lines(Span::new(entry.start() + found.end(), entry.end()));
            // The answer may start on the next line, unless a placeholder stands for it.
            let answer = lines.find(|&line| self.sheet.text[line].contains(char::is_alphanumeric));
            let ends_sentence = self.sheet.prose.as_str()[entry.start() + found.end()..].starts_with('.');
            ends_sentence
                || answer.is_some_and(|it| self.sheet.is_written(it) && !evasion.is_match(&self.sheet.written[it]))
        })
    }

    /// For an entry that is a row, its cell in the column whose heading has some words.
    fn cell_under(&self, row: Span, words: &regex::Regex) -> Option<&str> {
        let table = self.sheet.markdown.tables.iter().find(|table| table.contains(Span::empty(row.start())))?;
        let column = self.sheet.cells_at(table.start()).position(|cell| words.is_match(&format!("{cell}:")))?;
        self.sheet.cells_at(row.start()).nth(column)
    }
}

fn summary_of(sheet: &Sheet) -> Option<&Section> {
    sheet.sections.iter().find(|section| section.title.contains("summary"))
}

fn status_named(title: &str) -> Option<Status> {
    let word = runs(title, char::is_alphabetic).find(|word| *word != "section")?;
    Status::OF_STATES.into_iter().find(|status| status.name().eq_ignore_ascii_case(word))
}

/// An entry starts at a heading, an item, a row or a paragraph that starts with an id.
fn entries(sheet: &Sheet, status: Status, section: &Section) -> Vec<Entry> {
    let text = &sheet.text;
    let mut starts: Vec<(Id, Span, Span, char)> = Vec::new();
    let mut follows_blank = true;
    for line in sheet.lines(section.body) {
        let first = text[line].trim_start().chars().next().unwrap_or(' ');
        let marker = if text[line].trim_start().starts_with("**") { ' ' } else { first };
        let is_start = follows_blank || "#-*+|".contains(marker) || marker.is_ascii_digit() || "[*".contains(first);
        let id = Id::all_in(&sheet.written, line).next().filter(|(_, span)| {
            let lead = &sheet.written[Span::new(line.start(), span.start())];
            // The name may come first, as in `[Late (S-001)](…)`.
            let is_name = || pattern!(r"^[-*+#|\d. ]*(\[[^\]:]{1,60}|\*\*[^*:]{1,60}(\*\*)? ?)\(\[?$").is_match(lead);
            is_start && (is_markup(lead.trim_end().trim_end_matches("State")) || is_name())
        });
        starts.extend(id.map(|(id, span)| (id, span, line, marker)));
        follows_blank = text.trim(line).is_empty();
    }
    // Under an entry, lines that start with an id are its evidence. They are in a lower rank than it.
    let rank = |&(_, id, line, marker): &(Id, Span, Span, char)| {
        (marker != '#', text.indent_at(line.start()).len(), "-*+".contains(marker), id.start() == line.start())
    };
    let top = starts.first().map(rank);
    starts.retain(|start| Some(rank(start)) <= top);
    let ends =
        starts.iter().skip(1).map(|&(_, _, line, _)| line.start()).chain(starts.last().map(|&(_, _, line, marker)| {
            // A paragraph at the margin after a list or a table closes the section, and is no part of its last entry.
            let lines: Vec<Span> = sheet.lines(Span::new(line.start(), section.body.end())).collect();
            let is_note =
                |pair: &&[Span]| text.trim(pair[0]).is_empty() && text[pair[1]].starts_with(char::is_alphabetic);
            let note = lines.windows(2).find(is_note).filter(|_| "-*+|".contains(marker));
            note.map_or(section.body.end(), |pair| pair[1].start())
        }));
    let entry = |(&(id, id_span, line, _), end): (&(Id, Span, Span, char), usize)| {
        let len = text[Span::new(line.start(), end)].trim_end().trim_end_matches("\n---").trim_end().len();
        Entry { id, id_span, status, span: Span::at(line.start(), len) }
    };
    starts.iter().zip(ends).map(entry).collect()
}
