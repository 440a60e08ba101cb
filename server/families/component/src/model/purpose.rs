//! Whether a Markdown file in a folder of agents or commands is meant as one.

use kleene_db::Snapshot;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::skills::is_named_as_documentation;
use kleene_project::standing::{is_named_in, is_retired};

use super::file::File;
use super::place::{ComponentHost, ComponentKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    ToLoad,
    /// It has no fields, and another file tells the model to read it, or it is named unlike the agents beside it.
    MayBeAPage,
    Documentation,
}

pub(crate) fn purpose_of(snapshot: &Snapshot, file: &File) -> Purpose {
    let has_fields = file.field("name").or(file.field("description")).is_some();
    let is_beside_agents = || {
        let folder = folder_of(&file.path);
        let mut siblings =
            snapshot.list(folder).iter().map(|entry| folder.join(&entry.name)).collect::<Vec<_>>().into_iter();
        siblings.any(|path| File::read(snapshot, &path).is_some_and(|sibling| sibling.field("description").is_some()))
    };
    // OpenCode would not start, even for a fault in a template.
    let is_template = file_name(&file.path).starts_with('_') && file_name(&file.path).contains("template");
    let is_archived = file.place.stem.rsplit('/').skip(1).any(is_retired);
    match () {
        () if (is_template || is_archived) && file.place.host != ComponentHost::OpenCode => Purpose::Documentation,
        () if is_named_as_documentation(file_name(&file.path))
            && !stands_for_its_folder(file)
            && file.field("name").and(file.field("description")).is_none() =>
        {
            Purpose::Documentation
        }
        () if has_fields || file.place.kind != ComponentKind::Agent => Purpose::ToLoad,
        () if file_name(&file.path).starts_with('.') => Purpose::MayBeAPage,
        // Copilot knows a file of instructions by this ending.
        () if file.place.stem.ends_with("instructions") => Purpose::Documentation,
        () if file.place.stem.contains('/') && !is_beside_agents() && !stands_for_its_folder(file) => {
            Purpose::Documentation
        }
        () if lacks_the_ending_of_agents(snapshot, file) || is_named_by_another(snapshot, file) => Purpose::MayBeAPage,
        () => Purpose::ToLoad,
    }
}

/// As in `scout/AGENT.md` or `scout/scout.md`, after the layout of a skill.
fn stands_for_its_folder(file: &File) -> bool {
    let parts = file.place.stem.split_once('/');
    parts.is_some_and(|(folder, name)| name == folder || name.eq_ignore_ascii_case(file.place.kind.name()))
}

/// Whether Copilot's agents beside it are named like `scout.agent.md`, and it is not.
fn lacks_the_ending_of_agents(snapshot: &Snapshot, file: &File) -> bool {
    let has_it = |name: &str| name.ends_with(".agent.md");
    file.place.host == ComponentHost::Copilot
        && !has_it(file_name(&file.path))
        && snapshot.list(folder_of(&file.path)).iter().any(|it| has_it(&it.name.to_string_lossy()))
}

/// Whether other instructions in its host's folder send the model to it.
pub(crate) fn is_named_by_another(snapshot: &Snapshot, file: &File) -> bool {
    is_named_in(snapshot, &file.place.base, &file.path)
}
