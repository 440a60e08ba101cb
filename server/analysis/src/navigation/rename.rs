//! Renaming: the name wherever it stands, the file or folder that bears it, and the paths and anchors that follow from those.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kleene_syntax::yaml::quoted_if_needed;
use kleene_syntax::{Span, Text, TextEdit, edit, markdown};

use super::words::is_name_part;
use super::{Kind, Occurrence, Role, Symbol, moves};
use crate::db::Snapshot;
use crate::family::FAMILIES;
use crate::fix::Change;
use crate::link::{anchors_of, slug};
use crate::parse::{is_markdown, is_yaml};
use crate::paths::{file_name, folder_of};
use crate::wording::code;

pub(crate) struct Move {
    pub(crate) from: PathBuf,
    pub(crate) to: PathBuf,
}

/// What every family is asked about. It may refuse, or add the file or folder that must move.
pub(crate) struct Renaming<'a> {
    pub(crate) symbol: &'a Symbol,
    pub(crate) new: &'a str,
    /// The files that may name the symbol.
    pub(crate) files: &'a [PathBuf],
    moved: Option<Move>,
}

impl Renaming<'_> {
    pub(crate) fn moves(&mut self, from: &Path, name: &str) {
        self.moved = Some(Move { from: from.to_owned(), to: from.with_file_name(name) });
    }

    pub(crate) fn changes_permission(&self, pattern: &str, file: &str) -> String {
        let kind = self.symbol.kind.name();
        format!(
            "The rule {} in {file} fits only one of the two names, so the rename would change who may call this {kind}.",
            code(pattern)
        )
    }

    pub(crate) fn taken_by(&self, what: &str) -> String {
        format!("{} is taken by {what}.", code(self.new))
    }
}

type Edits = BTreeMap<PathBuf, Vec<TextEdit>>;

impl Snapshot {
    /// The span to show, and the name as it is.
    pub fn prepare_rename(&self, path: &Path, offset: usize) -> Result<Option<(Span, String)>, String> {
        let Some(Occurrence { symbol, span, .. }) = self.renamed_at(path, offset)? else { return Ok(None) };
        let title = (symbol.kind == Kind::Heading).then(|| self.definitions_of(&symbol).pop()).flatten();
        Ok(Some((span, title.map_or(symbol.name, |it| self.place(&symbol.home, it.span).text[it.span].to_owned()))))
    }

    fn renamed_at(&self, path: &Path, offset: usize) -> Result<Option<Occurrence>, String> {
        let mut found = self.occurrences_at(path, offset);
        let Some(occurrence) = found.pop() else { return Ok(None) };
        let Symbol { kind, home, name } = &occurrence.symbol;
        let is_free_file = || is_markdown(home) && !FAMILIES.iter().any(|family| family.defines_names(self, home));
        match kind {
            _ if !found.is_empty() => {
                Err(format!("{} names several things here. Rename one where it is defined.", code(name)))
            }
            _ if !home.starts_with(self.root_of(path)) => {
                Err(format!("{} is defined outside this workspace.", code(name)))
            }
            Kind::File if !is_free_file() => {
                Err(format!("{} may be found by its name, so it is not renamed through a link.", code(name)))
            }
            Kind::Heading if self.definitions_of(&occurrence.symbol).is_empty() => {
                Err(format!("There is no heading {}.", code(name)))
            }
            Kind::Heading if self.is_title_of_state(&occurrence.symbol) => {
                Err("This title holds the state's id. Rename the id, or edit the words.".into())
            }
            _ => Ok(Some(occurrence)),
        }
    }

    fn is_title_of_state(&self, heading: &Symbol) -> bool {
        let all = self.occurrences(&heading.home);
        let mut ids = all.0.iter().filter(|it| it.symbol.kind == Kind::State && it.defines());
        ids.any(|id| self.definitions_of(heading).iter().any(|title| title.span.contains(id.span)))
    }

    /// The edits come first, and are to the files where they are now.
    pub fn rename(&self, path: &Path, offset: usize, new: &str) -> Result<Vec<Change>, String> {
        let symbol = &self.renamed_at(path, offset)?.ok_or("There is nothing to rename here.")?.symbol;
        let (new, mut files) = (new.trim(), self.files_naming(path, symbol));
        if new == symbol.name && symbol.kind != Kind::Heading {
            return Ok(Vec::new());
        }
        let mut renaming = Renaming { symbol, new, files: &files, moved: None };
        FAMILIES.iter().try_for_each(|family| family.vet_rename(self, &mut renaming))?;
        self.vet(&mut renaming)?;
        let moved = renaming.moved;

        let mut edits = Edits::new();
        if let Some(moved) = &moved {
            let is_script = |file: &Path| {
                file.extension()
                    .is_some_and(|it| ["sh", "bash", "ps1", "py", "js", "mjs", "ts"].iter().any(|ending| it == *ending))
                    && file.iter().any(|folder| folder == "hooks" || folder == "scripts")
            };
            let may_hold_paths = |file: &&PathBuf| file.starts_with(&moved.from) || is_script(file);
            files
                .extend(self.walk(&self.root_of(path)).iter().flat_map(|it| it.iter()).filter(may_hold_paths).cloned());
            files.iter().for_each(|file| _ = edits.insert(file.clone(), moves::path_edits(self, file, moved)));
        }
        for file in files.iter().filter(|file| self.is_navigable(file)) {
            let all = self.occurrences(file);
            let own = all.0.chunk_by(|a, b| a.span == b.span).filter_map(|same| {
                let own = same.iter().find(|it| it.symbol == *symbol)?;
                let is_spelled = match symbol.kind {
                    Kind::File => false,
                    Kind::Heading => own.defines(),
                    _ => own.role != Role::Anchor && (own.role != Role::Mention || same.len() == 1),
                };
                is_spelled.then(|| TextEdit::replace(own.span, new))
            });
            edits.entry(file.clone()).or_default().extend(own);
        }
        edits.values_mut().for_each(without_overlaps);
        self.follow_anchors(&mut edits);

        let edited =
            edits.into_iter().filter(|(_, edits)| !edits.is_empty()).map(|(path, edits)| Change::Edit { path, edits });
        Ok(edited.chain(moved.map(|Move { from, to }| Change::Rename { from, to })).collect())
    }

    /// What holds for every family.
    fn vet(&self, renaming: &mut Renaming<'_>) -> Result<(), String> {
        let (symbol, new) = (renaming.symbol, renaming.new);
        let is_word = new.starts_with(char::is_alphanumeric)
            && new.chars().all(|c| is_name_part(c) || c == '.' || (c == ' ' && symbol.name.contains(' ')))
            && !new.ends_with('.');
        let keeps_its_type = quoted_if_needed(new) == new || quoted_if_needed(&symbol.name) != symbol.name;
        match symbol.kind {
            Kind::Heading if slug(new).is_empty() || new.contains(['\n', '\r']) => {
                return Err("A heading needs some words, on one line.".into());
            }
            Kind::Heading => {}
            _ if !is_word => {
                return Err(format!(
                    "{} is not a valid name. Use letters, digits, `_`, `-` and inner dots.",
                    code(new)
                ));
            }
            _ if !keeps_its_type => {
                return Err(format!("{} is not a valid name, because YAML would not read it as text.", code(new)));
            }
            Kind::File if !is_markdown(Path::new(new)) => return Err(format!("{} must end in `.md`.", code(new))),
            Kind::File => renaming.moves(&symbol.home, new),
            _ => {}
        }
        let name = if symbol.kind == Kind::Heading { slug(new) } else { new.to_owned() };
        let is_rival = |it: &&Occurrence| {
            it.defines() && it.symbol.kind == symbol.kind && it.symbol.name == name && !it.symbol.is(symbol)
        };
        if self.occurrences(&symbol.home).0.iter().any(|it| is_rival(&it)) {
            return Err(renaming.taken_by(&format!("another {}", symbol.kind.name())));
        }
        if let Some(Move { to, .. }) = &renaming.moved
            && self.list(folder_of(to)).iter().any(|entry| entry.name.eq_ignore_ascii_case(file_name(to)))
        {
            return Err(renaming.taken_by(&self.name_of(to)));
        }
        match renaming.files.iter().find(|file| is_yaml(file) && self.sound_yaml(file).is_none()) {
            Some(file) => {
                Err(format!("{} does not parse, so a use in it could be missed. Mend it first.", self.name_of(file)))
            }
            None => Ok(()),
        }
    }

    /// A heading that an edit changes has another anchor, which the links to it must have too.
    fn follow_anchors(&self, edits: &mut Edits) {
        let mut changed: Vec<(Symbol, String)> = Vec::new();
        for (path, own) in edits.iter().filter(|(path, own)| is_markdown(path) && !own.is_empty()) {
            let (Some(text), Some(old)) = (self.text(path), self.markdown(path)) else { continue };
            let new = Text::new(edit::apply(&text, own));
            let start = kleene_syntax::front_matter::FrontMatter::find(&new).map_or(0, |found| found.body_start);
            let pairs = anchors_of(&old).into_iter().zip(anchors_of(&markdown::Document::parse(&new, start)));
            changed.extend(
                pairs.filter(|(old, new)| old != new).map(|(old, new)| (Symbol::new(Kind::Heading, path, &old), new)),
            );
        }
        for (symbol, anchor) in changed {
            for file in self.files_naming(&symbol.home, &symbol) {
                let all = self.occurrences(&file);
                let links = all.0.iter().filter(|it| it.symbol == symbol && !it.defines());
                let own = edits.entry(file).or_default();
                own.splice(..0, links.map(|it| TextEdit::replace(it.span, &anchor)));
                without_overlaps(own);
            }
        }
    }
}

/// Of edits that overlap, the widest stays.
fn without_overlaps(edits: &mut Vec<TextEdit>) {
    edits.sort_by_key(|edit| (edit.span.start(), usize::MAX - edit.span.len()));
    edits.dedup_by(|later, earlier| later.span.start() < earlier.span.end());
}
