//! What a passage gives its reader to look up, known by its shape: files with their lines, records and names.

use kleene_syntax::link::Destination;
use kleene_syntax::pattern::Regex;
use kleene_syntax::quotations::{Quotes, quotations};
use kleene_syntax::{Span, pattern};

use crate::model::citation::Lines;
use crate::model::sheet::Sheet;

/// No more of a passage is read, since each reference in it is compared with the others.
const LONGEST: usize = 8192;

pub(crate) struct CitedFile {
    pub(crate) name: String,
    /// Of a link, its destination.
    pub(crate) span: Span,
    pub(crate) is_link: bool,
    /// If not, it is a file only if one is found: `and/or` and `Node.js` look the same.
    pub(crate) is_surely_a_path: bool,
    pub(crate) fragment: String,
    pub(crate) lines: Vec<Lines>,
    /// The whole token or link.
    extent: Span,
}

#[derive(Default)]
pub(crate) struct References {
    pub(crate) files: Vec<CitedFile>,
    /// What can be looked up outside the workspace: an address, a commit, a numbered ticket.
    pub(crate) records: Vec<Span>,
}

/// The kinds of place in which people write an intent down.
pub(crate) fn places() -> &'static Regex {
    pattern!(
        r"\b(doc(ument(ation)?)?s?|readme|wiki|git|commits?|comments?|intent db|memory|tickets?|issues?|adrs?|specs?|tests?)\b"
    )
}

/// The numbers of lines after a file's ending or after a word for a line, in one group or the other.
pub(crate) fn line_numbers() -> &'static Regex {
    pattern!(
        r"(?:\.[a-z]\w*`?:|\b(?:line:? ?(?:no\. ?|#)?|ln?\.? ?))L?(\d{1,9}(?:(?:[-–—]| to |,)L?\d{1,9})*)\b",
        r"|\b(?:lines:? ?|ll\.? ?)(\d{1,9}(?:(?: ?[-–—] ?| to |,? and |, ?)\d{1,9})*)\b"
    )
}

/// From a verb of searching to the end of its line.
pub(crate) fn searches() -> &'static Regex {
    pattern!(r"\b(?:searched|checked|looked)\b([^\r\n]*)")
}

/// Whether a passage has a capital in mid-sentence, a number, a title or the like, by which a person might find something.
pub(crate) fn has_name(passage: &str) -> bool {
    pattern!(r"(?-i)[^.\s]\s+\(?\p{Lu}\p{L}|\p{Lu}{2}|\p{Lu}\p{L}+['’]s|\w\.[a-z]{2}|[0-9`\x22“\[/@]").is_match(passage)
}

impl References {
    pub(crate) fn read(sheet: &Sheet, passage: Span) -> References {
        let whole = &sheet.written[passage];
        let cut = (whole.len() > LONGEST).then(|| whole[..whole.floor_char_boundary(LONGEST)].rfind(' ').unwrap_or(0));
        let passage = cut.map_or(passage, |len| Span::at(passage.start(), len));
        let (text, mut found) = (&sheet.written[passage], References::default());
        let place = |range: std::ops::Range<usize>| Span::from(range).shifted(passage.start());
        for token in pattern!(r"\[[^\]]*\]\([^)]*\)|`([^`]+)`|([^\s`|,;()\[\]<>\x22]+)").captures_iter(text) {
            match (token.get(1).or(token.get(2)), token.get(0)) {
                (Some(word), _) => found.add_word(word.as_str(), place(word.range())),
                (None, Some(link)) => found.add_link(sheet, place(link.range())),
                (None, None) => {}
            }
        }
        let records = pattern!(
            r"(?-i:\b[A-Z]{2,}[- ]?[0-9]+\b)|(^|[\s(])#\d+|\b(id|ticket|issue)\W{1,3}\S*\d|\bintent db\b\W.*\w"
        );
        found.records.extend(
            records.find_iter(text).map(|it| place(it.range())).filter(|&record| {
                !found.files.iter().any(|file| file.is_surely_a_path && file.extent.contains(record))
            }),
        );
        found.add_lines(sheet, passage);
        found
    }

    /// Whether there is something that is surely there to be looked up.
    pub(crate) fn cites_anything(&self) -> bool {
        !self.records.is_empty() || self.files.iter().any(|file| file.is_surely_a_path)
    }

    /// The text of a link is only its name.
    fn add_link(&mut self, sheet: &Sheet, extent: Span) {
        let Some(link) = sheet.links(extent).next() else { return };
        match Destination::of(link) {
            Some(Destination { path, .. }) if path.is_empty() => {}
            Some(Destination { path: name, fragment }) => self.files.push(CitedFile {
                name,
                span: link.span,
                is_link: true,
                is_surely_a_path: true,
                fragment,
                lines: Vec::new(),
                extent,
            }),
            None => self.records.push(extent),
        }
    }

    fn add_word(&mut self, word: &str, extent: Span) {
        let name = word.split([':', '#']).next().unwrap_or_default().trim_end_matches(['.', '*', '_']);
        let emphasis = if word.trim_end_matches('.').ends_with(['*', '_']) { &['*', '_'][..] } else { &[] };
        let start = extent.start() + name.len() - name.trim_start_matches(emphasis).len();
        let name = name.trim_start_matches(emphasis);
        let name = ["'s", "’s"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);

        let is_address = word.contains("://") || pattern!(r"^(~|/.|[\w-]+(\.[a-z][\w-]*)+/)").is_match(name);
        let is_commit = pattern!(r"^[0-9a-f]{7,40}$").is_match(name) && name.contains(|c: char| c.is_ascii_digit());
        let has_ending = pattern!(r"\w\.[a-z][a-z0-9]{1,4}$").is_match(name);
        let is_document = pattern!(r"\w\.(mdx?|txt|rst|adoc|pdf|docx|ya?ml)$").is_match(name);
        if is_address || is_commit {
            self.records.push(extent);
        } else if has_ending || pattern!(r"\w\w/|(?-i:^[A-Z]{4,}$)").is_match(name) {
            let fragment = word.split_once('#').unwrap_or_default().1.trim_end_matches(['.', '*', '_']);
            self.files.push(CitedFile {
                name: name.to_owned(),
                span: Span::at(start, name.len()),
                is_link: false,
                is_surely_a_path: (is_document || (has_ending && name.contains('/')))
                    && !name.contains(['*', '{', '$']),
                fragment: fragment.to_owned(),
                lines: Vec::new(),
                extent,
            });
        }
    }

    /// `a.md:3-5`, `a.md#L3`, `a.md (lines 3, 7 and 9)` or `line 3 of a.md`.
    fn add_lines(&mut self, sheet: &Sheet, passage: Span) {
        let text = &sheet.written[passage];
        let quoted = quotations(text, &[Quotes::Double]);
        for numbers in line_numbers().captures_iter(text).filter_map(|it| it.get(1).or(it.get(2))) {
            let is_quoted = quoted.iter().any(|quote| quote.contains(numbers.range().into()));
            let span = Span::from(numbers.range()).shifted(passage.start());
            let Some(owner) = self.owner(sheet, span).filter(|_| !is_quoted) else { continue };
            self.files[owner].lines.extend(Lines::all_in(sheet, span));
        }
    }

    /// The index of the file whose lines some numbers are. Those of an address or of another item belong to none.
    fn owner(&self, sheet: &Sheet, numbers: Span) -> Option<usize> {
        let next = self.files.partition_point(|file| file.extent.start() <= numbers.start());
        let previous = next.checked_sub(1);
        let rest = &sheet.written[Span::new(numbers.end(), sheet.text.line_at(numbers.end()).end())];
        if previous.is_some_and(|it| self.files[it].extent.contains(numbers)) {
            return previous;
        }
        if let Some(of) = pattern!(r"^ (of|in) (the )?[`*_]*").find(rest) {
            return self.files.get(next).filter(|it| it.extent.start() <= numbers.end() + of.end()).map(|_| next);
        }
        let end = self.files[previous?].extent.end().min(numbers.start());
        let between = Span::new(end, numbers.start());
        let is_parted = sheet.written[between].contains(['|', ';'])
            || sheet.lines(between).skip(1).any(|line| sheet.starts_item(line))
            || self.records.iter().any(|record| between.touches(record.start()));
        previous.filter(|_| !is_parted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn read(text: &str) -> References {
        let fixture = Fixture::new(&format!("//- s.md\n{text}"));
        let sheet = Sheet::read(&fixture.snapshot(), &Fixture::path("s.md")).unwrap();
        References::read(&sheet, Span::new(0, text.len()))
    }

    #[test]
    fn lines_go_to_their_own_file() {
        for (text, expected) in [
            ("a.md:3", "a.md 3-3"),
            ("`a.md:3-5`", "a.md 3-5"),
            ("`a.md`:3", "a.md 3-3"),
            ("a.md#L3-L5", "a.md 3-5"),
            ("[it](a.md#L3)", "a.md 3-3"),
            ("[a.md:3](a.md)", "a.md 3-3"),
            ("**a.md**, l. 3", "a.md 3-3"),
            ("a.md (lines 3 to 5, 7 and 9)", "a.md 3-5 a.md 7-7 a.md 9-9"),
            ("a.md (line 3, 2024 edition) | b.md L4", "a.md 3-3 b.md 4-4"),
            ("a.md and line 3 of `b.md`", "b.md 3-3"),
            ("a.md, and line 300 of the handbook", ""),
            ("a.md and https://example.com/b.md#L300", ""),
            ("a.md: \"bus line 300 is free\"", ""),
        ] {
            let found = read(text);
            let lines = found.files.iter().flat_map(|file| {
                file.lines.iter().map(|lines| format!("{} {}-{}", file.name, lines.first, lines.last))
            });
            assert_eq!(lines.collect::<Vec<_>>().join(" "), expected, "{text}");
        }
    }

    #[test]
    fn a_record_is_known_by_its_shape() {
        for text in
            ["<https://a.example/b>", "wiki.acme.io/fees", "1a2b3c4d", "PAY-12", "PR #7", "Intent DB: late-fees"]
        {
            assert!(!read(text).records.is_empty(), "{text}");
        }
        for text in ["S-001", "defaced", "March 2024", "docs/ADR-12.md", "the Intent DB"] {
            assert!(read(text).records.is_empty(), "{text}");
        }
    }
}
