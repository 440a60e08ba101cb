use kleene_lint::model_name::report_mangled_alias;
use kleene_lint::{Sink, check};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};

check! {
    /// The `model` of an agent or a command is a slip for one of Claude Code's aliases, or an alias with a version.
    ///
    /// Claude Code turns `sonnet`, `opus` and `haiku` into the ids of models. It sends a name such as `sonnet-4.5` to
    /// the API as it is. Any other name may be one that your provider knows, and is left alone.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// model: sonnet-4.5
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// model: sonnet
    /// ---
    /// ```
    code: "component/unknown_model",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    if let Some((hosts, fields)) = component.hosts.as_ref().zip(component.file.fields()) {
        report_mangled_alias(sink, &component.file.path, fields, hosts);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    #[test]
    fn only_claude_code_has_the_aliases() {
        let command = |home: &str, model: &str| format!("//- {home}/commands/a.md\n---\nmodel: {model}\n---\nGo.\n");
        check_fix(&CHECK, "haiku", &command(".claude", "haiku-4.5"), &command(".claude", "haiku"));
        check(&CHECK, &command(".opencode", "haiku-4.5"));
    }
}
