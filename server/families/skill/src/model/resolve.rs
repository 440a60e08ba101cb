//! Which paths of a skill are judged, and what a broken one probably meant.

use std::path::{Path, PathBuf};

use kleene_project::ignored::is_not_versioned;
use kleene_project::paths::{file_name, folder_of, normalize, relative};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::resolve::{PathSort, Resolver, Start, WrittenPath, follow};
use kleene_project::root::root_of;
use kleene_project::skills::is_named_as_documentation;
use kleene_project::standing::holds_samples;
use kleene_syntax::pattern;
use kleene_syntax::wording::nearest;
use kleene_syntax::words::words;

use super::content::{Content, markdown_files};
use super::place;

/// `None` for a path that is absolute or a placeholder.
pub(crate) fn judged(written: &str) -> Option<WrittenPath<'_>> {
    let path = WrittenPath::read(written);
    let has_known_start = matches!(path.start, Start::Relative | Start::SkillFolder | Start::PluginRoot);
    (has_known_start && !path.rest.starts_with(['/', '~']) && !is_placeholder(path.rest)).then_some(path)
}

/// Whether a path stands for one that the reader is to fill in.
fn is_placeholder(path: &str) -> bool {
    let lower = path.to_lowercase();
    let is_stand_in = |word: &str| {
        ["foo", "baz", "filename", "your"].contains(&word) || pattern!(r"^.?(x{3,}|y{4}|n{3,})$").is_match(word)
    };
    path.contains(['<', '>', '{', '}', '[', ']', '*', '$', '|', '%', '…'])
        || path.contains("...")
        || lower.contains("path/to")
        || words(&lower).any(is_stand_in)
        // As a part of a name, it is the English word.
        || lower.split(['/', '.']).any(|name| name == "bar")
        || pattern!(r"(?-i:\b[A-Z]+[-_](ID|NAME))\b").is_match(path)
}

impl<'a> Content<'a> {
    pub(crate) fn resolver(&self, sort: PathSort<'a>) -> Resolver<'a> {
        Resolver::new(self.snapshot, self.path, sort)
    }

    /// Whether a path in a sample is one for the copy, and not one back into the skill.
    pub(crate) fn is_for_a_copy(&self, path: WrittenPath<'_>) -> bool {
        let is_in_sample_skill = place::is_sample(self.snapshot, &self.folder.join(SKILL_FILE));
        let inside_skill = self.path.strip_prefix(&self.folder).unwrap_or(self.path);
        let is_sample = inside_skill.iter().any(|part| holds_samples(&part.to_string_lossy()));
        let leads_back = path.rest.contains("references/") && !self.is_about_skills();
        path.start == Start::Relative && (is_in_sample_skill || (!leads_back && is_sample))
    }

    /// Whether it leads to what does not come with the skill wherever that goes, and so may be there for others.
    pub(crate) fn is_not_shipped(&self, written: &str) -> bool {
        let target = self.resolver(PathSort::Link).expected(written);
        let from_root = normalize(&root_of(self.snapshot, self.path).join(written));
        let may_start_at_root = !written.starts_with('.') && self.snapshot.is_folder(folder_of(&from_root));
        is_not_versioned(self.snapshot, self.path, &target)
            || (may_start_at_root && is_not_versioned(self.snapshot, self.path, &from_root))
            || (!target.starts_with(&self.folder) && self.is_installed())
    }

    /// The file of another skill that this file names.
    pub(crate) fn in_named_skill(&self, path: WrittenPath<'_>) -> Option<PathBuf> {
        let skills = (path.start == Start::Relative).then(|| self.named_skills())?;
        skills.iter().filter_map(|skill| follow(self.snapshot, skill, path.rest).found()).min()
    }

    /// A path that does exist and was probably meant.
    pub(crate) fn suggest(&self, path: WrittenPath<'_>) -> Option<String> {
        let resolver = self.resolver(PathSort::Link);
        let bases = resolver.bases(path.start);
        let meant = self.moved(bases.first()?, path.rest).or_else(|| self.renamed(&bases, path.rest))?;
        Some(format!("{}{meant}", path.prefix))
    }

    /// The same name, some folders further up or down.
    fn moved(&self, base: &Path, path: &str) -> Option<String> {
        let bare = path.trim_start_matches("./").trim_start_matches("../");
        let name = path.rsplit('/').next()?;
        let root = root_of(self.snapshot, self.path);
        let depth = base.ancestors().take_while(|above| above.starts_with(&root)).count();
        let above = (0..depth).map(|steps| format!("{}{bare}", "../".repeat(steps)));
        // Every folder may have a `SKILL.md` or a `README.md`, so such a name does not tell which one was meant.
        let by_name = (!is_named_as_documentation(name)).then(|| [name.to_owned(), self.namesake(base, name)]);
        let nearby = above.chain([path.replace('\\', "/"), format!("{path}.md"), format!("references/{bare}")]);
        nearby.chain(by_name.into_iter().flatten()).find(|candidate| {
            !candidate.is_empty() && follow(self.snapshot, base, candidate).found().is_some_and(|it| it != self.path)
        })
    }

    /// The way to the skill's one page of that name. Empty if it has none, or several.
    fn namesake(&self, base: &Path, name: &str) -> String {
        let pages = markdown_files(self.snapshot, &self.folder);
        let namesakes: Vec<&PathBuf> = pages.iter().filter(|page| file_name(page) == name).collect();
        if let [only] = namesakes[..] { relative(only, base) } else { String::new() }
    }

    /// A similar name in the same folder.
    fn renamed(&self, bases: &[PathBuf], path: &str) -> Option<String> {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let entries = self.snapshot.list(&bases.iter().find_map(|base| follow(self.snapshot, base, folder).found())?);
        self.comparisons_left.set(self.comparisons_left.get().checked_sub(entries.len())?);
        let near = nearest(name, entries.iter().filter_map(|entry| entry.name.to_str()))?;
        let plain = |name: &str| name.to_lowercase().replace('_', "-");
        (strsim::osa_distance(&plain(name), &plain(near)) <= 2).then(|| format!("{folder}{near}"))
    }
}
