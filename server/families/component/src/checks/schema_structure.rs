use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::draft7::{self, Refusal};
use crate::model::place::ComponentKind;

check! {
    /// A schema is no valid draft-07 schema of an object.
    ///
    /// A validator may refuse such a schema, or let through data that it was meant to stop.
    ///
    /// A schema needs the draft's `$schema`, a `title`, `type: object`, `required` and `properties`, with a type for
    /// each property.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// //- src/schemas/state.json
    /// {"type": "object"}
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// //- src/schemas/state.json
    /// {
    ///   "$schema": "http://json-schema.org/draft-07/schema#",
    ///   "title": "State",
    ///   "type": "object",
    ///   "required": ["phase"],
    ///   "properties": {"phase": {"type": "string"}}
    /// }
    /// ```
    code: "component/schema_structure",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Schema,
}

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let Some(root) = component.file.json.as_ref().map(|document| document.root()) else { return };
    for (key, value) in
        [("$schema", Some(DRAFT)), ("title", None), ("type", Some("object")), ("required", None), ("properties", None)]
    {
        match (root.get(key), value) {
            (None, _) => {
                _ = sink
                    .report(
                        root.first_line(),
                        format!("This schema has no `{key}`, which the preset requires. Add it."),
                    )
                    .data("field", key)
            }
            (Some(written), Some(value)) if written.text() != Some(value) => {
                _ = sink
                    .report(written.first_line(), format!("The preset requires `{value}` here. Change it."))
                    .data("field", key)
            }
            _ => {}
        }
    }
    let typing = ["type", "$ref", "enum", "const", "oneOf", "anyOf", "allOf"];
    for property in root
        .get("properties")
        .into_iter()
        .flat_map(Node::entries)
        .filter(|property| property.value.entry_of(&typing).is_none())
    {
        sink.report(property.key.span(), format!("{} has no type. Give it one.", code(property.name())));
    }
    if let Some(Refusal { pointer, node }) = draft7::first_refusal(root) {
        sink.report(node.first_line(), format!("Draft 7 does not allow this at {}. Correct it.", code(&pointer)));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SCHEMA, check_changes};

    #[test]
    fn each_part_of_a_schema_is_needed() {
        check_changes(
            &CHECK,
            &[
                (SCHEMA, "draft-07", "draft-04", "requires `http"),
                (SCHEMA, "\"title\": \"Brain\",", "", "no `title`"),
                (SCHEMA, "\"object\"", "\"array\"", "requires `object`"),
                (SCHEMA, "\"required\": [],", "", "no `required`"),
                (SCHEMA, "\"properties\"", "\"other\"", "no `properties`"),
                (SCHEMA, "{\"type\": \"string\"}", "{}", "has no type"),
                (SCHEMA, "\"string\"", "\"text\"", "Draft 7 does not allow"),
            ],
        );
    }
}
