//! The report, for people.

use kleene_lint::page::Page;
use kleene_syntax::wording::count;

use super::{ComponentRecord, ComponentReport, Layers};
use crate::gap::Mender;

pub(super) fn page(report: &ComponentReport) -> Page {
    let mut page = Page::default();
    page.heading(1, format!("Components: {}", report.overall.name())).paragraph(format!(
        "{}, with {}.",
        count(report.components.len(), "component"),
        count(report.gaps.len(), "gap")
    ));
    page.table(&["File", "Type", "Structure", "Integration", "Behaviour", "Points"], report.components.iter().map(row));
    for gaps in report.gaps.chunk_by(|a, b| (a.class.gravity, a.class.mender) == (b.class.gravity, b.class.mender)) {
        let mender = match gaps[0].class.mender {
            Mender::Fix => "has a fix",
            Mender::Agent => "an agent can mend",
            Mender::Person => "a person must decide",
        };
        page.heading(2, format!("Gaps: {}, {mender}", gaps[0].class.gravity.name()))
            .list(gaps.iter().map(|gap| format!("{}: {}", gap.location, gap.message)));
    }
    page.heading(2, "Integration matrices");
    for component in report.components.iter().filter(|it| !it.integration_points.is_empty()) {
        let points = component.integration_points.iter();
        page.heading(3, format!("{} {}: {}", component.kind, component.name, tally(component))).table(
            &["Relation", "Target", "Where"],
            points.map(|point| vec![point.relation.to_owned(), point.target.clone(), point.location.clone()]),
        );
    }
    page
}

fn row(component: &ComponentRecord) -> Vec<String> {
    let Layers { structure, integration, behavior } = component.layers;
    [&component.path, component.kind, structure.name(), integration.name(), behavior.name(), &tally(component)]
        .map(str::to_owned)
        .to_vec()
}

fn tally(component: &ComponentRecord) -> String {
    let found = component.total_count;
    component.threshold.map_or(found.to_string(), |needed| format!("{found} of {needed}"))
}
