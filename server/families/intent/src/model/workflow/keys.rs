//! What the keys of a workflow stand for. Workflows have no one schema, so each part has several spellings.

/// Text for people, which steers nothing.
pub(super) const PROSE: &[&str] =
    &["description", "label", "header", "title", "question", "message", "content", "comment", "note", "summary", "id"];
pub(super) const CONDITION: &[&str] = &["condition", "conditions", "when", "if", "unless", "guard"];
/// The field that is tested or set.
pub(super) const FIELD: &[&str] = &["field", "variable", "var", "key", "path", "state", "left", "subject", "flag"];
pub(super) const OPERATOR: &[&str] = &["operator", "op", "operation", "type"];
/// What a field is compared with, where another key says how.
pub(super) const OPERAND: &[&str] = &["value", "values", "right", "expected"];
/// What a field is set to.
pub(super) const SOURCE: &[&str] = &["value", "expression", "from"];
/// A map from fields to what they are set to.
pub(super) const SETTER: &[&str] = &["set", "set_state", "assign"];
/// The arm that is taken when a condition fails, or when no case fits.
pub(super) const OTHERWISE: &[&str] =
    &["false", "on_false", "if_false", "no", "else", "otherwise", "default", "other", "fallback", "_", "*"];
pub(super) const THEN: &[&str] = &["true", "on_true", "if_true", "yes", "then"];
/// The field whose value picks a case.
pub(super) const SWITCH: &[&str] =
    &["switch", "on", "switch_on", "match", "field", "variable", "key", "subject", "value", "expression", "input"];
pub(super) const CASES: &[&str] = &["cases", "branches", "routes", "on_value", "targets", "map"];
/// The value that a case in a list stands for.
pub(super) const CASE: &[&str] = &["case", "when", "value", "values", "equals", "in", "is", "match", "action"];

pub(super) fn is_one_of(keys: &[&str], key: &str) -> bool {
    keys.iter().any(|it| it.eq_ignore_ascii_case(key))
}

pub(super) fn is_for_failure(key: &str) -> bool {
    key.contains("fail") || key.contains("error")
}
