//! Tests that change the test workspaces at random. `KLEENE_FUZZ_SEEDS=start..end` makes their runs longer.

mod damage;
mod fuzz;
mod incremental;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use kleene_project::paths;

/// Each file's path in its workspace, and its text.
type Files = Vec<(String, String)>;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(seeds) = std::env::var("KLEENE_FUZZ_SEEDS") else { return usual };
    let (start, end) = seeds.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

fn workspaces() -> Vec<Files> {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-workspaces");
    let read = |root: PathBuf| {
        files_under(&root).iter().map(|it| (paths::relative(it, &root), fs::read_to_string(it).unwrap())).collect()
    };
    entries(&all).into_iter().filter(|it| it.is_dir()).map(read).collect()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}
