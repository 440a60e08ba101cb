//! The paths that nothing marks as such: in a sentence, a fence, a hook's command, an import or a script.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::names::PathUse;
use kleene_project::paths::extension;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::words::is_name_part;
use kleene_syntax::{Span, Text, pattern};

/// Those that lead somewhere, in order of position.
pub(super) fn paths(snapshot: &Snapshot, file: &Path, text: &Text) -> Vec<PathUse> {
    let resolver = Resolver::new(snapshot, file, PathSort::Mention);
    let is_module = matches!(extension(file), "js" | "mjs" | "ts");
    let path = |word: Span| {
        let before = text.before_on_line(word.start());
        // The script's own language server updates these, and two edits of one place would clash.
        if is_module && pattern!(r#"\b(from|import|require)\W{1,3}$"#).is_match(before) {
            return None;
        }
        // The end of a pattern, such as `plugins/*/skills/`, does not start at the root.
        if text[word].starts_with('/') && before.ends_with(['*', '>', ')', ']', '}']) {
            return None;
        }
        let written = text[word].trim_end_matches('.');
        beginnings(written).find_map(|part| {
            let target = resolver.resolve(part).found()?;
            // Without a slash, the name of a folder is just a word, and `/name` is a command.
            let is_path = snapshot.is_file(&target) || part.trim_start_matches('/').contains('/');
            is_path.then(|| PathUse { span: Span::at(word.start(), part.len()), target: Some(target) })
        })
    };
    words(text).filter(|&word| looks_like_path(&text[word])).filter_map(path).collect()
}

/// The runs of characters that a path is made of, each with the variable that it starts with.
fn words(text: &Text) -> impl Iterator<Item = Span> {
    let is_part = |c: char| is_name_part(c) || "./~$".contains(c);
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = end + text.as_str()[end..].find(|c| is_part(c) || c == '{')?;
        let rest = &text.as_str()[start..];
        let variable = pattern!(r"^\$?\{\w+\}/").find(rest).map_or(0, |found| found.len());
        start += usize::from(variable == 0 && rest.starts_with('{'));
        end = text.len() - text.as_str()[start + variable..].trim_start_matches(is_part).len();
        Some(Span::new(start, end))
    })
}

/// An address has two slashes.
fn looks_like_path(word: &str) -> bool {
    const LONGEST: usize = 300;
    let has_mark = word.trim_end_matches('.').contains(['/', '.']);
    has_mark && word.len() < LONGEST && !word.starts_with("//") && word.contains(char::is_alphanumeric)
}

/// The path, and for a file that may be yet to come, the folders that lead to it, from the deepest.
fn beginnings(path: &str) -> impl Iterator<Item = &str> {
    let names_file = path.rsplit('/').next().is_some_and(|name| name.contains('.'));
    let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
    [path].into_iter().chain(folders.filter(move |folder| names_file && folder.contains(char::is_alphanumeric)))
}
