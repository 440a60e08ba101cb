//! The handlers. Each hands its message to the worker before any `await`.

use std::sync::OnceLock;
use std::sync::mpsc::Sender;

use serde_json::Value;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::capabilities::Capabilities;
use super::navigation::Cursor;
use super::output::Output;
use super::view::View;
use super::worker::{Event, Reply, Worker};
use super::{actions, completion, fix_all, manual, moves, navigation, routing, settings};

/// `RequestFailed`: the request was sound, and its message says why it is refused.
const REFUSED: ErrorCode = ErrorCode::ServerError(-32803);

pub(super) struct Backend {
    client: Client,
    output: Output,
    session: OnceLock<Session>,
    own_moves: moves::OwnMoves,
}

struct Session {
    capabilities: Capabilities,
    events: Sender<Event>,
}

impl Backend {
    pub(super) fn new(client: Client, output: Output) -> Backend {
        Backend { client, output, session: OnceLock::new(), own_moves: Default::default() }
    }

    fn tell(&self, event: Event) {
        if let Some(session) = self.session.get() {
            _ = session.events.send(event);
        }
    }

    /// A reply that the worker drops, as a panic makes it, becomes an error.
    async fn ask<T: Send + 'static>(&self, answer: impl FnOnce(&mut Worker, Reply<T>) + Send + 'static) -> Result<T> {
        let (reply, replied) = oneshot::channel();
        self.tell(Event::Request(Box::new(|worker| answer(worker, reply))));
        replied.await.unwrap_or_else(|_| Err(Error::internal_error()))
    }

    async fn at_cursor<T: Send + 'static>(
        &self,
        TextDocumentPositionParams { text_document, position }: TextDocumentPositionParams,
        work: impl Fn(&View, Cursor<'_>) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.ask(move |worker, reply| {
            worker.answer_in_background(&text_document.uri, reply, move |view, document| {
                work(view, view.cursor(document, position)?)
            });
        })
        .await
    }

    pub(super) async fn mappings(&self, _: Value) -> Result<Vec<routing::Mapping>> {
        self.ask(|worker, reply| worker.answer_for_workspace(reply, routing::mappings)).await
    }

    pub(super) async fn route(&self, params: routing::RouteParams) -> Result<Value> {
        self.ask(|worker, reply| worker.answer_for_workspace(reply, move |view| routing::route(view, &params)))
            .await?
            .map_err(refusal)
    }

    async fn execute_in_worker(&self, params: ExecuteCommandParams) -> Result<()> {
        self.ask(move |worker, reply| _ = reply.send(worker.execute(params))).await
    }

    async fn show_manual(&self, arguments: &[Value]) -> Result<()> {
        let page = manual::request(arguments).map_err(|error| Error::invalid_params(format!("{error:#}")))?;
        if !self.session.get().is_some_and(|session| session.capabilities.shows_documents) {
            return Err(refusal(format!("This editor does not offer to show a file. The page is {}.", page.uri)));
        }
        let client = self.client.clone();
        detached(async move { client.show_document(page).await }).await.map(drop)
    }

    async fn apply(&self, arguments: Vec<Value>) -> Result<()> {
        let (edit, next): (WorkspaceEdit, Option<Command>) =
            serde_json::from_value(arguments.into()).map_err(|error| Error::invalid_params(error.to_string()))?;
        let client = self.client.clone();
        let outcome = detached(async move { client.apply_edit(edit).await }).await?;
        let Some(Command { command, arguments, .. }) = next.filter(|_| outcome.applied) else { return Ok(()) };
        let arguments = arguments.unwrap_or_default();
        self.execute_in_worker(ExecuteCommandParams { command, arguments, ..Default::default() }).await
    }

    fn pull_settings(&self) {
        let Some(session) = self.session.get().filter(|session| session.capabilities.gives_settings) else { return };
        let (client, events) = (self.client.clone(), session.events.clone());
        // In a task of its own, because tower-lsp panics if the client answers a handler that was cancelled.
        tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(settings::SECTION.to_owned()) };
            if let Some(section) = client.configuration(vec![item]).await.into_iter().flatten().find(Value::is_object) {
                _ = events.send(Event::Settings(section));
            }
        });
    }
}

/// Runs a request to the client so that it outlives a cancelled handler, where its answer would make tower-lsp panic.
async fn detached<T: Send + 'static>(request: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
    tokio::spawn(request).await.unwrap_or_else(|_| Err(Error::internal_error()))
}

fn refusal(reason: String) -> Error {
    Error { code: REFUSED, message: reason.into(), data: None }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let capabilities = Capabilities::of(&params);
        let events = Worker::spawn(capabilities, self.client.clone(), self.output.clone()).map_err(|error| Error {
            message: format!("cannot start a thread: {error}").into(),
            ..Error::internal_error()
        })?;
        _ = self.session.set(Session { capabilities, events });

        let folders: Vec<Url> = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).collect();
        let added = if folders.is_empty() { Vec::from_iter(params.root_uri) } else { folders };
        self.tell(Event::Folders { added, removed: Vec::new() });
        if let Some(options) = params.initialization_options {
            self.tell(Event::Settings(options.get(settings::SECTION).unwrap_or(&options).clone()));
        }
        Ok(InitializeResult {
            capabilities: capabilities.of_server(),
            server_info: Some(ServerInfo { name: "kleene".into(), version: Some(env!("CARGO_PKG_VERSION").into()) }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.tell(Event::Initialized);
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.tell(Event::Open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.tell(Event::Edit(params));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.tell(Event::Close(params.text_document.uri));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.tell(Event::Saved(params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.tell(Event::Written(params.changes.into_iter().map(|change| change.uri).collect()));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let uris = |folders: Vec<WorkspaceFolder>| folders.into_iter().map(|folder| folder.uri).collect();
        self.tell(Event::Folders { added: uris(params.event.added), removed: uris(params.event.removed) });
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        match params.settings.get(settings::SECTION) {
            Some(section) => self.tell(Event::Settings(section.clone())),
            None => self.pull_settings(),
        }
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.ask(move |worker, reply| worker.hover(&text_document.uri, position, reply)).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.at_cursor(params.text_document_position_params, navigation::definition).await
    }

    async fn goto_implementation(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.at_cursor(params.text_document_position_params, navigation::implementation).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_definition = params.context.include_declaration;
        self.at_cursor(params.text_document_position, move |view, cursor| {
            navigation::references(view, cursor, with_definition)
        })
        .await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let answer = self.at_cursor(params, |view, cursor| navigation::prepare_rename(view, cursor).transpose());
        answer.await?.transpose().map_err(refusal)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let RenameParams { text_document_position, new_name, .. } = params;
        self.tell(Event::AwaitWatcher);
        let answer = self
            .at_cursor(text_document_position, move |view, cursor| Some(navigation::rename(view, cursor, &new_name)));
        let (edit, warning) = answer.await?.transpose().map_err(refusal)?.unwrap_or_default();
        warning.inspect(|warning| self.output.notify::<notification::ShowMessage>(warning));
        Ok(edit.inspect(|edit| self.own_moves.remember(edit)))
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        let moved = self.own_moves.others(&params.files);
        if moved.is_empty() {
            return Ok(None);
        }
        self.tell(Event::AwaitWatcher);
        let answer =
            self.ask(|worker, reply| worker.answer_for_workspace(reply, move |view| moves::edit(view, &moved)));
        let (edit, warning) = answer.await?;
        warning.inspect(|warning| self.output.notify::<notification::ShowMessage>(warning));
        Ok(edit)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.at_cursor(params.text_document_position, completion::at).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(move |worker, reply| {
            worker.answer_in_background(&params.text_document.uri, reply, navigation::document_symbols)
        })
        .await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.ask(move |worker, reply| {
            worker.answer_in_background(&params.text_document.uri, reply, navigation::document_links)
        })
        .await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.ask(|worker, reply| {
            worker.answer_for_workspace(reply, move |view| Some(navigation::workspace_symbols(view, &params.query)))
        })
        .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.ask(move |worker, reply| worker.inlay_hints(&params.text_document.uri, params.range, reply)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let CodeActionParams { text_document, range, context, .. } = params;
        self.ask(move |worker, reply| {
            worker.answer_in_background(&text_document.uri, reply, move |view, document| {
                Some(actions::at(view, document, range, context.only.as_deref()))
            });
        })
        .await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let Some(uri) = fix_all::unresolved_target(&action) else { return Ok(action) };
        let resolved = self.ask(move |worker, reply| worker.answer_in_background(&uri, reply, fix_all::resolved));
        Ok(resolved.await?.unwrap_or(action))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        match params.command.as_str() {
            manual::COMMAND => self.show_manual(&params.arguments).await,
            actions::APPLY => self.apply(params.arguments).await,
            _ => self.execute_in_worker(params).await,
        }
        .map(|()| None)
    }
}
