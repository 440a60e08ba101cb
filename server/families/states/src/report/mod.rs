//! The audit of a map: the matrix, each transition, and for each failure its cause and its patches.

pub(crate) mod audit;
pub(crate) mod graph;
mod matrix;
mod patch;
mod record;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_lint::{Diagnose, Diagnostic};
use kleene_project::paths::relative;
use kleene_project::settings::Config;
use kleene_syntax::wording::{and, count};

use self::matrix::JudgedItem;
use self::record::{AuditRecord, EvidenceRecord, ItemRecord, LinkRecord, StateCounts};
use crate::authoring::evidence::{self, Neighbour, Neighbourhood};
use crate::model::document::Status;
use crate::model::manifest;
use crate::model::map::{Map, State};

pub(crate) fn report(snapshot: &Snapshot, map: &Map, diagnose: Diagnose) -> Report {
    let files = map.states.iter().map(|state| state.path.clone()).chain(map.unread.iter().cloned());
    let files =
        files.chain(map.review.iter().map(|review| review.path.clone())).chain([map.folder.join(manifest::FILE)]);
    let files: BTreeSet<PathBuf> = files.filter(|file| snapshot.is_file(file)).collect();
    let findings: Vec<Diagnostic> = files.iter().flat_map(|file| diagnose(snapshot, file).diagnostics).collect();
    let matrix = matrix::judge(snapshot, map, &findings, files.len());
    let neighbourhood = Neighbourhood::of(map);
    let open = map.user_states().filter(|state| state.status() != Status::Defined);
    let open: Vec<_> = open.map(|state| (state, neighbourhood.defined_near(state))).collect();

    let base = Config::of(snapshot).base();
    let record = AuditRecord {
        version: 1,
        family: "states",
        path: relative(&map.folder, base),
        domain: map.domain(),
        passed: !matrix.iter().any(JudgedItem::has_failed),
        counts: StateCounts::of(map),
        matrix: matrix.iter().map(|judged| ItemRecord::of(snapshot, judged, base)).collect(),
        links: LinkRecord::all_of(map),
        evidence: open.iter().map(|(state, near)| EvidenceRecord::of(state, near)).collect(),
    };
    let mut page = Page::default();
    add_summary(&mut page, &record);
    add_stages(&mut page, &matrix);
    add_doubts(&mut page, &matrix, base);
    add_transitions(&mut page, &record.links);
    add_evidence(&mut page, &open);
    for judged in matrix.iter().filter(|judged| judged.has_failed()) {
        add_failure(&mut page, judged, base);
    }
    Report::new(record.passed, page, &record)
}

fn add_summary(page: &mut Page, record: &AuditRecord<'_>) {
    let StateCounts { total, defined, undefined, predicted, no_user_state } = record.counts;
    page.heading(1, format!("State map {}: {}", record.domain, if record.passed { "PASS" } else { "FAIL" }));
    let others = (no_user_state > 0).then(|| format!(" Marked NO USER STATE: {}.", count(no_user_state, "branch")));
    page.paragraph(format!(
        "{}: {defined} defined, {undefined} undefined, {predicted} predicted.{}",
        count(total, "state"),
        others.unwrap_or_default()
    ));
}

fn add_stages(page: &mut Page, matrix: &[JudgedItem<'_>]) {
    let line = |it: &JudgedItem<'_>| {
        let failing = if it.has_failed() { format!(" — {}", and(&it.failing)) } else { String::new() };
        let unsure = if it.doubts.is_empty() { String::new() } else { format!(", {} unsure", it.doubts.len()) };
        format!("{} {}: {} ({}/{}{unsure}{failing})", it.item, it.item.demand, it.status(), it.passed(), it.total)
    };
    for stage in matrix.chunk_by(|a, b| a.item.stage == b.item.stage) {
        let first = stage[0].item;
        page.heading(2, format!("Stage {} — {}", first.stage, first.stage_title())).list(stage.iter().map(line));
    }
}

fn add_doubts(page: &mut Page, matrix: &[JudgedItem<'_>], base: &Path) {
    let doubts = matrix.iter().flat_map(|judged| judged.doubts.iter().map(|found| (judged.item, found)));
    let lines: Vec<String> =
        doubts.map(|(item, found)| format!("{item} {}: {}", found.place.label(base), found.message())).collect();
    if !lines.is_empty() {
        page.heading(2, "Unsure: for a person to judge").list(lines);
    }
}

fn add_transitions(page: &mut Page, links: &[LinkRecord]) {
    let yes = |is_told: bool| if is_told { "YES" } else { "NO" }.to_owned();
    let row = |link: &LinkRecord| {
        vec![format!("{} → {}", link.from, link.to), yes(link.exits_to), yes(link.enters_from), link.status.to_owned()]
    };
    if !links.is_empty() {
        page.heading(2, "Transitions").table(&["Link", "Exits to", "Enters from", "Status"], links.iter().map(row));
    }
}

fn add_evidence(page: &mut Page, open: &[(&State, Vec<Neighbour<'_>>)]) {
    let supported = open.iter().filter(|(_, near)| !near.is_empty());
    let lines: Vec<String> =
        supported.map(|(state, near)| format!("{}: {}", state.id, evidence::summary(near))).collect();
    if !lines.is_empty() {
        page.heading(2, "Evidence for predictions: the defined states nearby").list(lines);
    }
}

fn add_failure(page: &mut Page, judged: &JudgedItem<'_>, base: &Path) {
    page.heading(2, format!("FAIL {}: {}", judged.item, judged.item.demand));
    page.list(judged.findings.iter().map(|found| format!("{}: {}", found.place.label(base), found.message())));
    page.paragraph(format!("Root cause: {}", judged.item.cause));
    if !judged.patch.diff.is_empty() {
        page.paragraph("Patch to the documents:").diff(&judged.patch.diff);
    }
    page.paragraph("Proposed addition to the instructions that wrote the map:").diff(&judged.proposal());
}
