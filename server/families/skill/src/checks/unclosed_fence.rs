use kleene_lint::{Sink, check};
use kleene_syntax::Span;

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
}

fn run(content: &Content<'_>, sink: &mut Sink<'_>) {
    let text = &content.text;
    for block in content.markdown.code_blocks.iter().filter(|block| block.is_unclosed) {
        let opening = text.trim(Span::new(block.span.start(), text.line_at(block.span.start()).end()));
        let last_line = text.line_of(text.trim(block.span).end()) + 1;
        let message = format!(
            "This fence has no closing line of its own, so everything up to line {last_line} reads as code. Close it, or make it longer than the fences inside it."
        );
        sink.report(opening, message);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_body};

    #[test]
    fn a_fence_that_runs_into_the_next_one() {
        check(&CHECK, &with_body("```sh\n#<^^^ info: up to line 10\na\n\n```sh\nb\n```\n"));
    }
}
