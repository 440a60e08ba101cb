//! A place in a file, and what fits there.

use std::path::{Path, PathBuf};

use kleene_db::{FileKind, Snapshot};
use kleene_project::paths::{extension, is_markdown, is_skipped, is_yaml};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::wording::excerpt;
use kleene_syntax::words::is_name_part;
use kleene_syntax::yaml::{Cursor, Slot};
use kleene_syntax::{Span, Text, json};

use crate::names::NameKind;
use crate::page::printable;

const LONGEST_DETAIL: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Folder,
    Symbol(NameKind),
}

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Plain text on one line.
    pub detail: String,
    /// What `text` replaces.
    pub span: Span,
    pub text: String,
    /// Whether it is a key after which there are values to choose from.
    pub has_values: bool,
}

/// A place in a file, and what has been found to fit there.
pub struct Completer<'a> {
    pub snapshot: &'a Snapshot,
    pub path: &'a Path,
    text: &'a Text,
    offset: usize,
    /// In YAML or front matter.
    yaml: Option<Cursor<'a>>,
    pub found: Vec<Completion>,
    /// Whether something has taken this place for a path.
    pub is_at_path: bool,
}

impl<'a> Completer<'a> {
    pub fn new(snapshot: &'a Snapshot, path: &'a Path, text: &'a Text, offset: usize) -> Completer<'a> {
        let header = is_markdown(path).then(|| snapshot.front_matter(path)).flatten().map(|found| {
            Span::new(text.whole_lines(found.open).end(), found.close.map_or(found.body_start, |it| it.start() - 1))
        });
        let part = header.or(is_yaml(path).then(|| Span::new(0, text.len())));
        let yaml = part.filter(|part| part.touches(offset)).and_then(|part| Cursor::at(text, part, offset));
        Completer { snapshot, path, text, offset, yaml, found: Vec::new(), is_at_path: false }
    }

    /// The place of the value, if `key` were written here. `None` outside YAML.
    pub fn after_key<'k>(&self, key: &'k str) -> Option<Completer<'k>>
    where
        'a: 'k,
    {
        let path = self.yaml.as_ref()?.path.iter().copied().chain([key]).collect();
        let yaml = Some(Cursor { path, slot: Slot::Value, siblings: Vec::new() });
        Some(Completer { yaml, found: Vec::new(), is_at_path: false, ..*self })
    }

    /// The line up to the cursor.
    pub fn before(&self) -> &'a str {
        self.text.before_on_line(self.offset)
    }

    /// The line up to the name that is being typed.
    pub fn lead(&self) -> &'a str {
        self.before().trim_end_matches(is_name_part)
    }

    /// `None` outside JSON, and inside the parentheses of a rule.
    pub fn json_place(&self) -> Option<json::Place> {
        let is_in_call = self.before().rfind('(') > self.before().rfind(')');
        let is_json = extension(self.path).starts_with("json") && !is_in_call;
        is_json.then(|| json::Place::after(&self.text.as_str()[..self.offset]))
    }

    pub fn is_in_yaml(&self) -> bool {
        self.yaml.is_some()
    }

    /// Whether a key of the map at `pattern` fits here. See [`Cursor::is`].
    pub fn takes_key(&self, pattern: &str) -> bool {
        self.yaml.as_ref().is_some_and(|cursor| cursor.slot != Slot::Value && cursor.is(pattern))
    }

    pub fn takes_value(&self, pattern: &str) -> bool {
        let is_in_call = self.before().rfind('(') > self.before().rfind(')');
        self.yaml.as_ref().is_some_and(|cursor| cursor.slot != Slot::Key && cursor.is(pattern) && !is_in_call)
    }

    /// Offers a key that its map does not have yet.
    pub fn key(&mut self, key: &str, kind: CompletionKind, detail: &str) {
        let span = self.word("/");
        let rest = &self.text[Span::new(span.end(), self.text.line_at(self.offset).end())];
        let is_bare = !rest.trim_start_matches(['"', '\'']).starts_with(':') && !self.lead().ends_with(['"', '\'']);
        if self.yaml.as_ref().is_none_or(|cursor| !cursor.siblings.contains(&key)) {
            self.offer(span, key, kind, detail).text += if is_bare { ": " } else { "" };
        }
    }

    pub fn value(&mut self, value: &str, kind: CompletionKind, detail: &str) -> &mut Completion {
        let span = self.word("");
        // Right after a key's colon, a value needs a space.
        let needs_space = self.yaml.is_some() && span.is_empty() && self.before().ends_with(':');
        let completion = self.offer(span, value, kind, detail);
        completion.text.insert_str(0, if needs_space { " " } else { "" });
        completion
    }

    /// Offers what a table lists for this place. Each row is a pattern and words; a word that ends in a colon is a key.
    pub fn table(&mut self, rows: &[(&str, &str)]) {
        for (pattern, words) in rows {
            for word in words.split_whitespace() {
                match word.strip_suffix(':') {
                    Some(key) if self.takes_key(pattern) => self.key(key, CompletionKind::Key, ""),
                    None if self.takes_value(pattern) => _ = self.value(word, CompletionKind::Value, ""),
                    _ => {}
                }
            }
        }
    }

    /// The name around the cursor, which may also hold the characters in `more`.
    pub fn word(&self, more: &str) -> Span {
        let is_part = |c: char| is_name_part(c) || more.contains(c);
        let typed = self.before().len() - self.before().trim_end_matches(is_part).len();
        let after = &self.text.as_str()[self.offset..];
        Span::new(self.offset - typed, self.text.len() - after.trim_start_matches(is_part).len())
    }

    pub fn offer(&mut self, span: Span, label: &str, kind: CompletionKind, detail: &str) -> &mut Completion {
        let detail = printable(&excerpt(detail, LONGEST_DETAIL)).into_owned();
        let (label, text) = (label.to_owned(), label.to_owned());
        self.found.push_mut(Completion { label, kind, detail, span, text, has_values: false })
    }

    /// Offers the next part of the path that ends at the cursor.
    pub fn path(&mut self, sort: PathSort<'_>) {
        self.paths(self.before().rsplit([' ', '"', '\'', '`', '[', ',']).next().unwrap_or_default(), sort);
    }

    pub fn paths(&mut self, typed: &str, sort: PathSort<'_>) {
        self.is_at_path = true;
        let folders = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
        let resolver = Resolver::new(self.snapshot, self.path, sort);
        let mut listed: Vec<PathBuf> = Vec::new();
        // Before the first slash, only the likeliest start is of use.
        while listed.is_empty() || !folders.is_empty() {
            let is_new_folder = |path: &Path| self.snapshot.is_folder(path) && !listed.iter().any(|it| it == path);
            let Some(folder) = resolver.resolve_among(folders, &is_new_folder).found() else { break };
            self.entries(&folder);
            listed.push(folder);
        }
    }

    fn entries(&mut self, folder: &Path) {
        let (span, own) = (self.word(".%"), self.path);
        for entry in
            self.snapshot.list(folder).iter().filter(|it| !is_skipped(&it.name) && folder.join(&it.name) != own)
        {
            match (entry.name.to_str(), entry.kind) {
                (Some(name), FileKind::Folder) => _ = self.offer(span, &format!("{name}/"), CompletionKind::Folder, ""),
                (Some(name), FileKind::File) => _ = self.offer(span, name, CompletionKind::Symbol(NameKind::File), ""),
                (None, _) => {}
            }
        }
    }
}
