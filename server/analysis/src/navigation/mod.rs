//! Moving through the files as through code. Each family lists the names in a file; all else follows from those lists.

mod links;
mod moves;
mod rename;
#[cfg(test)]
mod tests;
pub(crate) mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::Span;
use kleene_syntax::yaml::Node;

use crate::Place;
use crate::db::{Query, Snapshot};
use crate::family::FAMILIES;
use crate::parse::is_markdown;
use crate::paths::file_name;
pub(crate) use links::resolve_path;
pub(crate) use rename::{Move, Renaming};

const MOST_WORKSPACE_SYMBOLS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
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

impl Kind {
    pub fn name(self) -> &'static str {
        [
            "flag",
            "rule",
            "action",
            "skill",
            "feature",
            "behaviour",
            "scenario",
            "agent",
            "command",
            "state",
            "heading",
            "file",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Symbol {
    pub(crate) kind: Kind,
    /// The file that defines it.
    pub(crate) home: PathBuf,
    /// As it is spelled at this place. A skill answers to its folder's name too, and an agent to its file's.
    pub(crate) name: String,
}

impl Symbol {
    pub(crate) fn new(kind: Kind, home: &Path, name: &str) -> Symbol {
        Symbol { kind, home: home.to_owned(), name: name.to_owned() }
    }

    fn is_whole_file(&self) -> bool {
        matches!(self.kind, Kind::Skill | Kind::Agent | Kind::Command | Kind::State | Kind::File)
            && is_markdown(&self.home)
    }

    fn is(&self, other: &Symbol) -> bool {
        self.kind == other.kind && self.home == other.home && (self.name == other.name || self.is_whole_file())
    }

    pub(crate) fn at(self, span: Span, role: Role) -> Occurrence {
        Occurrence { symbol: self, span, role, target: None }
    }

    /// At the part of a scalar that ends with its name.
    pub(crate) fn in_scalar(self, node: Node<'_>, role: Role) -> Occurrence {
        let end = node.text().map_or(0, |text| text.trim_end().len());
        let span = node.span_of(Span::new(end.saturating_sub(self.name.len()), end));
        self.at(span, role)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// With the extent of all that is defined.
    Definition(Span),
    /// A place that stands for something whose name is only that of its file.
    Anchor,
    Reference,
    /// A word that may mean something else. A rename takes it only if nothing else has a claim to it.
    Mention,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Occurrence {
    pub(crate) span: Span,
    pub(crate) role: Role,
    pub(crate) symbol: Symbol,
    /// Where it leads, if not to the symbol's definition: from a state, to its branch.
    pub(crate) target: Option<(PathBuf, Span)>,
}

impl Occurrence {
    fn defines(&self) -> bool {
        matches!(self.role, Role::Definition(_) | Role::Anchor)
    }
}

/// In order of position.
struct Occurrences(Vec<Occurrence>);

impl Query for Occurrences {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Occurrences {
        let mut all: Vec<Occurrence> = FAMILIES.iter().flat_map(|family| family.occurrences(snapshot, path)).collect();
        all.extend(links::occurrences(snapshot, path));
        all.sort();
        all.dedup_by(|later, earlier| {
            let is_same = later.span == earlier.span && later.symbol == earlier.symbol;
            earlier.target = earlier.target.take().or_else(|| later.target.take_if(|_| is_same));
            is_same
        });
        let settled = all
            .chunk_by(|a, b| a.span == b.span)
            .flat_map(|same| same.iter().filter(|it| it.role != Role::Mention || same[0].role == Role::Mention));
        Occurrences(settled.cloned().collect())
    }
}

/// Something that a file defines.
pub struct Definition {
    pub kind: Kind,
    pub name: String,
    pub place: Place,
    pub extent: Span,
}

impl Snapshot {
    fn occurrences(&self, path: &Path) -> Arc<Occurrences> {
        self.get(path)
    }

    /// Whether names in a file are looked for. Besides its own files, Kleene reads prose and a host's settings.
    pub fn is_navigable(&self, path: &Path) -> bool {
        is_markdown(path) || crate::intent::is_workflow(path) || is_host_settings(path) || self.is_ours(path)
    }

    /// The narrowest first. Links and headings of other people's Markdown are left to other servers.
    fn occurrences_at(&self, path: &Path, offset: usize) -> Vec<Occurrence> {
        let is_wanted =
            |it: &&Occurrence| it.span.touches(offset) && (it.symbol.kind < Kind::Heading || self.is_ours(path));
        let mut found: Vec<Occurrence> = self.occurrences(path).0.iter().filter(is_wanted).cloned().collect();
        found.sort_by_key(|it| (it.span.len(), it.span.end() == offset));
        let narrowest = found.first().map(|it| it.span);
        found.retain(|it| Some(it.span) == narrowest);
        found
    }

    fn definitions_of(&self, symbol: &Symbol) -> Vec<Occurrence> {
        let own = (symbol.kind != Kind::File).then(|| self.occurrences(&symbol.home));
        own.iter().flat_map(|all| &all.0).filter(|it| it.defines() && it.symbol.is(symbol)).cloned().collect()
    }

    /// Each place with the span that leads there.
    pub fn definition(&self, path: &Path, offset: usize) -> Vec<(Span, Place)> {
        let places = |found: Occurrence| {
            let defined = self.definitions_of(&found.symbol).into_iter().map(|it| (found.symbol.home.clone(), it.span));
            let mut places = found.target.clone().map_or_else(|| defined.collect(), |target| vec![target]);
            places.extend(places.is_empty().then(|| (found.symbol.home.clone(), Span::default())));
            places.into_iter().map(move |(path, span)| (found.span, self.place(&path, span)))
        };
        self.occurrences_at(path, offset).into_iter().flat_map(places).collect()
    }

    /// The code behind a state.
    pub fn implementation(&self, path: &Path, offset: usize) -> Vec<Place> {
        let definitions = self.occurrences_at(path, offset).into_iter().flat_map(|it| self.definitions_of(&it.symbol));
        definitions.filter_map(|it| it.target).map(|(path, span)| self.place(&path, span)).collect()
    }

    pub fn references(&self, path: &Path, offset: usize, with_definition: bool) -> Vec<Place> {
        let Some(Occurrence { symbol, .. }) = self.occurrences_at(path, offset).into_iter().next() else {
            return Vec::new();
        };
        let mut places = Vec::new();
        for file in self.files_naming(path, &symbol) {
            let all = self.occurrences(&file);
            let own = all.0.iter().filter(|it| it.symbol.is(&symbol) && (with_definition || !it.defines()));
            places.extend(own.map(|it| self.place(&file, it.span)));
        }
        places
    }

    /// The files of a root that may name a symbol, found by their text alone.
    fn files_naming(&self, from: &Path, symbol: &Symbol) -> Vec<PathBuf> {
        let stem = symbol.home.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let mut spellings = vec![symbol.name.clone()];
        match symbol.kind {
            Kind::Flag | Kind::Rule => return vec![symbol.home.clone()],
            Kind::Heading | Kind::File => spellings = vec![stem.to_owned(), crate::link::encoded(stem)],
            Kind::Skill => spellings.push(file_name(crate::paths::folder_of(&symbol.home)).to_owned()),
            Kind::Agent => spellings.push(stem.to_owned()),
            _ => {}
        }
        spellings.extend(self.definitions_of(symbol).into_iter().map(|it| it.symbol.name));
        let walked = self.walk(&self.root_of(from)).unwrap_or_default();
        let holds_name = |file: &Path| self.text(file).is_some_and(|text| spellings.iter().any(|it| text.contains(it)));
        let mut files: Vec<PathBuf> =
            walked.iter().filter(|file| self.is_navigable(file) && holds_name(file)).cloned().collect();
        files.extend(
            [from.to_owned()].into_iter().chain(Some(symbol.home.clone()).filter(|home| self.is_navigable(home))),
        );
        files.sort();
        files.dedup();
        files
    }

    pub fn document_symbols(&self, path: &Path) -> Vec<Definition> {
        let is_listed = self.is_ours(path) || crate::intent::is_workflow(path);
        let all = is_listed.then(|| self.occurrences(path));
        let definition = |Occurrence { span, role, symbol, .. }: &Occurrence| {
            let place = self.place(path, *span);
            let name =
                if symbol.kind == Kind::Heading { &place.text[*span] } else { symbol.name.as_str() }.trim().to_owned();
            let extent = if let Role::Definition(extent) = role { extent.cover(*span) } else { *span };
            (!name.is_empty()).then_some(Definition { kind: symbol.kind, name, place, extent })
        };
        all.iter().flat_map(|all| &all.0).filter(|it| it.defines()).filter_map(definition).collect()
    }

    /// The definitions under some roots whose names have the letters of `query` in order. The closest come first.
    pub fn workspace_symbols(&self, roots: &[PathBuf], query: &str) -> Vec<Definition> {
        let query = query.to_lowercase();
        let matches = |name: &str| {
            let mut letters = name.chars().flat_map(char::to_lowercase);
            query.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        let mut files: Vec<PathBuf> =
            roots.iter().filter_map(|root| self.walk(root)).flat_map(|it| it.to_vec()).collect();
        files.sort();
        files.dedup();
        let defining = files
            .iter()
            .filter(|file| FAMILIES.iter().any(|it| it.defines_names(self, file)) && !self.is_excluded(file));
        let all = defining.flat_map(|file| self.document_symbols(file));
        let mut found: Vec<Definition> = all.filter(|it| it.kind != Kind::Heading && matches(&it.name)).collect();
        found.sort_by_cached_key(|it| (!it.name.to_lowercase().contains(&query), it.name.len()));
        found.truncate(MOST_WORKSPACE_SYMBOLS);
        found
    }

    /// Each path in a file, with the place that it leads to.
    pub fn document_links(&self, path: &Path) -> Vec<(Span, Place)> {
        let all = self.is_ours(path).then(|| self.occurrences(path));
        let links = all.iter().flat_map(|all| &all.0).filter(|it| it.symbol.kind == Kind::File);
        // An empty text spares reading every file that is linked to.
        let unread = |path: &Path| Place { path: path.to_owned(), text: Default::default(), span: Span::default() };
        links
            .map(|it| {
                (
                    it.span,
                    it.target.as_ref().map_or_else(|| unread(&it.symbol.home), |(path, span)| self.place(path, *span)),
                )
            })
            .collect()
    }
}

/// `.claude/settings.json`, whose permissions name skills and agents.
pub(crate) fn is_host_settings(path: &Path) -> bool {
    [".claude/settings.json", ".claude/settings.local.json"].iter().any(|name| path.ends_with(name))
}
