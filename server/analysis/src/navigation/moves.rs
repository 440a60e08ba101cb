//! The written paths that a file or folder with a new name would leave behind.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::names::{Move, PathUse};
use kleene_project::manifests::PluginFolder;
use kleene_project::paths::{extension, file_name, folder_of, is_json};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::link::{decoded, encoded};
use kleene_syntax::words::is_name_part;
use kleene_syntax::{Span, Text, TextEdit, json};

use super::is_navigable;
use super::paths::paths_in;

/// Whether a file's paths follow what moves, though no family reads it: a script of a hook or a skill, or JSON that
/// names a file of its plugin.
pub(super) fn is_helper(snapshot: &Snapshot, file: &Path) -> bool {
    match extension(file) {
        "sh" | "bash" | "ps1" | "py" | "js" | "mjs" | "ts" => {
            file.iter().any(|folder| folder == "hooks" || folder == "scripts")
        }
        "json" => {
            !PluginFolder::around(snapshot, folder_of(file)).is_empty()
                && snapshot.text(file).is_some_and(|text| text.contains("CLAUDE_PLUGIN_ROOT"))
        }
        _ => false,
    }
}

pub(super) fn path_edits(snapshot: &Snapshot, file: &Path, moved: &Move) -> Vec<TextEdit> {
    let Some(text) = snapshot.text(file) else { return Vec::new() };
    let mut known = if is_navigable(snapshot, file) { paths_in(snapshot, file) } else { Vec::new() };
    // A path that leads nowhere may still pass through a folder that moves, which only its text can show.
    known.retain(|path| path.target.is_some() || !snapshot.is_folder(&moved.from));
    let is_known = |span: Span| {
        known[..known.partition_point(|it| it.span.start() <= span.start())]
            .last()
            .is_some_and(|it| it.span.contains(span))
    };
    let others = in_plain_text(snapshot, file, &text, moved).into_iter().filter(|edit| !is_known(edit.span));
    known.iter().filter_map(|path| in_path(file, &text, path, moved)).chain(others).collect()
}

/// The part to change is as far from the end of the written path as what moves is from the path's target.
fn in_path(file: &Path, text: &Text, path: &PathUse, moved: &Move) -> Option<TextEdit> {
    let depth = path.target.as_ref()?.strip_prefix(&moved.from).ok()?.iter().count();
    let (old, new) = (file_name(&moved.from), file_name(&moved.to));
    // A backslash starts an escape: in JSON before a `u`, and in Markdown before punctuation.
    let escaped: &[char] = if is_json(file) { &['u'] } else { &['_', '-', '(', ')', '[', ']', '*'] };
    let is_separator = |&(at, mark): &(usize, &str)| mark == "/" || !text[path.span][at + 1..].starts_with(escaped);
    let separators = text[path.span].match_indices(['/', '\\']).filter(is_separator);
    let ends = separators.map(|(at, _)| path.span.start() + at).chain([path.span.end()]);
    let (mut start, mut names) = (path.span.start(), Vec::new());
    for end in ends {
        let part = Span::new(start, end);
        match &text[part] {
            "" | "." => {}
            ".." => _ = names.pop(),
            _ => names.push(part),
        }
        start = end + 1;
    }
    let part = names.into_iter().nth_back(depth)?;
    let written = text[part].split(['#', '?', ':']).next()?;
    let plain = if is_json(file) { json::unescaped(written)? } else { written.replace('\\', "") };
    let replacement = if plain == old { new.to_owned() } else { (decoded(&plain) == old).then(|| encoded(new))? };
    Some(TextEdit::replace(Span::at(part.start(), written.len()), replacement))
}

/// Paths that nothing marks as such, as in a sentence, a fence or a script.
fn in_plain_text(snapshot: &Snapshot, file: &Path, text: &Text, moved: &Move) -> Vec<TextEdit> {
    let (old, new) = (file_name(&moved.from), file_name(&moved.to));
    let is_folder = snapshot.is_folder(&moved.from);
    let resolver = Resolver::new(snapshot, file, PathSort::Mention);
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
            // A path from somewhere else, such as a home folder, counts if its last two parts are these.
            let ends_alike = || {
                folders.rsplit('/').nth(1).is_some_and(|parent| moved.from.ends_with(Path::new(parent).join(old)))
                    && !folders.contains("..")
            };
            let found = resolver.resolve(&format!("{folders}{old}")).found();
            if found.map_or_else(ends_alike, |path| path == moved.from) {
                edits.push(TextEdit::replace(Span::at(at, spelled.len()), &replacement));
            }
        }
    }
    edits
}
