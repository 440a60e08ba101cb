//! Pinning an option by a directive.

use kleene_lint::fix::Fix;
use kleene_project::directives::is_directive;
use kleene_syntax::wording::code;
use kleene_syntax::words::run_spans;
use kleene_syntax::{Span, TextEdit};

use crate::model::Mapping;

impl Mapping {
    pub(crate) fn pin(&self, key: &str, value: impl std::fmt::Display) -> Fix {
        let option = format!("{key}={value}");
        let directive = format!("# kleene: {option}");
        let text = self.document.text();
        let written = self.written_options();
        // The key can only be there with a value that does nothing.
        let edit = match (written.iter().find(|word| text[**word].starts_with(&format!("{key}="))), written.last()) {
            (Some(&word), _) => TextEdit::replace(word, option),
            (None, Some(last)) => TextEdit::insert(last.end(), format!(" {option}")),
            (None, None) => self.line_at_top(&directive),
        };
        self.fix(format!("Pin it with {}", code(&directive)), [edit])
    }

    /// Each `key=value` of the directives, without their reasons.
    fn written_options(&self) -> Vec<Span> {
        let text = self.document.text();
        let words = |comment: &Span| {
            let body = text[*comment].split(" -- ").next().unwrap_or_default();
            let start = comment.start();
            run_spans(body, |c| !c.is_whitespace() && c != ':').map(move |word| word.shifted(start))
        };
        let directives = self.document.comments().iter().filter(|comment| is_directive(&text[**comment]));
        directives.flat_map(words).filter(|word| text[*word].contains('=')).collect()
    }

    /// After a byte order mark, and after the `---` that starts the document.
    fn line_at_top(&self, line: &str) -> TextEdit {
        let text = self.document.text();
        let mut above = (0..text.line_of(self.root().span().start())).map(|line| text.line(line));
        match above.find(|line| text[*line].trim_start_matches('\u{feff}').starts_with("---")) {
            Some(marker) => TextEdit::insert(marker.end(), format!("{}{line}", text.newline())),
            None => TextEdit::insert(
                text.len() - text.trim_start_matches('\u{feff}').len(),
                format!("{line}{}", text.newline()),
            ),
        }
    }
}
