use kleene_lint::{Severity, Sink, check, unrun_command};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A command has a `` !`command` `` right after a bracket, a colon or a `=`, where Claude Code does not run it.
    ///
    /// The model gets the command in place of its output. One that stands in code is left alone.
    ///
    /// ```text bad
    /// //- .claude/commands/ship.md
    /// Tag this branch (!`git branch --show-current`).
    /// ```
    ///
    /// ```text good
    /// //- .claude/commands/ship.md
    /// Tag this branch: !`git branch --show-current`
    /// ```
    code: "component/unrun_command",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Command && component.file.place.host.is_claude(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    if component.file.body().contains("!`") {
        unrun_command::report(component.snapshot, &component.file.path, Severity::Warning, sink);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn it_is_for_claude_codes_commands_alone() {
        check(&CHECK, "//- .claude/commands/a.md\nNow (!`date`).\n#    ^^^^^^^ warning: no output\n");
        check(&CHECK, "//- .opencode/command/a.md\nNow (!`date`).\n");
    }
}
