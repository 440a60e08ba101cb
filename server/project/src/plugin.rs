//! Facts about plugins and their skills, which several families share.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{FileKind, Query, Snapshot};
use kleene_syntax::quotations::{Quotes, quotations, straighten};
use kleene_syntax::wording::one_line;
use kleene_syntax::yaml::{Node, ScalarStyle};
use kleene_syntax::{Span, json};

use crate::manifests::ListedPlugin;
use crate::paths;
use crate::root::root_of;

pub const SKILL_FILE: &str = "SKILL.md";
pub const MANIFEST_FOLDER: &str = ".claude-plugin";

/// What other files need to know of a skill. Editing its body does not change it.
#[derive(Debug, PartialEq)]
pub struct SkillFacts {
    pub path: PathBuf,
    /// Its `name`, or else its folder's.
    pub name: String,
    pub name_span: Option<Span>,
    /// False if the file cannot be read far enough to tell its name.
    pub is_known: bool,
    pub phrases: Vec<Phrase>,
    /// The phrases that it claims: those in single quotes too, but none that it leaves to another skill.
    pub triggers: Vec<Phrase>,
}

/// Words that a description puts in quotes, as an example of what a user would say.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub text: String,
    pub span: Span,
}

impl SkillFacts {
    pub fn folder_name(&self) -> &str {
        paths::file_name(paths::folder_of(&self.path))
    }
}

impl Query for SkillFacts {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> SkillFacts {
        let front_matter = snapshot.front_matter(path);
        let field =
            |key: &str| front_matter.as_ref()?.yaml.root().get(key).filter(|value| value.filled_text().is_some());
        let name = field("name");
        let is_whole =
            front_matter.as_ref().map_or_else(|| snapshot.source(path).is_some(), |found| found.yaml.is_whole());
        SkillFacts {
            path: path.to_owned(),
            name: name
                .and_then(Node::text)
                .unwrap_or_else(|| paths::file_name(paths::folder_of(path)))
                .trim()
                .to_owned(),
            name_span: name.map(Node::span),
            is_known: name.is_some() || is_whole,
            phrases: field("description").map(|description| phrases(description, in_double_quotes)).unwrap_or_default(),
            triggers: field("description").map(|description| phrases(description, claimed)).unwrap_or_default(),
        }
    }
}

/// The quoted phrases of a description, without placeholders such as "[topic]".
fn phrases(description: Node<'_>, find: fn(&str) -> Vec<Span>) -> Vec<Phrase> {
    let text = description.text().unwrap_or_default();
    let is_broken = description.style() == Some(ScalarStyle::Recovered);
    // In a broken value that starts with a double quote, there is no telling which ones are the author's.
    if is_broken && text.starts_with('"') {
        return Vec::new();
    }
    // A single quote there is YAML's.
    let start = usize::from(is_broken && text.starts_with('\''));
    let found = find(&text[start..]).into_iter();
    let mut parts: Vec<Span> = found.map(|part| without_final_stop(text, part.shifted(start))).collect();
    let is_placeholder = |phrase: &str| phrase.contains(['[', '<', '{', '…']) || phrase.contains("...");
    parts.retain(|&part| !text[part].trim().is_empty() && !is_placeholder(&text[part]));
    let spans = description.spans_of(&parts);
    parts.iter().zip(spans).map(|(&part, span)| Phrase { text: one_line(&text[part]), span }).collect()
}

fn in_double_quotes(text: &str) -> Vec<Span> {
    quotations(text, &[Quotes::Double])
}

fn without_final_stop(text: &str, part: Span) -> Span {
    Span::at(part.start(), text[part].trim_end_matches([',', '.', ' ']).len())
}

/// What is in quotes, except after words such as "not for" in the same sentence.
fn claimed(text: &str) -> Vec<Span> {
    const DISCLAIMERS: &[&str] =
        &["not for", "not use", "n't use", "never use", "not trigger", "n't trigger", "not when"];
    let mut parts = quotations(text, &[Quotes::Double, Quotes::Single]);
    let (mut read_to, mut is_disclaimed) = (0, false);
    parts.retain(|part| {
        let between: String = text[read_to..part.start()].chars().map(straighten).collect();
        let between = between.to_lowercase().replace("e.g.", "");
        let new_sentence = between.rsplit_once(['.', ';']).map(|(_, sentence)| sentence);
        is_disclaimed = (is_disclaimed && new_sentence.is_none())
            || DISCLAIMERS.iter().any(|words| new_sentence.unwrap_or(&between).contains(words));
        // A full stop inside the closing mark ends the sentence too.
        read_to = without_final_stop(text, *part).end();
        !is_disclaimed
    });
    parts
}

/// The SKILL.md files of the plugin in a folder.
#[derive(PartialEq)]
struct SkillFiles {
    files: Vec<PathBuf>,
    /// False if the manifest, which may list more, does not parse.
    is_complete: bool,
}

impl Query for SkillFiles {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, plugin: &Path) -> SkillFiles {
        let manifest_path = plugin.join(MANIFEST_FOLDER).join("plugin.json");
        let manifest = snapshot.sound_json(&manifest_path);
        let listed = manifest
            .iter()
            .flat_map(|manifest| ListedPlugin::read(snapshot, &manifest_path, manifest.root(), plugin).skills);
        let mut files = skills_in(snapshot, &plugin.join("skills"));
        for path in listed {
            let skill = if path.ends_with(SKILL_FILE) {
                Some(path.clone()).filter(|file| snapshot.is_file(file))
            } else {
                skill_at(snapshot, &path)
            };
            files.extend(skill.map_or_else(|| skills_in(snapshot, &path), |skill| vec![skill]));
        }
        files.sort();
        files.dedup();
        SkillFiles { files, is_complete: manifest.is_some() || !snapshot.is_file(&manifest_path) }
    }
}

/// By the folder's listing, so that letter case counts on every system.
fn skill_at(snapshot: &Snapshot, folder: &Path) -> Option<PathBuf> {
    snapshot
        .list(folder)
        .iter()
        .any(|entry| entry.name == OsStr::new(SKILL_FILE) && entry.kind == FileKind::File)
        .then(|| folder.join(SKILL_FILE))
}

fn skills_in(snapshot: &Snapshot, folder: &Path) -> Vec<PathBuf> {
    let entries = snapshot.list(folder);
    entries
        .iter()
        .filter(|entry| entry.kind == FileKind::Folder)
        .filter_map(|entry| skill_at(snapshot, &folder.join(&entry.name)))
        .collect()
}

struct AllSkillFiles(Arc<[PathBuf]>);

impl Query for AllSkillFiles {
    fn compute(snapshot: &Snapshot, root: &Path) -> AllSkillFiles {
        let files = snapshot.walk(root).unwrap_or_default();
        AllSkillFiles(files.iter().filter(|file| paths::file_name(file) == SKILL_FILE).cloned().collect())
    }
}

pub struct Plugin {
    pub root: PathBuf,
    pub skills: Vec<Arc<SkillFacts>>,
    /// The file that keeps the list of skills or one of their names from being known.
    pub unreadable: Option<PathBuf>,
}

/// The nearest folder above a file, inside its root, with `.claude-plugin/` or `skills/`.
pub fn plugin_root_of(snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
    let root = root_of(snapshot, file);
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&root));
    folders
        .find(|folder| [MANIFEST_FOLDER, "skills"].iter().any(|marker| snapshot.is_folder(&folder.join(marker))))
        .map(Path::to_owned)
}

pub fn plugin_name(snapshot: &Snapshot, plugin_root: &Path) -> String {
    let manifest = snapshot.sound_json(&plugin_root.join(MANIFEST_FOLDER).join("plugin.json"));
    manifest
        .as_ref()
        .and_then(|it| json::string(it.root().get("name")?))
        .unwrap_or(paths::file_name(plugin_root))
        .to_owned()
}

pub fn skill_files_under(snapshot: &Snapshot, root: &Path) -> Arc<[PathBuf]> {
    snapshot.get::<AllSkillFiles>(root).0.clone()
}

pub fn skill_files_of(snapshot: &Snapshot, plugin_root: &Path) -> Vec<PathBuf> {
    snapshot.get::<SkillFiles>(plugin_root).files.clone()
}

pub fn plugin_of(snapshot: &Snapshot, file: &Path) -> Option<Plugin> {
    let root = plugin_root_of(snapshot, file)?;
    let listing = snapshot.get::<SkillFiles>(&root);
    let skills: Vec<Arc<SkillFacts>> = listing.files.iter().map(|file| snapshot.get(file)).collect();
    let broken_manifest = (!listing.is_complete).then(|| root.join(MANIFEST_FOLDER).join("plugin.json"));
    let unreadable = skills.iter().find(|skill| !skill.is_known).map(|skill| skill.path.clone()).or(broken_manifest);
    Some(Plugin { root, skills, unreadable })
}

#[cfg(test)]
mod tests {
    use kleene_db::{Database, Effort, MemoryDisk};

    use super::*;

    fn triggers(description: &str) -> Vec<String> {
        let (disk, path) = (Arc::new(MemoryDisk::default()), paths::normalize(Path::new("/a/SKILL.md")));
        disk.write(&path, format!("---\ndescription: {description}\n---\n").as_bytes());
        let facts = Database::new(disk, ()).snapshot(Effort::Full).get::<SkillFacts>(&path);
        facts.triggers.iter().map(|phrase| phrase.text.clone()).collect()
    }

    #[test]
    fn curly_marks_claim_and_disclaim_as_straight_ones_do() {
        let curly = "Use on “ship it,” or ‘go live’. Don’t use for “roll back.” Also on “tag it”.";
        assert_eq!(triggers(curly), ["ship it", "go live", "tag it"]);
        assert_eq!(triggers(&curly.chars().map(straighten).collect::<String>()), triggers(curly));
    }

    #[test]
    fn the_quotes_around_a_broken_value_make_no_phrase() {
        assert_eq!(triggers("'Use on \"ship it\" when it's time'"), ["ship it"]);
    }
}
