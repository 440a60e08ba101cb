use kleene_lint::{Sink, check};
use kleene_syntax::{Span, pattern};

use super::required_connection::Need::{Members, Words};
use super::required_connection::{Need, report_unmet};
use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A component does not describe a behaviour that its kind needs, or a workflow caps its iterations.
    ///
    /// A model does what the file asks, so what it leaves out may not be done. A cap can stop work that is unfinished.
    ///
    /// This is read from the words in the file, so it is at most a warning.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// Alone.
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// Give each change a timestamp.
    /// ## Report format
    /// List the evidence, and recommend a next step.
    /// ```
    code: "component/behavior",
    severity: Warning,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::Medium, mender: Mender::Agent },
}

const NEEDS: &[(ComponentKind, &str, Need)] = &[
    (ComponentKind::Agent, "give changes a timestamp", Words(|| pattern!(r"timestamp|iso.?8601"))),
    (
        ComponentKind::Agent,
        "return a structured result",
        Words(|| pattern!(r"structured.returns?|(return|output|report).format")),
    ),
    (ComponentKind::Agent, "give evidence", Words(|| pattern!(r"evidence"))),
    (ComponentKind::Agent, "recommend a next action", Words(|| pattern!(r"next.(step|action)|recommend"))),
    (ComponentKind::Command, "have MUST-BEFORE rules", Words(|| pattern!(r"must.before|chain.rules"))),
    (
        ComponentKind::Command,
        "check its prerequisites",
        Words(|| pattern!(r"prerequisite|precondition|entry.check|(check|verify|validate).*(exist|initiali)")),
    ),
    (ComponentKind::Command, "update the state", Words(|| pattern!(r"state_(write|anchor)|(updat|writ)\w*.*state"))),
    (ComponentKind::Command, "log history", Words(|| pattern!(r"history"))),
    (
        ComponentKind::Workflow,
        "have exit conditions",
        Words(|| pattern!(r"exits?.(when|condition|criteria)|(success|completion).criteria")),
    ),
    (ComponentKind::Workflow, "detect a stall", Words(|| pattern!(r"\bstall"))),
    (ComponentKind::Workflow, "require evidence", Words(|| pattern!(r"evidence"))),
    (ComponentKind::Schema, "have a tool that validates with it", Members(1, &[ComponentKind::Tool])),
];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    report_unmet(component, sink, NEEDS);
    let caps = pattern!(r"\bmax(imum)?[_ -]?(iterations|retries|attempts|loops)\W{1,4}\d+")
        .find_iter(file.body())
        .filter(|_| component.kind() == ComponentKind::Workflow);
    for cap in caps.map(|cap| Span::from(cap.range()).shifted(file.body_start())) {
        if !pattern!(r"\b(no|not|never|without)\b").is_match(file.text.before_on_line(cap.start())) {
            sink.report(
                cap,
                "The preset forbids a cap on iterations. End on a measurable condition, and detect stalls.",
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{WORKFLOW, check_changes, check_needs};

    #[test]
    fn a_cap_on_iterations_is_found() {
        check_changes(&CHECK, &[(WORKFLOW, "stall", "stall\nmax_iterations: 3", "cap on iterations")]);
    }

    #[test]
    fn each_behaviour_is_needed() {
        check_needs(&CHECK, super::NEEDS);
    }
}
