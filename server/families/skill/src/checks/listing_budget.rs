use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_lint::{Sink, check};
use kleene_project::hosts::keys::{LISTING_LIMIT, only_for_users};
use kleene_project::hosts::{Host, Kind, Route};
use kleene_project::manifests::PluginFolder;
use kleene_project::paths::{file_name, folder_of, relative};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::root::root_of;
use kleene_project::standing::Finder;
use kleene_syntax::wording::code;

use crate::model::skill::Skill;

check! {
    /// More skills in one project or plugin than Claude Code has room to describe to its model.
    ///
    /// Its list of skills has about 23,600 characters left beside its own. Past those it sends only the names, so the
    /// model has nothing to pick those skills by. The user's other skills and plugins take from the same room. The one
    /// finding is on the first skill that does not fit. A skill with `disable-model-invocation: true` takes no room,
    /// and a project that sets the budget in `.claude/settings.json` is not judged.
    ///
    /// Bad: 60 skills in `.claude/skills`, each with a description of 800 characters.
    ///
    /// Good: the same skills with descriptions of 300 characters.
    code: "skill/listing_budget",
    severity: Error,
    reads: Skill,
}

/// In characters.
const ROOM: usize = 23_600;
const SETTINGS: [&str; 2] = ["skillListingBudgetFraction", "SLASH_COMMAND_TOOL_CHAR_BUDGET"];

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let finders = skill.audience().finders.iter();
    for finder in finders.filter(|finder| finder.reader.host == Host::ClaudeCode && finder.miss.is_none()) {
        let Some(overflow) = &skill.snapshot.get::<Listing>(&finder.folder).0 else { continue };
        if overflow.first != skill.path || !is_one_listing(skill.snapshot, finder) {
            continue;
        }
        let Overflow { skills, undescribed, length, .. } = overflow;
        let message = format!(
            "The {skills} skills in {} take {length} characters to list, and Claude Code has room for about {ROOM}. Its model gets no description for {undescribed} of them, such as this one. Shorten the descriptions, or set `disable-model-invocation: true` in skills that only a user starts.",
            code(relative(&finder.folder, &root_of(skill.snapshot, skill.path))),
        );
        sink.report(skill.any_token(), message)
            .data("hosts", vec![Host::ClaudeCode.facts().id])
            .data("length", *length);
    }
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
struct Overflow {
    first: PathBuf,
    skills: usize,
    undescribed: usize,
    length: usize,
}

/// Of a folder of skills.
#[derive(PartialEq)]
struct Listing(Option<Overflow>);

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
        let left_out: Vec<&PathBuf> = skills.iter().filter(|it| !fits(it.0, &mut room)).map(|it| &it.1).collect();
        Listing(left_out.first().map(|first| Overflow {
            first: snapshot.real_path_in(&root_of(snapshot, first), first),
            skills: skills.len(),
            undescribed: left_out.len(),
            length: names + skills.iter().map(|(length, _)| length + 2).sum::<usize>(),
        }))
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

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    fn skills(mark: &str) -> String {
        let skill = |index: usize| {
            let mark = if index == 28 { mark } else { "" };
            format!(
                "//- .claude/skills/k{index:03}/SKILL.md\n---\nname: a\n{mark}description: {}\n---\n",
                "x".repeat(810)
            )
        };
        (0..60).map(skill).collect()
    }

    #[test]
    fn one_finding_counts_those_that_do_not_fit() {
        check(&CHECK, &skills("#     ^ error: no description for 32 of them\n"));
    }

    #[test]
    fn a_project_may_set_its_own_budget() {
        check(&CHECK, &(skills("") + "//- .claude/settings.json\n{\"skillListingBudgetFraction\": 0.1}\n"));
    }
}
