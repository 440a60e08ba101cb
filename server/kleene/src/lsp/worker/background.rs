//! Requests that are answered on the pool, without holding up edits.

use std::sync::{Arc, Mutex};

use kleene_db::{Cancelled, Effort};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::Url;

use super::pool::lock;
use super::requests::answer_now;
use super::{Event, Reply, Worker};
use crate::lsp::documents::Document;
use crate::lsp::view::View;

struct Request<T> {
    effort: Effort,
    /// The document that it is about, with the version that its positions are in.
    about: Option<(Url, i32)>,
    work: Box<dyn Fn(&View) -> T + Send>,
    reply: SharedReply<T>,
    /// Whether a change has already cost it time.
    is_overdue: bool,
}

/// The snapshot looks at it too, because `$/cancelRequest` closes it.
struct SharedReply<T>(Arc<Mutex<Option<Reply<T>>>>);

impl<T> SharedReply<T> {
    fn is_closed(&self) -> bool {
        lock(&self.0).as_ref().is_none_or(Reply::is_closed)
    }

    fn send(&self, result: Result<T>) {
        if let Some(reply) = lock(&self.0).take() {
            _ = reply.send(result);
        }
    }
}

impl<T> Request<T> {
    fn new(effort: Effort, reply: Reply<T>, work: impl Fn(&View) -> T + Send + 'static) -> Request<T> {
        let reply = SharedReply(Arc::new(Mutex::new(Some(reply))));
        Request { effort, about: None, work: Box::new(work), reply, is_overdue: false }
    }
}

impl Worker {
    /// Answers from the full analysis. If a change cancels the work, it starts again.
    pub(crate) fn answer_for_workspace<T: Send + 'static>(
        &mut self,
        reply: Reply<T>,
        work: impl Fn(&View) -> T + Send + 'static,
    ) {
        self.start(Request::new(Effort::Full, reply, work));
    }

    /// Like `answer_for_workspace`, but it does not start again after a change to the document itself.
    pub(crate) fn answer_in_background<T: Send + 'static>(
        &mut self,
        uri: &Url,
        reply: Reply<Option<T>>,
        work: impl Fn(&View, &Document) -> Option<T> + Send + 'static,
    ) {
        self.answer_with_effort(Effort::Full, uri, reply, work);
    }

    pub(super) fn answer_with_effort<T: Send + 'static>(
        &mut self,
        effort: Effort,
        uri: &Url,
        reply: Reply<Option<T>>,
        work: impl Fn(&View, &Document) -> Option<T> + Send + 'static,
    ) {
        let Some(document) = self.documents.get(uri) else { return answer_now(reply, None) };
        let (about, uri) = (Some((document.uri.clone(), document.version)), document.uri.clone());
        let work = move |view: &View| work(view, view.documents.get(&uri)?);
        self.start(Request { about, ..Request::new(effort, reply, work) });
    }

    fn start<T: Send + 'static>(&mut self, request: Request<T>) {
        if request.reply.is_closed() {
            return;
        }
        if let Some((uri, version)) = &request.about
            && self.documents.get(uri).is_none_or(|now| now.version != *version)
        {
            return request.reply.send(Err(Error::content_modified()));
        }
        let again =
            |request| Box::new(move |worker: &mut Worker| worker.start(Request { is_overdue: true, ..request }));
        if self.has_pending_changes() {
            return self.wait_for_changes(again(request));
        }
        let hold = request.is_overdue.then(|| self.hold_for_request());
        let (view, reply) = (self.view(request.effort), SharedReply(request.reply.0.clone()));
        let view = View { snapshot: view.snapshot.for_request(move || reply.is_closed()), ..view };
        let events = self.events.clone();
        self.request_pool.run(move || {
            match Cancelled::catch(|| (request.work)(&view)) {
                Ok(answer) => request.reply.send(Ok(answer)),
                Err(Cancelled) => _ = events.send(Event::Request(again(request))),
            }
            view.snapshot.release_borrowed();
            drop((view, hold));
        });
    }
}
