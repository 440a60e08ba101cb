//! The hosts that a project shows itself to be meant for.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::pattern;

use super::Finder;
use crate::hosts::folders::{SCANS, Scan};
use crate::hosts::{Host, Kind, Reader};
use crate::manifests::{has_entry, has_other_manifest};
use crate::paths::{file_name, folder_of, relative};
use crate::plugin::MANIFEST_FOLDER;
use crate::root::root_of;
use crate::settings::Settings;
use crate::skills::enclosing_skill;

/// A host that is named this many times less often than another is named in passing.
const IN_PASSING: usize = 4;
const PACKAGE_FILES: [&str; 4] = ["package.json", "pyproject.toml", "Cargo.toml", "go.mod"];

/// Whether it is set up for a host in any way.
fn has_configuration(snapshot: &Snapshot, project: &Path, host: Host) -> bool {
    has_configuration_for(snapshot, project, host, Kind::Skill)
}

pub(super) fn has_configuration_for(snapshot: &Snapshot, project: &Path, host: Host, kind: Kind) -> bool {
    let facts = host.facts();
    let more = if kind == Kind::Skill { facts.configuration_for_skills } else { &[] };
    facts.configuration.iter().chain(more).any(|sign| match sign.split_once('/') {
        Some((folder, name)) => {
            has_entry(snapshot, project, folder) && has_entry(snapshot, &project.join(folder), name)
        }
        None => has_entry(snapshot, project, sign),
    })
}

/// Of a file's readers, those that its repository is set up for or speaks of. If it shows none, any may be meant.
pub(super) fn likely_hosts(snapshot: &Snapshot, root: &Path, readers: &[Reader]) -> Vec<Host> {
    let hosts = readers.iter().map(|reader| reader.host);
    let shown: Vec<Host> = hosts.clone().filter(|&host| is_shown(snapshot, root, host)).collect();
    if shown.is_empty() { hosts.collect() } else { shown }
}

/// Whether a repository is set up for a host, publishes a plugin for it, or speaks of it.
fn is_shown(snapshot: &Snapshot, root: &Path, host: Host) -> bool {
    has_configuration(snapshot, root, host)
        || (host == Host::ClaudeCode && has_entry(snapshot, root, MANIFEST_FOLDER))
        || snapshot.get::<Advertised>(root).0.contains(&host)
}

/// Such as `.cursor/skills`, or the `skills` beside a `.cursor-plugin`, which are for a host that was not measured.
pub(super) fn is_of_unknown_host(snapshot: &Snapshot, collection: &Path, root: &Path) -> bool {
    let home = folder_of(collection);
    home != root && home.starts_with(root) && (file_name(home).starts_with('.') || has_other_manifest(snapshot, home))
}

/// The hosts that the README of a root speaks of, and not only in passing.
#[derive(PartialEq)]
struct Advertised(Vec<Host>);

impl Query for Advertised {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> Advertised {
        let readme = snapshot.text(&root.join("README.md")).map(|text| text.to_lowercase()).unwrap_or_default();
        // The first word of an id, since people write "Claude" and `~/.claude` for Claude Code.
        let mentions = |host: Host| host.facts().id.split('-').next().map_or(0, |name| readme.matches(name).count());
        let counts = Host::MEASURED.map(|host| (host, mentions(host)));
        let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0);
        Advertised(counts.into_iter().filter(|&(_, count)| count * IN_PASSING > most).map(|(host, _)| host).collect())
    }
}

pub(super) fn shows_a_host(snapshot: &Snapshot, root: &Path) -> bool {
    Host::MEASURED.into_iter().any(|host| is_shown(snapshot, root, host))
}

pub(super) fn is_a_package(snapshot: &Snapshot, folder: &Path) -> bool {
    PACKAGE_FILES.iter().any(|name| has_entry(snapshot, folder, name))
}

/// The source file with which a repository reads a skill itself. Where some host is in sight too, it must lie above
/// the skill, or the skill must lack the `description` which every host wants.
pub(super) fn own_loader(snapshot: &Snapshot, root: &Path, skill: &Path) -> Option<PathBuf> {
    let loaders = snapshot.get::<Loaders>(root);
    let is_beside = |loader: &Path| folder_of(loader) != root && skill.starts_with(folder_of(loader));
    let shares_a_package = |loader: &Path| {
        let shared = loader.ancestors().find(|folder| skill.starts_with(folder)).filter(|folder| *folder != root);
        shared.is_some_and(|folder| is_a_package(snapshot, folder))
    };
    let lacks_description =
        || snapshot.front_matter(skill).is_none_or(|it| it.yaml.root().get("description").is_none());
    let reads_it = |Loader { path, names_the_file }: &&Loader| match names_the_file {
        true => lacks_description() || is_beside(path) || !shows_a_host(snapshot, root),
        false => lacks_description() && shares_a_package(path),
    };
    loaders.0.iter().find(reads_it).map(|loader| loader.path.clone())
}

#[derive(PartialEq)]
struct Loader {
    path: PathBuf,
    /// Whether its text has `SKILL.md`.
    names_the_file: bool,
}

#[derive(PartialEq)]
struct Loaders(Vec<Loader>);

impl Query for Loaders {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> Loaders {
        let is_loader = |file: &&PathBuf| {
            pattern!(r"(load|registry|manager)[a-z]*\.(py|[cm]?[jt]s|go|rs|rb|java|kt|cs|php|swift|exs?)$")
                .is_match(file_name(file))
                && !pattern!("(up|down)load").is_match(file_name(file))
                && relative(file, root).to_lowercase().contains("skill")
                && enclosing_skill(snapshot, folder_of(file)).is_none()
        };
        let read = |file: &PathBuf| Loader {
            path: file.clone(),
            names_the_file: snapshot.text(file).is_some_and(|text| pattern!(r"skill\.md").is_match(&text)),
        };
        Loaders(snapshot.walk(root).unwrap_or_default().iter().filter(is_loader).map(read).collect())
    }
}

/// Whether Claude Code has a command for a skill that it passes over, which makes the skill another host's version of it.
pub(super) fn has_it_as_command(snapshot: &Snapshot, skill: &Path, finder: &Finder) -> bool {
    let command =
        folder_of(&finder.folder).join(Kind::Command.plural()).join(format!("{}.md", file_name(folder_of(skill))));
    finder.reader.host == Host::ClaudeCode && snapshot.is_file(&command)
}

/// Whether a host that also reads another's folder has a namesake in one of its own, which is the one meant for it.
pub(super) fn has_own_version(snapshot: &Snapshot, path: &Path, finder: &Finder) -> bool {
    let Reader { host, kind, .. } = finder.reader;
    let is_anothers = |home: &str| Host::owning(home).is_some_and(|owner| owner != host);
    let name_of = |file: &str| file.split('.').next().unwrap_or_default().to_lowercase();
    let name = name_of(file_name(if kind == Kind::Skill { folder_of(path) } else { path }));
    let has_it = |scan: &Scan| {
        let entries = snapshot.list(&finder.base.join(scan.home).join(kind.plural()));
        entries.iter().any(|it| name_of(&it.name.to_string_lossy()) == name)
    };
    let mut own = SCANS.iter().filter(|scan| (scan.host, scan.kind) == (host, kind) && !is_anothers(scan.home));
    is_anothers(file_name(folder_of(&finder.folder))) && own.any(has_it)
}

/// For a file that several hosts read, such as `.mcp.json`: whether nothing shows it to be for this one. At the root it is
/// for any host, unless the repository is set up only for others. Below the root, its own folder must be set up for it.
pub fn is_only_for_others(snapshot: &Snapshot, path: &Path, host: Host) -> bool {
    let project = folder_of(path);
    let is_set_up = |host: Host| has_configuration(snapshot, project, host);
    let is_named = Settings::of(snapshot, path).options.hosts.iter().flatten().any(|&named| named == host);
    !is_named && !is_set_up(host) && (project != root_of(snapshot, path) || Host::MEASURED.into_iter().any(is_set_up))
}
