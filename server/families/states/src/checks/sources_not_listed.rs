use kleene_lint::{Sink, check};
use kleene_syntax::pattern;

use super::Decides;
use crate::Checked;
use crate::model::document::Status;
use crate::model::sheet::Label;
use crate::report::audit::SEARCHED;

check! {
    /// A state without a defined intent that does not say where one was looked for.
    ///
    /// The next reader cannot tell "there is none" from "nobody looked".
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Intent status:** UNDEFINED
    /// **Source:** none found
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Intent status:** UNDEFINED
    /// **Source:** none found in docs/, AGENTS.md or the commit messages
    /// ```
    code: "states/sources_not_listed",
    severity: Warning,
    reads: Checked,
    traits: Decides(&[&SEARCHED]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    let place = pattern!(
        r"\w/|\.(md|txt|rst)\b|\b(docs?|documentation|readme|wiki|git|commits?|comments|intent db|memory|tickets?|issues|adrs?|specs?|tests)\b|\bS-\d"
    );
    for state in
        map.states.iter().filter(|it| matches!(it.document.declared, Some(Status::Undefined | Status::Predicted)))
    {
        let sheet = &state.document.sheet;
        let fields = sheet.fields.iter().filter(|field| matches!(field.label, Label::Source | Label::Searched));
        let sentences = pattern!(r"\b(searched|checked|looked (in|at|through))\b[^\r\n]*").find_iter(&sheet.written);
        let mut listings = fields.map(|field| &sheet.written[field.value]).chain(sentences.map(|it| it.as_str()));
        if !listings.any(|listing| place.is_match(listing)) {
            let span = sheet.value(Label::Source).map_or(state.document.status_span(), |value| sheet.token(value));
            let message = format!(
                "{} does not say where its intent was looked for, so the search may never have been made. List the places after `Source:`, such as docs/, CLAUDE.md and the commit messages.",
                state.id
            );
            state.report(sink, span, &[&SEARCHED], message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

    #[test]
    fn the_places_may_be_in_a_field_or_a_sentence() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
Status: UNDEFINED
Source: none found
#       ^^^^^^^^^^ warning: does not say where its intent was looked for
//- map/S-002-b.md
# State: S-002
Status: PREDICTED
Searched: docs/
//- map/S-003-c.md
# State: S-003
Status: UNDEFINED

We looked through the wiki.
",
        );
    }
}
