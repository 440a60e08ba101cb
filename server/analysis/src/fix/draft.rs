//! A copy of the files in memory, on which fixes are tried.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use kleene_db::{Database, Effort, Overlay, Snapshot, Source};
use kleene_lint::fix::{Change, FileWrite, Fix};
use kleene_project::root::root_of;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::{Span, Text, TextEdit, edit};
use rustc_hash::FxBuildHasher;

use super::aliases::Aliases;
use crate::navigation::dangling_link;

pub(super) struct Draft<'a> {
    database: Database,
    aliases: &'a Aliases,
    writes: BTreeMap<PathBuf, FileWrite>,
}

/// Fixes that can be applied together, because none touches what another does.
pub(super) struct Batch<'a> {
    aliases: &'a Aliases,
    /// By their place, and then by their order in their fix, which may insert several texts at one offset.
    edits: BTreeMap<&'a Path, BTreeMap<(Span, usize), &'a TextEdit>>,
    /// Changes to whole files, in order.
    others: Vec<&'a Change>,
    /// The files that those create or move.
    reserved: Vec<&'a Path>,
    /// The files that a fix has to itself.
    closed: Vec<&'a Path>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(aliases: &'a Aliases) -> Batch<'a> {
        let (edits, others, reserved, closed) = Default::default();
        Batch { aliases, edits, others, reserved, closed }
    }

    /// Takes a fix, unless it collides with one already taken.
    pub(super) fn add(&mut self, fix: &'a Fix) -> bool {
        let collides = |change: &Change| match change {
            Change::Edit { path, edits } => {
                let path = self.aliases.file_of(path);
                let before_end =
                    |edit: &TextEdit| self.edits.get(path)?.range(..(Span::empty(edit.span.end() + 1), 0)).next_back();
                self.reserved.contains(&path)
                    || self.closed.contains(&path)
                    || (fix.stands_alone && self.edits.contains_key(path))
                    || edits.iter().any(|edit| before_end(edit).is_some_and(|((taken, _), _)| taken.meets(edit.span)))
            }
            Change::Create { path, .. } | Change::Encode { path, .. } => self.reserved.contains(&&**path),
            Change::Rename { from, to } => self.reserved.contains(&&**from) || self.reserved.contains(&&**to),
        };
        if fix.changes.iter().any(collides) {
            return false;
        }
        for change in &fix.changes {
            match change {
                Change::Edit { path, edits } => {
                    let path = self.aliases.file_of(path);
                    self.closed.extend(fix.stands_alone.then_some(path));
                    self.edits
                        .entry(path)
                        .or_default()
                        .extend(edits.iter().enumerate().map(|(order, edit)| ((edit.span, order), edit)))
                }
                Change::Create { path, .. } => self.reserved.push(path),
                Change::Rename { from, to } => self.reserved.extend([&**from, &**to]),
                Change::Encode { .. } => {}
            }
            self.others.extend(Some(change).filter(|change| !matches!(change, Change::Edit { .. })));
        }
        true
    }

    pub(super) fn creates(&self, path: &Path) -> bool {
        self.reserved.contains(&path)
    }

    pub(super) fn touches(&self, path: &Path) -> bool {
        self.edits.contains_key(self.aliases.file_of(path))
            || self
                .others
                .iter()
                .any(|change| matches!(change, Change::Encode { path: encoded, .. } if encoded == path))
    }

    /// Maps offsets in the old text to where they may be in the new. One inside an edit may be anywhere in its text.
    pub(super) fn mover(&self, path: &Path) -> impl Fn(usize) -> Span + use<> {
        let mut growth = 0_isize;
        let moves: Vec<(Span, Span)> = (self.edits.get(self.aliases.file_of(path)).into_iter())
            .flat_map(BTreeMap::values)
            .map(|edit| {
                let new = Span::at(edit.span.start().saturating_add_signed(growth), edit.text.len());
                growth += edit.text.len() as isize - edit.span.len() as isize;
                (edit.span, new)
            })
            .collect();
        move |offset| match moves[..moves.partition_point(|(old, _)| old.start() <= offset)].last() {
            None => Span::empty(offset),
            Some((old, new)) if offset <= old.end() => *new,
            Some((old, new)) => Span::empty(offset - old.end() + new.end()),
        }
    }
}

/// What it takes to undo a batch.
pub(super) struct Undo(Vec<FileWrite>);

impl<'a> Draft<'a> {
    pub(super) fn new(snapshot: &Snapshot, aliases: &'a Aliases) -> Draft<'a> {
        Draft { database: snapshot.fork(), aliases, writes: BTreeMap::new() }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        self.database.snapshot(Effort::Full)
    }

    /// Whether a fix stays inside the root of the file that has the finding, and overwrites nothing.
    pub(super) fn allows(snapshot: &Snapshot, file: &Path, fix: &Fix) -> bool {
        let root = root_of(snapshot, file);
        let is_ours = |path: &Path| path.starts_with(&root) && snapshot.source(path).is_some();
        // By its folder's listing, so that a change of letter case alone is allowed on every system.
        let is_free = |path: &Path| {
            let listing = snapshot.list(path.parent().unwrap_or(path));
            path.starts_with(&root) && !listing.iter().any(|entry| Some(&*entry.name) == path.file_name())
        };
        fix.changes.iter().all(|change| match change {
            Change::Edit { path, .. } | Change::Encode { path, .. } => is_ours(path),
            Change::Create { path, .. } => is_free(path) && snapshot.kind(path).is_none(),
            Change::Rename { from, to } => is_ours(from) && is_free(to),
        })
    }

    /// Why a symbolic link keeps a fix from being written, though the others can be.
    pub(super) fn obstacle(snapshot: &Snapshot, file: &Path, fix: &Fix) -> Option<String> {
        let root = snapshot.real_path(&root_of(snapshot, file));
        let leads_out = |path: &Path| {
            let real = Some(snapshot.real_path(path)).filter(|real| !real.starts_with(&root))?;
            Some(format!("it is a link to {}, outside the workspace", real.display()))
        };
        fix.changes.iter().find_map(|change| match change {
            Change::Edit { path, .. } | Change::Encode { path, .. } | Change::Create { path, .. } => leads_out(path),
            Change::Rename { from, .. } => leads_out(from).or_else(|| dangling_link(snapshot, from)),
        })
    }

    pub(super) fn apply(&mut self, batch: &Batch<'_>) -> Undo {
        let mut undo = Undo(Vec::new());
        for (path, edits) in &batch.edits {
            let edited = self
                .source(path)
                .map(|source| Source { text: Text::new(edit::apply(&source.text, edits.values().copied())), ..source });
            undo.0.push(self.set(path, edited, None));
        }
        for change in &batch.others {
            match change {
                Change::Edit { .. } => {}
                Change::Create { path, text } => {
                    undo.0.push(self.set(path, Some(Source { text: Text::new(text), encoding: Encoding::Utf8 }), None));
                }
                Change::Rename { from, to } => {
                    undo.0.push(self.set(to, self.source(from), Some(from.clone())));
                    undo.0.push(self.set(from, None, None));
                }
                Change::Encode { path, encoding } => {
                    let path = self.aliases.file_of(path);
                    undo.0.push(self.set(
                        path,
                        self.source(path).map(|source| Source { encoding: *encoding, ..source }),
                        None,
                    ));
                }
            }
        }
        undo
    }

    pub(super) fn undo(&mut self, undo: Undo) {
        for previous in undo.0.into_iter().rev() {
            self.set(&previous.path, previous.after.clone(), None);
            self.writes.insert(previous.path.clone(), previous);
        }
    }

    fn source(&self, path: &Path) -> Option<Source> {
        self.snapshot().source(path)
    }

    /// Gives the file's record as it was.
    fn set(&mut self, path: &Path, after: Option<Source>, renamed_from: Option<PathBuf>) -> FileWrite {
        let before = self.source(path).filter(|_| renamed_from.is_none());
        let untouched =
            || FileWrite { path: path.to_owned(), before: before.clone(), after: before.clone(), renamed_from: None };
        let write = self.writes.entry(path.to_owned()).or_insert_with(untouched);
        let previous = write.clone();
        write.renamed_from = renamed_from.or(write.renamed_from.take());
        write.after = after.clone();
        for (link, source) in self.aliases.links_to(path).iter().filter_map(|link| Some((link, after.clone()?))) {
            self.database.set_overlay(link, Some(Overlay::File(source)));
        }
        self.database.set_overlay(path, Some(after.map_or(Overlay::Removed, Overlay::File)));
        previous
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = &FileWrite> {
        self.writes.values().filter(|write| write.before != write.after)
    }

    /// Equal for equal files.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        for write in self.writes() {
            (&write.path, write.after.as_ref().map(|source| (source.text.as_str(), source.encoding as u8)))
                .hash(&mut hasher);
        }
        hasher.finish()
    }
}
