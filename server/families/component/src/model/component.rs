//! A component as its checks see it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::hosts::Reception;
use kleene_project::hosts::folders::is_home;
use kleene_project::hosts::opencode::CONFIGURATION;
use kleene_project::hosts::{Host, Kind};
use kleene_project::manifests::PluginFolder;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::root::root_of;
use kleene_project::settings::Settings;
use kleene_project::skills::is_skills_folder;
use kleene_project::standing::{Audience, kept_folder};

use super::file::File;
use super::links::{Origin, Point, matrix};
use super::place::ComponentKind;
use super::purpose::{Purpose, purpose_of};
use super::registry::Registry;

pub(crate) struct Component<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) file: &'a File,
    /// An agent and a command have them.
    pub(crate) hosts: Option<Reception>,
    matrix: OnceCell<BTreeMap<Point, Origin>>,
}

impl<'a> Component<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, file: &'a File) -> Component<'a> {
        let hosts = file.place.kind.hosted().zip(snapshot.source(&file.path)).map(|(kind, source)| {
            let audience = Audience::of(snapshot, &file.path, kind);
            // A preset's folder is what its installer copies to OpenCode.
            let is_installed = file.place.host.program() == Host::OpenCode && audience.finders.is_empty();
            let audience = if is_installed { Arc::new(Audience::of_one(Host::OpenCode, kind)) } else { audience };
            Reception::new(
                audience,
                &source,
                file.front_matter.as_deref(),
                Settings::of(snapshot, &file.path).is_strict(),
            )
        });
        Component { snapshot, file, hosts, matrix: OnceCell::new() }
    }

    pub(crate) fn purpose(&self) -> Purpose {
        let is_sound = self.hosts.iter().flat_map(|hosts| &hosts.loadings).all(|loading| loading.losses.is_empty());
        // Looking further would change no finding.
        if is_sound { Purpose::ToLoad } else { purpose_of(self.snapshot, self.file) }
    }

    /// Whether it is a part of something else, and so not meant to load where it lies.
    pub(crate) fn is_kept(&self) -> bool {
        let place = &self.file.place;
        match &self.hosts {
            _ if place.is_in_preset => false,
            Some(hosts) => hosts.audience.is_kept(),
            None => {
                kept_folder(self.snapshot, &place.base).is_some()
                    || self.is_stray_marketplace()
                    || self.is_stray_manifest()
                    || self.is_anothers_configuration()
            }
        }
    }

    /// Below the top, one that came along with a listed plugin or with a project's skill, or another program's file of that name.
    fn is_stray_marketplace(&self) -> bool {
        let (file, base) = (self.file, &self.file.place.base);
        let is_vendored = || {
            PluginFolder::at(self.snapshot, base).is_some_and(|it| it.listed_by.as_ref().is_some_and(|by| by != base))
        };
        let is_in_skill =
            || is_home(file_name(folder_of(folder_of(base))), Kind::Skill) && is_skills_folder(folder_of(base));
        file.place.stem == "marketplace.json"
            && *base != root_of(self.snapshot, &file.path)
            && (file.field("plugins").is_none() || is_vendored() || is_in_skill())
    }

    /// That of a plugin which no marketplace lists, inside one that is installed in its place.
    fn is_stray_manifest(&self) -> bool {
        let base = &self.file.place.base;
        if self.file.place.stem != "plugin.json" {
            return false;
        }
        let around = PluginFolder::around(self.snapshot, base);
        let listed = || around.iter().filter(|it| it.listed_by.is_some());
        // A marketplace that lists its own folder may still have plugins below it that are on their way.
        listed().all(|plugin| plugin.folder != *base)
            && listed().any(|plugin| plugin.listed_by.as_ref() != Some(&plugin.folder))
    }

    /// Below the top, an `opencode.json` whose keys are mostly unknown is some other program's file about OpenCode.
    fn is_anothers_configuration(&self) -> bool {
        let file = self.file;
        let Some(fields) = file.fields().filter(|_| file.is_opencode_config()) else { return false };
        let is_in_place =
            file.place.base == root_of(self.snapshot, &file.path) || file_name(folder_of(&file.path)) == ".opencode";
        if is_in_place || fields.get("$schema").is_some() {
            return false;
        }
        let mismatches = CONFIGURATION.mismatches(fields);
        let foreign = mismatches.iter().filter(|it| it.steps.len() == 1 && !it.is_refused()).count();
        foreign > 1 && 2 * foreign > fields.entries().count()
    }

    pub(crate) fn kind(&self) -> ComponentKind {
        self.file.place.kind
    }

    /// Takes a walk of the workspace, so checks ask only when they have a name to look up.
    pub(crate) fn registry(&self) -> Arc<Registry> {
        Registry::around(self.snapshot, &self.file.path)
    }

    pub(crate) fn points(&self) -> impl ExactSizeIterator<Item = &Point> {
        self.matrix.get_or_init(|| matrix(self.snapshot, self.file)).keys()
    }

    pub(crate) fn is_strict(&self) -> bool {
        Settings::of(self.snapshot, &self.file.path).is_strict()
    }
}
