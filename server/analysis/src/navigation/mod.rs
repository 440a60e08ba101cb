//! Moving through the files as through code. Each family lists the names in a file; all else follows from those lists.

#[cfg(test)]
mod agreement;
mod linked;
mod links;
mod moves;
mod paths;
mod relocation;
mod rename;
#[cfg(test)]
mod tests;
mod unread;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::Place;
use kleene_lint::names::{NameKind, Occurrence, Role, Symbol};
use kleene_project::anchors::place_of_anchor;
use kleene_project::hosts::is_host_settings;
use kleene_project::paths::{file_name, folder_of, is_json, is_markdown};
use kleene_project::root::root_of;
use kleene_project::settings::is_excluded;
use kleene_syntax::Span;
use kleene_syntax::link::decoded;
pub use linked::dangling_link;
pub(crate) use paths::link_sort;
pub use relocation::{follow_moves, missed_by_moves};
pub use rename::{prepare_rename, rename};

use crate::families::{FAMILIES, families_for};
use crate::is_ours;

const MOST_WORKSPACE_SYMBOLS: usize = 1000;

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
    pub kind: NameKind,
    pub name: String,
    pub place: Place,
    pub extent: Span,
}

fn occurrences(snapshot: &Snapshot, path: &Path) -> Arc<Occurrences> {
    snapshot.get(path)
}

fn defines_names(snapshot: &Snapshot, path: &Path) -> bool {
    families_for(snapshot, path).any(|family| family.defines_names(snapshot, path))
}

/// Whether names in a file are looked for. Besides its own files, Kleene reads prose and a host's settings.
pub fn is_navigable(snapshot: &Snapshot, path: &Path) -> bool {
    is_markdown(path) || is_host_settings(path) || is_ours(snapshot, path) || defines_names(snapshot, path)
}

/// The narrowest first. Links and headings of other people's Markdown are left to other servers.
fn occurrences_at(snapshot: &Snapshot, path: &Path, offset: usize) -> Vec<Occurrence> {
    let is_wanted =
        |it: &&Occurrence| it.span.touches(offset) && (it.symbol.kind < NameKind::Heading || is_ours(snapshot, path));
    let mut found: Vec<Occurrence> = occurrences(snapshot, path).0.iter().filter(is_wanted).cloned().collect();
    found.sort_by_key(|it| (it.span.len(), it.span.end() == offset));
    let narrowest = found.first().map(|it| it.span);
    found.retain(|it| Some(it.span) == narrowest);
    found
}

fn definitions_of(snapshot: &Snapshot, symbol: &Symbol) -> Vec<Occurrence> {
    let own = (symbol.kind != NameKind::File).then(|| occurrences(snapshot, &symbol.home));
    own.iter().flat_map(|all| &all.0).filter(|it| it.defines() && it.symbol.is(symbol)).cloned().collect()
}

/// Each place with the span that leads there.
pub fn definition(snapshot: &Snapshot, path: &Path, offset: usize) -> Vec<(Span, Place)> {
    let places = |found: Occurrence| {
        let defined =
            definitions_of(snapshot, &found.symbol).into_iter().map(|it| (found.symbol.home.clone(), it.span));
        let mut places = found.target.clone().map_or_else(|| defined.collect(), |target| vec![target]);
        if places.is_empty() {
            let Symbol { kind, home, name } = &found.symbol;
            let anchor = (*kind == NameKind::Heading).then(|| place_of_anchor(snapshot, home, name)).flatten();
            places.push((home.clone(), anchor.unwrap_or_default()));
        }
        places.into_iter().map(move |(path, span)| (found.span, Place::new(snapshot, &path, span)))
    };
    occurrences_at(snapshot, path, offset).into_iter().flat_map(places).collect()
}

/// The code behind a state.
pub fn implementation(snapshot: &Snapshot, path: &Path, offset: usize) -> Vec<Place> {
    let definitions =
        occurrences_at(snapshot, path, offset).into_iter().flat_map(|it| definitions_of(snapshot, &it.symbol));
    definitions.filter_map(|it| it.target).map(|(path, span)| Place::new(snapshot, &path, span)).collect()
}

pub fn references(snapshot: &Snapshot, path: &Path, offset: usize, with_definition: bool) -> Vec<Place> {
    let Some(Occurrence { symbol, .. }) = occurrences_at(snapshot, path, offset).into_iter().next() else {
        return Vec::new();
    };
    let mut places = Vec::new();
    for file in files_naming(snapshot, path, &symbol) {
        let all = occurrences(snapshot, &file);
        let own = all.0.iter().filter(|it| it.symbol.is(&symbol) && (with_definition || !it.defines()));
        places.extend(own.map(|it| Place::new(snapshot, &file, it.span)));
    }
    places
}

/// The words by which other files may name a symbol. `None` if only its own file can.
fn spellings_of(snapshot: &Snapshot, symbol: &Symbol) -> Option<Vec<String>> {
    let stem = symbol.home.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    let mut spellings = vec![symbol.name.clone()];
    match symbol.kind {
        NameKind::Flag | NameKind::Rule => return None,
        NameKind::Heading | NameKind::File => spellings = vec![stem.to_owned()],
        NameKind::Skill => spellings.push(file_name(folder_of(&symbol.home)).to_owned()),
        NameKind::Agent => spellings.push(stem.to_owned()),
        _ => {}
    }
    spellings.extend(definitions_of(snapshot, symbol).into_iter().map(|it| it.symbol.name));
    Some(spellings)
}

/// The files of a root that may name a symbol, found by their text alone.
fn files_naming(snapshot: &Snapshot, from: &Path, symbol: &Symbol) -> Vec<PathBuf> {
    let Some(spellings) = spellings_of(snapshot, symbol) else { return vec![symbol.home.clone()] };
    let walked = snapshot.walk(&root_of(snapshot, from)).unwrap_or_default();
    let holds_name = |file: &Path| {
        snapshot.text(file).is_some_and(|text| {
            let holds = |text: &str| spellings.iter().any(|it| text.contains(it));
            // A link or a JSON string may spell a name with escapes.
            holds(&text)
                || (is_json(file) && text.contains("\\u"))
                || (is_markdown(file) && holds(&decoded(&text).replace('\\', "")))
        })
    };
    let mut files: Vec<PathBuf> =
        walked.iter().filter(|file| is_navigable(snapshot, file) && holds_name(file)).cloned().collect();
    files.extend(
        [from.to_owned()].into_iter().chain(Some(symbol.home.clone()).filter(|home| is_navigable(snapshot, home))),
    );
    files.sort();
    files.dedup();
    files
}

pub fn document_symbols(snapshot: &Snapshot, path: &Path) -> Vec<Definition> {
    let is_listed = is_ours(snapshot, path) || defines_names(snapshot, path);
    let all = is_listed.then(|| occurrences(snapshot, path));
    let definition = |Occurrence { span, role, symbol, .. }: &Occurrence| {
        let place = Place::new(snapshot, path, *span);
        let name =
            if symbol.kind == NameKind::Heading { &place.text[*span] } else { symbol.name.as_str() }.trim().to_owned();
        let extent = if let Role::Definition(extent) = role { extent.cover(*span) } else { *span };
        (!name.is_empty()).then_some(Definition { kind: symbol.kind, name, place, extent })
    };
    all.iter().flat_map(|all| &all.0).filter(|it| it.defines()).filter_map(definition).collect()
}

/// The definitions under some roots whose names have the letters of `query` in order. The closest come first.
pub fn workspace_symbols(snapshot: &Snapshot, roots: &[PathBuf], query: &str) -> Vec<Definition> {
    let query = query.to_lowercase();
    let matches = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let mut files: Vec<PathBuf> =
        roots.iter().filter_map(|root| snapshot.walk(root)).flat_map(|it| it.to_vec()).collect();
    files.sort();
    files.dedup();
    let defining = files.iter().filter(|file| defines_names(snapshot, file) && !is_excluded(snapshot, file));
    let all = defining.flat_map(|file| document_symbols(snapshot, file));
    let mut found: Vec<Definition> = all.filter(|it| it.kind != NameKind::Heading && matches(&it.name)).collect();
    found.sort_by_cached_key(|it| (!it.name.to_lowercase().contains(&query), it.name.len()));
    found.truncate(MOST_WORKSPACE_SYMBOLS);
    found
}

/// Each path in a file, with the place that it leads to.
pub fn document_links(snapshot: &Snapshot, path: &Path) -> Vec<(Span, Place)> {
    let all = is_ours(snapshot, path).then(|| occurrences(snapshot, path));
    let links = all.iter().flat_map(|all| &all.0).filter(|it| it.symbol.kind == NameKind::File);
    // An empty text spares reading every file that is linked to.
    let unread = |path: &Path| Place { path: path.to_owned(), text: Default::default(), span: Span::default() };
    links
        .map(|it| {
            (
                it.span,
                it.target
                    .as_ref()
                    .map_or_else(|| unread(&it.symbol.home), |(path, span)| Place::new(snapshot, path, *span)),
            )
        })
        .collect()
}
