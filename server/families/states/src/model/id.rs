//! `S-001`.

use std::fmt;
use std::path::Path;

use kleene_project::paths::{file_name, is_markdown};
use kleene_syntax::Span;
use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(pub(crate) u32);

impl Id {
    /// The id that starts a text, and its length.
    pub(crate) fn leading(text: &str) -> Option<(Id, usize)> {
        let rest = text.strip_prefix("S-")?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let id = Id(rest[..digits].parse().ok()?);
        (!rest[digits..].starts_with(char::is_alphanumeric)).then_some((id, digits + 2))
    }

    pub(crate) fn of_file(path: &Path) -> Option<Id> {
        Id::leading(file_name(path)).filter(|_| is_markdown(path)).map(|(id, _)| id)
    }

    pub(crate) fn all_in(text: &str, within: Span) -> impl Iterator<Item = (Id, Span)> {
        text[within].match_indices("S-").filter_map(move |(at, _)| {
            let start = within.start() + at;
            let (id, len) = Id::leading(&text[start..]).filter(|_| !text[..start].ends_with(char::is_alphanumeric))?;
            Some((id, Span::at(start, len)))
        })
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "S-{:03}", self.0)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
