//! Messages from bytes.
//!
//! This stands in for tower-lsp's reader, which stops for good at the first message that it cannot parse.

use std::io;
use std::io::{BufRead, Read};

use kleene_syntax::json::without_lone_surrogates;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::sync::mpsc::UnboundedReceiver;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

pub(super) enum Incoming {
    Call(Request),
    /// To a request of the server's.
    Answer(Response),
    /// With the reply that it gets.
    Malformed(Response),
}

/// Reads on a thread of its own, so that the client can always write. The channel closes at the end of input.
pub(super) fn read_stdin() -> io::Result<UnboundedReceiver<Incoming>> {
    let (sender, receiver) = mpsc::unbounded_channel();
    std::thread::Builder::new().name("input".to_owned()).spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = read_frame(&mut input)
            && sender.send(parse(&body)).is_ok()
        {}
    })?;
    Ok(receiver)
}

fn read_frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length: Option<u64> = None;
    let length = loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a wrong length, the next header follows the rest of a body on one line.
        match (line.rsplit_once("content-length:"), length) {
            (Some((_, value)), _) => length = value.trim().parse().ok(),
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&read| read as u64 == length)?;
    Some(body)
}

fn parse(body: &[u8]) -> Incoming {
    // To drop an edit for one bad character would put the buffer out of step for good.
    let mended = |_| serde_json::from_str(&without_lone_surrogates(String::from_utf8_lossy(body).into_owned()));
    let Ok(message) = serde_json::from_slice::<Value>(body).or_else(mended) else {
        return Incoming::Malformed(Response::from_error(Id::Null, Error::parse_error()));
    };
    let (parsed, id) = if message.get("method").is_some() {
        let id = serde_json::from_value(message["id"].clone()).unwrap_or(Id::Null);
        (serde_json::from_value(message).map(Incoming::Call), id)
    } else {
        (serde_json::from_value(message).map(Incoming::Answer), Id::Null)
    };
    parsed.unwrap_or_else(|_| Incoming::Malformed(Response::from_error(id, Error::invalid_request())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_resumes_after_a_wrong_length() {
        let mut input = &b"Content-Length: 1\r\n\r\n{}content-length: 2\r\nContent-Type: x\r\n\r\n[]Content-Le"[..];
        let frames: Vec<_> = std::iter::from_fn(|| read_frame(&mut input)).collect();
        assert_eq!(frames, [&b"{"[..], b"[]"]);
    }
}
