//! "Fix all": the loop of `kleene check --fix`, as one action.

use std::time::Duration;

use kleene_analysis as analysis;
use kleene_analysis::fix;
use kleene_lint::fix::{Change, Demand, FileWrite, Safety};
use kleene_syntax::{Span, Text, TextEdit};
use similar::{DiffTag, TextDiff};
use tower_lsp::lsp_types::{CodeAction, CodeActionKind, Url};

use super::documents::Document;
use super::view::View;
use super::workspace_edit;

pub(super) const KIND: CodeActionKind = CodeActionKind::new("source.fixAll.kleene");
const TITLE: &str = "Fix all: apply every safe fix in this file";

/// After this the edits get coarser, but stay correct.
const DIFF_TIME: Duration = Duration::from_millis(50);

/// The action, if there is something to fix. A client that can ask for the edit later gets none yet.
pub(super) fn offer(view: &View, document: &Document) -> Option<CodeAction> {
    if !document.has_safe_fix.get_or_init(|| has_safe_fix(view, document)) {
        return None;
    }
    if !view.capabilities.resolves_edits {
        return resolved(view, document);
    }
    let data = Some(document.uri.as_str().into());
    Some(CodeAction { title: TITLE.to_owned(), kind: Some(KIND), data, ..Default::default() })
}

/// The document for which `offer` made an action without its edit.
pub(super) fn unresolved_target(action: &CodeAction) -> Option<Url> {
    action.data.as_ref().filter(|_| action.kind == Some(KIND))?.as_str()?.parse().ok()
}

pub(super) fn resolved(view: &View, document: &Document) -> Option<CodeAction> {
    let path = document.paths.iter().find(|path| analysis::is_ours(&view.snapshot, path))?;
    let changes = changes(&fix::fix_all(&view.snapshot, std::slice::from_ref(path), Safety::Safe).writes);
    let action = workspace_edit::action(view, TITLE, &changes).filter(|_| !changes.is_empty())?;
    Some(CodeAction { kind: Some(KIND), ..action })
}

fn has_safe_fix(view: &View, document: &Document) -> bool {
    let diagnostics = document.paths.iter().flat_map(|path| analysis::diagnostics(&view.snapshot, path).diagnostics);
    diagnostics.flat_map(|diagnostic| diagnostic.fixes_for(&view.snapshot, Demand::Safe)).next().is_some()
}

fn changes(writes: &[FileWrite]) -> Vec<Change> {
    let mut changes = Vec::new();
    for write in writes {
        let Some(after) = &write.after else { continue };
        let path = || write.path.clone();
        let origin = writes.iter().find(|origin| Some(&origin.path) == write.renamed_from.as_ref());
        changes.extend(origin.map(|origin| Change::Rename { from: origin.path.clone(), to: path() }));
        let Some(before) = &origin.unwrap_or(write).before else {
            changes.push(Change::Create { path: path(), text: after.text.to_string() });
            continue;
        };
        if before.text != after.text {
            changes.push(Change::Edit { path: path(), edits: minimal_edits(&before.text, &after.text) });
        }
        if before.encoding != after.encoding {
            changes.push(Change::Encode { path: path(), encoding: after.encoding });
        }
    }
    changes
}

/// Small edits leave the cursor, marks and folds where they are.
fn minimal_edits(old: &Text, new: &Text) -> Vec<TextEdit> {
    let lines = |text: &Text, start, end| Span::new(text.line_start(start), text.line_start(end));
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old.as_str(), new.as_str());
    let mut edits = Vec::new();
    let (mut old_line, mut new_line) = (0, 0);
    for op in diff.ops() {
        // Only the lengths can be relied on: `similar` may misplace the empty side of an insertion or deletion.
        let (from, to) = (old_line..old_line + op.old_range().len(), new_line..new_line + op.new_range().len());
        (old_line, new_line) = (from.end, to.end);
        if op.tag() == DiffTag::Equal {
            continue;
        }
        if from.len() == to.len() {
            edits.extend(from.zip(to).map(|(a, b)| narrowed(old, lines(old, a, a + 1), &new[lines(new, b, b + 1)])));
        } else {
            edits.push(narrowed(old, lines(old, from.start, from.end), &new[lines(new, to.start, to.end)]));
        }
    }
    edits
}

/// Replaces `span` without touching what stays the same at its ends. No position can lie inside a CRLF.
fn narrowed(text: &Text, span: Span, new: &str) -> TextEdit {
    fn shared(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
        old.zip(new).take_while(|(a, b)| a == b).map(|(same, _)| same.len_utf8()).sum()
    }
    let old = &text[span];
    let splits_crlf = |at: usize| usize::from(old[..at].ends_with('\r') && old[at..].starts_with('\n'));
    let mut head = shared(old.chars(), new.chars());
    head -= splits_crlf(head);
    let mut tail = shared(old[head..].chars().rev(), new[head..].chars().rev());
    tail -= splits_crlf(old.len() - tail);
    TextEdit::replace(Span::new(span.start() + head, span.end() - tail), &new[head..new.len() - tail])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn minimal_edits_give_the_new_text(old in "[ab😀\r\n]{0,16}", new in "[ab😀\r\n]{0,16}") {
            let edits = minimal_edits(&Text::new(&old), &Text::new(&new));
            prop_assert_eq!(kleene_syntax::edit::apply(&old, &edits), new);
            for at in edits.iter().flat_map(|edit| [edit.span.start(), edit.span.end()]) {
                prop_assert!(!(old[..at].ends_with('\r') && old[at..].starts_with('\n')));
            }
        }
    }
}
