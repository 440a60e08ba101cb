//! Agents, commands, tools, workflows, schemas and configs: for their host everywhere, and by a preset's house rules.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod gap;
mod ide;
mod model;
mod report;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::checks::limit::{self, Excess};
use kleene_lint::completer::Completer;
use kleene_lint::graph::Graph;
use kleene_lint::ide::Hover;
use kleene_lint::names::{Occurrence, PathUse, Renaming};
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Family, Format, Group, Unit};
use kleene_project::paths::is_toml;
use kleene_project::root::root_of;
use kleene_syntax::Span;
use kleene_syntax::source_code::Refusal;

use crate::gap::Gap;
use crate::ide::{completion, hover, navigation, toml_hover};
use crate::model::component::Component;
use crate::model::file::File;
use crate::model::place::{ComponentKind, place_of};
use crate::model::registry;
use crate::model::toml_file::{TomlFile, TomlPlace};

struct FileUnit(Arc<Unit>);

impl Query for FileUnit {
    const IS_TRANSIENT: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> FileUnit {
        let mut unit = Unit::new(vec![path.to_owned()]);
        let Some(file) = File::read(snapshot, path) else { return FileUnit(Arc::new(unit)) };
        // Nesting is judged with that of every other file.
        if let Some(refusal @ Refusal::TooManySteps) = file.refusal {
            let message = format!("This file is not checked: {refusal}. Split it, or exclude it.");
            unit.run(snapshot, path, &Excess::Own(Span::default(), &message), [&limit::CHECK]);
            unit.is_partial = true;
            return FileUnit(Arc::new(unit));
        }
        // A file that does not parse has that one finding, and no flood of what then seems to be missing.
        let is_broken = !file.is_whole()
            || file.has_broken_json()
            || (file.place.kind == ComponentKind::Config && file.data.is_none());
        let applies = |check: &Check| check.group != Group::Preset || (file.place.is_in_preset && !is_broken);
        let component = Component::new(snapshot, &file);
        let is_kept = LazyCell::new(|| component.is_kept());
        for &check in checks::ALL.iter().filter(|check| applies(check)) {
            let earlier = unit.findings.len();
            unit.run(snapshot, path, &component, [check]);
            if unit.findings.len() > earlier && *is_kept {
                unit.demote_to_info();
            }
            unit.findings[earlier..].iter_mut().for_each(|finding| Gap::attach(finding, &check.traits));
        }
        unit.is_partial |= is_broken;
        FileUnit(Arc::new(unit))
    }
}

struct TomlUnit(Arc<Unit>);

impl Query for TomlUnit {
    const IS_TRANSIENT: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> TomlUnit {
        let mut unit = Unit::new(vec![path.to_owned()]);
        if let Some(file) = TomlFile::read(snapshot, path) {
            unit.run(snapshot, path, &file, checks::OF_TOML.iter().copied());
            unit.is_partial |= file.document.is_some() && file.fields().is_none();
            if !unit.findings.is_empty() && file.is_kept() {
                unit.demote_to_info();
            }
        }
        TomlUnit(Arc::new(unit))
    }
}

#[derive(Default)]
pub struct Components;

impl Family for Components {
    fn name(&self) -> &'static str {
        "component"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL.iter().map(|it| &it.check).chain(checks::OF_TOML.iter().map(|it| &it.check)).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        if TomlPlace::of(snapshot, path).is_some() {
            return Some(if is_toml(path) { Format::Toml } else { Format::Markdown });
        }
        Some(match place_of(snapshot, path)?.kind {
            ComponentKind::Config => Format::Yaml,
            ComponentKind::Agent | ComponentKind::Command | ComponentKind::Workflow => Format::Markdown,
            ComponentKind::Schema | ComponentKind::Manifest => Format::Json,
            ComponentKind::Tool => Format::Other,
        })
    }

    fn prepare(&self, snapshot: &Snapshot, path: &Path) {
        place_of(snapshot, path).map(|_| snapshot.get::<registry::Declared>(path));
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        let unit = place_of(snapshot, path).map(|_| snapshot.get::<FileUnit>(path).0.clone());
        let of_toml = || TomlPlace::of(snapshot, path).map(|_| snapshot.get::<TomlUnit>(path).0.clone());
        unit.or_else(of_toml).into_iter().collect()
    }

    fn defines_names(&self, snapshot: &Snapshot, path: &Path) -> bool {
        place_of(snapshot, path).is_some()
    }

    fn occurrences(&self, snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
        navigation::occurrences(snapshot, path)
    }

    fn paths(&self, snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
        navigation::paths(snapshot, path)
    }

    fn vet_rename(&self, snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
        navigation::vet_rename(snapshot, renaming)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        completion::complete(completer);
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        match File::read(snapshot, path) {
            Some(file) => hover::hover(snapshot, &file, offset),
            None => toml_hover::hover(&TomlFile::read(snapshot, path)?, offset, &snapshot.get::<TomlUnit>(path).0),
        }
    }

    fn hover_needs_full_effort(&self, snapshot: &Snapshot, path: &Path) -> bool {
        place_of(snapshot, path).is_some()
    }

    /// A manifest alone is no reason for a report: plugins that hold only skills have one too.
    fn has_report(&self) -> bool {
        true
    }

    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        place_of(snapshot, file).filter(|place| place.kind != ComponentKind::Manifest).map(|_| root_of(snapshot, file))
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, diagnose: Diagnose) -> Result<Report, String> {
        Ok(report::report(snapshot, subject, diagnose))
    }

    fn graph(&self, snapshot: &Snapshot, subject: &Path) -> Result<Graph, String> {
        Ok(report::graph(snapshot, subject))
    }
}
