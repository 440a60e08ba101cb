//! How a path is written, so that another can be written in the same way.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::paths::{extension, is_json, is_yaml, normalize};
use kleene_project::resolve::{Start, WrittenPath};
use kleene_syntax::link::{decoded, encoded, without_place};
use kleene_syntax::{Span, Text, TextEdit, json, pattern, yaml};

/// A written path without its anchor, query or line number.
pub(super) struct Spelling<'a> {
    file: &'a Path,
    written: &'a str,
    span: Span,
    is_link: bool,
    /// Whether a shell reads it, and would split it at a space.
    is_bare_word: bool,
}

/// The way that a path takes to its target.
pub(super) struct Route {
    /// The folder that it starts from.
    pub(super) base: PathBuf,
    /// A slash or a variable that stands for the base.
    pub(super) prefix: String,
    rest: String,
}

impl<'a> Spelling<'a> {
    pub(super) fn read(file: &'a Path, text: &'a Text, span: Span, is_link: bool) -> Spelling<'a> {
        let whole = without_place(&text[span]);
        let written = if is_link { whole.split('?').next().unwrap_or(whole) } else { whole };
        let before = text.before_on_line(span.start());
        let command = match extension(file) {
            "sh" | "bash" => Some(before),
            "json" if text.contains("\"hooks\"") => pattern!(r#""command"\s*:\s*"((?:[^"\\]|\\.)*)$"#)
                .captures(before)
                .map(|found| found.extract::<1>().1[0]),
            _ => None,
        };
        let is_bare_word =
            command.is_some_and(|it| ['"', '\''].iter().all(|&quote| it.matches(quote).count() % 2 == 0));
        Spelling { file, written, span: Span::at(span.start(), written.len()), is_link, is_bare_word }
    }

    /// The resolver has told where the path leads. This works out from where.
    pub(super) fn route_to(&self, target: &Path) -> Option<Route> {
        let plain = match is_json(self.file) {
            true => json::unescaped(self.written)?,
            false => self.written.to_owned(),
        };
        let unescaped = plain.replace('\\', "");
        let readings = [decoded(&unescaped).into_owned(), unescaped, plain.replace('\\', "/")];
        readings.iter().find_map(|reading| {
            let route = |prefix: &str, rest: &str| {
                let mut bases = self.file.ancestors().skip(1).chain(target.ancestors());
                let base = bases.find(|base| normalize(&base.join(rest)) == target)?;
                Some(Route { base: base.to_owned(), prefix: prefix.to_owned(), rest: rest.to_owned() })
            };
            let WrittenPath { start, prefix, rest } = WrittenPath::read(reading);
            // A folder may really be called `$id`.
            (start == Start::Variable).then(|| route("", reading)).flatten().or_else(|| route(prefix, rest))
        })
    }

    /// The same path with another last part.
    pub(super) fn with_name(&self, name: &str) -> String {
        let folders = &self.written[..self.written.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        format!("{}{name}", if self.is_link { decoded(folders) } else { folders.into() })
    }

    /// Writes `new` in its place, with the escapes or quotes that it needs there.
    pub(super) fn replace(&self, snapshot: &Snapshot, new: &str) -> TextEdit {
        if self.is_link {
            return TextEdit::replace(self.span, encoded(new));
        }
        let new = &if self.is_bare_word && new.contains(' ') { format!("\"{new}\"") } else { new.to_owned() };
        if is_json(self.file) {
            return TextEdit::replace(self.span, new.replace('\\', "\\\\").replace('"', "\\\""));
        }
        let may_need_quotes = !new.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
        let document = (may_need_quotes && is_yaml(self.file)).then(|| snapshot.yaml(self.file)).flatten();
        let scalar = document.iter().flat_map(|it| it.scalars()).find(|scalar| scalar.span().contains(self.span));
        match scalar.and_then(|scalar| Some((scalar, scalar.text()?.strip_prefix(self.written)?))) {
            Some((scalar, rest)) if !rest.contains(char::is_whitespace) => {
                yaml::edit::replace_text(scalar, &format!("{new}{rest}"))
            }
            _ => TextEdit::replace(self.span, new),
        }
    }
}

impl Route {
    pub(super) fn has_leading_dot(&self) -> bool {
        self.rest.starts_with("./")
    }

    pub(super) fn has_folder(&self) -> bool {
        self.rest.contains('/')
    }

    /// Another way, with the leading `./` and the trailing slash that this one has. `None` if it is the same way.
    pub(super) fn respelled(&self, prefix: &str, way: &str) -> Option<String> {
        if prefix == self.prefix && steps(way) == steps(&self.rest) {
            return None;
        }
        let dot = if self.has_leading_dot() && !matches!(way.split('/').next(), Some("." | "..")) { "./" } else { "" };
        Some(format!("{prefix}{dot}{way}{}", if self.rest.ends_with('/') { "/" } else { "" }))
    }
}

/// The parts of a path without its detours.
fn steps(way: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for part in way.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match steps.last() {
            Some(&last) if part == ".." && last != ".." => _ = steps.pop(),
            _ => steps.push(part),
        }
    }
    steps
}
