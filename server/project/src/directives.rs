//! Comments that speak to Kleene: `# kleene: engine=first-match` and `# kleene: ignore[code] -- why`.

use std::path::Path;

use kleene_db::{Query, Snapshot};
use kleene_syntax::{Span, Text, pattern, yaml};
use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::data::data_tree;
use crate::paths::{is_markdown, is_script};
use crate::settings::{Options, Problem, Remarks, Selector};

pub const PREFIX: &str = "kleene:";

#[derive(Default)]
pub struct Directives {
    pub options: Options,
    /// Those for the whole file, then the others in order of position.
    pub suppressions: Vec<Suppression>,
    /// One that repeats another in the same scope is left out, and so is unused.
    by_selector: FxHashMap<String, Vec<usize>>,
    pub pointers: Vec<Pointer>,
    pub remarks: Remarks,
}

/// `evidence[quality/rollback]` says that what follows is meant for that check.
pub struct Pointer {
    pub code: String,
    /// The line that it speaks of.
    pub scope: Span,
}

pub struct Suppression {
    /// A code or a family.
    pub selector: String,
    pub span: Span,
    pub comment: Span,
    /// Whether its comment says nothing else.
    pub is_alone: bool,
    /// Where a finding must start. `None` is the whole file.
    scope: Option<Span>,
}

/// Whether a comment, with its delimiters, is a directive.
pub fn is_directive(comment: &str) -> bool {
    comment.trim_start_matches(['#', '<', '!', '-', '/']).trim_start().starts_with(PREFIX)
}

impl Query for Directives {
    const IS_TRANSIENT: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Directives {
        let mut directives = Directives::default();
        let has_any = |text: &Text| memmem::find(text.as_bytes(), PREFIX.as_bytes()).is_some();
        let Some(text) = snapshot.text(path).filter(has_any) else { return directives };
        let mut layout = Layout { text: &text, comments: Vec::new(), blocks: Vec::new() };
        if is_markdown(path) {
            snapshot.front_matter(path).inspect(|front_matter| layout.add_yaml(&front_matter.yaml));
            if let Some(body) = snapshot.markdown(path) {
                layout.comments.extend(&body.comments);
                layout.blocks.extend(body.code_blocks.iter().map(|block| text.trim(block.span)));
            }
        } else if is_script(path) {
            let comments = pattern!(r"(?m)(?:^|[ \t\r])(// *kleene:[^\r\n]*)").captures_iter(&text);
            layout.comments.extend(comments.filter_map(|found| Some(Span::from(found.get(1)?.range()))));
        } else {
            data_tree(snapshot, path).inspect(|document| layout.add_yaml(document));
        }
        for (comment, scope) in layout.scopes().into_iter().filter(|&(comment, _)| is_directive(&text[comment])) {
            directives.read(&text, comment, scope);
        }
        directives.suppressions.sort_by_key(|suppression| suppression.scope);
        for (index, suppression) in directives.suppressions.iter().enumerate() {
            let same = directives.by_selector.entry(suppression.selector.clone()).or_default();
            if same.last().is_none_or(|&last| directives.suppressions[last].scope != suppression.scope) {
                same.push(index);
            }
        }
        directives
    }
}

impl Directives {
    /// The indices of the suppressions that cover a finding, given the code and the family of its check.
    pub fn suppressing(&self, selectors: [&str; 2], span: Span) -> Vec<usize> {
        let covering = |indices: &Vec<usize>| {
            let scope = |index: usize| self.suppressions[index].scope;
            let for_file = indices.first().copied().filter(|&index| scope(index).is_none());
            let begun = indices.partition_point(|&index| scope(index).is_none_or(|it| it.start() <= span.start()));
            let for_line = indices[..begun]
                .iter()
                .rev()
                .take_while(|&&index| scope(index).is_some_and(|it| it.touches(span.start())));
            for_line.copied().chain(for_file).collect::<Vec<_>>()
        };
        selectors.iter().filter_map(|selector| self.by_selector.get(*selector)).flat_map(covering).collect()
    }

    fn read(&mut self, text: &Text, comment: Span, scope: Span) {
        let written = text[comment].trim_end_matches("-->");
        let start = written.find(PREFIX).unwrap_or_default() + PREFIX.len();
        let end = written.find(" -- ").unwrap_or(written.len());
        let body = text.trim(Span::new(start, end).shifted(comment.start()));
        if body.is_empty() {
            self.remarks.problems.push(Problem::new(
                comment,
                "This directive is empty. Write `ignore[code]` or `key=value` after `kleene:`.",
            ));
        }
        let mut rest = body;
        while !rest.is_empty() {
            let takes_codes = |word: &str| ["ignore", "ignore-file", "evidence"].contains(&word);
            let list = text[rest].split_once('[').filter(|(word, _)| takes_codes(word));
            let word = match list.and_then(|(word, after)| Some((word, after.find(']')?))) {
                Some((word, len)) => {
                    let selectors = Span::at(rest.start() + word.len() + 1, len);
                    let is_alone = rest == body && selectors.end() + 1 == body.end() && !text[selectors].contains(',');
                    for Selector { text: selector, span } in selectors_in(text, selectors) {
                        self.remarks.selectors.push(Selector { text: selector.clone(), span });
                        if word == "evidence" {
                            self.pointers.push(Pointer { code: selector, scope });
                        } else {
                            let scope = (word == "ignore").then_some(scope);
                            self.suppressions.push(Suppression { selector, span, comment, is_alone, scope });
                        }
                    }
                    Span::new(rest.start(), selectors.end() + 1)
                }
                None => {
                    let word = Span::at(rest.start(), text[rest].find(char::is_whitespace).unwrap_or(rest.len()));
                    self.remarks.problems.extend(self.options.set_by_directive(text, word).err());
                    word
                }
            };
            rest = text.trim(Span::new(word.end(), rest.end()));
        }
    }
}

fn selectors_in(text: &Text, list: Span) -> impl Iterator<Item = Selector> {
    let mut start = list.start();
    text[list].split(',').map(move |part| {
        let span = text.trim(Span::at(start, part.len()));
        start += part.len() + 1;
        Selector { text: text[span].to_owned(), span }
    })
}

/// A file's comments, and the stretches that cannot hold one: scalars and code blocks.
struct Layout<'a> {
    text: &'a Text,
    comments: Vec<Span>,
    blocks: Vec<Span>,
}

impl Layout<'_> {
    fn add_yaml(&mut self, document: &yaml::Document) {
        self.comments.extend(document.comments());
        self.blocks.extend(document.scalars().map(yaml::Node::span));
    }

    /// Each comment with what it speaks of: its own line if it follows something there, else the next line that is no comment.
    fn scopes(&self) -> Vec<(Span, Span)> {
        let text = self.text;
        let mut scopes: Vec<(Span, Span)> = Vec::new();
        for &comment in self.comments.iter().rev() {
            let rest = Span::new(comment.end(), text.line_at(comment.end()).end());
            let stands_alone = text.before_on_line(comment.start()).trim().is_empty() && text[rest].trim().is_empty();
            let next = text.trim(Span::new(comment.end(), text.len())).start();
            let scope = match scopes.last() {
                _ if !stands_alone => self.with_blocks(text.line_at(comment.start())),
                Some(&(below, scope)) if below.start() == next => scope.cover(below),
                _ => self.with_blocks(text.line_at(next)),
            };
            scopes.push((comment, scope));
        }
        scopes.reverse();
        scopes
    }

    /// A line, with the rest of a block that starts on it.
    fn with_blocks(&self, line: Span) -> Span {
        let begun = self.blocks.partition_point(|block| block.start() <= line.end());
        self.blocks[..begun].last().map_or(line, |block| Span::new(line.start(), line.end().max(block.end())))
    }
}
