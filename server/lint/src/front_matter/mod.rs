//! The faults of front matter, with their wording and their fixes.
//!
//! A family decides which of them its hosts mind, and what each costs there.

mod cuts;
mod fixes;
mod quoting;
mod wording;

pub use cuts::report_cuts;
pub use fixes::{KnownKeys, ValueForm};
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::yaml::{Error, ErrorKind, ValueFault};
use kleene_syntax::{Span, Text};
pub use quoting::quote;

#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub kind: FaultKind<'a>,
    front_matter: &'a FrontMatter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind<'a> {
    /// Something stands before the opening `---`.
    Late,
    Unclosed,
    /// It is YAML, but a list or a text.
    NotAMap,
    Yaml(&'a Error),
    /// A value in quotes or brackets seems unclosed only because its later lines are not indented.
    Unindented {
        error: &'a Error,
        value: Span,
    },
}

/// The faults of the two `---` lines.
pub fn delimiter_faults(front_matter: &FrontMatter) -> impl Iterator<Item = Fault<'_>> {
    let late = front_matter.is_late().then_some(FaultKind::Late);
    let unclosed = front_matter.close.is_none().then_some(FaultKind::Unclosed);
    late.into_iter().chain(unclosed).map(|kind| Fault { kind, front_matter })
}

/// The faults between the two `---` lines. A limit that is passed is not among them: that is `syntax/limit`.
pub fn yaml_faults(front_matter: &FrontMatter) -> Vec<Fault<'_>> {
    let (root, errors) = (front_matter.yaml.root(), front_matter.yaml.errors());
    if errors.is_empty() && !root.is_mapping() && !root.is_null() {
        return vec![Fault { kind: FaultKind::NotAMap, front_matter }];
    }
    let mut faults = Vec::new();
    let mut explained_up_to = 0;
    for error in errors.iter().filter(|error| !error.kind.is_limit()) {
        if error.span.start() < explained_up_to {
            continue;
        }
        let kind = match closed_at_the_margin(front_matter, error) {
            Some(value) => {
                explained_up_to = value.end();
                FaultKind::Unindented { error, value }
            }
            None => FaultKind::Yaml(error),
        };
        faults.push(Fault { kind, front_matter });
    }
    faults
}

/// The whole of a value whose closing quote or bracket ends a later line.
fn closed_at_the_margin(front_matter: &FrontMatter, error: &Error) -> Option<Span> {
    let ErrorKind::Value { fault: ValueFault::Unclosed(opener), value } = error.kind else { return None };
    let text = front_matter.yaml.text();
    let rest = text.as_str().get(value.end()..front_matter.close?.start())?;
    let (at, _) = rest.match_indices(closer_of(opener)).find(|&(at, _)| !rest[..at].ends_with('\\'))?;
    let whole = Span::new(value.start(), value.end() + at + 1);
    (text[value].starts_with(opener) && text.trim(text.line_at(whole.end())).end() == whole.end()).then_some(whole)
}

fn closer_of(opener: char) -> char {
    match opener {
        '[' => ']',
        '{' => '}',
        quote => quote,
    }
}

impl<'a> Fault<'a> {
    /// What to underline.
    pub fn span(&self) -> Span {
        match self.kind {
            FaultKind::Late | FaultKind::Unclosed => self.front_matter.open,
            FaultKind::NotAMap => self.front_matter.yaml.root().first_line(),
            FaultKind::Yaml(error) | FaultKind::Unindented { error, .. } => error.span,
        }
    }

    /// The top-level key whose whole value is at fault.
    pub fn key(&self) -> Option<&'a str> {
        let FaultKind::Yaml(&Error { kind: ErrorKind::Value { value, .. }, .. }) = self.kind else { return None };
        self.front_matter.yaml.root().entries().find(|entry| entry.value.span() == value).map(|entry| entry.name())
    }

    pub(crate) fn text(&self) -> &'a Text {
        self.front_matter.yaml.text()
    }

    fn before_opening(&self) -> Span {
        Span::new(0, self.front_matter.open.start())
    }

    /// The last line of unclosed front matter that is not blank.
    fn last_line(&self) -> usize {
        self.text().line_of(self.text().trim(Span::new(0, self.front_matter.body_start)).end())
    }
}
