use kleene_lint::{Sink, check};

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
    when: |_| true,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let status = set.root(set.files.members.anchor().0).and_then(|root| root.get("status"));
    if let Some(status) = status.filter(|_| set.is_skipped()) {
        set.report(sink, status, "All five files of this design set are LOCKED, so it is not checked. Use `--include-locked` to check it anyway.");
    }
}
