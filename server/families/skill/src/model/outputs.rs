//! The files that a page has the agent make, and that are therefore absent wherever the page names them.

use kleene_project::paths::relative;
use kleene_project::resolve::PathSort;
use kleene_project::root::root_of;
use kleene_syntax::Span;
use kleene_syntax::markdown::Link;
use rustc_hash::FxHashSet;

use super::bundled::{Bundled, bundled, with_ticks};
use super::content::Content;
use super::links::opening;

pub(crate) struct Outputs<'a> {
    content: &'a Content<'a>,
    written: FxHashSet<&'a str>,
}

impl<'a> Outputs<'a> {
    pub(crate) fn of(content: &'a Content<'a>) -> Outputs<'a> {
        let written = in_sentences(content).chain(given_in_blocks(content)).chain(redirected_to(content)).collect();
        Outputs { content, written }
    }

    /// A link starts at its page, where a command starts at the project's root.
    pub(crate) fn has(&self, path: &str) -> bool {
        let Content { snapshot, path: page, .. } = *self.content;
        let from_root = || relative(&self.content.resolver(PathSort::Link).expected(path), &root_of(snapshot, page));
        self.written.contains(path) || self.written.contains(from_root().as_str())
    }
}

fn in_sentences<'a>(content: &'a Content<'a>) -> impl Iterator<Item = &'a str> {
    let is_written = |it: &Bundled<'_>| {
        content.sentence_around(with_ticks(content, it.code_span), it.code_span.setting).names_an_output()
    };
    let is_written_link = |link: &&Link| {
        let element = Span::new(opening(content, link).start(), link.span.end());
        element.end() <= link.setting.block.end() && content.sentence_around(element, link.setting).names_an_output()
    };
    let links = content.markdown().links.iter().filter(is_written_link).map(|link| link.destination.as_str());
    bundled(content).filter(is_written).map(|it| &content.text[it.token]).chain(links)
}

/// A block that starts with a path in a comment gives the text of that file.
fn given_in_blocks<'a>(content: &'a Content<'a>) -> impl Iterator<Item = &'a str> {
    content.markdown().code_blocks.iter().filter_map(|block| {
        let first = content.text[block.span].lines().nth(1)?.trim();
        Some(first.strip_prefix("//").or(first.strip_prefix('#'))?.trim_start())
    })
}

fn redirected_to<'a>(content: &'a Content<'a>) -> impl Iterator<Item = &'a str> {
    content.text.match_indices("> ").filter_map(|(at, mark)| {
        let target = content.text.as_str()[at + mark.len()..].split(char::is_whitespace).next()?;
        // With nothing before it on its line, a `>` starts a quotation.
        (!content.text.before_on_line(at).trim_end_matches([' ', '>']).is_empty())
            .then(|| target.trim_matches(['"', '`']))
    })
}
