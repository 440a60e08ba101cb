//! The sentences of a command, and of the comments and descriptions in YAML.

use kleene_syntax::sentences::sentences;
use kleene_syntax::{Span, Text, markdown, pattern, yaml};

use super::sense::may_have_sense;

/// A sentence, with what tells its subject if it names none.
pub(super) struct Passage {
    pub(super) sentence: Span,
    pub(super) previous: Option<Span>,
    pub(super) heading: Option<Span>,
    /// Whether its place alone shows that it is about a mapping's rules.
    pub(super) is_among_rules: bool,
}

pub(super) fn in_markdown(text: &Text, body: &markdown::Document) -> Vec<Passage> {
    // Code is an example, unless it spells out how the rules are gone through.
    let is_algorithm = |block: &Span| pattern!(r"\bfor(each| each)? \(?\w*rule\b").is_match(&text[*block]);
    let examples = body.code_blocks.iter().map(|block| block.span).filter(|block| !is_algorithm(block));
    let mut left_out: Vec<Span> = examples.chain(body.comments.iter().copied()).collect();
    left_out.sort();
    let is_read = |line: &Span| {
        let begun = left_out.partition_point(|part| part.start() <= line.start());
        left_out[..begun].last().is_none_or(|part| part.end() <= line.start())
    };
    let heading_at = |offset: usize| body.heading_before(offset).map(|heading| text.trim(heading.span));
    let stands_alone = |line: Span| {
        body.code_block_at(line.start()).is_some() || heading_at(line.start()).is_some_and(|it| it.meets(line))
    };
    let lines = (0..text.line_count()).map(|line| text.trim(text.line(line))).filter(is_read);
    let mut passages: Vec<Passage> = Vec::new();
    for sentence in paragraphs(text, lines, stands_alone).into_iter().flat_map(|it| bare_sentences(text, it)) {
        let previous = passages.last().map(|passage| passage.sentence);
        passages.push(Passage { sentence, previous, heading: heading_at(sentence.start()), is_among_rules: false });
    }
    passages
}

pub(super) fn in_yaml(document: &yaml::Document, is_about_rules: impl Fn(Span) -> bool) -> Vec<Passage> {
    let text = document.text();
    let is_for_people = |comment: &Span| !pattern!(r"^#\s*(kleene|expect):").is_match(&text[*comment]);
    let follows_value = |comment: Span| !text.before_on_line(comment.start()).trim().is_empty();
    let comments = paragraphs(text, document.comments().iter().copied().filter(is_for_people), follows_value);
    let own = document.root().get("description").map(yaml::Node::span);
    let descriptions = document.root().keyed_leaves().filter(|(key, _)| *key == "description").map(|(_, it)| it.span());
    let comments = comments.into_iter().map(|comment| (comment, is_about_rules(comment)));
    let mut passages = Vec::new();
    let all = comments.chain(descriptions.map(|it| (it, Some(it) == own && is_about_rules(it))));
    for (paragraph, is_among_rules) in all.filter(|&(paragraph, _)| may_have_sense(&text[paragraph])) {
        let mut previous = None;
        for sentence in bare_sentences(text, paragraph) {
            passages.push(Passage { sentence, previous: previous.replace(sentence), heading: None, is_among_rules });
        }
    }
    passages
}

/// Joins the lines that continue each other.
fn paragraphs(text: &Text, lines: impl Iterator<Item = Span>, stands_alone: impl Fn(Span) -> bool) -> Vec<Span> {
    let mut paragraphs: Vec<Span> = Vec::new();
    let mut is_open = false;
    for line in lines.filter(|line| text[*line].contains(char::is_alphanumeric)) {
        let is_alone = stands_alone(line);
        let starts_item = pattern!(r"^[#>\s]*([-*+] |\d+[.)] |\||[\w-]+: )").is_match(&text[line]);
        let is_next = |last: &&mut Span| text.line_of(last.end()) + 1 == text.line_of(line.start());
        match paragraphs.last_mut().filter(is_next) {
            Some(last) if is_open && !is_alone && !starts_item => *last = last.cover(line),
            _ => paragraphs.push(line),
        }
        is_open = !is_alone;
    }
    paragraphs
}

/// Each without the markup before it.
fn bare_sentences(text: &Text, paragraph: Span) -> impl Iterator<Item = Span> {
    sentences(text, paragraph, &[]).into_iter().filter_map(move |sentence| {
        let first_letter = text[sentence].find(char::is_alphabetic)?;
        Some(Span::new(sentence.start() + first_letter, sentence.end()))
    })
}
