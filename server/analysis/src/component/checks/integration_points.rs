use crate::check::Sink;
use crate::component::Component;
use crate::component::place::Kind;
use crate::settings::Settings;
use crate::wording::count;

check! {
    /// Preset: a component has fewer connections than its kind needs.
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
    "component/integration_points", Error
}

pub(in crate::component) fn threshold(settings: &Settings, kind: Kind) -> usize {
    let chosen = settings.options.thresholds.as_ref().and_then(|thresholds| thresholds.get(kind.name()).copied());
    chosen.unwrap_or(match kind {
        Kind::Agent => 30,
        Kind::Workflow => 20,
        Kind::Tool | Kind::Command | Kind::Config => 15,
        Kind::Schema | Kind::Manifest => 10,
    })
}

pub(super) fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (found, needed) =
        (component.points().len(), threshold(&component.snapshot.settings(&component.file.path), component.kind()));
    if found < needed {
        let message = format!(
            "This {} has {}, and the preset requires {needed}. Connect it, or ignore this check with a reason.",
            component.kind().name(),
            count(found, "integration point")
        );
        sink.report(component.file.anchor(), message).data("points", found).data("threshold", needed);
    }
}
