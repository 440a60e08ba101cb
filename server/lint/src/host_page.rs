//! The hover that says which hosts load a file, from where, and what the model of each is told.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::hosts::loading::Loading;
use kleene_project::hosts::obstacles::obstacle;
use kleene_project::hosts::{Host, Kind, Route};
use kleene_project::paths::relative;
use kleene_project::root::root_of;
use kleene_project::standing::{Finder, Keeping, Standing};
use kleene_syntax::wording::{and, code, excerpt, one_line};

use crate::hosts::{Reception, predicate};
use crate::page::Page;

/// Of a longer description, the two ends are shown, since a cut shows at the end.
const SHOWN_AT_EACH_END: usize = 120;

impl Reception {
    /// `short_of_room` is a host whose list of skills has no room for this one's description.
    pub fn page(&self, snapshot: &Snapshot, path: &Path, short_of_room: Option<Host>) -> Page {
        let (root, mut page) = (root_of(snapshot, path), Page::default());
        let name = |path: &Path| code(relative(path, &root));
        match &self.audience.standing {
            Standing::Loaded => {}
            Standing::Offered => {
                _ = page.paragraph("No host loads this file from here. It is judged as if it were installed.")
            }
            Standing::Kept(keeping) => {
                let reason = match keeping {
                    Keeping::SetAside(folder) => format!("it is set aside in {}", name(folder)),
                    Keeping::CopyOfPlugin(plugin) => format!("it is in a copy of the plugin in {}", name(plugin)),
                    Keeping::PartOfSkill(skill) => format!("it is a part of the skill in {}", name(skill)),
                    Keeping::NamedBy(file) => format!("{} names it by its path", name(file)),
                    Keeping::ReadBy(file) => format!("it is for the repository's own loader in {}", name(file)),
                    Keeping::Copy(original) => format!("it is a copy of {}", name(original)),
                    Keeping::Page => "it has no front matter of a skill and does not lie among skills".to_owned(),
                    Keeping::Prompt => {
                        "no skill here has front matter, and nothing shows them to be for a host".to_owned()
                    }
                    Keeping::Template => "it is a template with blanks to fill in".to_owned(),
                    Keeping::Placeholder => "it is all but empty".to_owned(),
                    Keeping::Retired => "it says that it is no longer used".to_owned(),
                    Keeping::Translation => "it is a translation".to_owned(),
                };
                page.paragraph(format!("Findings here are info at most, since {reason}."));
            }
        }
        page.list(self.loadings.iter().map(|loading| self.line_for(snapshot, loading, &root)));
        let unconcerned = Host::MEASURED.into_iter().filter(|&host| !self.audience.is_judged_for(host));
        let unconcerned: Vec<&str> = unconcerned.map(Host::label).collect();
        if !unconcerned.is_empty() && self.audience.standing == Standing::Loaded {
            page.paragraph(format!("It is not seen by {}.", and(unconcerned)));
        }
        page.append(self.told(snapshot, short_of_room));
        page
    }

    fn finder_of(&self, host: Host) -> Option<&Finder> {
        self.audience.finders.iter().find(|finder| finder.reader.host == host)
    }

    /// The file that keeps a host from loading this one, in every place where it finds it.
    pub fn obstacle_for(&self, snapshot: &Snapshot, host: Host) -> Option<PathBuf> {
        let finders = self.audience.finders.iter().filter(|it| it.reader.host == host && it.miss.is_none());
        finders.map(|finder| obstacle(snapshot, finder.reader, &finder.base)).collect::<Option<Vec<_>>>()?.pop()
    }

    fn line_for(&self, snapshot: &Snapshot, loading: &Loading, root: &Path) -> String {
        let (host, kind) = (loading.reader.host, self.audience.kind);
        let who =
            format!("{}{}", host.label(), if self.audience.in_force.contains(&host) { " (in force)" } else { "" });
        let place = self.finder_of(host).map(|finder| match finder.reader.route {
            Route::Plugin => format!("the plugin in {}", code(format!("{}/", relative(&finder.base, root)))),
            Route::Project | Route::Modes => code(relative(&finder.folder, root)),
        });
        match (place, loading.worst()) {
            (Some(place), _) if self.audience.is_missed_by(host) => {
                format!("{who} looks in {place}, but does not find it.")
            }
            (Some(place), _) if let Some(file) = self.obstacle_for(snapshot, host) => {
                format!("{who} would find it in {place}, but a fault in {} stops that.", code(relative(&file, root)))
            }
            (Some(place), None) => format!("{who} loads it from {place}."),
            (Some(place), Some(loss)) => format!("{who} finds it in {place}, but {}.", predicate(kind, loss, false)),
            (None, None) => format!("{who} would load it."),
            (None, Some(loss)) => format!("{who}, given it, {}.", predicate(kind, loss, false)),
        }
    }

    /// Hosts that are told the same share a paragraph.
    fn told(&self, snapshot: &Snapshot, short_of_room: Option<Host>) -> Page {
        let is_loaded = |loading: &&Loading| {
            let host = loading.reader.host;
            !self.audience.is_missed_by(host) && loading.is_loaded() && self.obstacle_for(snapshot, host).is_none()
        };
        let mut page = Page::default();
        let mut groups: Vec<(Option<&str>, Vec<&str>)> = Vec::new();
        for loading in self.loadings.iter().filter(is_loaded) {
            let (told, label) = (loading.told.as_deref(), loading.reader.host.label());
            if short_of_room == Some(loading.reader.host) {
                page.paragraph(format!(
                    "In {label}, the model is told only its name, since the list of skills is full."
                ));
                continue;
            }
            match groups.iter_mut().find(|group| group.0 == told) {
                Some(group) => group.1.push(label),
                None => groups.push((told, vec![label])),
            }
        }
        let verb = if self.audience.kind == Kind::Command { "it is described as" } else { "the model is told" };
        for (told, labels) in groups {
            page.paragraph(match told {
                Some(told) => {
                    format!("In {}, {verb}: {}", and(labels), kleene_syntax::wording::whole_code(&ends_of(told)))
                }
                None => format!("In {}, it has no description from its front matter.", and(labels)),
            });
        }
        page
    }
}

fn ends_of(description: &str) -> String {
    let text = one_line(description);
    match text.char_indices().rev().nth(SHOWN_AT_EACH_END).filter(|&(at, _)| at > 2 * SHOWN_AT_EACH_END) {
        Some((at, _)) => format!("{} {}", excerpt(&text, SHOWN_AT_EACH_END), &text[at..]),
        None => text,
    }
}
