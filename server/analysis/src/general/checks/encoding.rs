use kleene_db::SourceError;
use kleene_lint::{Sink, check};

use crate::general::File;

check! {
    /// A file that is neither UTF-8 nor UTF-16 with a byte order mark, or that holds a NUL.
    ///
    /// Its bytes could be read in several ways, and Kleene does not guess. Save it as UTF-8.
    ///
    /// Bad: a mapping that is saved as Latin-1, where the last letter of "café" is the one byte `E9`.
    ///
    /// Good: the same mapping saved as UTF-8, where that letter is `C3 A9`.
    code: "syntax/encoding",
    severity: Error,
    reads: File,
}

fn run(file: &File<'_>, sink: &mut Sink<'_>) {
    if let Some(SourceError::Encoding(fault)) = &file.error {
        sink.report(fault.span, format!("This file is not checked: {}. Save it as plain UTF-8.", fault.cause));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn points_at_the_first_bad_byte() {
        let fixture = Fixture::new("");
        fixture.write("intent-mapping.yaml", b"a: 1\nb: caf\xE9\n");
        let found = fixture.diagnostics("intent-mapping.yaml");
        let places: Vec<_> = found.iter().map(|found| (found.code(), found.place.label(&Fixture::root()))).collect();
        assert_eq!(places, [("syntax/encoding", "intent-mapping.yaml:2:7".to_owned())]);
    }
}
