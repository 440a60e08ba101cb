//! Intent mappings: which request goes where, and what is wrong with that.

mod checks;
mod completion;
mod expectations;
mod fixes;
mod graph;
mod hover;
mod model;
mod navigation;
mod pairs;
mod proof;
mod read;
mod remedy;
mod report;
mod route;
mod routing;
mod survey;
mod targets;
#[cfg(test)]
mod tests;
mod workflow;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::Span;
use rustc_hash::FxHashMap;

use crate::Check;
use crate::check::{Sink, Unit};
use crate::completion::Completer;
use crate::db::{Query, Snapshot};
use crate::family::{Family, Format};
use crate::fix::Fix;
use crate::ide::{Hover, InlayHint};
use crate::navigation::{Occurrence, Renaming};
use crate::parse::is_yaml;
use crate::paths::file_name;
use crate::plugin::SKILL_FILE;
use crate::report::{Graph, Report};
use crate::syntax::checks::limit;
use model::{Mapping, Rule, RuleId};
pub use route::{route, route_diff};
use routing::Routing;
pub use routing::{Direction, Engine};
use survey::Survey;
use targets::Targets;
pub(crate) use workflow::is_workflow;

pub(crate) struct Intent;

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
        let is_strict = snapshot.settings(path).is_strict();
        Some(Context {
            snapshot,
            routing: snapshot.routing(path)?,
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
            unit.run(
                self.snapshot,
                path,
                &(),
                &[(&limit::CHECK, |(): &(), sink: &mut Sink<'_>| _ = sink.report(*span, message))],
            );
        }
        let can_run =
            |check: &Check| is_wanted(check) && (mapping.is_usable || check.code == checks::schema::CHECK.code);
        unit.run(self.snapshot, path, self, checks::ALL.iter().filter(|(check, _)| can_run(check)));
        unit.is_partial |= !mapping.is_usable || !self.survey.is_complete() || self.targets.unreadable.is_some();
        unit
    }
}

struct MappingUnit(Arc<Unit>);

impl Query for MappingUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> MappingUnit {
        let settings = snapshot.settings(path);
        let unit = Context::new(snapshot, path).map(|context| context.run(|check| settings.can_run(check)));
        MappingUnit(Arc::new(unit.unwrap_or_else(|| Unit { is_partial: true, ..Unit::new(vec![path.to_owned()]) })))
    }
}

fn is_mapping(snapshot: &Snapshot, path: &Path) -> bool {
    matches!(file_name(path), "intent-mapping.yaml" | "intent-mapping.yml")
        || snapshot.config().is_forced("intent", path)
        || (is_yaml(path) && snapshot.settings_file_for(path).adds("intent", path))
}

/// The mappings under a root.
struct Mappings(Vec<PathBuf>);

impl Query for Mappings {
    fn compute(snapshot: &Snapshot, root: &Path) -> Mappings {
        let files = snapshot.walk(root).unwrap_or_default();
        Mappings(
            files.iter().filter(|file| is_mapping(snapshot, file) && !snapshot.is_excluded(file)).cloned().collect(),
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
            let skills = snapshot.plugin_root_of(mapping).map(|plugin| snapshot.skill_files_of(&plugin));
            skills.into_iter().flatten().for_each(|skill| routers.entry(skill).or_default().push(mapping.clone()));
        }
        Routers(routers)
    }
}

fn mappings_for_skill(snapshot: &Snapshot, skill: &Path) -> Vec<PathBuf> {
    let routers = (file_name(skill) == SKILL_FILE).then(|| snapshot.get::<Routers>(&snapshot.root_of(skill)));
    routers.and_then(|routers| routers.0.get(skill).cloned()).unwrap_or_default()
}

impl Family for Intent {
    fn name(&self) -> &'static str {
        "intent"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::all()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        is_mapping(snapshot, path).then_some(Format::Yaml)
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
        let routing = is_mapping(snapshot, path).then(|| snapshot.routing(path)).flatten();
        routing
            .filter(|routing| routing.mapping.is_usable)
            .map(|routing| expectations::hints(&routing))
            .unwrap_or_default()
    }

    fn assists(&self, snapshot: &Snapshot, path: &Path, range: Span) -> Vec<Fix> {
        let context = is_mapping(snapshot, path).then(|| Context::new(snapshot, path)).flatten();
        context.map(|context| expectations::pins(&context, range)).unwrap_or_default()
    }

    fn subject(&self, snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
        is_mapping(snapshot, file).then(|| file.to_owned())
    }

    fn report(&self, snapshot: &Snapshot, subject: &Path) -> Result<Report, String> {
        Ok(report::report(snapshot, subject))
    }

    fn graph(&self, snapshot: &Snapshot, subject: &Path) -> Result<Graph, String> {
        route::usable(snapshot, subject)?;
        Ok(Context::new(snapshot, subject).map(|context| graph::graph(&context)).unwrap_or_default())
    }
}
