//! The audit in JSON. Programs depend on these fields.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::record::FindingRecord;
use serde::Serialize;

use super::audit::AuditItem;
use super::matrix::JudgedItem;
use crate::authoring::evidence::Neighbour;
use crate::model::document::{Part, Status};
use crate::model::id::Id;
use crate::model::map::{Map, State};

#[derive(Serialize)]
pub(super) struct AuditRecord<'a> {
    pub(super) version: u32,
    pub(super) family: &'static str,
    pub(super) path: String,
    pub(super) domain: &'a str,
    pub(super) passed: bool,
    pub(super) counts: StateCounts,
    pub(super) matrix: Vec<ItemRecord<'a>>,
    pub(super) links: Vec<LinkRecord>,
    pub(super) evidence: Vec<EvidenceRecord>,
}

#[derive(Serialize)]
pub(super) struct StateCounts {
    pub(super) total: usize,
    pub(super) defined: usize,
    pub(super) undefined: usize,
    pub(super) predicted: usize,
    /// Documents, which are not in the total.
    pub(super) no_user_state: usize,
}

impl StateCounts {
    pub(super) fn of(map: &Map) -> StateCounts {
        let [defined, undefined, predicted] = Status::OF_STATES.map(|status| map.with_status(status).count());
        let no_user_state = map.with_status(Status::NoUserState).count();
        StateCounts { total: defined + undefined + predicted, defined, undefined, predicted, no_user_state }
    }
}

/// Only an item that has failed has a cause, a patch and a proposal.
#[derive(Serialize)]
pub(super) struct ItemRecord<'a> {
    id: &'static AuditItem,
    stage: usize,
    item: &'static str,
    status: &'static str,
    passed: usize,
    total: usize,
    failing: &'a [String],
    findings: Vec<FindingRecord>,
    unsure: Vec<FindingRecord>,
    cause: Option<&'static str>,
    patch: Option<&'a str>,
    proposal: Option<String>,
}

impl<'a> ItemRecord<'a> {
    pub(super) fn of(snapshot: &Snapshot, judged: &'a JudgedItem<'_>, base: &Path) -> ItemRecord<'a> {
        ItemRecord {
            id: judged.item,
            stage: judged.item.stage,
            item: judged.item.demand,
            status: judged.status(),
            passed: judged.passed(),
            total: judged.total,
            failing: &judged.failing,
            findings: judged.findings.iter().map(|found| found.record(snapshot, base)).collect(),
            unsure: judged.doubts.iter().map(|found| found.record(snapshot, base)).collect(),
            cause: judged.has_failed().then_some(judged.item.cause),
            patch: Some(&*judged.patch.diff).filter(|diff| !diff.is_empty()),
            proposal: judged.has_failed().then(|| judged.proposal()),
        }
    }
}

#[derive(Serialize)]
pub(super) struct LinkRecord {
    pub(super) from: Id,
    pub(super) to: Id,
    pub(super) exits_to: bool,
    pub(super) enters_from: bool,
    pub(super) status: &'static str,
}

impl LinkRecord {
    pub(super) fn all_of(map: &Map) -> Vec<LinkRecord> {
        let links = map.transitions.iter().map(|(&(from, to), ends)| LinkRecord {
            from: map.states[from].id,
            to: map.states[to].id,
            exits_to: ends.exit.is_some(),
            enters_from: ends.entry.is_some(),
            status: if ends.is_consistent() { "CONSISTENT" } else { "BROKEN" },
        });
        links.collect()
    }
}

#[derive(Serialize)]
pub(super) struct EvidenceRecord {
    id: Id,
    status: Status,
    defined_neighbours: Vec<NeighbourRecord>,
}

#[derive(Serialize)]
struct NeighbourRecord {
    id: Id,
    relation: &'static str,
    intent: String,
}

impl EvidenceRecord {
    pub(super) fn of(state: &State, near: &[Neighbour<'_>]) -> EvidenceRecord {
        let neighbour = |&Neighbour { state, relation }: &Neighbour<'_>| NeighbourRecord {
            id: state.id,
            relation,
            intent: state.document.told(Part::Intent),
        };
        EvidenceRecord {
            id: state.id,
            status: state.status(),
            defined_neighbours: near.iter().map(neighbour).collect(),
        }
    }
}
