use kleene_lint::{Severity, Sink, arguments, check};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A command takes `$1` for its first argument, which in Claude Code is `$0`.
    ///
    /// Started as `/copy a b`, "Copy $1 to $2" reaches the model as "Copy b to $2". The fix lowers each number by one.
    /// `--fix` takes it only if `argument-hint` shows just as many arguments.
    ///
    /// This is reported where the numbers run from 1 with no gap, `$1` stands outside a block of code, and the text has
    /// no `$0` and no named `arguments`. Prices, and the parameters of a script, a function or a query, do not count. It
    /// is info beside `$ARGUMENTS`, and in a plain `commands/`, which may be for a host that counts from 1.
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
    use crate::testing::{Fixture, check, check_fix};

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
            "Offer $1 or $5.",
            "Keep the cost under $1.",
            "Take $2.",
            "```sql\nselect $1\n```",
        ] {
            check(&CHECK, &command("<a> <b>", body));
        }
        check(&CHECK, &command("<verb> <name>", "Do $ARGUMENTS to $1.\n#                ^^ info: from 0"));
        check(&CHECK, "//- .claude/commands/a.md\n- Images: $1\n- Video: $45\n");
        check(&CHECK, "//- .opencode/command/a.md\nCopy $1 to $2.\n");
    }

    #[test]
    fn only_a_hint_with_as_many_arguments_makes_the_fix_certain() {
        for (hint, body, is_preferred) in [
            ("<a>", "Tag v$1.\n\nIt costs $1.50.", true),
            ("<a> <b>", "Copy it to $1.", false),
            ("<a>", "Offer a $1 trial to $ARGUMENTS.", false),
        ] {
            let fixture = Fixture::new(&command(hint, body));
            let found = fixture.all_diagnostics().into_iter().find(|it| it.code() == CHECK.check.code).unwrap();
            assert_eq!(found.fixes(&fixture.snapshot())[0].is_preferred, is_preferred, "{body}");
        }
    }

    #[test]
    fn a_named_argument_takes_the_first_place() {
        check(&CHECK, &command("<a> <b>\narguments: [a, b]", "Copy $a to $1."));
    }
}
