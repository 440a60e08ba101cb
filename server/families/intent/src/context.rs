//! One run of the checks over a mapping.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::checks::limit;
use kleene_lint::checks::limit::Excess;
use kleene_lint::{Check, Unit};
use kleene_project::settings::Settings;

use crate::brief::shorten_all;
use crate::checks;
use crate::fixes::guard::guard_all;
use crate::model::targets::Targets;
use crate::model::{Mapping, Rule, RuleId};
use crate::proof::survey::Survey;
use crate::routing::Routing;

/// What the checks look at: a mapping with its skills.
pub(crate) struct Context<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) routing: Arc<Routing>,
    pub(crate) survey: Arc<Survey>,
    pub(crate) targets: Arc<Targets>,
    /// Whether checks fire as their source words them.
    pub(crate) is_strict: bool,
}

impl<'a> Context<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, path: &Path) -> Option<Context<'a>> {
        let is_strict = Settings::of(snapshot, path).is_strict();
        Some(Context {
            snapshot,
            routing: Routing::of(snapshot, path)?,
            survey: snapshot.get(path),
            targets: snapshot.get(path),
            is_strict,
        })
    }

    pub(crate) fn mapping(&self) -> &Mapping {
        &self.routing.mapping
    }

    pub(crate) fn rule(&self, rule: RuleId) -> &Rule {
        &self.mapping().rules[rule]
    }

    /// A text that puts the rule in first place, or else the one that fits it best.
    pub(crate) fn example(&self, rule: RuleId) -> &str {
        self.survey.witness(rule).unwrap_or_else(|| self.routing.best_fit(rule))
    }

    pub(crate) fn run(&self, is_wanted: impl Fn(&Check) -> bool) -> Unit {
        let (mapping, path) = (self.mapping(), &self.mapping().path);
        let skills = self.targets.skills().iter().map(|skill| skill.path.clone());
        let mut unit = Unit::new(skills.chain([path.clone()]).collect());
        if let Some((span, message)) = &mapping.over_limit {
            unit.run(self.snapshot, path, &Excess::Own(*span, message), [&limit::CHECK]);
        }
        unit.run(self.snapshot, path, self, checks::ALL.iter().copied().filter(|check| is_wanted(check)));
        shorten_all(&mut unit, mapping);
        guard_all(&mut unit, self);
        unit.is_partial |= !mapping.is_usable || !self.survey.is_complete() || self.targets.unreadable.is_some();
        unit
    }
}

pub(crate) struct MappingUnit(pub(crate) Arc<Unit>);

impl Query for MappingUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> MappingUnit {
        let settings = Settings::of(snapshot, path);
        let unit = Context::new(snapshot, path).map(|context| context.run(|check| check.can_run(&settings)));
        MappingUnit(Arc::new(unit.unwrap_or_else(|| Unit { is_partial: true, ..Unit::new(vec![path.to_owned()]) })))
    }
}
