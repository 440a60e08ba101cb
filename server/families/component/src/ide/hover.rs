//! The hover on an agent or a command: on the top of its own file, or on an agent's name in another.

use kleene_db::Snapshot;
use kleene_lint::ide::Hover;
use kleene_lint::page::Page;
use kleene_permissions::opencode::Access;
use kleene_project::hosts::Host;
use kleene_project::hosts::loading::Loading;
use kleene_project::hosts::tools::{Tool, denied_by, stands_for, tools_in};
use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::model::file::File;
use crate::model::links::{Relation, matrix};
use crate::model::permissions::{self, rules_in_project};
use crate::model::place::ComponentKind;
use crate::model::references::references;
use crate::model::registry::Registry;

pub(crate) fn hover(snapshot: &Snapshot, file: &File, offset: usize) -> Option<Hover> {
    if let Some(reference) = references(file)
        .into_iter()
        .find(|reference| reference.kind == ComponentKind::Agent && reference.span.touches(offset))
    {
        let registry = Registry::around(snapshot, &file.path);
        let agent = File::read(snapshot, &registry.find(ComponentKind::Agent, reference.name, &file.place)?.path)?;
        return Some(Hover { span: reference.span, page: describe(snapshot, &agent)? });
    }
    let keys = file.fields().into_iter().flat_map(Node::entries);
    let span = keys
        .filter(|entry| ["name", "description", "mode", "permission", "permissions", "tools"].contains(&entry.name()))
        .map(|entry| if entry.name() == "name" { entry.span() } else { entry.key.span() })
        .chain([file.anchor()])
        .find(|span| span.touches(offset))?;
    Some(Hover { span, page: describe(snapshot, file)? })
}

fn describe(snapshot: &Snapshot, file: &File) -> Option<Page> {
    let (hosts, mut page) = (Component::new(snapshot, file).hosts?, Page::default());
    let name = file.name().unwrap_or_else(|| file.own_name().to_owned());
    if file.place.kind == ComponentKind::Command {
        page.heading(3, format!("Command {}", code(format!("/{name}"))));
    } else {
        page.heading(3, format!("Agent {}", code(name)));
        let host = file.place.host.program();
        if let Some(loading) = hosts.loading_in(host).filter(|it| it.is_loaded() && !hosts.audience.is_missed_by(host))
        {
            page.append(limits(snapshot, file, loading));
        }
        page.append(calls(snapshot, file));
    }
    page.append(hosts.page(snapshot, &file.path, None));
    Some(page)
}

/// By the fields that reach the host, which may be fewer than were written.
fn limits(snapshot: &Snapshot, agent: &File, loading: &Loading) -> Page {
    let (mut page, fields) = (Page::default(), agent.fields());
    match loading.reader.host {
        Host::OpenCode => {
            let fields = fields.filter(|fields| fields.entries().all(|entry| loading.gets(entry)));
            let rules = rules_in_project(snapshot, agent, fields);
            let access = |tool| permissions::describe(&Access::of(&rules, tool));
            let tools =
                [("edit", "Edit and write"), ("bash", "Run commands"), ("task", "Delegate"), ("webfetch", "Fetch")];
            page.table(
                &["May it", "By the project's files, in OpenCode"],
                tools.map(|(tool, action)| vec![action.to_owned(), access(tool)]),
            );
        }
        Host::ClaudeCode => {
            let list = |key: &str| Some(fields?.entry(key).filter(|&entry| loading.gets(entry))?.value);
            let denied = list("disallowedTools").map(denied_by).unwrap_or_default();
            page.paragraph(claude_tools(list("tools").map(tools_in), &denied));
        }
        _ => {}
    }
    page
}

fn claude_tools(allowed: Option<Vec<Tool<'_>>>, denied: &[Tool<'_>]) -> String {
    let names = |tools: &[Tool<'_>], is_wanted: &dyn Fn(&str) -> bool| {
        let mut names: Vec<String> = Vec::new();
        for name in tools.iter().filter(|tool| tool.may_exist() && is_wanted(tool.name)).map(|tool| code(tool.name)) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        Some(names).filter(|names| !names.is_empty()).map(and)
    };
    let usable = match allowed.filter(|tools| tools.iter().all(|tool| tool.name != "*")) {
        Some(tools) if !tools.is_empty() && !tools.iter().any(Tool::may_exist) => {
            return "Claude Code refuses to start it, since it has none of these tools.".to_owned();
        }
        Some(tools) => names(&tools, &|name| stands_for(name).is_none() && denied.iter().all(|it| it.name != name))
            .unwrap_or("no tool".to_owned()),
        None => {
            // To forbid a name that is no tool of its own limits nothing.
            let except = names(denied, &|name| stands_for(name).is_none()).map(|names| format!(", except {names}"));
            format!("every tool of the session{}", except.unwrap_or_default())
        }
    };
    format!("In Claude Code it may use {usable}.")
}

fn calls(snapshot: &Snapshot, agent: &File) -> Page {
    let mut page = Page::default();
    let points = matrix(snapshot, agent);
    for (relation, title) in [(Relation::TriggeredBy, "Called by"), (Relation::Triggers, "Calls")] {
        let names: Vec<String> = points
            .keys()
            .filter(|point| point.0 == relation)
            .map(|(_, (kind, name))| {
                code(if *kind == Some(ComponentKind::Command) { format!("/{name}") } else { name.clone() })
            })
            .collect();
        page.paragraph(format!(
            "{title}: {}.",
            if names.is_empty() { "nothing that is named here".into() } else { and(names) }
        ));
    }
    page
}

#[cfg(test)]
mod tests {
    use crate::testing::hover_text;

    #[test]
    fn the_hover_promises_no_limit_that_is_not_there() {
        for (lines, words) in [
            ("tools: Read, Bash(git *)\ndisallowedTools: Bash(rm *)", "it may use `Read`."),
            ("disallowedTools: bash, Edit", "every tool of the session, except `Edit`."),
            ("note: a --- b\ntools: Read", "every tool of the session."),
            ("disallowedTools: Bash, *", "every tool of the session."),
            ("disallowedTools: Shell", "every tool of the session."),
            ("disallowedTools: |\n  Bash\n  Write", "every tool of the session."),
            ("tools: |\n  Read\n  Bash", "refuses to start it"),
            ("tools: {Read: true}", "it may use no tool."),
            ("tools: [codebase]", "refuses to start it"),
            ("tools: Read", "Claude Code (in force) loads it from `.claude/agents`"),
        ] {
            let hover =
                hover_text(&format!("//- .claude/agents/a.md\n---\nname: $0a\ndescription: A.\n{lines}\n---\n"));
            assert!(hover.replace('\\', "").contains(words), "{lines}: {hover}");
        }
    }

    #[test]
    fn the_hover_says_what_an_agent_may_really_do() {
        let hover = hover_text(
            "//- .opencode/command/go.md\n---\nagent: le$0ad\n---\n//- .opencode/agent/lead.md\n---\npermission:\n  write: deny\n  bash: {'*': deny, 'git *': allow}\n---\nAsk @scout.\n//- .opencode/agent/scout.md\n",
        );
        let hover =
            hover.split_whitespace().collect::<Vec<_>>().join(" ").replace(['`', '|', '\\'], "").replace("  ", " ");
        for words in ["write allow", "deny; allow for git *", "Called by: /go.", "Calls: scout."] {
            assert!(hover.contains(words), "{words}: {hover}");
        }
    }
}
