//! What a host does to front matter that it cannot parse, before it tries again. Each goes line by line.

use std::borrow::Cow;

use kleene_syntax::pattern;
use kleene_syntax::yaml::double_quoted;

use super::Host;

pub(super) fn repaired(host: Host, block: &str) -> String {
    let mut block_indent = None;
    let mut text = String::with_capacity(block.len());
    for line in block.lines() {
        let indent = line.len() - line.trim_start().len();
        // Only Codex goes below the top level, so only it must step over a block of text.
        block_indent = block_indent.filter(|&outer| indent > outer || line.trim().is_empty());
        text += &if block_indent.is_some() { line.into() } else { repaired_line(host, line) };
        text.push('\n');
        if block_indent.is_none() && pattern!(r":\s+[|>][-+\d]*\s*$").is_match(line) {
            block_indent = Some(indent);
        }
    }
    text
}

pub(super) fn repaired_line(host: Host, line: &str) -> Cow<'_, str> {
    let repaired = match host {
        Host::ClaudeCode => by_claude_code(line),
        Host::Codex => by_codex(line),
        Host::OpenCode => by_opencode(line),
        Host::Copilot | Host::Gemini | Host::ClaudeAi => None,
    };
    repaired.map_or(line.into(), Cow::from)
}

fn by_claude_code(line: &str) -> Option<String> {
    if line.starts_with('\t') {
        let rest = line.trim_start_matches('\t');
        return Some("  ".repeat(line.len() - rest.len()) + rest);
    }
    let (_, [key, value]) = pattern!(r"^([a-zA-Z_-]+):\s+(\S.*)$").captures(line)?.extract();
    let is_quoted = ['"', '\''].into_iter().any(|quote| value.starts_with(quote) && value.ends_with(quote));
    let is_suspect =
        value.contains(": ") || value.contains(['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`']);
    (is_suspect && !is_quoted).then(|| format!("{key}: {}", double_quoted(value)))
}

fn by_codex(line: &str) -> Option<String> {
    let (key, value) = line.split_once(':').filter(|(_, value)| value.starts_with([' ', '\t']))?;
    let value = value.split(" #").next()?.trim();
    let is_bad_start =
        value.starts_with(['[', '{', '@', '`']) && serde_yaml::from_str::<serde_yaml::Value>(value).is_err();
    let is_suspect = (value.contains(": ") || is_bad_start) && !value.starts_with(['"', '\'', '|', '>']);
    is_suspect.then(|| format!("{key}: {}", double_quoted(value)))
}

fn by_opencode(line: &str) -> Option<String> {
    let (_, [key, value]) = pattern!(r"^([a-zA-Z_][a-zA-Z0-9_]*)\s*:\s*(.*)$").captures(line)?.extract();
    (value.contains(':') && !value.starts_with(['"', '\''])).then(|| format!("{key}: |-\n  {}", value.trim()))
}
