use kleene_lint::model_name::report_mangled_alias;
use kleene_lint::{Sink, check};
use kleene_project::hosts::shape::Shape;
use kleene_syntax::wording::code;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::place::{ComponentHost, ComponentKind};

check! {
    /// A `model` has a form that its host cannot use.
    ///
    /// Claude Code turns `sonnet`, `opus` and `haiku` into the ids of models. It sends a name such as `sonnet-4.5`, or
    /// a mere word such as `default` or `fast`, to the API as it is.
    /// A name with more than letters may be one that your provider knows, and is left alone.
    ///
    /// OpenCode needs `provider/model`. With a name such as `sonnet` or `inherit`, each run ends in an error.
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
    if component.file.place.host == ComponentHost::OpenCode {
        check_providers(component.file, sink);
    }
}

fn check_providers(file: &File, sink: &mut Sink<'_>) {
    let inline = [ComponentKind::Agent, ComponentKind::Command].into_iter().flat_map(|kind| file.inline(kind));
    let is_read = file.is_opencode_config() || file.place.kind.hosted().is_some();
    let holders = file.fields().filter(|_| is_read).into_iter().chain(inline.map(|(_, fields)| fields));
    // What is no text has a finding of its own, and `{env:…}` may stand for both parts.
    for model in holders.filter_map(|fields| fields.get("model")).filter(|it| Shape::Undated.takes(*it)) {
        if let Some(name) = model.filled_text().filter(|name| !name.contains(['/', '{'])) {
            let message = format!(
                "{} names no provider, so OpenCode fails when it is to use this model. Write `provider/model`, or remove the key.",
                code(name)
            );
            sink.report(model.span(), message).data("hosts", vec!["opencode"]);
        }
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
        check(&CHECK, &command(".opencode", "acme/haiku-4.5"));
        check(&CHECK, &command(".opencode", "haiku\n#      ^^^^^ warning: names no provider"));
    }
}
