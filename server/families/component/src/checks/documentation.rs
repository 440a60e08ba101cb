use kleene_lint::{Sink, check};
use kleene_syntax::pattern;
use kleene_syntax::wording::or;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};

check! {
    /// A component does not state its purpose, its usage, an example or its error cases.
    ///
    /// Whoever uses it has to guess how to call it, and what happens when it fails.
    ///
    /// This is read from the words in the file.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// Alone.
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// Purpose: review a change.
    /// Usage: give it a branch, for example `fix-login`.
    /// If the branch is missing, report the error and stop.
    /// ```
    code: "component/documentation",
    severity: Info,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::Low, mender: Mender::Agent },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let topics = [
        ("purpose", pattern!(r"purpose|description|objective|philosophy|<role>")),
        ("usage", pattern!(r"usage|\bargs\b|arguments|process|execution.flow|steps|properties|how to")),
        ("examples", pattern!(r"example|e\.g\.|```")),
        ("error cases", pattern!(r"error|fail|catch|deviation|recover")),
    ];
    let missing: Vec<&str> =
        topics.into_iter().filter(|(_, sign)| !sign.is_match(&component.file.text)).map(|(topic, _)| topic).collect();
    if !missing.is_empty() {
        sink.report(
            component.file.anchor(),
            format!(
                "This {} does not seem to document its {}. Add what is missing.",
                component.kind().name(),
                or(&missing)
            ),
        )
        .data("missing", missing);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, WORKFLOW, check_changes};

    #[test]
    fn each_topic_is_needed() {
        check_changes(
            &CHECK,
            &[
                (AGENT, "usage\n", "", "its usage"),
                (AGENT, "example\n", "", "its examples"),
                (AGENT, "errors\n", "", "its error cases"),
                (WORKFLOW, "## Purpose\n", "", "its purpose"),
            ],
        );
    }
}
