//! The names in a file. Definitions, references, symbols and renames all follow from a family's list of them.

use std::path::{Path, PathBuf};

use kleene_project::paths::is_markdown;
use kleene_syntax::Span;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    Flag,
    Rule,
    /// An entry of a mapping's `actions`, or a node of its workflow.
    Action,
    Skill,
    Feature,
    Behavior,
    Scenario,
    Agent,
    Command,
    State,
    Heading,
    File,
}

impl NameKind {
    pub fn name(self) -> &'static str {
        match self {
            NameKind::Flag => "flag",
            NameKind::Rule => "rule",
            NameKind::Action => "action",
            NameKind::Skill => "skill",
            NameKind::Feature => "feature",
            NameKind::Behavior => "behaviour",
            NameKind::Scenario => "scenario",
            NameKind::Agent => "agent",
            NameKind::Command => "command",
            NameKind::State => "state",
            NameKind::Heading => "heading",
            NameKind::File => "file",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub kind: NameKind,
    /// The file that defines it.
    pub home: PathBuf,
    /// As it is spelled at this place. A skill answers to its folder's name too, and an agent to its file's.
    pub name: String,
}

impl Symbol {
    pub fn new(kind: NameKind, home: &Path, name: &str) -> Symbol {
        Symbol { kind, home: home.to_owned(), name: name.to_owned() }
    }

    fn is_whole_file(&self) -> bool {
        matches!(self.kind, NameKind::Skill | NameKind::Agent | NameKind::Command | NameKind::State | NameKind::File)
            && is_markdown(&self.home)
    }

    pub fn is(&self, other: &Symbol) -> bool {
        self.kind == other.kind && self.home == other.home && (self.name == other.name || self.is_whole_file())
    }

    pub fn at(self, span: Span, role: Role) -> Occurrence {
        Occurrence { symbol: self, span, role, target: None }
    }

    /// At the part of a scalar that ends with its name.
    pub fn in_scalar(self, node: Node<'_>, role: Role) -> Occurrence {
        let end = node.text().map_or(0, |text| text.trim_end().len());
        let span = node.span_of(Span::new(end.saturating_sub(self.name.len()), end));
        self.at(span, role)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// With the extent of all that is defined.
    Definition(Span),
    /// A place that stands for something whose name is only that of its file.
    Anchor,
    Reference,
    /// A word that may mean something else. A rename takes it only if nothing else has a claim to it.
    Mention,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub span: Span,
    pub role: Role,
    pub symbol: Symbol,
    /// Where it leads, if not to the symbol's definition: from a state, to its branch.
    pub target: Option<(PathBuf, Span)>,
}

impl Occurrence {
    pub fn defines(&self) -> bool {
        matches!(self.role, Role::Definition(_) | Role::Anchor)
    }
}

/// A written path, and the file or folder that it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathUse {
    pub span: Span,
    pub target: Option<PathBuf>,
}

impl PathUse {
    /// At the text of a scalar, without its quotes.
    pub fn in_scalar(node: Node<'_>, target: Option<PathBuf>) -> PathUse {
        PathUse { span: node.span_of(Span::at(0, node.text().map_or(0, str::len))), target }
    }
}

pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// What every family is asked about. It may refuse, or add the file or folder that must move.
pub struct Renaming<'a> {
    pub symbol: &'a Symbol,
    pub new: &'a str,
    /// The files that may name the symbol.
    pub files: &'a [PathBuf],
    pub moved: Option<Move>,
}

impl Renaming<'_> {
    pub fn moves(&mut self, from: &Path, name: &str) {
        self.moved = Some(Move { from: from.to_owned(), to: from.with_file_name(name) });
    }

    pub fn changes_permission(&self, pattern: &str, file: &str) -> String {
        let kind = self.symbol.kind.name();
        format!(
            "The rule {} in {file} fits only one of the two names, so the rename would change who may call this {kind}.",
            code(pattern)
        )
    }

    pub fn taken_by(&self, what: &str) -> String {
        format!("{} is taken by {what}.", code(self.new))
    }
}
