//! The addresses that a pack cites.

use kleene_syntax::{Span, pattern};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::outline::{Line, Outline, Part, Statement, any_holds, is_comment, nearest};
use super::shapes::YEAR;
use super::topic::Topic;

/// Sites where anyone may write about anything.
const SECOND_HAND: &str = "medium.com dev.to stackoverflow.com stackexchange.com reddit.com wikipedia.org youtube.com youtu.be w3schools.com \
    geeksforgeeks.org tutorialspoint.com blogspot.com wordpress.com substack.com hashnode.dev quora.com twitter.com x.com linkedin.com news.ycombinator.com";

/// A reference such as `[2]` or `[^docs]`.
pub(crate) fn mark() -> &'static Regex {
    pattern!(r"\[(\^\w+|\w?\d+)\]")
}

/// A work that is cited without an address: a name with its year, or a line of a file.
pub(crate) fn work() -> &'static Regex {
    pattern!(r"(?-i:\p{Lu})\pL+[ ,(*_]+(19|20)\d\d\b|\w\.\w+:\d+|\b(19|20)\d\d\)")
}

/// What tells one edition of a source from another: a version or a year.
pub(crate) fn edition() -> &'static Regex {
    pattern!(r"\bv(ersion\W+)?\d|\d\.[\dx]|", YEAR)
}

pub(crate) fn address() -> &'static Regex {
    pattern!(r#"\bhttps?:/[^\s<>()\[\]`"'|]*"#)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SourceStanding {
    Plausible,
    SecondHand,
    /// Malformed, or a host that is reserved for examples.
    Invalid,
}

pub(crate) struct Url<'a> {
    pub(crate) text: &'a str,
    pub(crate) line: &'a Line,
    pub(crate) span: Span,
    pub(crate) standing: SourceStanding,
}

pub(crate) fn source_sections(outline: &Outline) -> Vec<Part<'_>> {
    outline.sections(Topic::Sources)
}

/// Whether some statements have an address, or a reference such as `[2]` or `[^docs]`.
pub(crate) fn cite_a_source(statements: &[Statement]) -> bool {
    statements.iter().any(|it| it.text.contains("://") || mark().is_match(&it.text))
}

/// Whether a source stands near the start of a part, or in a labelled line after it.
pub(crate) fn is_cited(part: Part<'_>) -> bool {
    let label = part.following().next().filter(|next| !next.title().is_empty() && next.lines().len() == 1);
    [part].into_iter().chain(label).any(|it| cite_a_source(nearest(it.statements())))
}

/// In order. An address in code is data unless it is in a comment, and a made-up host is a fault only where it is called a source.
pub(crate) fn urls(outline: &Outline) -> Vec<Url<'_>> {
    let listed = source_sections(outline);
    let mut urls = Vec::new();
    for line in outline.lines.iter().filter(|line| line.text.contains(":/")) {
        let is_a_label = |before: &str| before.rsplit(' ').next().is_some_and(|word| Topic::Sources.is_in(word));
        let is_cited =
            line.text.match_indices(": ").any(|(at, _)| is_a_label(&line.text[..at])) || any_holds(&listed, line.span);
        let comment = ["// ", "# "].iter().filter_map(|marker| line.text.find(marker)).min();
        let mut unread = line.span;
        for found in address().find_iter(&line.text) {
            let before = &line.text[..found.start()];
            let is_data = if line.is_code() {
                !is_comment(&line.text) && comment.is_none_or(|start| start > found.start())
            } else {
                before.ends_with('`') && !is_cited
            };
            let text = found.as_str().trim_end_matches(['.', ',', ';', '*']);
            let standing = standing(text);
            if !is_data && (is_cited || standing != SourceStanding::Invalid) {
                let span =
                    outline.text[unread].find(text).map_or(unread, |at| Span::at(unread.start() + at, text.len()));
                unread = Span::new(span.start(), line.span.end());
                urls.push(Url { text, line, span, standing });
            }
        }
    }
    urls
}

/// Where the text cites an address that stands elsewhere: `[docs][id]`, `[^id]`, or `[2]` for an entry of its sources.
pub(crate) fn references(outline: &Outline, urls: &[Url<'_>]) -> Vec<usize> {
    let listed = source_sections(outline);
    let mut lines: Vec<&Line> =
        urls.iter().filter(|url| url.standing != SourceStanding::Invalid).map(|url| url.line).collect();
    lines.dedup_by_key(|line| line.span);
    let id_of = |line: &Line| {
        let is_listed = any_holds(&listed, line.span);
        let holder = outline.part_of(line);
        let entry = holder.ancestors().filter(|part| part.is_item()).last().unwrap_or(holder);
        [line.span, entry.span()].into_iter().find_map(|span| {
            let found = pattern!(r"^[-* ]*\[([^\[\]]+)\][: ]|^(\d+)[.)] ").captures(&outline.text[span])?;
            Some(found.get(1).or(found.get(2).filter(|_| is_listed))?.as_str().to_lowercase())
        })
    };
    let ids: FxHashSet<String> = lines.into_iter().filter_map(id_of).collect();
    let mut places = Vec::new();
    for line in outline.lines.iter().filter(|line| !ids.is_empty() && !any_holds(&listed, line.span)) {
        let written = &outline.text[line.span];
        let marks = pattern!(r"\[([^\[\]]+)\]").captures_iter(written).filter_map(|found| found.get(1));
        // Straight after a name, brackets are an index.
        let marks = marks
            .filter(|id| id.as_str().starts_with('^') || !written[..id.start() - 1].ends_with(char::is_alphanumeric));
        places.extend(
            marks.filter(|id| ids.contains(&id.as_str().to_lowercase())).map(|id| line.span.start() + id.start()),
        );
    }
    places
}

fn standing(url: &str) -> SourceStanding {
    let host = pattern!(r"^https?://((?:[\pL\d-]+\.)+\pL{2,})(?::\d+)?(?:[/?#]|$)")
        .captures(url)
        .map(|found| found[1].to_lowercase());
    let is_under =
        |host: &str, site: &str| host.strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    match host {
        Some(host) if pattern!(r"(^|\.)(example\.\w+|example|test|invalid|local|your-?\w*\.com)$").is_match(&host) => {
            SourceStanding::Invalid
        }
        Some(host) if SECOND_HAND.split_whitespace().any(|site| is_under(&host, site)) => SourceStanding::SecondHand,
        Some(_) => SourceStanding::Plausible,
        None => SourceStanding::Invalid,
    }
}

/// The usable addresses in a stretch of the text.
pub(crate) fn within<'u, 'a>(urls: &'u [Url<'a>], stretch: Span) -> impl Iterator<Item = &'u Url<'a>> {
    let first = urls.partition_point(|url| url.span.start() < stretch.start());
    urls[first..]
        .iter()
        .take_while(move |url| url.span.start() < stretch.end())
        .filter(|url| url.standing != SourceStanding::Invalid)
}
