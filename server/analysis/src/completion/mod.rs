//! Completion. Each family says what fits at a place; paths, anchors and directives are the same for all.

mod directives;
mod paths;
#[cfg(test)]
mod tests;

use std::path::Path;

use kleene_syntax::yaml::{Cursor, Slot};
use kleene_syntax::{Span, Text};

use crate::db::Snapshot;
use crate::family::FAMILIES;
use crate::navigation::{self, words::is_name_part};
use crate::page::printable;
use crate::parse::{is_markdown, is_yaml};
use crate::wording::excerpt;

const LONGEST_DETAIL: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Key,
    Value,
    Folder,
    Symbol(navigation::Kind),
}

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// Plain text on one line.
    pub detail: String,
    /// What `text` replaces.
    pub span: Span,
    pub text: String,
}

/// A place in a file, and what has been found to fit there.
pub(crate) struct Completer<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) path: &'a Path,
    text: &'a Text,
    offset: usize,
    /// In YAML or front matter.
    yaml: Option<Cursor<'a>>,
    found: Vec<Completion>,
}

impl Snapshot {
    pub fn completions(&self, path: &Path, offset: usize) -> Vec<Completion> {
        let Some(text) = self.is_ours(path).then(|| self.text(path)).flatten() else { return Vec::new() };
        let header = is_markdown(path).then(|| self.front_matter(path)).flatten().map(|found| {
            Span::new(text.whole_lines(found.open).end(), found.close.map_or(found.body_start, |it| it.start() - 1))
        });
        let part = header.or(is_yaml(path).then(|| Span::new(0, text.len())));
        let yaml = part.filter(|part| part.touches(offset)).and_then(|part| Cursor::at(&text, part, offset));
        let mut completer = Completer { snapshot: self, path, text: &text, offset, yaml, found: Vec::new() };
        if !directives::complete(&mut completer) && !paths::complete_link(&mut completer) {
            FAMILIES.iter().for_each(|family| family.complete(&mut completer));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        completer.found.retain(|found| seen.insert(found.text.clone()));
        completer.found
    }
}

impl<'a> Completer<'a> {
    /// The line up to the cursor.
    pub(crate) fn before(&self) -> &'a str {
        self.text.before_on_line(self.offset)
    }

    /// The line up to the name that is being typed.
    pub(crate) fn lead(&self) -> &'a str {
        self.before().trim_end_matches(is_name_part)
    }

    pub(crate) fn is_in_yaml(&self) -> bool {
        self.yaml.is_some()
    }

    /// Whether a key of the map at `pattern` fits here. See [`Cursor::is`].
    pub(crate) fn takes_key(&self, pattern: &str) -> bool {
        self.yaml.as_ref().is_some_and(|cursor| cursor.slot != Slot::Value && cursor.is(pattern))
    }

    pub(crate) fn takes_value(&self, pattern: &str) -> bool {
        let is_in_call = self.before().rfind('(') > self.before().rfind(')');
        self.yaml.as_ref().is_some_and(|cursor| cursor.slot != Slot::Key && cursor.is(pattern) && !is_in_call)
    }

    /// Offers a key that its map does not have yet.
    pub(crate) fn key(&mut self, key: &str, kind: Kind, detail: &str) {
        let span = self.word("/");
        let rest = &self.text[Span::new(span.end(), self.text.line_at(self.offset).end())];
        let is_bare = !rest.trim_start_matches(['"', '\'']).starts_with(':') && !self.lead().ends_with(['"', '\'']);
        if self.yaml.as_ref().is_none_or(|cursor| !cursor.siblings.contains(&key)) {
            self.offer(span, key, kind, detail).text += if is_bare { ": " } else { "" };
        }
    }

    pub(crate) fn value(&mut self, value: &str, kind: Kind, detail: &str) -> &mut Completion {
        let span = self.word("");
        // Right after a key's colon, a value needs a space.
        let needs_space = self.yaml.is_some() && span.is_empty() && self.before().ends_with(':');
        let completion = self.offer(span, value, kind, detail);
        completion.text.insert_str(0, if needs_space { " " } else { "" });
        completion
    }

    /// Offers what a table lists for this place. Each row is a pattern and words; a word that ends in a colon is a key.
    pub(crate) fn table(&mut self, rows: &[(&str, &str)]) {
        for (pattern, words) in rows {
            for word in words.split_whitespace() {
                match word.strip_suffix(':') {
                    Some(key) if self.takes_key(pattern) => self.key(key, Kind::Key, ""),
                    None if self.takes_value(pattern) => _ = self.value(word, Kind::Value, ""),
                    _ => {}
                }
            }
        }
    }

    /// The name around the cursor, which may also hold the characters in `more`.
    fn word(&self, more: &str) -> Span {
        let is_part = |c: char| is_name_part(c) || more.contains(c);
        let typed = self.before().len() - self.before().trim_end_matches(is_part).len();
        let after = &self.text.as_str()[self.offset..];
        Span::new(self.offset - typed, self.text.len() - after.trim_start_matches(is_part).len())
    }

    fn offer(&mut self, span: Span, label: &str, kind: Kind, detail: &str) -> &mut Completion {
        let detail = printable(&excerpt(detail, LONGEST_DETAIL)).into_owned();
        self.found.push_mut(Completion { label: label.to_owned(), kind, detail, span, text: label.to_owned() })
    }
}
