//! The ids of states, and the way from a state to its branch.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::names::{NameKind, Occurrence, PathUse, Renaming, Role, Symbol};
use kleene_project::paths::file_name;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::Span;
use kleene_syntax::wording::code;

use crate::model::id::Id;
use crate::model::manifest;
use crate::model::membership::map_of;
use crate::model::prose::references::References;
use crate::model::sheet::Label;

pub(crate) fn occurrences(snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
    let Some((map, text)) = map_of(snapshot, path).and_then(|map| Some((map, snapshot.text(path)?))) else {
        return Vec::new();
    };
    let whole = Span::new(0, text.len());
    let own = map.at(path).map(|index| &map.states[index]);
    let code = own.and_then(|state| map.branch_of(state)).map(|(source, branch)| (source.path.clone(), branch.span));
    let mut found = Vec::new();
    for (id, span) in Id::all_in(&text, whole) {
        let is_title = own.is_some_and(|own| own.id == id && own.document.title_id == Some((id, span)));
        let Some(state) = own.filter(|own| own.id == id).or(map.find(id).map(|index| &map.states[index])) else {
            continue;
        };
        let role = if is_title { Role::Definition(whole) } else { Role::Reference };
        let occurrence = Symbol::new(NameKind::State, &state.path, &id.to_string()).at(span, role);
        found.push(Occurrence { target: code.clone().filter(|_| is_title), ..occurrence });
    }
    if let Some((document, (source, _))) = own.map(|own| &own.document).zip(code.as_ref()) {
        let spans = [document.citation.span(&document.sheet), document.citation.quote.as_ref().map(|quote| quote.span)];
        let symbol = Symbol::new(NameKind::File, source, file_name(source));
        found.extend(
            spans
                .into_iter()
                .flatten()
                .map(|span| Occurrence { target: code.clone(), ..symbol.clone().at(span, Role::Reference) }),
        );
    }
    found
}

/// The files of the manifest, or a document's code and sources.
pub(crate) fn paths(snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
    let Some(map) = map_of(snapshot, path) else { return Vec::new() };
    if path.ends_with(manifest::FILE) {
        let code = Resolver::new(snapshot, path, PathSort::MappedCode);
        let files = map.manifest.iter().flat_map(|manifest| manifest.list("files"));
        let file = |name: &str| Some(code.found_or_expected(name)).filter(|file| snapshot.is_file(file));
        return files.map(|(name, node)| PathUse::in_scalar(node, file(name))).collect();
    }
    let Some(state) = map.at(path).map(|index| &map.states[index]) else { return Vec::new() };
    let sheet = &state.document.sheet;
    let code = state.source.map(|source| map.sources[source].path.clone()).filter(|file| snapshot.is_file(file));
    let citation = state.document.citation.span(sheet).map(|span| PathUse { span, target: code });
    let sources = Resolver::new(snapshot, path, PathSort::StateSource);
    let cited = sheet.value(Label::Source).into_iter().flat_map(|value| References::read(sheet, value).files);
    let cited = cited.filter(|file| !file.is_link).filter_map(|file| {
        let target = sources.resolve(&file.name).found();
        (file.is_surely_a_path || target.is_some()).then_some(PathUse { span: file.span, target })
    });
    cited.chain(citation).collect()
}

pub(crate) fn vet_rename(snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
    let (Symbol { kind: NameKind::State, home, .. }, new) = (renaming.symbol, renaming.new) else { return Ok(()) };
    let id = Id::leading(new).map(|(id, _)| id).filter(|id| id.to_string() == new);
    let id = id.ok_or_else(|| format!("{} is not a valid id. Write it like `S-012`.", code(new)))?;
    if let Some(other) = map_of(snapshot, home).and_then(|map| Some(map.states[map.find(id)?].path.clone())) {
        return Err(renaming.taken_by(file_name(&other)));
    }
    let name = file_name(home);
    renaming.moves(home, &format!("{id}{}", &name[Id::leading(name).map_or(0, |(_, len)| len)..]));
    Ok(())
}
