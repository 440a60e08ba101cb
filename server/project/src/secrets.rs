//! The values under `env` and `headers`, which hold credentials and are never shown or stored.

use std::path::Path;

use kleene_db::{Query, Snapshot};
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, Text, pattern};

use crate::paths::{extension, is_markdown};

/// OpenCode calls the first `environment`.
pub const SECRET_KEYS: [&str; 3] = ["env", "headers", "environment"];

struct Concealed(Option<Text>);

impl Query for Concealed {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Concealed {
        Concealed(snapshot.text(path).and_then(|text| concealed(path, &text)))
    }
}

/// A file's text with those values hidden, if it has any. Every offset and column stays.
pub fn concealed_text(snapshot: &Snapshot, path: &Path) -> Option<Text> {
    snapshot.get::<Concealed>(path).0.clone()
}

pub fn concealed(path: &Path, text: &Text) -> Option<Text> {
    let secrets = match extension(path) {
        "json" | "jsonc" if SECRET_KEYS.iter().any(|key| text.contains(key)) => in_json(text),
        _ if is_markdown(path) && text.starts_with("---") => in_front_matter(text),
        _ => Vec::new(),
    };
    let mut hidden = (!secrets.is_empty()).then(|| text.as_str().to_owned())?;
    for secret in secrets {
        let masks = text[secret]
            .chars()
            .map(|it| if it.is_whitespace() { it } else { ['*', '·', '•', '𝄽'][it.len_utf8() - 1] });
        hidden.replace_range(secret.range(), &masks.collect::<String>());
    }
    Some(Text::new(hidden))
}

/// By its tokens, since a file that does not parse has its line shown too.
fn in_json(text: &str) -> Vec<Span> {
    let token = pattern!(r#"(?:"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'|[^\s,:"{}\[\]]+)(\s*:)?|[{}\[\]]"#);
    let tokens = token.captures_iter(text);
    let (mut secrets, mut depth, mut is_next) = (Vec::new(), 0_usize, false);
    for token in tokens {
        let (whole, is_key) = (token.get_match(), token.get(1).is_some());
        let (is_secret, name) = (depth > 0 || is_next, whole.as_str().trim_matches(|c: char| !c.is_alphanumeric()));
        match whole.as_str() {
            "{" | "[" => depth += usize::from(is_secret),
            "}" | "]" => depth = depth.saturating_sub(1),
            // Without quotes, what stands before a colon may as well be a part of a value.
            _ if is_secret && !(is_key && whole.as_str().starts_with(['"', '\''])) => {
                secrets.push(Span::from(whole.range()))
            }
            _ => {}
        }
        is_next = is_key && SECRET_KEYS.contains(&name);
    }
    secrets
}

fn in_front_matter(text: &Text) -> Vec<Span> {
    let has_key = |front: &str| SECRET_KEYS.iter().any(|key| front.contains(&format!("{key}:")));
    let Some(front_matter) = has_key(text).then(|| FrontMatter::find(text)).flatten() else { return Vec::new() };
    let fields = front_matter.yaml.root();
    let mut pending: Vec<Node<'_>> =
        ["mcpServers", "mcp-servers", "mcp_servers", "hooks"].iter().filter_map(|it| fields.get(it)).collect();
    let mut secrets = Vec::new();
    while let Some(node) = pending.pop() {
        pending.extend(node.items().filter(|item| !item.is_alias()));
        for entry in node.entries().filter(|entry| !entry.value.is_alias()) {
            match SECRET_KEYS.contains(&entry.name()) {
                true => secrets.extend(entry.value.leaves().map(Node::span)),
                false => pending.push(entry.value),
            }
        }
    }
    secrets
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(name: &str, text: &str) -> String {
        concealed(Path::new(name), &Text::new(text)).map_or(text.to_owned(), |it| it.as_str().to_owned())
    }

    #[test]
    fn values_go_and_keys_stay() {
        assert_eq!(
            hidden("a.json", r#"{"env": {"A": "}é", "B": [1]}, "c": "d"}"#),
            r#"{"env": {"A": **·*, "B": [*]}, "c": "d"}"#
        );
        assert_eq!(hidden("a.json", r#"{"headers": "a", "b": "c"}"#), r#"{"headers": ***, "b": "c"}"#);
        assert_eq!(
            hidden("a.json", "{'headers': {'A': 'b c'}, env: {\"D\": 1}}"),
            "{'headers': {'A': ** **}, env: {\"D\": *}}"
        );
        assert_eq!(hidden("a.json", "{\"env\": {\"A\": \"b\n"), "{\"env\": {\"A\": **\n");
        assert_eq!(
            hidden("a.md", "---\nmcpServers: {a: {env: {B: c}}}\n---\n"),
            "---\nmcpServers: {a: {env: {B: *}}}\n---\n"
        );
    }
}
