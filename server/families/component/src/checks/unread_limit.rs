use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::tools::{CLAUDE_TOOLS, mentions, tools_in};
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, pattern};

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
    /// `readonly`. Nor does Claude Code find a list that is indented under `metadata` or as the end of a text.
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
        file.inline(ComponentKind::Agent).into_iter().for_each(|(_, agent)| check_keys(component, agent, sink));
    }
    // Without a name, the file is documentation.
    let is_agent = component.kind() == ComponentKind::Agent && file.name().is_some() && file.is_whole();
    let Some(agent) = file.fields().filter(|_| is_agent) else { return };
    check_keys(component, agent, sink);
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

fn is_for_cursor(component: &Component<'_>) -> bool {
    let (snapshot, file) = (component.snapshot, component.file);
    let has_it = |folder: &Path| [".cursor", ".cursor-plugin"].iter().any(|it| snapshot.is_folder(&folder.join(it)));
    has_it(&file.place.base) || has_it(&root_of(snapshot, &file.path))
}

/// The keys of Claude Code's lists of tools that lie within an entry.
fn indented_lists(file: &File, entry: Entry<'_>) -> Vec<Span> {
    if entry.name() == "metadata" {
        let has_tools = |list: &Entry<'_>| tools_in(list.value).iter().any(|tool| CLAUDE_TOOLS.contains(&tool.name));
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
    let fields = lines.map_while(|line| Some((line, pattern!(r"^\s+(\w+): +(.*)").captures(&file.text[line])?)));
    let lists = fields.filter(|(_, field)| {
        let has_tools =
            mentions(&field[2]).iter().any(|it| CLAUDE_TOOLS.contains(&field[2][it.name].trim_matches(['[', ']'])));
        CLAUDE_LISTS.contains(&&field[1]) && has_tools
    });
    lists.filter_map(|(line, field)| Some(Span::from(field.get(1)?.range()).shifted(line.start()))).collect()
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
        ] {
            check(&CHECK, &agent(".claude", lines));
        }
    }

    #[test]
    fn a_list_for_copilot_is_renamed() {
        check_fix(&CHECK, "Rename", &agent(".github", "allowed-tools: read"), &agent(".github", "tools: read"));
    }
}
