//! The fix for each fault.

use std::path::Path;

use kleene_syntax::front_matter::is_invisible;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Error, ErrorKind, Node, ScalarStyle, ValueFault, with_surrogates_joined};
use kleene_syntax::{Span, TextEdit};

use super::quoting::{quote, requote};
use super::{Fault, FaultKind, closer_of};
use crate::fix::Fix;

/// What a key takes, which tells whether a broken value was meant as text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueForm {
    Text,
    List,
    Other,
}

/// What each key that a family knows takes.
pub type KnownKeys = fn(&str) -> Option<ValueForm>;

impl Fault<'_> {
    /// `path` is the file that has the fault.
    pub fn fix(&self, path: &Path, known: KnownKeys) -> Option<Fix> {
        let is_in_conflict = self.front_matter.yaml.errors().iter().any(|it| it.kind == ErrorKind::ConflictMarker);
        match self.kind {
            // Both sides of a merge are still there, and the author has to choose.
            _ if is_in_conflict => None,
            FaultKind::Late => self.move_up(path).map(Fix::uncovering),
            // Closed as it is, it would be empty, and the fault would only be hidden.
            FaultKind::Unclosed if self.front_matter.yaml.root().is_null() => None,
            FaultKind::Unclosed => Some(self.close(path)),
            FaultKind::NotAMap => None,
            FaultKind::Yaml(error) => self.mend_yaml(path, known, error).map(Fix::uncovering),
            FaultKind::Unindented { value, .. } => Some(self.indent(path, value).uncovering()),
        }
    }

    /// Drops white space before the front matter, and puts anything else after it.
    fn move_up(&self, path: &Path) -> Option<Fix> {
        let (text, before) = (self.text(), self.before_opening());
        let mut edits = vec![TextEdit::delete(before)];
        if !text[before].chars().all(is_invisible) {
            let close = text.line_at(self.front_matter.close?.start()).end();
            edits.push(TextEdit::insert(close, [text.newline(), text[before].trim_end()].concat()));
        }
        Some(Fix::new("Move the front matter to the top").safe().edit(path, edits))
    }

    /// Unsafe, since where the fields end is a guess.
    fn close(&self, path: &Path) -> Fix {
        let text = self.text();
        if let Some(line) = self.front_matter.miswritten_close {
            let glued = text[line].trim_start_matches([' ', '\t', '-', '–', '—', '.', '`']);
            let closing = if glued.is_empty() { "---".to_owned() } else { format!("---{}", text.newline()) };
            let marks = Span::at(line.start(), line.len() - glued.len());
            return Fix::new("Close the front matter").preferred().edit(path, [TextEdit::replace(marks, closing)]);
        }
        let closing = TextEdit::insert(text.line(self.last_line()).end(), format!("{}---", text.newline()));
        Fix::new("Close the front matter").preferred().edit(path, [closing])
    }

    fn indent(&self, path: &Path, value: Span) -> Fix {
        let text = self.text();
        let indent = format!("{}  ", text.indent_at(value.start()));
        let lines = (text.line_of(value.start()) + 1..=text.line_of(value.end())).map(|line| text.line(line));
        let edits = lines.filter(|line| !line.is_empty()).map(|line| TextEdit::insert(line.start(), &indent));
        Fix::new("Indent the rest of the value").safe().edit(path, edits)
    }

    fn mend_yaml(&self, path: &Path, known: KnownKeys, error: &Error) -> Option<Fix> {
        match &error.kind {
            ErrorKind::Value { fault, value } => Some(self.mend_value(path, known, fault, *value)),
            ErrorKind::Tab => Some(self.replace_tabs(path)),
            ErrorKind::IdleTab => Some(Fix::new("Remove the tab").safe().edit(path, [TextEdit::delete(error.span)])),
            ErrorKind::MissingSpace => {
                Some(Fix::new("Add the space").safe().edit(path, [TextEdit::insert(error.span.end(), " ")]))
            }
            ErrorKind::DuplicateKey { key, first } => self.remove_repeat(path, key, *first),
            _ => None,
        }
    }

    fn replace_tabs(&self, path: &Path) -> Fix {
        let (text, front_matter) = (self.text(), self.front_matter);
        // Past the indentation of a block of text, a tab is part of that text.
        let blocks: Vec<Span> = (front_matter.yaml.root().leaves())
            .filter(|leaf| leaf.style() == Some(ScalarStyle::Block))
            .map(Node::span)
            .collect();
        let is_text = |indent: Span| text[indent].starts_with(' ') && blocks.iter().any(|block| block.contains(indent));
        let edits = (0..text.line_count())
            .map(|line| text.line_start(line))
            .skip_while(|&start| start < front_matter.open.end())
            .take_while(|&start| start < front_matter.body_start)
            .map(|start| Span::at(start, text.indent_at(start).len()))
            .filter(|&indent| text[indent].contains('\t') && !is_text(indent))
            .map(|indent| TextEdit::replace(indent, text[indent].replace('\t', "  ")));
        Fix::new("Indent with spaces").safe().edit(path, edits)
    }

    /// Only where the second entry is one line, and the same as the first.
    fn remove_repeat(&self, path: &Path, key: &str, first: Span) -> Option<Fix> {
        let (text, second) = (self.text(), self.span());
        let entry = self.front_matter.yaml.root().entry(key).filter(|entry| entry.key.span() == second)?;
        let line = text.line_at(second.start());
        let is_repeated = text[text.line_at(first.start())] == text[line] && line.contains(entry.span());
        let first_goes_on = !text.indent_at(text.whole_lines(first).end()).is_empty();
        let fix = Fix::new(format!("Remove the second {}", code(key))).safe();
        (is_repeated && !first_goes_on).then(|| fix.edit(path, [TextEdit::delete(text.whole_lines(second))]))
    }

    fn mend_value(&self, path: &Path, known: KnownKeys, fault: &ValueFault, value: Span) -> Fix {
        let (text, cause) = (self.text(), self.span());
        let (source, form) = (&text[value], self.key().and_then(known));
        if form == Some(ValueForm::List)
            && source.starts_with(['"', '\''])
            && source.contains(&format!("{},", &source[..1]))
        {
            let brackets = [TextEdit::insert(value.start(), "["), TextEdit::insert(value.end(), "]")];
            return Fix::new("Put the list in brackets").preferred().edit(path, brackets);
        }
        // In `- Bash(npm run: *)`, YAML takes the first half of the text for a key.
        let before = text.before_on_line(value.start());
        if let Some(item) = before.trim_start().strip_prefix("- ").filter(|item| item.contains('(')) {
            let whole = Span::new(value.start() - item.trim_start().len(), value.end());
            return Fix::new("Put the item in quotes").safe().edit(path, quote(text, whole));
        }
        let may_be_a_list = source.starts_with(['[', '{', '-']) && form != Some(ValueForm::Text);
        // An indented key is more likely a slip of indentation than a part of the text.
        let is_key = |line: &str| line.trim_start().split_once(':').is_some_and(|(key, _)| known(key).is_some());
        let swallows_a_key = source.lines().skip(1).any(is_key);
        let in_quotes = || Fix::new("Put the value in quotes").edit(path, requote(text, value));
        match fault {
            ValueFault::SurrogatePair => {
                let whole = TextEdit::replace(value, with_surrogates_joined(source));
                Fix::new("Write the character itself").safe().edit(path, [whole])
            }
            // As after each field in JSON.
            ValueFault::TextAfter(_) if text[Span::new(cause.end(), value.end())].trim() == "," => {
                Fix::new("Remove the comma").safe().edit(path, [TextEdit::delete(Span::new(cause.end(), value.end()))])
            }
            ValueFault::MissingComma if may_be_a_list => {
                let item_end = text.trim(Span::new(value.start(), cause.start())).end();
                Fix::new("Add the comma").safe().edit(path, [TextEdit::insert(item_end, ",")])
            }
            ValueFault::Unclosed(opener)
                if cause.start() == value.start() && (may_be_a_list || matches!(opener, '"' | '\'')) =>
            {
                let closer = closer_of(*opener);
                let fix = Fix::new(format!("Close it with `{closer}`")).preferred();
                fix.edit(path, [TextEdit::insert(value.end(), closer)])
            }
            _ if may_be_a_list || swallows_a_key => in_quotes(),
            _ => in_quotes().safe(),
        }
    }
}
