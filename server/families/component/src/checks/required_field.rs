use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::{Value, add_entry, set_entry};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// An agent or a command lacks a field that the house rules require.
    ///
    /// The host falls back on its defaults, which may allow more than was meant.
    ///
    /// An agent needs a `description` of 20 characters, a `mode`, and the permissions `task`, `bash`, `edit` and
    /// `write`. A command needs a `description` and an `agent`. The fix adds a missing permission as `deny`.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// ---
    /// mode: all
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// ---
    /// description: Reviews a change before it is merged.
    /// mode: all
    /// permission: { task: deny, bash: deny, edit: deny, write: deny }
    /// ---
    /// ```
    code: "component/required_field",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
}

const PERMISSIONS: [&str; 4] = ["task", "bash", "edit", "write"];
const SHORTEST_DESCRIPTION: usize = 20;

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let keys: &[&str] = match component.kind() {
        ComponentKind::Agent => &["description", "mode", "permission"],
        ComponentKind::Command => &["description", "agent"],
        _ => return,
    };
    let denials = || Value::map(PERMISSIONS.map(|key| (key, Value::text("deny"))));
    let fix = |title: String, edit: Option<TextEdit>| {
        edit.map(|edit| Fix::new(title).preferred().uncovering().edit(&file.path, [edit]))
    };
    for &key in keys.iter().filter(|key| file.field(key).is_none_or(Node::is_null)) {
        // `all` is what OpenCode assumes.
        let value =
            [("mode", Value::text("all")), ("permission", denials())].into_iter().find(|(known, _)| *known == key);
        let fix =
            fix(format!("Add {}", code(key)), value.and_then(|(_, value)| set_entry(file.fields()?, key, &value)));
        sink.report(
            file.anchor(),
            format!("This {} has no {}, which the preset requires. Add it.", component.kind().name(), code(key)),
        )
        .data("field", key)
        .offer(fix);
    }
    if component.kind() != ComponentKind::Agent {
        return;
    }
    if let Some(description) = file
        .field("description")
        .filter(|value| value.filled_text().is_some_and(|text| text.chars().count() < SHORTEST_DESCRIPTION))
    {
        sink.report(
            description.first_line(),
            format!("This description has fewer than {SHORTEST_DESCRIPTION} characters. Say what the agent is for."),
        );
    }
    let Some(permission) =
        file.fields().and_then(|fields| fields.entry("permission")).filter(|entry| !entry.value.is_null())
    else {
        return;
    };
    for key in PERMISSIONS.into_iter().filter(|key| permission.value.get(key).is_none()) {
        let fix = fix(format!("Add `{key}: deny`"), add_entry(permission.value, key, &Value::text("deny")));
        sink.report(permission.key.span(), format!("`permission` has no `{key}`, which the preset requires. Add it."))
            .data("field", format!("permission.{key}"))
            .offer(fix);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, COMMAND, check_changes};

    #[test]
    fn each_field_is_needed() {
        check_changes(
            &CHECK,
            &[
                (AGENT, "description: Does one piece of the work.\n", "", "no `description`"),
                (AGENT, " one piece of the work", "", "fewer than 20"),
                (AGENT, "mode: all\n", "", "no `mode`"),
                (AGENT, "permission:", "other:", "no `permission`"),
                (AGENT, "  task: deny\n", "", "no `task`"),
                (AGENT, "  bash: ask\n", "", "no `bash`"),
                (AGENT, "  edit: allow\n", "", "no `edit`"),
                (AGENT, "  write: allow\n", "", "no `write`"),
                (COMMAND, "description: Runs.\n", "", "no `description`"),
                (COMMAND, "agent: idumb-worker\n", "", "no `agent`"),
            ],
        );
    }
}
