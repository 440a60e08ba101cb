//! A broken link that stands on many pages of a skill. That is one fault, and not a thousand.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::resolve::follow;
use kleene_syntax::pattern;
use rustc_hash::FxHashMap;

use super::content::{Content, markdown_files};

const MANY_PAGES: usize = 10;
const MOST_REPORTED: usize = 3;

pub(crate) fn is_reported_elsewhere(content: &Content<'_>, destination: &str) -> bool {
    let is_among_many = || markdown_files(content.snapshot, &content.folder).len() > MANY_PAGES;
    let is_later = |first: &Vec<PathBuf>| first.iter().all(|page| page != content.path);
    file_name(content.path) != SKILL_FILE
        && is_among_many()
        && content.snapshot.get::<Repeats>(&content.folder).0.get(destination).is_some_and(is_later)
}

/// Each such link as it is written, with the first pages that have it.
#[derive(PartialEq)]
struct Repeats(FxHashMap<String, Vec<PathBuf>>);

impl Query for Repeats {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, skill: &Path) -> Repeats {
        let mut pages: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
        for page in markdown_files(snapshot, skill).iter() {
            let text = snapshot.text(page).unwrap_or_default();
            for link in pattern!(r"\]\(([^#:()\s]+)[#)\s]").captures_iter(&text) {
                if follow(snapshot, folder_of(page), &link[1]).is_broken() {
                    pages.entry(link[1].to_owned()).or_default().push(page.clone());
                }
            }
        }
        pages.retain(|_, pages| {
            pages.dedup();
            let is_many = pages.len() > MANY_PAGES;
            pages.truncate(MOST_REPORTED);
            is_many
        });
        Repeats(pages)
    }
}
