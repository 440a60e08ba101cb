//! A recorded session with the language server.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(40);

/// The result of each request, and the parameters of each notification that an `await` names, by method.
pub(super) fn answers(mut command: Command, messages: Vec<Value>) -> Result<Value> {
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let answers = converse(server.stdin.take().unwrap(), &inbox(server.stdout.take().unwrap()), messages);
    server.kill()?;
    server.wait()?;
    answers
}

fn converse(mut input: impl Write, inbox: &Receiver<Value>, messages: Vec<Value>) -> Result<Value> {
    let mut received = std::iter::from_fn(|| inbox.recv_timeout(PATIENCE).ok());
    let mut answers = json!({});
    for mut message in messages {
        if let Some(method) = message["await"].as_str() {
            let notification = received.find(|it| it["method"] == method);
            answers[method] = notification.with_context(|| format!("no {method} came"))?["params"].take();
            continue;
        }
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        if let (Some(method), Some(_)) = (message["method"].as_str(), message.get("id")) {
            let reply = received.find(|it| it["method"].is_null());
            answers[method] = reply.with_context(|| format!("{method} got no answer"))?["result"].take();
        }
    }
    Ok(answers)
}

fn inbox(output: ChildStdout) -> Receiver<Value> {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        let mut output = BufReader::new(output);
        std::iter::from_fn(|| read_message(&mut output)).try_for_each(|message| sender.send(message))
    });
    inbox
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let headers: Vec<String> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|header| header.strip_prefix("Content-Length: ")?.parse().ok())?;
    serde_json::from_reader(output.take(length)).ok()
}
