//! The edits that keep written paths right when the user moves or renames files and folders.
//!
//! A path changes if what it names moves, or if the file that holds it moves away from where the path starts.

mod spelling;
mod unmarked;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::fix::Change;
use kleene_lint::names::{Move, PathUse};
use kleene_project::paths::{file_name, folder_of, is_json, is_markdown, relative};
use kleene_project::root::root_of;
use kleene_project::skills::skill_folder_of;
use kleene_syntax::link::decoded;
use kleene_syntax::{Span, Text, TextEdit};
use spelling::{Route, Spelling};

use super::linked::under_every_name;
use super::moves::is_helper;
use super::paths::paths_in;
use super::{is_navigable, unread};

/// The edits are to the files where they are now. They are looked for under `roots` and in the roots of what moves.
pub fn follow_moves(snapshot: &Snapshot, roots: &[PathBuf], moves: &[Move]) -> Vec<Change> {
    let moves: &Vec<Move> = &moves.iter().flat_map(|moved| under_every_name(snapshot, moved)).collect();
    let edit = |path: PathBuf| {
        snapshot.check_cancelled();
        let edits = Referrer::read(snapshot, &path, moves)?.edits();
        (!edits.is_empty()).then_some(Change::Edit { path, edits })
    };
    files_with_paths(snapshot, roots, moves).into_iter().filter_map(edit).collect()
}

/// Names a file that may hold a path to or from what moves, but cannot be read. A move goes ahead all the same.
pub fn missed_by_moves(snapshot: &Snapshot, moves: &[Move]) -> Option<String> {
    let names: Vec<String> = moves.iter().map(|moved| file_name(&moved.from).to_owned()).collect();
    // A file that moves may hold a path to anything.
    let is_affected = |file: &Path, text: &str| {
        unread::holds_any(text, &names)
            || (moves.iter().any(|moved| file.starts_with(&moved.from)) && text.contains("]("))
    };
    unread::refuse(snapshot, &moves.first()?.from, is_affected, |file| is_helper(snapshot, file)).err()
}

/// A file that has several names comes once, under the name where it really lies.
fn files_with_paths(snapshot: &Snapshot, roots: &[PathBuf], moves: &[Move]) -> BTreeSet<PathBuf> {
    let own_roots = moves.iter().map(|moved| root_of(snapshot, &moved.from));
    let roots: BTreeSet<PathBuf> = roots.iter().cloned().chain(own_roots).collect();
    let walks: Vec<_> = roots.iter().filter_map(|root| snapshot.walk(root)).collect();
    let files = walks.iter().flat_map(|walk| walk.iter()).chain(moves.iter().map(|moved| &moved.from));
    files
        .filter(|file| snapshot.is_file(file) && (is_navigable(snapshot, file) || is_helper(snapshot, file)))
        .map(|file| snapshot.real_path_in(&root_of(snapshot, file), file))
        .collect()
}

/// A file whose paths may have to change.
struct Referrer<'a> {
    snapshot: &'a Snapshot,
    moves: &'a [Move],
    path: &'a Path,
    text: Text,
    /// Where the destinations of its links are written, in order.
    links: Vec<Span>,
}

impl<'a> Referrer<'a> {
    /// `None` for a file that stays and names nothing that moves, which is then not parsed.
    fn read(snapshot: &'a Snapshot, path: &'a Path, moves: &'a [Move]) -> Option<Referrer<'a>> {
        let text = snapshot.text(path)?;
        let plain = decoded(&text).replace('\\', "");
        let is_concerned = |moved: &Move| path.starts_with(&moved.from) || plain.contains(file_name(&moved.from));
        let may_hide_name = is_json(path) && text.contains("\\u");
        if !may_hide_name && !moves.iter().any(is_concerned) {
            return None;
        }
        let markdown = is_markdown(path).then(|| snapshot.markdown(path)).flatten();
        let mut links: Vec<Span> = markdown.iter().flat_map(|it| &it.links).map(|link| link.span).collect();
        links.sort();
        Some(Referrer { snapshot, moves, path, text, links })
    }

    fn edits(&self) -> Vec<TextEdit> {
        let Referrer { snapshot, path, text, .. } = self;
        let marked = if is_navigable(snapshot, path) { paths_in(snapshot, path) } else { Vec::new() };
        let spans: Vec<Span> = marked.iter().map(|it| it.span).collect();
        let mut others = unmarked::paths(snapshot, path, text);
        others.retain(|it| !is_within(&spans, it.span) && !is_within(&self.links, it.span));
        others.retain(|it| self.names_what_moves(it) || self.is_link(it.span) || self.is_import(it.span));
        let mut edits: Vec<TextEdit> = marked.iter().chain(&others).filter_map(|it| self.edit(it)).collect();
        edits.sort_by_key(|edit| edit.span);
        edits.dedup_by(|later, earlier| later.span.start() < earlier.span.end());
        edits
    }

    /// For a word that may only happen to fit a file. Far from that file, a bare `README.md` may mean any.
    fn names_what_moves(&self, word: &PathUse) -> bool {
        word.target.as_deref().is_some_and(|target| {
            self.after(target) != target
                && (self.text[word.span].contains('/') || folder_of(target) == folder_of(self.path))
        })
    }

    fn edit(&self, written: &PathUse) -> Option<TextEdit> {
        let target = written.target.as_deref()?;
        let new_target = self.after(target);
        let is_link = self.is_link(written.span);
        let spelling = Spelling::read(self.path, &self.text, written.span, is_link);
        let new = match spelling.route_to(target) {
            Some(route) => self.rerouted(&route, target, is_link || self.is_import(written.span))?,
            None if new_target == target => return None,
            // It was found by its end alone, as a path from another machine is.
            None if folder_of(&new_target) == folder_of(target) => spelling.with_name(file_name(&new_target)),
            None => relative(&new_target, &self.after(&root_of(self.snapshot, self.path))),
        };
        Some(spelling.replace(self.snapshot, &new))
    }

    /// How a path is written after the moves, or `None` if it may stay.
    fn rerouted(&self, route: &Route, target: &Path, is_from_file: bool) -> Option<String> {
        let (base, new_target) = (self.after(&route.base), self.after(target));
        let (folder, new_path) = (folder_of(self.path), self.after(self.path));
        let root = root_of(self.snapshot, self.path);
        let is_landmark = route.base == root || skill_folder_of(self.snapshot, self.path).as_ref() == Some(&route.base);
        let follows_file = route.base == folder && route.prefix.is_empty() && (is_from_file || !is_landmark);
        let is_above = self.path.starts_with(&route.base);
        let leaves_base = is_above && !new_path.starts_with(&base) && !is_json(self.path);
        if follows_file || leaves_base {
            return route.respelled("", &relative(&new_target, folder_of(&new_path)));
        }
        if is_above || (is_json(self.path) && route.has_leading_dot()) {
            return route.respelled(&route.prefix, &relative(&new_target, &base));
        }
        // What is left starts somewhere else: in another skill, in a `pluginRoot`, or wherever its name is found.
        match new_target.starts_with(&base) && (route.has_folder() || folder_of(&new_target) == base) {
            true => route.respelled(&route.prefix, &relative(&new_target, &base)),
            false if is_json(self.path) => {
                Some(format!("./{}", relative(&new_target, folder_of(folder_of(&new_path)))))
            }
            false => Some(relative(&new_target, &self.after(&root))),
        }
    }

    /// Whether it is the destination of a link, in Markdown or in a tag of HTML there.
    fn is_link(&self, span: Span) -> bool {
        let before = self.text.before_on_line(span.start()).trim_end_matches(['"', '\'']);
        is_within(&self.links, span)
            || (is_markdown(self.path) && (before.ends_with("src=") || before.ends_with("href=")))
    }

    /// Whether a host takes the file in, as it does for `@notes.md` and `{file:notes.md}`.
    fn is_import(&self, span: Span) -> bool {
        let before = self.text.before_on_line(span.start());
        // The imports of a command start at its project, wherever the command lies.
        (before.ends_with('@') && !self.path.iter().any(|folder| folder == "commands")) || before.ends_with("{file:")
    }

    /// Where a file or folder is after the moves.
    fn after(&self, path: &Path) -> PathBuf {
        let moves = self.moves.iter().filter_map(|moved| Some((&moved.to, path.strip_prefix(&moved.from).ok()?)));
        let innermost = moves.min_by_key(|(_, rest)| rest.as_os_str().len());
        innermost.map_or_else(|| path.to_owned(), |(to, rest)| to.iter().chain(rest).collect())
    }
}

/// Whether `span` starts in one of `spans`, which are in order.
fn is_within(spans: &[Span], span: Span) -> bool {
    spans[..spans.partition_point(|it| it.start() <= span.start())].last().is_some_and(|it| span.start() < it.end())
}
