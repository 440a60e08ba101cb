use kleene_lint::{Sink, check, false_argument};
use kleene_project::hosts::Host;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A command has a `$1` that belongs to awk, to a script or to a price, and that Claude Code replaces with an argument.
    ///
    /// This is reported as it is for a skill: see `skill/false_argument`.
    ///
    /// ```text bad
    /// //- .claude/commands/count.md
    /// Run `awk 'length($0) > 80' $ARGUMENTS`.
    /// ```
    ///
    /// ```text good
    /// //- .claude/commands/count.md
    /// Run `awk 'length($(0)) > 80' $ARGUMENTS`.
    /// ```
    code: "component/false_argument",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Command && component.file.place.host.is_claude(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    if let Some(hosts) = &component.hosts {
        false_argument::report(component.snapshot, &component.file.path, hosts.warning_for(Host::ClaudeCode), sink);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn it_is_for_claude_codes_commands_alone() {
        check(&CHECK, "//- .claude/commands/a.md\nawk '!a[$0]++' $ARGUMENTS\n#       ^^ warning: a field of awk\n");
        check(&CHECK, "//- .claude/agents/a.md\n---\nname: a\n---\nawk '!a[$0]++' $ARGUMENTS\n");
    }
}
