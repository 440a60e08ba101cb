//! Files that are a part of something else, and so are not meant to load where they lie.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::pattern;
use kleene_syntax::yaml::Document;

use super::copies::{better_namesakes, is_translated, original_of, original_of_plugin, twin_at_root, twin_in_place};
use super::finders::Finder;
use super::senders::{instructions_naming, sender_to_skill};
use super::signs::{is_a_package, shows_a_host};
use crate::hosts::folders::is_home;
use crate::hosts::{Host, Kind};
use crate::manifests::{PluginFolder, marketplace_manifest};
use crate::paths::{file_name, folder_of, folders_up_to, relative};
use crate::plugin::{SKILL_FILE, SkillFacts, skill_files_under};
use crate::root::root_of_folder;
use crate::skills::{enclosing_skill, is_skills_folder};

#[derive(Clone, Debug, PartialEq)]
pub enum Keeping {
    /// It lies in this folder, which by its name or its place holds test data, a template or what is no longer used.
    SetAside(PathBuf),
    /// It lies in an older copy of the plugin in this folder.
    CopyOfPlugin(PathBuf),
    /// The skill in this folder reaches it by its path.
    PartOfSkill(PathBuf),
    /// This file of instructions sends the agent to it by its path, or this hook reads it.
    NamedBy(PathBuf),
    /// It is for the repository's own program, which reads it in this file.
    ReadBy(PathBuf),
    /// It repeats this file, or is another version of it.
    Copy(PathBuf),
    Translation,
    /// Only its name is that of a skill, as with an index or a fragment.
    Page,
    /// No skill of its collection has front matter, and nothing shows them to be for a host.
    Prompt,
    /// Its `name` or `description` is a blank to fill in.
    Template,
    /// It is empty but for a mark such as `TBD`, so there is nothing in it to lose.
    Placeholder,
    /// Its first line says that it is no longer used.
    Retired,
}

/// `is_found` says whether a host that matters loads it.
pub(super) fn reason(
    snapshot: &Snapshot,
    path: &Path,
    kind: Kind,
    finders: &[Finder],
    is_found: bool,
) -> Option<Keeping> {
    let (folder, is_unclaimed) = (folder_of(path), finders.is_empty());
    let collection = path.ancestors().skip(1).find(|above| file_name(above).trim_end_matches('s') == kind.noun());
    // Below a collection, `testing/` is a subject and no fixture.
    let outside = collection.filter(|it| it.starts_with(root_of_folder(snapshot, folder))).unwrap_or(folder_of(folder));
    if let Some(keeping) = kept_folder(snapshot, outside) {
        return Some(keeping);
    }
    if let Some(keeping) = kept_by_its_text(snapshot, path) {
        return Some(keeping);
    }
    // A host that looks inside skills finds their templates too.
    let is_in_a_skill = kind == Kind::Skill && enclosing_skill(snapshot, folder_of(folder)).is_some();
    if (!is_found || is_in_a_skill) && has_blank(snapshot, path) {
        return Some(Keeping::Template);
    }
    if is_found {
        return finders.iter().find_map(|finder| twin_at_root(snapshot, path, finder)).map(Keeping::Copy);
    }
    let below = folder.ancestors().skip(usize::from(kind == Kind::Skill)).take_while(|above| *above != outside);
    let is_put_away = |above: &&Path| file_name(above).starts_with(['.', '_']) || is_retired(file_name(above));
    if let Some(aside) = below.filter(|above| above.starts_with(outside)).find(is_put_away) {
        return Some(Keeping::SetAside(aside.to_owned()));
    }
    let root = root_of_folder(snapshot, folder);
    let mut above = folder.ancestors().skip(1).take_while(|above| *above != root && above.starts_with(&root));
    if let Some(aside) = above.find(|above| is_unclaimed && is_not_published(file_name(above))) {
        return Some(Keeping::SetAside(aside.to_owned()));
    }
    if let Some(original) = finders.iter().find_map(|finder| twin_in_place(snapshot, path, finder)) {
        return Some(Keeping::Copy(original));
    }
    if kind != Kind::Skill {
        // A skill that was copied among the agents or commands.
        let originals = (file_name(path) == SKILL_FILE).then(|| better_namesakes(snapshot, path));
        return originals?.into_iter().next().map(Keeping::Copy);
    }
    if !shows_itself_a_skill(snapshot, &root, path, is_unclaimed) {
        return Some(Keeping::Page);
    }
    let sender = || {
        let home = folder_of(&finders.first()?.folder);
        instructions_naming(snapshot, &root, path).or_else(|| sender_to_skill(snapshot, home, path))
    };
    parent_of(snapshot, folder).map(Keeping::PartOfSkill).or_else(|| sender().map(Keeping::NamedBy)).or_else(|| {
        is_unclaimed.then_some(())?;
        is_translated(snapshot, outside)
            .then_some(Keeping::Translation)
            .or_else(|| original_of(snapshot, path).map(Keeping::Copy))
            .or_else(|| is_for_no_host(snapshot, &root, path).then_some(Keeping::Prompt))
            .or_else(|| host_folder_for_other_things(&root, path).map(Keeping::SetAside))
    })
}

/// Whether it is one of several prompts that are only called skills: none in its collection has front matter, and no
/// host is in sight. A program may be written with a host and still keep such prompts of its own, at its top.
fn is_for_no_host(snapshot: &Snapshot, root: &Path, skill: &Path) -> bool {
    let collection = folders_up_to(folder_of(skill), root).find(|it| is_skills_folder(it)).unwrap_or(root);
    let is_a_programs = || collection != root && is_a_package(snapshot, folder_of(collection));
    snapshot.front_matter(skill).is_none()
        && (is_a_programs() || !shows_a_host(snapshot, root))
        && snapshot.get::<AreAllBare>(collection).0
}

#[derive(PartialEq)]
struct AreAllBare(bool);

impl Query for AreAllBare {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, collection: &Path) -> AreAllBare {
        let skills = skill_files_under(snapshot, collection);
        // Skills that lie apart say less about each other.
        let least = if is_skills_folder(collection) { 2 } else { 5 };
        AreAllBare(skills.len() >= least && skills.iter().all(|skill| snapshot.front_matter(skill).is_none()))
    }
}

/// Such as `.opencode/plugins`. Nobody installs a skill from there, unless it lies in a collection.
fn host_folder_for_other_things(root: &Path, skill: &Path) -> Option<PathBuf> {
    let is_in_home = |folder: &&Path| *folder != root && is_home(file_name(folder_of(folder)), Kind::Skill);
    let folder = folders_up_to(folder_of(folder_of(skill)), root).find(is_in_home)?;
    (!is_in_collection(skill, root)).then(|| folder.to_owned())
}

/// For a file that does not start with front matter.
fn kept_by_its_text(snapshot: &Snapshot, path: &Path) -> Option<Keeping> {
    let text = snapshot.text(path).filter(|text| !text.starts_with("---"))?;
    // As in `# DEPRECATED: use b` or `> **Status: Archived**`. With words after it, such a word is a subject.
    let notice = pattern!(r"^[^a-z]*(status[^a-z\n]+)?(deprecated|archived|retired) *([*:(\]\r\n—]|- |$)");
    match () {
        () if pattern!(r"^\s*(?-i:[A-Z]*)\s*$").is_match(&text) => Some(Keeping::Placeholder),
        () => notice.is_match(&text.as_str()[..text.floor_char_boundary(80)]).then_some(Keeping::Retired),
    }
}

/// It has a skill's front matter, or has a skill's very name and lies where skills do: in a collection, beside another
/// skill, at the root of what is no program, or anywhere in a repository that keeps its skills in no collection.
fn shows_itself_a_skill(snapshot: &Snapshot, root: &Path, file: &Path, is_unclaimed: bool) -> bool {
    let (folder, group) = (folder_of(file), folder_of(folder_of(file)));
    let is_another = |other: PathBuf| other != folder && snapshot.is_file(&other.join(SKILL_FILE));
    match () {
        () if snapshot.front_matter(file).is_some_and(|it| !is_unclaimed || may_be_a_skills(&it.yaml)) => true,
        () if is_unclaimed && file_name(file) != SKILL_FILE => false,
        () if is_in_collection(file, root) => true,
        () if folder == root => skill_files_under(snapshot, root).len() <= 1 && !is_a_package(snapshot, root),
        () if is_home(file_name(folder), Kind::Skill) => false,
        () => {
            !snapshot.get::<HasCollection>(root).0
                || snapshot.list(group).iter().any(|it| is_another(group.join(&it.name)))
        }
    }
}

/// Many pages have front matter, with a `title` and the like.
fn may_be_a_skills(fields: &Document) -> bool {
    let is_its_key = |key: &str| ["name", "description"].iter().any(|it| it.eq_ignore_ascii_case(key));
    !fields.errors().is_empty() || fields.root().entries().any(|entry| is_its_key(entry.name()))
}

fn is_in_collection(skill: &Path, root: &Path) -> bool {
    let group = folder_of(folder_of(skill));
    is_home(file_name(group), Kind::Skill) || folders_up_to(group, root).any(is_skills_folder)
}

#[derive(PartialEq)]
struct HasCollection(bool);

impl Query for HasCollection {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> HasCollection {
        HasCollection(skill_files_under(snapshot, root).iter().any(|skill| is_in_collection(skill, root)))
    }
}

fn has_blank(snapshot: &Snapshot, path: &Path) -> bool {
    let Some((fields, text)) = snapshot.front_matter(path).zip(snapshot.text(path)) else { return false };
    let mut values = ["name", "description"].into_iter().filter_map(|key| fields.yaml.root().get(key));
    values.any(|value| {
        let written = text[value.span()].trim_matches(['"', '\'']);
        [("{", "}"), ("${", "}"), ("<", ">")]
            .iter()
            .any(|(open, close)| written.starts_with(open) && written.ends_with(close))
    })
}

/// Why nothing in a folder is meant to load, whatever its layout.
pub fn kept_folder(snapshot: &Snapshot, folder: &Path) -> Option<Keeping> {
    snapshot.get::<KeptFolder>(folder).0.clone()
}

#[derive(PartialEq)]
struct KeptFolder(Option<Keeping>);

impl Query for KeptFolder {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> KeptFolder {
        let root = root_of_folder(snapshot, folder);
        if folder == root || !folder.starts_with(&root) {
            return KeptFolder(None);
        }
        let plugin = PluginFolder::at(snapshot, folder);
        // A plugin that the repository lists is published, whatever it is called.
        if plugin.as_ref().is_some_and(|plugin| plugin.listed_by.as_ref() == Some(&root)) {
            return KeptFolder(None);
        }
        let name = file_name(folder);
        let is_unlisted_plugin = || plugin.is_some() && snapshot.is_file(&marketplace_manifest(&root));
        let is_sample = || {
            let around = folder_of(folder);
            let is_a_tools = around != root && file_name(around).starts_with('.');
            holds_samples(name) && (is_a_tools || is_unlisted_plugin() || enclosing_skill(snapshot, around).is_some())
        };
        let is_subject = is_skills_folder(folder_of(folder));
        // Nobody starts a host in a skill, or in the folder of another tool.
        let is_for_another_project = || {
            let around = folder_of(folder);
            let is_in_skill =
                || enclosing_skill(snapshot, around).is_some_and(|skill| skill != root && skill != around);
            let is_in_tools_folder =
                || folders_up_to(around, &root).any(|it| it != root && file_name(it).starts_with('.'));
            Host::owning(name).is_some() && (is_in_tools_folder() || is_in_skill())
        };
        // Nobody installs a plugin from inside a skill, or from among the skills of a project.
        let is_vendored_plugin = || {
            let is_of_project = |it: &Path| is_skills_folder(it) && is_home(file_name(folder_of(it)), Kind::Skill);
            let is_in_skill = || enclosing_skill(snapshot, folder_of(folder)).is_some_and(|skill| skill != root);
            plugin.is_some() && (folders_up_to(folder, &root).any(is_of_project) || is_in_skill())
        };
        let is_aside = !is_subject
            && (is_for_another_project()
                || is_vendored_plugin()
                || holds_test_data(name)
                || is_retired(name)
                || is_sample());
        KeptFolder(
            (kept_folder(snapshot, folder_of(folder)))
                .or_else(|| is_aside.then(|| Keeping::SetAside(folder.to_owned())))
                .or_else(|| original_of_plugin(snapshot, &root, &*plugin?).map(Keeping::CopyOfPlugin)),
        )
    }
}

/// For a folder in which no host looks. It holds drafts, copies, or other people's work.
fn is_not_published(name: &str) -> bool {
    name.starts_with('_') || pattern!(r"backup|^(external|vendor(ed)?|third[-_]party|upstream|te?mp)$").is_match(name)
}

fn holds_test_data(name: &str) -> bool {
    let name = name.trim_matches(['_', '.']).to_lowercase();
    ["test", "tests", "testdata", "evals", "outputs"].contains(&name.as_str()) || name.contains("fixture")
}

pub fn is_retired(name: &str) -> bool {
    // Such a word may also be a subject, as in `legacy-code`. By itself, it is not.
    pattern!(r"^[_.]*(archived?|deprecated|legacy|obsolete|old|retired|attic|trash)[_.]*$").is_match(name)
}

/// Whether a folder inside a skill holds files to copy or to look at, which are not meant to work where they lie.
pub fn holds_samples(name: &str) -> bool {
    ["assets", "examples", "example", "samples", "fixtures"].contains(&name) || name.to_lowercase().contains("template")
}

/// The skill around this one, if it names it or the folder that it is in, or has the same name.
pub(super) fn parent_of(snapshot: &Snapshot, skill: &Path) -> Option<PathBuf> {
    let parent = enclosing_skill(snapshot, folder_of(skill)).filter(|_| root_of_folder(snapshot, skill) != skill)?;
    let (text, way) = (snapshot.text(&parent.join(SKILL_FILE))?, relative(skill, &parent));
    let first = way.split('/').next().unwrap_or_default();
    let name_of = |folder: &Path| snapshot.get::<SkillFacts>(&folder.join(SKILL_FILE)).name.clone();
    let is_variant = || name_of(skill) == name_of(&parent);
    // A parent may call `office-slides` just `slides`.
    let name = file_name(skill).strip_prefix(&format!("{}-", file_name(&parent))).unwrap_or(file_name(skill));
    let is_named = text.contains(name) || text.contains(&format!("{first}/")) || is_variant();
    // A repository that is one skill may publish more in a `skills/` of its own.
    let is_published = is_skills_folder(folder_of(skill)) && root_of_folder(snapshot, &parent) == parent;
    (!is_published && (is_named || way.split('/').any(holds_samples))).then_some(parent)
}
