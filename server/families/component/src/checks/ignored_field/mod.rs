mod command;
mod manifest;
mod opencode;
mod stray;

use kleene_lint::complaint::Complaint;
use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Kind;
use kleene_project::hosts::keys::{claude_key_like, claude_keys};
use kleene_project::hosts::opencode::{Cost, faults_in};
use kleene_project::hosts::shape::Mismatch;
use kleene_project::hosts::tools::{Tool, tools_in};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, TextEdit};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::idle::is_idle;
use crate::model::limits::{Limit, is_able};
use crate::model::place::{ComponentHost, ComponentKind};

check! {
    /// An agent, a command, a plugin's manifest or OpenCode's configuration has a key that its host ignores.
    ///
    /// Claude Code reads an agent's limits only under `tools` and `disallowedTools`, in just that spelling. It reads no
    /// `permission`, and in a plugin no `hooks`, `initialPrompt`, `mcpServers` or `permissionMode`. What such a key was to forbid is
    /// allowed. If it would have changed nothing, as with a hook that only prints or that guards a tool which the agent
    /// lacks, the finding is info. A skill's `when_to_use` does not reach the model from an agent. `mcpServers` must be a list.
    /// `bypassPermissions` holds only in a session that has it too, which is info.
    ///
    /// `triggers` that the description lacks are info, and so is a key whose text is longer than the body. With no body at
    /// all, that is a warning. Any other key of your own is reported only under `strict`.
    ///
    /// A command runs in its `agent` only with `context: fork`. Without that, it runs in the main conversation. That is
    /// info if its body names the agent, and so hands it work by itself. In a fork, a plugin's agent needs the plugin's prefix, and a built-in one its own
    /// letter case. A key such as `allowed_tools` sets nothing. Nor does a command's `tools`, which is info.
    ///
    /// A manifest's `mcp`, `mcp_servers` or `command` lists nothing, since the keys are `mcpServers` and `commands`. That
    /// is info if it names only places where Claude Code looks anyway.
    ///
    /// OpenCode drops a key of its configuration that it does not know, without a word. That is a warning if the key
    /// is near a known one, and otherwise info, since a newer version may know it. A server's `args` is a warning too,
    /// since the program starts without them. So is a provider's `apiKey` or `baseURL` outside its `options`, a language
    /// server of your own without `extensions`, which it drops, and an extension without its dot, which no file has.
    ///
    /// An agent of OpenCode has its prompt under `prompt` in the configuration, and not under `system`. In a Markdown file
    /// the body is the prompt, even if it is empty. A `prompt` there, or a command's `template`, is a warning, or info
    /// beside a body.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// permission: { edit: deny }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// disallowedTools: Edit, Write
    /// ---
    /// ```
    code: "component/ignored_field",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Agent },
}

const NOT_IN_PLUGINS: [&str; 4] = ["hooks", "initialPrompt", "mcpServers", "permissionMode"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (file, Some(fields)) = (component.file, component.file.fields()) else { return };
    if file.is_opencode_config() && !file.has_broken_json() {
        check_configuration(file, fields, sink);
        opencode::check_configuration(file, sink);
    }
    if file.place.host == ComponentHost::OpenCode && file.is_whole() {
        opencode::check_file(file, fields, sink);
    }
    if component.kind() == ComponentKind::Manifest && file.place.host.is_claude() && !file.has_broken_json() {
        manifest::check(component, fields, sink);
    }
    // Without a name, the file is documentation.
    if component.kind() == ComponentKind::Agent && file.place.host.is_claude() && file.name().is_some() {
        fields.entries().for_each(|entry| check_agent_key(component, fields, entry, sink));
    }
    if component.kind() == ComponentKind::Command && file.place.host.is_claude() {
        command::check(component, fields, sink);
    }
}

fn check_agent_key(component: &Component<'_>, fields: Node<'_>, entry: Entry<'_>, sink: &mut Sink<'_>) {
    let (file, key, span) = (component.file, entry.name(), entry.key.span());
    let ignored = |advice: &str| format!("Claude Code ignores an agent's {}. {advice}.", code(key));
    if file.place.host == ComponentHost::ClaudePlugin && NOT_IN_PLUGINS.contains(&meant_key(key).unwrap_or(key)) {
        let advice = "Remove it, or move the agent to `.claude/agents`";
        let finding = sink.report(span, format!("Claude Code ignores {} in a plugin's agent. {advice}.", code(key)));
        if is_idle(meant_key(key).unwrap_or(key), entry.value, fields) {
            finding.severity(Severity::Info);
        }
    } else if key == "mcpServers" && entry.value.entries().next().is_some() {
        sink.report(span, "Claude Code takes only a list here, and starts none of these servers. Make each an item.");
    } else if key == "permission" {
        let finding = sink.report(span, ignored("Use `tools` or `disallowedTools`"));
        if entry.value.leaves().all(|action| action.text() == Some("allow")) {
            finding.severity(Severity::Info);
        }
    } else if key.replace(['-', '_'], "").eq_ignore_ascii_case("whenToUse") {
        if stands_in_for_description(file, fields, key) {
            return;
        }
        sink.report(span, ignored("The model picks an agent by its `description` alone, so move this there"));
    } else if key == "permissionMode" && entry.value.text() == Some("bypassPermissions") {
        let message = "Claude Code does not let an agent bypass permissions that its session does not. Use `acceptEdits`, or allow its calls in the settings.";
        sink.report(entry.value.span(), message).severity(Severity::Info);
    } else if key == "mode" {
        sink.report(span, ignored("It is OpenCode's; remove it")).severity(Severity::Info);
    } else if let Some(meant) = meant_key(key) {
        let is_free = fields.get(meant).is_none();
        let is_limit = ["tools", "disallowedTools"].contains(&meant);
        // With a list in which it knows no tool, the agent would no longer start.
        let can_rename = is_free && is_limit && tools_in(entry.value).iter().any(Tool::may_exist);
        let rename = Fix::new(format!("Rename to {}", code(meant))).preferred().uncovering();
        let finding = sink.report(span, ignored(&format!("For an agent it is called {}", code(meant))));
        finding.offer(can_rename.then(|| rename.edit(&file.path, [replace_text(entry.key, meant)])));
        let forbids_more = || Limit::Denied.takes_away(entry.value).iter().any(|it| is_able(component, fields, it));
        if !(is_free || (meant == "disallowedTools" && forbids_more())) {
            finding.severity(Severity::Info);
        }
    } else if !claude_keys(Kind::Agent).contains(&key) && !NOT_IN_PLUGINS.contains(&key) {
        stray::check(component, fields, entry, sink);
    }
}

/// A plugin's agent may have `when_to_use` in its place. Any other agent does not load, which is a finding of its own.
fn stands_in_for_description(file: &File, fields: Node<'_>, key: &str) -> bool {
    let is_read = ["when_to_use", "when-to-use"].contains(&key);
    fields.get("description").is_none() && (is_read || file.place.host != ComponentHost::ClaudePlugin)
}

/// The key of an agent that this one stands for, in another spelling or as another kind of file has it.
fn meant_key(key: &str) -> Option<&'static str> {
    match Limit::under(key) {
        _ if claude_keys(Kind::Agent).contains(&key) => None,
        Some(Limit::Allowed) => Some("tools"),
        Some(Limit::Denied) => Some("disallowedTools"),
        _ => claude_key_like(Kind::Agent, key),
    }
}

fn check_configuration(file: &File, root: Node<'_>, sink: &mut Sink<'_>) {
    // `permissions` has a check of its own.
    for (mismatch, _) in
        faults_in(root).iter().filter(|(it, cost)| matches!(cost, Cost::Key) && it.path() != "permissions")
    {
        // JSON has no comments, so people write them as keys such as `_comment` or `//`.
        if mismatch.entry.is_some_and(|entry| !entry.name().starts_with(char::is_alphanumeric)) {
            continue;
        }
        let Complaint { span, mut advice, mut fix, .. } = Complaint::of(&file.path, mismatch);
        let mut severity = if fix.is_some() { Severity::Warning } else { Severity::Info };
        if let Some(holder) = holder_of_lost_arguments(root, mismatch) {
            (severity, advice) =
                (Severity::Warning, "Put its items at the end of the list under `command`.".to_owned());
            fix = joined_command(file, holder);
        }
        let message = format!("OpenCode knows no key {}, and drops it without a word. {advice}", code(mismatch.path()));
        sink.report(span, message).severity(severity).offer(fix);
    }
}

/// Other hosts have the program under `command` and the rest under `args`.
fn holder_of_lost_arguments<'a>(root: Node<'a>, mismatch: &Mismatch<'_>) -> Option<Node<'a>> {
    let (_, above) = mismatch.steps.split_last().filter(|(key, _)| *key == "args")?;
    let holder = above.iter().try_fold(root, |map, key| map.get(key))?;
    let command = holder.get("command")?;
    let is_lost = |argument: Node<'_>| command.leaves().all(|word| word.text() != argument.text());
    mismatch.value.leaves().any(is_lost).then_some(holder)
}

fn joined_command(file: &File, holder: Node<'_>) -> Option<Fix> {
    let (command, arguments) = (holder.get("command")?, holder.entry("args")?);
    let last = command.items().next_back().filter(|_| arguments.value.is_sequence())?;
    let added: String = arguments.value.items().flat_map(|item| [", ", &file.text[item.span()]]).collect();
    let before = holder.entries().take_while(|entry| entry.name() != "args").last()?;
    let removed = Span::new(before.span().end(), arguments.span().end());
    let has_comment = holder.document().comments().iter().any(|comment| removed.contains(*comment));
    let edits = [TextEdit::replace(Span::empty(last.span().end()), added), TextEdit::replace(removed, "")];
    (!has_comment).then(|| Fix::new("Move the arguments to `command`").preferred().edit(&file.path, edits))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, check, check_fix};

    #[test]
    fn a_limit_under_another_key_is_renamed() {
        let agent = |key: &str| format!("//- .claude/agents/a.md\n---\nname: a\ndescription: A.\n{key}: Bash\n---\n");
        for (written, meant) in [("allowedTools", "tools"), ("Tools", "tools"), ("denied_tools", "disallowedTools")] {
            check_fix(&CHECK, "Rename", &agent(written), &agent(meant));
        }
        check(&CHECK, &agent("favourite_tools"));
    }

    #[test]
    fn a_second_list_of_denials_counts_if_it_has_more() {
        for (denied, severity) in [("Write", "warning"), ("Write, Bash", "info")] {
            let lists =
                format!("disallowedTools: {denied}\ndisallowed-tools: Bash\n#<^^^^^^^^^^^^^^ {severity}: ignores");
            check(&CHECK, &format!("//- .claude/agents/a.md\n---\nname: a\n{lists}\n---\n"));
        }
    }

    #[test]
    fn a_key_that_opencode_drops_is_a_warning_only_near_a_known_one() {
        let config = "//- opencode.jsonc\n{\n\"permision\": {},\n#<^^^^^^^^^ warning: Did you mean `permission`\n\"mine\": 1\n#<^^^^ info: drops it\n}\n";
        check(&CHECK, config);
    }

    #[test]
    fn the_arguments_of_a_server_join_its_command() {
        let config =
            |fields: &str| format!("//- opencode.json\n{{\"mcp\": {{\"a\": {{\"type\": \"local\", {fields}}}}}}}\n");
        let joined = config(r#""command": ["a", "-b", "c"]"#);
        check_fix(&CHECK, "Move", &config(r#""command": ["a"], "args": ["-b", "c"]"#), &joined);
        check_fix(&CHECK, "Move", &config(r#""args": ["c"], "command": ["a", "-b"]"#), &joined);
    }

    #[test]
    fn a_plugins_agent_loses_more_fields() {
        check(
            &CHECK,
            r#"
//- .claude-plugin/plugin.json
{"name": "kit"}
//- agents/a.md
---
name: a
permissionMode: plan
#<^^^^^^^^^^^^ warning: in a plugin's agent
mcp_servers: [{a: {command: a}}]
#<^^^^^^^^^ warning: move the agent
mcpServers: [b]
#<^^^^^^^^ info: move the agent
---
//- .claude/agents/b.md
---
name: b
permissionMode: plan
allowed-tools: Read
#<^^^^^^^^^^^ warning: it is called `tools`
---
"#,
        );
    }

    #[test]
    fn a_mode_that_the_tools_already_keep_is_info() {
        for (mode, tools, severity) in [
            ("plan", "Read, Grep", "info"),
            ("plan", "Read, Bash", "warning"),
            ("plan", "Read, mcp__db__run", "warning"),
            ("acceptEdits", "Read, Bash", "info"),
            ("acceptEdits", "Read, Write", "warning"),
        ] {
            let mode = format!("permissionMode: {mode}\n#<^^^^^^^^^^^^ {severity}: in a plugin's agent");
            let agent = format!("//- agents/a.md\n---\nname: a\ndescription: Reads.\ntools: {tools}\n{mode}\n---\n");
            check(&CHECK, &format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n{agent}"));
        }
    }

    #[test]
    fn a_hook_that_only_prints_is_info() {
        for (command, severity) in [
            ("[[ $A =~ a ]] && echo Done >&2 || true", "info"),
            ("echo No >&2; exit 2", "warning"),
            ("echo Done >> log", "warning"),
            ("echo '{\"decision\": \"block\"}'", "warning"),
            ("echo Start && make lint", "warning"),
        ] {
            let hooks =
                format!("hooks:\n#<^^^ {severity}: in a plugin's\n  Stop:\n    - command: |\n        {command}");
            let agent = format!("//- agents/a.md\n---\nname: a\n{hooks}\n---\n");
            check(&CHECK, &format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n{agent}"));
        }
    }

    #[test]
    fn a_hook_or_a_server_counts_by_the_tools_of_the_agent() {
        let guard =
            |matcher: &str| format!("hooks: {{PreToolUse: [{{matcher: '{matcher}', hooks: [{{command: guard}}]}}]}}");
        for (field, tools, severity) in [
            (guard("Write|Edit"), "tools: Read, Grep", "info"),
            (guard("mcp__.*"), "tools: Read, Bash", "info"),
            (guard("Write|Edit"), "tools: Read, Edit", "warning"),
            (guard("mcp__db__run"), "tools: Read, mcp__db", "warning"),
            (guard("*"), "tools: Read", "warning"),
            (guard("Write"), "", "warning"),
            ("initialPrompt: Read the plan.".to_owned(), "", "warning"),
            (guard("Write"), "tools: TodoWrite", "info"),
            (guard("Write|Edit"), "disallowedTools: Write, Edit", "info"),
            (guard("Agent"), "tools: Task", "warning"),
            ("mcpServers: [git]".to_owned(), "tools: mcp__github__log", "warning"),
            ("mcpServers: [db]".to_owned(), "", "info"),
            ("mcpServers: [db]".to_owned(), "tools: Read, mcp__db__run", "info"),
            ("mcpServers: [db]".to_owned(), "tools: Read", "warning"),
        ] {
            let agent = format!("//- agents/a.md\n---\nname: a\ndescription: Reads.\n{tools}\n{field}\n---\n");
            let files = format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n{agent}");
            assert_eq!(Fixture::new(&files).diagnostics("agents/a.md")[0].severity().name(), severity, "{agent}");
        }
    }

    #[test]
    fn a_command_needs_a_fork_to_run_in_its_agent() {
        let command = |more: &str| format!("//- .claude/commands/a.md\n---\nagent: Explore\n{more}---\n");
        check_fix(&CHECK, "Add", &command(""), &command("context: fork\n"));
        check(&CHECK, &(command("#<^^^ info: ignores\n") + "Start `Explore`.\n"));
        check(&CHECK, &(command("#<^^^ warning: ignores\n") + "Explore the code.\n"));
        check(&CHECK, "//- .opencode/command/a.md\n---\nagent: plan\n---\n");
    }

    #[test]
    fn a_permission_that_forbids_nothing_is_info() {
        for (action, severity) in [("allow", "info"), ("ask", "warning")] {
            let field = format!("permission: {{read: allow, edit: {action}}}\n#<^^^^^^^^ {severity}: ignores");
            check(&CHECK, &format!("//- .claude/agents/a.md\n---\nname: a\n{field}\n---\n"));
        }
    }

    #[test]
    fn a_key_that_is_a_comment_is_left_alone() {
        check(&CHECK, "//- opencode.json\n{\"_comment\": \"Ours\", \"//\": \"Too\"}\n");
    }

    #[test]
    fn the_servers_of_an_agent_are_a_list() {
        let agent = |servers: &str| format!("//- .claude/agents/a.md\n---\nname: a\nmcpServers:{servers}\n---\n");
        check(&CHECK, &agent("\n#<^^^^^^^^ warning: only a list\n  db: {command: db}"));
        check(&CHECK, &agent("\n  - db: {command: db}"));
    }
}
