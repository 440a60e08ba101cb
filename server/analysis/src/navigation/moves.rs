//! The written paths that a file or folder with a new name would leave behind.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::mentions::is_name_part;
use kleene_lint::names::Move;
use kleene_project::paths::file_name;
use kleene_project::resolve::resolve_path;
use kleene_syntax::link::encoded;
use kleene_syntax::{Span, TextEdit};

pub(super) fn path_edits(snapshot: &Snapshot, file: &Path, moved: &Move) -> Vec<TextEdit> {
    let Some(text) = snapshot.text(file) else { return Vec::new() };
    let (old, new) = (file_name(&moved.from), file_name(&moved.to));
    let is_folder = snapshot.is_folder(&moved.from);
    let mut spellings = vec![(old.to_owned(), new.to_owned()), (encoded(old), encoded(new))];
    spellings.dedup();
    let mut edits = Vec::new();
    for (spelled, replacement) in spellings {
        for (at, _) in text.match_indices(&spelled) {
            let (before, after) = (text.before_on_line(at), &text.as_str()[at + spelled.len()..]);
            let is_longer = before.ends_with(|c| is_name_part(c) || c == '.')
                || after.strip_prefix('.').unwrap_or(after).starts_with(is_name_part);
            let folders = &before[before.trim_end_matches(|c| is_name_part(c) || "./${}".contains(c)).len()..];
            let is_path = !is_folder || !folders.is_empty() || after.starts_with('/');
            // An address is no path, and neither is a command such as `/name`.
            if is_longer || !is_path || folders.starts_with("//") || (folders == "/" && is_folder) {
                continue;
            }
            let written = format!("{folders}{old}");
            // A path from somewhere else, such as a home folder, counts if its last two parts are these.
            let is_it = resolve_path(snapshot, file, &written).map_or_else(
                || {
                    folders.rsplit('/').nth(1).is_some_and(|parent| moved.from.ends_with(Path::new(parent).join(old)))
                        && !folders.contains("..")
                },
                |path| path == moved.from,
            );
            edits.extend(is_it.then(|| TextEdit::replace(Span::at(at, spelled.len()), &replacement)));
        }
    }
    edits
}
