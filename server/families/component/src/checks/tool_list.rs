use kleene_lint::fix::Fix;
use kleene_lint::hosts::Reception;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::loading::Loss;
use kleene_project::hosts::tools::{Tool, respelt, tools_in};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::{code, did_you_mean};
use kleene_syntax::yaml::{Entry, ScalarStyle};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::place::ComponentKind;

check! {
    /// The `tools` or `disallowedTools` of a Claude Code agent do not do what they say.
    ///
    /// Claude Code matches a tool's name exactly. If no name under `tools` is one of its own, as with `none` or the
    /// tools of another host, it refuses to start the agent. A map gives the agent no tools. A name in the wrong case
    /// forbids nothing, and `Bash(rm *)` under `disallowedTools` takes all of `Bash` away.
    ///
    /// A name that has the form of Claude Code's own may be a newer tool, and is left alone.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// tools: read, grep
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// tools: Read, Grep
    /// ---
    /// ```
    code: "component/tool_list",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Person },
    when: |component| component.kind() == ComponentKind::Agent && component.file.place.host.is_claude(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (file, Some(hosts)) = (component.file, &component.hosts) else { return };
    // In front matter with a fault, a value may be a guess.
    let read = |key: &str| {
        let entry = file.fields().filter(|_| file.name().is_some() && file.is_whole())?.entry(key)?;
        (entry.value.style() != Some(ScalarStyle::Recovered)).then_some(entry)
    };
    if let Some(entry) = read("tools") {
        check_allowed(file, hosts, entry, sink);
    }
    if let Some(entry) = read("disallowedTools") {
        check_denied(file, entry, sink);
    }
}

fn check_allowed(file: &File, hosts: &Reception, entry: Entry<'_>, sink: &mut Sink<'_>) {
    let (list, tools) = (entry.value, tools_in(entry.value));
    let losing = |loss| hosts.impact(&[(Host::ClaudeCode, loss)]);
    if list.is_null() || list.text() == Some("") {
        let advice = "Name its tools, or remove the key to give it all.";
        losing(Loss::NoTools).report(sink, entry.key.span(), "`tools` is empty.", advice).severity(Severity::Warning);
    } else if tools.is_empty() && !(list.is_sequence() && list.items().len() == 0) {
        let fault = format!("`tools` is {}, with no names of tools in it.", list.describe());
        losing(Loss::NoTools).report(sink, entry.token(), &fault, "Write a list, such as `Read, Grep`.");
    } else if !tools.is_empty() && !tools.iter().any(Tool::may_exist) {
        let advice = match list.text() {
            Some("none") => "For no tools, write `[]`.",
            Some("all") => "For every tool, remove the key.",
            _ => "Use its own names, such as `Read`, `Grep` and `Bash`.",
        };
        let fault = "No name here is a tool of Claude Code.";
        losing(Loss::NotStarted).report(sink, entry.token(), fault, advice).offer(respelling(file, &tools));
    } else {
        report_unknown(file, &tools, "the agent does not get it", sink);
    }
}

fn check_denied(file: &File, entry: Entry<'_>, sink: &mut Sink<'_>) {
    let tools = tools_in(entry.value);
    if entry.value.is_mapping() {
        let message = "`disallowedTools` is a map, so it forbids nothing. Write a list, such as `Edit, Write`.";
        sink.report(entry.token(), message).severity(Severity::Warning);
    }
    report_unknown(file, &tools, "this forbids nothing", sink);
    let is_whole = |name: &str| tools.iter().any(|tool| tool.name == name && !tool.has_pattern);
    let mut seen = Vec::new();
    for tool in tools.iter().filter(|tool| tool.has_pattern && tool.may_exist() && !is_whole(tool.name)) {
        if !seen.contains(&tool.name) {
            seen.push(tool.name);
            let message = format!(
                "Claude Code drops the pattern and takes all of {} away. To forbid only some calls, use `permissions.deny` in the settings.",
                code(tool.name)
            );
            sink.report(tool.span, message).severity(Severity::Warning);
        }
    }
}

/// One finding for the list, on the first such name.
fn report_unknown(file: &File, tools: &[Tool<'_>], outcome: &str, sink: &mut Sink<'_>) {
    let unknown: Vec<&Tool<'_>> = tools.iter().filter(|tool| !tool.may_exist()).collect();
    // One plain word, such as `git`, may be a program that the agent runs through `Bash`.
    let is_meant = |tool: &&&Tool<'_>| respelt(tool.name).is_some() || tool.name.contains(['_', '/', ':']);
    let Some(first) = unknown.iter().find(is_meant).or(unknown.first()) else { return };
    let severity = if is_meant(&first) { Severity::Warning } else { Severity::Info };
    let advice = match respelt(first.name) {
        Some(meant) => did_you_mean(Some(meant)),
        None => " A server's tool is written `mcp__server__tool`.".to_owned(),
    };
    let message = format!("Claude Code has no tool {}, so {outcome}.{advice}", code(first.name));
    sink.report(first.span, message).severity(severity).offer(respelling(file, tools));
}

fn respelling(file: &File, tools: &[Tool<'_>]) -> Option<Fix> {
    let unknown = tools.iter().filter(|tool| !tool.may_exist());
    let edits: Vec<TextEdit> = unknown.filter_map(|it| Some(TextEdit::replace(it.span, respelt(it.name)?))).collect();
    (!edits.is_empty()).then(|| Fix::new("Spell the tools as Claude Code does").preferred().edit(&file.path, edits))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    fn agent(lines: &str) -> String {
        format!("//- .claude/agents/a.md\n---\nname: a\ndescription: A.\n{lines}\n---\n")
    }

    #[test]
    fn a_list_is_judged_as_claude_code_reads_it() {
        for lines in [
            "tools: none\n#      ^^^^ error: refuses to start the agent. For no tools, write `[]`",
            "tools: {Read: true}\n#      ^^^^^^^^^^^^ error: no tools at all",
            "tools:\n#<^^^ warning: is empty",
            "tools: Read, bash\n#            ^^^^ warning: Did you mean `Bash`",
            "tools: Read, context7\n#            ^^^^^^^^ info: does not get it",
            "disallowedTools: Bash(rm *), Bash(mv *)\n#                ^^^^ warning: all of `Bash` away",
            "disallowedTools: Task(Explore)\n#                ^^^^ warning: all of `Task` away",
            "tools: Read, db_query\n#            ^^^^^^^^ warning: `mcp__server__tool`",
            "tools: []",
            "tools: [FutureTool, mcp__db__query, Bash(git log *)]",
            "tools: '*'",
        ] {
            check(&CHECK, &agent(lines));
        }
    }

    #[test]
    fn names_are_respelt_together() {
        check_fix(&CHECK, "Spell", &agent("tools: read, web_fetch"), &agent("tools: Read, WebFetch"));
        check_fix(&CHECK, "Spell", &agent("disallowedTools: [bash]"), &agent("disallowedTools: [Bash]"));
    }
}
