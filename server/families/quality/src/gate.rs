//! What the gates of the command line ask.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::report::Report;
use kleene_project::paths::relative;
use kleene_project::settings::{Config, Settings};

use crate::model::pairing;
use crate::scoring::scorecard::{Scorecard, UNREADABLE};
use crate::{DocumentRole, report};

pub struct GateOutcome {
    /// The document's path, as the report gives it.
    pub name: String,
    /// Out of 100.
    pub score: f64,
    /// It has passed if the gate opens.
    pub report: Report,
}

/// Scores any file in a role. `pack` stands in for the one that a plan names.
pub fn gate(snapshot: &Snapshot, path: &Path, role: DocumentRole, pack: Option<&Path>) -> Result<GateOutcome, String> {
    let card = Scorecard::new(snapshot, path, role, pack).ok_or(UNREADABLE)?;
    let base = Config::of(snapshot).base();
    let report = Report { passed: card.passes_gate(), ..report::report(&card, base) };
    Ok(GateOutcome { name: relative(path, base), score: card.score(), report })
}

/// Whether a file is recognised in a role.
pub fn is_in_role(snapshot: &Snapshot, path: &Path, role: DocumentRole) -> bool {
    pairing::role(snapshot, path) == Some(role)
}

/// The agent that takes a document in this role as its input, by the settings for a folder.
pub fn agent_for(snapshot: &Snapshot, folder: &Path, role: DocumentRole) -> String {
    let options = &Settings::of_folder(snapshot, folder).options;
    let (named, usual) = match role {
        DocumentRole::Pack => (&options.planner_agent, "implementation-planner"),
        DocumentRole::Plan => (&options.implementer_agent, "code-implementer"),
    };
    named.as_deref().unwrap_or(usual).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{CACHE_PLAN, Fixture, changed, text_of, workspace};

    #[test]
    fn a_critical_defect_shuts_the_gate_at_a_passing_score() {
        let outcome = |text: &str| {
            let snapshot = workspace(CACHE_PLAN, text).snapshot();
            let outcome = gate(&snapshot, &Fixture::path(CACHE_PLAN), DocumentRole::Plan, None).unwrap();
            assert_eq!(outcome.name, CACHE_PLAN);
            (outcome.score, outcome.report.passed)
        };
        assert_eq!(outcome(&text_of(CACHE_PLAN)), (100.0, true));
        assert_eq!(outcome(&changed(CACHE_PLAN, "## 🔄…## 📊", "")), (85.0, false));
    }
}
