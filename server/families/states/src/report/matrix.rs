//! How a map fares on each item of the audit.

use std::collections::BTreeSet;

use kleene_db::Snapshot;
use kleene_lint::{Diagnostic, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::Settings;

use super::audit::{AboutState, AuditItem, COMPLETE, Counted, EXACT, EXPLAINED, FailedItems, ITEMS_OF_MAP, UnsureItem};
use super::patch::{Patch, patch};
use crate::checks;
use crate::model::document::Status;
use crate::model::manifest;
use crate::model::map::{Map, State};

pub(super) struct JudgedItem<'a> {
    pub(super) item: &'static AuditItem,
    pub(super) total: usize,
    /// The states, links or items that fail it.
    pub(super) failing: Vec<String>,
    pub(super) findings: Vec<&'a Diagnostic>,
    /// The findings that leave it in doubt.
    pub(super) doubts: Vec<&'a Diagnostic>,
    pub(super) patch: Patch,
    /// Whether a check that decides it is off.
    is_skipped: bool,
}

impl<'a> JudgedItem<'a> {
    fn new(item: &'static AuditItem, total: usize, failing: BTreeSet<String>, findings: Vec<&'a Diagnostic>) -> Self {
        let (total, failing) = (total.max(failing.len()), Vec::from_iter(failing));
        JudgedItem { item, total, failing, findings, doubts: Vec::new(), patch: Patch::default(), is_skipped: false }
    }

    pub(super) fn has_failed(&self) -> bool {
        !self.failing.is_empty()
    }

    pub(super) fn status(&self) -> &'static str {
        match (self.has_failed(), self.is_skipped) {
            (true, _) => "FAIL",
            (false, true) => "SKIP",
            (false, false) => "PASS",
        }
    }

    pub(super) fn passed(&self) -> usize {
        self.total - self.failing.len()
    }

    /// The item's instruction, as an addition to its stage.
    pub(super) fn proposal(&self) -> String {
        format!("@@ Stage {}: {} @@\n+ - {}\n", self.item.stage, self.item.stage_title(), self.item.instruction)
    }
}

/// Every item, in order. `findings` are those of all the map's `files`.
pub(super) fn judge<'a>(
    snapshot: &Snapshot,
    map: &Map,
    findings: &'a [Diagnostic],
    files: usize,
) -> Vec<JudgedItem<'a>> {
    let first = map.states.first().map_or(map.folder.join(manifest::FILE), |state| state.path.clone());
    let settings = Settings::of(snapshot, &first);
    let judge_item = |&item: &&'static AuditItem| {
        let doubts =
            findings.iter().filter(|found| found.get::<UnsureItem>().is_some_and(|it| it.unsure == item)).collect();
        let findings: Vec<_> = findings.iter().filter(|found| items_failed_by(found).contains(&item)).collect();
        let failing = findings.iter().map(|found| culprit(map, item.counts, found)).collect();
        JudgedItem {
            doubts,
            patch: patch(snapshot, &findings),
            is_skipped: checks::ALL.iter().any(|check| check.traits.0.contains(&item) && !check.is_on(&settings)),
            ..JudgedItem::new(item, population(map, item.counts), failing, findings)
        }
    };
    let mut matrix: Vec<JudgedItem<'_>> = ITEMS_OF_MAP.iter().map(judge_item).collect();

    let ids = |is_wanted: fn(&JudgedItem<'_>) -> bool| -> BTreeSet<String> {
        matrix.iter().filter(|judged| is_wanted(judged)).map(|judged| judged.item.to_string()).collect()
    };
    let is_unexplained = |found: &&Diagnostic| {
        found.severity() == Severity::Error && items_failed_by(found).is_empty() && found.get::<UnsureItem>().is_none()
    };
    let unexplained: Vec<_> = findings.iter().filter(is_unexplained).collect();
    let unexplained_files = unexplained.iter().map(|found| relative(&found.place.path, &map.folder)).collect();
    let last_stage = [
        JudgedItem::new(&COMPLETE, matrix.len(), ids(|it| it.is_skipped), Vec::new()),
        JudgedItem::new(&EXPLAINED, files, unexplained_files, unexplained),
        JudgedItem::new(&EXACT, ids(|it| it.has_failed()).len(), ids(|it| it.patch.is_partial), Vec::new()),
    ];
    matrix.extend(last_stage);
    matrix
}

fn items_failed_by(found: &Diagnostic) -> &[&'static AuditItem] {
    found.get::<FailedItems>().map_or(&[], |failed| &failed.audit)
}

/// The one of the counted things that a finding is about: the id of a state, or else a place.
fn culprit(map: &Map, counted: Counted, found: &Diagnostic) -> String {
    match (counted, found.get::<AboutState>()) {
        (Counted::Branches, _) => found.related.first().map_or(&found.place, |(branch, _)| branch).label(&map.folder),
        (Counted::Links | Counted::Transitions, _) | (_, None) => found.place.label(&map.folder),
        (_, Some(about)) => about.state.to_string(),
    }
}

fn population(map: &Map, counted: Counted) -> usize {
    let with = |status: Status| map.with_status(status).count();
    match counted {
        Counted::States | Counted::Audit => map.user_states().count(),
        Counted::Documents => map.states.len(),
        Counted::Defined => with(Status::Defined),
        Counted::Undefined => with(Status::Undefined),
        Counted::Predicted => with(Status::Predicted),
        Counted::Open => with(Status::Undefined) + with(Status::Predicted),
        Counted::Branches => map.sources.iter().map(|source| source.branches.all.len()).sum(),
        Counted::Links => {
            let sheets = map.states.iter().map(|it| &it.document.sheet).chain(map.review.iter().map(|it| &it.sheet));
            sheets.map(|sheet| sheet.markdown.links.len()).sum()
        }
        Counted::Transitions => {
            map.transitions.len() + map.states.iter().flat_map(State::steps).filter(|(_, it)| it.is_none()).count()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_check_that_is_off_leaves_its_own_items_unjudged() {
        let skipped_without = |code: &str| {
            let fixture = Fixture::new(&format!(
                "//- .kleene.yaml\nchecks: {{{code}: off}}\n//- map/S-001-a.md\n# State: S-001\n"
            ));
            let snapshot = fixture.snapshot();
            let matrix = judge(&snapshot, &snapshot.get::<Map>(&Fixture::path("map")), &[], 1);
            matrix.into_iter().find(|judged| *judged.item == COMPLETE).unwrap().failing.join(" ")
        };
        for (name, items) in [
            ("broken_link", "4.3 5.1"),
            ("code_terms", "1.3"),
            ("duplicate_id", "4.1"),
            ("impossible_transition", "5.1"),
            ("manifest", ""),
            ("missing_field", "1.1 1.2 3.3 4.1 4.2"),
            ("missing_source", "2.1 2.3"),
            ("one_way_transition", "5.2"),
            ("orphan", "5.3"),
            ("prediction", "3.1 3.2 3.3 3.4"),
            ("review", "6.1 6.2 6.3 6.4"),
            ("sources_not_listed", "2.2"),
            ("stale_reference", "1.1 1.2 1.4"),
            ("stub", "4.2"),
            ("unmapped_branch", "1.4"),
            ("unread_source", "1.4"),
        ] {
            assert_eq!(skipped_without(&format!("states/{name}")), items, "{name}");
        }
        assert_eq!(skipped_without("states").split(' ').count(), ITEMS_OF_MAP.len());
    }
}
