//! Definitions, references, renames, symbols and links in the protocol's terms.

use std::path::Path;

use kleene_analysis as analysis;
use kleene_analysis::navigation::Definition;
use kleene_lint::Place;
use kleene_lint::fix::Change;
use kleene_lint::names::NameKind;
use kleene_project::root::name_of;
use kleene_syntax::Text;
use rustc_hash::FxHashSet;
use tower_lsp::lsp_types::*;

use super::documents::Document;
use super::view::View;
use super::{moves, uri, workspace_edit};

/// How deeply symbols nest in an outline. A heading has six levels.
const DEEPEST_OUTLINE: usize = 16;

pub(super) struct Cursor<'a> {
    pub(super) path: &'a Path,
    pub(super) text: Text,
    pub(super) offset: usize,
}

impl View {
    /// `None` in a file that has no names of ours, which is then not read.
    pub(super) fn cursor<'a>(&self, document: &'a Document, position: Position) -> Option<Cursor<'a>> {
        let path = document.paths.iter().find(|path| analysis::navigation::is_navigable(&self.snapshot, path))?;
        let text = self.snapshot.source(path)?.text;
        Some(Cursor { path, offset: self.offset(&text, position), text })
    }

    fn location(&self, place: &Place) -> Option<Location> {
        Some(Location::new(self.documents.uri_of(&place.path)?, self.range(&place.text, place.span)))
    }

    fn locations(&self, places: &[Place]) -> Option<Vec<Location>> {
        (!places.is_empty()).then(|| places.iter().filter_map(|place| self.location(place)).collect())
    }
}

pub(super) fn definition(view: &View, Cursor { path, text, offset }: Cursor<'_>) -> Option<GotoDefinitionResponse> {
    let (origins, places): (Vec<_>, Vec<_>) =
        analysis::navigation::definition(&view.snapshot, path, offset).into_iter().unzip();
    let locations = view.locations(&places)?;
    if !view.capabilities.takes_location_links {
        return Some(locations.into());
    }
    // Without the origin, an editor underlines only one word of a name with hyphens.
    let link = |Location { uri, range }| LocationLink {
        origin_selection_range: origins.first().map(|&origin| view.range(&text, origin)),
        target_uri: uri,
        target_range: range,
        target_selection_range: range,
    };
    Some(GotoDefinitionResponse::Link(locations.into_iter().map(link).collect()))
}

pub(super) fn implementation(view: &View, cursor: Cursor<'_>) -> Option<GotoDefinitionResponse> {
    view.locations(&analysis::navigation::implementation(&view.snapshot, cursor.path, cursor.offset)).map(Into::into)
}

pub(super) fn references(view: &View, cursor: Cursor<'_>, with_definition: bool) -> Option<Vec<Location>> {
    view.locations(&analysis::navigation::references(&view.snapshot, cursor.path, cursor.offset, with_definition))
}

pub(super) fn prepare_rename(view: &View, cursor: Cursor<'_>) -> Result<Option<PrepareRenameResponse>, String> {
    Ok(analysis::navigation::prepare_rename(&view.snapshot, cursor.path, cursor.offset)?.map(|(span, placeholder)| {
        PrepareRenameResponse::RangeWithPlaceholder { range: view.range(&cursor.text, span), placeholder }
    }))
}

/// With a warning, if a symbolic link is left behind.
pub(super) fn rename(
    view: &View,
    cursor: Cursor<'_>,
    new: &str,
) -> Result<(Option<WorkspaceEdit>, Option<ShowMessageParams>), String> {
    let mut changes = analysis::navigation::rename(&view.snapshot, cursor.path, cursor.offset, new)?;
    // A file that has two names, as AGENTS.md and CLAUDE.md often do, is edited under one: the open one if any.
    changes.sort_by_key(|change| match change {
        Change::Edit { path, .. } => (false, view.documents.at(path).is_none(), path.is_symlink()),
        _ => (true, false, false),
    });
    let mut seen = FxHashSet::default();
    changes
        .retain(|change| if let Change::Edit { path, .. } = change { seen.insert(uri::real_path(path)) } else { true });
    refuse_read_only(view, &changes)?;
    let refusal = match view.capabilities.renames_files {
        true => "The new name is taken by a file or folder.",
        false => "This rename must move a file or folder, which this editor does not offer to do.",
    };
    let moved = changes.iter().filter_map(|it| if let Change::Rename { from, .. } = it { Some(&**from) } else { None });
    Ok((
        workspace_edit::action(view, "", &changes).ok_or(refusal)?.edit,
        moves::dangling_link(view, moved).map(moves::warning),
    ))
}

/// An editor would change such a file's buffer and then fail to save it, which leaves half a rename on disk.
pub(super) fn refuse_read_only(view: &View, changes: &[Change]) -> Result<(), String> {
    for change in changes {
        if let Change::Edit { path, .. } = change
            && path.metadata().is_ok_and(|it| it.permissions().readonly())
        {
            let name = name_of(&view.snapshot, path);
            return Err(format!("{name} is read-only, and this rename must edit it. Make it writable first."));
        }
    }
    Ok(())
}

fn symbol_kind(kind: NameKind, knows_all: bool) -> SymbolKind {
    match kind {
        NameKind::Scenario | NameKind::State if !knows_all => SymbolKind::CONSTANT,
        NameKind::Flag => SymbolKind::BOOLEAN,
        NameKind::Rule | NameKind::Command => SymbolKind::FUNCTION,
        NameKind::Action | NameKind::Behavior => SymbolKind::METHOD,
        NameKind::Skill => SymbolKind::MODULE,
        NameKind::Feature | NameKind::Agent => SymbolKind::CLASS,
        NameKind::Scenario => SymbolKind::EVENT,
        NameKind::State => SymbolKind::ENUM_MEMBER,
        NameKind::Heading => SymbolKind::STRING,
        NameKind::File => SymbolKind::FILE,
    }
}

#[expect(deprecated, reason = "the protocol's types have no default for the field `deprecated`")]
fn information(view: &View, definition: Definition, knows_all_kinds: bool) -> Option<SymbolInformation> {
    Some(SymbolInformation {
        location: view.location(&definition.place)?,
        name: definition.name,
        kind: symbol_kind(definition.kind, knows_all_kinds),
        container_name: Some(definition.kind.name().to_owned()),
        tags: None,
        deprecated: None,
    })
}

pub(super) fn document_symbols(view: &View, document: &Document) -> Option<DocumentSymbolResponse> {
    let mut all = document
        .paths
        .iter()
        .map(|path| analysis::navigation::document_symbols(&view.snapshot, path))
        .find(|all| !all.is_empty())?;
    if !view.capabilities.nests_symbols {
        let flat = all.into_iter().filter_map(|it| information(view, it, view.capabilities.knows_all_outline_kinds));
        return Some(DocumentSymbolResponse::Flat(flat.collect()));
    }
    all.sort_by_key(|it| (it.extent.start(), usize::MAX - it.extent.len(), it.kind));
    Some(DocumentSymbolResponse::Nested(outline(view, &all, 0)))
}

#[expect(deprecated, reason = "the protocol's types have no default for the field `deprecated`")]
fn outline(view: &View, mut all: &[Definition], depth: usize) -> Vec<DocumentSymbol> {
    let mut symbols = Vec::new();
    while let [Definition { kind, name, place, extent }, rest @ ..] = all {
        let inside = rest.iter().take_while(|it| depth < DEEPEST_OUTLINE && extent.contains(it.extent)).count();
        symbols.push(DocumentSymbol {
            name: name.clone(),
            detail: (*kind != NameKind::Heading).then(|| kind.name().to_owned()),
            kind: symbol_kind(*kind, view.capabilities.knows_all_outline_kinds),
            range: view.range(&place.text, *extent),
            selection_range: view.range(&place.text, place.span),
            children: (inside > 0).then(|| outline(view, &rest[..inside], depth + 1)),
            tags: None,
            deprecated: None,
        });
        all = &rest[inside..];
    }
    symbols
}

pub(super) fn workspace_symbols(view: &View, query: &str) -> Vec<SymbolInformation> {
    analysis::navigation::workspace_symbols(&view.snapshot, &view.roots(), query)
        .into_iter()
        .filter_map(|it| information(view, it, view.capabilities.knows_all_symbol_kinds))
        .collect()
}

pub(super) fn document_links(view: &View, document: &Document) -> Option<Vec<DocumentLink>> {
    let text = view.text(document)?;
    let link = |(span, place): (_, Place)| {
        let Location { mut uri, range } = view.location(&place)?;
        uri.set_fragment((!place.span.is_empty()).then(|| format!("L{}", range.start.line + 1)).as_deref());
        Some(DocumentLink { range: view.range(&text, span), target: Some(uri), tooltip: None, data: None })
    };
    Some(
        analysis::navigation::document_links(&view.snapshot, &document.paths[0]).into_iter().filter_map(link).collect(),
    )
}
