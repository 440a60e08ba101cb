use kleene_lint::checks::limit;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::code;

use crate::Checked;
use crate::model::branches::Problem;
use crate::model::manifest;
use crate::report::audit::EVERY_BRANCH;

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
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for source in &map.sources {
        let ((path, span), Some(problem)) = (&source.named_at, &source.branches.problem) else { continue };
        let advice = match problem {
            // A document that cites it has a finding of its own.
            Problem::Missing if !path.ends_with(manifest::FILE) => continue,
            Problem::Missing => "Correct the path, or remove it from the list.",
            Problem::Unsupported(_) => "Its states are not compared with the code.",
            Problem::Syntax(_) => "A branch near that line may be missed.",
            _ => "Until that is mended, stale references and unmapped branches in it go unreported.",
        };
        let finding = sink.report_in(path, *span, format!("{} {}. {advice}", code(&source.name), problem.describe()));
        match problem {
            Problem::Unsupported(_) => _ = finding.severity(Severity::Info),
            Problem::Limit(_) => {
                finding.severity(Severity::Error).data("audit", vec![EVERY_BRANCH.id]).check = &limit::CHECK
            }
            _ => _ = finding.data("audit", vec![EVERY_BRANCH.id]),
        }
    }
}
