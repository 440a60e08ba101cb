//! What a skill's place in the tree says about it.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::hosts::{HOSTS, Host};
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::MANIFEST_FOLDER;
use kleene_project::root::root_of;
use kleene_project::settings::Settings;
use kleene_project::skills::{enclosing_skill, is_skills_folder};

use super::hosts::{HostOrigin, Hosts};

/// The nearest `skills/` above a skill, inside its root.
pub(crate) fn skills_folder_of<'a>(snapshot: &Snapshot, skill: &'a Path) -> Option<&'a Path> {
    let root = root_of(snapshot, skill);
    skill.ancestors().skip(2).take_while(|above| above.starts_with(&root)).find(|above| is_skills_folder(above))
}

/// Whether a folder inside a skill holds files to copy or to look at, which are not meant to work where they lie.
pub(crate) fn holds_samples(name: &str) -> bool {
    ["assets", "examples", "example", "samples", "fixtures"].contains(&name) || name.to_lowercase().contains("template")
}

/// Whether a SKILL.md is a template or an example that another skill bundles.
pub(crate) fn is_sample(snapshot: &Snapshot, skill: &Path) -> bool {
    let folder = folder_of(skill);
    // Under a skill that is the whole repository, `skills/template-maker` is still a skill.
    let mut above =
        folder.ancestors().take_while(|above| !is_skills_folder(above) && !is_skills_folder(folder_of(above)));
    above.any(|above| holds_samples(file_name(above)) && enclosing_skill(snapshot, folder_of(above)).is_some())
}

/// The nearest folder above a skill that is a host's own, such as `.claude`, or a plugin's root.
pub(crate) fn home_of(snapshot: &Snapshot, skill: &Path) -> Option<(PathBuf, Host)> {
    let root = root_of(snapshot, skill);
    skill.ancestors().zip(skill.ancestors().skip(1)).find_map(|(child, folder)| {
        let is_inside = folder.starts_with(&root);
        // Above the root, only `.claude/skills` and its like count: a checkout may sit anywhere under `.claude`.
        let owns =
            |home: &&str| folder.ends_with(home) && (is_inside || is_skills_folder(child) || is_skills_folder(folder));
        let host = HOSTS.iter().find(|facts| facts.homes.iter().any(owns)).map(|facts| facts.host);
        let plugin = || (is_inside && snapshot.is_folder(&folder.join(MANIFEST_FOLDER))).then_some(Host::ClaudeCode);
        Some((folder.to_owned(), host.or_else(plugin)?))
    })
}

pub(crate) fn hosts_for(snapshot: &Snapshot, skill: &Path) -> Hosts {
    let named = Settings::of(snapshot, skill).options.hosts.clone().filter(|hosts| !hosts.is_empty());
    let measured = || HOSTS.iter().filter(|facts| facts.measured_on.is_some()).map(|facts| facts.host).collect();
    (named.map(|in_force| Hosts { in_force, origin: HostOrigin::Settings }))
        .or_else(|| {
            home_of(snapshot, skill).map(|(_, host)| Hosts { in_force: vec![host], origin: HostOrigin::Location })
        })
        .unwrap_or_else(|| Hosts { in_force: measured(), origin: HostOrigin::Assumed })
}
