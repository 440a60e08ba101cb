use kleene_syntax::{Span, limits};

use crate::check::Sink;
use crate::db::{ReadError, SourceError};
use crate::syntax::File;

check! {
    /// A file past one of Kleene's limits, which is therefore not checked.
    ///
    /// Any fault in that file goes unseen. The limits keep one file from using up time and memory.
    ///
    /// The limits are 8 MiB a file, nesting 128 deep, 64 MiB or 2 million nodes of expanded aliases,
    /// and 20,000 rules or 5,000 flags in a mapping. The other files are still checked.
    ///
    /// Here each line holds ten of the line before, so the last expands to ten million values:
    ///
    /// ```yaml bad
    /// intent_flags: {}
    /// rules: []
    /// a: &a [x, x, x, x, x, x, x, x, x, x]
    /// b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
    /// c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
    /// d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
    /// e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
    /// f: &f [*e, *e, *e, *e, *e, *e, *e, *e, *e, *e]
    /// g: &g [*f, *f, *f, *f, *f, *f, *f, *f, *f, *f]
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: {}
    /// rules: []
    /// a: &a [x, x, x, x, x, x, x, x, x, x]
    /// b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
    /// ```
    "syntax/limit", Error
}

pub(super) fn run(file: &File<'_>, sink: &mut Sink<'_>) {
    if file.error == Some(SourceError::Read(ReadError::TooLarge)) {
        let limit = limits::FILE_BYTES >> 20;
        sink.report(
            Span::default(),
            format!("This file is not checked: it passes the limit of {limit} MiB. Split it, or exclude it."),
        );
    }
    if let Some(offset) = file.too_deep {
        let message = format!(
            "This file is not checked: it passes the limit of nesting {} deep. Flatten it, or exclude it.",
            limits::NESTING
        );
        sink.report(Span::at(offset, 1), message);
    } else if let Some(error) = file.yaml_limit() {
        sink.report(error.span, format!("This file is not checked: {}. {}", error.kind, error.kind.advice()));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn each_limit_gives_one_finding_that_names_it() {
        let rules = format!("intent_flags: {{}}\nrules: [{}]", "a,".repeat(20_001));
        let flags =
            format!("rules: []\nintent_flags:\n{}", (0..5001).map(|n| format!("  f{n}:\n")).collect::<String>());
        for (text, limit) in [
            ("#".repeat((8 << 20) + 1), "8 MiB"),
            ("- ".repeat(200), "128"),
            (rules, "20000 rules"),
            (flags, "5000 flags"),
        ] {
            let found = Fixture::new(&text).diagnostics("intent-mapping.yaml");
            assert_eq!(
                found.iter().map(|found| (found.code(), found.message().contains(limit))).collect::<Vec<_>>(),
                [("syntax/limit", true)]
            );
        }
    }
}
