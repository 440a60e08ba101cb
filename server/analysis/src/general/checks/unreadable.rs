use kleene_db::{ReadError, SourceError};
use kleene_lint::{Sink, check};
use kleene_syntax::Span;

use crate::general::File;

check! {
    /// A file that Kleene should check but cannot open.
    ///
    /// It may lack read permission, or be a named pipe or a device. Nothing in it is checked, and
    /// whatever refers to it is left unjudged.
    ///
    /// Bad: an `intent-mapping.yaml` that nobody may read, as after `chmod 000`.
    ///
    /// Good: the same file after `chmod 644`.
    code: "syntax/unreadable",
    severity: Error,
    reads: File,
}

fn run(file: &File<'_>, sink: &mut Sink<'_>) {
    if let Some(SourceError::Read(ReadError::Unreadable(cause))) = &file.error {
        sink.report(
            Span::default(),
            format!(
                "This file cannot be read ({cause}), so it is not checked. Make it a readable file, or exclude it."
            ),
        );
    }
}

#[cfg(test)]
mod tests {
    use kleene_lint::Unit;

    use super::*;
    use crate::testing::Fixture;

    fn messages(error: ReadError) -> Vec<String> {
        let (snapshot, path) = (Fixture::new("").snapshot(), Fixture::path("a.yaml"));
        let file = File { snapshot: &snapshot, path: &path, error: Some(SourceError::Read(error)), yaml: None };
        let mut unit = Unit::default();
        unit.run(&snapshot, &path, &file, [&CHECK]);
        unit.findings.iter().map(|finding| finding.message.to_string()).collect()
    }

    #[test]
    fn the_finding_names_the_cause() {
        let found = messages(ReadError::Unreadable("permission denied".into()));
        assert!(matches!(&found[..], [only] if only.contains("cannot be read (permission denied)")), "{found:?}");
    }

    #[test]
    fn a_missing_or_large_file_is_not_unreadable() {
        assert_eq!([ReadError::Missing, ReadError::TooLarge].map(messages).concat(), [""; 0]);
    }
}
