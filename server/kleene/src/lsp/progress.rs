//! Progress while a workspace loads. A small one that loads at once shows none.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress as Notification;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

use super::output::Output;

const PATIENCE: Duration = Duration::from_millis(300);
const MANY_FILES: usize = 500;

/// It ends when the last clone is dropped.
#[derive(Clone)]
pub(super) struct Progress(UnboundedSender<(usize, usize)>);

impl Progress {
    pub(super) fn start(runtime: &Handle, client: Client, output: Output) -> Progress {
        let (sender, steps) = mpsc::unbounded_channel();
        runtime.spawn(show(client, output, steps));
        Progress(sender)
    }

    pub(super) fn report(&self, done: usize, total: usize) {
        _ = self.0.send((done, total));
    }
}

async fn show(client: Client, output: Output, mut steps: UnboundedReceiver<(usize, usize)>) {
    static TOKENS: AtomicU32 = AtomicU32::new(0);
    let is_large = async {
        while let Some((_, total)) = steps.recv().await {
            if total >= MANY_FILES {
                return true;
            }
        }
        false
    };
    let token = NumberOrString::String(format!("kleene/load/{}", TOKENS.fetch_add(1, Ordering::Relaxed)));
    if !tokio::time::timeout(PATIENCE, is_large).await.unwrap_or(true)
        || client
            .send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: token.clone() })
            .await
            .is_err()
    {
        return;
    }
    let send = |value| {
        output.notify::<Notification>(&ProgressParams {
            token: token.clone(),
            value: ProgressParamsValue::WorkDone(value),
        })
    };
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
        title: "Loading the workspace".into(),
        percentage: Some(0),
        ..Default::default()
    }));
    let mut shown = 0;
    while let Some((done, total)) = steps.recv().await {
        // An edit starts the survey again, but a percentage must not fall.
        let percentage = (done * 100 / total.max(1)) as u32;
        if percentage > shown {
            shown = percentage;
            let message = Some(format!("{done} of {total} files"));
            send(WorkDoneProgress::Report(WorkDoneProgressReport {
                message,
                percentage: Some(shown),
                cancellable: None,
            }));
        }
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
}
