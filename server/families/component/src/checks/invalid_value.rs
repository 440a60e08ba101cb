use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::wording::{code, nearest, or};
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::permissions::ACTIONS;

check! {
    /// An OpenCode agent has a `mode` or a permission that OpenCode does not know.
    ///
    /// The value cannot take effect, so the agent does not get the mode or the access that was meant.
    ///
    /// A mode is `primary`, `subagent` or `all`. A permission is `allow`, `ask` or `deny`, or a map from patterns to
    /// those.
    ///
    /// ```text bad
    /// //- .opencode/agent/a.md
    /// ---
    /// mode: sub-agent
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .opencode/agent/a.md
    /// ---
    /// mode: subagent
    /// permission: { bash: { "*": deny, "git *": allow } }
    /// ---
    /// ```
    code: "component/invalid_value",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
}

const MODES: [&str; 3] = ["primary", "subagent", "all"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    for agent in component.file.opencode_agents() {
        // In the config, a map under `mode` is the older name of `agent`.
        let mode = agent.get("mode").filter(|mode| !mode.is_mapping()).map(|mode| (mode, "mode", MODES));
        let tools =
            agent.get("permission").into_iter().flat_map(|all| all.entries().map(|entry| entry.value).chain([all]));
        let actions = tools.flat_map(|tool| {
            tool.entries()
                .map(|rule| rule.value)
                .filter(move |_| Some(tool.span()) != agent.get("permission").map(Node::span))
                .chain([tool])
        });
        for (value, what, choices) in mode
            .into_iter()
            .chain(actions.filter(|action| !action.is_mapping()).map(|action| (action, "permission", ACTIONS)))
        {
            let text = value.text().unwrap_or_default();
            if choices.contains(&text) || value.is_null() {
                continue;
            }
            // A fix never grants anything.
            let near = nearest(text, choices).filter(|near| *near != "allow" && *near != "ask");
            let fix = near
                .map(|near| Fix::change_to(near).preferred().edit(&component.file.path, [replace_text(value, near)]));
            let written = if text.is_empty() { "This".to_owned() } else { code(text) };
            sink.report(
                value.first_line(),
                format!("{written} is no {what} that OpenCode knows. Use {}.", or(choices.map(code))),
            )
            .offer(fix);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, check_changes, check_fix, fixed_agent};

    #[test]
    fn an_unknown_mode_is_found() {
        check_changes(&CHECK, &[(AGENT, "mode: all", "mode: any", "no mode")]);
    }

    #[test]
    fn a_fix_denies_but_never_allows() {
        assert!(fixed_agent("permission: {bash: denny}").unwrap().contains("bash: deny"));
        assert_eq!(fixed_agent("permission: {bash: alow}"), None);
    }

    #[test]
    fn a_fix_in_json_replaces_the_whole_string() {
        let config = |mode: &str| {
            format!("//- opencode.jsonc\n/* 🚀 */ {{\"agent\":{{\"\\ud83d\\ude80\":{{\"mode\":\"{mode}\",}}}}}}\n")
        };
        check_fix(&CHECK, "subagent", &config(r"sub\u002dagent"), &config("subagent"));
    }
}
