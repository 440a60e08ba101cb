//! What is true of some JSON, as lines that a recording can ask for.
//!
//! | Fact | Meaning |
//! |---|---|
//! | `.version: integer` | The field is there, with this type. |
//! | `.findings[].start.line = 5` | Some item has this value. |
//! | `.findings[intent/schema].data: object` | As `[]`, among the items with this `code`. |

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde_json::Value;

#[derive(Default)]
pub(super) struct Facts(BTreeSet<String>);

impl Facts {
    pub(super) fn of(json: &Value) -> Facts {
        let mut facts = Facts::default();
        facts.add("", json);
        facts
    }

    pub(super) fn expect(&self, has: &[String], lacks: &[String]) -> Result<()> {
        let missing: Vec<_> = has.iter().filter(|fact| !self.0.contains(*fact)).collect();
        ensure!(missing.is_empty(), "these do not hold: {missing:#?}");
        let unwanted: Vec<_> = lacks.iter().filter(|fact| self.0.contains(*fact)).collect();
        ensure!(unwanted.is_empty(), "these hold, and must not: {unwanted:#?}");
        Ok(())
    }

    fn add(&mut self, path: &str, json: &Value) {
        self.0.extend(types(json).iter().map(|name| format!("{path}: {name}")));
        match json {
            Value::Object(fields) => fields.iter().for_each(|(key, value)| self.add(&format!("{path}.{key}"), value)),
            Value::Array(items) => {
                for item in items {
                    self.add(&format!("{path}[]"), item);
                    if let Some(code) = item["code"].as_str() {
                        self.add(&format!("{path}[{code}]"), item);
                    }
                }
            }
            scalar => _ = self.0.insert(format!("{path} = {scalar}")),
        }
    }
}

fn types(json: &Value) -> &'static [&'static str] {
    match json {
        Value::Null => &["null"],
        Value::Bool(_) => &["boolean"],
        Value::Number(number) if number.is_f64() => &["number"],
        Value::Number(_) => &["number", "integer"],
        Value::String(_) => &["string"],
        Value::Array(_) => &["array"],
        Value::Object(_) => &["object"],
    }
}

#[test]
fn an_addition_passes_and_a_loss_does_not() {
    let facts = Facts::of(&serde_json::json!({"added": 1, "findings": [{"code": "a", "line": 1.5}, {"code": "b"}]}));
    let holds = |fact: &str| facts.expect(&[fact.to_owned()], &[]).is_ok();
    assert!(holds(".findings[].line: number") && holds(".findings[a].line = 1.5"));
    assert!(!holds(".findings[].line: integer") && !holds(".findings[b].line: number") && !holds(".gone: null"));
    assert!(facts.expect(&[], &[".added = 1".to_owned()]).is_err());
}
