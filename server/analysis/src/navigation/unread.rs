//! The files that a rename cannot read, and in which it could therefore miss a use.

use std::path::Path;

use kleene_db::{ReadError, Snapshot, SourceError};
use kleene_project::root::{name_of, root_of};
use kleene_project::settings::is_excluded;
use kleene_syntax::Text;

use super::is_navigable;

/// Names the first such file. `may_hold_paths` tells the files that are edited if something is moved.
pub(super) fn refuse(
    snapshot: &Snapshot,
    from: &Path,
    is_affected: impl Fn(&Path, &str) -> bool,
    may_hold_paths: impl Fn(&Path) -> bool,
) -> Result<(), String> {
    let walked = snapshot.walk(&root_of(snapshot, from)).unwrap_or_default();
    for file in walked.iter() {
        let has_names = is_navigable(snapshot, file);
        let Some(error) = (has_names || may_hold_paths(file)).then(|| snapshot.try_source(file).err()).flatten() else {
            continue;
        };
        // What is not text is an image or the like, unless it is of a kind that has names.
        let may_hold_it = match readable_part(snapshot, file, &error, has_names) {
            Some(text) => (has_names || !text.contains('\0')) && is_affected(file, &text),
            None => has_names,
        };
        if may_hold_it && !is_excluded(snapshot, file) {
            return Err(format!(
                "{} cannot be read, so a use in it could be missed: {error}. Mend it first, or exclude it in .kleene.yaml.",
                name_of(snapshot, file)
            ));
        }
    }
    Ok(())
}

/// `None` if nothing is known of what the file holds.
fn readable_part(snapshot: &Snapshot, file: &Path, error: &SourceError, has_names: bool) -> Option<Text> {
    match error {
        SourceError::Read(ReadError::Missing) => Some(Text::default()),
        SourceError::Read(ReadError::TooLarge) if has_names => Some(snapshot.source_of_any_size(file).ok()?.text),
        SourceError::Read(_) => None,
        SourceError::Encoding(fault) => Some(fault.lossy.clone()).filter(|text| !text.is_empty()),
    }
}

/// In a legacy encoding, each letter outside ASCII has been read as U+FFFD.
pub(super) fn holds_any(text: &str, names: &[String]) -> bool {
    names.iter().any(|name| text.contains(name) || text.contains(&name.replace(|c: char| !c.is_ascii(), "\u{fffd}")))
}
