//! The Markdown of a skill: its SKILL.md and the files beside it. Each file is a unit of its own.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{FileKind, Query, Snapshot};
use kleene_project::ignored::is_git_ignored;
use kleene_project::paths::{file_name, folder_of, is_markdown, is_skipped, relative};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::root::root_of;
use kleene_project::settings::is_excluded;
use kleene_project::skills::skill_folder_of;
use kleene_project::standing::kept_folder;
use kleene_syntax::words::{is_name_part, runs};
use kleene_syntax::{Text, markdown};
use rustc_hash::FxHashSet;

use super::peers::SkillIndex;

use crate::model::origin;

/// The most files of one skill that the editor is told about when its SKILL.md is open.
const MOST_MEMBERS: usize = 200;
const MOST_COMPARISONS: usize = 50_000;

/// What the checks of one Markdown file look at.
pub(crate) struct Content<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) path: &'a Path,
    pub(crate) text: Text,
    /// The skill's folder.
    pub(crate) folder: PathBuf,
    /// How many more names may be compared in search of the files that its broken paths meant.
    pub(super) comparisons_left: Cell<usize>,
    markdown: OnceCell<Arc<markdown::Document>>,
    named_skills: OnceCell<Vec<PathBuf>>,
}

#[derive(PartialEq)]
struct MarkdownFiles(Arc<[PathBuf]>);

impl Query for MarkdownFiles {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, skill: &Path) -> MarkdownFiles {
        let (mut files, mut folders) = (Vec::new(), vec![skill.to_owned()]);
        for _ in 0..MOST_MEMBERS {
            let Some(folder) = folders.pop() else { break };
            // To list a folder is to watch it, and a build may be writing there.
            if folder != skill
                && is_git_ignored(snapshot, &root_of(snapshot, &skill.join(SKILL_FILE)), &folder.join(SKILL_FILE))
            {
                continue;
            }
            for entry in snapshot.list(&folder).iter().filter(|entry| !is_skipped(&entry.name)) {
                match entry.kind {
                    FileKind::Folder if !entry.is_link && !entry.name.as_encoded_bytes().starts_with(b".") => {
                        folders.push(folder.join(&entry.name))
                    }
                    FileKind::File if is_markdown(Path::new(&entry.name)) => files.push(folder.join(&entry.name)),
                    _ => {}
                }
            }
        }
        files.retain(|file| !is_excluded(snapshot, file));
        files.truncate(MOST_MEMBERS);
        MarkdownFiles(files.into())
    }
}

pub(crate) fn markdown_files(snapshot: &Snapshot, skill: &Path) -> Arc<[PathBuf]> {
    snapshot.get::<MarkdownFiles>(skill).0.clone()
}

impl<'a> Content<'a> {
    pub(crate) fn read(snapshot: &'a Snapshot, path: &'a Path) -> Option<Content<'a>> {
        let folder = skill_folder_of(snapshot, path)?;
        let text = snapshot.text(path)?;
        Some(Content {
            snapshot,
            path,
            text,
            folder,
            comparisons_left: Cell::new(MOST_COMPARISONS),
            markdown: OnceCell::new(),
            named_skills: OnceCell::new(),
        })
    }

    /// Parses the file, which most never need. A check that calls this says with `when` whether it has to.
    pub(crate) fn markdown(&self) -> &markdown::Document {
        self.markdown.get_or_init(|| self.snapshot.markdown(self.path).unwrap_or_default())
    }

    /// Whether it is the SKILL.md, a file that this names, or one that the settings make a skill by itself.
    pub(crate) fn is_led_to(&self) -> bool {
        let skill = self.folder.join(SKILL_FILE);
        self.path == skill || self.snapshot.text(&skill).is_none_or(|text| text.contains(file_name(self.path)))
    }

    /// Whether an agent is sent to it, and its paths were written here, for this skill. A copy gives its web address.
    pub(crate) fn is_own_page(&self) -> bool {
        let is_copy = || {
            self.snapshot.front_matter(self.path).is_some_and(|fields| {
                fields.yaml.root().entries().any(|it| it.value.text().is_some_and(|text| text.starts_with("https://")))
            })
        };
        file_name(self.path) == SKILL_FILE || (self.is_led_to() && !is_copy() && !self.is_installed())
    }

    pub(crate) fn is_installed(&self) -> bool {
        origin::is_installed(self.snapshot, &self.folder)
    }

    /// Whether it lies in a folder of the skill that the SKILL.md never speaks of, such as one of test data.
    pub(crate) fn is_out_of_reach(&self) -> bool {
        let way = relative(self.path, &self.folder);
        let Some((folder, _)) = way.split_once('/').filter(|(folder, _)| !folder.starts_with("reference")) else {
            return false;
        };
        let is_named =
            self.snapshot.text(&self.folder.join(SKILL_FILE)).is_none_or(|it| it.contains(&format!("{folder}/")));
        !is_named || kept_folder(self.snapshot, folder_of(self.path)).is_some()
    }

    /// The folders of the other skills whose names occur in this file.
    pub(crate) fn named_skills(&self) -> &[PathBuf] {
        self.named_skills.get_or_init(|| {
            let words: FxHashSet<&str> = runs(self.text.as_str(), is_name_part).collect();
            let parent = folder_of(&self.folder);
            let siblings = self.snapshot.list(parent);
            let siblings = siblings
                .iter()
                .map(|entry| parent.join(&entry.name))
                .filter(|folder| words.contains(file_name(folder)));
            // Further away, a name of one word could be any word.
            let index = self.snapshot.get::<SkillIndex>(&root_of(self.snapshot, self.path));
            let others = words.iter().filter(|word| word.contains('-')).flat_map(|word| index.named(word));
            siblings.chain(others.map(|skill| folder_of(skill).to_owned())).collect()
        })
    }
}
