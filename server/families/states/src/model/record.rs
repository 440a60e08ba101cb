//! What a document remembers about its branch, so that it can be told from an identical one later.
//!
//! Users keep these comments, so the format must never change within a version.

use std::fmt;
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub(crate) const OPENING: &str = "<!-- kleene-state ";
const VERSION: &str = "v1";
const UNSAFE_IN_COMMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'$');

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// Empty outside every function. It also tells callbacks and the methods of traits apart.
    pub(crate) function: Arc<str>,
    /// From 1, among the `twins`.
    pub(crate) place: usize,
    /// The branches with this condition in its function, itself included.
    pub(crate) twins: usize,
    /// The twins that have its body too.
    pub(crate) alike: usize,
    /// The branches with this condition in its file.
    pub(crate) copies: usize,
    /// A digest of all the conditions of its function.
    pub(crate) conditions: u32,
    /// A digest of the branches around it, and of how many twins are in the same ones.
    pub(crate) within: u32,
    pub(crate) body: u32,
}

impl Record {
    pub(crate) fn parse(comment: &str) -> Option<Record> {
        let fields = comment.strip_prefix(OPENING)?.strip_prefix(VERSION)?.strip_prefix(' ')?;
        let field =
            |name: &str| fields.split_whitespace().find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
        let (place, twins) = field("place")?.split_once('/')?;
        Some(Record {
            function: percent_decode_str(field("function")?).decode_utf8_lossy().into(),
            place: place.parse().ok()?,
            twins: twins.parse().ok()?,
            alike: field("alike")?.parse().ok()?,
            copies: field("copies")?.parse().ok()?,
            conditions: u32::from_str_radix(field("conditions")?, 16).ok()?,
            within: u32::from_str_radix(field("within")?, 16).ok()?,
            body: u32::from_str_radix(field("body")?, 16).ok()?,
        })
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Record { function, place, twins, alike, copies, conditions, within, body } = self;
        let function = utf8_percent_encode(function, UNSAFE_IN_COMMENT);
        write!(f, "{OPENING}{VERSION} function={function} place={place}/{twins} alike={alike} copies={copies} ")?;
        write!(f, "conditions={conditions:08x} within={within:08x} body={body:08x} -->")
    }
}

#[cfg(test)]
mod tests {
    use kleene_lint::digest::digest;

    use super::*;

    #[test]
    fn version_1_stays_readable() {
        let stored = "<!-- kleene-state v1 function=A.b%2D%2D%3E place=2/3 alike=1 copies=4 conditions=0000002a within=00000007 body=000000ff -->";
        let record = Record {
            function: "A.b-->".into(),
            place: 2,
            twins: 3,
            alike: 1,
            copies: 4,
            conditions: 42,
            within: 7,
            body: 255,
        };
        assert_eq!((Record::parse(stored), record.to_string()), (Some(record.clone()), stored.to_owned()));
        assert_eq!(digest(["a > 1", "b"]), 0x97cdf20e);
    }
}
