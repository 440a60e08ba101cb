//! What the client can do, and what the server offers it.

use kleene_syntax::ColumnUnit;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Request;
use tower_lsp::lsp_types::*;

use super::{actions, completion, encode, fix_all, manual, moves};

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
    pub(super) shows_related_places: bool,
    pub(super) links_codes: bool,
    pub(super) takes_data: bool,
    /// Without this, a code action can only be a command.
    pub(super) takes_actions: bool,
    pub(super) marks_preferred: bool,
    pub(super) applies_edits: bool,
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
    /// A client that lists its kinds promises to cope with any other. The rest know the protocol's first 18.
    pub(super) knows_all_outline_kinds: bool,
    pub(super) knows_all_symbol_kinds: bool,
    pub(super) knows_all_completion_kinds: bool,
    pub(super) reopens_completion: bool,
    takes_long_triggers: bool,
    pub(super) shows_progress: bool,
    pub(super) shows_documents: bool,
}

/// Moves all that the client declares to `experimental`, which may hold any JSON.
///
/// The protocol's types refuse a value that they do not know, such as a newer kind of markup, and with it all of
/// `initialize`. Nothing reads `trace`, which they would refuse in the same way.
pub(super) fn shield(initialize: Request) -> Request {
    let (method, id, mut params) = initialize.into_parts();
    if let Some(Value::Object(params)) = &mut params {
        let declared = params.remove("capabilities");
        params.insert("capabilities".to_owned(), json!({"experimental": declared}));
        params.remove("trace");
    }
    let request = Request::build(method).params(params.unwrap_or_default());
    id.into_iter().fold(request, |request, id| request.id(id)).finish()
}

impl Capabilities {
    /// Reads what [`shield`] has put aside. A value that is unknown or of the wrong type declares nothing.
    pub(super) fn of(params: &InitializeParams) -> Capabilities {
        let client = params.capabilities.experimental.as_ref().unwrap_or(&Value::Null);
        let name = params.client_info.as_ref().map_or("", |client| &client.name);
        let (text, workspace, window) = (&client["textDocument"], &client["workspace"], &client["window"]);
        let (findings, actions) = (&text["publishDiagnostics"], &text["codeAction"]);
        let offered = &client["general"]["positionEncodings"];
        let encoding = ENCODINGS.into_iter().find(|(kind, _)| lists(offered, kind.as_str()));
        let mut formats = text["hover"]["contentFormat"].as_array().into_iter().flatten();
        let operations = &workspace["workspaceEdit"]["resourceOperations"];
        let (creates_files, renames_files) = (lists(operations, "create"), lists(operations, "rename"));
        let takes_actions = actions["codeActionLiteralSupport"].is_object();
        Capabilities {
            columns: encoding.map_or(ColumnUnit::Utf16, |(_, unit)| unit),
            shows_markdown: formats
                .find(|&it| it == "markdown" || it == "plaintext")
                .is_some_and(|it| it == "markdown"),
            fades_code: lists(&findings["tagSupport"]["valueSet"], json!(DiagnosticTag::UNNECESSARY)),
            shows_related_places: findings["relatedInformation"] == true,
            links_codes: findings["codeDescriptionSupport"] == true,
            // The first release sent it to a client that says nothing of it, so that stays.
            takes_data: findings["dataSupport"] != false,
            takes_actions,
            marks_preferred: actions["isPreferredSupport"] == true,
            applies_edits: workspace["applyEdit"] == true,
            // Neovim advertises only the file operations, which cannot be sent in any other way.
            takes_document_changes: workspace["workspaceEdit"]["documentChanges"] == true
                || creates_files
                || renames_files,
            creates_files,
            renames_files,
            needs_buffers_moved: name == "helix",
            resolves_edits: takes_actions
                && actions["dataSupport"] == true
                && lists(&actions["resolveSupport"]["properties"], "edit"),
            refreshes_hints: workspace["inlayHint"]["refreshSupport"] == true,
            gives_settings: workspace["configuration"] == true,
            takes_location_links: text["definition"]["linkSupport"] == true,
            nests_symbols: text["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            knows_all_outline_kinds: text["documentSymbol"]["symbolKind"]["valueSet"].is_array(),
            knows_all_symbol_kinds: workspace["symbol"]["symbolKind"]["valueSet"].is_array(),
            knows_all_completion_kinds: text["completion"]["completionItemKind"]["valueSet"].is_array(),
            reopens_completion: lists(&client["experimental"]["commands"]["commands"], completion::REOPEN)
                || name.starts_with("Visual Studio Code"),
            takes_long_triggers: name == "helix",
            shows_progress: window["workDoneProgress"] == true,
            shows_documents: window["showDocument"]["support"] == true,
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
        let commands = [encode::COMMAND, manual::COMMAND, actions::APPLY].map(str::to_owned).into();
        let triggers =
            completion::TRIGGERS.into_iter().chain(self.takes_long_triggers.then_some(completion::AFTER_KEY));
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
                trigger_characters: Some(triggers.map(str::to_owned).collect()),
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
            execute_command_provider: Some(ExecuteCommandOptions { commands, ..Default::default() }),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: Some(moves::capability()),
            }),
            ..Default::default()
        }
    }
}

fn lists(list: &Value, item: impl Into<Value>) -> bool {
    list.as_array().is_some_and(|list| list.contains(&item.into()))
}
