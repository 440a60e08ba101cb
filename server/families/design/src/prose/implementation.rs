//! Finding file paths and code in prose.

use std::path::Path;

use kleene_lint::Severity::{self, Error, Warning};
use kleene_syntax::english::{Ending, ending_of, stem};
use kleene_syntax::quotations::{Quotes, is_quote, quotations};
use kleene_syntax::source_code::Language;
use kleene_syntax::words::{leading_run, name_parts, run_spans};
use kleene_syntax::{Span, pattern};

use super::grammar::parse;
use super::lexicon::KINDS;
use super::technologies::BUILT_IN;

/// Those of the languages that Kleene has no parser for.
const SOURCE_ENDINGS: &str = "java kt swift rb php cs cpp cc c h sql sh vue svelte scala ex dart";

#[derive(Clone, Copy)]
pub(crate) enum Detail {
    Code,
    SourceFile,
    /// Its file is not known to be source code.
    OtherPath,
}

impl Detail {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Detail::Code => "code",
            Detail::SourceFile => "a source file",
            Detail::OtherPath => "a file path",
        }
    }
}

/// The worst file path or piece of code in a text.
pub(crate) fn implementation_in(text: &str) -> Option<(Span, Severity, Detail)> {
    // What stands in quotation marks may be what a user types or reads.
    let quoted = quotations(text, &[Quotes::Double, Quotes::Single]);
    let code = |span: Span| {
        let next = quoted.partition_point(|quotation| quotation.end() <= span.start());
        (
            span,
            if quoted.get(next).is_some_and(|it| it.start() <= span.start()) { Warning } else { Error },
            Detail::Code,
        )
    };
    let classify = |span: Span| {
        let word = text[span].trim_end_matches(['.', ':', ')']).trim_start_matches('(');
        let span = Span::at(span.start() + text[span].find(word)?, word.len());
        let (stem, ending) = word.rsplit_once('.').unwrap_or_default();
        let is_address = word.contains("://")
            || word.split_once('/').is_some_and(|(host, _)| host.trim_start_matches('.').contains('.'));
        let is_file = !stem.is_empty() && !is_address && !word.contains('@') && !BUILT_IN.knows(word);
        // A route such as `/api/books.json` is part of what a user of the product sees.
        let has_folder = stem.contains('/') && !word.starts_with('/');
        let callee = word.split_once('(').map(|(callee, _)| callee).filter(|callee| {
            // Neither "etc.(see above)" nor the plural in "eBook(s)" is a call.
            let inside = &word[callee.len() + 1..];
            let is_plural = inside.len() < 3 && ending_of(&format!("{callee}{inside}")) == Some(Ending::S);
            let is_prose = callee.ends_with(['.', ':']) || (is_plural && !inside.is_empty());
            !is_prose
                && callee.starts_with(char::is_alphabetic)
                && callee.chars().all(|c| c.is_alphanumeric() || "._:".contains(c))
        });
        let is_identifier = |name: &str| {
            // Neither "iPhone(15)" nor "St.Mary(north)".
            pattern!(r"(?-i)_|::|\.[a-z]|^[a-z]{2,}[A-Z]").is_match(name)
                || text[span.end()..].starts_with(')') && word.ends_with('(')
        };
        let is_source =
            Language::of(Path::new(word)).is_some() || SOURCE_ENDINGS.split(' ').any(|known| known == ending);
        if is_file && is_source && (has_folder || (ending.len() > 1 && !word.starts_with('/'))) {
            // A bare name may be a user's upload or download, or a web site.
            Some((span, if has_folder { Error } else { Warning }, Detail::SourceFile))
        } else if let Some(callee) = callee.filter(|callee| is_identifier(callee)) {
            Some(code(Span::at(span.start(), callee.len())))
        } else {
            (is_file && has_folder && is_an_ending(ending)).then_some((span, Warning, Detail::OtherPath))
        }
    };
    // Labels of buttons have capitals too, so the words between must fit.
    let pattern = || {
        pattern!(r"(?-i)(\bSELECT (DISTINCT )?[^\s,]+(, ?[^\s,]+)* FROM [a-z_]|\bINSERT INTO |\bUPDATE \S+ SET |```).*")
    };
    let statement = (has_parts(text) || text.contains("```"))
        .then(|| pattern().find(text))
        .flatten()
        .map(|found| code(found.range().into()));
    let has_punctuation = text.trim_end_matches(['.', '\n']).contains(['.', '(']);
    statement.or_else(|| {
        run_spans(text, |c| !(c.is_whitespace() || is_quote(c) || ",;`".contains(c)))
            .filter(|_| has_punctuation)
            .filter_map(classify)
            .min_by_key(|&(_, severity, _)| severity)
    })
}

/// Not the end of "1/2.5" or of "and/or.Then".
fn is_an_ending(ending: &str) -> bool {
    (2..=5).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_lowercase())
}

/// Whether a word of a text has a capital or an underscore inside it.
pub(crate) fn has_parts(text: &str) -> bool {
    text.split(' ').any(|word| word.chars().skip(1).any(|c| c.is_uppercase() || c == '_'))
}

/// The names in a text that are written as those of classes and functions are: `BookingRepository`, `findSlot`.
pub(crate) fn identifiers(text: &str) -> impl Iterator<Item = Identifier> {
    let words = if has_parts(text) { parse(text) } else { Vec::new() };
    words.into_iter().filter(|word| word.is_content()).filter_map(|word| {
        let name = leading_run(word.text, |c| c.is_alphanumeric() || c == '_');
        // Not `iPhone`, `macOS` or `PDFs`.
        let start = name.rfind(|c: char| c.is_uppercase() || c == '_').filter(|&at| at > 1 && at + 2 < name.len())?;
        let last =
            Some(&name[start..]).filter(|_| !word.text.contains(['/', '@']) && name.ends_with(char::is_lowercase))?;
        // A class is named for what it does or for its kind, and a brand such as `PayPal` seldom is.
        let names_a_doer = ["er", "or", "ory"].iter().any(|end| last.ends_with(end)) || KINDS.has_stem(&stem(last));
        let is_like_a_class = (names_a_doer || name_parts(name).len() > 2) && !name.contains('_') && !word.is_quoted;
        Some(Identifier { span: Span::at(word.span.start(), name.len()), is_like_a_class })
    })
}

pub(crate) struct Identifier {
    pub(crate) span: Span,
    pub(crate) is_like_a_class: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_code_are_told_from_prose() {
        let found = |text: &'static str| implementation_in(text).map(|(span, severity, _)| (&text[span], severity));
        assert_eq!(found("See docs/a.md and (src/auth/login.ts)."), Some(("src/auth/login.ts", Error)));
        assert_eq!(found("It is in “src/find.rs”."), Some(("src/find.rs", Error)));
        assert_eq!(found("It calls db.findUser(id) once"), Some(("db.findUser", Error)));
        assert_eq!(found("Then render() returns"), Some(("render", Error)));
        assert_eq!(found("It reads config/app.yaml."), Some(("config/app.yaml", Warning)));
        assert_eq!(found("The user downloads backup.sql."), Some(("backup.sql", Warning)));
        assert_eq!(found("It runs SELECT id, name FROM loans"), Some(("SELECT id, name FROM loans", Error)));
        assert_eq!(found("She types 'SELECT * FROM loans'"), Some(("SELECT * FROM loans'", Warning)));
        assert_eq!(found("She types \"round_up(2.5)\" in a cell"), Some(("round_up", Warning)));
        for prose in [
            "He taps SELECT ALL FROM LIST, then UPDATE and then SET again",
            "An iPhone(15) is found at St.Mary(north)",
            "The page loads cdn.example.com/app.js",
            "Their eBook(s) and iPhone(s), maps etc.(if any)",
            "The user(s) open /api/books.json and/or https://a.example/b.js",
            "Built on Node.js, e.g. v1.2. Mail a@b.py",
            "Upload report.pdf or plan.yaml (twice)",
        ] {
            assert_eq!(found(prose), None, "{prose}");
        }
    }
}
