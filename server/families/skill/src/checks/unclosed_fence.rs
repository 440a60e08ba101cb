use kleene_lint::{Sink, check};
use kleene_syntax::Span;
use memchr::{memchr2_iter, memmem};

use crate::model::content::Content;

check! {
    /// A code fence that is never closed.
    ///
    /// All that follows it reads as code, to the end of the file or of the next fence: headings are no
    /// headings, and links there are not checked.
    ///
    /// ````markdown bad
    /// //- skills/ship/SKILL.md
    /// ```sh
    /// git tag v1
    ///
    /// ## Publish
    /// ````
    ///
    /// ````markdown good
    /// //- skills/ship/SKILL.md
    /// ```sh
    /// git tag v1
    /// ```
    ///
    /// ## Publish
    /// ````
    code: "skill/unclosed_fence",
    severity: Info,
    reads: Content,
    when: may_run_on,
}

fn run(content: &Content<'_>, sink: &mut Sink<'_>) {
    let text = &content.text;
    for block in content.markdown().code_blocks.iter().filter(|block| block.is_unclosed) {
        let opening = text.trim(Span::new(block.span.start(), text.line_at(block.span.start()).end()));
        let last_line = text.line_of(text.trim(block.span).end()) + 1;
        let message = format!(
            "This fence has no closing line of its own, so everything up to line {last_line} reads as code. Close it, or make it longer than the fences inside it."
        );
        sink.report(opening, message);
    }
}

fn may_run_on(content: &Content<'_>) -> bool {
    let body_start = content.snapshot.front_matter(content.path).map_or(0, |front_matter| front_matter.body_start);
    !has_simple_fences(&content.text.as_str()[body_start..])
}

/// Whether every fence is three backticks, is closed by the next, and cannot be a part of some HTML.
fn has_simple_fences(text: &str) -> bool {
    let mut markers = memmem::find_iter(text.as_bytes(), "```");
    let mut prose_start = 0;
    while let Some(open) = markers.next() {
        let Some(close) = markers.next() else { return false };
        if !is_simple_pair(text, open, close) || has_html_block(&text[prose_start..open]) {
            return false;
        }
        prose_start = close;
    }
    memmem::find(text.as_bytes(), b"~~~").is_none()
}

/// Whether two markers start their lines equally far in, and no line between them could end a list item around them.
fn is_simple_pair(text: &str, open: usize, close: usize) -> bool {
    let indent_of = |at: usize| {
        let before = text[..at].trim_end_matches(' ');
        (before.is_empty() || before.ends_with('\n')).then(|| &text[before.len()..at])
    };
    let Some(indent) = indent_of(open).filter(|&indent| indent_of(close) == Some(indent)) else { return false };
    let info_of = |at: usize| text[at + 3..].split('\n').next().unwrap_or_default().trim_end();
    let is_inside = |line: &str| line.is_empty() || line.starts_with(indent);
    !info_of(open).contains(['`', '\r'])
        && info_of(close).is_empty()
        && (indent.is_empty() || text[open..close].split(['\n', '\r']).skip(1).all(is_inside))
}

fn has_html_block(prose: &str) -> bool {
    memchr2_iter(b'<', b'\r', prose.as_bytes()).any(|at| match prose.as_bytes()[at] {
        b'<' => prose[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n'),
        _ => !prose[at + 1..].starts_with('\n'),
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_body};

    #[test]
    fn a_fence_whose_list_item_ends_before_it_does() {
        check(&CHECK, &with_body("- a\n  ```sh\n  b\n\n  ```\n"));
        check(&CHECK, &with_body("- a\n  ```sh\nb\n  ```\n# ^^^ info: up to line\nc\n"));
    }

    #[test]
    fn a_fence_that_runs_into_the_next_one() {
        check(&CHECK, &with_body("```sh\n#<^^^ info: up to line 10\na\n\n```sh\nb\n```\n"));
    }
}
