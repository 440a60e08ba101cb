use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_permissions::opencode::project_of;
use kleene_project::hosts::Host;
use kleene_project::hosts::folders::MODES;
use kleene_project::hosts::loading::Cause;
use kleene_project::hosts::opencode::CONFIGURATIONS;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::{Value, replace_text, set_entry};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::place::{ComponentHost, ComponentKind};
use crate::model::purpose::Purpose;

check! {
    /// An agent or a command lacks a `name` or a `description` that its host needs.
    ///
    /// A host calls an agent by its name, and picks it by its description. In a plugin, Claude Code takes the file's
    /// name and a stock description, so a missing description is only info there. So it is for a subagent of OpenCode, whose
    /// model is then told to leave the agent to the user. A command needs neither, but
    /// some hosts refuse an empty one, and none reads `Description`.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// ---
    /// ```
    code: "component/missing_field",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (file, Some(hosts)) = (component.file, &component.hosts) else { return };
    if component.purpose() != Purpose::ToLoad {
        return;
    }
    for (key, advice) in [("name", "Add one."), ("description", "Say when to use it.")] {
        let impact = hosts.impact_of(&Cause::Missing(key));
        if impact.failing.is_empty() {
            continue;
        }
        let fault = format!("This {} has no {}.", file.place.kind.name(), code(key));
        let mut entries = file.fields().into_iter().flat_map(Node::entries);
        match entries.find(|entry| entry.name() != key && entry.name().eq_ignore_ascii_case(key)) {
            Some(miscased) => {
                let fix = Fix::change_to(key).safe().edit(&file.path, [replace_text(miscased.key, key)]);
                impact.report(sink, file.anchor(), &fault, "Write the key in lower case.").offer([fix])
            }
            None => impact.report(sink, file.anchor(), &fault, advice).offer(naming(file).filter(|_| key == "name")),
        };
    }
    let is_blank = |description: Node<'_>| description.is_null() || description.text().is_some_and(str::is_empty);
    let has_fields = file.fields().is_some_and(|fields| fields.entries().next().is_some());
    let is_undescribed = file.is_whole() && has_fields && file.field("description").is_none_or(is_blank);
    let is_stocked = file.place.kind == ComponentKind::Agent && file.place.host == ComponentHost::ClaudePlugin;
    if is_undescribed && is_stocked && hosts.losses_by(&Cause::Missing("description")).is_empty() {
        let message = "This agent has no `description`, so Claude Code gives it a stock one. Say when to use it.";
        sink.report(file.anchor(), message).severity(Severity::Info);
    }
    if file.place.host == ComponentHost::OpenCode && is_called_only_by_hand(component) {
        let message = "This agent has no `description`, so OpenCode tells its model that only a user should call it. Say when to use it.";
        sink.report(file.anchor(), message).severity(Severity::Info);
    }
}

fn is_called_only_by_hand(component: &Component<'_>) -> bool {
    let (file, name) = (component.file, component.file.own_name());
    let is_in_configuration = || {
        let project = project_of(&file.path);
        let mut configurations = CONFIGURATIONS.iter().filter_map(|it| component.snapshot.json(&project.join(it)));
        configurations.any(|it| it.root().get("agent").and_then(|all| all.get(name)?.get("description")).is_some())
    };
    file.place.kind == ComponentKind::Agent
        && file.is_whole()
        && !file.body().trim().is_empty()
        && file.field("description").is_none()
        && file.field("mode").and_then(Node::text) != Some("primary")
        && file.path.iter().all(|step| MODES.iter().all(|folder| step != *folder))
        && !Host::OpenCode.built_in_agents().contains(&name)
        && !is_in_configuration()
}

fn naming(file: &File) -> Option<Fix> {
    let edit = set_entry(file.fields()?, "name", &Value::text(file.own_name()))?;
    Some(Fix::new(format!("Name it {}", code(file.own_name()))).preferred().edit(&file.path, [edit]))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, codes};

    #[test]
    fn only_a_plugin_that_is_listed_has_agents() {
        let files = "//- .claude-plugin/marketplace.json\n{\"name\": \"m\", \"owner\": {\"name\": \"o\"}, \"plugins\": [{\"name\": \"kit\", \"source\": \"./kit\"}]}\n\
                     //- kit/agents/a.md\n---\nname: a\n---\n//- docs/agents/a.md\n---\nname: a\n---\n";
        assert_eq!(codes(files), ["missing_field"]);
    }

    #[test]
    fn an_agent_is_named_after_its_file() {
        check_fix(
            &CHECK,
            "Name it `a`",
            "//- .claude/agents/a.md\n---\ndescription: Reviews.\n---\n",
            "//- .claude/agents/a.md\n---\ndescription: Reviews.\nname: a\n---\n",
        );
    }

    #[test]
    fn a_stock_description_is_told_of_with_or_without_a_name() {
        for fields in ["model: sonnet", "name: a\ndescription: >-\nmodel: sonnet"] {
            let files =
                format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n//- agents/a.md\n---\n{fields}\n---\n");
            assert_eq!(codes(&files), ["missing_field"], "{fields}");
        }
    }

    #[test]
    fn opencode_leaves_an_undescribed_agent_to_the_user() {
        let described = "//- opencode.json\n{\"agent\": {\"a\": {\"description\": \"A.\"}}}\n";
        for (name, mode, more, count) in [
            ("a", "mode: subagent", "", 1),
            ("a", "mode: primary", "", 0),
            ("general", "mode: subagent", "", 0),
            ("a", "mode: subagent", described, 0),
            ("a", "", "", 1),
        ] {
            let path = format!(".opencode/agent/{name}.md");
            let fixture = crate::testing::Fixture::new(&format!("//- {path}\n---\n{mode}\n---\nGo.\n{more}"));
            assert_eq!(fixture.diagnostics(&path).iter().filter(|it| it.code() == CHECK.check.code).count(), count);
        }
    }
}
