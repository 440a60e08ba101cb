use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::{Value, set_entry};

use crate::Component;
use crate::model::place::{Host, Kind};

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
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    if component.kind() != Kind::Agent || file.place.host == Host::OpenCode || !file.is_whole() {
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
