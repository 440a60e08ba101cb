//! The other skills of a root, by name and by trigger phrase.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Effort, Query, Snapshot};
use kleene_project::hosts::{Kind, Reader};
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::{SkillFacts, skill_files_under};
use kleene_project::root::root_of;
use kleene_project::settings::is_excluded;
use kleene_project::standing::Audience;
use rustc_hash::FxHashMap;

use crate::model::skill::Skill;

/// Past this many, the skills that share a name or phrase with one are not all looked at.
const MOST_RIVALS: usize = 50;
/// An index of more skills than this is built after an edit's other findings are out.
const MOST_IN_A_KEYSTROKE: usize = 64;

/// All that the index needs of a skill. It has no positions, so most edits leave it as it is.
#[derive(PartialEq)]
pub(crate) struct Claims {
    name: String,
    phrases: Vec<String>,
}

impl Query for Claims {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Claims {
        let facts = snapshot.get::<SkillFacts>(path);
        // A server keeps this for hours, and most skills are never opened.
        if !snapshot.is_one_run() {
            snapshot.release(path);
        }
        Claims {
            name: facts.name.clone(),
            phrases: facts
                .triggers
                .iter()
                .filter(|phrase| phrase.is_cued)
                .map(|phrase| phrase.text.to_lowercase())
                .collect(),
        }
    }
}

#[derive(Default)]
pub(crate) struct SkillIndex {
    by_name: FxHashMap<String, Vec<PathBuf>>,
    files: Arc<[PathBuf]>,
    /// Indices of `files`. A skill may have dozens of phrases.
    by_phrase: FxHashMap<String, Vec<usize>>,
}

impl Query for SkillIndex {
    fn compute(snapshot: &Snapshot, root: &Path) -> SkillIndex {
        let files = skill_files_under(snapshot, root);
        let mut index = SkillIndex { files: files.clone(), ..SkillIndex::default() };
        if snapshot.effort() == Effort::Quick && files.len() > MOST_IN_A_KEYSTROKE {
            snapshot.put_off();
            return index;
        }
        for (number, skill) in files.iter().enumerate().filter(|(_, file)| !is_excluded(snapshot, file)) {
            let Some(claims) = snapshot.get_rationed::<Claims>(skill) else { break };
            index.by_name.entry(claims.name.clone()).or_default().push(skill.clone());
            claims.phrases.iter().for_each(|phrase| index.by_phrase.entry(phrase.clone()).or_default().push(number));
        }
        index
    }
}

impl SkillIndex {
    pub(crate) fn named(&self, name: &str) -> &[PathBuf] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// In order.
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.by_name.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn claiming(&self, phrase: &str) -> impl Iterator<Item = &PathBuf> {
        self.by_phrase.get(&phrase.to_lowercase()).into_iter().flatten().map(|&skill| &self.files[skill])
    }
}

/// Another skill with the same name or phrase.
pub(crate) struct Rival {
    pub(crate) facts: Arc<SkillFacts>,
    /// The hosts that load both from one folder. In two folders, they are usually one skill made for two hosts.
    pub(crate) hosts: Vec<Reader>,
}

impl Skill<'_> {
    pub(crate) fn index(&self) -> Arc<SkillIndex> {
        self.snapshot.get(&root_of(self.snapshot, self.path))
    }

    /// The skills among `paths` other than this one, its copies for other hosts, and those of other roots.
    pub(crate) fn rivals<'p>(&self, paths: impl IntoIterator<Item = &'p PathBuf>) -> Vec<Rival> {
        let snapshot = self.snapshot;
        let description = |path: &Path| {
            snapshot.front_matter(path).and_then(|found| Some(found.yaml.root().get("description")?.text()?.to_owned()))
        };
        let is_copy = |path: &Path| {
            file_name(folder_of(path)) == self.folder_name() && description(path) == description(self.path)
        };
        let others = paths.into_iter().filter(|path| folder_of(path) != folder_of(self.path)).take(MOST_RIVALS);
        let mut others: Vec<&PathBuf> =
            others.filter(|path| root_of(snapshot, path) == root_of(snapshot, self.path) && !is_copy(path)).collect();
        others.dedup();
        let rival = |path: &PathBuf| {
            let audience = Audience::of(snapshot, path, Kind::Skill);
            let is_same_file = snapshot.real_path(path) == snapshot.real_path(self.path);
            let (own, mut hosts) = (self.audience(), self.audience().shared_with(&audience));
            // To name a host for a collection is to say that it goes there as a whole.
            if own.finders.is_empty() && folder_of(folder_of(path)) == folder_of(folder_of(self.path)) {
                hosts.extend(own.readers.iter().filter(|reader| own.named.contains(&reader.host)));
            }
            (!audience.is_kept() && !is_same_file).then(|| Rival { facts: snapshot.get(path), hosts })
        };
        others.into_iter().filter_map(rival).collect()
    }
}
