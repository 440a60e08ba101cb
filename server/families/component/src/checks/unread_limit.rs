use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::abilities::Ability;
use kleene_project::hosts::keys::claude_keys;
use kleene_project::hosts::tools::{CLAUDE_TOOLS, mentions, names_a_claude_tool};
use kleene_project::hosts::{Host, Kind};
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, TextEdit, pattern};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::limits::{Limit, is_able};
use crate::model::place::ComponentKind;

check! {
    /// An agent's tools are limited under a key, or in a place, that its host does not read.
    ///
    /// Each host has keys of its own for this, and passes over those of the others without a word. Claude Code reads
    /// `tools` and `disallowedTools`, OpenCode `permission` and `tools`, and Copilot CLI only `tools`. None reads
    /// `readonly`. Nor does Claude Code find a list that is indented under `metadata` or as the end of a text, which
    /// is left alone if it reads as an example. OpenCode finds no `edit: deny` that is outside `permission`.
    ///
    /// Nothing is reported if the keys that the host does read take the same tools away. `readonly` is Cursor's key. It
    /// is left alone beside a list of tools, and is info in a repository that is set up for Cursor.
    /// `component/ignored_field` has the other spellings of Claude Code's own keys.
    ///
    /// ```text bad
    /// //- .github/agents/a.agent.md
    /// ---
    /// description: Reviews.
    /// disallowedTools: [bash]
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .github/agents/a.agent.md
    /// ---
    /// description: Reviews.
    /// tools: [read, search]
    /// ---
    /// ```
    code: "component/unread_limit",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Person },
}

const CLAUDE_LISTS: [&str; 2] = ["tools", "disallowedTools"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    if file.is_opencode_config() {
        file.inline(ComponentKind::Agent).into_iter().for_each(|(_, agent)| {
            check_keys(component, agent, sink);
            check_loose_rules(component, agent, sink);
        });
    }
    // Without a name, the file is documentation.
    let is_agent = component.kind() == ComponentKind::Agent && file.name().is_some() && file.is_whole();
    let Some(agent) = file.fields().filter(|_| is_agent) else { return };
    check_keys(component, agent, sink);
    if file.place.host.program() == Host::OpenCode {
        check_loose_rules(component, agent, sink);
    }
    if file.place.host.is_claude() {
        let indented =
            agent.entries().flat_map(|entry| indented_lists(file, entry).into_iter().map(move |key| (entry, key)));
        for (entry, key) in indented.filter(|&(_, key)| agent.get(&file.text[key]).is_none()) {
            let message = format!(
                "This {} is a part of {}, so it limits nothing. Move it to the start of its line.",
                code(&file.text[key]),
                code(entry.name())
            );
            sink.report(key, message);
        }
    }
}

fn check_keys(component: &Component<'_>, agent: Node<'_>, sink: &mut Sink<'_>) {
    let (file, host) = (component.file, component.file.place.host.program());
    for entry in agent.entries() {
        let (key, Some(limit)) = (entry.name(), Limit::under(entry.name())) else { continue };
        let advice = match (host, limit, key) {
            // These are read, or have a check of their own.
            (_, _, "tools")
            | (Host::ClaudeCode | Host::OpenCode, _, "permission")
            | (Host::OpenCode, _, "permissions")
            | (Host::ClaudeCode, Limit::Allowed | Limit::Denied, _) => continue,
            // A list that names the tool gives it on purpose.
            (Host::ClaudeCode | Host::Copilot, Limit::ReadOnly, _) if agent.get("tools").is_some() => continue,
            (Host::ClaudeCode, ..) => "Use `tools` or `disallowedTools`",
            (Host::OpenCode, ..) => "Deny it under `permission`",
            (Host::Copilot, ..) => "List what it may use under `tools`",
            _ => continue,
        };
        let Some(kept) = limit.takes_away(entry.value).into_iter().find(|it| is_able(component, agent, it)) else {
            continue;
        };
        let message = format!(
            "{} ignores an agent's {}, so the agent still has {}. {advice}.",
            host.label(),
            code(key),
            code(kept.name_in(host))
        );
        let can_rename = host == Host::Copilot && limit == Limit::Allowed && agent.get("tools").is_none();
        let rename = Fix::new("Rename to `tools`").preferred().uncovering();
        let finding = sink.report(entry.key.span(), message);
        finding.offer(can_rename.then(|| rename.edit(&file.path, [replace_text(entry.key, "tools")])));
        if limit == Limit::ReadOnly && is_for_cursor(component) {
            finding.severity(Severity::Info);
        }
    }
}

/// One finding for the agent, on the first rule for a tool that stands among its own keys.
fn check_loose_rules(component: &Component<'_>, agent: Node<'_>, sink: &mut Sink<'_>) {
    let ability = |rule: &Entry<'_>| {
        Ability::named(rule.name()).filter(|it| rule.name() == "write" || rule.name() == it.name_in(Host::OpenCode))
    };
    let rules: Vec<Entry<'_>> = agent.entries().filter(|entry| ability(entry).is_some()).collect();
    let is_denial = |value: Node<'_>| {
        value.text() == Some("false") || value.leaves().any(|it| matches!(it.text(), Some("deny" | "ask")))
    };
    let is_idle =
        |rule: &&Entry<'_>| is_denial(rule.value) && ability(rule).is_some_and(|it| is_able(component, agent, it));
    let Some(rule) = rules.iter().find(is_idle) else { return };
    let home = if rule.value.text() == Some("false") { "tools" } else { "permission" };
    let message = format!(
        "OpenCode reads no {} at the top of an agent, so this limits nothing. Move it under {}.",
        code(rule.name()),
        code(home)
    );
    sink.report(rule.key.span(), message).offer(under_permission(component.file, agent, &rules));
}

/// Only for plain denials on lines that follow each other.
fn under_permission(file: &File, agent: Node<'_>, rules: &[Entry<'_>]) -> Option<Fix> {
    let span = Span::new(rules.first()?.span().start(), rules.last()?.span().end());
    let lines: Vec<&str> = file.text[span].lines().collect();
    let is_plain = |line: &&str| pattern!("^(bash|edit|read|grep|glob|task|webfetch): (deny|ask)$").is_match(line);
    (!agent.is_flow() && agent.get("permission").is_none() && lines.iter().all(is_plain)).then(|| {
        let moved: String = lines.iter().flat_map(|line| [file.text.newline(), "  ", line]).collect();
        let edit = TextEdit::replace(span, format!("permission:{moved}"));
        Fix::new("Move under `permission`").preferred().edit(&file.path, [edit])
    })
}

fn is_for_cursor(component: &Component<'_>) -> bool {
    let (snapshot, file) = (component.snapshot, component.file);
    let has_it = |folder: &Path| [".cursor", ".cursor-plugin"].iter().any(|it| snapshot.is_folder(&folder.join(it)));
    has_it(&file.place.base) || has_it(&root_of(snapshot, &file.path))
}

/// The keys of Claude Code's lists of tools that lie within an entry.
fn indented_lists(file: &File, entry: Entry<'_>) -> Vec<Span> {
    if entry.name() == "metadata" {
        let has_tools = |list: &Entry<'_>| names_a_claude_tool(list.value);
        return CLAUDE_LISTS
            .iter()
            .filter_map(|key| entry.value.entry(key))
            .filter(has_tools)
            .map(|it| it.key.span())
            .collect();
    }
    let Some(text) = entry.value.text().map(|_| entry.value.span()) else { return Vec::new() };
    // Further up in a text, such a line may be a part of an example.
    let lines = file.text[text].trim_end().rmatch_indices('\n').map(|(at, _)| file.text.line_at(text.start() + at + 1));
    let fields: Vec<_> =
        lines.map_while(|line| Some((line, pattern!(r"^\s+(\w+): +(.*)").captures(&file.text[line])?))).collect();
    // The agent has its own name, so a second one is another agent's.
    let has_name = fields.iter().any(|(_, field)| ["name", "description"].contains(&&field[1]));
    let first = fields.iter().take_while(|(_, field)| claude_keys(Kind::Agent).contains(&&field[1])).last();
    if has_name || first.is_some_and(|(line, _)| leads_to_example(&file.text[Span::new(text.start(), line.start())])) {
        return Vec::new();
    }
    let lists = fields.iter().filter(|(_, field)| {
        let has_tools =
            mentions(&field[2]).iter().any(|it| CLAUDE_TOOLS.contains(&field[2][it.name].trim_matches(['[', ']'])));
        CLAUDE_LISTS.contains(&&field[1]) && has_tools
    });
    lists.filter_map(|(line, field)| Some(Span::from(field.get(1)?.range()).shifted(line.start()))).collect()
}

fn leads_to_example(text: &str) -> bool {
    pattern!(r"(:|---|\b(such as|like|e\.g\.|example|instance),?)$").is_match(text.trim_end())
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    fn agent(home: &str, lines: &str) -> String {
        format!("//- {home}/agents/a.md\n---\nname: a\ndescription: A.\n{lines}\n---\n")
    }

    #[test]
    fn a_limit_counts_only_if_nothing_else_keeps_it() {
        for (home, lines) in [
            (".claude", "permissions: {deny: [Bash(rm *)]}\n#<^^^^^^^^^ warning: still has `Bash`"),
            (".claude", "permissions: {deny: [Bash]}\ntools: Read"),
            (".claude", "permissions: [read, write]"),
            (".claude", "readonly: true\n#<^^^^^^ warning: still has `Edit`"),
            (".claude", "readonly: true\ndisallowedTools: Edit, Write"),
            (".claude", "readonly: true\ntools: Read, Write"),
            (".claude", "readonly: false"),
            (".opencode", "disallowedTools: Bash\n#<^^^^^^^^^^^^^ warning: still has `bash`"),
            (".opencode", "disallowedTools: Bash\npermission: {bash: deny}"),
            (".github", "disallowedTools: [bash]\n#<^^^^^^^^^^^^^ warning: still has `execute`"),
            (".github", "disallowedTools: [bash]\ntools: [read, edit/editFiles]"),
            (".github", "tool: a hammer"),
            (".opencode", "edit: deny\n#<^^ warning: under `permission`\nbash: deny"),
            (".opencode", "write: false\n#<^^^ warning: under `tools`"),
            (".opencode", "edit: deny\npermission: {edit: deny}"),
            (".opencode", "bash: allow\ntask: Review"),
        ] {
            check(&CHECK, &agent(home, lines));
        }
    }

    #[test]
    fn an_indented_list_is_found_unless_it_may_be_an_example() {
        for lines in [
            "metadata:\n  tools: Read\n# ^^^^^ warning: a part of `metadata`",
            "metadata:\n  tools: [git]",
            "tools: Read\nmetadata:\n  tools: Read",
            "notes: >\n  Reviews.\n  tools: Read\n# ^^^^^ warning: a part of `notes`",
            "notes: |\n  tools: Read\n  is an example.",
            "notes: |\n  Writes agents.\n  name: x\n  tools: Read\n  model: haiku",
            "notes: |\n  Writes lines such as\n  tools: Read",
            "notes: |\n  Writes this:\n  model: haiku\n  tools: Read",
        ] {
            check(&CHECK, &agent(".claude", lines));
        }
    }

    #[test]
    fn loose_rules_move_under_permission() {
        let moved = agent(".opencode", "permission:\n  edit: deny\n  bash: ask");
        check_fix(&CHECK, "Move", &agent(".opencode", "edit: deny\nbash: ask"), &moved);
    }

    #[test]
    fn a_list_for_copilot_is_renamed() {
        check_fix(&CHECK, "Rename", &agent(".github", "allowed-tools: read"), &agent(".github", "tools: read"));
    }
}
