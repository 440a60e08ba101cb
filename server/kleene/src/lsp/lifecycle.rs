//! The message loop, from the first message to the exit status.

use std::process::ExitCode;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt, future};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;
use tower::Service;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_lsp::{ClientSocket, LspService};

use super::backend::Backend;
use super::output::Output;
use super::wire::Incoming;

/// How long the requests that are still open may delay the exit.
const LAST_REPLIES: Duration = Duration::from_secs(1);

pub(super) async fn run(
    mut service: LspService<Backend>,
    socket: ClientSocket,
    mut input: UnboundedReceiver<Incoming>,
    output: Output,
) -> ExitCode {
    let (requests, mut answers) = socket.split();
    let to_client = output.clone();
    tokio::spawn(requests.for_each(move |request| {
        to_client.send(&request);
        future::ready(())
    }));

    let mut open_calls = JoinSet::new();
    let mut status = ExitCode::FAILURE;
    while let Some(message) = input.recv().await {
        let mut call = match message {
            Incoming::Call(call) => call,
            Incoming::Answer(answer) => {
                _ = answers.send(answer).await;
                continue;
            }
            Incoming::Malformed(reply) => {
                tracing::warn!("a message from the client is not JSON-RPC");
                output.send(&reply);
                continue;
            }
        };
        match call.method() {
            "exit" => break,
            "initialize" => call = super::capabilities::shield(call),
            "shutdown" => (status, call) = (ExitCode::SUCCESS, without_params(call)),
            "textDocument/didOpen" => {
                if let Some(uri) = call.params().and_then(|params| params["textDocument"]["uri"].as_str()) {
                    output.keep_spelling(uri);
                }
            }
            // tower-lsp would leave such a request without a reply.
            method if method.starts_with("$/") => {
                if let Some(id) = call.id() {
                    output.send(&Response::from_error(id.clone(), Error::method_not_found()));
                    continue;
                }
            }
            _ => {}
        }
        if future::poll_fn(|context| service.poll_ready(context)).await.is_err() {
            break;
        }
        let output = output.clone();
        let mut handler = service.call(call).map(move |reply| {
            if let Ok(Some(reply)) = reply {
                output.send(&reply);
            }
        });
        // Running each handler up to its first `await` here and now is what keeps messages in order.
        if (&mut handler).now_or_never().is_none() {
            open_calls.spawn(handler);
        }
        while open_calls.try_join_next().is_some() {}
    }
    _ = tokio::time::timeout(LAST_REPLIES, async { while open_calls.join_next().await.is_some() {} }).await;
    status
}

/// tower-lsp refuses the `null` or `{}` that some clients send with `shutdown`.
fn without_params(call: Request) -> Request {
    match call.into_parts() {
        (method, Some(id), _) => Request::build(method).id(id).finish(),
        (method, None, _) => Request::build(method).finish(),
    }
}
