use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::loading::Cause;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::{Value, set_entry};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::{ComponentHost, ComponentKind};
use crate::model::purpose::Purpose;

check! {
    /// An agent has no `name` or no `description`, and its host needs one.
    ///
    /// A host calls an agent by its name, and picks it by its description. In a plugin, Claude Code takes the file's
    /// name and a stock description, so a missing description is only info there.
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
    when: |component| component.kind() == ComponentKind::Agent,
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (file, Some(hosts)) = (component.file, &component.hosts) else { return };
    if component.purpose() != Purpose::ToLoad {
        return;
    }
    let [name, description] = ["name", "description"].map(|key| hosts.impact_of(&Cause::Missing(key)));
    if !name.failing.is_empty() {
        let fix = file.fields().and_then(|fields| set_entry(fields, "name", &Value::text(file.own_name())));
        let fix =
            fix.map(|edit| Fix::new(format!("Name it {}", code(file.own_name()))).preferred().edit(&file.path, [edit]));
        name.report(sink, file.anchor(), "This agent has no `name`.", "Add one.").offer(fix);
    }
    let is_undescribed = file.is_whole() && file.field("name").is_some() && file.field("description").is_none();
    if !description.failing.is_empty() {
        description.report(sink, file.anchor(), "This agent has no `description`.", "Say when to use it.");
    } else if is_undescribed && file.place.host == ComponentHost::ClaudePlugin {
        let message = "This agent has no `description`, so Claude Code gives it a stock one. Say when to use it.";
        sink.report(file.anchor(), message).severity(Severity::Info);
    }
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
}
