use kleene_lint::{Finding, Severity, Sink, check};
use kleene_syntax::wording::code;

use super::Decides;
use crate::Checked;
use crate::model::branches::SourceProblem;
use crate::model::manifest;
use crate::model::map::{Map, Source};
use crate::report::audit::{EVERY_BRANCH, fails};

check! {
    /// One of the domain's files that cannot be read whole, so that the map is not compared with it.
    ///
    /// A branch that is new or has changed in that file goes unseen.
    ///
    /// The file may have a syntax error, be gone, or be in a language other than JavaScript, TypeScript, TSX,
    /// Python, Go and Rust. An unsupported language is only an info, and does not fail the audit.
    ///
    /// ```markdown bad
    /// //- fees.py
    /// def fee(:
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// File: `fees.py:1`
    /// ```
    ///
    /// ```markdown good
    /// //- fees.py
    /// def fee(late):
    ///     return 1 if late else 0
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// File: `fees.py:2`
    /// ```
    code: "states/unread_source",
    severity: Warning,
    reads: Checked,
    traits: Decides(&[&EVERY_BRANCH]),
}

const UNREPORTED: &str = "Until that is mended, stale references and unmapped branches in it go unreported.";

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for source in &map.sources {
        let Some(problem) = &source.branches.problem else { continue };
        let advice = match problem {
            SourceProblem::Limit(_) => continue,
            // A document that cites it has a finding of its own.
            SourceProblem::Missing if !source.named_at.0.ends_with(manifest::FILE) => continue,
            SourceProblem::Missing => "Correct the path, or remove it from the list.",
            SourceProblem::Unsupported(_) => "Its states are not compared with the code.",
            SourceProblem::Syntax(_) => "A branch near that line may be missed.",
            SourceProblem::Unreadable(_) => UNREPORTED,
        };
        let finding = report(sink, source, problem, advice);
        match problem {
            SourceProblem::Unsupported(_) => finding.severity(Severity::Info),
            _ => finding.detail(fails(&[&EVERY_BRANCH])),
        };
    }
}

/// A file past a limit has the same code in every family, so this takes the sink of `syntax/limit`.
pub(crate) fn report_limits(map: &Map, sink: &mut Sink<'_>) {
    for source in &map.sources {
        if let Some(problem @ SourceProblem::Limit(_)) = &source.branches.problem {
            report(sink, source, problem, UNREPORTED).detail(fails(&[&EVERY_BRANCH]));
        }
    }
}

fn report<'s>(sink: &'s mut Sink<'_>, source: &Source, problem: &SourceProblem, advice: &str) -> &'s mut Finding {
    let (path, span) = &source.named_at;
    sink.report_in(path, *span, format!("{} {}. {advice}", code(&source.name), problem.describe()))
}

#[cfg(test)]
mod tests {
    use kleene_lint::checks::limit;
    use serde_json::json;

    use super::*;
    use crate::testing::{Fixture, check};

    #[test]
    fn each_cause_is_named_and_a_cited_file_that_is_gone_is_left_to_its_document() {
        check(
            &CHECK,
            r"
//- a.py
def f(:
//- b.rb
puts 1
//- map/state-map.yaml
version: 1
files:
- a.py
# ^^^^ warning: has a syntax error at line 1
- b.rb
# ^^^^ info: is in an unsupported language
- c.py
# ^^^^ warning: does not exist
//- map/S-001-a.md
# State: S-001
File: `d.py:1`
",
        );
    }

    #[test]
    fn a_file_past_a_limit_has_the_code_of_limits_even_while_this_check_is_off() {
        let code = format!("x = {}{}\n", "[".repeat(200), "]".repeat(200));
        let map = "//- map/state-map.yaml\n{version: 1, domain: d, last_id: 0, files: [a.py]}\n";
        for settings in ["", "checks: {states/unread_source: off}\n"] {
            let fixture = Fixture::new(&format!("//- .kleene.yaml\n{settings}//- a.py\n{code}{map}"));
            let [found] = &fixture.all_diagnostics()[..] else { panic!("not one finding with {settings:?}") };
            assert_eq!((found.code(), found.severity()), (limit::CHECK.code, Severity::Error));
            assert_eq!(
                found.message(),
                format!("`a.py` is not read: it passes the limit of nesting 128 deep. {UNREPORTED}")
            );
            assert_eq!(json!(found.data()), json!({"audit": ["1.4"]}));
        }
    }
}
