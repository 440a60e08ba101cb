//! The JSON Schema of `.kleene.yaml`, made from the tables that read the file.

use kleene_project::settings::Level;
use kleene_project::settings::keys::{COMPONENT_KINDS, FILE_KEYS, KEYS, ValueShape};
use serde_json::{Value, json};

use crate::{checks, family_names};

pub fn schema() -> Value {
    let mut top = options();
    top["properties"]["version"] = json!({"description": "The format of this file.", "const": 1});
    top["properties"]["exclude"] = globs("Files that a walk leaves out.");
    top["properties"]["baseline"] =
        json!({"description": "A file of findings that are not shown, from this folder.", "type": "string"});
    for (family, key) in FILE_KEYS.iter().filter_map(|name| name.split_once('.')) {
        top["properties"][family]["properties"][key] = globs("More files for this family to read.");
    }
    top["properties"]["config"] = map();
    top["properties"]["config"]["properties"]["expect"] = expectations();
    let mut one_override = options();
    one_override["properties"]["files"] = globs("The files that it is for.");
    one_override["properties"]["reason"] = json!({"type": "string"});
    one_override["required"] = json!(["files"]);
    top["properties"]["overrides"] =
        json!({"description": "Options for some files. Later ones win.", "type": "array", "items": one_override});

    let level = |description: String| json!({"description": description, "$ref": "#/definitions/level"});
    let mut levels = map();
    checks().for_each(|check| levels["properties"][check.code] = level(check.summary()));
    family_names().for_each(|family| levels["properties"][family] = level("Every check of this family.".to_owned()));
    top["definitions"] = json!({"level": {"enum": Level::NAMES}, "checks": levels});
    top["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    top["title"] = ".kleene.yaml".into();
    top
}

fn expectations() -> Value {
    let text = json!({"type": "string"});
    let properties = json!({
        "tool": text, "argument": text, "agent": text,
        "decision": {"enum": ["allow", "ask", "deny", "unset"]},
        "host": {"enum": ["claude-code", "opencode"]},
    });
    let item = json!({"type": "object", "required": ["tool", "decision"], "additionalProperties": false, "properties": properties});
    json!({"description": "What the permission rules must decide for some calls.", "type": "array", "items": item})
}

fn map() -> Value {
    json!({"type": ["object", "null"], "additionalProperties": false, "properties": {}})
}

fn one_or_many(item: Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "items": item}]})
}

fn globs(description: &str) -> Value {
    let mut schema = one_or_many(json!({"type": "string"}));
    schema["description"] = format!("{description} Globs work as in .gitignore.").into();
    schema
}

fn options() -> Value {
    let mut options = map();
    options["properties"]["checks"] = json!({"$ref": "#/definitions/checks"});
    for key in KEYS {
        let text = if key.choices.is_empty() { json!({"type": "string"}) } else { json!({"enum": key.choices}) };
        let mut schema = match key.shape {
            ValueShape::One => text,
            ValueShape::Many => one_or_many(text),
            ValueShape::Switch => json!({"type": "boolean"}),
            ValueShape::Thresholds => {
                json!({"type": "object", "propertyNames": {"enum": COMPONENT_KINDS}, "additionalProperties": {"type": "integer", "minimum": 0}})
            }
        };
        schema["description"] = key.purpose.into();
        let (holder, name) = match key.name.split_once('.') {
            Some((section, name)) => (&mut options["properties"][section], name),
            None => (&mut options, key.name),
        };
        if holder.is_null() {
            *holder = map();
        }
        holder["properties"][name] = schema;
    }
    options
}
