use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::keys::{claude_choices, is_an_effort};
use kleene_syntax::wording::{code, did_you_mean, nearest, or};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::idle::{Tools, governs_a_tool};
use crate::model::limits::Limit;
use crate::model::place::ComponentHost;

check! {
    /// An agent or a command has a value that Claude Code passes over, under a key that takes one of a few words.
    ///
    /// Those keys are an agent's `permissionMode`, `memory` and `isolation`, a command's `context`, and `effort`. The file
    /// loads as if the key were not there, so an agent with `permissionMode: read-only` can write files.
    ///
    /// It is a warning for `true`, and for a value that plainly stands for one of the words. Any other is info, since a
    /// newer version may know it, and so is a mode that would change nothing for the agent's tools. A plugin's agent has
    /// no mode at all, which `component/ignored_field` reports.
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
    code: "component/unknown_value",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Person },
    when: |component| component.file.place.host.is_claude() && component.file.is_whole(),
}

const MODE: &str = "permissionMode";
/// The mode in which an agent changes no file.
const READ_ONLY: &str = "plan";

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let Some((kind, fields)) = component.kind().hosted().zip(component.file.fields()) else { return };
    let is_read = |entry: &Entry<'_>| entry.name() != MODE || component.file.place.host != ComponentHost::ClaudePlugin;
    for entry in fields.entries().filter(is_read) {
        if let Some(choices) = claude_choices(kind, entry.name()).filter(|choices| is_lost(entry, choices)) {
            report(component, fields, entry, choices, sink);
        }
    }
}

fn is_lost(entry: Entry<'_>, choices: &[&str]) -> bool {
    let asks_for_nothing = entry.value.is_null() || matches!(entry.value.text(), Some("false" | "none" | "inherit"));
    let is_taken = match entry.name() {
        "effort" => is_an_effort(entry.value),
        _ => entry.value.text().is_some_and(|text| choices.contains(&text)),
    };
    !asks_for_nothing && !is_taken
}

fn report(component: &Component<'_>, fields: Node<'_>, entry: Entry<'_>, choices: &[&str], sink: &mut Sink<'_>) {
    let (value, is_mode) = (entry.value, entry.name() == MODE);
    let written = value.leaves().find_map(Node::text).unwrap_or_default();
    let meant = match Limit::under(written) {
        Some(Limit::ReadOnly) if is_mode => Some(READ_ONLY),
        _ => nearest(written, choices.iter().copied()),
    };
    let advice = if meant.is_some() { did_you_mean(meant) } else { format!(" Use {}.", or(choices.iter().map(code))) };
    let found = value.text().map_or(value.describe().to_owned(), code);
    let message =
        format!("Claude Code passes over {found} under {}, as if the key were not there.{advice}", code(entry.name()));
    let finding = sink.report(entry.token(), message);
    // The other modes allow more, and no fix grants anything.
    let mended = meant.filter(|&meant| value.text().is_some() && (!is_mode || meant == READ_ONLY));
    finding.offer(mended.map(|meant| Fix::change_to(meant).edit(&component.file.path, [replace_text(value, meant)])));
    let is_plainly_meant = meant.is_some() || value.text() == Some("true");
    if !is_plainly_meant || (is_mode && !governs_a_tool(meant, &Tools::of(fields))) {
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
    fn it_is_a_warning_where_what_is_meant_would_change_something() {
        for lines in [
            "permissionMode: read-only\n#               ^^^^^^^^^ warning: Did you mean `plan`",
            "permissionMode: accept-edits\n#               ^^^^^^^^^^^^ warning: Did you mean `acceptEdits`",
            "tools: Read\npermissionMode: readOnly\n#               ^^^^^^^^ info: passes over",
            "permissionMode: careful\n#               ^^^^^^^ info: Use `acceptEdits`",
            "memory: true\n#       ^^^^ warning: Use `user`",
            "memory: false\nisolation: none\neffort: Low\ncontext: the plan",
            "permissionMode: \"plan\"",
            "permissionMode:",
        ] {
            check(&CHECK, &agent(lines));
        }
    }

    #[test]
    fn a_slip_is_mended() {
        check_fix(&CHECK, "Change", &agent("permissionMode: Plan"), &agent("permissionMode: plan"));
        let command = |context: &str| format!("//- .claude/commands/a.md\n---\ncontext: {context}\n---\nGo.\n");
        check_fix(&CHECK, "Change", &command("forked"), &command("fork"));
    }
}
