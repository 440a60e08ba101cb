use kleene_lint::{Sink, check};
use kleene_syntax::Span;
use kleene_syntax::wording::{and, code};

use super::NO_REPORT_ROW;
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
    traits: NO_REPORT_ROW,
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
    if missing.is_empty() {
        return;
    }
    // Until every set of the root is found, it is not known whether these files are there for sets elsewhere.
    let (serves_others, is_provisional) =
        set.snapshot.watch_provisional(|snapshot| only_serves_others(snapshot, &members.folder));
    if serves_others || is_provisional {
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

#[cfg(test)]
mod tests {
    use kleene_db::Effort;

    use super::CHECK;
    use crate::SetUnit;
    use crate::model::members::Artifact;
    use crate::testing::{Fixture, clean, edited, summary};

    #[test]
    fn a_missing_or_empty_member_gives_one_finding() {
        for artifact in Artifact::ALL {
            let without = edited(&[]).replace(&format!("//- {}", artifact.file_name()), "//- other.txt");
            assert_eq!(summary(&without), ["missing_artifact warning status"]);
            let empty = edited(&[]).replace(&clean(artifact), "# To do.\n");
            assert_eq!(summary(&empty), ["missing_artifact warning "]);
        }
    }

    /// How many findings a quick snapshot has for the set in a folder, and whether that is provisional.
    fn quick_count(fixture: &Fixture, name: &str) -> (usize, bool) {
        // Not through `Family::units`, whose search for the file's sets is provisional by itself.
        let folder = Fixture::path(name);
        let snapshot = fixture.database.snapshot(Effort::Quick);
        snapshot.watch_provisional(|snapshot| snapshot.get::<SetUnit>(&folder).0.findings.len())
    }

    #[test]
    fn the_silence_of_a_quick_snapshot_is_not_kept_for_a_full_one() {
        let fixture = Fixture::new("//- a/scenarios.yaml\nscenarios: [{ id: S1, feature_ref: F1 }]\n");
        assert_eq!(quick_count(&fixture, "a"), (0, true));
        assert_eq!(fixture.diagnostics("a/scenarios.yaml")[0].code(), CHECK.code);
        assert_eq!(quick_count(&fixture, "a"), (1, false));
    }

    #[test]
    fn a_quick_snapshot_does_not_blame_a_shared_folder_whose_set_it_has_yet_to_find() {
        let scenarios = "scenarios: [{ id: S1, feature_ref: F1 }]\n";
        let earlier: String = (0..100).map(|number| format!("//- a{number}/scenarios.yaml\n{scenarios}")).collect();
        let fixture = Fixture::new(&format!(
            "{earlier}//- shared/scenarios.yaml\n{scenarios}\
             //- user/plan.yaml\nscenarios_ref: shared/scenarios.yaml\nexecution_order: [{{ scenario_gate: [S1] }}]\n"
        ));
        fixture.snapshot().walk(&Fixture::root());
        assert_eq!(quick_count(&fixture, "shared"), (0, true));
        assert!(fixture.diagnostics("shared/scenarios.yaml").is_empty());
    }
}
