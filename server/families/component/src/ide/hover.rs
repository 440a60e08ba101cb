//! The hover on an agent: on the top of its own file, or on its name in another.

use kleene_db::Snapshot;
use kleene_lint::ide::Hover;
use kleene_lint::page::Page;
use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::Node;

use crate::model::file::{File, listed};
use crate::model::links::{Relation, matrix};
use crate::model::permissions::Access;
use crate::model::place::{ComponentHost, ComponentKind};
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
    let keys = file
        .fields()?
        .entries()
        .filter(|entry| ["name", "description", "mode", "permission", "permissions", "tools"].contains(&entry.name()));
    let span = keys
        .map(|entry| if entry.name() == "name" { entry.span() } else { entry.key.span() })
        .chain([file.anchor()])
        .find(|span| span.touches(offset))?;
    Some(Hover { span, page: describe(snapshot, file)? })
}

fn describe(snapshot: &Snapshot, agent: &File) -> Option<Page> {
    let (name, fields) = (agent.name().filter(|_| agent.place.kind == ComponentKind::Agent)?, agent.fields()?);
    let mut page = Page::default();
    page.heading(3, format!("Agent {}", code(name)));
    if agent.place.host == ComponentHost::OpenCode {
        let tools = [("edit", "Edit and write"), ("bash", "Run commands"), ("task", "Delegate"), ("webfetch", "Fetch")];
        page.table(
            &["May it", "By this file, in OpenCode"],
            tools.map(|(tool, action)| vec![action.to_owned(), Access::of(fields, tool).describe()]),
        );
    } else {
        let names = |value: Option<Node<'_>>| {
            Some(listed(value))
                .filter(|names| !names.is_empty())
                .map(|names| and(names.into_iter().map(|(name, _)| code(name))))
        };
        let except = names(fields.get("disallowedTools")).map(|names| format!(", except {names}")).unwrap_or_default();
        page.paragraph(format!(
            "In Claude Code it may use {}{except}.",
            names(fields.get("tools")).unwrap_or("every tool of the session".into())
        ));
    }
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
    Some(page)
}

#[cfg(test)]
mod tests {
    use crate::testing::hover_text;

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
