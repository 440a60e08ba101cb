use std::any::Any;

use kleene_syntax::Span;

use crate::{Input, Sink, check};

check! {
    /// A fault in Kleene itself stopped one check on one file.
    ///
    /// That check's findings for the file are missing, and everything else is as usual. Please report
    /// it, with the file if you can.
    ///
    /// Bad: a check crashes on a file, and this finding names the check and the cause.
    ///
    /// Good: every check runs to its end on that file, whatever it finds there.
    code: "syntax/internal_error",
    severity: Error,
    reads: Crash,
}

pub struct Crash<'a> {
    /// The check or the family that panicked.
    pub culprit: &'a str,
    pub payload: &'a (dyn Any + Send),
}

impl Input for Crash<'static> {
    type Borrowed<'a> = Crash<'a>;
    type Run = fn(&Crash<'_>, &mut Sink<'_>);
    type Traits = ();
}

fn run(Crash { culprit, payload }: &Crash<'_>, sink: &mut Sink<'_>) {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let message = format!(
        "Kleene failed while running `{culprit}` on this file, so those findings are missing ({cause}). Please report it."
    );
    let finding = sink.report(Span::default(), message);
    tracing::error!(path = %finding.path.display(), "{culprit} panicked: {cause}");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Unit;
    use crate::testing::Fixture;

    #[test]
    fn the_finding_names_the_culprit_and_any_message_of_the_panic() {
        let payloads: [(&(dyn Any + Send), &str); 3] =
            [(&"boom", "(boom)"), (&"bang".to_owned(), "(bang)"), (&7, "(no message)")];
        for (payload, cause) in payloads {
            let (mut unit, snapshot) = (Unit::default(), <Fixture>::new("").snapshot());
            unit.report_crash(&snapshot, &<Fixture>::path("a"), &Crash { culprit: "a/b", payload });
            let message = &unit.findings[0].message;
            assert!(message.contains("`a/b`") && message.contains(cause), "{message}");
        }
    }
}
