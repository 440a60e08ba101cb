//! Skills that an agent is sent to by their paths, and that no host needs to find.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::pattern;
use rustc_hash::FxHashMap;

use super::Finder;
use crate::hosts::Kind;
use crate::paths::{folder_of, is_markdown, relative};

/// The project's instructions, or an agent or a command beside the skill's collection, if it has the skill's path.
pub(super) fn sender_to(snapshot: &Snapshot, root: &Path, skill: &Path, finders: &[Finder]) -> Option<PathBuf> {
    let home = folder_of(&finders.first()?.folder);
    let sends_there = |file: &PathBuf| snapshot.text(file).is_some_and(|text| text.contains(&relative(skill, root)));
    let instructions = ["CLAUDE.md", "AGENTS.md"].map(|name| root.join(name)).into_iter().find(sends_there);
    instructions.or_else(|| snapshot.get::<Senders>(home).0.get(&relative(skill, home)).cloned())
}

/// For each path into `skills/` in the agents and commands of a folder, the first file that has it.
#[derive(PartialEq)]
struct Senders(FxHashMap<String, PathBuf>);

impl Query for Senders {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, home: &Path) -> Senders {
        let mut senders = FxHashMap::default();
        for kind in [Kind::Agent, Kind::Command] {
            let files = snapshot.walk(&home.join(kind.plural())).unwrap_or_default();
            for file in files.iter().filter(|file| is_markdown(file)) {
                for path in pattern!(r"skills/[a-z0-9_./-]+\.md").find_iter(&snapshot.text(file).unwrap_or_default()) {
                    senders.entry(path.as_str().to_owned()).or_insert_with(|| file.clone());
                }
            }
        }
        Senders(senders)
    }
}
