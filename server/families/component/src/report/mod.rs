//! The report and the graph of a workspace's components.

mod graph;
mod page;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

pub(crate) use graph::graph;
use kleene_db::Snapshot;
use kleene_lint::report::Report;
use kleene_lint::{Diagnose, Diagnostic, Group, Place, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::{Config, Settings, is_excluded};
use serde::Serialize;

use crate::checks;
use crate::checks::integration_points::threshold;
use crate::gap::{Gap, Layer};
use crate::model::file::File;
use crate::model::links::{Links, label, matrix};

#[derive(Serialize)]
struct ComponentReport {
    version: u32,
    family: &'static str,
    path: String,
    overall: Grade,
    checks: Vec<CheckRecord>,
    /// The gravest first, and then by who can mend them.
    gaps: Vec<GapRecord>,
    integration_summary: IntegrationSummary,
    components: Vec<ComponentRecord>,
}

#[derive(Serialize)]
struct CheckRecord {
    code: &'static str,
    layer: Layer,
    status: Grade,
}

#[derive(Serialize)]
struct GapRecord {
    code: &'static str,
    #[serde(flatten)]
    class: Gap,
    message: String,
    location: String,
}

#[derive(Serialize)]
struct IntegrationSummary {
    measured: usize,
    below_threshold: usize,
}

#[derive(Serialize)]
struct ComponentRecord {
    name: String,
    #[serde(rename = "type")]
    kind: &'static str,
    path: String,
    layers: Layers,
    integration_points: Vec<PointRecord>,
    total_count: usize,
    /// Only under the preset.
    threshold: Option<usize>,
    threshold_met: Option<bool>,
}

#[derive(Serialize)]
struct Layers {
    structure: Grade,
    integration: Grade,
    behavior: Grade,
}

#[derive(Serialize)]
struct PointRecord {
    relation: &'static str,
    target: String,
    location: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Grade {
    Pass,
    Warning,
    Fail,
}

impl Grade {
    fn of<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> Grade {
        match findings.into_iter().map(Diagnostic::severity).min() {
            Some(Severity::Error) => Grade::Fail,
            Some(Severity::Warning) => Grade::Warning,
            Some(Severity::Info) | None => Grade::Pass,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Grade::Pass => "pass",
            Grade::Warning => "warning",
            Grade::Fail => "fail",
        }
    }
}

pub(crate) fn report(snapshot: &Snapshot, root: &Path, diagnose: Diagnose) -> Report {
    let base = Config::of(snapshot).base();
    let (mut findings, mut components) = (Vec::new(), Vec::new());
    for file in files(snapshot, root) {
        let own = diagnose(snapshot, &file.path).diagnostics;
        components.push(component(snapshot, &file, &own, base));
        findings.extend(own);
    }
    let measured = components.iter().filter(|it| it.threshold.is_some()).count();
    let below_threshold = components.iter().filter(|it| it.threshold_met == Some(false)).count();
    let checks = checks::ALL.iter().filter(|check| measured > 0 || check.group != Group::Preset).map(|check| {
        let status = Grade::of(findings.iter().filter(|found| found.code() == check.code));
        CheckRecord { code: check.code, layer: check.traits.layer, status }
    });
    let report = ComponentReport {
        version: 1,
        family: "component",
        path: relative(root, base),
        overall: Grade::of(&findings),
        checks: checks.collect(),
        gaps: gaps(&findings, base),
        integration_summary: IntegrationSummary { measured, below_threshold },
        components,
    };
    Report::new(report.overall != Grade::Fail, page::page(&report), &report)
}

fn files(snapshot: &Snapshot, root: &Path) -> Vec<Arc<File>> {
    snapshot
        .walk(root)
        .unwrap_or_default()
        .iter()
        .filter(|path| !is_excluded(snapshot, path))
        .filter_map(|path| File::read(snapshot, path))
        .collect()
}

fn component(snapshot: &Snapshot, file: &File, findings: &[Diagnostic], base: &Path) -> ComponentRecord {
    let status = |layer: Layer| Grade::of(findings.iter().filter(|found| Gap::of(found).layer == layer));
    let points = points(snapshot, file, base);
    let needed = file.place.is_in_preset.then(|| threshold(&Settings::of(snapshot, &file.path), file.place.kind));
    ComponentRecord {
        name: file.name().unwrap_or_else(|| file.place.stem.clone()),
        kind: file.place.kind.name(),
        path: relative(&file.path, base),
        layers: Layers {
            structure: status(Layer::Structure),
            integration: status(Layer::Integration),
            behavior: status(Layer::Behavior),
        },
        total_count: points.len(),
        threshold: needed,
        threshold_met: needed.map(|needed| points.len() >= needed),
        integration_points: points,
    }
}

fn points(snapshot: &Snapshot, file: &File, base: &Path) -> Vec<PointRecord> {
    let points = matrix(snapshot, file).into_iter().filter_map(|((relation, target), (path, key))| {
        let place = Place { span: *snapshot.get::<Links>(&path).0.get(&key)?, text: snapshot.text(&path)?, path };
        Some(PointRecord { relation: relation.name(), target: label(&target), location: place.label(base) })
    });
    points.collect()
}

fn gaps(findings: &[Diagnostic], base: &Path) -> Vec<GapRecord> {
    let record = |found: &Diagnostic| GapRecord {
        code: found.code(),
        class: Gap::of(found),
        message: found.message().to_owned(),
        location: found.place.label(base),
    };
    let mut gaps: Vec<GapRecord> = findings.iter().map(record).collect();
    gaps.sort_by_key(|gap| (Reverse(gap.class.gravity), gap.class.mender));
    gaps
}

#[cfg(test)]
mod tests {
    use kleene_lint::testing::Analysis;
    use serde_json::json;

    use crate::Components;
    use crate::testing::Fixture;

    #[test]
    fn gaps_are_listed_from_the_gravest_and_count_against_their_own_layer() {
        let fixture = Fixture::new(
            "//- .claude/commands/a.md\n---\nagent: nobody\ncontext: fork\n---\n//- .opencode/agent/b.md\n---\nmode: sub-agent\n---\n",
        );
        let report = super::report(&fixture.snapshot(), &Fixture::root(), Components::diagnostics);
        let classes = [0, 1].map(|at| ["gap_severity", "fixability"].map(|key| &report.data["gaps"][at][key]));
        assert_eq!(classes, [["high", "auto"], ["medium", "delegate"]]);
        assert_eq!(
            report.data["components"][0]["layers"],
            json!({"structure": "pass", "integration": "warning", "behavior": "pass"})
        );
        assert!(!report.passed && report.page.to_text().contains("Gaps: high, has a fix"));
    }
}
