use kleene_lint::{Sink, check};
use kleene_syntax::Span;
use kleene_syntax::wording::{code, or};

use super::Decides;
use crate::Checked;
use crate::model::document::{Part, Status};
use crate::model::sheet::Label;
use crate::report::audit::{AuditItem, LOCATION, NO_STUBS, NOT_DEFINED, ONE_EACH, SNIPPET};

check! {
    /// A state's document that lacks its title, its status, its quoted condition, its `File:` line or a section.
    ///
    /// Without the condition and the line, nothing can tell when the code has changed. A document whose
    /// status is NO USER STATE needs no sections.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// Intent status: UNDEFINED
    /// ## What the code does
    /// When `late`, the rider pays one euro.
    /// File: `fees.py:1`
    /// ## What the intent says
    /// Nothing was found.
    /// ## Transitions
    /// The state ends when the fee is paid.
    /// ## Confirmation needed from the person
    /// Is one euro right?
    /// //- fees.py
    /// if late:
    ///     fee = 1
    /// ```
    code: "states/missing_field",
    severity: Error,
    reads: Checked,
    traits: Decides(&[&LOCATION, &SNIPPET, &NOT_DEFINED, &ONE_EACH, &NO_STUBS]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for state in &map.states {
        let (document, citation) = (&state.document, &state.document.citation);
        let mut report = |span: Span, item: &'static AuditItem, field: &str, message: String| {
            state.report(sink, span, &[item], format!("{} {message}", state.id)).data("field", field);
        };
        if document.title.is_none() {
            report(
                document.anchor(),
                &ONE_EACH,
                "title",
                format!("has no title. Start it with `# State: {} — name`.", state.id),
            );
        }
        if document.declared.is_none() {
            let choices = or(Status::OF_STATES.iter().chain(&[Status::NoUserState]).map(|status| status.name()));
            let fault = if document.sheet.value(Label::Status).is_some() { "has an unknown" } else { "has no" };
            report(
                document.status_span(),
                &NOT_DEFINED,
                "status",
                format!("{fault} `Intent status:`, so it counts as undefined. Write {choices}."),
            );
        }
        for part in Part::REQUIRED
            .into_iter()
            .filter(|&part| document.part(part).is_none() && state.status() != Status::NoUserState)
        {
            report(
                document.anchor(),
                &NO_STUBS,
                part.title(),
                format!("has no section {}. Add it.", code(format!("## {}", part.title()))),
            );
        }
        let behaviour = document.part(Part::Behaviour).map(|section| section.heading);
        if citation.quote.is_none() {
            let message = "quotes no condition, so it cannot be compared with the code. Write \"When `condition`, …\" under \"What the code does\".";
            report(behaviour.unwrap_or(document.anchor()), &SNIPPET, "condition", message.to_owned());
        }
        if citation.path.is_none() || citation.lines.is_none() {
            let what = if citation.path.is_none() { "file" } else { "line" };
            let message = format!("cites no {what}, so its branch cannot be found. Write it as `File: path:line`.");
            report(citation.path.or(behaviour).unwrap_or(document.anchor()), &LOCATION, what, message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

    #[test]
    fn each_missing_part_is_named() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
#        ^^^^^ error: no section `## Transitions`
Status: perhaps
#       ^^^^^^^ error: has an unknown `Intent status:`
## What the code does
#<^^^^^^^^^^^^^^^^^^^ error: quotes no condition
File: `a.py`
#      ^^^^ error: cites no line
## What the intent says
## Confirmation needed from the person
",
        );
    }

    #[test]
    fn no_user_state_needs_a_title_and_a_branch_but_no_sections() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
Status: NO USER STATE
Condition: `x`
File: `a.py:1`
//- map/S-002-b.md
Status: NO USER STATE
#<^^^^^^^^^^^^^^^^^^^ error: S-002 has no title
Condition: `y`
File: `a.py:2`
",
        );
    }
}
