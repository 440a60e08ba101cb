use kleene_lint::fix::Fix;
use kleene_lint::{Finding, Severity, Sink, check};
use kleene_project::paths::relative;
use kleene_project::resolve::follow;
use kleene_syntax::wording::{code, or};
use kleene_syntax::{Span, TextEdit};
use rustc_hash::FxHashMap;

use super::Decides;
use crate::Checked;
use crate::model::binding::Binding;
use crate::model::branches::{Branch, SourceProblem};
use crate::model::map::{Map, Source, State};
use crate::report::audit::{EVERY_BRANCH, LOCATION, SNIPPET};

check! {
    /// A quoted condition that is no longer at the cited `File: path:line`.
    ///
    /// Code changes and maps do not, so this is how a map comes to mislead. A branch that has only moved is
    /// a warning with a safe fix. One that is gone, or cannot be told from an identical condition, is an
    /// error: its fixes are choices, and `--fix` makes none of them.
    ///
    /// ```markdown bad
    /// //- fees.py
    /// fee = 0
    /// if late:
    ///     fee = 1
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the code does
    /// When `late`, the rider pays one euro.
    /// File: `fees.py:1`
    /// ```
    ///
    /// ```markdown good
    /// //- fees.py
    /// fee = 0
    /// if late:
    ///     fee = 1
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the code does
    /// When `late`, the rider pays one euro.
    /// File: `fees.py:2`
    /// ```
    code: "states/stale_reference",
    severity: Error,
    reads: Checked,
    traits: Decides(&[&LOCATION, &SNIPPET, &EVERY_BRANCH]),
}

fn run(checked: &Checked<'_>, sink: &mut Sink<'_>) {
    let map = checked.map;
    let successors = Successors::of(map);
    for state in &map.states {
        let (sheet, citation) = (&state.document.sheet, &state.document.citation);
        let (Some(source), Some(span)) = (state.source.map(|it| &map.sources[it]), citation.span(sheet)) else {
            continue;
        };
        let quote = citation.quote.as_ref().map(|quote| code(&quote.text)).unwrap_or_default();
        let (id, name, all) = (state.id, &source.name, &source.branches.all);
        match &state.binding {
            _ if source.branches.problem == Some(SourceProblem::Missing) => {
                missing_file(checked, state, span, successors.elsewhere(state), sink)
            }
            Binding::Unknown | Binding::At(_) => {}
            &Binding::Moved(index) => {
                let (branch, line) = (&all[index], all[index].line);
                let message =
                    format!("The branch of {id}, {quote}, has moved to line {line} of {name}. Update the line.");
                let fix = Fix::new(format!("Follow it to line {line}"))
                    .safe()
                    .edit(&state.path, citation.follow(sheet, branch));
                let finding = state.report(sink, span, &[&LOCATION], message).severity(Severity::Warning);
                finding.related_in(&source.path, branch.span, "the branch").data("line", line).offer([fix]);
            }
            Binding::Unsure(candidates) => {
                let lines = or(candidates.iter().map(|&index| all[index].line));
                let by_hand = if citation.record.is_some() {
                    ", or cite its line and remove the `kleene-state` comment"
                } else {
                    ""
                };
                let message = format!(
                    "{name} has changed, and the branch of {id} cannot be told from others with the condition {quote}. It may be at line {lines}. Choose the right one{by_hand}."
                );
                let fix = |&index: &usize| {
                    Fix::new(format!("It is the one at line {}", all[index].line))
                        .edit(&state.path, citation.pin(sheet, &all[index]))
                };
                state.report(sink, span, &[&LOCATION], message).offer(candidates.iter().map(fix));
            }
            Binding::Gone => {
                let successor = successors.elsewhere(state).or_else(|| successors.in_its_place(state));
                let advice = successor.map_or("Quote the condition as it is now, or remove the state.".to_owned(), |(source, branch)| {
                    format!("{} at {}:{} has no document: if it is the same state, point to it and read the intent again.", code(&branch.quote), source.name, branch.line)
                });
                let message = format!("The branch of {id}, {quote}, is no longer in {name}. {advice}");
                let items: &[_] = if successor.is_some() { &[&SNIPPET] } else { &[&SNIPPET, &EVERY_BRANCH] };
                offer_successor(state.report(sink, span, items, message), state, successor);
            }
        }
    }
}

fn missing_file(
    &Checked { snapshot, map }: &Checked<'_>,
    state: &State,
    span: Span,
    successor: Option<(&Source, &Branch)>,
    sink: &mut Sink<'_>,
) {
    let Some((source, path_span)) = state.source.map(|it| &map.sources[it]).zip(state.document.citation.path) else {
        return;
    };
    let message = format!(
        "{} cites {}, which {}. Cite the file that has its branch now, or remove the state.",
        state.id,
        code(&source.name),
        follow(snapshot, map.root(), &relative(&source.path, map.root())).absence()
    );
    let finding = state.report(sink, span, &[&LOCATION], message);
    if successor.is_some() {
        return offer_successor(finding, state, successor);
    }
    let (root, old, document) = (map.root().to_owned(), source.path.clone(), state.path.clone());
    finding.fixes(move |snapshot| {
        let files = snapshot.walk(&root).unwrap_or_default();
        let namesakes =
            files.iter().filter(|file| file.file_name() == old.file_name()).take(3).map(|file| relative(file, &root));
        let fix = |name: String| {
            Fix::new(format!("Cite {}", code(&name))).edit(&document, [TextEdit::replace(path_span, name)])
        };
        namesakes.map(fix).collect::<Vec<_>>()
    });
}

fn offer_successor(finding: &mut Finding, state: &State, successor: Option<(&Source, &Branch)>) {
    let citation = &state.document.citation;
    let (Some((source, branch)), Some(quote), Some(path)) = (successor, &citation.quote, citation.path) else { return };
    let edits = citation
        .pin(&state.document.sheet, branch)
        .into_iter()
        .chain([TextEdit::replace(quote.span, branch.quoted()), TextEdit::replace(path, &source.name)]);
    let fix = Fix::new(format!("Point to {} at {}:{}", code(&branch.quote), source.name, branch.line))
        .edit(&state.path, edits);
    finding.related_in(&source.path, branch.span, "a branch without a document").offer([fix]);
}

/// The branches without a document, one of which may be what a lost branch has become.
#[derive(Default)]
struct Successors<'a> {
    by_key: FxHashMap<String, (&'a Source, &'a Branch)>,
    by_line: FxHashMap<(usize, usize), (&'a Source, &'a Branch)>,
    by_body: FxHashMap<(usize, &'a str, u32), (&'a Source, &'a Branch)>,
}

impl<'a> Successors<'a> {
    fn of(map: &'a Map) -> Successors<'a> {
        let mut all = Successors::default();
        for (index, source) in map.sources.iter().enumerate() {
            for branch in source.unmapped.iter().rev().map(|&it| &source.branches.all[it]) {
                all.by_key.insert(branch.key(), (source, branch));
                all.by_line.insert((index, branch.line), (source, branch));
                all.by_body.insert((index, &branch.record.function, branch.record.body), (source, branch));
            }
        }
        all
    }

    /// The same condition in another file.
    fn elsewhere(&self, state: &State) -> Option<(&'a Source, &'a Branch)> {
        state.document.citation.quote.as_ref()?.keys.iter().find_map(|key| self.by_key.get(key)).copied()
    }

    /// Another condition with the same body, or at the same line.
    fn in_its_place(&self, state: &'a State) -> Option<(&'a Source, &'a Branch)> {
        let (source, citation) = (state.source?, &state.document.citation);
        let by_body = citation.record.as_ref().and_then(|(it, _)| self.by_body.get(&(source, &*it.function, it.body)));
        by_body.or_else(|| self.by_line.get(&(source, citation.lines?.first))).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{bindings, check, check_fix, fix_titles, state};

    #[test]
    fn a_moved_branch_is_a_warning_and_a_lost_file_an_error() {
        check(
            &CHECK,
            r"
//- a.py
fee = 0
if late: fee = 1
//- map/S-001-a.md
# State: S-001
Condition: `late`
File: `a.py:1`
#      ^^^^^^ warning: has moved to line 2 of a.py
//- map/S-002-b.md
# State: S-002
Condition: `lost`
File: `b.py:1`
#      ^^^^^^ error: S-002 cites `b.py`, which does not exist
",
        );
    }

    #[test]
    fn without_a_record_identical_conditions_are_left_to_the_author() {
        let map = state(1, "When `x`.\nFile: `a.py:1`") + &state(2, "When `x`.\nFile: `a.py:2`");
        assert_eq!(bindings(&format!("//- a.py\nif x: a\nif x: b\n{map}")), [Binding::At(0), Binding::At(1)]);
        // In each, the second branch or the first now stands on the other's line.
        assert_eq!(
            bindings(&format!("//- a.py\nif x: b\n{map}")),
            [Binding::Unsure(vec![0]), Binding::Unsure(vec![0])]
        );
        let shifted = format!("//- a.py\n\nif x: a\nif x: b\n{map}");
        assert_eq!(bindings(&shifted), [Binding::Unsure(vec![0, 1]), Binding::Unsure(vec![0, 1])]);
        assert_eq!(fix_titles(&CHECK, &shifted)[0], "It is the one at line 2");
    }

    #[test]
    fn an_edited_condition_is_stale_and_can_be_requoted() {
        let code = "//- a.py\nif x > 2: a\n";
        check(
            &CHECK,
            &(code.to_owned()
                + &state(1, "When `x > 1`.\nFile: `a.py:1`\n#      ^^^^^^ error: `x > 2` at a.py:1 has no document")),
        );
        let [before, after] = ["1", "2"].map(|bound| {
            code.to_owned() + &state(1, &format!("When `x > {bound}`.\nFile: `a.py:1`\n<!-- kleene-state v9 -->"))
        });
        check_fix(&CHECK, "Point to", &before, &after);
    }

    #[test]
    fn half_a_source_file_makes_nothing_stale() {
        check(&CHECK, &("//- a.py\ndef f(:\n  if x\n".to_owned() + &state(1, "When `x`.\nFile: `a.py:9`")));
    }

    #[test]
    fn a_source_in_another_unicode_form_is_said_to_be() {
        let state = "//- map/S-001-a.md\n# State: S-001\nCondition: `late`\nFile: `é.py:1`\n#      ^^^^^^ error: differ in Unicode form\n";
        check(&CHECK, &format!("//- e\u{301}.py\nif late:\n    pass\n{state}"));
    }
}
