//! Hovers and reports, written once and rendered as Markdown or plain text.
//!
//! All text in a page is plain, with names between backticks. Whatever else it holds is escaped,
//! so words from a workspace can never become a link, a tag or a terminal command.

use std::borrow::Cow;

use kleene_syntax::words::leading_run;
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Debug, Default)]
pub struct Page(Vec<Block>);

#[derive(Clone, Debug)]
enum Block {
    Heading(usize, String),
    Paragraph(String),
    List(Vec<String>),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    Diff(String),
}

impl Page {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) -> &mut Page {
        self.0.push(Block::Heading(level, text.into()));
        self
    }

    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Page {
        self.0.push(Block::Paragraph(text.into()));
        self
    }

    /// Adds nothing if there are no items.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>) -> &mut Page {
        let items: Vec<String> = items.into_iter().collect();
        self.0.extend((!items.is_empty()).then_some(Block::List(items)));
        self
    }

    /// Adds nothing if there are no rows.
    pub fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> &mut Page {
        let rows: Vec<Vec<String>> =
            std::iter::once(header.iter().map(|&cell| cell.to_owned()).collect()).chain(rows).collect();
        self.0.extend((rows.len() > 1).then_some(Block::Table(rows)));
        self
    }

    pub fn diff(&mut self, lines: &str) -> &mut Page {
        self.0.push(Block::Diff(lines.lines().map(printable).collect::<Vec<_>>().join("\n")));
        self
    }

    pub fn append(&mut self, other: Page) -> &mut Page {
        self.0.extend(other.0);
        self
    }

    pub fn to_text(&self) -> String {
        self.render(|text| printable(text).into_owned(), |_, text| text, aligned, str::to_owned)
    }

    pub fn to_markdown(&self) -> String {
        self.render(markdown, |level, text| format!("{} {text}", "#".repeat(level)), piped, |diff| fenced("diff", diff))
    }

    /// Markdown for a popup. Tables are aligned in a fence, since Neovim and Helix do not lay them out.
    pub fn to_popup(&self) -> String {
        self.render(
            markdown,
            |_, text| format!("**{text}**"),
            |rows| fenced("text", &aligned(rows)),
            |diff| fenced("diff", diff),
        )
    }

    fn render(
        &self,
        inline: impl Fn(&str) -> String,
        heading: impl Fn(usize, String) -> String,
        table: impl Fn(&[Vec<String>]) -> String,
        diff: impl Fn(&str) -> String,
    ) -> String {
        let blocks = self.0.iter().map(|block| match block {
            Block::Heading(level, text) => heading(*level, inline(text)),
            Block::Paragraph(text) => inline(text),
            Block::List(items) => items.iter().map(|item| format!("- {}", inline(item))).collect::<Vec<_>>().join("\n"),
            Block::Table(rows) => table(rows),
            Block::Diff(lines) => diff(lines),
        });
        blocks.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or_default().max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn aligned(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<Cow<'_, str>>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    // A row's last cell may run on, so it does not widen its column.
    let width = |column: usize| {
        rows.iter().filter(|row| column + 1 < row.len()).map(|row| row[column].width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<Cow<'_, str>>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width()) + 2)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn piped(rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| {
        row.iter().map(|cell| format!(" {} |", markdown(cell).replace('|', "\\|"))).collect::<String>()
    };
    let mut lines: Vec<String> = rows.iter().map(|row| format!("|{}", line(row))).collect();
    lines.insert(1, format!("|{}", "---|".repeat(rows[0].len())));
    lines.join("\n")
}

/// Text on one line, with control characters and those that reorder text spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let hidden = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(hidden) {
        return text.into();
    }
    text.chars()
        .map(|c| if hidden(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect::<String>()
        .into()
}

/// Keeps code spans, and escapes whatever else Markdown would act on. Between double quotes, a backtick is text.
pub fn markdown(text: &str) -> String {
    let text = printable(text);
    let mut rest = text.trim();
    let mut escaped = String::with_capacity(rest.len());
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    if rest.starts_with(['#', '>', '-', '+', '='])
        || (digits > 0 && [". ", ") "].iter().any(|marker| rest[digits..].starts_with(marker)))
    {
        escaped.extend([&rest[..digits], "\\"]);
        rest = &rest[digits..];
    }
    while let Some(c) = rest.chars().next() {
        let starts_word = !escaped.ends_with(char::is_alphanumeric);
        if let Some(len) = code_span(rest).filter(|_| starts_word) {
            escaped.push_str(&rest[..len]);
            rest = &rest[len..];
            continue;
        }
        let backticks = leading_run(rest, |c| c == '`').len();
        let len = quoted_value(rest).filter(|_| starts_word).unwrap_or(backticks.max(c.len_utf8()));
        for (at, c) in rest[..len].char_indices() {
            let inside_word = escaped.ends_with(char::is_alphanumeric)
                && rest[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
            if matches!(c, '\\' | '`' | '*' | '[' | ']' | '<' | '&' | '~' | '$') || (c == '_' && !inside_word) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        rest = &rest[len..];
    }
    escaped
}

/// The length of what `wording::quoted` wrote at the start of `text`.
///
/// That value may hold double quotes of its own. `kleene_syntax::quotations` reads prose, and would end it at the first.
fn quoted_value(text: &str) -> Option<usize> {
    /// More than `wording::quoted` ever gives.
    const LONGEST: usize = 1024;
    let inside = text.strip_prefix('"')?;
    let (mut depth, mut last) = (1, None);
    for (at, _) in inside[..inside.floor_char_boundary(LONGEST)].match_indices('"') {
        if !inside[at + 1..].starts_with(|c: char| c.is_alphanumeric() || matches!(c, '`' | '"')) {
            (depth, last) = (depth - 1, Some(at + 2));
        } else if at == 0 || inside[..at].ends_with(' ') {
            depth += 1;
        }
        if depth == 0 {
            break;
        }
    }
    last
}

/// The length of the code span that starts `text`.
fn code_span(text: &str) -> Option<usize> {
    let run = |from: usize| text[from..].bytes().take_while(|&byte| byte == b'`').count();
    let opening = Some(run(0)).filter(|&len| len > 0)?;
    let mut at = opening;
    loop {
        at += text[at..].find('`')?;
        let closing = run(at);
        at += closing;
        if closing == opening {
            return Some(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use kleene_syntax::wording::code;

    use super::*;

    #[test]
    fn a_backtick_in_a_quotation_or_a_word_opens_no_name() {
        assert_eq!(markdown(r#""a`b" and "`c`" go to `d`"#), r#""a\`b" and "\`c\`" go to `d`"#);
        assert_eq!(markdown(r#""say "hi" `" goes to `"d"`"#), r#""say "hi" \`" goes to `"d"`"#);
        assert_eq!(markdown("it`s in `d`"), r"it\`s in `d`");
    }

    #[test]
    fn workspace_text_stays_text() {
        let mut page = Page::default();
        page.paragraph(format!("# {} [x](command:y) <b>\u{1b}[31m\nhas_init _a_", code("a`b")));
        page.table(&["h"], [vec!["a|b ```".to_owned()]]);
        let paragraph = r"\# `` a`b `` \[x\](command:y) \<b>\\u{1b}\[31m\\nhas_init \_a\_";
        assert_eq!(page.to_markdown(), format!("{paragraph}\n\n| h |\n|---|\n| a\\|b \\`\\`\\` |\n"));
        assert_eq!(page.to_popup(), format!("{paragraph}\n\n````text\nh\na|b ```\n````\n"));
    }
}
