//! A whole map: its documents, the code that they cite, and how they fit together.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{FileKind, Query, Snapshot};
use kleene_lint::page::markdown;
use kleene_lint::{Finding, Severity, Sink};
use kleene_project::paths::file_name;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_project::root::root_of;
use kleene_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::binding::{Binding, bind};
use super::branches::{Branch, Branches, SourceProblem};
use super::citation::Citation;
use super::document::{Document, Status};
use super::id::Id;
use super::manifest::Manifest;
use super::transitions::{Step, Transitions};
use super::{condition, manifest, transitions};
use crate::report::audit::{AboutState, AuditItem, UnsureItem, fails};
use crate::review;
use crate::review::Review;

pub(crate) struct State {
    /// That of its file's name.
    pub(crate) id: Id,
    pub(crate) path: PathBuf,
    pub(crate) document: Arc<Document>,
    /// The index of the source that it cites.
    pub(crate) source: Option<usize>,
    pub(crate) binding: Binding,
    /// For each step, the index of the state that it names.
    targets: Vec<Option<usize>>,
}

impl State {
    pub(crate) fn status(&self) -> Status {
        self.document.status()
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = (&Step, Option<usize>)> {
        self.document.steps.iter().zip(self.targets.iter().copied())
    }

    /// Reports a fault in its document, with the items of the audit that the fault fails.
    pub(crate) fn report<'s>(
        &self,
        sink: &'s mut Sink<'_>,
        span: Span,
        items: &[&'static AuditItem],
        message: String,
    ) -> &'s mut Finding {
        sink.report_in(&self.path, span, message).detail(AboutState { state: self.id }).detail(fails(items))
    }

    /// Reports what may be a fault. It is an info, and fails no item.
    pub(crate) fn doubt<'s>(
        &self,
        sink: &'s mut Sink<'_>,
        span: Span,
        item: &'static AuditItem,
        message: String,
    ) -> &'s mut Finding {
        self.report(sink, span, &[], message).severity(Severity::Info).detail(UnsureItem { unsure: item })
    }

    /// "S-001 — Overdue".
    pub(crate) fn title(&self) -> String {
        if self.document.name.is_empty() {
            self.id.to_string()
        } else {
            format!("{} — {}", self.id, self.document.name)
        }
    }

    /// A Markdown link to it from its folder.
    pub(crate) fn link(&self) -> String {
        format!("[{}](./{})", markdown(&self.title()), kleene_syntax::link::encoded(file_name(&self.path)))
    }
}

/// One of the domain's files.
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    /// As the map writes it.
    pub(crate) name: String,
    pub(crate) branches: Arc<Branches>,
    /// Where the map first names it, which is where findings about it go.
    pub(crate) named_at: (PathBuf, Span),
    pub(crate) unmapped: Vec<usize>,
}

pub(crate) struct Map {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Option<Manifest>,
    pub(crate) review: Option<Review>,
    /// By id. Documents of branches that are no user states are among them.
    pub(crate) states: Vec<State>,
    /// The files of the map that cannot be read. Nothing is concluded from their silence.
    pub(crate) unread: Vec<PathBuf>,
    pub(crate) sources: Vec<Source>,
    pub(crate) transitions: Transitions,
    root: PathBuf,
    by_name: FxHashMap<String, usize>,
}

impl Query for Map {
    fn compute(snapshot: &Snapshot, folder: &Path) -> Map {
        Map::read(snapshot, folder, &[])
    }
}

impl Map {
    /// `more` are files that are about to join the domain, each with its name.
    pub(crate) fn read(snapshot: &Snapshot, folder: &Path, more: &[(String, PathBuf)]) -> Map {
        let (mut states, mut unread) = (Vec::new(), Vec::new());
        for path in documents_in(snapshot, folder) {
            match (Id::of_file(&path), Document::of(snapshot, &path)) {
                (Some(id), Some(document)) => states.push(State {
                    id,
                    path,
                    document,
                    source: None,
                    binding: Binding::Unknown,
                    targets: Vec::new(),
                }),
                _ => unread.push(path),
            }
        }
        states.sort_by_key(|state| state.id);
        let review_path = review::FILES.iter().map(|name| folder.join(name)).find(|path| snapshot.is_file(path));
        let review = review_path.as_deref().and_then(|path| Review::read(snapshot, path));
        let manifest = Manifest::of(snapshot, folder);
        unread.extend(review_path.filter(|_| review.is_none()));
        unread.extend(Some(folder.join(manifest::FILE)).filter(|path| manifest.is_none() && snapshot.is_file(path)));

        let mut map = Map {
            root: root_of(snapshot, &folder.join(manifest::FILE)),
            by_name: states.iter().enumerate().map(|(index, it)| (file_name(&it.path).to_owned(), index)).collect(),
            folder: folder.to_owned(),
            sources: Vec::new(),
            transitions: Transitions::new(),
            manifest,
            review,
            states,
            unread,
        };
        for index in 0..map.states.len() {
            let State { path, document, .. } = &map.states[index];
            let links = Resolver::new(snapshot, path, PathSort::Link);
            let targets = document.steps.iter().map(|step| map.target(step, &links)).collect();
            map.states[index].targets = targets;
        }
        map.transitions = transitions::between(&map.states);
        map.bind(snapshot, more);
        map
    }

    pub(crate) fn domain(&self) -> &str {
        self.manifest.as_ref().and_then(Manifest::domain).unwrap_or(file_name(&self.folder))
    }

    pub(crate) fn user_states(&self) -> impl Iterator<Item = &State> + Clone {
        self.states.iter().filter(|state| state.status() != Status::NoUserState)
    }

    pub(crate) fn with_status(&self, status: Status) -> impl Iterator<Item = &State> {
        self.states.iter().filter(move |state| state.status() == status)
    }

    /// The index of the first state with an id.
    pub(crate) fn find(&self, id: Id) -> Option<usize> {
        Some(self.states.partition_point(|state| state.id < id))
            .filter(|&it| self.states.get(it).is_some_and(|it| it.id == id))
    }

    /// The index of the state whose document is `path`.
    pub(crate) fn at(&self, path: &Path) -> Option<usize> {
        self.by_name.get(file_name(path)).copied().filter(|_| path.parent() == Some(&self.folder))
    }

    pub(crate) fn is_unread(&self, id: Id) -> bool {
        self.unread.iter().any(|path| Id::of_file(path) == Some(id))
    }

    pub(crate) fn branch_of(&self, state: &State) -> Option<(&Source, &Branch)> {
        let source = &self.sources[state.source?];
        Some((source, &source.branches.all[state.binding.branch()?]))
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// A link to a file that is not there still counts by its id, so that one slip gives one finding.
    fn target(&self, step: &Step, links: &Resolver<'_>) -> Option<usize> {
        let linked = step.link.as_ref().map(|(path, _)| links.found_or_expected(path));
        linked
            .as_ref()
            .and_then(|path| self.at(path))
            .or_else(|| self.find(step.id.or_else(|| Id::of_file(linked.as_ref()?))?))
    }

    fn bind(&mut self, snapshot: &Snapshot, more: &[(String, PathBuf)]) {
        let mut sources: Vec<Source> = Vec::new();
        let mut indices: FxHashMap<PathBuf, usize> = FxHashMap::default();
        let mut add = |name: &str, path: PathBuf, named_in: &Path, span: Span| {
            *indices.entry(path.clone()).or_insert_with(|| {
                let (branches, named_at) = (snapshot.get::<Branches>(&path), (named_in.to_owned(), span));
                sources.push(Source { path, name: name.to_owned(), branches, named_at, unmapped: Vec::new() });
                sources.len() - 1
            })
        };
        let manifest_path = self.folder.join(manifest::FILE);
        let code = Resolver::new(snapshot, &manifest_path, PathSort::MappedCode);
        for (name, node) in self.manifest.iter().flat_map(|manifest| manifest.list("files")) {
            add(name, code.found_or_expected(name), &manifest_path, node.span());
        }
        for (name, path) in more {
            add(name, path.clone(), &manifest_path, Span::default());
        }
        let mut citing: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (index, State { path, document, .. }) in self.states.iter().enumerate() {
            let Some(span) = document.citation.path else { continue };
            let name = &document.sheet.text[span];
            let links = Resolver::new(snapshot, path, PathSort::Link);
            let linked = document.citation.link.as_ref().and_then(|link| links.resolve(link).found());
            let file = linked.filter(|file| snapshot.is_file(file)).unwrap_or_else(|| code.found_or_expected(name));
            citing.entry(add(name, file, path, span)).or_default().push(index);
        }
        let listed = self.manifest.iter().flat_map(|manifest| manifest.list("no_user_states"));
        // A document that lacks its file has a finding for that, and its branch needs no second one.
        let homeless = self.states.iter().map(|state| &state.document.citation).filter(|it| it.path.is_none());
        let quoted = homeless.filter_map(|it| it.quote.as_ref()).flat_map(|quote| quote.keys.clone());
        let excused: FxHashSet<String> = listed.map(|(condition, _)| condition::key(condition)).chain(quoted).collect();

        for (index, source) in sources.iter_mut().enumerate() {
            let (file, states) = (&source.branches, citing.remove(&index).unwrap_or_default());
            let citations: Vec<_> = states.iter().map(|&state| &self.states[state].document.citation).collect();
            let (bindings, unmapped) = bind(file, &citations);
            let is_excused = |branch: &usize| excused.contains(&condition::key(&file.all[*branch].quote));
            source.unmapped = unmapped.into_iter().filter(|branch| !is_excused(branch)).collect();
            for (state, binding) in states.into_iter().zip(bindings) {
                let state = &mut self.states[state];
                state.source = Some(index);
                state.binding = match (&file.problem, binding) {
                    (None | Some(SourceProblem::Missing), binding) => binding,
                    (Some(SourceProblem::Syntax(_)), binding @ Binding::At(_)) => binding,
                    (Some(SourceProblem::Syntax(_)), binding) if !may_hide(file, &state.document.citation) => binding,
                    (Some(_), _) => Binding::Unknown,
                };
                // Any branch that seems new could be the one of a document that is not bound.
                if file.problem.is_some() && state.binding == Binding::Unknown {
                    source.unmapped.clear();
                }
            }
        }
        self.sources = sources;
    }
}

/// Whether a file with a syntax error holds a quoted condition more often than it has it as a branch.
fn may_hide(file: &Branches, citation: &Citation) -> bool {
    let Some(quote) = &citation.quote else { return true };
    let branches = quote.keys.iter().map(|key| file.quoted_by(key).len()).max().unwrap_or(0);
    file.squeezed().matches(&*quote.text.split_whitespace().collect::<String>()).nth(branches).is_some()
}

/// The files in a folder that are named like states.
pub(crate) fn documents_in(snapshot: &Snapshot, folder: &Path) -> Vec<PathBuf> {
    let entries = snapshot.list(folder);
    let named = entries.iter().filter(|it| it.kind == FileKind::File && Id::of_file(Path::new(&it.name)).is_some());
    named.map(|entry| folder.join(&entry.name)).collect()
}
