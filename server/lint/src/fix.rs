//! Edits that mend a finding.

use std::path::{Path, PathBuf};

use kleene_db::Source;
use kleene_syntax::TextEdit;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::wording::code;
use serde::Serialize;

use crate::page::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// It cannot change what the author meant.
    Safe,
    Unsafe,
}

/// Which fixes someone asks for. Those that take a search are made only when they are needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Safe,
    /// Those of every finding in a run.
    InBulk,
    /// Those of the few findings under a cursor.
    AtCursor,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub safety: Safety,
    /// Whether `--fix` takes it. A choice that is the author's to make has no preferred fix.
    pub is_preferred: bool,
    /// Whether it lets checks run that could not before, whose errors it therefore did not cause.
    pub uncovers: bool,
    /// Whether it was judged against its file as a whole, so that no other fix may change that file at the same time.
    pub stands_alone: bool,
    /// Whether it breaks something that works. Its title then starts with what.
    pub is_harmful: bool,
    /// Whether it changes only prose in which no check finds an error, so that it need not be tried to be counted.
    pub is_inert: bool,
    /// To be made in order. There is at most one `Edit` for each file.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Edit {
        path: PathBuf,
        edits: Vec<TextEdit>,
    },
    /// Never of a file that exists.
    Create {
        path: PathBuf,
        text: String,
    },
    /// Never onto a file that exists.
    Rename {
        from: PathBuf,
        to: PathBuf,
    },
    /// Stores the same text in another encoding.
    Encode {
        path: PathBuf,
        encoding: Encoding,
    },
}

impl Fix {
    /// An unsafe fix that is only on offer.
    pub fn new(title: impl AsRef<str>) -> Fix {
        let title = printable(title.as_ref()).into_owned();
        Fix {
            title,
            safety: Safety::Unsafe,
            is_preferred: false,
            uncovers: false,
            stands_alone: false,
            is_harmful: false,
            is_inert: false,
            changes: Vec::new(),
        }
    }

    /// For a fix that puts another name or path in place of the one at fault.
    pub fn change_to(name: &str) -> Fix {
        Fix::new(format!("Change to {}", code(name)))
    }

    /// A safe fix is always the preferred one.
    pub fn safe(self) -> Fix {
        Fix { safety: Safety::Safe, ..self.preferred() }
    }

    pub fn preferred(self) -> Fix {
        Fix { is_preferred: true, ..self }
    }

    pub fn uncovering(self) -> Fix {
        Fix { uncovers: true, ..self }
    }

    pub fn standing_alone(self) -> Fix {
        Fix { stands_alone: true, ..self }
    }

    pub fn inert(self) -> Fix {
        Fix { is_inert: true, ..self }
    }

    /// `harm` is a sentence that says what it breaks.
    pub fn harming(self, harm: &str) -> Fix {
        let title = format!("{} {}", printable(harm), self.title);
        Fix { title, is_harmful: true, is_preferred: false, ..self }
    }

    pub fn edit(self, path: &Path, edits: impl IntoIterator<Item = TextEdit>) -> Fix {
        self.change(Change::Edit { path: path.to_owned(), edits: edits.into_iter().collect() })
    }

    /// Its title and its edits, if it only edits one file.
    pub fn into_edits(self) -> Option<(String, Vec<TextEdit>)> {
        match <[Change; 1]>::try_from(self.changes) {
            Ok([Change::Edit { edits, .. }]) => Some((self.title, edits)),
            _ => None,
        }
    }

    pub fn change(mut self, change: Change) -> Fix {
        self.changes.push(change);
        self
    }
}

/// One file before and after all fixes. `None` is a file that does not exist.
#[derive(Clone, Debug)]
pub struct FileWrite {
    pub path: PathBuf,
    pub before: Option<Source>,
    pub after: Option<Source>,
    /// Where the file was, if it came here by a rename.
    pub renamed_from: Option<PathBuf>,
}
