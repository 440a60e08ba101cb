//! The audit of a map: the matrix, each transition, and for each failure its cause and its patches.

pub(crate) mod audit;
pub(crate) mod graph;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use audit::{COMPLETE, Counted, EXACT, EXPLAINED, ITEMS, Item, STAGES};
use kleene_db::Snapshot;
use kleene_lint::fix::Change;
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_lint::{Diagnose, Diagnostic, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::{Config, Settings};
use kleene_syntax::edit;
use kleene_syntax::wording::{and, count};
use serde_json::{Value, json};
use similar::TextDiff;

use crate::authoring::evidence;
use crate::checks;
use crate::model::document::Status;
use crate::model::manifest;
use crate::model::map::{Map, State};

struct Verdict<'a> {
    item: &'static Item,
    total: usize,
    /// The states, links or items that fail it.
    failing: Vec<String>,
    findings: Vec<&'a Diagnostic>,
    /// As a unified diff.
    patch: String,
    is_exact: bool,
    is_skipped: bool,
}

impl Verdict<'_> {
    fn status(&self) -> &'static str {
        match (self.failing.is_empty(), self.is_skipped) {
            (false, _) => "FAIL",
            (true, true) => "SKIP",
            (true, false) => "PASS",
        }
    }

    fn total(&self) -> usize {
        self.total.max(self.failing.len())
    }

    fn passed(&self) -> usize {
        self.total() - self.failing.len()
    }

    fn stage(&self) -> usize {
        usize::from(self.item.id.as_bytes()[0] - b'0')
    }

    fn proposal(&self) -> String {
        format!("@@ Stage {}: {} @@\n+ - {}\n", self.stage(), STAGES[self.stage() - 1], self.item.instruction)
    }
}

pub(crate) fn report(snapshot: &Snapshot, map: &Map, diagnose: Diagnose) -> Report {
    let files = map.states.iter().map(|state| state.path.clone()).chain(map.unread.iter().cloned());
    let files =
        files.chain(map.review.iter().map(|review| review.path.clone())).chain([map.folder.join(manifest::FILE)]);
    let files: BTreeSet<PathBuf> = files.filter(|file| snapshot.is_file(file)).collect();
    let findings: Vec<Diagnostic> = files.iter().flat_map(|file| diagnose(snapshot, file).diagnostics).collect();
    let verdicts = verdicts(snapshot, map, &findings, files.len());
    let passed = verdicts.iter().all(|verdict| verdict.failing.is_empty());
    let [defined, undefined, predicted] = Status::OF_STATES.map(|status| map.with_status(status).count());
    let (base, total) = (Config::of(snapshot).base(), defined + undefined + predicted);

    let mut page = Page::default();
    page.heading(1, format!("State map {}: {}", map.domain(), if passed { "PASS" } else { "FAIL" }));
    page.paragraph(format!(
        "{}: {defined} defined, {undefined} undefined, {predicted} predicted.",
        count(total, "state")
    ));
    for (stage, verdicts) in verdicts.chunk_by(|a, b| a.stage() == b.stage()).enumerate() {
        page.heading(2, format!("Stage {} — {}", stage + 1, STAGES[stage])).list(verdicts.iter().map(|it| {
            let failing = if it.failing.is_empty() { String::new() } else { format!(" — {}", and(&it.failing)) };
            format!("{} {}: {} ({}/{}{failing})", it.item.id, it.item.demand, it.status(), it.passed(), it.total())
        }));
    }
    let links = links(map, &mut page);
    let evidence = evidence(map, &mut page);
    for verdict in verdicts.iter().filter(|verdict| !verdict.failing.is_empty()) {
        page.heading(2, format!("FAIL {}: {}", verdict.item.id, verdict.item.demand));
        page.list(verdict.findings.iter().map(|found| format!("{}: {}", found.place.label(base), found.message())));
        page.paragraph(format!("Root cause: {}", verdict.item.cause));
        if !verdict.patch.is_empty() {
            page.paragraph("Patch to the documents:").diff(&verdict.patch);
        }
        page.paragraph("Proposed addition to the instructions that wrote the map:").diff(&verdict.proposal());
    }

    let matrix = verdicts.iter().map(|it| {
        let of_failure = |text: String| Some(text).filter(|text| !it.failing.is_empty() && !text.is_empty());
        json!({
            "id": it.item.id, "stage": it.stage(), "item": it.item.demand, "status": it.status(),
            "passed": it.passed(), "total": it.total(), "failing": it.failing,
            "findings": it.findings.iter().map(|found| json!(found.record(snapshot, base))).collect::<Value>(),
            "cause": of_failure(it.item.cause.to_owned()), "patch": of_failure(it.patch.clone()),
            "proposal": of_failure(it.proposal()),
        })
    });
    let data = json!({
        "version": 1, "family": "states", "path": relative(&map.folder, base), "domain": map.domain(), "passed": passed,
        "counts": {"total": total, "defined": defined, "undefined": undefined, "predicted": predicted},
        "matrix": matrix.collect::<Value>(), "links": links, "evidence": evidence,
    });
    Report { passed, page, data }
}

fn verdicts<'a>(snapshot: &Snapshot, map: &Map, findings: &'a [Diagnostic], files: usize) -> Vec<Verdict<'a>> {
    let settings =
        Settings::of(snapshot, &map.states.first().map_or(map.folder.join(manifest::FILE), |it| it.path.clone()));
    let is_off = |name: &&str| checks::ALL.iter().any(|check| check.name() == *name && !check.is_on(&settings));
    let items_of = |found: &'a Diagnostic| found.data().get("audit").and_then(Value::as_array).into_iter().flatten();
    let of_map = ITEMS.iter().filter(|item| item.counts != Counted::Audit).map(|&item| {
        let findings: Vec<_> = findings.iter().filter(|found| items_of(found).any(|id| id == item.id)).collect();
        let is_by_state = !matches!(item.counts, Counted::Branches | Counted::Links | Counted::Transitions);
        let subject = |found: &&Diagnostic| match found.data().get("state").and_then(Value::as_str) {
            Some(id) if is_by_state => id.to_owned(),
            _ => found
                .related
                .first()
                .filter(|_| item.counts == Counted::Branches)
                .map_or(&found.place, |it| &it.0)
                .label(&map.folder),
        };
        let failing: BTreeSet<String> = findings.iter().map(subject).collect();
        let (patch, is_exact) = patch(snapshot, &findings);
        let is_skipped = item.checks.iter().any(is_off);
        Verdict {
            item,
            total: population(map, item.counts),
            failing: Vec::from_iter(failing),
            findings,
            patch,
            is_exact,
            is_skipped,
        }
    });
    let mut verdicts: Vec<Verdict<'_>> = of_map.collect();

    let ids = |wanted: fn(&Verdict<'_>) -> bool| -> Vec<String> {
        verdicts.iter().filter(|it| wanted(it)).map(|it| it.item.id.to_owned()).collect()
    };
    let unexplained: Vec<_> = findings
        .iter()
        .filter(|found| found.severity() == Severity::Error && items_of(found).next().is_none())
        .collect();
    let unexplained_files: BTreeSet<String> =
        unexplained.iter().map(|it| relative(&it.place.path, &map.folder)).collect();
    let own = [
        (&COMPLETE, verdicts.len(), ids(|it| it.is_skipped), Vec::new()),
        (&EXPLAINED, files, Vec::from_iter(unexplained_files), unexplained),
        (&EXACT, ids(|it| !it.failing.is_empty()).len(), ids(|it| !it.is_exact), Vec::new()),
    ];
    verdicts.extend(own.map(|(item, total, failing, findings)| Verdict {
        item,
        total,
        failing,
        findings,
        patch: String::new(),
        is_exact: true,
        is_skipped: false,
    }));
    verdicts
}

fn population(map: &Map, counted: Counted) -> usize {
    let with = |status: Status| map.with_status(status).count();
    match counted {
        Counted::States | Counted::Audit => map.user_states().count(),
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

/// The preferred fixes as one diff, and whether it mends every finding.
fn patch(snapshot: &Snapshot, findings: &[&Diagnostic]) -> (String, bool) {
    let mut by_file: BTreeMap<PathBuf, Vec<kleene_syntax::TextEdit>> = BTreeMap::new();
    let mut is_exact = true;
    for found in findings {
        let fix = found.fixes(snapshot).into_iter().find(|fix| fix.is_preferred);
        is_exact &= fix.is_some();
        for change in fix.into_iter().flat_map(|fix| fix.changes) {
            if let Change::Edit { path, edits } = change {
                by_file.entry(path).or_default().extend(edits);
            }
        }
    }
    let diffs = by_file.into_iter().filter_map(|(path, mut edits)| {
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        // Two additions to one list replace the same placeholder.
        edits.dedup_by(|later, earlier| {
            let overlaps = later.span.start() < earlier.span.end();
            earlier.text.extend((overlaps && later.span == earlier.span).then_some(&*later.text));
            overlaps
        });
        let (old, name) = (snapshot.text(&path)?, relative(&path, Config::of(snapshot).base()));
        let new = edit::apply(&old, &edits);
        let diff = TextDiff::from_lines(old.as_str(), &new);
        Some(diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string())
    });
    (diffs.collect(), is_exact)
}

fn links(map: &Map, page: &mut Page) -> Value {
    let rows = map
        .transitions
        .iter()
        .map(|(&(from, to), ends)| (map.states[from].id, map.states[to].id, ends.exit.is_some(), ends.entry.is_some()));
    let status = |is_consistent: bool| if is_consistent { "CONSISTENT" } else { "BROKEN" };
    let yes = |is_told: bool| if is_told { "YES" } else { "NO" }.to_owned();
    if !map.transitions.is_empty() {
        let cells = rows.clone().map(|(from, to, exits, enters)| {
            vec![format!("{from} → {to}"), yes(exits), yes(enters), status(exits && enters).to_owned()]
        });
        page.heading(2, "Transitions").table(&["Link", "Exits to", "Enters from", "Status"], cells);
    }
    rows.map(|(from, to, exits, enters)| json!({"from": from, "to": to, "exits_to": exits, "enters_from": enters, "status": status(exits && enters)}))
        .collect()
}

fn evidence(map: &Map, page: &mut Page) -> Value {
    let neighbourhood = evidence::Neighbourhood::of(map);
    let open = map.user_states().filter(|state| state.status() != Status::Defined);
    let open: Vec<_> = open.map(|state| (state, neighbourhood.defined_near(state))).collect();
    let lines = open
        .iter()
        .filter(|(_, near)| !near.is_empty())
        .map(|(state, near)| format!("{}: {}", state.id, evidence::summary(near)));
    let lines: Vec<String> = lines.collect();
    if !lines.is_empty() {
        page.heading(2, "Evidence for predictions: the defined states nearby").list(lines);
    }
    let entry = |(state, near): &(&State, Vec<evidence::Neighbour<'_>>)| {
        let near = near.iter().map(|it| json!({"id": it.state.id, "relation": it.relation, "intent": it.state.document.told(crate::model::document::Part::Intent)}));
        json!({"id": state.id, "status": state.status(), "defined_neighbours": near.collect::<Value>()})
    };
    open.iter().map(entry).collect()
}
