//! From a file's text to the fields that one host gets out of it.

use std::borrow::Cow;

use kleene_syntax::yaml::{Document, ErrorKind, ValueFault, double_quoted};
use kleene_syntax::{Span, Text, pattern};

use super::Host::{self, *};
use super::repair::repaired;
use super::{Kind, Reader};

/// The text that a host takes for front matter.
pub(super) fn block_of(host: Host, text: &str) -> Option<Span> {
    let delimiters = match host {
        ClaudeCode => pattern!(r"(?s)\A---\s*\n(.*?)---"),
        Codex => pattern!(r"(?ms)\A[ \t]*---[ \t\r]*\n(.*?)^[ \t]*---[ \t\r]*$"),
        OpenCode => pattern!(r"(?s)\A---(?:[ \t]*yaml)?[ \t\r]*(\n.*?)??(?:\n---|\z)"),
        Copilot | ClaudeAi => pattern!(r"(?s)\A---[ \t\r]*\n(.*?\n)??---[ \t\r]*(?:\n|\z)"),
        Gemini => pattern!(r"(?s)\A---[ \t\r]*\n(.*?\n)---[ \t\r]*(?:\n|\z)"),
    };
    Some(delimiters.captures(text)?.get(1).map_or(Span::empty(3), |block| block.range().into()))
}

/// `None` if it gives up.
pub(super) fn fields_in(reader: Reader, block: &str) -> Option<Document> {
    let host = reader.host;
    let parsed = parse(host, block).or_else(|| parse(host, &repaired(host, block)));
    if (host, reader.kind) != (Gemini, Kind::Skill) {
        return parsed;
    }
    let has = |fields: &Document, key: &str| fields.root().get(key).is_some_and(|value| super::keys::TEXT.takes(value));
    parsed.filter(|fields| has(fields, "name") && has(fields, "description")).or_else(|| scraped_by_gemini(block))
}

/// Whether the host's parser takes what YAML forbids.
pub(super) fn tolerates(host: Host, fault: &ErrorKind) -> bool {
    match (host, fault) {
        (ClaudeCode, ErrorKind::DuplicateKey { .. } | ErrorKind::Value { fault: ValueFault::Indicator(','), .. }) => {
            true
        }
        (ClaudeCode, ErrorKind::Control { .. }) => true,
        (OpenCode | Gemini, ErrorKind::Control { character, is_quoted }) => *is_quoted && *character >= ' ',
        // Their parsers are written for JavaScript, and for YAML 1.2.
        (
            ClaudeCode | OpenCode | Gemini,
            ErrorKind::IdleTab | ErrorKind::UnicodeBreak | ErrorKind::Value { fault: ValueFault::SurrogatePair, .. },
        ) => true,
        (Codex, ErrorKind::DuplicateKey { key, .. }) => !["name", "description", "metadata"].contains(&key.as_str()),
        _ => false,
    }
}

fn parse(host: Host, block: &str) -> Option<Document> {
    let block = &*if host == OpenCode { without_leading_tabs(block)? } else { block.into() };
    let sound = |source: &str| {
        let document = Document::parse_for_hosts(&Text::new(source), Span::at(0, source.len()));
        document.errors().iter().all(|error| tolerates(host, &error.kind)).then_some(document)
    };
    // No parser minds a bracket that closes at the margin, and only Claude Code's a value that goes on there.
    let lenient = || match host {
        ClaudeCode => Some(pattern!(r"(?m)^[\]}]").replace_all(block, " $0").into_owned()),
        _ => serde_yaml::to_string(&serde_yaml::from_str::<serde_yaml::Value>(block).ok()?).ok(),
    };
    sound(block).or_else(|| sound(&lenient()?))
}

/// To OpenCode's parser, tabs are white space and no indentation, so such a line stands at the margin. It gives up on a
/// list with a tab before any item but the first.
fn without_leading_tabs(block: &str) -> Option<Cow<'_, str>> {
    let has_later_item = pattern!(r"(?m)^\s*- .*\n\t+- ").is_match(block);
    (!has_later_item).then(|| pattern!(r"(?m)^\t+(\S)").replace_all(block, "$1"))
}

/// Where YAML fails it, Gemini CLI takes the lines that look like a name and a description.
fn scraped_by_gemini(block: &str) -> Option<Document> {
    let lines: Vec<&str> = block.lines().collect();
    let key_of = |line: &str| Some(pattern!(r"^\s*([\w-]+)\s*:").captures(line)?[1].to_lowercase());
    let last = |key: &str| lines.iter().rposition(|line| key_of(line).as_deref() == Some(key));
    let value_at = |index: usize| lines[index].split_once(':').map_or("", |(_, value)| value.trim());
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (name, start) = (value_at(last("name")?), last("description")?);
    let goes_on = |line: &&&str| {
        let is_key = key_of(line).is_some_and(|key| key == "name" || indent(line) <= indent(lines[start]));
        !is_key && !line.trim().is_empty() && !line.trim_start().starts_with('#')
    };
    let first = Some(value_at(start)).filter(|value| !pattern!(r"^[>|][-+]?$").is_match(value));
    let description: Vec<&str> =
        first.into_iter().chain(lines[start + 1..].iter().take_while(goes_on).copied()).collect();
    let description = description.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ");
    let quoted = |value: &str| {
        let inner = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        double_quoted(inner.unwrap_or(value))
    };
    Some(Document::parse(&Text::new(format!("name: {}\ndescription: {}\n", quoted(name), quoted(description.trim())))))
}
