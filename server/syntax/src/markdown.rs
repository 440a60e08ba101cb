//! The parts of a Markdown text that checks ask about, read by a CommonMark parser.

mod fences;
mod tags;
#[cfg(test)]
mod tests;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

use crate::{Span, Text, pattern};

/// Every list is in order of position, except that a link by reference points to its definition.
#[derive(Debug, Default)]
pub struct Document {
    pub headings: Vec<Heading>,
    /// Images too.
    pub links: Vec<Link>,
    pub code_spans: Vec<CodeSpan>,
    pub code_blocks: Vec<CodeBlock>,
    pub tables: Vec<Span>,
    /// List items. One comes before those in it.
    pub items: Vec<Span>,
    /// HTML comments outside code, with their delimiters.
    pub comments: Vec<Span>,
    /// The values of `id` and `name` attributes in HTML, and the text of HTML headings.
    pub html_ids: Vec<Span>,
}

#[derive(Debug)]
pub struct Heading {
    pub span: Span,
    pub level: usize,
    /// Without markup.
    pub text: String,
}

#[derive(Debug)]
pub struct Link {
    pub destination: String,
    /// Where the destination is written.
    pub span: Span,
    pub setting: Setting,
}

#[derive(Debug)]
pub struct CodeSpan {
    /// Without its backticks.
    pub span: Span,
    pub is_in_link: bool,
    pub setting: Setting,
}

/// The words around an inline element.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setting {
    /// Its paragraph, list item, heading or table row.
    pub block: Span,
    /// In a list or table, the paragraph that introduces it.
    pub lead_in: Option<Span>,
}

#[derive(Debug)]
pub struct CodeBlock {
    pub span: Span,
    /// Whether it is a fence that runs on to the end of the text, or to the end of the next fence.
    pub is_unclosed: bool,
}

impl CodeBlock {
    /// The first word after its opening fence. It is empty if there is none.
    pub fn language<'a>(&self, text: &'a str) -> &'a str {
        pattern!(r"^[`~]{3,} *([\w+#-]*)").captures(&text[self.span]).map_or("", |it| it.extract::<1>().1[0])
    }
}

/// Whether the language of a fence is that of a shell.
pub fn is_shell(language: &str) -> bool {
    pattern!(r"^(\w{0,2}sh|\w*shell|console)$").is_match(language)
}

impl Document {
    /// Parses from `start` on. Split front matter off first: the parser's own option for it also
    /// swallows `---` blocks in mid-document.
    pub fn parse(text: &Text, start: usize) -> Document {
        // The parser takes a lone CR for a line end only in some places.
        let with_lf = (text.newline() == "\r" && !text.contains('\n')).then(|| Text::new(text.replace('\r', "\n")));
        let text = with_lf.as_ref().unwrap_or(text);
        let without_tags = tags::without_wrappers(text);
        let text = without_tags.as_ref().unwrap_or(text);
        let document = Reader::read(text, start);
        // People put a fence inside one of the same length, and mean all of it as code.
        fences::without_nested(text, &document.code_blocks)
            .map_or(document, |flattened| Reader::read(&flattened, start))
    }

    pub fn code_block_at(&self, offset: usize) -> Option<&CodeBlock> {
        let begun = self.code_blocks.partition_point(|block| block.span.start() <= offset);
        self.code_blocks[..begun].last().filter(|block| block.span.touches(offset))
    }

    /// Whether it starts in a block of code, or lies between backticks.
    pub fn is_in_code(&self, span: Span) -> bool {
        self.code_block_at(span.start()).is_some() || self.code_spans.iter().any(|it| it.span.contains(span))
    }

    /// For each heading, what follows it up to the next one of its level or above.
    pub fn sections(&self, text: &Text) -> Vec<Span> {
        let mut ends = [text.len(); 7];
        let mut section = |heading: &Heading| {
            let span = Span::new(text.trim(heading.span).end(), ends[heading.level]);
            ends[heading.level..].fill(heading.span.start());
            span
        };
        let mut sections: Vec<Span> = self.headings.iter().rev().map(&mut section).collect();
        sections.reverse();
        sections
    }

    pub fn heading_before(&self, offset: usize) -> Option<&Heading> {
        self.headings[..self.headings.partition_point(|heading| heading.span.start() <= offset)].last()
    }
}

struct Reader<'a> {
    source: &'a str,
    /// Those of links by reference, by their labels in lower case.
    definitions: FxHashMap<String, Span>,
    document: Document,
    setting: Setting,
    /// The block that has just ended, if it was a paragraph.
    last_paragraph: Option<Span>,
    open_lists: usize,
    open_links: usize,
    is_in_heading: bool,
}

impl Reader<'_> {
    fn read(source: &str, start: usize) -> Document {
        let parser = Parser::new_ext(&source[start..], Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
        let definitions = parser.reference_definitions().iter();
        let definitions: FxHashMap<String, Span> = definitions
            .map(|(label, found)| (label.to_lowercase(), Span::from(found.span.clone()).shifted(start)))
            .collect();
        let mut reader = Reader {
            source,
            definitions,
            document: Document::default(),
            setting: Setting::default(),
            last_paragraph: None,
            open_lists: 0,
            open_links: 0,
            is_in_heading: false,
        };
        for (event, range) in parser.into_offset_iter() {
            reader.take(event, Span::from(range).shifted(start));
        }
        reader.document
    }

    fn take(&mut self, event: Event<'_>, span: Span) {
        match event {
            Event::Start(Tag::Paragraph | Tag::TableHead | Tag::TableRow) => self.setting.block = span,
            Event::Start(Tag::Item) => self.setting.block = *self.document.items.push_mut(span),
            Event::End(TagEnd::Paragraph) => self.last_paragraph = Some(span),
            Event::Start(Tag::List(_)) => self.open_list(),
            Event::Start(Tag::Table(_)) => {
                self.document.tables.push(span);
                self.open_list();
            }
            Event::End(TagEnd::List(_) | TagEnd::Table) => self.close_list(),
            Event::Start(Tag::Heading { level, .. }) => {
                (self.setting.block, self.last_paragraph, self.is_in_heading) = (span, None, true);
                self.document.headings.push(Heading { span, level: level as usize, text: String::new() });
            }
            Event::End(TagEnd::Heading(_)) => self.is_in_heading = false,
            Event::Text(words) => self.add_to_heading(&words),
            Event::SoftBreak => self.add_to_heading(" "),
            Event::Code(words) => self.add_code_span(&words, span),
            Event::Start(Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. }) => {
                self.open_links += 1;
                if let Some(written) = self.destination_of(span, link_type, &id) {
                    self.add_link(dest_url.into_string(), written);
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.open_links -= 1,
            Event::Start(Tag::CodeBlock(kind)) => {
                self.last_paragraph = None;
                let is_unclosed = matches!(kind, CodeBlockKind::Fenced(_)) && fences::runs_on(self.source, span);
                self.document.code_blocks.push(CodeBlock { span, is_unclosed });
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.add_html(span),
            _ => {}
        }
    }

    /// A table counts as a list.
    fn open_list(&mut self) {
        if self.open_lists == 0 {
            self.setting.lead_in = self.last_paragraph;
        }
        self.open_lists += 1;
    }

    fn close_list(&mut self) {
        self.open_lists -= 1;
        if self.open_lists == 0 {
            (self.setting.lead_in, self.last_paragraph) = (None, None);
        }
    }

    fn add_code_span(&mut self, words: &str, with_ticks: Span) {
        self.add_to_heading(words);
        let ticks = self.source[with_ticks].bytes().take_while(|&byte| byte == b'`').count();
        let span = Span::new(with_ticks.start() + ticks, with_ticks.end() - ticks);
        self.document.code_spans.push(CodeSpan { span, is_in_link: self.open_links > 0, setting: self.setting });
    }

    /// Where a link's destination is written, with any title.
    fn destination_of(&self, link: Span, link_type: LinkType, label: &str) -> Option<Span> {
        match link_type {
            LinkType::Inline => Some(Span::new(link.start() + self.source[link].rfind("](")? + 2, link.end() - 1)),
            LinkType::Autolink | LinkType::Email => None,
            _ => {
                let line = *self.definitions.get(&label.to_lowercase())?;
                Some(Span::new(line.start() + self.source[line].find("]:")? + 2, line.end()))
            }
        }
    }

    fn add_link(&mut self, destination: String, written: Span) {
        // With escapes in it, a destination is not written as it reads.
        let exact = self.source[written].find(&destination).map(|at| Span::at(written.start() + at, destination.len()));
        self.document.links.push(Link { destination, span: exact.unwrap_or(written), setting: self.setting });
    }

    fn add_to_heading(&mut self, words: &str) {
        if let Some(heading) = self.document.headings.last_mut().filter(|_| self.is_in_heading) {
            heading.text.push_str(words);
        }
    }

    fn add_html(&mut self, html: Span) {
        let mut rest = html;
        while let Some(open) = self.source[rest].find("<!--") {
            let Some(len) = self.source[rest][open..].find("-->") else { break };
            let comment = Span::at(rest.start() + open, len + "-->".len());
            self.document.comments.push(comment);
            rest = Span::new(comment.end(), rest.end());
        }
        let source = &self.source[html];
        let is_heading = |at: usize| source[at + 2..].starts_with(['1', '2', '3', '4', '5', '6']);
        for (at, _) in source.match_indices("<h").filter(|&(at, _)| is_heading(at)) {
            let Some((tag, title)) = source[at + 1..].split('<').next().and_then(|element| element.split_once('>'))
            else {
                continue;
            };
            self.document.html_ids.push(Span::at(html.start() + at + tag.len() + 2, title.len()));
        }
        for (at, _) in source
            .match_indices('=')
            .filter(|&(at, _)| source[..at].ends_with(" id") || source[..at].ends_with(" name"))
        {
            let value = source[at + 1..].trim_start_matches(['"', '\'']);
            let len = value.find(['"', '\'', ' ', '>']).unwrap_or(value.len());
            self.document.html_ids.push(Span::at(html.end() - value.len(), len));
        }
    }
}
