//! Code actions. They come from the range alone, since Helix does not send a diagnostic's data back.

use std::collections::BTreeMap;

use kleene_analysis as analysis;
use kleene_analysis::ide::Action;
use kleene_syntax::Span;
use serde_json::json;
use tower_lsp::lsp_types::{CodeAction, CodeActionKind, CodeActionOrCommand, Command, Range};

use super::documents::Document;
use super::view::View;
use super::{fix_all, manual, workspace_edit};

/// Its arguments are an edit, and the command to run after it or `null`.
pub(super) const APPLY: &str = "kleene.apply";

pub(super) fn at(
    view: &View,
    document: &Document,
    range: Range,
    only: Option<&[CodeActionKind]>,
) -> Vec<CodeActionOrCommand> {
    let Some(text) = view.text(document) else { return Vec::new() };
    let is_wanted = |kind: &CodeActionKind| only.is_none_or(|only| only.iter().any(|wanted| includes(wanted, kind)));
    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        let span = Span::new(view.offset(&text, range.start), view.offset(&text, range.end));
        let mut by_path = document.paths.iter().map(|path| analysis::ide::actions(&view.snapshot, path, span));
        let found = by_path.find(|found| !found.is_empty()).unwrap_or_default();
        actions.extend(found.into_iter().filter_map(|action| quick_fix(view, action)));
        actions.extend(manual_pages(view, document, span));
    }
    if is_wanted(&fix_all::KIND) {
        actions.extend(fix_all::offer(view, document));
    }
    match view.capabilities.takes_actions {
        true => actions.into_iter().map(CodeActionOrCommand::CodeAction).collect(),
        false => actions.into_iter().filter_map(|action| as_command(view, action)).map(Into::into).collect(),
    }
}

/// One for each check that has a finding in `span`.
fn manual_pages(view: &View, document: &Document, span: Span) -> Vec<CodeAction> {
    if !view.capabilities.shows_documents {
        return Vec::new();
    }
    let all = document.paths.iter().flat_map(|path| analysis::diagnostics(&view.snapshot, path).diagnostics);
    let checks: BTreeMap<_, _> = all.filter(|it| it.place.span.meets(span)).map(|it| (it.code(), it.check())).collect();
    checks.into_values().map(manual::action).collect()
}

/// A client that takes only commands sends the action back, and is then asked to apply its edit.
fn as_command(view: &View, CodeAction { title, edit, command, .. }: CodeAction) -> Option<Command> {
    let Some(edit) = edit else { return command };
    let arguments = vec![json!(edit), json!(command)];
    view.capabilities.applies_edits.then(|| Command::new(title, APPLY.to_owned(), Some(arguments)))
}

/// `source` includes `source.fixAll`, and the empty kind includes all.
fn includes(general: &CodeActionKind, kind: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(general.as_str());
    general.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn quick_fix(view: &View, Action { fix, diagnostics }: Action) -> Option<CodeAction> {
    let diagnostics: Vec<_> = diagnostics.iter().map(|diagnostic| view.diagnostic(diagnostic)).collect();
    Some(CodeAction {
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: (!diagnostics.is_empty()).then_some(diagnostics),
        is_preferred: (fix.is_preferred && view.capabilities.marks_preferred).then_some(true),
        ..workspace_edit::action(view, &fix.title, &fix.changes)?
    })
}
