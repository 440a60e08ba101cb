use kleene_lint::{Sink, check};

use super::NO_REPORT_ROW;
use crate::model::set::Set;

check! {
    /// A design set whose five files are all LOCKED, and which is therefore not checked.
    ///
    /// A fault in it goes unseen, even one from an edit that was made after the lock.
    ///
    /// `--include-locked`, or the setting `design.include_locked`, checks it anyway.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// status: LOCKED
    /// features: [{ id: F1, name: Search }]
    /// //- scenarios.yaml
    /// status: LOCKED
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// //- architecture.yaml
    /// status: LOCKED
    /// stack: [{ component: Storage, technology: SQLite }]
    /// //- tech.yaml
    /// status: LOCKED
    /// libraries: [{ name: rusqlite, version: 0.32.1 }]
    /// //- plan.yaml
    /// status: LOCKED
    /// execution_order: [{ feature: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// status: LOCKED
    /// features: [{ id: F1, name: Search }]
    /// //- scenarios.yaml
    /// status: LOCKED
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// //- architecture.yaml
    /// status: LOCKED
    /// stack: [{ component: Storage, technology: SQLite }]
    /// //- tech.yaml
    /// status: LOCKED
    /// libraries: [{ name: rusqlite, version: 0.32.1 }]
    /// //- plan.yaml
    /// status: DRAFT
    /// execution_order: [{ feature: F1 }]
    /// ```
    code: "design/locked",
    severity: Info,
    reads: Set,
    traits: NO_REPORT_ROW,
    when: |set| set.is_skipped(),
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let status = set.root(set.files.members.anchor().0).and_then(|root| root.get("status"));
    if let Some(status) = status {
        set.report(sink, status, "All five files of this design set are LOCKED, so it is not checked. Use `--include-locked` to check it anyway.");
    }
}

#[cfg(test)]
mod tests {
    use kleene_project::settings::Config;

    use crate::checks::missing_blast_radius;
    use crate::model::members::Artifact::*;
    use crate::testing::{Fixture, edited, summary};

    #[test]
    fn a_locked_set_is_checked_only_on_request() {
        let locked = edited(&[(Features, "    blast_radius: null\n", "")]).replace("DRAFT", "LOCKED");
        assert_eq!(summary(&locked), ["locked info LOCKED"]);
        assert_eq!(summary(&locked.replacen("LOCKED", "VALIDATED", 1)), ["V14 error F1"]);
        let mut config = Config::default();
        config.flags.include_locked = Some(true);
        assert_eq!(Fixture::with_config(&locked, config).all_diagnostics()[0].code(), missing_blast_radius::CHECK.code);
    }
}
