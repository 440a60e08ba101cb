use kleene_lint::{Severity, Sink, arguments, check};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A command takes `$1` for its first argument, which in Claude Code is `$0`.
    ///
    /// Started as `/copy a b`, "Copy $1 to $2" reaches the model as "Copy b to $2". The fix lowers each number by one.
    ///
    /// This is reported where the numbers run from 1 with no gap, `$1` stands outside a block of code, and the text has
    /// no `$0` and no prices. A script or a function in a block keeps its own numbers. It is info where the second
    /// argument may be meant, and in a plain `commands/`, which may be for a host that counts from 1.
    ///
    /// ```text bad
    /// //- .claude/commands/copy.md
    /// Copy $1 to $2.
    /// ```
    ///
    /// ```text good
    /// //- .claude/commands/copy.md
    /// Copy $0 to $1.
    /// ```
    code: "component/argument_number",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Command && component.file.place.host.is_claude(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    if component.file.body().contains("$1") {
        let is_found = component.hosts.as_ref().is_some_and(|hosts| !hosts.audience.in_force.is_empty());
        let severity = if is_found { Severity::Warning } else { Severity::Info };
        arguments::report_numbering(component.snapshot, &component.file.path, severity, sink);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    fn command(hint: &str, body: &str) -> String {
        format!("//- .claude/commands/a.md\n---\nargument-hint: {hint}\n---\n{body}\n")
    }

    #[test]
    fn the_fix_lowers_all_but_the_numbers_of_a_function() {
        let body = |first: &str, second: &str| {
            format!("Review {first}.\n\n```sh\ngh pr edit {first} {second}\n```\n\n```sh\nsay() {{ echo $1; }}\n```")
        };
        check_fix(
            &CHECK,
            "Number",
            &command("<pr> [label]", &body("$1", "$2")),
            &command("<pr> [label]", &body("$0", "$1")),
        );
    }

    #[test]
    fn what_may_be_meant_is_left_alone() {
        for body in [
            "Copy $0 to $1.",
            "Copy $ARGUMENTS[0] to $1.",
            "It costs $1 or $20.",
            "It costs $1 or $5.",
            "Take $2.",
            "```sql\nselect $1\n```",
        ] {
            check(&CHECK, &command("<a> <b>", body));
        }
        check(&CHECK, &command("<verb> <name>", "Do $ARGUMENTS to $1.\n#                ^^ info: from 0"));
        check(&CHECK, "//- .opencode/command/a.md\nCopy $1 to $2.\n");
    }
}
