//! What one host makes of one skill, agent or command: what it loses, why, and what its model is told.

use kleene_db::Source;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::yaml::{Entry, Error, Node, ScalarStyle};
use kleene_syntax::{Span, Text, pattern};

use super::Host::{self, *};
use super::keys::{Limit, Rules, claude_keys, only_for_users, rules_of};
use super::opencode::costs_only_agent;
use super::reading::{block_of, fields_in, tolerates};
use super::repair::repaired_line;
use super::shape::{Fault, Shape, is_date};
use super::{Kind, Reader, Route};
use crate::directives::is_directive;

/// To a terminal, this starts a command that takes the rest of the text. It is also the last byte of `”` in UTF-8.
const TERMINAL_COMMAND: char = '\u{9d}';

/// In order from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// The host does not start.
    Stops,
    NotLoaded,
    /// The upload is turned away.
    Refused,
    /// It is listed, but cannot be started.
    NotStarted,
    /// It loads as if it had no front matter.
    FieldsLost,
    Undescribed,
    Cut,
    /// It loads without the keys from some point on.
    RestLost,
    NoTools,
    /// Of two with one name.
    KeepsOne,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Encoding,
    /// The front matter is missing, misplaced, or not YAML to this host.
    Syntax,
    /// A `---` ends the front matter early.
    Dashes,
    /// A ` #` starts a comment in the description.
    Hash,
    Missing(&'static str),
    /// The value, or the key, at this path: `metadata.short-description`.
    Value(String),
    /// That of the description.
    Length,
}

pub struct Loading {
    pub reader: Reader,
    pub losses: Vec<(Cause, Loss)>,
    /// The description that its model gets from the front matter.
    pub told: Option<String>,
    /// By how many characters the description passes its limit.
    pub excess: usize,
    /// Where the host ends the front matter, if that is before the author did.
    early_end: Option<usize>,
}

impl Loading {
    /// `written` is the front matter as its author meant it.
    pub fn of(reader: Reader, source: &Source, written: Option<&FrontMatter>) -> Loading {
        let loading = Loading { reader, losses: Vec::new(), told: None, excess: 0, early_end: None };
        let mut loader = Loader { loading, rules: rules_of(reader), text: &source.text, written };
        match source.encoding {
            Encoding::Utf8 => loader.read(),
            Encoding::Utf8WithBom => {
                loader.read();
                loader.loading.losses.extend((reader.host == Codex).then_some((Cause::Encoding, Loss::NotLoaded)));
            }
            Encoding::Utf16Le | Encoding::Utf16Be => loader.lose(Cause::Encoding, loader.rules.on_unreadable),
        }
        loader.loading
    }

    pub fn worst(&self) -> Option<Loss> {
        self.losses.iter().map(|&(_, loss)| loss).min()
    }

    pub fn is_loaded(&self) -> bool {
        self.worst().is_none_or(|loss| loss > Loss::NotStarted)
    }

    /// Whether a field that the author wrote reaches the host.
    pub fn gets(&self, field: Entry<'_>) -> bool {
        let is_read = self.worst().is_none_or(|loss| loss > Loss::FieldsLost);
        is_read && self.early_end.is_none_or(|end| field.span().end() <= end)
    }

    pub fn loss_by(&self, cause: &Cause) -> Option<Loss> {
        self.losses.iter().filter(|(it, _)| it == cause).map(|&(_, loss)| loss).min()
    }
}

/// Whether a host would get past this one fault of YAML, were it the only one.
pub fn gets_past(host: Host, text: &Text, error: &Error) -> bool {
    let line = &text[text.line_at(error.span.start())];
    tolerates(host, &error.kind) || repaired_line(host, line) != line
}

/// The comment that YAML finds after an unquoted value on the same line, on the next, or in place of it.
pub fn swallowed(entry: Entry<'_>) -> Option<Span> {
    let (document, end) = (entry.value.document(), entry.value.span().end());
    let (text, comments) = (document.text(), document.comments());
    let comment = *comments.get(comments.partition_point(|comment| comment.start() < end))?;
    let is_on_its_line = text.line_of(comment.start()) == text.line_of(end)
        && text.line_of(end) >= text.line_of(entry.key.span().start());
    // A line wrap can put `#12` first on a line.
    let is_wrapped = text.line_of(comment.start()) == text.line_of(end) + 1
        && text.indent_at(comment.start()).len() > text.indent_at(entry.key.span().start()).len()
        && text[comment][1..].starts_with(char::is_alphanumeric);
    let is_unquoted = entry.value.style() == Some(ScalarStyle::Plain) && !entry.value.is_alias();
    // A directive that follows the lost words stays a comment.
    let directive = text[comment]
        .match_indices('#')
        .map(|(at, _)| at)
        .find(|&at| (at == 0 || text[comment][..at].ends_with(' ')) && is_directive(&text[comment][at..]));
    Some(text.trim(Span::at(comment.start(), directive.unwrap_or(comment.len()))))
        .filter(|lost| (is_on_its_line || is_wrapped) && is_unquoted && !lost.is_empty())
}

struct Loader<'a> {
    loading: Loading,
    rules: Rules,
    text: &'a Text,
    written: Option<&'a FrontMatter>,
}

impl<'a> Loader<'a> {
    fn lose(&mut self, cause: Cause, loss: Loss) {
        self.loading.losses.push((cause, loss));
    }

    fn written_entry(&self, key: &str) -> Option<Entry<'a>> {
        self.written?.yaml.root().entry(key)
    }

    fn read(&mut self) {
        let reader = self.loading.reader;
        if self.has_stray_fields() {
            let loss = if reader.kind == Kind::Command { Loss::FieldsLost } else { self.rules.on_unreadable };
            return self.lose(Cause::Syntax, loss);
        }
        if let Some(fields) = self.written.and_then(|written| self.plain_to_all(written)) {
            return self.judge(fields);
        }
        let block = block_of(reader.host, self.text.as_str());
        let close = self.written.filter(|written| !written.is_late()).and_then(|written| written.close);
        let is_early = |block: &Span| {
            let skipped = close.and_then(|close| self.text.as_str().get(block.end()..close.start()));
            skipped.is_some_and(|skipped| !skipped.trim().is_empty())
        };
        self.loading.early_end = block.filter(is_early).map(Span::end);
        let Some(block) = block else { return self.lose_all(self.written.is_some() || self.text.starts_with("---")) };
        match fields_in(reader, &self.text[block]) {
            Some(fields) if fields.root().is_mapping() || fields.root().is_null() => self.judge(fields.root()),
            _ => self.lose_all(true),
        }
    }

    /// Whether the file starts with its fields, but not between two `---` lines.
    fn has_stray_fields(&self) -> bool {
        // Gemini CLI reads on past an empty block, and Copilot CLI describes a skill by the start of its body.
        let gets_them =
            matches!((self.loading.reader.host, self.loading.reader.kind), (Gemini, _) | (Copilot, Kind::Skill));
        let start = match self.written {
            Some(_) if gets_them => return false,
            Some(written) if written.yaml.root().is_null() && written.close.is_some() => written.body_start,
            Some(_) => return false,
            None => 0,
        };
        !(self.written.is_none() && self.text.starts_with("---"))
            && self.text.as_str()[start..].lines().take(9).any(|line| line.starts_with("description:"))
            && pattern!(r"\A(?:(?:```[a-z]*|---|[a-z_-]+:[^\n]*)?\r?\n){0,8}(?-i)description:")
                .is_match(&self.text.as_str()[start..])
    }

    /// The fields, if every host reads them as they are written. That spares most files a second parse.
    fn plain_to_all(&self, written: &'a FrontMatter) -> Option<Node<'a>> {
        let (fields, inside) = (written.yaml.root(), Span::new(written.open.end(), written.close?.start()));
        let is_text = |key: &str| fields.get(key).is_some_and(|value| super::keys::TEXT.takes(value));
        let may_be_scraped = self.loading.reader.host == Gemini && !(is_text("name") && is_text("description"));
        let is_plain = !written.is_late() && written.yaml.errors().is_empty() && !self.text[inside].contains("---");
        (is_plain && fields.is_mapping() && !may_be_scraped).then_some(fields)
    }

    fn lose_all(&mut self, has_fields: bool) {
        let Reader { host, kind, .. } = self.loading.reader;
        let lacking = ["name", "description"].into_iter().filter(|key| self.is_certainly_absent(key));
        // To Gemini CLI, front matter without a name is as good as none.
        let lacking: Vec<&'static str> = lacking.filter(|_| (host, kind) == (Gemini, Kind::Skill)).collect();
        match () {
            () if !has_fields && self.rules.description_is_optional => {}
            () if !lacking.is_empty() => {
                lacking.into_iter().for_each(|key| self.lose(Cause::Missing(key), Loss::NotLoaded))
            }
            // Copilot CLI takes a command whose front matter is further down for one that has none.
            () if kind == Kind::Command && host == Copilot && !self.text.trim_start().starts_with("---") => {
                self.lose(Cause::Syntax, Loss::FieldsLost);
            }
            () => self.lose(self.unread(), self.rules.on_unreadable),
        }
    }

    /// Why the host has not got what the author wrote.
    fn unread(&self) -> Cause {
        let is_sound = self.written.is_some_and(|written| written.yaml.errors().is_empty());
        if is_sound && self.loading.early_end.is_some() { Cause::Dashes } else { Cause::Syntax }
    }

    fn is_certainly_absent(&self, key: &str) -> bool {
        self.written.is_some_and(|written| {
            let fields = written.yaml.root();
            let is_readable = written.yaml.is_whole() && (fields.is_mapping() || fields.is_null());
            is_readable && fields.get(key).is_none_or(|value| value.text().is_some() && value.filled_text().is_none())
        })
    }

    /// The cause for a field that the host does not get.
    fn absence_of(&self, key: &'static str) -> Cause {
        match self.written_entry(key) {
            Some(entry) if key == "description" && swallowed(entry).is_some() => Cause::Hash,
            _ if self.is_certainly_absent(key) => Cause::Missing(key),
            Some(entry) if entry.value.text().is_none() => Cause::Value(key.to_owned()),
            _ if self.loading.early_end.is_some() => Cause::Dashes,
            _ => Cause::Syntax,
        }
    }

    fn judge(&mut self, fields: Node<'_>) {
        // An agent that runs elsewhere has other keys, and cannot be tried offline.
        if self.loading.reader.host == Gemini && fields.get("agent_card_url").is_some() {
            return;
        }
        self.judge_shape(fields);
        self.judge_description(fields);
        let Reader { kind, host, .. } = self.loading.reader;
        let written = self.written.into_iter().flat_map(|written| written.yaml.root().entries());
        let mut lost = written.filter(|entry| self.loading.early_end.is_some_and(|end| entry.span().end() > end));
        if host == ClaudeCode && lost.any(|entry| claude_keys(kind).contains(&entry.name())) {
            self.lose(Cause::Dashes, Loss::RestLost);
        }
    }

    fn judge_shape(&mut self, fields: Node<'_>) {
        let Rules { shape, on_mismatch, .. } = self.rules;
        if fields.is_null() {
            let required = shape.fields().iter().filter(|field| field.is_required);
            return required.for_each(|field| self.lose(self.absence_of(field.key), on_mismatch));
        }
        for mismatch in shape.mismatches(fields).into_iter().filter(|mismatch| mismatch.is_refused()) {
            let key = mismatch.steps.first().map_or("", String::as_str);
            let as_written =
                self.written_entry(key).filter(|entry| entry.value.style() != Some(ScalarStyle::Recovered));
            let wants_map = |shape: &'static Shape| {
                shape.choices().iter().any(|it| matches!(it, Shape::Map(_) | Shape::Record(..)))
            };
            // To JavaScript, a date is a map without keys.
            let is_dated = self.loading.reader.host == OpenCode && is_date(mismatch.value);
            if is_dated && matches!(mismatch.fault, Fault::Expected(shape) if wants_map(shape)) {
                continue;
            }
            // A repair can spoil a value that was sound.
            let as_written =
                as_written.filter(|entry| shape.field(key).is_none_or(|wanted| !wanted.takes(entry.value)));
            let is_blank = mismatch.value.text().is_some() && mismatch.value.filled_text().is_none();
            let cause = match (mismatch.fault, key) {
                (Fault::Missing(field), "") => self.absence_of(field.key),
                (_, "name") if is_blank => self.absence_of("name"),
                (_, "description") if is_blank => self.absence_of("description"),
                _ if as_written.is_none() => self.unread(),
                _ => Cause::Value(mismatch.path()),
            };
            let is_contained = on_mismatch == Loss::Stops && costs_only_agent(fields, key);
            self.lose(cause, if is_contained { Loss::NotStarted } else { on_mismatch });
        }
    }

    fn judge_description(&mut self, fields: Node<'_>) {
        let written = self.written_entry("description");
        let Some(told) = fields.get("description").and_then(Node::filled_text).map(str::trim) else {
            let is_lost = !matches!(self.absence_of("description"), Cause::Missing(_) | Cause::Value(_));
            let is_miscased =
                fields.entries().any(|it| it.name() != "description" && it.name().eq_ignore_ascii_case("description"));
            // A model is told nothing of a skill that only a user may start.
            let is_picked = !self.reads("disable-model-invocation") || only_for_users(fields).is_none();
            if is_lost && written.is_some() || is_miscased || (!self.rules.description_is_optional && is_picked) {
                self.lose(self.absence_of("description"), Loss::Undescribed);
            }
            return;
        };
        let meant = written.and_then(|entry| entry.value.text()).unwrap_or_default();
        let goes_on = written.and_then(|entry| self.stray_line_after(entry));
        if written.and_then(swallowed).is_some_and(|lost| !told.contains(&self.text[lost])) {
            self.lose(Cause::Hash, Loss::Cut);
        } else if self.loading.early_end.zip(written).is_some_and(|(end, entry)| entry.span().end() > end) {
            self.lose(Cause::Dashes, Loss::Cut);
        } else if (meant.contains(" #") && !told.contains(" #"))
            || goes_on.is_some_and(|line| !told.contains(line))
            || (told.contains(TERMINAL_COMMAND) && self.strips_terminal_commands())
        {
            self.lose(Cause::Syntax, Loss::Cut);
        }
        let more = fields.get("when_to_use").and_then(Node::filled_text).filter(|_| self.reads("when_to_use"));
        let mut told = more.map_or(told.to_owned(), |more| format!("{told} - {}", more.trim()));
        if let Some((limit, end)) = self.rules.description_limit.and_then(|limit| Some((limit, limit.end_in(&told)?))) {
            self.lose(Cause::Length, limit.on_excess);
            self.loading.excess = told.split_off(end).chars().count();
        }
        self.loading.told = Some(told);
    }

    /// A line that follows a field and is none itself, so that it was meant as more of that field.
    fn stray_line_after(&self, field: Entry<'_>) -> Option<&'a str> {
        let is_quoted = self.text[field.value.span()].starts_with(['"', '\'']);
        let close = self.written.filter(|written| !written.yaml.errors().is_empty() && !is_quoted)?.close?;
        let line = self
            .text
            .as_str()
            .get(field.span().end()..close.start())?
            .lines()
            .skip(1)
            .find(|it| !it.trim().is_empty())?;
        let is_markup = |line: &str| line.starts_with('#') || line.starts_with("---");
        Some(line.trim()).filter(|line| !line.contains(':') && !is_markup(line))
    }

    fn strips_terminal_commands(&self) -> bool {
        let Reader { host, kind, route } = self.loading.reader;
        host == ClaudeCode && (kind != Kind::Agent || route == Route::Plugin)
    }

    fn reads(&self, key: &str) -> bool {
        let Reader { host, kind, .. } = self.loading.reader;
        host == ClaudeCode && claude_keys(kind).contains(&key)
    }
}

impl Limit {
    /// Where a text passes it.
    pub fn end_in(&self, text: &str) -> Option<usize> {
        let mut length = 0;
        let passes = |(_, character): &(usize, char)| {
            length += if self.is_in_utf16 { character.len_utf16() } else { 1 };
            length > self.characters
        };
        (text.len() > self.characters).then(|| text.char_indices().find(passes))?.map(|(at, _)| at)
    }
}
