use kleene_lint::{Severity, Sink, check, sample_command};
use kleene_project::hosts::Kind;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A command shows a `` !`command` `` as an example, but Claude Code runs it.
    ///
    /// It is judged as in a skill: see `skill/sample_command`.
    ///
    /// ````text bad
    /// //- .claude/commands/ship.md
    /// ```
    /// Status: !`./status.sh`
    /// ```
    /// ````
    ///
    /// ````text good
    /// //- .claude/commands/ship.md
    /// ```
    /// Status: \!`./status.sh`
    /// ```
    /// ````
    code: "component/sample_command",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Command && component.file.place.host.is_claude(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    if ["!`", "```!"].iter().any(|mark| component.file.body().contains(mark)) {
        sample_command::report(component.snapshot, &component.file.path, Kind::Command, Severity::Warning, sink);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn a_block_of_commands_alone_is_meant_to_run() {
        check(&CHECK, "//- .claude/commands/a.md\n```\n!`date`\n#<^^^^^ info: does not start the command\n```\n");
    }
}
