//! Where each request is worked out.

use kleene_analysis::ide::hover_needs_full_effort;
use kleene_db::{Cancelled, Effort};
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, Hover, InlayHint, Position, Range, Url};

use super::{Event, Worker, in_background};
use crate::lsp::documents::Document;
use crate::lsp::encode;
use crate::lsp::view::{Hint, View};

pub(crate) type Reply<T> = oneshot::Sender<Result<T>>;

impl Worker {
    pub(crate) fn hover(&mut self, uri: &Url, position: Position, reply: Reply<Option<Hover>>) {
        let view = self.view(Effort::Quick);
        let document = view.documents.get(uri);
        if document.is_some_and(|it| it.paths.iter().any(|path| hover_needs_full_effort(&view.snapshot, path))) {
            drop(view);
            self.answer_in_background(uri, reply, move |view, document| view.hover(document, position));
        } else {
            _ = reply.send(Ok(document.and_then(|document| view.hover(document, position))));
        }
    }

    pub(crate) fn inlay_hints(&mut self, uri: &Url, range: Range, reply: Reply<Option<Vec<InlayHint>>>) {
        let in_range = move |hints: &[Hint]| -> Vec<InlayHint> {
            hints
                .iter()
                .filter(|hint| (range.start..=range.end).contains(&hint.position))
                .map(InlayHint::from)
                .collect()
        };
        // A client that cannot be told to ask again would keep a provisional answer.
        if !self.capabilities.refreshes_hints {
            return self.answer_in_background(uri, reply, move |view, document| Some(in_range(&view.hints(document))));
        }
        let view = self.view(Effort::Quick);
        let answer = view.documents.get(uri).map(|document| {
            let hints = view.hints(document);
            let answer = in_range(&hints);
            self.shown_hints.insert(document.uri.clone(), (document.version, hints));
            answer
        });
        _ = reply.send(Ok(answer));
    }

    /// A client asks again after its own edits, but cannot know when another file changes a hint.
    pub(super) fn refresh_hints(&mut self) {
        if !self.capabilities.refreshes_hints {
            return;
        }
        let view = self.view(Effort::Quick);
        let outdated = self.shown_hints.extract_if(|uri, (version, hints)| {
            view.documents.get(uri).is_some_and(|it| it.version == *version && view.hints(it) != *hints)
        });
        if outdated.count() > 0 {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    pub(crate) fn execute(&mut self, params: ExecuteCommandParams) -> Result<()> {
        if params.command != encode::COMMAND {
            return Err(Error::invalid_params(format!("there is no command {}", params.command)));
        }
        let written = encode::run(&self.view(Effort::Quick), params.arguments);
        self.disk_changed(&written.map_err(|error| Error::invalid_params(format!("{error:#}")))?);
        Ok(())
    }

    /// Answers without holding up edits, and starts again after each change.
    pub(crate) fn answer_for_workspace<T: Send + 'static>(
        &mut self,
        reply: Reply<T>,
        work: impl Fn(&View) -> T + Send + 'static,
    ) {
        let (view, events) = (self.view(Effort::Full), self.events.clone());
        in_background(move || match Cancelled::catch(|| work(&view)) {
            Ok(answer) => _ = reply.send(Ok(answer)),
            Err(Cancelled) if reply.is_closed() => {}
            Err(Cancelled) => {
                _ = events.send(Event::Request(Box::new(|worker| worker.answer_for_workspace(reply, work))))
            }
        });
    }

    /// Answers from the full analysis, without holding up edits. If a change cancels the work, it
    /// starts again, unless the change was to the document itself.
    pub(crate) fn answer_in_background<T: Send + 'static>(
        &mut self,
        uri: &Url,
        reply: Reply<Option<T>>,
        work: impl Fn(&View, &Document) -> Option<T> + Send + 'static,
    ) {
        let Some(document) = self.documents.get(uri).filter(|_| !reply.is_closed()).cloned() else {
            _ = reply.send(Ok(None));
            return;
        };
        let (view, events) = (self.view(Effort::Full), self.events.clone());
        in_background(move || match Cancelled::catch(|| work(&view, &document)) {
            Ok(answer) => _ = reply.send(Ok(answer)),
            Err(Cancelled) => {
                let retry = move |worker: &mut Worker| {
                    if worker.documents.get(&document.uri).is_some_and(|now| now.version == document.version) {
                        worker.answer_in_background(&document.uri, reply, work);
                    } else {
                        _ = reply.send(Err(Error::content_modified()));
                    }
                };
                _ = events.send(Event::Request(Box::new(retry)));
            }
        });
    }
}
