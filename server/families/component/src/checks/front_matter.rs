use kleene_lint::fix::{Change, Fix};
use kleene_lint::front_matter::{Consequence, Fault, FaultKind, ValueForm, delimiter_faults, yaml_faults};
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::yaml::{Entry, Error, ErrorKind, ValueFault};
use kleene_syntax::{Span, Text, edit};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::place::{ComponentHost, ComponentKind};

check! {
    /// The front matter of an agent or a command cannot be read.
    ///
    /// Its description, tools and permissions are all there, and a host may lose them.
    ///
    /// Both hosts repair an unquoted colon, so that is a warning. An `argument-hint` in brackets is the documented way
    /// to write one, and is not reported. With any other fault, an agent is skipped without a word.
    ///
    /// The fixes are those of a skill's front matter. There is none where it would bring to life a field that can
    /// grant something, such as `allowed-tools`, `hooks` or a `permission` that does not only deny.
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

const REPAIRED: &str = "The host repairs this, but a strict reader drops the file.";

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(front_matter) = file.front_matter.as_deref().filter(|found| is_meant(file, found)) else { return };
    let (severity, loss) = match file.place.kind {
        ComponentKind::Agent => (Severity::Error, "the agent does not load as written"),
        _ => (Severity::Warning, "its fields are lost"),
    };
    for fault in delimiter_fault(file, front_matter).into_iter().chain(minded_yaml_faults(file, front_matter)) {
        let is_repaired = value_with_colon(&fault).is_some_and(|it| file.text.line_at(it.start()).contains(it));
        let (severity, outcome) = match fault.kind {
            _ if is_repaired => (Severity::Warning, Consequence::ByHost(REPAIRED)),
            FaultKind::Late => (Severity::Warning, Consequence::Loss(loss)),
            _ => (severity, Consequence::Loss(loss)),
        };
        // Quotes change nothing for a host that adds them itself. In a list they make another item.
        let is_in_list = file.text.before_on_line(fault.span().start()).trim_start().starts_with("- ");
        let is_harmless = |fix: &Fix| (is_repaired && !is_in_list) || !grants_after(file, fix);
        let fix = fault.fix(&file.path, value_form).filter(is_harmless);
        sink.report(fault.span(), fault.message(outcome)).severity(severity).offer(fix);
    }
}

/// Whether the block is meant as a component's fields.
fn is_meant(file: &File, front_matter: &FrontMatter) -> bool {
    let kind = file.place.kind;
    let is_documentation = kind == ComponentKind::Agent && file.name().is_none() && file.field("description").is_none();
    // A rule above prose such as `Note: ...`.
    let is_rule = front_matter.close.is_none()
        && !front_matter.yaml.root().entries().any(|entry| entry.name().starts_with(char::is_lowercase));
    !(is_documentation || is_rule || (kind == ComponentKind::Workflow && front_matter.is_late()))
}

fn delimiter_fault<'a>(file: &File, front_matter: &'a FrontMatter) -> Option<Fault<'a>> {
    // Below words, the block may be an example. One that is unclosed too is moved once it is closed.
    let follows_words = file.text.as_str()[..front_matter.open.start()].contains(char::is_alphanumeric);
    let can_move = !follows_words && front_matter.close.is_some();
    delimiter_faults(front_matter).find(|fault| fault.kind != FaultKind::Late || can_move)
}

fn minded_yaml_faults<'a>(file: &File, front_matter: &'a FrontMatter) -> Vec<Fault<'a>> {
    // Without any key, `---` is a rule in the text.
    if front_matter.is_late() || file.fields().is_none() {
        return Vec::new();
    }
    let is_hint = |fault: &Fault<'_>| {
        file.place.host != ComponentHost::OpenCode
            && file.text[file.text.line_at(fault.span().start())].starts_with("argument-hint:")
    };
    let mut faults = yaml_faults(front_matter);
    faults.retain(|fault| !is_hint(fault));
    // What follows a fault that no host repairs is mostly its echo.
    let fatal = faults.iter().copied().find(|fault| value_with_colon(fault).is_none());
    fatal.map_or(faults, |fatal| vec![fatal])
}

fn value_with_colon(fault: &Fault<'_>) -> Option<Span> {
    match fault.kind {
        FaultKind::Yaml(&Error { kind: ErrorKind::Value { fault: ValueFault::Colon, value }, .. }) => Some(value),
        _ => None,
    }
}

fn value_form(key: &str) -> Option<ValueForm> {
    match key {
        "name" | "description" | "model" | "mode" | "color" | "agent" | "argument-hint" => Some(ValueForm::Text),
        "tools" | "allowed-tools" | "disallowedTools" | "skills" => Some(ValueForm::List),
        "permission" | "permissionMode" | "hooks" | "mcpServers" | "temperature" => Some(ValueForm::Other),
        _ => None,
    }
}

/// Fields that were dead come alive. They are read from the mended text, since the fault may hide a key.
fn grants_after(file: &File, fix: &Fix) -> bool {
    let [Change::Edit { edits, .. }] = &fix.changes[..] else { return true };
    let mended = FrontMatter::find(&Text::new(edit::apply(&file.text, edits)));
    mended.is_none_or(|mended| mended.yaml.root().entries().any(|entry| can_grant(file.place.host, entry)))
}

fn can_grant(host: ComponentHost, field: Entry<'_>) -> bool {
    let is_only = |word: &str| field.value.leaves().all(|leaf| leaf.text() == Some(word));
    match field.name() {
        "permission" => !is_only("deny"),
        // In Claude Code, an agent without the list has every tool.
        "tools" => host == ComponentHost::OpenCode && !is_only("false"),
        "allowed-tools" | "permissionMode" | "hooks" | "mcpServers" | "agent" => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, check, check_fix, fix_titles};

    const AGENT: &str = "//- .claude/agents/a.md\n";
    const COMMAND: &str = "//- .claude/commands/a.md\n";
    const OPENCODE_AGENT: &str = "//- .opencode/agent/a.md\n";

    #[test]
    fn an_agent_loses_more_than_a_command() {
        let unclosed = |file: &str, mark: &str| check(&CHECK, &format!("{file}---\n#<^ {mark}\nname: a\n\nGo on.\n"));
        unclosed(AGENT, "error: never closed, so the agent does not load as written");
        unclosed(COMMAND, "warning: never closed, so its fields are lost");
    }

    #[test]
    fn a_colon_is_repaired_only_on_the_line_of_its_key() {
        let agent = |lines: &str| check(&CHECK, &format!("{AGENT}---\nname: a\n{lines}\n---\n"));
        agent("description: Use: now\n#               ^ warning: The host repairs this");
        agent("description: Does it.\n  Use: now\n#    ^ error: the agent does not load");
    }

    #[test]
    fn late_front_matter_is_moved_only_if_that_loses_and_grants_nothing() {
        let block = "---\ndescription: Runs.\n---\n";
        check_fix(&CHECK, "Move", &format!("{COMMAND}\n{block}Go.\n"), &format!("{COMMAND}{block}Go.\n"));
        check_fix(&CHECK, "Move", &format!("{COMMAND}🚀\n{block}Go.\n"), &format!("{COMMAND}{block}🚀\nGo.\n"));
        let granting =
            |mark: &str| format!("{COMMAND}\n---\n{mark}description: Runs.\nallowed-tools: Bash\n---\nGo.\n");
        check(&CHECK, &granting("#<^ warning: Move it up\n"));
        assert_eq!(fix_titles(&CHECK, &granting("")), [""; 0]);
    }

    #[test]
    fn no_fix_brings_a_grant_to_life() {
        for (file, lines, has_fix) in [
            (AGENT, "tools: Read\n", true),
            (AGENT, "permissionMode: bypassPermissions\n", false),
            (OPENCODE_AGENT, "tools: {bash: false}\npermission: {edit: deny}\n", true),
            (OPENCODE_AGENT, "tools: {bash: true}\n", false),
            (OPENCODE_AGENT, "permission: {edit: deny, bash: ask}\n", false),
            (OPENCODE_AGENT, "permission:\n  bash:\n    *: deny\n---\n", false),
            (COMMAND, "model:opus\n---\n", true),
            (COMMAND, "allowed-tools:Bash\n---\n", false),
            (COMMAND, "allowed-tools:\n  - Bash(a: b: c)\n---\n", false),
            (COMMAND, "description: Use: now\nallowed-tools: Bash\n---\n", true),
        ] {
            let files = format!("{file}---\nname: a\n{lines}");
            let fixture = Fixture::new(&files);
            let found = fixture.all_diagnostics().into_iter().filter(|found| found.code() == CHECK.code);
            let fixable: Vec<bool> = found.map(|found| !found.fixes(&fixture.snapshot()).is_empty()).collect();
            assert_eq!(fixable, [has_fix], "{files}");
        }
    }
}
