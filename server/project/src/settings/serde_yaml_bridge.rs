//! The only use of serde_yaml, which loses positions: typed values for the settings, and YAML output.

use kleene_syntax::yaml::Node;
use serde::de::DeserializeOwned;
use serde_yaml::Value;

/// Reads a value of the settings. Scalars are taken as text.
pub(super) fn read<T: DeserializeOwned>(node: Node<'_>) -> Result<T, String> {
    serde_yaml::from_value(value(node)).map_err(|error| error.to_string())
}

fn value(node: Node<'_>) -> Value {
    match node.text() {
        Some(text) => text.into(),
        None if node.is_mapping() => {
            Value::Mapping(node.entries().map(|entry| (value(entry.key), value(entry.value))).collect())
        }
        None => node.items().map(value).collect(),
    }
}

pub fn to_yaml(data: &serde_json::Value) -> Result<String, String> {
    serde_yaml::to_string(data).map_err(|error| error.to_string())
}
