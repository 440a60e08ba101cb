use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::MODES;
use kleene_syntax::wording::{code, did_you_mean, nearest, or};
use kleene_syntax::yaml::edit::replace_text;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::idle::{Tools, governs_a_tool};
use crate::model::limits::Limit;
use crate::model::place::{ComponentHost, ComponentKind};

check! {
    /// An agent's `permissionMode` is none that Claude Code has.
    ///
    /// Claude Code takes a mode only in its exact spelling, and runs the agent as if any other were not there. An agent
    /// with `permissionMode: read-only` can write files.
    ///
    /// It is a warning if the value plainly stands for a mode that would change what the agent's tools may do. Any other
    /// value is info, since a newer version may know it. A plugin's agent has no mode at all, which
    /// `component/ignored_field` reports.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// permissionMode: read-only
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// permissionMode: plan
    /// ---
    /// ```
    code: "component/unknown_mode",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Person },
}

/// The mode in which an agent changes no file.
const READ_ONLY: &str = "plan";

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (file, host) = (component.file, component.file.place.host);
    let has_modes = component.kind() == ComponentKind::Agent && host.is_claude() && host != ComponentHost::ClaudePlugin;
    // Without a name, the file is documentation.
    let Some(agent) = file.fields().filter(|_| has_modes && file.name().is_some()) else { return };
    let is_known = |mode: &str| MODES.contains(&mode);
    let Some(value) = agent.get("permissionMode").filter(|it| !it.is_null() && !it.text().is_some_and(is_known)) else {
        return;
    };
    let written = value.leaves().find_map(|it| it.text()).unwrap_or_default();
    let meant = match Limit::under(written) {
        Some(Limit::ReadOnly) => Some(READ_ONLY),
        _ => nearest(written, MODES.iter().copied()),
    };
    let advice = match meant {
        Some(_) => did_you_mean(meant),
        None => format!(" Use {}.", or(MODES.iter().map(code))),
    };
    let message = format!(
        "Claude Code has no mode {}, and runs the agent as if none were set.{advice}",
        code(&file.text[value.span()])
    );
    let finding = sink.report(value.span(), message);
    // The other modes allow more, and no fix grants anything.
    if meant == Some(READ_ONLY) && value.text().is_some() {
        finding.offer(Some(Fix::new("Change to `plan`").edit(&file.path, [replace_text(value, READ_ONLY)])));
    }
    if meant.is_none() || !governs_a_tool(meant, &Tools::of(agent)) {
        finding.severity(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    fn agent(lines: &str) -> String {
        format!("//- .claude/agents/a.md\n---\nname: a\ndescription: A.\n{lines}\n---\n")
    }

    #[test]
    fn it_is_a_warning_where_the_mode_that_is_meant_would_change_something() {
        for lines in [
            "permissionMode: read-only\n#               ^^^^^^^^^ warning: Did you mean `plan`",
            "permissionMode: accept-edits\n#               ^^^^^^^^^^^^ warning: Did you mean `acceptEdits`",
            "tools: Read\npermissionMode: readOnly\n#               ^^^^^^^^ info: no mode",
            "permissionMode: careful\n#               ^^^^^^^ info: Use `acceptEdits`",
            "permissionMode: \"plan\"",
            "permissionMode:",
        ] {
            check(&CHECK, &agent(lines));
        }
    }

    #[test]
    fn a_fix_only_takes_away() {
        check_fix(&CHECK, "Change", &agent("permissionMode: Plan"), &agent("permissionMode: plan"));
    }
}
