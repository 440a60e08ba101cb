//! What draft 7 of JSON Schema allows as the value of each keyword.

use serde_json::Value;

/// The steps from a schema to the first value in it that its meta-schema refuses.
pub(crate) fn first_fault(schema: &Value) -> Option<Vec<String>> {
    let Value::Object(keywords) = schema else { return fault_unless(schema.is_boolean()) };
    first_of(keywords, fault_in)
}

fn fault_in(keyword: &str, value: &Value) -> Option<Vec<String>> {
    match (keyword, value) {
        ("items" | "allOf" | "anyOf" | "oneOf", Value::Array(schemas)) if !schemas.is_empty() => {
            let at = |(index, schema): (usize, &Value)| Some([vec![index.to_string()], first_fault(schema)?].concat());
            schemas.iter().enumerate().find_map(at)
        }
        ("properties" | "patternProperties" | "definitions", Value::Object(schemas)) => {
            first_of(schemas, |_, schema| first_fault(schema))
        }
        ("dependencies", Value::Object(needs)) => {
            first_of(
                needs,
                |_, need| if need.is_array() { fault_unless(is_set_of_names(need)) } else { first_fault(need) },
            )
        }
        ("allOf" | "anyOf" | "oneOf" | "properties" | "patternProperties" | "definitions" | "dependencies", _) => {
            fault_unless(false)
        }
        ("items" | "additionalItems" | "contains" | "additionalProperties" | "propertyNames", _)
        | ("if" | "then" | "else" | "not", _) => first_fault(value),
        _ => fault_unless(is_allowed(keyword, value)),
    }
}

/// For the keywords that hold no schema. An unknown one may hold anything.
fn is_allowed(keyword: &str, value: &Value) -> bool {
    const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];
    let is_type = |value: &Value| value.as_str().is_some_and(|name| TYPES.contains(&name));
    match keyword {
        "$id" | "$schema" | "$ref" | "$comment" | "title" | "description" | "pattern" | "format" => value.is_string(),
        "contentMediaType" | "contentEncoding" => value.is_string(),
        "readOnly" | "uniqueItems" => value.is_boolean(),
        "examples" | "enum" => value.is_array(),
        "maximum" | "exclusiveMaximum" | "minimum" | "exclusiveMinimum" => value.is_number(),
        "multipleOf" => value.as_f64().is_some_and(|factor| factor > 0.0),
        "maxLength" | "minLength" | "maxItems" | "minItems" | "maxProperties" | "minProperties" => {
            value.as_f64().is_some_and(|count| count >= 0.0 && count.fract() == 0.0)
        }
        "required" => is_set_of_names(value),
        "type" => match value.as_array() {
            Some(types) => !types.is_empty() && is_set_of_names(value) && types.iter().all(is_type),
            None => is_type(value),
        },
        _ => true,
    }
}

fn is_set_of_names(value: &Value) -> bool {
    let mut seen = std::collections::BTreeSet::new();
    value.as_array().is_some_and(|names| names.iter().all(|name| name.as_str().is_some_and(|name| seen.insert(name))))
}

fn first_of(
    entries: &serde_json::Map<String, Value>,
    fault: impl Fn(&str, &Value) -> Option<Vec<String>>,
) -> Option<Vec<String>> {
    entries.iter().find_map(|(key, value)| Some([vec![key.clone()], fault(key, value)?].concat()))
}

fn fault_unless(is_sound: bool) -> Option<Vec<String>> {
    (!is_sound).then(Vec::new)
}
