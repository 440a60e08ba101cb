//! What Claude Code makes of an agent's `tools` and `disallowedTools`.

use kleene_project::hosts::shape::Shape;
use kleene_project::hosts::tools::{may_be_claude_tool, mentions};
use kleene_syntax::Span;
use kleene_syntax::yaml::Node;

pub(crate) struct Tool<'a> {
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    /// As `Bash(rm *)` has.
    pub(crate) has_pattern: bool,
}

impl Tool<'_> {
    pub(crate) fn may_exist(&self) -> bool {
        may_be_claude_tool(self.name)
    }
}

/// It reads a text or the texts in a list, and finds no tool in anything else.
pub(crate) fn tools_in(list: Node<'_>) -> Vec<Tool<'_>> {
    let texts =
        list.items().chain([list]).filter_map(|item| Some((item, item.text().filter(|_| Shape::Text.takes(item))?)));
    let tools = texts.flat_map(|(item, text)| {
        let found = mentions(text);
        let spans = item.spans_of(&found.iter().map(|mention| mention.name).collect::<Vec<_>>());
        found.into_iter().zip(spans).map(|(it, span)| Tool { name: &text[it.name], span, has_pattern: it.has_pattern })
    });
    tools.collect()
}
