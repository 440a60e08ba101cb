use kleene_lint::{Sink, check};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::permissions::pattern_maps;

check! {
    /// A permission has `"*": deny`, which the house rules forbid.
    ///
    /// It also shuts out whatever is added later, and does not say what it was meant to stop.
    ///
    /// There is no fix, since removing it widens access.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// ---
    /// permission: { task: { "*": deny } }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// ---
    /// permission: { task: { general: deny } }
    /// ---
    /// ```
    code: "component/broad_deny",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Critical, mender: Mender::Person },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    for agent in component.file.opencode_agents() {
        let maps = agent.get("permission").into_iter().chain(pattern_maps(agent).map(|entry| entry.value));
        for rule in maps.filter_map(|map| map.entry("*")).filter(|rule| rule.value.text() == Some("deny")) {
            sink.report(rule.span(), "The preset forbids a broad deny, which also shuts out what is added later. Removing it widens access, so decide what to deny by name.");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, check_changes};

    #[test]
    fn a_deny_for_all_of_one_tool_is_found() {
        check_changes(&CHECK, &[(AGENT, "bash: ask", "bash: {'*': deny}", "a broad deny")]);
    }
}
