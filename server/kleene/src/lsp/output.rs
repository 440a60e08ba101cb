//! Messages to the client. Each thread writes its own, so they arrive in the order in which they were sent.

use std::io;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;
use tower_lsp::lsp_types::Url;
use tower_lsp::lsp_types::notification::Notification;

#[derive(Clone, Default)]
pub(super) struct Output {
    /// The URIs that `Url` prints otherwise than the client wrote them, both as JSON strings.
    spellings: Arc<Mutex<FxHashMap<String, String>>>,
}

impl Output {
    /// `Url` escapes spaces and accents, but a client that does not may compare URIs as strings.
    pub(super) fn keep_spelling(&self, written: &str) {
        let Ok(parsed) = Url::parse(written) else { return };
        let [printed, written] = [parsed.as_str(), written].map(|uri| Value::from(uri).to_string());
        let mut spellings = self.spellings.lock().unwrap_or_else(PoisonError::into_inner);
        if printed == written {
            spellings.remove(&printed);
        } else {
            spellings.insert(printed, written);
        }
    }

    pub(super) fn notify<N: Notification>(&self, params: &N::Params) {
        #[derive(Serialize)]
        struct Message<'a, Params> {
            jsonrpc: &'a str,
            method: &'a str,
            params: &'a Params,
        }
        self.send(&Message { jsonrpc: "2.0", method: N::METHOD, params });
    }

    pub(super) fn send(&self, message: &impl Serialize) {
        if let Err(error) = self.write(message) {
            tracing::debug!("cannot write to the client: {error}");
        }
    }

    fn write(&self, message: &impl Serialize) -> io::Result<()> {
        let mut body = serde_json::to_string(message)?;
        for (printed, written) in self.spellings.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            body = body.replace(printed, written);
        }
        let mut stdout = io::stdout().lock();
        write!(stdout, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        stdout.flush()
    }
}
