//! Claude Code's list of skills, and those whose descriptions it has no room for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_project::hosts::keys::{LISTING_LIMIT, only_for_users};
use kleene_project::hosts::{Host, Kind, Route};
use kleene_project::manifests::PluginFolder;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::root::root_of;
use kleene_project::standing::Finder;

use super::skill::Skill;

/// In characters.
pub(crate) const ROOM: usize = 23_600;
const SETTINGS: [&str; 2] = ["skillListingBudgetFraction", "SLASH_COMMAND_TOOL_CHAR_BUDGET"];

/// Each folder in which Claude Code finds the skill, and whose list is too long.
pub(crate) fn overflows<'a>(skill: &'a Skill<'_>) -> impl Iterator<Item = (&'a Finder, Arc<Overflow>)> {
    let finders = skill.audience().finders.iter().filter(|it| it.reader.host == Host::ClaudeCode && it.miss.is_none());
    let overflows = finders.filter_map(|it| Some((it, skill.snapshot.get::<Listing>(&it.folder).0.clone()?)));
    overflows.filter(|(finder, _)| is_one_listing(skill.snapshot, finder))
}

/// Whether the folder's skills are installed together, under the usual budget.
fn is_one_listing(snapshot: &Snapshot, finder: &Finder) -> bool {
    match finder.reader.route {
        Route::Plugin => PluginFolder::at(snapshot, &finder.base)
            .is_some_and(|plugin| plugin.listed(Kind::Skill).all(|listed| listed == finder.folder)),
        Route::Project | Route::Modes => {
            let settings = snapshot.text(&folder_of(&finder.folder).join("settings.json"));
            !settings.is_some_and(|text| SETTINGS.iter().any(|key| text.contains(key)))
        }
    }
}

#[derive(PartialEq)]
pub(crate) struct Overflow {
    /// Those whose descriptions do not fit. There is at least one.
    pub(crate) left_out: Vec<PathBuf>,
    pub(crate) skills: usize,
    pub(crate) length: usize,
}

/// Of a folder of skills.
#[derive(PartialEq)]
struct Listing(Option<Arc<Overflow>>);

impl Query for Listing {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> Listing {
        let entries = snapshot.list(folder);
        if entries.len() * LISTING_LIMIT < ROOM {
            return Listing(None);
        }
        let files = entries.iter().map(|entry| folder.join(&entry.name).join(SKILL_FILE));
        let read = files.map_while(|file| Some((snapshot.get_rationed::<DescribedLength>(&file)?.0, file)));
        let skills: Vec<(usize, PathBuf)> = read.filter_map(|(length, file)| Some((length?, file))).collect();
        // Each has a line `- name`, and then `: description` for as long as there is room.
        let names: usize = skills.iter().map(|(_, file)| file_name(folder_of(file)).len() + "- \n".len()).sum();
        let mut room = ROOM.saturating_sub(names);
        let fits = |length: usize, room: &mut usize| room.checked_sub(length + 2).map(|left| *room = left).is_some();
        let left_out = skills.iter().filter(|it| !fits(it.0, &mut room));
        let left_out: Vec<PathBuf> =
            left_out.map(|(_, it)| snapshot.real_path_in(&root_of(snapshot, it), it)).collect();
        let length = names + skills.iter().map(|(length, _)| length + 2).sum::<usize>();
        Listing((!left_out.is_empty()).then(|| Arc::new(Overflow { left_out, skills: skills.len(), length })))
    }
}

/// `None` for what is not listed.
#[derive(PartialEq)]
struct DescribedLength(Option<usize>);

impl Query for DescribedLength {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> DescribedLength {
        let length = snapshot.front_matter(path).and_then(|front_matter| {
            let text = |key: &str| front_matter.yaml.root().get(key).and_then(|value| value.text()).unwrap_or_default();
            let length = text("description").trim().chars().chain(text("when_to_use").chars()).count();
            only_for_users(front_matter.yaml.root()).is_none().then_some(length.min(LISTING_LIMIT))
        });
        if !snapshot.is_one_run() {
            snapshot.release(path);
        }
        DescribedLength(length)
    }
}
