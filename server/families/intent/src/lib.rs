//! Intent mappings: which request goes where, and what is wrong with that.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod details;
mod expectations;
mod fixes;
mod ide;
mod model;
mod proof;
mod report;
mod route;
mod routing;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::checks::limit;
use kleene_lint::checks::limit::Excess;
use kleene_lint::completer::Completer;
use kleene_lint::fix::Fix;
use kleene_lint::graph::Graph;
use kleene_lint::ide::{Hover, InlayHint};
use kleene_lint::names::{Occurrence, Renaming};
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Diagnostic, Family, Format, Unit};
use kleene_project::paths::{file_name, is_yaml};
use kleene_project::plugin::{SKILL_FILE, plugin_root_of, skill_files_of};
use kleene_project::root::root_of;
use kleene_project::settings::{Config, Settings, SettingsFile, is_excluded};
use kleene_syntax::Span;
use model::targets::Targets;
pub(crate) use model::workflow::is_workflow;
use model::{Mapping, Rule, RuleId};
use proof::survey::Survey;
pub use route::{route, route_diff};
use routing::Routing;
use rustc_hash::FxHashMap;

use crate::ide::{completion, hover, navigation};
use crate::report::graph;

#[derive(Default)]
pub struct Intent;

/// What the checks look at: a mapping with its skills.
pub(crate) struct Context<'a> {
    snapshot: &'a Snapshot,
    routing: Arc<Routing>,
    survey: Arc<Survey>,
    targets: Arc<Targets>,
    /// Whether checks fire as their source words them.
    is_strict: bool,
}

impl<'a> Context<'a> {
    fn new(snapshot: &'a Snapshot, path: &Path) -> Option<Context<'a>> {
        let is_strict = Settings::of(snapshot, path).is_strict();
        Some(Context {
            snapshot,
            routing: Routing::of(snapshot, path)?,
            survey: snapshot.get(path),
            targets: snapshot.get(path),
            is_strict,
        })
    }

    fn mapping(&self) -> &Mapping {
        &self.routing.mapping
    }

    fn rule(&self, rule: RuleId) -> &Rule {
        &self.mapping().rules[rule]
    }

    /// A text that puts the rule in first place, or else the one that fits it best.
    fn example(&self, rule: RuleId) -> &str {
        self.survey.witness(rule).unwrap_or_else(|| self.routing.best_fit(rule))
    }

    fn run(&self, is_wanted: impl Fn(&Check) -> bool) -> Unit {
        let (mapping, path) = (self.mapping(), &self.mapping().path);
        let skills = self.targets.skills().iter().map(|skill| skill.path.clone());
        let mut unit = Unit::new(skills.chain([path.clone()]).collect());
        if let Some((span, message)) = &mapping.over_limit {
            unit.run(self.snapshot, path, &Excess::Own(*span, message), [&limit::CHECK]);
        }
        unit.run(self.snapshot, path, self, checks::ALL.iter().copied().filter(|check| is_wanted(check)));
        unit.is_partial |= !mapping.is_usable || !self.survey.is_complete() || self.targets.unreadable.is_some();
        unit
    }
}

struct MappingUnit(Arc<Unit>);

impl Query for MappingUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> MappingUnit {
        let settings = Settings::of(snapshot, path);
        let unit = Context::new(snapshot, path).map(|context| context.run(|check| check.can_run(&settings)));
        MappingUnit(Arc::new(unit.unwrap_or_else(|| Unit { is_partial: true, ..Unit::new(vec![path.to_owned()]) })))
    }
}

fn has_name_of_mapping(path: &Path) -> bool {
    matches!(file_name(path), "intent-mapping.yaml" | "intent-mapping.yml")
}

fn is_mapping(snapshot: &Snapshot, path: &Path) -> bool {
    has_name_of_mapping(path)
        || Config::of(snapshot).is_forced("intent", path)
        || (is_yaml(path) && SettingsFile::governing(snapshot, path).adds("intent", path))
}

/// The mappings under a root.
struct Mappings(Vec<PathBuf>);

impl Query for Mappings {
    fn compute(snapshot: &Snapshot, root: &Path) -> Mappings {
        let files = snapshot.walk(root).unwrap_or_default();
        Mappings(
            files.iter().filter(|file| is_mapping(snapshot, file) && !is_excluded(snapshot, file)).cloned().collect(),
        )
    }
}

pub fn mappings_under(snapshot: &Snapshot, root: &Path) -> Vec<PathBuf> {
    snapshot.get::<Mappings>(root).0.clone()
}

/// For each SKILL.md under a root, the mappings that route to its plugin's skills.
struct Routers(FxHashMap<PathBuf, Vec<PathBuf>>);

impl Query for Routers {
    fn compute(snapshot: &Snapshot, root: &Path) -> Routers {
        let mut routers: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        for mapping in &snapshot.get::<Mappings>(root).0 {
            let skills = plugin_root_of(snapshot, mapping).map(|plugin| skill_files_of(snapshot, &plugin));
            skills.into_iter().flatten().for_each(|skill| routers.entry(skill).or_default().push(mapping.clone()));
        }
        Routers(routers)
    }
}

fn mappings_for_skill(snapshot: &Snapshot, skill: &Path) -> Vec<PathBuf> {
    let routers = (file_name(skill) == SKILL_FILE).then(|| snapshot.get::<Routers>(&root_of(snapshot, skill)));
    routers.and_then(|routers| routers.0.get(skill).cloned()).unwrap_or_default()
}

impl Family for Intent {
    fn name(&self) -> &'static str {
        "intent"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL.iter().map(|it| &it.check).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        is_mapping(snapshot, path).then_some(Format::Yaml)
    }

    fn reserves(&self, _snapshot: &Snapshot, path: &Path) -> bool {
        has_name_of_mapping(path)
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        let mappings =
            if is_mapping(snapshot, path) { vec![path.to_owned()] } else { mappings_for_skill(snapshot, path) };
        mappings.iter().map(|mapping| snapshot.get::<MappingUnit>(mapping).0.clone()).collect()
    }

    fn defines_names(&self, snapshot: &Snapshot, path: &Path) -> bool {
        is_mapping(snapshot, path) || is_workflow(path)
    }

    fn occurrences(&self, snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
        navigation::occurrences(snapshot, path)
    }

    fn vet_rename(&self, snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
        navigation::vet_rename(snapshot, renaming)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        if is_mapping(completer.snapshot, completer.path) {
            completion::complete(completer);
        }
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        if is_mapping(snapshot, path) {
            hover::in_mapping(&Context::new(snapshot, path)?, offset)
        } else {
            hover::in_skill(snapshot, path, offset)
        }
    }

    fn inlay_hints(&self, snapshot: &Snapshot, path: &Path) -> Vec<InlayHint> {
        let routing = is_mapping(snapshot, path).then(|| Routing::of(snapshot, path)).flatten();
        routing
            .filter(|routing| routing.mapping.is_usable)
            .map(|routing| expectations::hints(&routing))
            .unwrap_or_default()
    }

    fn assists(&self, snapshot: &Snapshot, path: &Path, range: Span, findings: &[Diagnostic]) -> Vec<Fix> {
        let context = is_mapping(snapshot, path).then(|| Context::new(snapshot, path)).flatten();
        context.map(|context| expectations::pins(&context, range, findings)).unwrap_or_default()
    }

    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        is_mapping(snapshot, file).then(|| file.to_owned())
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path, diagnose: Diagnose) -> Result<Report, String> {
        Ok(report::report(snapshot, subject, diagnose))
    }

    fn graph(&self, snapshot: &Snapshot, subject: &Path) -> Result<Graph, String> {
        route::usable(snapshot, subject)?;
        Ok(Context::new(snapshot, subject).map(|context| graph::graph(&context)).unwrap_or_default())
    }
}
