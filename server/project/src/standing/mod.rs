//! Which hosts a file is judged for, by the structure around it.

mod copies;
mod finders;
mod kept;
mod links;
mod senders;
mod signs;

use std::path::Path;
use std::sync::Arc;

pub use finders::{Finder, Miss};
pub use kept::{Keeping, holds_samples, is_retired, kept_folder};
use kleene_db::{Query, Snapshot};
pub use links::{aliases, aliases_of_folder, links_into};
pub use senders::is_named_in;
pub use signs::is_only_for_others;
use signs::{has_configuration_for, has_it_as_command, has_own_version, is_of_unknown_host, likely_hosts, own_loader};

use crate::hosts::{Host, Kind, Reader, Route};
use crate::manifests::is_meant_as_plugin;
use crate::paths::{ancestors, file_name, folder_of};
use crate::root::root_of;
use crate::settings::Settings;

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// A host finds it, or it lies where a host was meant to.
    Loaded,
    /// Nothing here loads it, but the repository publishes it.
    Offered,
    /// It is a part of something else.
    Kept(Keeping),
}

/// The hosts of one file.
#[derive(PartialEq)]
pub struct Audience {
    pub kind: Kind,
    pub standing: Standing,
    /// Those that find it, and those that were meant to.
    pub finders: Vec<Finder>,
    /// Those that it is judged for, in the order of the hosts.
    pub readers: Vec<Reader>,
    pub in_force: Vec<Host>,
    /// Those in force, or else those that it is likely meant for.
    meant: Vec<Host>,
    /// Those that the user names.
    pub named: Vec<Host>,
}

/// One query for each kind, since a query is asked by a path alone.
struct OfKind<const KIND: usize>(Arc<Audience>);

impl<const KIND: usize> Query for OfKind<KIND> {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(|old, new| old.0 == new.0);

    fn compute(snapshot: &Snapshot, path: &Path) -> Self {
        OfKind(Arc::new(Audience::compute(snapshot, path, [Kind::Skill, Kind::Agent, Kind::Command][KIND])))
    }
}

impl Audience {
    pub fn of(snapshot: &Snapshot, path: &Path, kind: Kind) -> Arc<Audience> {
        match kind {
            Kind::Skill => snapshot.get::<OfKind<0>>(path).0.clone(),
            Kind::Agent => snapshot.get::<OfKind<1>>(path).0.clone(),
            Kind::Command => snapshot.get::<OfKind<2>>(path).0.clone(),
        }
    }

    /// For a file that is written for one host, wherever it lies.
    pub fn of_one(host: Host, kind: Kind) -> Audience {
        let readers = vec![Reader { host, kind, route: Route::Project }];
        Audience {
            kind,
            standing: Standing::Offered,
            finders: Vec::new(),
            readers,
            in_force: vec![host],
            meant: vec![host],
            named: Vec::new(),
        }
    }

    fn compute(snapshot: &Snapshot, path: &Path, kind: Kind) -> Audience {
        let mut finders = finders::of(snapshot, path, kind);
        // That some host loads a part of a skill by itself, or its own version of a command, is no reason for the others to.
        let is_partly_found =
            finders.iter().any(|it| it.miss.is_none() && (it.is_owner || is_set_up_for(snapshot, path, it)))
                && finders.iter().any(|it| it.miss == Some(Miss::Nested));
        if is_partly_found && kind == Kind::Skill {
            let is_a_part = kept::parent_of(snapshot, folder_of(path)).is_some();
            finders.retain(|it| it.miss != Some(Miss::Nested) || !(is_a_part || has_it_as_command(snapshot, path, it)));
        }
        let mut readers: Vec<Reader> = finders.iter().map(|finder| finder.reader).collect();
        let collection = ancestors(path).skip(1).find(|folder| file_name(folder) == kind.plural());
        let is_for_plugin = || collection.is_some_and(|folder| is_meant_as_plugin(snapshot, folder_of(folder)));
        let route =
            if kind != Kind::Skill && readers.is_empty() && is_for_plugin() { Route::Plugin } else { Route::Project };
        let as_installed = |&host: &Host| Reader { host, kind, route };
        if let Some(host) = ancestors(path).find_map(Host::with_user_folder).filter(|_| readers.is_empty()) {
            readers.push(as_installed(&host));
        }
        if readers.is_empty() {
            // Only skills have a form that the hosts share.
            readers.extend(
                if kind == Kind::Skill { &Host::MEASURED[..] } else { &[Host::ClaudeCode] }.iter().map(as_installed),
            );
        }
        let mut named = Settings::of(snapshot, path).options.hosts.clone().unwrap_or_default();
        named.retain(|&host| kind == Kind::Skill || readers.iter().any(|reader| reader.host == host));
        readers.extend(named.iter().map(as_installed));
        readers.sort_by_key(|reader| reader.host);
        readers.dedup_by_key(|reader| reader.host);

        let is_in_force = |finder: &&Finder| {
            finder.is_owner
                || (finder.miss.is_none()
                    && is_set_up_for(snapshot, path, finder)
                    && !has_own_version(snapshot, path, finder))
        };
        let mut in_force: Vec<Host> = finders.iter().filter(is_in_force).map(|finder| finder.reader.host).collect();
        in_force.extend(&named);
        in_force.sort();
        in_force.dedup();

        let is_found =
            |finder: &Finder| finder.miss.is_none() && (in_force.is_empty() || in_force.contains(&finder.reader.host));
        let keeping = kept::reason(snapshot, path, kind, &finders, finders.iter().any(is_found));
        let root = root_of(snapshot, path);
        let is_for_no_host = kind == Kind::Skill && finders.is_empty() && named.is_empty();
        let loader = || is_for_no_host.then(|| own_loader(snapshot, &root, path)).flatten();
        let standing = match keeping.or_else(|| loader().map(Keeping::ReadBy)) {
            Some(keeping) => Standing::Kept(keeping),
            None if finders.is_empty() => Standing::Offered,
            None => Standing::Loaded,
        };
        let meant = match collection {
            _ if !in_force.is_empty() => in_force.clone(),
            Some(collection) if is_for_no_host && is_of_unknown_host(snapshot, collection, &root) => Vec::new(),
            _ => likely_hosts(snapshot, &root, &readers),
        };
        Audience { kind, standing, finders, readers, in_force, meant, named }
    }

    /// To name a host for a collection is to say that it goes there as a whole.
    pub fn finders_once_installed(&self, snapshot: &Snapshot, path: &Path) -> Vec<Finder> {
        let named = self.named.iter().filter(|_| self.finders.is_empty());
        named.filter_map(|&host| finders::in_installed_collection(snapshot, path, host)).collect()
    }

    pub fn is_kept(&self) -> bool {
        matches!(self.standing, Standing::Kept(_))
    }

    /// Whether it lies in the folder of a program that was not measured, which may take it as it is.
    pub fn is_for_unknown_host(&self) -> bool {
        self.meant.is_empty()
    }

    pub fn is_judged_for(&self, host: Host) -> bool {
        self.readers.iter().any(|reader| reader.host == host)
    }

    pub fn is_missed_by(&self, host: Host) -> bool {
        self.finders.iter().any(|finder| finder.reader.host == host && finder.miss.is_some())
    }

    /// Whether it passes over the file and is not in force, so that what it would make of the text is of no account.
    pub fn is_bystander(&self, host: Host) -> bool {
        self.is_missed_by(host) && !self.in_force.contains(&host)
    }

    /// Whether a loss in this host is more than a remark: the file is meant for it, or for no host in particular.
    pub fn minds(&self, host: Host) -> bool {
        self.meant.contains(&host)
    }

    /// The hosts that find both files in one folder of a project, or in one plugin.
    pub fn shared_with(&self, other: &Audience) -> Vec<Reader> {
        let shared = self.finders.iter().filter(|finder| finder.miss.is_none() && other.finders.contains(finder));
        let mut readers: Vec<Reader> = shared.map(|finder| finder.reader).collect();
        readers.dedup_by_key(|reader| reader.host);
        readers
    }
}

fn is_set_up_for(snapshot: &Snapshot, path: &Path, finder: &Finder) -> bool {
    let root = root_of(snapshot, path);
    let mut projects =
        [finder.base.as_path()].into_iter().chain(folder_of(path).starts_with(&root).then_some(root.as_path()));
    let Reader { host, kind, .. } = finder.reader;
    projects.any(|project| has_configuration_for(snapshot, project, host, kind))
}
