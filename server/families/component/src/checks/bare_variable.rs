use kleene_lint::{Severity, Sink, bare_variable, check};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentHost;

check! {
    /// A plugin's agent or command has `$CLAUDE_PLUGIN_ROOT` without braces, in a path or in a fence of shell commands.
    ///
    /// Claude Code fills in only `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PLUGIN_DATA}`. The shell of its `Bash` tool has
    /// neither variable, so such a path starts at `/`. A file that sets the variable itself is left alone. So is a
    /// section about hooks, which do have it.
    ///
    /// ```text bad
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit"}
    /// //- commands/ship.md
    /// Run `sh $CLAUDE_PLUGIN_ROOT/tag.sh`.
    /// ```
    ///
    /// ```text good
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit"}
    /// //- commands/ship.md
    /// Run `sh ${CLAUDE_PLUGIN_ROOT}/tag.sh`.
    /// ```
    code: "component/bare_variable",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.file.place.host == ComponentHost::ClaudePlugin && component.hosts.is_some(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    if file.body().contains("$CLAUDE_") {
        bare_variable::report(component.snapshot, &file.path, &bare_variable::OF_PLUGIN, Severity::Warning, sink);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    #[test]
    fn only_a_plugin_has_the_variable_to_fill_in() {
        let agent =
            |folder: &str, name: &str| format!("//- {folder}agents/a.md\n---\nname: a\n---\nRun ${name}/a.sh.\n");
        let plugin = |name: &str| agent("", name) + "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n";
        check_fix(&CHECK, "braces", &plugin("CLAUDE_PLUGIN_ROOT"), &plugin("{CLAUDE_PLUGIN_ROOT}"));
        check(&CHECK, &plugin("CLAUDE_SKILL_DIR"));
        check(&CHECK, &agent(".claude/", "CLAUDE_PLUGIN_ROOT"));
    }
}
