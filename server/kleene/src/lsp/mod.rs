//! The language server.
//!
//! A message goes from [`wire`] through [`lifecycle`] and tower-lsp to [`backend`], which hands it
//! to the [`worker`] in the order of arrival. The worker alone changes state. It answers what is
//! quick itself, and gives what may be slow to a thread with a [`view`] that the next change cancels.

mod actions;
mod backend;
mod buffer;
mod capabilities;
mod completion;
mod documents;
mod encode;
mod fix_all;
mod lifecycle;
mod manual;
mod moves;
mod navigation;
mod output;
mod progress;
mod publisher;
mod routing;
mod settings;
mod survey;
mod uri;
mod view;
mod wire;
mod worker;
mod workspace_edit;

use std::process::ExitCode;

use backend::Backend;
use tower_lsp::LspService;

/// Serves on standard input and output until the client leaves.
pub(crate) fn serve() -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let output = output::Output::default();
    let (service, socket) = LspService::build(|client| Backend::new(client, output.clone()))
        .custom_method("kleene/mappings", Backend::mappings)
        .custom_method("kleene/route", Backend::route)
        .finish();
    Ok(runtime.block_on(lifecycle::run(service, socket, wire::read_stdin()?, output)))
}
