use kleene_syntax::yaml::Node;

use crate::check::Sink;
use crate::component::Component;
use crate::component::place::Kind;
use crate::wording::code;

check! {
    /// Preset: a schema is no valid draft-07 schema of an object.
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
    "component/schema_structure", Error
}

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

pub(super) fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let (Kind::Schema, Some(Ok(json)), Some(data)) = (component.kind(), &file.json, &file.data) else { return };
    let root = data.root();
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
    if let Err(error) = jsonschema::draft7::meta::validate(json) {
        let pointer = error.instance_path.to_string();
        let steps = pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"));
        let node = steps
            .fold(root, |node, step| node.get(&step).or_else(|| node.items().nth(step.parse().ok()?)).unwrap_or(node));
        sink.report(node.first_line(), format!("Draft 7 does not allow this at {}. Correct it.", code(&pointer)));
    }
}
