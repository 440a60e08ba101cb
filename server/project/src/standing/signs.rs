//! The hosts that a project shows itself to be meant for.

use std::path::Path;

use kleene_db::{Query, Snapshot};

use crate::hosts::Host;
use crate::manifests::has_entry;
use crate::paths::folder_of;
use crate::root::root_of;
use crate::settings::Settings;

pub(super) fn has_configuration(snapshot: &Snapshot, project: &Path, host: Host) -> bool {
    host.facts().configuration.iter().any(|sign| match sign.split_once('/') {
        Some((folder, name)) => {
            has_entry(snapshot, project, folder) && has_entry(snapshot, &project.join(folder), name)
        }
        None => has_entry(snapshot, project, sign),
    })
}

/// The hosts that the README of a root speaks of.
#[derive(PartialEq)]
pub(super) struct Advertised(pub(super) Vec<Host>);

impl Query for Advertised {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> Advertised {
        let readme = snapshot.text(&root.join("README.md")).map(|text| text.to_lowercase()).unwrap_or_default();
        // The first word of an id, since people write "Claude" and `~/.claude` for Claude Code.
        let is_named = |host: &Host| host.facts().id.split('-').next().is_some_and(|name| readme.contains(name));
        Advertised(Host::MEASURED.into_iter().filter(is_named).collect())
    }
}

/// For a file that several hosts read, such as `.mcp.json`: whether its project is set up for other hosts, and not for this one.
pub fn is_only_for_others(snapshot: &Snapshot, path: &Path, host: Host) -> bool {
    let projects = [folder_of(path).to_owned(), root_of(snapshot, path)];
    let is_set_up = |host: Host| projects.iter().any(|project| has_configuration(snapshot, project, host));
    let is_named = Settings::of(snapshot, path).options.hosts.iter().flatten().any(|&named| named == host);
    !is_named && !is_set_up(host) && Host::MEASURED.into_iter().any(is_set_up)
}
