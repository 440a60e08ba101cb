use std::fmt;

use crate::{Span, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// The cause, which may lie well before the place where the parser gave up.
    pub span: Span,
    pub kind: ErrorKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ErrorKind {
    /// A value that is not YAML. The tree holds it as the text that its author typed.
    Value {
        fault: ValueFault,
        value: Span,
    },
    Tab,
    /// Indentation with a no-break space or the like, as comes from a web page.
    FalseSpace,
    /// A tab at the start of a line that is blank or a comment.
    IdleTab,
    /// A character that cannot be printed, as is left when text is decoded in the wrong encoding.
    Control {
        character: char,
        is_quoted: bool,
    },
    /// A character that ends a line in YAML 1.1, inside a value without quotes.
    UnicodeBreak,
    SlashComment,
    Indentation,
    MissingColon,
    MissingDash,
    MissingSpace,
    ConflictMarker,
    SecondDocument,
    AliasCycle,
    /// The tree holds the later value.
    DuplicateKey {
        key: String,
        first: Span,
    },
    TooDeep,
    TooManyAliases,
    /// The parser's own words.
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ValueFault {
    /// `: ` in a plain value, or `:` at the end of a line.
    Colon,
    /// The first character has a meaning in YAML.
    Indicator(char),
    Unclosed(char),
    /// Text goes on after the quote or bracket that closes the value.
    TextAfter(char),
    Escape,
    /// An emoji or the like as two escapes, as JSON writes it.
    SurrogatePair,
    MissingComma,
    Other(String),
}

impl ErrorKind {
    pub fn is_limit(&self) -> bool {
        matches!(self, ErrorKind::TooDeep | ErrorKind::TooManyAliases)
    }

    /// What the author should do, as a sentence.
    pub fn advice(&self) -> &'static str {
        match self {
            ErrorKind::Value { fault, .. } => match fault {
                ValueFault::Colon | ValueFault::Indicator(_) => "Put the value in quotes.",
                ValueFault::Unclosed(_) => "Close it, or put the whole value in quotes.",
                ValueFault::TextAfter('"' | '\'') => "Put the whole value in quotes, and escape the quotes inside it.",
                ValueFault::TextAfter(_) => "Put the whole value in quotes.",
                ValueFault::Escape => "Double the backslash, or use single quotes.",
                ValueFault::SurrogatePair => "Write the character itself.",
                ValueFault::MissingComma => "Add the comma.",
                ValueFault::Other(_) => "Mend the value, or put it in quotes.",
            },
            ErrorKind::Tab => "Indent with spaces.",
            ErrorKind::FalseSpace => "Indent with plain spaces.",
            ErrorKind::IdleTab => "Remove it.",
            ErrorKind::Control { .. } | ErrorKind::UnicodeBreak => "Remove it, or type the text around it anew.",
            ErrorKind::SlashComment => "Start it with `#`.",
            ErrorKind::MissingDash => "Start it with `- `, in line with the other items.",
            ErrorKind::Indentation => "Line it up with the entries that it belongs with.",
            ErrorKind::MissingColon => "Write it as `key: value`, or indent it under the key that it continues.",
            ErrorKind::MissingSpace => "Add the space.",
            ErrorKind::ConflictMarker => "Finish the merge.",
            ErrorKind::SecondDocument => "Remove the `---`, or split the file.",
            ErrorKind::AliasCycle => "Write the value out.",
            ErrorKind::DuplicateKey { .. } => "Remove or rename one of them.",
            ErrorKind::TooDeep => "Flatten it.",
            ErrorKind::TooManyAliases => "Use fewer aliases inside aliased values.",
            ErrorKind::Other(_) => "Mend the syntax here.",
        }
    }
}

/// What is wrong, as a clause.
impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ErrorKind::Value { fault, .. } => fault.fmt(f),
            ErrorKind::Tab => f.write_str("this line is indented with a tab"),
            ErrorKind::FalseSpace => f.write_str("this line is indented with a character that only looks like a space"),
            ErrorKind::IdleTab => f.write_str("a tab starts this line"),
            ErrorKind::Control { character, .. } => {
                write!(f, "this is the control character U+{:04X}", u32::from(*character))
            }
            ErrorKind::UnicodeBreak => f.write_str("this invisible character ends the line"),
            ErrorKind::SlashComment => f.write_str("`//` does not start a comment"),
            ErrorKind::Indentation => f.write_str("this line's indentation does not fit the lines around it"),
            ErrorKind::MissingDash => f.write_str("this line stands among the items of a list but has no dash"),
            ErrorKind::MissingColon => f.write_str("this line stands among keys but has no colon"),
            ErrorKind::MissingSpace => f.write_str("a space must follow this character"),
            ErrorKind::ConflictMarker => f.write_str("this is a merge conflict marker"),
            ErrorKind::SecondDocument => f.write_str("a second document starts here, where one is expected"),
            ErrorKind::AliasCycle => f.write_str("this alias stands inside the value that it names"),
            ErrorKind::DuplicateKey { key, .. } => write!(f, "the key `{key}` is repeated"),
            ErrorKind::TooDeep => write!(f, "the nesting passes the limit of {} levels", limits::NESTING),
            ErrorKind::TooManyAliases => write!(
                f,
                "the aliases expand past the limit of {} MiB or {} million nodes",
                limits::EXPANDED_BYTES >> 20,
                limits::EXPANDED_NODES / 1_000_000
            ),
            ErrorKind::Other(message) => f.write_str(message),
        }
    }
}

impl fmt::Display for ValueFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ValueFault::Colon => f.write_str("this colon in an unquoted value starts a new key"),
            ValueFault::Indicator('`') => f.write_str("an unquoted value cannot start with a backtick"),
            ValueFault::Indicator(first) => write!(f, "an unquoted value cannot start with `{first}`"),
            ValueFault::Unclosed(opener) => write!(f, "this `{opener}` is never closed"),
            ValueFault::TextAfter(closer) => write!(f, "this `{closer}` ends the value, but more text follows"),
            ValueFault::Escape => f.write_str("this backslash starts an escape that double quotes do not have"),
            ValueFault::SurrogatePair => f.write_str("this escape is only half of a character"),
            ValueFault::MissingComma => f.write_str("a comma is missing before this item"),
            ValueFault::Other(message) => f.write_str(message),
        }
    }
}
