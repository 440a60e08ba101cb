//! The YAML block between two `---` lines at the top of a Markdown file.

use crate::{Span, Text, yaml};

/// How far down misplaced front matter is looked for.
const LATE_LINES: usize = 20;

#[derive(Debug)]
pub struct FrontMatter {
    /// The opening `---`.
    pub open: Span,
    /// The closing `---`. Without one, the YAML is taken to end at the first line that cannot be part of it.
    pub close: Option<Span>,
    pub yaml: yaml::Document,
    /// Where the Markdown goes on.
    pub body_start: usize,
}

impl FrontMatter {
    /// Finds front matter, also where it is unclosed or comes after a few other lines.
    pub fn find(text: &Text) -> Option<FrontMatter> {
        // Most files have none, and need no index of their lines.
        let top = memchr::memchr_iter(b'\n', text.as_bytes()).nth(LATE_LINES).unwrap_or(text.len());
        text.as_str()[..top].contains("---").then_some(())?;
        let line = |number: usize| text[text.line(number)].trim_end();
        let open = (0..text.line_count().min(LATE_LINES))
            .take_while(|&number| !["```", "~~~"].iter().any(|fence| line(number).trim_start().starts_with(fence)))
            .find(|&number| line(number).trim_start_matches([' ', '\t', '\u{feff}']) == "---")?;
        let rest = || open + 1..text.line_count();
        let close = rest().find(|&number| line(number) == "---");
        let prose = rest().find(|&number| starts_prose(line(number), line(number - 1)));
        let parse_to = |end: usize| yaml::Document::parse_part(text, Span::new(text.line_start(open + 1), end));
        // A `---` is a rule in the body if Markdown leads up to it. Stray lines of a description are not that.
        let is_rule = |prose: usize, close: usize| {
            (prose..close).any(|number| is_sentence(line(number)))
                && (line(prose).starts_with('#') || line(close - 1).is_empty())
                && !parse_to(text.line_start(close)).errors().is_empty()
        };
        let close = close.filter(|&close| !prose.is_some_and(|prose| is_rule(prose, close)));
        let end = close.or(prose).map_or(text.len(), |number| text.line_start(number));
        let yaml = parse_to(end);
        // Further down, `---` is usually a rule or the underline of a heading.
        if open > 0 && !["name", "description"].iter().any(|key| yaml.root().get(key).is_some()) {
            return None;
        }
        Some(FrontMatter {
            open: text.trim(text.line(open)),
            close: close.map(|number| text.trim(text.line(number))),
            yaml,
            body_start: close.map_or(end, |number| text.line_start(number + 1)),
        })
    }

    /// Whether anything, even a blank line, stands before the opening `---`.
    pub fn is_late(&self) -> bool {
        self.open.start() > 0
    }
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
}
