//! From a text to the state of the flags, and from the state to a rule.

mod causes;
mod describe;
mod direction;
mod requests;
mod router;
mod table;
mod vocabulary;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use causes::{Cause, Sighting};
pub(crate) use describe::Buried;
pub(crate) use direction::{Inference, infer};
use kleene_db::{Query, Snapshot};
use kleene_project::settings::{Direction, Engine, Settings};
pub(crate) use router::{Condition, Decision, Logic, Place, Route, Router, Standing, State};
pub(crate) use table::place_in;
pub(crate) use vocabulary::{KeywordId, Vocabulary};

use crate::model::{Mapping, RuleId, read};

/// A mapping, ready to route under the settings in force.
pub(crate) struct Routing {
    pub(crate) mapping: Mapping,
    pub(crate) router: Router,
    pub(crate) direction: Direction,
    /// Whether the priorities decide the direction: nothing pins it, and the file writes `conditions`.
    pub(crate) may_be_inferred: bool,
    /// Why the direction is not the usual one, if nothing pins it.
    pub(crate) inference: Option<Inference>,
    best_fits: Vec<OnceLock<String>>,
}

struct Loaded(Option<Arc<Routing>>);

impl Query for Loaded {
    fn compute(snapshot: &Snapshot, path: &Path) -> Loaded {
        let Some(document) = snapshot.sound_yaml(path) else { return Loaded(None) };
        let mapping = read::read(path, document);
        let options = &Settings::of(snapshot, path).options;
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

impl Routing {
    /// `None` for a file that does not parse.
    pub(crate) fn of(snapshot: &Snapshot, path: &Path) -> Option<Arc<Routing>> {
        snapshot.get::<Loaded>(path).0.clone()
    }

    pub(crate) fn engine(&self) -> Engine {
        self.router.engine
    }

    /// The text that meets most of a rule's conditions and sets the fewest other flags.
    pub(crate) fn best_fit(&self, rule: RuleId) -> &str {
        self.best_fits[rule].get_or_init(|| self.router.best_fit(rule))
    }

    /// A rule's priority, so that smaller is better.
    pub(crate) fn priority_order(&self, rule: RuleId) -> i64 {
        self.direction.order(self.mapping.rules[rule].priority)
    }
}
