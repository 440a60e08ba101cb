//! Claude Code's `tools` and `disallowedTools`.

use kleene_lint::fix::Fix;
use kleene_lint::hosts::Reception;
use kleene_lint::{Severity, Sink};
use kleene_project::hosts::Host;
use kleene_project::hosts::abilities::{Ability, EDIT, RUN, WRITE};
use kleene_project::hosts::loading::Loss;
use kleene_project::hosts::tools::{
    CLAUDE_TOOLS, FORMER_CLAUDE_TOOLS, Tool, is_same_tool, respelt, stands_for, tools_in,
};
use kleene_syntax::wording::{code, did_you_mean};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node, ScalarStyle, double_quoted};
use kleene_syntax::{Span, TextEdit};

use super::{list_under, shown, words_in};
use crate::Component;
use crate::model::file::File;
use crate::model::idle::Tools;

const SEPARATORS: &str = "Only a comma or a space ends a name.";
const MARKS: &str = "Write the name with no marks around it.";

pub(super) fn check(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (file, Some(hosts), Some(agent)) = (component.file, &component.hosts, component.file.fields()) else { return };
    if let Some(entry) = list_under(file, "tools") {
        check_allowed(file, hosts, agent, entry, sink);
    }
    if let Some(entry) = list_under(file, "disallowedTools") {
        check_denied(file, agent, entry, sink);
    }
}

fn check_allowed(file: &File, hosts: &Reception, agent: Node<'_>, entry: Entry<'_>, sink: &mut Sink<'_>) {
    let (list, tools) = (entry.value, tools_in(entry.value));
    let losing = |loss| hosts.impact(&[(Host::ClaudeCode, loss)]);
    if list.is_null() || list.text() == Some("") {
        let advice = "Name its tools, or remove the key to give it all.";
        losing(Loss::NoTools).report(sink, entry.key.span(), "`tools` is empty.", advice).severity(Severity::Warning);
    } else if tools.is_empty() && !(list.is_sequence() && list.items().len() == 0) {
        let fault = format!("`tools` is {}, with no names of tools in it.", list.describe());
        losing(Loss::NoTools).report(sink, entry.token(), &fault, "Write a list, such as `Read, Grep`.");
    } else if !tools.is_empty() && !tools.iter().any(Tool::may_exist) {
        let advice = match tools[0].name {
            "none" | "None" => "For no tools, write `[]`.",
            "all" | "All" => "For every tool, remove the key.",
            _ if tools.iter().any(|tool| unclosed(tool).is_some()) => closing_advice(list),
            _ if tools.iter().any(|tool| unmarked(tool).is_some()) => MARKS,
            _ if tools.iter().all(is_former) => "Replace former tools with `Read`, `Edit`, `Glob` or `Skill`.",
            _ if tools.iter().any(|tool| buried_in(tool).is_some()) => SEPARATORS,
            _ => "Use its own names, such as `Read`, `Grep` and `Bash`.",
        };
        let fault = "No name here is a tool of Claude Code.";
        losing(Loss::NotStarted).report(sink, entry.token(), fault, advice).offer(mending(file, list));
    } else {
        let had = Tools::of(agent);
        report_unknown(file, list, |tool| !had.may_have_named(tool), "the agent does not get it", sink);
        check_unheard_of(&tools, sink);
        check_former_editor(&tools, &had, sink);
        check_exceptions(&tools, &had, sink);
        check_patterns(agent, &tools, &had, sink);
    }
}

fn check_unheard_of(tools: &[Tool<'_>], sink: &mut Sink<'_>) {
    let is_no_slip = |tool: &Tool<'_>| respelt(tool.name).or(stands_for(tool.name)).is_none();
    if let Some(tool) = tools.iter().find(|tool| tool.is_unheard_of() && is_no_slip(tool)) {
        let message = format!(
            "Kleene knows no tool {} of Claude Code, so the agent may not get it. A server's tool is written `mcp__server__tool`.",
            code(tool.name)
        );
        sink.report(tool.span, message).severity(Severity::Info);
    }
}

/// With `Write` or `Bash`, the agent can still change a file.
fn check_former_editor(tools: &[Tool<'_>], had: &Tools<'_>, sink: &mut Sink<'_>) {
    if let Some(tool) = tools.iter().find(|tool| tool.name == "MultiEdit" && !had.may_have_named("Edit")) {
        let message = "Claude Code no longer has `MultiEdit`, and does not give the agent `Edit` for it. List `Edit`.";
        sink.report(tool.span, message).severity(if ["Write", "Bash"].iter().any(|it| had.may_have_named(it)) {
            Severity::Info
        } else {
            Severity::Warning
        });
    }
}

fn check_exceptions(tools: &[Tool<'_>], had: &Tools<'_>, sink: &mut Sink<'_>) {
    let is_kept = |name: &&str| CLAUDE_TOOLS.contains(name) && had.may_have_named(name);
    if let Some((span, name)) = tools.iter().find_map(|it| Some((it.span, it.name.strip_prefix('!').filter(is_kept)?)))
    {
        let message =
            format!("`tools` takes no exceptions, so the agent still has {}. Use `disallowedTools`.", code(name));
        sink.report(span, message).severity(Severity::Warning);
    }
}

/// One finding for the list. The pattern of `Agent` does hold for an agent that runs a whole session.
fn check_patterns(agent: Node<'_>, tools: &[Tool<'_>], had: &Tools<'_>, sink: &mut Sink<'_>) {
    let is_narrow = |tool: &Tool<'_>| tool.pattern.is_some_and(|it| it.contains(char::is_alphanumeric));
    let is_only_narrow = |name: &str| tools.iter().filter(|tool| tool.name == name).all(is_narrow);
    let names = CLAUDE_TOOLS
        .iter()
        .filter(|name| !is_same_tool(name, "Agent") && had.may_have_named(name) && is_only_narrow(name));
    let narrowed = names.filter_map(|name| tools.iter().find(|tool| tool.name == *name));
    let changes = |tool: &Tool<'_>| Ability::named(tool.name).is_some_and(|it| [RUN, EDIT, WRITE].contains(it));
    let Some(tool) = narrowed.min_by_key(|tool| (!changes(tool), tool.span.start())) else { return };
    let message = format!(
        "Claude Code drops the pattern and gives the agent all of {}. To limit the calls, use `permissions` in the settings, or a `PreToolUse` hook.",
        code(tool.name)
    );
    let is_guarded = agent.get("hooks").is_some_and(|hooks| hooks.get("PreToolUse").is_some());
    sink.report(tool.span, message).severity(if changes(tool) && !is_guarded {
        Severity::Warning
    } else {
        Severity::Info
    });
}

fn check_denied(file: &File, agent: Node<'_>, entry: Entry<'_>, sink: &mut Sink<'_>) {
    let tools = tools_in(entry.value);
    if entry.value.is_mapping() {
        let message = "`disallowedTools` is a map, so it forbids nothing. Write a list, such as `Edit, Write`.";
        sink.report(entry.token(), message).severity(Severity::Warning);
    }
    if let Some(star) = tools.iter().find(|tool| tool.name == "*") {
        let message = "With a `*` in it, `disallowedTools` forbids nothing at all. Name each tool, or list the others under `tools`.";
        sink.report(star.span, message).severity(Severity::Warning);
        return;
    }
    let had = Tools::of(agent);
    report_unknown(file, entry.value, |tool| had.may_have_named(tool), "this forbids nothing", sink);
    let is_whole = |name: &str| tools.iter().any(|tool| tool.name == name && tool.pattern.is_none());
    let mut seen = Vec::new();
    for tool in tools.iter().filter(|tool| tool.pattern.is_some() && tool.may_exist() && !is_whole(tool.name)) {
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

/// One finding for the list, on the first such name. `matters` says whether naming a tool here would change anything.
fn report_unknown(file: &File, list: Node<'_>, matters: impl Fn(&str) -> bool, outcome: &str, sink: &mut Sink<'_>) {
    let mut glossed = list.items().flat_map(Node::entries).filter(|it| it.value.text() != Some("false"));
    if let Some(item) = glossed.find(|it| is_surely_tool(it.name()) && matters(it.name())) {
        let message = format!(
            "With a `:` after {}, this item is a map and not a name, so {outcome}. Write the name alone.",
            code(item.name())
        );
        sink.report(item.key.span(), message).severity(Severity::Warning);
        return;
    }
    let tools = tools_in(list);
    let judge = |tool: &Tool<'_>| {
        // Beside the right name, it is there for another host.
        let is_listed = |meant: &str| tools.iter().any(|other| other.name == meant);
        let counterpart = stands_for(tool.name).or_else(|| of_another_host(tool));
        if let Some(meant) = respelt(tool.name).or(counterpart.filter(|it| matters(it) || is_listed(it))) {
            return (!is_listed(meant)).then(|| (Severity::Warning, did_you_mean(Some(meant))));
        }
        let (is_meant, advice) = match buried_in(tool) {
            _ if tool.may_exist() || is_former(tool) || tool.name.starts_with('!') => return None,
            _ if let Some(meant) = unclosed(tool) => (matters(meant), closing_advice(list)),
            _ if let Some(meant) = unmarked(tool) => (matters(meant), MARKS),
            _ if tool.name.eq_ignore_ascii_case("all") && tool.span == tools[0].span => {
                (CLAUDE_TOOLS.iter().any(|it| matters(it)), "Name each tool.")
            }
            Some(_) => (words_in(tool.name).any(&matters), SEPARATORS),
            None if let Some(start) = tool.name.strip_suffix('*').filter(|it| it.starts_with(char::is_uppercase)) => {
                (CLAUDE_TOOLS.iter().any(|it| it.starts_with(start) && matters(it)), "Name each tool in full.")
            }
            // One plain word, such as `git`, may be a program that the agent runs through `Bash`.
            None => (tool.name.contains(['_', '/', ':']), "A server's tool is written `mcp__server__tool`."),
        };
        Some((if is_meant { Severity::Warning } else { Severity::Info }, format!(" {advice}")))
    };
    let judged = tools.iter().filter_map(|tool| Some((tool, judge(tool)?)));
    let Some((first, (severity, advice))) = judged.min_by_key(|(_, (severity, _))| *severity == Severity::Info) else {
        return;
    };
    let message = format!("Claude Code has no tool {}, so {outcome}.{advice}", shown(first));
    sink.report(first.span, message).severity(severity).offer(mending(file, list));
}

/// `Bash` for `shell` or `run_shell_command`.
fn of_another_host(tool: &Tool<'_>) -> Option<&'static str> {
    Some(Ability::named(tool.name).filter(|_| !tool.may_exist() && !is_former(tool))?.name_in(Host::ClaudeCode))
}

/// A tool whose name has run together with another, or with a mark, as in `Read;`.
fn buried_in<'a>(tool: &Tool<'a>) -> Option<&'a str> {
    words_in(tool.name).find(|word| *word != tool.name && is_surely_tool(word))
}

/// The `Bash` of `` `Bash` ``, `**Bash**` or `Bash:`.
fn unmarked<'a>(tool: &Tool<'a>) -> Option<&'a str> {
    let name = tool.name.trim_end_matches(':').trim_matches('`');
    let name = name.strip_prefix("**").and_then(|it| it.strip_suffix("**")).unwrap_or(name);
    (name != tool.name && is_surely_tool(name)).then_some(name)
}

/// The `Agent` of `Agent(Explore`.
fn unclosed<'a>(tool: &Tool<'a>) -> Option<&'a str> {
    let (name, rest) = tool.name.split_once('(')?;
    (is_surely_tool(name) && !rest.contains(')')).then_some(name)
}

fn closing_advice(list: Node<'_>) -> &'static str {
    if list.is_flow() && list.items().any(ends_pattern) {
        "In brackets a comma ends an item, even within parentheses. Put the whole item in quotes."
    } else {
        "Close the parenthesis."
    }
}

fn ends_pattern(item: Node<'_>) -> bool {
    item.text().is_some_and(|text| text.ends_with(')') && !text.contains('('))
}

/// Only for `Agent`, since any other tool would then be given without its pattern.
fn quoting(file: &File, list: Node<'_>) -> Option<Fix> {
    let opens = |item: &Node<'_>| {
        let parts = item.text().and_then(|text| text.split_once('('));
        parts.is_some_and(|(name, rest)| is_same_tool(name, "Agent") && !rest.contains(')'))
    };
    let mut items = list.items().skip_while(|item| !opens(item));
    let first = items.next().filter(|item| list.is_flow() && item.style() == Some(ScalarStyle::Plain))?;
    let span = Span::new(first.span().start(), items.find(|item| ends_pattern(*item))?.span().end());
    let (written, fix) = (&file.text[span], Fix::new("Put the item in quotes").preferred());
    let is_plain = !written.contains(['\n', '"', '\'']) && written.matches('(').count() == 1;
    is_plain.then(|| fix.edit(&file.path, [TextEdit::replace(span, double_quoted(written))]))
}

fn is_former(tool: &Tool<'_>) -> bool {
    FORMER_CLAUDE_TOOLS.contains(&tool.name)
}

fn is_surely_tool(name: &str) -> bool {
    CLAUDE_TOOLS.contains(&name) || name.starts_with("mcp__")
}

fn mending(file: &File, list: Node<'_>) -> Option<Fix> {
    let tools = tools_in(list);
    let words: Vec<&str> = words_in(list.text().unwrap_or_default()).collect();
    let is_garbled = tools.iter().any(|tool| buried_in(tool).is_some());
    if is_garbled && !words.is_empty() && words.iter().all(|word| is_surely_tool(word)) {
        return Some(
            Fix::new("Put commas between the names")
                .preferred()
                .edit(&file.path, [replace_text(list, &words.join(", "))]),
        );
    }
    let unknown = tools.iter().filter(|tool| !tool.may_exist());
    let edits: Vec<TextEdit> =
        unknown.filter_map(|it| Some(TextEdit::replace(it.span, respelt(it.name).or(unmarked(it))?))).collect();
    if edits.is_empty() {
        return quoting(file, list);
    }
    Some(Fix::new("Spell the tools as Claude Code does").preferred().edit(&file.path, edits))
}

#[cfg(test)]
mod tests {
    use super::super::CHECK;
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
            "tools: Read; Grep\n#      ^^^^^ warning: a comma or a space",
            "tools: Read, Write(docs/**)\n#            ^^^^^ warning: all of `Write`",
            "tools: Read(docs/**)\n#      ^^^^ info: all of `Read`",
            "tools: '*, !Bash'\n#          ^^^^^ warning: still has `Bash`",
            "disallowedTools: Bash, *\n#                      ^ warning: nothing at all",
            "disallowedTools: Shell\n#                ^^^^^ warning: Did you mean `Bash`",
            "disallowedTools: Web*\n#                ^^^^ warning: in full",
            "disallowedTools: Shell, Bash",
            "tools: [Monitor, mcp__db__query, Bash(*), Agent(scout)]",
            "tools: Read, NotebookRead, MCPSearch\n#                          ^^^^^^^^^ info: knows no tool",
            "disallowedTools: Wirte\n#                ^^^^^ warning: Did you mean `Write`",
            "tools: Bash, Bash(git log *)",
            "tools: |\n  Read,\n  Bash",
            "tools: '*'",
            "tools: All available tools\n#      ^^^^^^^^^^^^^^^^^^^ error: For every tool, remove the key",
            "tools: All but Bash\n#      ^^^ warning: Name each tool",
            "tools: Read, MultiEdit\n#            ^^^^^^^^^ warning: List `Edit`",
            "tools: LS, MultiEdit\n#      ^^^^^^^^^^^^^ error: former tools",
            "tools: LS, FutureTool\n#          ^^^^^^^^^^ info: may not get it",
            "tools: [Read, Bash(git add, git commit)]\n#             ^^^^^^^^^^^^ warning: in quotes",
            "tools: [Read, 'Agent(Explore, Plan)']",
            "tools:\n  - Read: reads files\n#   ^^^^ warning: the name alone\n  - Bash",
            "tools: Read, **Bash**\n#            ^^^^^^^^ warning: no marks",
        ] {
            check(&CHECK, &agent(lines));
        }
    }

    #[test]
    fn names_that_have_run_together_are_parted() {
        for list in ["Bash; Write", "Bash, Write.", "|\n  Bash\n  Write", "|\n  - Bash\n  - Write"] {
            let denied = |list: &str| agent(&format!("disallowedTools: {list}\nmodel: inherit"));
            check_fix(&CHECK, "commas", &denied(list), &denied("\"Bash, Write\""));
        }
    }

    #[test]
    fn a_pattern_that_a_comma_has_split_is_quoted() {
        let quoted = agent("tools: [Read, \"Agent(Explore, Plan)\", Bash]");
        check_fix(&CHECK, "quotes", &agent("tools: [Read, Agent(Explore, Plan), Bash]"), &quoted);
    }

    #[test]
    fn names_are_respelt_together() {
        check_fix(&CHECK, "Spell", &agent("tools: Read, `Bash`"), &agent("tools: Read, Bash"));
        check_fix(&CHECK, "Spell", &agent("tools: read, web_fetch"), &agent("tools: Read, WebFetch"));
        check_fix(&CHECK, "Spell", &agent("disallowedTools: [bash]"), &agent("disallowedTools: [Bash]"));
    }

    #[test]
    fn a_tool_of_another_host_is_given_its_name_here() {
        check(&CHECK, &agent("disallowedTools: shell\n#                ^^^^^ warning: Did you mean `Bash`?"));
        check(
            &CHECK,
            &agent("disallowedTools: write_file\n#                ^^^^^^^^^^ warning: Did you mean `Write`?"),
        );
        check(&CHECK, &agent("disallowedTools: Bash, shell"));
    }
}
