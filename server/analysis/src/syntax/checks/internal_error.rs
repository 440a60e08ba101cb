use std::any::Any;
use std::path::Path;

use kleene_syntax::Span;

use crate::finding::Finding;

check! {
    /// A fault in Kleene itself stopped one check on one file.
    ///
    /// That check's findings for the file are missing, and everything else is as usual. Please report
    /// it, with the file if you can.
    ///
    /// Bad: a check crashes on a file, and this finding names the check and the cause.
    ///
    /// Good: every check runs to its end on that file, whatever it finds there.
    "syntax/internal_error", Error
}

/// The finding for a panic in `what`, a check or a family.
pub(crate) fn finding(what: &str, path: &Path, payload: &(dyn Any + Send)) -> Finding {
    let cause = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(payload.downcast_ref::<&str>().copied())
        .unwrap_or("no message");
    tracing::error!(path = %path.display(), "{what} panicked: {cause}");
    let message = format!(
        "Kleene failed while running `{what}` on this file, so those findings are missing ({cause}). Please report it."
    );
    Finding::new(&CHECK, path, Span::default(), &message)
}
