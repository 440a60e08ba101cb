//! The parts of a Markdown text that checks ask about, read by a CommonMark parser.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{Span, Text};

#[derive(Debug, Default)]
pub struct Document {
    /// HTML comments outside code, with their delimiters.
    pub comments: Vec<Span>,
    pub code_blocks: Vec<CodeBlock>,
}

#[derive(Debug)]
pub struct CodeBlock {
    pub span: Span,
}

impl Document {
    /// Parses from `start` on. Split front matter off first: the parser's own option for it also
    /// swallows `---` blocks in mid-document.
    pub fn parse(text: &Text, start: usize) -> Document {
        let mut document = Document::default();
        let body = &text.as_str()[start..];
        for (event, range) in Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter() {
            let span = Span::from(range).shifted(start);
            match event {
                Event::Start(Tag::CodeBlock(_)) => document.code_blocks.push(CodeBlock { span }),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => document.add_comments(text, span),
                _ => {}
            }
        }
        document
    }

    fn add_comments(&mut self, text: &Text, html: Span) {
        let mut rest = html;
        while let Some(open) = text[rest].find("<!--") {
            let Some(len) = text[rest][open..].find("-->") else { return };
            let comment = Span::at(rest.start() + open, len + "-->".len());
            self.comments.push(comment);
            rest = Span::new(comment.end(), rest.end());
        }
    }
}
