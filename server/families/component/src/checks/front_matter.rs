use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::yaml::{Error, ErrorKind, Node, ValueFault, double_quoted};
use kleene_syntax::{Span, TextEdit};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::{ComponentKind, Host};

check! {
    /// The front matter of an agent or a command cannot be read.
    ///
    /// Its description, tools and permissions are all there, and a host may lose them.
    ///
    /// Both hosts repair an unquoted colon, so that is a warning. An `argument-hint` in brackets is the documented way
    /// to write one, and is not reported. With any other fault, an agent is skipped without a word.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Use when: a test fails
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: "Use when: a test fails"
    /// ---
    /// ```
    code: "component/front_matter",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Critical, mender: Mender::Agent },
}

const GRANTING: [&str; 7] = ["allowed-tools", "tools", "permission", "permissionMode", "hooks", "mcpServers", "agent"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(front_matter) = &file.front_matter else { return };
    let is_documentation =
        component.kind() == ComponentKind::Agent && file.name().is_none() && file.field("description").is_none();
    if is_documentation || (front_matter.is_late() && component.kind() == ComponentKind::Workflow) {
        return;
    }
    let (severity, loss) = if component.kind() == ComponentKind::Agent {
        (Severity::Error, "the agent does not load as written")
    } else {
        (Severity::Warning, "its fields are lost")
    };
    let keys = || file.fields().into_iter().flat_map(Node::entries).map(|entry| entry.name());
    if front_matter.close.is_none() && !keys().any(|key| key.starts_with(char::is_lowercase)) {
        // A rule above prose such as `Note: ...`.
        return;
    }
    if front_matter.close.is_none() {
        sink.report(front_matter.open, format!("This front matter is never closed, so {loss}. End it with `---`."))
            .severity(severity);
    } else if front_matter.is_late() && !file.text.as_str()[..front_matter.open.start()].contains(char::is_alphanumeric)
    {
        // Fields that were dead come alive, so those that can grant something are left to their author.
        let is_harmless = file.text.as_str()[..front_matter.open.start()].trim().is_empty()
            && !keys().any(|key| GRANTING.contains(&key));
        let fix = Fix::new("Remove what is before the front matter")
            .safe()
            .uncovering()
            .edit(&file.path, [TextEdit::delete(Span::new(0, front_matter.open.start()))]);
        sink.report(
            front_matter.open,
            "Front matter must start on the first line, or a host may take it for text. Move it up.",
        )
        .severity(Severity::Warning)
        .offer(is_harmless.then_some(fix));
    }
    // Without any key, `---` is a rule in the text.
    let errors = front_matter
        .yaml
        .errors()
        .iter()
        .filter(|error| !error.kind.is_limit() && !front_matter.is_late() && file.fields().is_some());
    let is_hint = |error: &&Error| {
        file.place.host != Host::OpenCode
            && file.text[file.text.line_at(error.span.start())].starts_with("argument-hint:")
    };
    let errors: Vec<&Error> = errors.filter(|error| !is_hint(error)).collect();
    // What follows a fault that no host repairs is mostly its echo.
    let fatal = errors.iter().find(|error| !matches!(error.kind, ErrorKind::Value { fault: ValueFault::Colon, .. }));
    for error in fatal.map_or(&errors[..], std::slice::from_ref) {
        let value = match &error.kind {
            ErrorKind::Value { fault, value } if file.text.line_at(value.start()).contains(*value) => {
                Some((fault, *value))
            }
            _ => None,
        };
        let is_colon = matches!(value, Some((ValueFault::Colon, _)));
        let outcome = if is_colon {
            "The host repairs this, but a strict reader drops the file.".to_owned()
        } else {
            format!("So {loss}.")
        };
        let fix = value.filter(|_| is_colon).map(|(_, value)| {
            Fix::new("Put the value in quotes")
                .safe()
                .preferred()
                .uncovering()
                .edit(&file.path, [TextEdit::replace(value, double_quoted(&file.text[value]))])
        });
        sink.report(
            error.span,
            format!("The front matter is not valid YAML: {}. {outcome} {}", error.kind, error.kind.advice()),
        )
        .severity(if is_colon { Severity::Warning } else { severity })
        .offer(fix);
    }
}
