//! From a path as it is written to the file that it names, in exact letter case on every system.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use kleene_project::plugin::{MANIFEST_FOLDER, SKILL_FILE, plugin_root_of};
use kleene_project::root::root_of;
use kleene_syntax::wording::nearest;

use super::content::Content;
use super::place;

const SKILL_VARIABLES: [&str; 3] = ["{baseDir}/", "${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/"];
const PLUGIN_VARIABLES: [&str; 2] = ["${CLAUDE_PLUGIN_ROOT}/", "$CLAUDE_PLUGIN_ROOT/"];

pub(crate) enum Found {
    Exactly(PathBuf),
    /// With the path as it should be written.
    InOtherCase(String),
    Nothing,
}

/// A relative path, and the folders that it may start from.
pub(crate) struct Reference<'a> {
    /// A variable such as `{baseDir}/`, or nothing.
    pub(crate) prefix: &'a str,
    pub(crate) path: &'a str,
    pub(crate) bases: Vec<PathBuf>,
}

/// Whether a path stands for one that the reader is to fill in.
fn is_placeholder(path: &str) -> bool {
    let lower = path.to_lowercase();
    let is_stand_in =
        |word: &str| ["foo", "bar", "baz", "xxx", "yyyy", "nnn", "nnnn", "filename", "your"].contains(&word);
    path.contains(['<', '>', '{', '}', '[', ']', '*', '$', '|', '%', '…'])
        || path.contains("...")
        || lower.contains("path/to")
        || lower.split(|c: char| !c.is_alphanumeric()).any(is_stand_in)
}

impl Content<'_> {
    /// `None` for a path that is absolute, or starts from a folder that is not known.
    pub(crate) fn reference<'a>(&self, written: &'a str) -> Option<Reference<'a>> {
        let after = |variables: &[&str]| variables.iter().find_map(|variable| written.strip_prefix(variable));
        let (path, bases) = match (after(&SKILL_VARIABLES), after(&PLUGIN_VARIABLES)) {
            (Some(path), _) => (path, vec![self.folder.clone()]),
            (_, Some(path)) => (path, self.plugin_roots()?),
            _ => (written, self.bases()),
        };
        let prefix = &written[..written.len() - path.len()];
        (!path.starts_with(['/', '~']) && !is_placeholder(path)).then_some(Reference { prefix, path, bases })
    }

    /// Without a `plugin.json`, a marketplace may make the skill's own folder the plugin.
    fn plugin_roots(&self) -> Option<Vec<PathBuf>> {
        let root = plugin_root_of(self.snapshot, &self.folder.join(SKILL_FILE))?;
        let is_certain = self.snapshot.is_file(&root.join(MANIFEST_FOLDER).join("plugin.json"));
        Some([root].into_iter().chain((!is_certain).then(|| self.folder.clone())).collect())
    }

    /// Whether a path in a sample is one for the copy, and not one back into the skill.
    pub(crate) fn is_for_a_copy(&self, reference: &Reference<'_>) -> bool {
        let is_in_sample_skill = place::is_sample(self.snapshot, &self.folder.join(SKILL_FILE));
        let inside_skill = self.path.strip_prefix(&self.folder).unwrap_or(self.path);
        let is_sample = inside_skill.iter().any(|part| place::holds_samples(&part.to_string_lossy()));
        let leads_back = reference.path.contains("references/") && !self.is_about_skills();
        reference.prefix.is_empty() && (is_in_sample_skill || (!leads_back && is_sample))
    }

    pub(crate) fn find(&self, reference: &Reference<'_>) -> Found {
        let mut best = Found::Nothing;
        for base in &reference.bases {
            match self.find_from(base, reference.path) {
                Found::Exactly(file) => return Found::Exactly(file),
                Found::InOtherCase(path) => best = Found::InOtherCase(format!("{}{path}", reference.prefix)),
                Found::Nothing => {}
            }
        }
        best
    }

    pub(crate) fn find_from(&self, base: &Path, path: &str) -> Found {
        let (mut current, mut right) = (base.to_owned(), Vec::new());
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = current.pop(),
                _ => {
                    let entries = self.snapshot.list(&current);
                    let exact = entries
                        .binary_search_by(|entry| entry.name.as_os_str().cmp(OsStr::new(part)))
                        .ok()
                        .map(|index| &entries[index]);
                    let lower = part.to_lowercase();
                    let Some(entry) = exact
                        .or_else(|| entries.iter().find(|entry| entry.name.to_string_lossy().to_lowercase() == lower))
                    else {
                        return Found::Nothing;
                    };
                    current.push(&entry.name);
                    right.push(entry.name.to_string_lossy().into_owned());
                    continue;
                }
            }
            right.push(part.to_owned());
        }
        Some(right.join("/")).filter(|right| right != path).map_or(Found::Exactly(current), Found::InOtherCase)
    }

    /// A path that does exist and was probably meant: the file under a similar name, or some folders further up or down.
    pub(crate) fn suggest(&self, reference: &Reference<'_>) -> Option<String> {
        let (base, path) = (reference.bases.first()?, reference.path);
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let renamed = || {
            let entries = reference.bases.iter().find_map(|base| match self.find_from(base, folder) {
                Found::Exactly(folder) => Some(self.snapshot.list(&folder)),
                _ => None,
            })?;
            let near = nearest(name, entries.iter().filter_map(|entry| entry.name.to_str()))?;
            (strsim::osa_distance(&name.to_lowercase().replace('_', "-"), &near.to_lowercase().replace('_', "-")) <= 2)
                .then(|| format!("{folder}{near}"))
        };
        let bare = path.trim_start_matches("./").trim_start_matches("../");
        let root = root_of(self.snapshot, self.path);
        let above = base
            .ancestors()
            .take_while(|above| above.starts_with(&root))
            .enumerate()
            .map(|(depth, _)| format!("{}{bare}", "../".repeat(depth)));
        let mut moved = above.chain([path.replace('\\', "/"), format!("references/{bare}"), name.to_owned()]);
        let moved = moved.find(|candidate| {
            !candidate.is_empty()
                && matches!(self.find_from(base, candidate), Found::Exactly(file) if file != self.path)
        });
        moved.or_else(renamed).map(|path| format!("{}{path}", reference.prefix))
    }
}
