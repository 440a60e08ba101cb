//! Completions in the protocol's terms.

use kleene_analysis as analysis;
use kleene_lint::completer::{Completion, CompletionKind};
use kleene_lint::names::NameKind;
use tower_lsp::lsp_types::{CompletionItem, CompletionItemKind, CompletionResponse, TextEdit};

use super::navigation::Cursor;
use super::view::View;

/// What starts a path, an anchor, a code or a mention. Editors ask by themselves at a letter.
pub(super) const TRIGGERS: [&str; 6] = ["/", "#", "[", "(", "@", "="];

pub(super) fn at(view: &View, Cursor { path, text, offset }: Cursor<'_>) -> Option<CompletionResponse> {
    let item = |(index, found): (usize, Completion)| CompletionItem {
        kind: Some(match found.kind {
            CompletionKind::Key => CompletionItemKind::PROPERTY,
            CompletionKind::Value => CompletionItemKind::ENUM_MEMBER,
            CompletionKind::Folder => CompletionItemKind::FOLDER,
            CompletionKind::Symbol(NameKind::File) => CompletionItemKind::FILE,
            CompletionKind::Symbol(NameKind::Flag) => CompletionItemKind::VARIABLE,
            CompletionKind::Symbol(_) => CompletionItemKind::REFERENCE,
        }),
        detail: Some(found.detail).filter(|detail| !detail.is_empty()),
        sort_text: Some(format!("{index:05}")),
        filter_text: Some(found.label.clone()),
        text_edit: Some(TextEdit::new(view.range(&text, found.span), found.text).into()),
        label: found.label,
        ..Default::default()
    };
    let items: Vec<CompletionItem> =
        analysis::completions(&view.snapshot, path, offset).into_iter().enumerate().map(item).collect();
    (!items.is_empty()).then(|| items.into())
}
