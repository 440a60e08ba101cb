//! An editor in miniature: it keeps buffers, shows diagnostics and applies edits.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::project::Project;
use crate::text;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(40);

pub(crate) struct Client {
    server: Child,
    inbox: Receiver<Value>,
    last_id: u64,
    encoding: String,
    buffers: HashMap<String, (i32, String)>,
    /// Every message from the server so far.
    pub(crate) log: Vec<Value>,
    /// The answer to `workspace/configuration`.
    pub(crate) settings: Value,
}

impl Client {
    pub(crate) fn spawn() -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kleene"));
        command.env("KLEENE_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        let mut server = command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                if let Some(length) = header.strip_suffix("\r\n\r\n") {
                    let mut body = vec![0; length.strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
                    output.read_exact(&mut body).unwrap();
                    _ = sender.send(serde_json::from_slice(&body).unwrap());
                    header.clear();
                }
            }
        });
        let (encoding, buffers, log, settings) = Default::default();
        Client { server, inbox, last_id: 0, encoding, buffers, log, settings }
    }

    pub(crate) fn start(project: &Project) -> Client {
        Client::start_with(project, json!({}))
    }

    /// `changes` are laid over the usual parameters of `initialize`.
    pub(crate) fn start_with(project: &Project, changes: Value) -> Client {
        let mut params = json!({
            "workspaceFolders": [{"uri": project.uri(""), "name": "project"}],
            "capabilities": {
                "textDocument": {
                    "hover": {"contentFormat": ["markdown"]},
                    "publishDiagnostics": {"relatedInformation": true},
                    "codeAction": {"codeActionLiteralSupport": {}, "isPreferredSupport": true, "dataSupport": true},
                    "completion": {"completionItemKind": {"valueSet": []}},
                    "documentSymbol": {"symbolKind": {"valueSet": []}},
                },
                "workspace": {"workspaceEdit": {"resourceOperations": ["create", "rename"]}},
            },
        });
        overlay(&mut params, changes);
        let mut client = Client::spawn();
        let result = client.request("initialize", params);
        client.encoding = result["capabilities"]["positionEncoding"].as_str().unwrap().to_owned();
        client.notify("initialized", json!({}));
        client
    }

    pub(crate) fn with_encoding(project: &Project, encoding: &str) -> Client {
        let client =
            Client::start_with(project, json!({"capabilities": {"general": {"positionEncodings": [encoding]}}}));
        assert_eq!(client.encoding, encoding);
        client
    }

    pub(crate) fn send_bytes(&mut self, body: &[u8]) {
        let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.server.stdin.as_mut().unwrap().write_all(&frame).unwrap();
    }

    pub(crate) fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(message.to_string().as_bytes());
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// Sends a request without waiting, and gives its id.
    pub(crate) fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub(crate) fn reply(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut reply = self.reply(id);
        assert_eq!(reply["error"], Value::Null, "{method}");
        reply["result"].take()
    }

    /// The first such message, whether it has come already or not.
    pub(crate) fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.wait_until(|client| client.log.iter().any(&is_wanted));
        self.log.iter().find(|message| is_wanted(message)).unwrap().clone()
    }

    pub(crate) fn wait_until(&mut self, holds: impl Fn(&Client) -> bool) {
        while !holds(self) {
            let last = &self.log[self.log.len().saturating_sub(5)..];
            let message = self.inbox.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{error}, after {last:#?}"));
            if message["method"].is_string() && !message["id"].is_null() {
                let result = match message["method"].as_str() {
                    Some("workspace/configuration") => json!([self.settings]),
                    Some("workspace/applyEdit") => json!({"applied": true}),
                    Some("window/showDocument") => json!({"success": true}),
                    _ => Value::Null,
                };
                self.send(json!({"id": message["id"], "result": result}));
            }
            self.log.push(message);
        }
    }

    /// The server answers a request only after it has published the quick findings of all before it.
    pub(crate) fn sync(&mut self) {
        let position = json!({"line": 0, "character": 0});
        self.request("textDocument/hover", json!({"textDocument": {"uri": "untitled:sync"}, "position": position}));
    }

    pub(crate) fn process_id(&self) -> u32 {
        self.server.id()
    }

    /// Resident memory in KiB, where the system tells.
    pub(crate) fn memory(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.server.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().trim_end_matches(" kB").parse().ok()
    }

    pub(crate) fn hang_up(&mut self) {
        self.server.stdin = None;
    }

    pub(crate) fn exit_status(&mut self) -> Option<i32> {
        let end = std::iter::repeat_with(|| self.inbox.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "the server is still running");
        self.server.wait().unwrap().code()
    }

    pub(crate) fn open(&mut self, project: &Project, name: &str) -> String {
        let uri = project.uri(name);
        self.open_text(&uri, &project.read(name));
        uri
    }

    pub(crate) fn open_text(&mut self, uri: &str, text: &str) {
        self.buffers.insert(uri.to_owned(), (1, text.to_owned()));
        let document = json!({"uri": uri, "languageId": "yaml", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub(crate) fn close(&mut self, uri: &str) {
        self.buffers.remove(uri);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    pub(crate) fn text(&self, uri: &str) -> &str {
        &self.buffers[uri].1
    }

    pub(crate) fn edit(&mut self, uri: &str, span: Range<usize>, new: &str) {
        let (version, text) = self.buffers.get_mut(uri).unwrap();
        let change = json!({"range": text::range(text, span.clone(), &self.encoding), "text": new});
        text.replace_range(span, new);
        *version += 1;
        let version = *version;
        self.change(uri, version, json!([change]));
    }

    /// Sends changes as they are, past the client's own buffer.
    pub(crate) fn change(&mut self, uri: &str, version: i32, changes: Value) {
        let document = json!({"uri": uri, "version": version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    pub(crate) fn replace(&mut self, uri: &str, old: &str, new: &str) {
        self.edit(uri, text::find(self.text(uri), old), new);
    }

    pub(crate) fn range_of(&self, uri: &str, needle: &str) -> Value {
        text::range(self.text(uri), text::find(self.text(uri), needle), &self.encoding)
    }

    /// The text of a range.
    pub(crate) fn slice(&self, uri: &str, range: &Value) -> &str {
        &self.text(uri)[text::span(self.text(uri), range, &self.encoding)]
    }

    pub(crate) fn publishes(&self, uri: &str) -> Vec<&Value> {
        let all = self.log.iter().filter(|message| message["method"] == "textDocument/publishDiagnostics");
        all.map(|message| &message["params"]).filter(|params| params["uri"] == uri).collect()
    }

    pub(crate) fn shown(&self, uri: &str) -> &[Value] {
        self.publishes(uri).last().map_or(&[], |params| params["diagnostics"].as_array().unwrap())
    }

    pub(crate) fn codes(&self, uri: &str) -> Vec<&str> {
        self.shown(uri).iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
    }

    /// Waits until a file shows exactly these codes, after all that has been sent.
    pub(crate) fn expect(&mut self, uri: &str, codes: &[&str]) {
        self.sync();
        self.wait_until(|client| client.codes(uri) == codes);
    }

    pub(crate) fn hover(&mut self, uri: &str, needle: &str) -> Value {
        self.request("textDocument/hover", self.at(uri, needle))
    }

    /// The parameters of a request about the start of `needle`.
    pub(crate) fn at(&self, uri: &str, needle: &str) -> Value {
        json!({"textDocument": {"uri": uri}, "position": self.range_of(uri, needle)["start"]})
    }

    pub(crate) fn ask_actions(&mut self, uri: &str, needle: &str, only: Value) -> u64 {
        let (range, context) = (self.range_of(uri, needle), json!({"diagnostics": [], "only": only}));
        self.ask("textDocument/codeAction", json!({"textDocument": {"uri": uri}, "range": range, "context": context}))
    }

    pub(crate) fn actions(&mut self, uri: &str, needle: &str, only: Value) -> Vec<Value> {
        let id = self.ask_actions(uri, needle, only);
        serde_json::from_value(self.reply(id)["result"].take()).unwrap()
    }

    /// The action at `needle` whose title holds `words`.
    pub(crate) fn action(&mut self, uri: &str, needle: &str, words: &str) -> Value {
        let actions = self.actions(uri, needle, Value::Null);
        let found = actions.iter().find(|action| action["title"].as_str().unwrap().contains(words));
        found.unwrap_or_else(|| panic!("no {words:?} in {actions:#?}")).clone()
    }

    /// As Neovim does, it creates files on disk and edits them in buffers.
    pub(crate) fn apply(&mut self, action: &Value) {
        for (uri, edits) in action["edit"]["changes"].as_object().into_iter().flatten() {
            self.apply_edits(uri, edits);
        }
        for change in action["edit"]["documentChanges"].as_array().into_iter().flatten() {
            if change["kind"] == "create" {
                let path = change["uri"].as_str().unwrap().parse::<Url>().unwrap().to_file_path().unwrap();
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::File::create_new(path).unwrap();
                self.open_text(change["uri"].as_str().unwrap(), "");
            } else {
                let (uri, version) =
                    (change["textDocument"]["uri"].as_str().unwrap(), &change["textDocument"]["version"]);
                assert!(version.is_null() || *version == self.buffers[uri].0);
                self.apply_edits(uri, &change["edits"]);
            }
        }
    }

    /// Applies an edit to the files, as an editor does that then saves them all.
    pub(crate) fn apply_on_disk(&self, edit: &Value) {
        for change in edit["documentChanges"].as_array().into_iter().flatten() {
            let Some(uri) = change["textDocument"]["uri"].as_str() else { continue };
            let path = uri.parse::<Url>().unwrap().to_file_path().unwrap();
            let mut content = fs::read_to_string(&path).unwrap_or_default();
            for edit in change["edits"].as_array().unwrap().iter().rev() {
                let span = text::span(&content, &edit["range"], &self.encoding);
                content.replace_range(span, edit["newText"].as_str().unwrap());
            }
            fs::write(path, content).unwrap();
        }
    }

    fn apply_edits(&mut self, uri: &str, edits: &Value) {
        let located = |edit: &Value| (text::span(self.text(uri), &edit["range"], &self.encoding), edit.clone());
        let mut edits: Vec<_> = edits.as_array().unwrap().iter().map(located).collect();
        edits.sort_by_key(|(span, _)| span.start);
        for (span, edit) in edits.into_iter().rev() {
            self.edit(uri, span, edit["newText"].as_str().unwrap());
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn overlay(base: &mut Value, changes: Value) {
    match changes {
        Value::Object(changes) => changes.into_iter().for_each(|(key, value)| overlay(&mut base[key], value)),
        value => *base = value,
    }
}
