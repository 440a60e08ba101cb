use Need::{Members, Words};
use kleene_lint::{Sink, check};
use kleene_syntax::pattern;
use kleene_syntax::wording::or;
use kleene_syntax::yaml::Node;
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A component lacks a connection that its kind needs.
    ///
    /// It then works without the state, the rules or the tools that the other components share.
    ///
    /// Connections are read from names, paths and the words beside them, so this is at most a warning.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// Alone.
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// Read `state.json`, `config.json` and the TODO list. Follow the permission rules and the chain rules.
    /// Write each delegation and each validation result to the history.
    /// Success criteria: no TODO is left open.
    /// ```
    code: "component/required_connection",
    severity: Warning,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::Medium, mender: Mender::Agent },
}

pub(crate) enum Need {
    /// So many different components of these kinds, in either direction.
    Members(usize, &'static [ComponentKind]),
    /// Words in its own text.
    Words(fn() -> &'static Regex),
}

const NEEDS: &[(ComponentKind, &str, Need)] = &[
    (ComponentKind::Agent, "read the state", Words(|| pattern!(r"state\.json|-state(_read)?\b"))),
    (ComponentKind::Agent, "read the config", Words(|| pattern!(r"config\.json|-config(_read)?\b"))),
    (ComponentKind::Agent, "read the TODO list", Words(|| pattern!(r"todo"))),
    (ComponentKind::Agent, "write history entries", Words(|| pattern!(r"history"))),
    (ComponentKind::Agent, "write validation results", Words(|| pattern!(r"validat|verif"))),
    (ComponentKind::Agent, "track delegation", Words(|| pattern!(r"delegat"))),
    (ComponentKind::Agent, "name the permission rules", Words(|| pattern!(r"deny-rules|permission"))),
    (ComponentKind::Agent, "name the chain rules", Words(|| pattern!(r"chain"))),
    (ComponentKind::Agent, "name what completes its work", Words(|| pattern!(r"completion|success.criteria"))),
    (
        ComponentKind::Tool,
        "read the state or the config",
        Words(|| pattern!(r"(state|config)\.json|read(state|config)")),
    ),
    (ComponentKind::Tool, "write a log or the state", Words(|| pattern!(r"(write|append)(file|state)|history"))),
    (ComponentKind::Tool, "work with another tool", Members(1, &[ComponentKind::Tool])),
    (ComponentKind::Tool, "serve two agents", Members(2, &[ComponentKind::Agent])),
    (ComponentKind::Command, "use two tools", Members(2, &[ComponentKind::Tool])),
    (ComponentKind::Command, "read or write the state", Words(|| pattern!(r"state\.(json|md)|-state"))),
    (ComponentKind::Workflow, "involve an agent", Members(1, &[ComponentKind::Agent])),
    (ComponentKind::Workflow, "use three tools", Members(3, &[ComponentKind::Tool])),
    (ComponentKind::Workflow, "change the state", Words(|| pattern!(r"state"))),
    (ComponentKind::Workflow, "name its outputs", Words(|| pattern!(r"output|artifact"))),
    (ComponentKind::Schema, "serve a tool or a command", Members(1, &[ComponentKind::Tool, ComponentKind::Command])),
    (ComponentKind::Schema, "have a version", Words(|| pattern!(r#""version"|v\d"#))),
    (ComponentKind::Config, "have a tool that reads it", Members(1, &[ComponentKind::Tool])),
    (ComponentKind::Config, "have an agent that knows it", Members(1, &[ComponentKind::Agent])),
];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    report_unmet(component, sink, NEEDS);
}

pub(super) fn report_unmet(
    component: &Component<'_>,
    sink: &mut Sink<'_>,
    needs: &[(ComponentKind, &'static str, Need)],
) {
    let is_met = |need: &Need| match need {
        Words(sign) => {
            sign().is_match(component.file.body())
                || component
                    .file
                    .field("tools")
                    .into_iter()
                    .flat_map(Node::entries)
                    .any(|tool| sign().is_match(tool.name()))
        }
        Members(least, kinds) => {
            let targets = component
                .points()
                .map(|(_, target)| target)
                .filter(|target| target.0.is_some_and(|kind| kinds.contains(&kind)));
            targets.collect::<FxHashSet<_>>().len() >= *least
        }
    };
    let unmet: Vec<&str> =
        needs.iter().filter(|(kind, _, need)| *kind == component.kind() && !is_met(need)).map(|need| need.1).collect();
    if !unmet.is_empty() {
        let message = format!(
            "This {} does not seem to {}, as the preset requires. Add what is missing.",
            component.kind().name(),
            or(&unmet)
        );
        sink.report(component.file.anchor(), message).data("missing", unmet);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, check_needs};

    #[test]
    fn each_connection_is_needed() {
        check_needs(&CHECK, super::NEEDS);
    }

    #[test]
    fn two_tools_of_one_file_count_as_two() {
        let has_two = |exports: &str, body: &str| {
            let fixture = Fixture::new(&format!(
                "//- src/agents/idumb-a.md\n//- src/tools/idumb-my_store.ts\n{exports}\n//- src/commands/idumb/b.md\n{body}\n"
            ));
            !fixture.diagnostics("src/commands/idumb/b.md").iter().any(|it| it.message().contains("use two tools"))
        };
        let named = "export const read = tool({})\nexport const write = tool({})";
        assert!(has_two(named, "idumb-my_store_read, then idumb-my_store_write"));
        assert!(!has_two(named, "idumb-my_store_read, then idumb-my_store_read"));
        assert!(!has_two(named, "idumb-my_store_read of idumb-my_store, then idumb-my_store_erase"));
        assert!(has_two(
            "export default tool({})\nexport const read = tool({})",
            "idumb-my_store_read, idumb-my_store"
        ));
    }
}
