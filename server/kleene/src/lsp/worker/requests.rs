//! Where each request is worked out.

use kleene_analysis::ide::hover_needs_full_effort;
use kleene_db::{Cancelled, Effort};
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, Hover, InlayHint, Position, Range, Url};

use super::Worker;
use crate::lsp::encode;
use crate::lsp::view::Hint;

pub(crate) type Reply<T> = oneshot::Sender<Result<T>>;

/// A client that has withdrawn its request gets nothing.
pub(super) fn answer_now<T>(reply: Reply<T>, answer: T) {
    _ = reply.send(Ok(answer));
}

impl Worker {
    pub(crate) fn hover(&mut self, uri: &Url, position: Position, reply: Reply<Option<Hover>>) {
        let view = self.impatient_view();
        let Some(document) = view.documents.get(uri) else { return answer_now(reply, None) };
        let needs_full_effort = || document.paths.iter().any(|path| hover_needs_full_effort(&view.snapshot, path));
        let effort = match Cancelled::catch(|| (!needs_full_effort()).then(|| view.hover(document, position))) {
            Ok(Some(hover)) => return answer_now(reply, hover),
            Ok(None) => Effort::Full,
            Err(Cancelled) if matches!(Cancelled::catch(needs_full_effort), Ok(false)) => Effort::Quick,
            Err(Cancelled) => Effort::Full,
        };
        drop(view);
        self.answer_with_effort(effort, uri, reply, move |view, document| view.hover(document, position));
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
        if self.capabilities.refreshes_hints {
            let view = self.impatient_view();
            let Some(document) = view.documents.get(uri) else { return answer_now(reply, None) };
            let hints = Cancelled::catch(|| view.hints(document)).ok();
            let answer = hints.as_deref().map(in_range);
            self.shown_hints.insert(document.uri.clone(), (document.version, hints));
            if answer.is_some() {
                return answer_now(reply, answer);
            }
        }
        self.answer_in_background(uri, reply, move |view, document| Some(in_range(&view.hints(document))));
    }

    /// A client asks again after its own edits, but cannot know when another file changes a hint.
    pub(super) fn refresh_hints(&mut self) {
        if !self.capabilities.refreshes_hints {
            return;
        }
        let view = self.impatient_view();
        let outdated = self.shown_hints.extract_if(|uri, (version, shown)| {
            // Hints that are slow to work out count as changed.
            let differ =
                |document| Cancelled::catch(|| view.hints(document)).ok().is_none_or(|now| Some(now) != *shown);
            view.documents.get(uri).is_some_and(|it| it.version == *version && differ(it))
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
}
