//! The report and the graph of a workspace's components.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::graph::{Graph, NodeShape, Tone};
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_lint::{Diagnose, Diagnostic, Group, Place, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::{Config, Settings, is_excluded};
use kleene_syntax::wording::count;
use serde_json::{Value, json};

use crate::checks;
use crate::checks::integration_points::threshold;
use crate::model::file::File;
use crate::model::links::{Links, Relation, Target, label, matrix};
use crate::model::place::Kind;

const LAYERS: [&str; 3] = ["structure", "integration", "behavior"];

fn files(snapshot: &Snapshot, root: &Path) -> Vec<Arc<File>> {
    snapshot
        .walk(root)
        .unwrap_or_default()
        .iter()
        .filter(|path| !is_excluded(snapshot, path))
        .filter_map(|path| File::read(snapshot, path))
        .collect()
}

fn status<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> &'static str {
    let severities: Vec<Severity> = findings.into_iter().map(Diagnostic::severity).collect();
    [(Severity::Error, "fail"), (Severity::Warning, "warning")]
        .into_iter()
        .find(|(severity, _)| severities.contains(severity))
        .map_or("pass", |(_, status)| status)
}

pub(crate) fn report(snapshot: &Snapshot, root: &Path, diagnose: Diagnose) -> Report {
    let base = Config::of(snapshot).base();
    let (mut all, mut components, mut rows, mut matrices) = (Vec::new(), Vec::new(), Vec::new(), Page::default());
    let (mut measured, mut below) = (0, 0);
    for file in files(snapshot, root) {
        let findings = diagnose(snapshot, &file.path).diagnostics;
        let layers = LAYERS.map(|layer| status(findings.iter().filter(|found| checks::layer(found.check()) == layer)));
        let (path, name) = (relative(&file.path, base), file.name().unwrap_or(file.place.stem.clone()));
        let points: Vec<[String; 3]> = matrix(snapshot, &file)
            .into_iter()
            .filter_map(|((relation, target), (path, key))| {
                let place =
                    Place { span: *snapshot.get::<Links>(&path).0.get(&key)?, text: snapshot.text(&path)?, path };
                Some([relation.name().to_owned(), label(&target), place.label(base)])
            })
            .collect();
        let needed = file.place.is_in_preset.then(|| threshold(&Settings::of(snapshot, &file.path), file.place.kind));
        measured += usize::from(needed.is_some());
        below += usize::from(needed.is_some_and(|needed| points.len() < needed));
        let tally = needed.map_or(points.len().to_string(), |needed| format!("{} of {needed}", points.len()));
        rows.push([&path, file.place.kind.name(), layers[0], layers[1], layers[2], &tally].map(str::to_owned).to_vec());
        if !points.is_empty() {
            matrices
                .heading(3, format!("{} {name}: {tally}", file.place.kind.name()))
                .table(&["Relation", "Target", "Where"], points.iter().map(|point| point.to_vec()));
        }
        components.push(json!({
            "name": name,
            "type": file.place.kind.name(),
            "path": path,
            "layers": {"structure": layers[0], "integration": layers[1], "behavior": layers[2]},
            "integration_points": points.iter().map(|[relation, target, location]| json!({"relation": relation, "target": target, "location": location})).collect::<Value>(),
            "total_count": points.len(),
            "threshold": needed,
            "threshold_met": needed.map(|needed| points.len() >= needed),
        }));
        all.extend(findings);
    }

    let overall = status(&all);
    let mut page = Page::default();
    page.heading(1, format!("Components: {overall}")).paragraph(format!(
        "{}, with {}.",
        count(components.len(), "component"),
        count(all.len(), "gap")
    ));
    page.table(&["File", "Type", "Structure", "Integration", "Behaviour", "Points"], rows);
    // A syntax error has no class of its own.
    let class = |found: &Diagnostic, key: &str, otherwise: &'static str| {
        found.data().get(key).and_then(Value::as_str).unwrap_or(otherwise).to_owned()
    };
    let mut gaps = Vec::new();
    for severity in ["critical", "high", "medium", "low"] {
        for (fixability, mender) in
            [("auto", "has a fix"), ("delegate", "an agent can mend"), ("user", "a person must decide")]
        {
            let own: Vec<&Diagnostic> = all
                .iter()
                .filter(|found| {
                    class(found, "gap_severity", "critical") == severity
                        && class(found, "fixability", "delegate") == fixability
                })
                .collect();
            if !own.is_empty() {
                page.heading(2, format!("Gaps: {severity}, {mender}"))
                    .list(own.iter().map(|found| format!("{}: {}", found.place.label(base), found.message())));
            }
            gaps.extend(own.iter().map(|found| json!({"code": found.code(), "gap_severity": severity, "fixability": fixability, "message": found.message(), "location": found.place.label(base)})));
        }
    }
    page.heading(2, "Integration matrices").append(matrices);
    let ran = checks::ALL.iter().filter(|check| measured > 0 || check.group != Group::Preset);
    let data = json!({
        "version": 1,
        "family": "component",
        "path": relative(root, base),
        "overall": overall,
        "checks": ran.map(|check| json!({"code": check.code, "layer": checks::layer(check), "status": status(all.iter().filter(|found| found.code() == check.code))})).collect::<Value>(),
        "gaps": gaps,
        "integration_summary": {"measured": measured, "below_threshold": below},
        "components": components,
    });
    Report { passed: overall != "fail", page, data }
}

/// Calls are solid, and what is only used is dashed.
pub(crate) fn graph(snapshot: &Snapshot, root: &Path) -> Graph {
    let (mut graph, mut nodes) = (Graph::default(), BTreeMap::<Target, usize>::new());
    for file in files(snapshot, root)
        .into_iter()
        .filter(|file| matches!(file.place.kind, Kind::Agent | Kind::Command | Kind::Workflow))
    {
        let Some(name) = file.name() else { continue };
        let mut node = |graph: &mut Graph, target: &Target| {
            let shape = [(Kind::Agent, NodeShape::Round), (Kind::Tool, NodeShape::Hexagon)]
                .into_iter()
                .find(|(kind, _)| target.0 == Some(*kind))
                .map_or(NodeShape::Box, |(_, shape)| shape);
            *nodes.entry(target.clone()).or_insert_with(|| graph.node(label(target), shape, Tone::Plain))
        };
        let from = node(&mut graph, &(Some(file.place.kind), name));
        for (relation, target) in matrix(snapshot, &file).keys().filter(|(_, target)| target.0.is_some()) {
            let (words, tone) = match relation {
                Relation::Triggers => ("calls", Tone::Plain),
                Relation::DependsOn if file.place.kind != Kind::Agent => ("uses", Tone::Weak),
                _ => continue,
            };
            let to = node(&mut graph, target);
            graph.edge(from, to, words, tone);
        }
    }
    graph
}
