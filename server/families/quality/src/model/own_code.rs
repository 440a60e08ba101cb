//! Packs that study the code of their own project, which has no docs to cite.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::files_by_name::FilesByName;
use kleene_project::paths::{extension, file_name};
use kleene_project::root::root_of;
use kleene_syntax::Span;
use rustc_hash::FxHashSet;

use super::outline::Outline;
use super::shapes::paths_in;

/// One file may be named in passing.
const LEAST_FILES: usize = 2;

/// The first statement that names a file of the project's code, if the pack names several.
pub(crate) fn first_cited(snapshot: &Snapshot, pack: &Path, outline: &Outline) -> Option<Span> {
    let files = snapshot.get::<FilesByName>(&root_of(snapshot, pack));
    let cited: Vec<(Span, &PathBuf)> = (outline.statements.iter())
        .flat_map(|statement| {
            paths_in(&statement.text).map(move |path| (statement.span, &statement.text[path.range()]))
        })
        .filter_map(|(place, written)| Some((place, file_at(&files, Path::new(written))?)))
        .filter(|(_, file)| extension(file) != "md")
        .collect();
    let distinct: FxHashSet<&PathBuf> = cited.iter().map(|(_, file)| *file).collect();
    cited.first().map(|(place, _)| *place).filter(|_| distinct.len() >= LEAST_FILES)
}

/// A path may be absolute on its author's machine, so only the name and its folder have to match.
fn file_at<'a>(files: &'a FilesByName, written: &Path) -> Option<&'a PathBuf> {
    let (folder, name) = (written.parent()?.file_name()?, file_name(written));
    files.named(name).find(|file| file.ends_with(Path::new(folder).join(name)))
}
