//! Which Markdown files use a mapping.

use std::path::{Path, PathBuf};

use kleene_db::{FileKind, Snapshot};
use kleene_project::paths::{file_name, folder_of, is_markdown};
use kleene_project::plugin::plugin_root_of;
use kleene_project::root::root_of;
use kleene_syntax::pattern;
use kleene_syntax::words::{is_name_part, runs};

use crate::model::discovery::has_name_of_mapping;

/// They are looked for beside the mapping, beside its folder, and in the plugin's `commands`.
pub(super) fn commands_using(snapshot: &Snapshot, mapping: &Path) -> Vec<PathBuf> {
    let home = folder_of(mapping);
    let plugin = plugin_root_of(snapshot, mapping);
    let top = plugin.clone().unwrap_or_else(|| root_of(snapshot, mapping));
    let mut folders = vec![home.to_owned()];
    folders.extend(home.parent().filter(|parent| parent.starts_with(&top)).map(Path::to_owned));
    folders.extend(plugin.map(|plugin| plugin.join("commands")).filter(|commands| !folders.contains(commands)));
    let mut found = Vec::new();
    for folder in &folders {
        let files = files_in(snapshot, folder);
        let is_wanted =
            |file: &&PathBuf| is_markdown(file) && !pattern!("^(change|history|todo)").is_match(file_name(file));
        let pages: Vec<&PathBuf> = files.iter().filter(is_wanted).collect();
        let is_only_command = pages.len() == 1 && folder == home && home != top;
        found.extend(pages.into_iter().filter(|page| uses(snapshot, page, mapping, is_only_command)).cloned());
    }
    found
}

fn files_in(snapshot: &Snapshot, folder: &Path) -> Vec<PathBuf> {
    let entries = snapshot.list(folder);
    entries.iter().filter(|entry| entry.kind == FileKind::File).map(|entry| folder.join(&entry.name)).collect()
}

fn uses(snapshot: &Snapshot, page: &Path, mapping: &Path, is_only_command: bool) -> bool {
    let Some(text) = snapshot.text(page) else { return false };
    let is_mapping = |path: &&Path| has_name_of_mapping(path) || path.file_name() == mapping.file_name();
    let written = runs(&text, |c| is_name_part(c) || matches!(c, '/' | '.'))
        .map(|run| run.trim_start_matches("CLAUDE_PLUGIN_ROOT").trim_matches(['.', '/']));
    let named: Vec<&Path> = written.filter(|run| run.contains('.')).map(Path::new).filter(is_mapping).collect();
    // A path says which mapping is meant. A bare name means the nearest.
    let with_folder: Vec<&&Path> = named.iter().filter(|path| path.components().count() > 1).collect();
    if !with_folder.is_empty() {
        return with_folder.iter().any(|path| mapping.ends_with(path));
    }
    let (home, own_folder) = (folder_of(mapping), page.with_extension(""));
    let has_mapping =
        |folder: &&Path| *folder == home || files_in(snapshot, folder).iter().any(|it| has_name_of_mapping(it));
    if [&own_folder, folder_of(page)].into_iter().find(has_mapping).is_some_and(|nearest| nearest != home) {
        return false;
    }
    if !named.is_empty() {
        return named.iter().any(|name| mapping.ends_with(name));
    }
    own_folder == home || is_only_command || pattern!("intent[_ -](rules|flags|mapping)").is_match(&text)
}
