//! Parsing on after a syntax error.
//!
//! The cause is painted over with harmless text of the same length and the parser runs again, so
//! every offset stays true to the file.

use super::build::{Stop, Tree, build};
use super::cause::{self, Repair};
use super::node::NodeKind;
use super::{Document, Error, ErrorKind, ScalarStyle, scalar};
use crate::{Span, Text};

const MOST_ATTEMPTS: usize = 16;
/// Bytes that the later attempts may parse between them, so that a large broken file stays quick.
const RETRY_BYTES: usize = 1 << 20;

pub(super) fn parse(text: &Text, part: Span) -> Document {
    let original = if part.len() == text.len() { text.clone() } else { Text::new(&text[part]) };
    let mut current = original.clone();
    let mut errors: Vec<Error> = Vec::new();
    let mut is_whole = true;
    let mut retries = (RETRY_BYTES / part.len().max(1)).min(MOST_ATTEMPTS);
    let mut tree = loop {
        let (tree, stop) = build(&current);
        let (error, repair) = match stop {
            None => break tree,
            Some(Stop::Refused(error)) => (error, None),
            Some(Stop::Syntax { offset, message, last_entry }) => {
                let found = cause::find(&current, last_entry, offset, &message);
                // Only an error that is reported is worth a second look.
                let (error, repair) = is_whole.then(|| cause::earlier(&current, &found.0)).flatten().unwrap_or(found);
                (error, Some(repair))
            }
        };
        // Once a line is left out, further errors may be of our own making.
        if is_whole {
            errors.push(error);
        }
        is_whole &= retries > 0 && matches!(repair, Some(Repair::AsText(_) | Repair::TabsToSpaces));
        match repair.filter(|_| retries > 0) {
            Some(repair) => (current, retries) = (paint(&current, repair), retries - 1),
            None => break tree,
        }
    };
    restore_values(&mut tree, &errors, &original);
    tree.errors.sort_by_key(|error| error.span);
    errors.append(&mut tree.errors);
    let Tree { nodes, comments, anchors, .. } = tree;
    let mut aliased: Vec<_> = nodes
        .iter()
        .filter_map(|node| if let NodeKind::Alias(target) = node.kind { Some(target) } else { None })
        .collect();
    aliased.sort_unstable();
    let mut document = Document { text: text.clone(), nodes, comments, anchors, aliased, errors, is_whole };
    if part.start() > 0 {
        shift(&mut document, part.start());
    }
    document
}

fn paint(text: &Text, repair: Repair) -> Text {
    let mut bytes = text.as_bytes().to_vec();
    match repair {
        Repair::AsText(span) => {
            bytes[span.range()].iter_mut().filter(|byte| !scalar::is_blank(**byte)).for_each(|byte| *byte = b'x')
        }
        Repair::Blank(span) => {
            bytes[span.range()].iter_mut().filter(|byte| !scalar::is_blank(**byte)).for_each(|byte| *byte = b' ')
        }
        Repair::TabsToSpaces => {
            for start in (0..text.line_count()).map(|line| text.line_start(line)) {
                bytes[start..start + text.indent_at(start).len()].fill(b' ');
            }
        }
    }
    Text::new(String::from_utf8_lossy(&bytes))
}

/// Gives each painted value the text that its author typed.
fn restore_values(tree: &mut Tree, errors: &[Error], original: &Text) {
    for error in errors {
        let ErrorKind::Value { value, .. } = error.kind else { continue };
        let painted =
            tree.nodes.iter_mut().find(|node| node.span == value && matches!(node.kind, NodeKind::Scalar { .. }));
        if let Some(node) = painted {
            let text = scalar::fold(&original[value]).into();
            node.kind = NodeKind::Scalar { text, style: ScalarStyle::Recovered, tagged_string: false };
        }
    }
}

fn shift(document: &mut Document, by: usize) {
    let shift = |span: &mut Span| *span = span.shifted(by);
    for node in &mut document.nodes {
        shift(&mut node.span);
        if let NodeKind::Sequence { items, .. } = &mut node.kind {
            items.iter_mut().for_each(|item| item.start += by as u32);
        }
    }
    document.comments.iter_mut().chain(&mut document.anchors).for_each(shift);
    for error in &mut document.errors {
        shift(&mut error.span);
        if let ErrorKind::Value { value: span, .. } | ErrorKind::DuplicateKey { first: span, .. } = &mut error.kind {
            shift(span);
        }
    }
}
