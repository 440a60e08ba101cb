use kleene_syntax::{Span, limits, yaml};

use crate::{Input, Sink, check};

check! {
    /// A file past one of Kleene's limits, which is therefore not checked.
    ///
    /// Any fault in that file goes unseen. The limits keep one file from using up time and memory.
    ///
    /// The limits are 8 MiB a file (1 MiB for a pack or a plan), nesting 128 deep, 64 MiB or 2 million nodes of expanded aliases,
    /// 20,000 rules or 5,000 flags in a mapping, and 8 million steps of parsing for one outermost statement
    /// of source code. The other files are still checked.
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
    code: "syntax/limit",
    severity: Error,
    reads: Excess,
}

/// How a file is too large.
pub enum Excess<'a> {
    Bytes,
    /// At this offset, in Markdown, JSON or source code.
    Nesting(usize),
    Yaml(&'a yaml::Error),
    /// Past a limit of one family, which words the message.
    Own(Span, &'a str),
}

impl Input for Excess<'static> {
    type Borrowed<'a> = Excess<'a>;
    type Run = fn(&Excess<'_>, &mut Sink<'_>);
    type Traits = ();
}

fn run(excess: &Excess<'_>, sink: &mut Sink<'_>) {
    let refusal = |cause: String| format!("This file is not checked: {cause}");
    let past =
        |limit: String, remedy: &str| refusal(format!("it passes the limit of {limit}. {remedy}, or exclude it."));
    match excess {
        Excess::Bytes => sink.report(Span::default(), past(format!("{} MiB", limits::FILE_BYTES >> 20), "Split it")),
        Excess::Nesting(at) => {
            sink.report(Span::at(*at, 1), past(format!("nesting {} deep", limits::NESTING), "Flatten it"))
        }
        Excess::Yaml(error) => sink.report(error.span, refusal(format!("{}. {}", error.kind, error.kind.advice()))),
        Excess::Own(span, message) => sink.report(*span, message),
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Unit;
    use crate::testing::Fixture;

    #[test]
    fn the_finding_names_the_limit_where_it_is_passed() {
        for (excess, span, words) in [
            (Excess::Bytes, Span::default(), "the limit of 8 MiB. Split it"),
            (Excess::Nesting(5), Span::at(5, 1), "the limit of nesting 128 deep. Flatten it"),
            (Excess::Own(Span::at(2, 3), "Too many rules."), Span::at(2, 3), "Too many rules."),
        ] {
            let (mut unit, snapshot) = (Unit::default(), <Fixture>::new("").snapshot());
            unit.run(&snapshot, &<Fixture>::path("a"), &excess, [&CHECK]);
            let found: Vec<_> = unit.findings.iter().map(|it| (it.span, it.message.contains(words))).collect();
            assert_eq!(found, [(span, true)], "{words}");
        }
    }
}
