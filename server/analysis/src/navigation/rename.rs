//! Renaming: the name wherever it stands, the file or folder that bears it, and the paths and anchors that follow from those.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::Place;
use kleene_lint::fix::Change;
use kleene_lint::names::{Move, NameKind, Occurrence, Renaming, Role, Symbol};
use kleene_project::paths::{file_name, folder_of, is_markdown, is_yaml};
use kleene_project::root::{name_of, root_of};
use kleene_syntax::link::{anchors_of, slug};
use kleene_syntax::wording::code;
use kleene_syntax::words::is_name_part;
use kleene_syntax::yaml::quoted_if_needed;
use kleene_syntax::{Span, Text, TextEdit, edit, markdown};

use super::linked::under_every_name;
use super::{
    defines_names, definitions_of, files_naming, is_navigable, moves, occurrences, occurrences_at, spellings_of, unread,
};
use crate::families::FAMILIES;

type Edits = BTreeMap<PathBuf, Vec<TextEdit>>;

/// The span to show, and the name as it is.
pub fn prepare_rename(snapshot: &Snapshot, path: &Path, offset: usize) -> Result<Option<(Span, String)>, String> {
    let Some(Occurrence { symbol, span, .. }) = renamed_at(snapshot, path, offset)? else { return Ok(None) };
    let title = (symbol.kind == NameKind::Heading).then(|| definitions_of(snapshot, &symbol).pop()).flatten();
    Ok(Some((
        span,
        title.map_or(symbol.name, |it| Place::new(snapshot, &symbol.home, it.span).text[it.span].to_owned()),
    )))
}

fn renamed_at(snapshot: &Snapshot, path: &Path, offset: usize) -> Result<Option<Occurrence>, String> {
    let mut found = occurrences_at(snapshot, path, offset);
    let Some(occurrence) = found.pop() else { return Ok(None) };
    let Symbol { kind, home, name } = &occurrence.symbol;
    let is_free_file = || is_markdown(home) && !defines_names(snapshot, home);
    match kind {
        _ if !found.is_empty() => {
            Err(format!("{} names several things here. Rename one where it is defined.", code(name)))
        }
        _ if !home.starts_with(root_of(snapshot, path)) => {
            Err(format!("{} is defined outside this workspace.", code(name)))
        }
        NameKind::File if !is_free_file() => {
            Err(format!("{} may be found by its name, so it is not renamed through a link.", code(name)))
        }
        NameKind::Heading if definitions_of(snapshot, &occurrence.symbol).is_empty() => {
            Err(format!("There is no heading {}.", code(name)))
        }
        NameKind::Heading if is_title_of_state(snapshot, &occurrence.symbol) => {
            Err("This title holds the state's id. Rename the id, or edit the words.".into())
        }
        _ => Ok(Some(occurrence)),
    }
}

fn is_title_of_state(snapshot: &Snapshot, heading: &Symbol) -> bool {
    let all = occurrences(snapshot, &heading.home);
    let mut ids = all.0.iter().filter(|it| it.symbol.kind == NameKind::State && it.defines());
    ids.any(|id| definitions_of(snapshot, heading).iter().any(|title| title.span.contains(id.span)))
}

/// The edits come first, and are to the files where they are now.
pub fn rename(snapshot: &Snapshot, path: &Path, offset: usize, new: &str) -> Result<Vec<Change>, String> {
    let symbol = &renamed_at(snapshot, path, offset)?.ok_or("There is nothing to rename here.")?.symbol;
    let (new, mut files) = (new.trim(), files_naming(snapshot, path, symbol));
    if new == symbol.name && symbol.kind != NameKind::Heading {
        return Ok(Vec::new());
    }
    let mut renaming = Renaming { symbol, new, files: &files, moved: None };
    FAMILIES.iter().try_for_each(|family| family.vet_rename(snapshot, &mut renaming))?;
    vet(snapshot, &mut renaming)?;
    let moved = renaming.moved;

    let may_hold_paths =
        |file: &Path| moved.as_ref().is_some_and(|it| file.starts_with(&it.from) || moves::is_helper(snapshot, file));
    if let Some(spellings) = spellings_of(snapshot, symbol) {
        unread::refuse(snapshot, path, |_, text| unread::holds_any(text, &spellings), may_hold_paths)?;
    }

    let mut edits = Edits::new();
    if let Some(moved) = &moved {
        let walked = snapshot.walk(&root_of(snapshot, path)).unwrap_or_default();
        files.extend(walked.iter().filter(|file| may_hold_paths(file)).cloned());
        let names = under_every_name(snapshot, moved);
        for file in &files {
            edits.insert(file.clone(), names.iter().flat_map(|it| moves::path_edits(snapshot, file, it)).collect());
        }
    }
    for file in files.iter().filter(|file| is_navigable(snapshot, file)) {
        let all = occurrences(snapshot, file);
        let own = all.0.chunk_by(|a, b| a.span == b.span).filter_map(|same| {
            let own = same.iter().find(|it| it.symbol == *symbol)?;
            let is_spelled = match symbol.kind {
                NameKind::File => false,
                NameKind::Heading => own.defines(),
                _ => own.role != Role::Anchor && (own.role != Role::Mention || same.len() == 1),
            };
            is_spelled.then(|| TextEdit::replace(own.span, new))
        });
        edits.entry(file.clone()).or_default().extend(own);
    }
    edits.values_mut().for_each(without_overlaps);
    follow_anchors(snapshot, &mut edits);

    let edited =
        edits.into_iter().filter(|(_, edits)| !edits.is_empty()).map(|(path, edits)| Change::Edit { path, edits });
    Ok(edited.chain(moved.map(|Move { from, to }| Change::Rename { from, to })).collect())
}

/// What holds for every family.
fn vet(snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
    let (symbol, new) = (renaming.symbol, renaming.new);
    let is_word = new.starts_with(char::is_alphanumeric)
        && new.chars().all(|c| is_name_part(c) || c == '.' || (c == ' ' && symbol.name.contains(' ')))
        && !new.ends_with('.');
    let keeps_its_type = quoted_if_needed(new) == new || quoted_if_needed(&symbol.name) != symbol.name;
    match symbol.kind {
        NameKind::Heading if slug(new).is_empty() || new.contains(['\n', '\r']) => {
            return Err("A heading needs some words, on one line.".into());
        }
        NameKind::Heading => {}
        _ if !is_word => {
            return Err(format!("{} is not a valid name. Use letters, digits, `_`, `-` and inner dots.", code(new)));
        }
        _ if !keeps_its_type => {
            return Err(format!("{} is not a valid name, because YAML would not read it as text.", code(new)));
        }
        NameKind::File if !is_markdown(Path::new(new)) => return Err(format!("{} must end in `.md`.", code(new))),
        NameKind::File => renaming.moves(&symbol.home, new),
        _ => {}
    }
    let name = if symbol.kind == NameKind::Heading { slug(new) } else { new.to_owned() };
    let is_rival = |it: &&Occurrence| {
        it.defines() && it.symbol.kind == symbol.kind && it.symbol.name == name && !it.symbol.is(symbol)
    };
    if occurrences(snapshot, &symbol.home).0.iter().any(|it| is_rival(&it)) {
        return Err(renaming.taken_by(&format!("another {}", symbol.kind.name())));
    }
    if let Some(Move { to, .. }) = &renaming.moved
        && snapshot.list(folder_of(to)).iter().any(|entry| entry.name.eq_ignore_ascii_case(file_name(to)))
    {
        return Err(renaming.taken_by(&name_of(snapshot, to)));
    }
    match renaming.files.iter().find(|file| is_yaml(file) && snapshot.sound_yaml(file).is_none()) {
        Some(file) => {
            Err(format!("{} does not parse, so a use in it could be missed. Mend it first.", name_of(snapshot, file)))
        }
        None => Ok(()),
    }
}

/// A heading that an edit changes has another anchor, which the links to it must have too.
fn follow_anchors(snapshot: &Snapshot, edits: &mut Edits) {
    let mut changed: Vec<(Symbol, String)> = Vec::new();
    for (path, own) in edits.iter().filter(|(path, own)| is_markdown(path) && !own.is_empty()) {
        let (Some(text), Some(old)) = (snapshot.text(path), snapshot.markdown(path)) else { continue };
        let new = Text::new(edit::apply(&text, own));
        let start = kleene_syntax::front_matter::FrontMatter::find(&new).map_or(0, |found| found.body_start);
        let pairs = anchors_of(&old).into_iter().zip(anchors_of(&markdown::Document::parse(&new, start)));
        changed.extend(
            pairs.filter(|(old, new)| old != new).map(|(old, new)| (Symbol::new(NameKind::Heading, path, &old), new)),
        );
    }
    for (symbol, anchor) in changed {
        for file in files_naming(snapshot, &symbol.home, &symbol) {
            let all = occurrences(snapshot, &file);
            let links = all.0.iter().filter(|it| it.symbol == symbol && !it.defines());
            let own = edits.entry(file).or_default();
            own.splice(..0, links.map(|it| TextEdit::replace(it.span, &anchor)));
            without_overlaps(own);
        }
    }
}

/// Of edits that overlap, the widest stays.
fn without_overlaps(edits: &mut Vec<TextEdit>) {
    edits.sort_by_key(|edit| (edit.span.start(), usize::MAX - edit.span.len()));
    edits.dedup_by(|later, earlier| later.span.start() < earlier.span.end());
}
