use kleene_lint::complaint::Complaint;
use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::{GUARD_EVENTS, PLUGIN_HOOKS, hook_mismatches, is_event, is_run};
use kleene_project::hosts::shape::{Fault, Mismatch};
use kleene_syntax::TextEdit;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};

use crate::model::file::{ConfigFile, Role};

check! {
    /// A hook has a shape that Claude Code drops.
    ///
    /// Under `hooks`, each event has a list of groups, and each group has its own list of `hooks`. A fault under
    /// `PreToolUse` or `PermissionRequest` costs a whole file of settings with its denials, a whole plugin, or a whole
    /// agent. Under any other event it costs that entry. A `prompt` or an `agent` hook does not run at `SessionStart`,
    /// `Setup`, `SessionEnd`, `SubagentStart`, `PreCompact`, `PostCompact` or `Notification`. Nor does an `agent` hook at
    /// `PermissionRequest`, or an `http` hook at `SessionStart` or `Setup`.
    ///
    /// Each key of a hook has its type, so `"async": "false"` or `"shell": "sh"` is such a fault. A plugin's file of hooks
    /// is lost for a byte order mark, or for a `description` that is no text.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"type": "command", "command": "guard"}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "guard"}]}]}}
    /// ```
    code: "config/hook_shape",
    severity: Error,
    reads: ConfigFile,
    when: |file| file.can_have_hooks(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let Some(fields) = file.fields() else { return };
    check_top(file, fields, sink);
    check_prompts(file, sink);
    if file.role == Role::PluginHooks && file.groups().next().is_some() {
        check_plugin_file(file, fields, sink);
    }
    for event in file.events() {
        let mismatches = hook_mismatches(event);
        // Those of one event mostly have one cause.
        let Some(first) = mismatches.first() else { continue };
        let is_flat = |it: &Mismatch<'_>| {
            matches!(it.fault, Fault::Missing(field) if field.key == "hooks")
                && it.value.get("type").or(it.value.get("command")).is_some()
        };
        let Complaint { span, mut fault, mut advice, .. } = Complaint::of(file.path, first);
        if is_flat(first) {
            fault = "This hook stands where a group belongs.".to_owned();
            advice = "Wrap it in `{\"hooks\": [ … ]}`.".to_owned();
        }
        let finding = sink.report(span, format!("{fault} {} {advice}", loss(file, event)));
        if mismatches.iter().all(|it| {
            is_flat(it) && it.value.is_flow() && it.value.get("type").is_some() && it.value.get("matcher").is_none()
        }) {
            let wrapped = |hook: Node<'_>| {
                [TextEdit::insert(hook.span().start(), "{\"hooks\": ["), TextEdit::insert(hook.span().end(), "]}")]
            };
            let edits = mismatches.iter().flat_map(|it| wrapped(it.value)).collect();
            file.offer(finding, "Wrap it in a group".to_owned(), edits, |fix| fix.preferred().uncovering());
        }
    }
}

fn loss(file: &ConfigFile<'_>, event: Entry<'_>) -> String {
    match file.role {
        _ if !GUARD_EVENTS.contains(&event.name()) => "Claude Code drops it, so it never fires.".to_owned(),
        Role::Settings => file.whole_loss(),
        Role::FrontMatter if file.is_agent() => "Claude Code does not load the agent.".to_owned(),
        Role::FrontMatter => "Claude Code drops all the hooks of this file.".to_owned(),
        _ => "Claude Code loads nothing of the plugin: no skill, agent, command or hook.".to_owned(),
    }
}

fn check_plugin_file(file: &ConfigFile<'_>, fields: Node<'_>, sink: &mut Sink<'_>) {
    const LOSS: &str = "Claude Code loads none of its hooks.";
    if file.snapshot.source(file.path).is_some_and(|source| source.encoding == Encoding::Utf8WithBom) {
        let encode = Change::Encode { path: file.path.to_owned(), encoding: Encoding::Utf8 };
        let fix = Fix::new("Save as UTF-8 without a byte order mark").preferred().uncovering().change(encode);
        let message = format!("This file starts with a byte order mark. {LOSS} Save it as plain UTF-8.");
        sink.report(fields.first_line(), message).offer([fix]);
    }
    for mismatch in PLUGIN_HOOKS.mismatches(fields) {
        let Complaint { span, fault, advice, .. } = Complaint::of(file.path, &mismatch);
        sink.report(span, format!("{fault} {LOSS} {advice}"));
    }
}

fn check_prompts(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for group in file.groups() {
        for kind in group.hooks().filter_map(|hook| hook.get("type")) {
            if let Some(name) = kind.text().filter(|name| !is_run(name, group.event)) {
                let message =
                    format!("Claude Code runs no {} hook at {}. Use a `command`.", code(name), code(group.event));
                sink.report(kind.span(), message);
            }
        }
    }
}

fn check_top(file: &ConfigFile<'_>, fields: Node<'_>, sink: &mut Sink<'_>) {
    let stray = fields.entries().find(|entry| is_event(entry.name()) && entry.value.is_sequence());
    if let Some(stray) = stray.filter(|_| matches!(file.role, Role::Settings | Role::PluginHooks)) {
        let message = format!("{} is not under `hooks`, so its hooks never fire. Move it there.", code(stray.name()));
        let finding = sink.report(stray.key.span(), message);
        if fields.entries().all(|entry| is_event(entry.name())) {
            let edits = vec![
                TextEdit::insert(fields.span().start(), "{\"hooks\": "),
                TextEdit::insert(fields.span().end(), "}"),
            ];
            file.offer(finding, "Put the events under `hooks`".to_owned(), edits, |fix| fix.preferred().uncovering());
        }
    }
    let Some(hooks) = fields.entry("hooks") else { return };
    match file.role {
        Role::Manifest if hooks.value.get("hooks").is_some() => {
            sink.report(hooks.key.span(), "In a manifest the events stand directly under `hooks`, so none of these hooks fires. Take the inner `hooks` away.");
        }
        // Of settings and of an agent, the checks of their own fields say so.
        Role::PluginHooks | Role::FrontMatter if hooks.value.items().len() > 0 && !file.is_agent() => {
            sink.report(
                hooks.key.span(),
                "`hooks` is a list, but must be a map from events to their groups. None of these hooks fires.",
            )
            .severity(if file.role == Role::FrontMatter { Severity::Warning } else { Severity::Error });
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, check_fix, expect, with_group};

    const FLAT: &str = r#""type": "command", "command": "guard""#;

    #[test]
    fn the_event_decides_what_is_lost() {
        expect(&CHECK, &with_group("PreToolUse", FLAT), "skips this whole file");
        expect(&CHECK, &with_group("Stop", FLAT), "drops it, so it never fires");
        expect(
            &CHECK,
            "//- skills/a/SKILL.md\n---\nhooks:\n  Stop:\n    - command: guard\n---\n",
            "stands where a group belongs",
        );
    }

    #[test]
    fn each_key_of_a_hook_has_its_type() {
        let hook = |more: &str| with_group("Stop", &format!("\"hooks\": [{{{FLAT}, {more}}}]"));
        expect(&CHECK, &hook(r#""async": "false""#), "must be `true` or `false`");
        expect(&CHECK, &hook(r#""shell": "sh""#), "must be `bash` or `powershell`");
        expect(&CHECK, &hook(r#""async": true, "shell": "bash", "note": 1"#), "");
    }

    #[test]
    fn an_event_may_be_null() {
        expect(&CHECK, &format!("{SETTINGS}{{\"hooks\": {{\"PreToolUse\": null}}}}\n"), "");
    }

    #[test]
    fn a_plugins_file_is_lost_for_its_description() {
        let hooks = format!(r#"{{"description": ["a"], "hooks": {{"Stop": [{{"hooks": [{{{FLAT}}}]}}]}}}}"#);
        let files = format!("//- .claude-plugin/plugin.json\n{{}}\n//- hooks/hooks.json\n{hooks}\n");
        expect(&CHECK, &files, "loads none of its hooks");
    }

    #[test]
    fn a_flat_hook_is_wrapped() {
        check_fix(&CHECK, "Wrap", &with_group("Stop", FLAT), &with_group("Stop", &format!("\"hooks\": [{{{FLAT}}}]")));
    }

    #[test]
    fn a_plugins_events_go_under_hooks() {
        let plugin = |text: &str| format!("//- .claude-plugin/plugin.json\n{{}}\n//- hooks/hooks.json\n{text}\n");
        check_fix(&CHECK, "under", &plugin(r#"{"Stop": []}"#), &plugin(r#"{"hooks": {"Stop": []}}"#));
    }

    #[test]
    fn no_model_is_asked_after_a_compaction() {
        let asking = r#""hooks": [{"type": "prompt", "prompt": "Judge this."}]"#;
        expect(&CHECK, &with_group("PostCompact", asking), "runs no `prompt` hook");
        expect(&CHECK, &with_group("Stop", asking), "");
    }

    #[test]
    fn no_address_is_called_at_the_start() {
        let calling = r#""hooks": [{"type": "http", "url": "https://a.example"}]"#;
        expect(&CHECK, &with_group("SessionStart", calling), "runs no `http` hook");
        expect(&CHECK, &with_group("SubagentStart", calling), "");
    }
}
