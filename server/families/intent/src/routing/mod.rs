//! From a text to the state of the flags, and from the state to a rule.

mod causes;
mod describe;
mod direction;
mod engine;
mod requests;
mod router;
mod table;
mod vocabulary;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use causes::{Cause, Sighting};
pub(crate) use direction::{Inference, infer};
pub(crate) use engine::{Sign, Surroundings};
use kleene_db::{Effort, Query, Snapshot};
use kleene_project::plugin::plugin_root_of;
use kleene_project::settings::{Direction, Engine, Settings};
use kleene_syntax::Text;
pub(crate) use router::{Condition, Decision, Logic, Place, Route, Router, Standing, State};
pub(crate) use table::place_in;
pub(crate) use vocabulary::{KeywordId, Vocabulary};

use crate::model::discovery::is_mapping;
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
    /// Why the engine is `first-match`, if nothing pins it.
    pub(crate) engine_sign: Option<Sign>,
    best_fits: Vec<OnceLock<String>>,
}

struct Loaded(Option<Arc<Routing>>);

impl Query for Loaded {
    fn compute(snapshot: &Snapshot, path: &Path) -> Loaded {
        Loaded(Routing::load(snapshot, path, &|| snapshot.get(path)))
    }
}

impl Routing {
    /// The mapping at `path`, amid some commands and a workflow.
    fn load(snapshot: &Snapshot, path: &Path, surroundings: &dyn Fn() -> Arc<Surroundings>) -> Option<Arc<Routing>> {
        let mapping = read::read(path, snapshot.sound_yaml(path)?);
        let options = &Settings::of(snapshot, path).options;
        let may_be_inferred = options.priority.is_none() && mapping.rules.iter().any(|rule| rule.uses_plural_key);
        let inference =
            may_be_inferred.then(|| infer(mapping.rules.iter().map(|rule| (rule, rule.priority)))).flatten();
        let direction =
            options.priority.unwrap_or(if inference.is_some() { Direction::HigherWins } else { Direction::LowerWins });
        let engine_sign = options.engine.is_none().then(|| surroundings().sign_for(&mapping)).flatten();
        let engine = options.engine.unwrap_or(if engine_sign.is_some() { Engine::FirstMatch } else { Engine::Ranked });
        let router = Router::new(&mapping, engine, direction);
        let best_fits = vec![OnceLock::new(); mapping.rules.len()];
        Some(Arc::new(Routing { mapping, router, direction, may_be_inferred, inference, engine_sign, best_fits }))
    }

    /// A version of the mapping at `other`. A copy or a pipe is read as if it stood in that one's place.
    pub(crate) fn as_version_of(snapshot: &Snapshot, path: &Path, other: &Path) -> Option<Arc<Routing>> {
        let standing = |file: &Path| (snapshot.get::<Surroundings>(file).is_used, is_mapping(snapshot, file));
        let plugin = plugin_root_of(snapshot, path);
        let is_copy =
            standing(path) < standing(other) && (plugin.is_none() || plugin == plugin_root_of(snapshot, other));
        Routing::load(snapshot, path, &|| snapshot.get(if is_copy { other } else { path }))
    }

    /// What the mapping would be with another text, which may have other directives too.
    pub(crate) fn with_text(snapshot: &Snapshot, path: &Path, text: Text) -> Option<Arc<Routing>> {
        let mut copy = snapshot.fork();
        copy.set_buffer(path, Some(text));
        Routing::load(&copy.snapshot(Effort::Full), path, &|| snapshot.get(path))
    }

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
