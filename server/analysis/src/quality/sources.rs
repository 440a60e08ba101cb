//! The addresses that a pack cites.

use kleene_syntax::Span;

use super::outline::{Line, Outline, Part, is_comment};

/// Sites where anyone may write about anything.
const SECOND_HAND: &str = "medium.com dev.to stackoverflow.com stackexchange.com reddit.com wikipedia.org youtube.com youtu.be w3schools.com \
    geeksforgeeks.org tutorialspoint.com blogspot.com wordpress.com substack.com hashnode.dev quora.com twitter.com x.com linkedin.com news.ycombinator.com";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Plausible,
    SecondHand,
    /// Malformed, or a host that is reserved for examples.
    Invalid,
}

pub(super) struct Url<'a> {
    pub(super) text: &'a str,
    pub(super) line: &'a Line,
    pub(super) span: Span,
    pub(super) standing: Standing,
}

pub(super) fn source_sections(outline: &Outline) -> Vec<Part<'_>> {
    outline.sections(pattern!(r"\b(sources|citations|bibliography|further reading)\b|^(references|links|resources)$"))
}

/// In order. An address in code is data unless it is in a comment, and a made-up host is a fault only where it is called a source.
pub(super) fn urls(outline: &Outline) -> Vec<Url<'_>> {
    let listed = source_sections(outline);
    let mut urls = Vec::new();
    for line in outline.lines.iter().filter(|line| line.text.contains(":/")) {
        let is_cited = pattern!(r"\b(sources?|docs|documentation|reference)\W{0,3}:\s").is_match(&line.text)
            || listed.iter().any(|section| section.extent().contains(line.span));
        for found in pattern!(r#"\bhttps?:/[^\s<>()\[\]`"'|]*"#).find_iter(&line.text) {
            let before = &line.text[..found.start()];
            let is_data = if line.is_code() {
                !is_comment(&line.text) && !before.contains("// ") && !before.contains("# ")
            } else {
                before.ends_with('`') && !is_cited
            };
            let text = found.as_str().trim_end_matches(['.', ',', ';', '*']);
            let standing = standing(text);
            if !is_data && (is_cited || standing != Standing::Invalid) {
                urls.push(Url { text, line, span: outline.locate(line, text), standing });
            }
        }
    }
    urls
}

fn standing(url: &str) -> Standing {
    let host = pattern!(r"^https?://((?:[\pL\d-]+\.)+\pL{2,})(?::\d+)?(?:[/?#]|$)")
        .captures(url)
        .map(|found| found[1].to_lowercase());
    let is_under =
        |host: &str, site: &str| host.strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    match host {
        Some(host) if pattern!(r"(^|\.)(example\.\w+|example|test|invalid|local|your-?\w*\.com)$").is_match(&host) => {
            Standing::Invalid
        }
        Some(host) if SECOND_HAND.split_whitespace().any(|site| is_under(&host, site)) => Standing::SecondHand,
        Some(_) => Standing::Plausible,
        None => Standing::Invalid,
    }
}

/// The usable addresses in a stretch of the text.
pub(super) fn within<'u, 'a>(urls: &'u [Url<'a>], stretch: Span) -> impl Iterator<Item = &'u Url<'a>> {
    let first = urls.partition_point(|url| url.span.start() < stretch.start());
    urls[first..]
        .iter()
        .take_while(move |url| url.span.start() < stretch.end())
        .filter(|url| url.standing != Standing::Invalid)
}
