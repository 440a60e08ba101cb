//! Code actions. They come from the range alone, since Helix does not send a diagnostic's data back.

use kleene_analysis as analysis;
use kleene_analysis::ide::Action;
use kleene_syntax::Span;
use tower_lsp::lsp_types::{CodeAction, CodeActionKind, CodeActionOrCommand, Range};

use super::documents::Document;
use super::view::View;
use super::{fix_all, workspace_edit};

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
    }
    if is_wanted(&fix_all::KIND) {
        actions.extend(fix_all::offer(view, document));
    }
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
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
        is_preferred: fix.is_preferred.then_some(true),
        ..workspace_edit::action(view, &fix.title, &fix.changes)?
    })
}
