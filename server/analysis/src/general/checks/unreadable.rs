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
