use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::{Value, set_entry};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::{ComponentHost, ComponentKind};

check! {
    /// A Claude Code agent has no `name` or no `description`, so it does not load.
    ///
    /// Claude Code calls an agent by its name, and picks it by its description.
    ///
    /// A file with neither is documentation, and is left alone.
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
    when: |component| component.kind() == ComponentKind::Agent && component.file.place.host != ComponentHost::OpenCode,
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    if !file.is_whole() {
        return;
    }
    let has = |key: &str| {
        file.field(key).is_some_and(|value| !value.is_null() && value.text().is_none_or(|text| !text.trim().is_empty()))
    };
    match (has("name"), has("description")) {
        (true, false) => {
            _ = sink
                .report(file.anchor(), "This agent has no `description`, so Claude Code skips it. Say when to use it.")
        }
        (false, true) => {
            let name = file.place.stem.rsplit('/').next().unwrap_or_default();
            let fix = file
                .fields()
                .and_then(|fields| set_entry(fields, "name", &Value::text(name)))
                .map(|edit| Fix::new(format!("Name it {}", code(name))).preferred().edit(&file.path, [edit]));
            sink.report(
                file.anchor(),
                "This file has no `name`, so Claude Code may take it for documentation. If it is an agent, name it.",
            )
            .severity(Severity::Warning)
            .offer(fix);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, codes};

    #[test]
    fn only_a_plugin_that_is_listed_has_agents() {
        let files = "//- .claude-plugin/marketplace.json\n{\"name\": \"m\", \"plugins\": [{\"name\": \"kit\", \"source\": \"./kit\"}]}\n\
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
