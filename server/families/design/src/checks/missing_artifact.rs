use kleene_db::Effort;
use kleene_lint::{Sink, check};
use kleene_project::root::root_of;
use kleene_syntax::Span;
use kleene_syntax::wording::{and, code};

use crate::model::members::{Artifact, only_serves_others};
use crate::model::set::Set;

check! {
    /// A design set that lacks one of its five files, or has one that is empty.
    ///
    /// It cannot be locked. Every check whose files are there still runs. A file that is not in the folder
    /// is found through a `*_ref` key, and an architecture also above an `epics/` folder.
    ///
    /// ```yaml bad
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }]
    /// //- architecture.yaml
    /// stack: [{ component: Storage, technology: SQLite }]
    /// //- tech.yaml
    /// libraries: [{ name: rusqlite, version: 0.32.1 }]
    /// //- plan.yaml
    /// execution_order: [{ feature: F1 }]
    /// ```
    code: "design/missing_artifact",
    severity: Warning,
    reads: Set,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    for artifact in Artifact::ALL
        .into_iter()
        .filter(|&artifact| set.files.document(artifact).is_some_and(|document| document.root().is_null()))
    {
        let message = "This file of the design set is empty, so the checks that need it do not run. Fill it in.";
        sink.report_in(set.path(artifact), Span::default(), message).data("missing", vec![artifact.file_name()]);
    }
    let members = &set.files.members;
    let missing: Vec<Artifact> =
        Artifact::ALL.into_iter().filter(|&artifact| members.path(artifact).is_none()).collect();
    // Until the walk is done, it is not known whether these files are there for sets elsewhere.
    let is_unsure = || {
        set.snapshot.effort() == Effort::Quick
            && members.path(Artifact::Plan).is_none()
            && set.snapshot.walk(&root_of(set.snapshot, members.anchor().1)).is_none()
    };
    if missing.is_empty() || is_unsure() || only_serves_others(set.snapshot, &members.folder) {
        return;
    }
    let roots = || members.own().filter_map(|(artifact, _)| set.root(artifact));
    let dangling = missing.iter().find_map(|artifact| {
        roots().find_map(|root| root.get(&artifact.ref_key()).filter(|path| path.filled_text().is_some()))
    });
    let Some(token) =
        dangling.or_else(|| roots().find_map(|root| Some(root.entry("status").or(root.entries().next())?.key)))
    else {
        return;
    };
    let cause = dangling
        .and_then(|path| path.text())
        .map(|path| format!(" There is no {} from here or from the root.", code(path)))
        .unwrap_or_default();
    let names: Vec<String> = missing.iter().map(|artifact| artifact.file_name()).collect();
    let message = format!(
        "This design set has no {}, so it cannot be locked and some checks do not run.{cause} Add what is missing, or point to it with a `*_ref` key.",
        and(&names)
    );
    set.report(sink, token, message).data("missing", names);
}
