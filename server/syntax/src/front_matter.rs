//! The YAML block between two `---` lines at the top of a Markdown file.

use crate::{Span, Text, pattern, yaml};

/// How far down misplaced front matter is looked for.
const LATE_LINES: usize = 20;
/// Misplaced front matter is known by one of these.
const TELLING_KEYS: [&str; 2] = ["name", "description"];

#[derive(Debug)]
pub struct FrontMatter {
    /// The opening `---`.
    pub open: Span,
    /// The closing `---`. Without one, the YAML is taken to end at the first line that cannot be part of it.
    pub close: Option<Span>,
    /// Without a closing `---`, the line that was meant as one, such as `----`.
    pub miswritten_close: Option<Span>,
    pub yaml: yaml::Document,
    /// Where the Markdown goes on.
    pub body_start: usize,
}

impl FrontMatter {
    /// Finds front matter, also where it is unclosed or comes after a few other lines.
    pub fn find(text: &Text) -> Option<FrontMatter> {
        let mut rest = text.whole_lines_from_start();
        let top = rest.by_ref().take(LATE_LINES);
        let open = top
            .take_while(|&line| !["```", "~~~"].iter().any(|fence| text[line].trim_start().starts_with(fence)))
            .find(|&line| text[line].trim_end().trim_start_matches(|c| is_invisible(c) || c == '\u{feff}') == "---")?;
        let mut lines = vec![open];
        let close = rest.find(|&line| text[*lines.push_mut(line)].trim_end() == "---").map(|_| lines.len() - 1);
        let line = |number: usize| text[lines[number]].trim_end();
        let prose = (1..lines.len()).find(|&number| starts_prose(line(number), line(number - 1)));
        let up_to = |end: Option<usize>| Span::new(open.end(), end.map_or(text.len(), |number| lines[number].start()));
        // Further down, `---` is usually a rule or the underline of a heading.
        let is_late = open.start() > 0;
        if is_late && !TELLING_KEYS.iter().any(|key| may_have_key(&text[up_to(close.or(prose))], key)) {
            return None;
        }
        // A `---` is a rule in the body if Markdown leads up to it. Stray lines of a description are not that.
        let is_rule = |prose: usize, close: usize| {
            (prose..close).any(|number| is_sentence(line(number)))
                && (line(prose).starts_with('#') || line(close - 1).is_empty())
                && !yaml::Document::parse_part(text, up_to(Some(close))).errors().is_empty()
        };
        let close = close.filter(|&close| !prose.is_some_and(|prose| is_rule(prose, close)));
        let mut in_reach = (1..prose.unwrap_or(lines.len())).filter(|_| close.is_none());
        let miswritten = in_reach.find(|&number| looks_like_a_delimiter(line(number)));
        let block = up_to(close.or(miswritten).or(prose));
        let yaml = yaml::Document::parse_for_hosts(text, block);
        if is_late && !TELLING_KEYS.iter().any(|key| yaml.root().get(key).is_some()) {
            return None;
        }
        Some(FrontMatter {
            open: text.trim(Span::new(open.end() - text[open].trim_start_matches(is_invisible).len(), open.end())),
            close: close.map(|number| text.trim(lines[number])),
            miswritten_close: miswritten.map(|number| Span::at(lines[number].start(), line(number).len())),
            yaml,
            body_start: close.map_or(block.end(), |number| lines[number].end()),
        })
    }

    /// Whether anything, even a blank line, stands before the opening `---`.
    pub fn is_late(&self) -> bool {
        self.open.start() > 0
    }
}

/// White space, or a space of no width, as comes from a web page or a chat.
pub fn is_invisible(character: char) -> bool {
    character.is_whitespace() || character == '\u{200b}'
}

/// Spares a parse of prose as YAML, which is slow because it fails again and again.
fn may_have_key(block: &str, key: &str) -> bool {
    block.match_indices(key).any(|(at, _)| {
        let before = block[..at].trim_end_matches(['"', '\'']).chars().next_back();
        let after = block[at + key.len()..].trim_start_matches(['"', '\'']).trim_start();
        before.is_none_or(|c| c.is_whitespace() || matches!(c, '{' | ',')) && after.starts_with(':')
    })
}

/// A row of dashes, dots or backticks, or a `---` with the body's first words glued to it.
fn looks_like_a_delimiter(line: &str) -> bool {
    pattern!(r"^\s*[-–—]{2,}$|^[–—.`]+$|^---").is_match(line)
}

fn starts_prose(line: &str, previous: &str) -> bool {
    previous.is_empty() && (line.starts_with('#') || is_sentence(line))
}

/// A line at the margin that is no key, list item or comment.
fn is_sentence(line: &str) -> bool {
    let is_key = line.split_once(':').is_some_and(|(key, _)| !key.trim_end().contains(' '));
    !line.is_empty() && !line.starts_with([' ', '\t', '#', '-', ']', '}']) && !is_key
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(text: &str) -> Option<(bool, bool, Option<String>, String)> {
        let found = FrontMatter::find(&Text::new(text))?;
        let name = found.yaml.root().get("name").and_then(|name| name.text()).map(str::to_owned);
        Some((found.is_late(), found.close.is_some(), name, text[found.body_start..].to_owned()))
    }

    #[test]
    fn plain_front_matter() {
        assert_eq!(find("---\r\nname: a\r\n--- \r\nbody"), Some((false, true, Some("a".into()), "body".into())));
        assert_eq!(find("---\nx: 1\n\n# note\nname: a\n---\n"), Some((false, true, Some("a".into()), "".into())));
    }

    #[test]
    fn late_front_matter() {
        assert_eq!(find("<!-- c -->\n---\nname: a\n---\n"), Some((true, true, Some("a".into()), "".into())));
    }

    #[test]
    fn a_rule_in_the_body_does_not_close_it() {
        let body = "# Title\n\nSome prose.\n\n---\n";
        assert_eq!(find(&format!("---\nname: a\n\n{body}")), Some((false, false, Some("a".into()), body.into())));
    }

    #[test]
    fn rules_and_examples_are_not_front_matter() {
        assert_eq!(find("# Title\n\n---\n\nNote: prose\n\n---\n"), None);
        assert_eq!(find("# Title\n```\n---\nname: a\n---\n```\n"), None);
        assert_eq!(find("1. Write:\n   ```md\n   ---\n   name: a\n   ---\n   ```\n"), None);
    }

    #[test]
    fn odd_keys_and_stray_lines_do_not_hide_the_closing_line() {
        for lines in ["\n# Dates\nLast updated: 2025\n\n", "description: One.\n\nTwo, at the margin.\nmodel: x\n"] {
            assert_eq!(
                find(&format!("---\nname: a\n{lines}---\nbody")),
                Some((false, true, Some("a".into()), "body".into()))
            );
        }
    }

    #[test]
    fn the_fields_end_at_a_line_that_was_meant_to_close_them() {
        for line in ["----", "--", " ---", "...", "---# Title"] {
            let rest = format!("{line}\nUse: it\n");
            assert_eq!(find(&format!("---\nname: a\n{rest}")), Some((false, false, Some("a".into()), rest)));
        }
    }
}
