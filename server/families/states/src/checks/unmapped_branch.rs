use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;

use super::Decides;
use crate::Checked;
use crate::report::audit::{EVERY_BRANCH, fails};

check! {
    /// A branch in one of the domain's files that has no document.
    ///
    /// Users can be in a state that the map does not know. The domain's files are those in `state-map.yaml`
    /// and those that a document cites. The finding is where the map first names the file.
    ///
    /// ```markdown bad
    /// //- fees.py
    /// if late:
    ///     fee = 1
    /// if lost:
    ///     fee = 300
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the code does
    /// When `late`, the rider pays one euro.
    /// File: `fees.py:1`
    /// ```
    ///
    /// ```markdown good
    /// //- fees.py
    /// if late:
    ///     fee = 1
    /// if lost:
    ///     fee = 300
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the code does
    /// When `late`, the rider pays one euro.
    /// File: `fees.py:1`
    /// //- map/S-002-lost.md
    /// # State: S-002 — Lost
    /// ## What the code does
    /// When `lost`, the rider pays 300 euros.
    /// File: `fees.py:3`
    /// ```
    code: "states/unmapped_branch",
    severity: Warning,
    reads: Checked,
    traits: Decides(&[&EVERY_BRANCH]),
    when: |Checked { map, .. }| map.unread.is_empty(),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for source in &map.sources {
        for branch in source.unmapped.iter().map(|&index| &source.branches.all[index]) {
            if sink.only_counts() {
                continue;
            }
            let message = format!(
                "The branch {} at {}:{} has no document. `kleene states init` adds one; if it is no user state, list its condition under `no_user_states` in state-map.yaml.",
                code(&branch.quote),
                source.name,
                branch.line
            );
            (sink.report_in(&source.named_at.0, source.named_at.1, message))
                .related_in(&source.path, branch.span, "the branch")
                .detail(fails(&[&EVERY_BRANCH]))
                .data("file", &*source.name)
                .data("line", branch.line)
                .data("condition", &*branch.quote);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

    #[test]
    fn a_branch_needs_a_document_unless_the_manifest_excuses_it() {
        check(
            &CHECK,
            r"
//- a.py
if late: a
if lost: b
if debug: c
//- map/state-map.yaml
version: 1
files: [a.py]
#       ^^^^ warning: `lost` at a.py:2 has no document
no_user_states: [debug]
//- map/S-001-a.md
# State: S-001
Condition: `late`
File: `a.py:1`
",
        );
    }

    #[test]
    fn a_document_that_cannot_be_read_may_be_about_any_branch() {
        let map = "//- map/S-001-a.md\n# State: S-001\nCondition: `late`\nFile: `a.py:1`\n//- map/S-002-b.md\n\0\n";
        check(&CHECK, &format!("//- a.py\nif late: a\nif lost: b\n{map}"));
    }
}
