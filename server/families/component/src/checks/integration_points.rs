use kleene_lint::{Sink, check};
use kleene_project::settings::Settings;
use kleene_syntax::wording::count;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A component has fewer connections than its kind needs.
    ///
    /// The house rules take few connections as a sign that a component works apart from the rest.
    ///
    /// An agent needs 30, a workflow 20, a tool, a command and a config 15, and a schema 10. `kleene report` lists
    /// each point. To explain an exception, ignore this check with a reason.
    ///
    /// Here the setting `component.thresholds` lowers the number for an agent to three:
    ///
    /// ```text bad
    /// //- .kleene.yaml
    /// component: { thresholds: { agent: 3 } }
    /// //- src/agents/idumb-a.md
    /// Alone.
    /// ```
    ///
    /// ```text good
    /// //- .kleene.yaml
    /// component: { thresholds: { agent: 3 } }
    /// //- src/agents/idumb-a.md
    /// Read `state.json` and `config.json`.
    /// Write `review.md`.
    /// ```
    code: "component/integration_points",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::High, mender: Mender::Agent },
}

pub(crate) fn threshold(settings: &Settings, kind: ComponentKind) -> usize {
    let chosen = settings.options.thresholds.as_ref().and_then(|thresholds| thresholds.get(kind.name()).copied());
    chosen.unwrap_or(match kind {
        ComponentKind::Agent => 30,
        ComponentKind::Workflow => 20,
        ComponentKind::Tool | ComponentKind::Command | ComponentKind::Config => 15,
        ComponentKind::Schema | ComponentKind::Manifest => 10,
    })
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (found, needed) = (
        component.points().len(),
        threshold(&Settings::of(component.snapshot, &component.file.path), component.kind()),
    );
    if found < needed {
        let message = format!(
            "This {} has {}, and the preset requires {needed}. Connect it, or ignore this check with a reason.",
            component.kind().name(),
            count(found, "integration point")
        );
        sink.report(component.file.anchor(), message).data("points", found).data("threshold", needed);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn a_point_counts_once_and_a_directive_explains_a_shortfall() {
        let points = |body: &str| {
            let fixture = Fixture::new(&format!(
                "//- src/agents/idumb-a.md\n{body}\n//- src/commands/idumb/b.md\n---\nagent: idumb-a\n---\n"
            ));
            fixture.diagnostics("src/agents/idumb-a.md").iter().find_map(|found| found.data().get("points")?.as_u64())
        };
        assert_eq!(points("Read `a/b.json`.\nRead `a/b.json` again.\nWrite `a/b.json`."), Some(3));
        assert_eq!(points("<!-- kleene: ignore-file[component/integration_points] -- a leaf -->"), None);
    }
}
