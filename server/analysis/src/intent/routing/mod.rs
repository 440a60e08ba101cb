//! From a text to the state of the flags, and from the state to a rule.

mod describe;
mod direction;
mod requests;
mod router;
mod vocabulary;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::model::{Mapping, RuleId};
use super::read;
use crate::db::{Query, Snapshot};
pub(super) use describe::Buried;
pub use direction::Direction;
pub(super) use direction::{Inference, infer};
pub(super) use router::{Condition, Logic, Place, Route, Router, Standing, State, Verdict};
pub(super) use vocabulary::{KeywordId, Vocabulary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// The rule with the most hard matches wins.
    #[default]
    Ranked,
    /// The first rule whose conditions are all hard matches wins.
    FirstMatch,
}

/// A mapping, ready to route under the settings in force.
pub(super) struct Routing {
    pub(super) mapping: Mapping,
    pub(super) router: Router,
    pub(super) direction: Direction,
    /// Whether the priorities decide the direction: nothing pins it, and the file writes `conditions`.
    pub(super) may_be_inferred: bool,
    /// Why the direction is not the usual one, if nothing pins it.
    pub(super) inference: Option<Inference>,
    best_fits: Vec<OnceLock<String>>,
}

struct Loaded(Option<Arc<Routing>>);

impl Query for Loaded {
    fn compute(snapshot: &Snapshot, path: &Path) -> Loaded {
        let Some(document) = snapshot.sound_yaml(path) else { return Loaded(None) };
        let mapping = read::read(path, document);
        let options = &snapshot.settings(path).options;
        let may_be_inferred = options.priority.is_none() && mapping.rules.iter().any(|rule| rule.uses_plural_key);
        let inference =
            may_be_inferred.then(|| infer(mapping.rules.iter().map(|rule| (rule, rule.priority)))).flatten();
        let direction =
            options.priority.unwrap_or(if inference.is_some() { Direction::HigherWins } else { Direction::LowerWins });
        let router = Router::new(&mapping, options.engine.unwrap_or_default(), direction);
        let best_fits = vec![OnceLock::new(); mapping.rules.len()];
        Loaded(Some(Arc::new(Routing { mapping, router, direction, may_be_inferred, inference, best_fits })))
    }
}

impl Snapshot {
    /// `None` for a file that does not parse.
    pub(super) fn routing(&self, path: &Path) -> Option<Arc<Routing>> {
        self.get::<Loaded>(path).0.clone()
    }
}

impl Routing {
    pub(super) fn engine(&self) -> Engine {
        self.router.engine
    }

    /// The text that meets most of a rule's conditions and sets the fewest other flags.
    pub(super) fn best_fit(&self, rule: RuleId) -> &str {
        self.best_fits[rule].get_or_init(|| self.router.best_fit(rule))
    }

    /// A rule's priority, so that smaller is better.
    pub(super) fn priority_order(&self, rule: RuleId) -> i64 {
        self.direction.order(self.mapping.rules[rule].priority)
    }
}
