//! Where a cursor is in YAML that is being typed. It goes by indentation and brackets, since such text rarely parses.

use crate::{Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Key,
    Value,
    /// After a dash, where a value or the first key of a map may follow.
    Item,
}

#[derive(Debug)]
pub struct Cursor<'a> {
    /// The keys that lead here. For a value, its own key is the last.
    pub path: Vec<&'a str>,
    pub slot: Slot,
    /// The other keys of the map that a key would join.
    pub siblings: Vec<&'a str>,
}

impl<'a> Cursor<'a> {
    /// `part` is whole lines. `None` in a comment or a block of text.
    pub fn at(text: &'a Text, part: Span, offset: usize) -> Option<Cursor<'a>> {
        let mut scanner = Scanner { text, frames: Vec::new(), keys: Vec::new(), block_text: None };
        let mut found = None;
        for line in (text.line_of(part.start())..=text.line_of(part.end())).map(|number| text.line(number)) {
            if line.touches(offset) {
                let slot = scanner.line(Span::new(line.start(), offset))?;
                found =
                    Some((scanner.frames.iter().filter_map(|frame| frame.key).collect(), slot, scanner.container()));
                scanner.frames.truncate(scanner.frames.iter().position(Frame::is_flow).unwrap_or(usize::MAX));
            } else if !text[line].trim_start().is_empty() && !text[line].trim_start().starts_with('#') {
                scanner.line(line);
            }
        }
        let (path, slot, container) = found?;
        let siblings = scanner.keys.into_iter().filter(|&(own, _)| own == container).map(|(_, key)| key).collect();
        Some(Cursor { path, slot, siblings })
    }

    /// Whether the path fits a pattern such as `rules.condition|conditions.*`. A leading `**` stands for any keys.
    pub fn is(&self, pattern: &str) -> bool {
        let (pattern, is_anywhere) = pattern.strip_prefix("**.").map_or((pattern, false), |rest| (rest, true));
        let parts: Vec<&str> = pattern.split_terminator('.').collect();
        let fits = |(part, key): (&&str, &&str)| *part == "*" || part.split('|').any(|choice| choice == *key);
        (parts.len() == self.path.len() || (is_anywhere && parts.len() < self.path.len()))
            && parts.iter().rev().zip(self.path.iter().rev()).all(fits)
    }
}

/// A key, a dash or an open bracket.
struct Frame<'a> {
    offset: usize,
    column: usize,
    key: Option<&'a str>,
    /// `{` or `[` for a bracket, and `:` for a key inside one.
    flow: Option<u8>,
}

impl Frame<'_> {
    fn is_flow(&self) -> bool {
        self.flow.is_some()
    }
}

struct Scanner<'a> {
    text: &'a Text,
    frames: Vec<Frame<'a>>,
    /// Each with the offset of what holds it.
    keys: Vec<(Option<usize>, &'a str)>,
    /// The column of the key whose value is `|` or `>`.
    block_text: Option<usize>,
}

impl Scanner<'_> {
    fn container(&self) -> Option<usize> {
        self.frames.last().map(|frame| frame.offset)
    }

    fn flow(&self) -> Option<u8> {
        self.frames.last()?.flow
    }

    /// Gives the slot at the end of the span.
    fn line(&mut self, line: Span) -> Option<Slot> {
        let source = &self.text[line];
        let mut start = source.len() - source.trim_start().len();
        self.block_text = self.block_text.filter(|&column| start > column);
        if self.block_text.is_some() {
            return None;
        }
        // A bracket that was never closed ends where its key's block does.
        if let Some(first) = self.frames.iter().position(Frame::is_flow)
            && first.checked_sub(1).is_some_and(|owner| start <= self.frames[owner].column)
            && !source[start..].starts_with([']', '}'])
        {
            self.frames.truncate(first);
        }
        let mut slot = Slot::Key;
        if self.flow().is_none() {
            let is_item = |start: usize| source[start..].starts_with("- ");
            // A list may be level with its key.
            let outlasts = |frame: &Frame<'_>| {
                frame.column < start || (frame.column == start && frame.key.is_some() && is_item(start))
            };
            self.frames.truncate(self.frames.iter().rposition(outlasts).map_or(0, |last| last + 1));
            while is_item(start) {
                self.frames.push(Frame { offset: line.start() + start, column: start, key: None, flow: None });
                (start, slot) = (source.len() - source[start + 1..].trim_start().len(), Slot::Item);
            }
        }
        self.tokens(line, start, slot)
    }

    fn tokens(&mut self, line: Span, mut start: usize, mut slot: Slot) -> Option<Slot> {
        let source = &self.text[line];
        let mut quote = None;
        for (at, byte) in source.bytes().enumerate().skip(start) {
            let frame = |key, flow| Frame { offset: line.start() + at, column: start, key, flow };
            let (is_first, flow) = (at == start, self.flow());
            let takes_key = flow.map_or(slot != Slot::Value, |flow| flow == b'{');
            match byte {
                _ if quote.is_some() => quote = quote.filter(|&open| open != byte),
                b'"' | b'\'' if is_first => quote = Some(byte),
                b'#' if is_first || source[..at].ends_with(' ') => return None,
                b' ' if is_first => start += 1,
                b' ' if source[start..].starts_with('&') => start = at + 1,
                b'|' | b'>' if is_first && flow.is_none() => self.block_text = self.frames.last().map(|it| it.column),
                b':' if takes_key && source[at + 1..].chars().next().is_none_or(char::is_whitespace) => {
                    let key = source[start..at].trim_matches([' ', '"', '\'']);
                    self.keys.push((self.container(), key));
                    self.frames.push(frame(Some(key), flow.map(|_| b':')));
                    (start, slot) = (at + 1, Slot::Value);
                }
                b'{' | b'[' if is_first => {
                    self.frames.push(frame(None, Some(byte)));
                    start = at + 1;
                }
                b',' | b'}' | b']' if flow.is_some() => {
                    self.frames.pop_if(|frame| frame.flow == Some(b':'));
                    self.frames.pop_if(|_| byte != b',');
                    start = at + 1;
                }
                _ => {}
            }
        }
        Some(self.flow().map_or(slot, |flow| if flow == b'{' { Slot::Key } else { Slot::Value }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> Option<String> {
        let (offset, text) = (text.find("$0").unwrap(), Text::new(text.replace("$0", "")));
        let cursor = Cursor::at(&text, Span::new(0, text.len()), offset)?;
        Some(format!("{} {:?} {}", cursor.path.join("."), cursor.slot, cursor.siblings.join(",")).trim().to_owned())
    }

    #[test]
    fn finds_its_place_in_half_typed_text() {
        for (text, place) in [
            ("a: 1\nb$0\nc: 2", "Key a,c"),
            ("r:\n- n: 1\n  x: 2\n- n: 2\n  $0\n  c:\n    d: 1\n", "r Key n,c"),
            ("r:\r\n  - c:\r\n      é$0\r\n    a: 1", "r.c Key"),
            ("r:\n  - $0", "r Item"),
            ("r:\n  - c: { a: T, $0\n    x: 1", "r.c Key a"),
            ("r:\n  - c: &x { a: [1, 2], b: $0}", "r.c.b Value"),
            ("a: [x,\n  \"y$0", "a Value"),
            ("a: [never closed\nb: http://c: $0", "b Value"),
            ("a: |\n  b: c\nd:\n  $0", "d Key"),
            ("{\"a\": {\"b\": 1,\n$0}}", "a Key b"),
        ] {
            assert_eq!(at(text).as_deref(), Some(place), "{text}");
        }
        assert_eq!((at("a: 1 # b$0"), at("a: >\n  b$0")), (None, None));
    }
}
