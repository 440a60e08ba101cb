//! Completions in the protocol's terms.

use kleene_analysis as analysis;
use kleene_lint::completer::{Completion, CompletionKind};
use kleene_lint::names::NameKind;
use tower_lsp::lsp_types::{Command, CompletionItem, CompletionItemKind, CompletionResponse, TextEdit};

use super::navigation::Cursor;
use super::view::View;

/// What starts a path, an anchor, a code or a mention. Editors ask by themselves at a letter.
pub(super) const TRIGGERS: [&str; 6] = ["/", "#", "[", "(", "@", "="];

/// What an accepted key ends with. Helix takes a trigger of several characters, and looks for one after a completion.
pub(super) const AFTER_KEY: &str = ": ";

/// The client's own command that opens the list of completions.
pub(super) const REOPEN: &str = "editor.action.triggerSuggest";

pub(super) fn at(view: &View, Cursor { path, text, offset }: Cursor<'_>) -> Option<CompletionResponse> {
    let item = |(index, found): (usize, Completion)| CompletionItem {
        kind: Some(item_kind(found.kind, view.capabilities.knows_all_completion_kinds)),
        command: (found.has_values && view.capabilities.reopens_completion)
            .then(|| Command::new("Show the values".to_owned(), REOPEN.to_owned(), None)),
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

fn item_kind(kind: CompletionKind, knows_all: bool) -> CompletionItemKind {
    match kind {
        CompletionKind::Key => CompletionItemKind::PROPERTY,
        CompletionKind::Value if knows_all => CompletionItemKind::ENUM_MEMBER,
        CompletionKind::Value => CompletionItemKind::VALUE,
        CompletionKind::Folder if knows_all => CompletionItemKind::FOLDER,
        CompletionKind::Folder | CompletionKind::Symbol(NameKind::File) => CompletionItemKind::FILE,
        CompletionKind::Symbol(NameKind::Flag) => CompletionItemKind::VARIABLE,
        CompletionKind::Symbol(_) => CompletionItemKind::REFERENCE,
    }
}
