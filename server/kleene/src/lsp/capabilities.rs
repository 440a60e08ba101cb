//! What the client can do, and what the server offers it.

use kleene_syntax::ColumnUnit;
use tower_lsp::lsp_types::*;

use super::{completion, encode, fix_all};

/// From the cheapest to convert.
const ENCODINGS: [(PositionEncodingKind, ColumnUnit); 3] = [
    (PositionEncodingKind::UTF8, ColumnUnit::Utf8),
    (PositionEncodingKind::UTF32, ColumnUnit::Char),
    (PositionEncodingKind::UTF16, ColumnUnit::Utf16),
];

#[derive(Clone, Copy)]
pub(super) struct Capabilities {
    pub(super) columns: ColumnUnit,
    pub(super) shows_markdown: bool,
    pub(super) fades_code: bool,
    pub(super) takes_document_changes: bool,
    pub(super) creates_files: bool,
    pub(super) renames_files: bool,
    /// Helix leaves a buffer at its old path when its folder is renamed, and would save it there.
    pub(super) needs_buffers_moved: bool,
    pub(super) resolves_edits: bool,
    pub(super) refreshes_hints: bool,
    pub(super) gives_settings: bool,
    pub(super) takes_location_links: bool,
    pub(super) nests_symbols: bool,
    pub(super) shows_progress: bool,
}

impl Capabilities {
    pub(super) fn of(InitializeParams { capabilities: client, client_info, .. }: &InitializeParams) -> Capabilities {
        let (text, workspace) = (client.text_document.as_ref(), client.workspace.as_ref());
        let offered = client.general.as_ref().and_then(|general| general.position_encodings.as_deref());
        let encoding = ENCODINGS.into_iter().find(|(kind, _)| offered.unwrap_or_default().contains(kind));
        let formats = text.and_then(|text| text.hover.as_ref()?.content_format.as_deref());
        let tags = text.and_then(|text| text.publish_diagnostics.as_ref()?.tag_support.as_ref());
        let resolved = text.and_then(|text| text.code_action.as_ref()?.resolve_support.as_ref());
        let edits = workspace.and_then(|workspace| workspace.workspace_edit.as_ref());
        let operations = edits.and_then(|edits| edits.resource_operations.as_deref()).unwrap_or_default();
        Capabilities {
            columns: encoding.map_or(ColumnUnit::Utf16, |(_, unit)| unit),
            shows_markdown: formats.unwrap_or_default().contains(&MarkupKind::Markdown),
            fades_code: tags.is_some_and(|tags| tags.value_set.contains(&DiagnosticTag::UNNECESSARY)),
            // Neovim advertises only the file operations, which cannot be sent in any other way.
            takes_document_changes: edits.and_then(|edits| edits.document_changes) == Some(true)
                || !operations.is_empty(),
            creates_files: operations.contains(&ResourceOperationKind::Create),
            renames_files: operations.contains(&ResourceOperationKind::Rename),
            needs_buffers_moved: client_info.as_ref().is_some_and(|it| it.name == "helix"),
            resolves_edits: resolved.is_some_and(|resolved| resolved.properties.iter().any(|name| name == "edit")),
            refreshes_hints: workspace.and_then(|it| it.inlay_hint.as_ref()?.refresh_support) == Some(true),
            takes_location_links: text.and_then(|text| text.definition?.link_support) == Some(true),
            nests_symbols: text.and_then(|it| it.document_symbol.as_ref()?.hierarchical_document_symbol_support)
                == Some(true),
            shows_progress: client.window.as_ref().and_then(|window| window.work_done_progress) == Some(true),
            gives_settings: workspace.and_then(|workspace| workspace.configuration) == Some(true),
        }
    }

    pub(super) fn of_server(self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        let actions = CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, fix_all::KIND]),
            resolve_provider: Some(true),
            ..Default::default()
        };
        let commands = ExecuteCommandOptions { commands: vec![encode::COMMAND.to_owned()], ..Default::default() };
        let folders =
            WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
        ServerCapabilities {
            position_encoding: ENCODINGS.into_iter().find(|&(_, unit)| unit == self.columns).map(|(kind, _)| kind),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            implementation_provider: Some(true.into()),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(completion::TRIGGERS.map(str::to_owned).into()),
                ..Default::default()
            }),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            inlay_hint_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(actions.into()),
            execute_command_provider: Some(commands),
            workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
            ..Default::default()
        }
    }
}
