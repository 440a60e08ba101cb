//! Files that an agent is sent to by their paths, and that no host needs to find.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::pattern;
use rustc_hash::FxHashMap;

use crate::hosts::Kind;
use crate::paths::{file_name, folder_of, is_markdown, relative};
use crate::plugin::SKILL_FILE;
use crate::skills::{enclosing_skill, is_named_as_documentation, is_skills_folder};

const INSTRUCTIONS: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];
/// The programs in this folder may hand a file's text to the model.
const HOOKS: &str = "hooks";

/// The first file of instructions, or the first program, that has a skill's path. `home` is the host's folder or the plugin.
pub(super) fn sender_to_skill(snapshot: &Snapshot, home: &Path, skill: &Path) -> Option<PathBuf> {
    // A skill's file has a name that many share, so its path has to fit.
    let fits = |(written, _): &&(String, PathBuf)| written.contains('/') && skill.ends_with(written);
    snapshot.get::<Senders>(home).0.get(file_name(skill))?.iter().find(fits).map(|(_, sender)| sender.clone())
}

/// Whether other instructions in `home` name an agent or a command. True while a quick snapshot puts off reading them.
pub fn is_named_in(snapshot: &Snapshot, home: &Path, file: &Path) -> bool {
    let leads_there = |(written, sender): &(String, PathBuf)| {
        let folder = Path::new(written).parent().and_then(Path::file_name);
        sender != file && folder.is_none_or(|folder| file.iter().any(|step| step == folder))
    };
    let senders = snapshot.get_slow::<Senders>(home);
    senders.is_none_or(|senders| senders.0.get(file_name(file)).into_iter().flatten().any(leads_there))
}

/// The project's own instructions, if they have the whole path of a file.
pub(super) fn instructions_naming(snapshot: &Snapshot, root: &Path, file: &Path) -> Option<PathBuf> {
    let has_path = |path: &PathBuf| snapshot.text(path).is_some_and(|text| text.contains(&relative(file, root)));
    INSTRUCTIONS.map(|name| root.join(name)).into_iter().find(has_path)
}

/// The paths of Markdown files in one file, each from its first named step. Most edits leave them as they are.
#[derive(PartialEq)]
struct Mentions(Vec<String>);

impl Query for Mentions {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, file: &Path) -> Mentions {
        let text = snapshot.text(file).unwrap_or_default();
        let paths = pattern!(r"(?:\$\w+/)?(\.?[a-z0-9_][a-z0-9_./-]*\.md)").captures_iter(&text);
        let mut paths: Vec<String> = paths.map(|path| path[1].to_owned()).collect();
        paths.sort();
        paths.dedup();
        Mentions(paths)
    }
}

/// By the name of a file, each path to it in the instructions of a home, with the file that has the path.
#[derive(PartialEq)]
struct Senders(FxHashMap<String, Vec<(String, PathBuf)>>);

impl Query for Senders {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, home: &Path) -> Senders {
        let mut senders: FxHashMap<String, Vec<(String, PathBuf)>> = FxHashMap::default();
        // All in a host's folder is there for the agent. A plugin may be a whole repository, with its documentation.
        let collections =
            [Kind::Skill.plural(), Kind::Agent.plural(), Kind::Command.plural(), HOOKS].map(|it| home.join(it));
        let sends = |file: &&PathBuf| {
            if is_markdown(file) { instructs(snapshot, home, file) } else { is_program_of(home, file) }
        };
        let folders = if file_name(home).starts_with('.') { &[home.to_owned()][..] } else { &collections };
        for files in folders.iter().filter_map(|folder| snapshot.walk(folder)) {
            for file in files.iter().filter(sends) {
                for written in &snapshot.get::<Mentions>(file).0 {
                    let name = file_name(Path::new(written)).to_owned();
                    senders.entry(name).or_default().push((written.clone(), file.clone()));
                }
            }
        }
        Senders(senders)
    }
}

/// A hook, or a workflow of GitHub's. Other files that are not Markdown, such as an index, only list what they name.
fn is_program_of(home: &Path, file: &Path) -> bool {
    file.starts_with(home.join(HOOKS)) || folder_of(file).ends_with(".github/workflows")
}

/// A README instructs no agent, and neither does a skill that is itself out of place.
fn instructs(snapshot: &Snapshot, home: &Path, file: &Path) -> bool {
    let is_in_place =
        |skills: &Path| enclosing_skill(snapshot, folder_of(file)).is_some_and(|skill| folder_of(&skill) == skills);
    let skills = file.ancestors().find(|above| folder_of(above) == home && is_skills_folder(above));
    let name = file_name(file);
    (name == SKILL_FILE || INSTRUCTIONS.contains(&name) || !is_named_as_documentation(name))
        && skills.is_none_or(is_in_place)
}
