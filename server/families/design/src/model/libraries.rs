//! The libraries of a tech file, however it lists them.

use kleene_syntax::yaml::{Entry, Node};

use super::set::token_of;

const GROUPS: [&str; 4] = ["dependencies", "devDependencies", "dev_dependencies", "peerDependencies"];

pub(crate) struct Library<'a> {
    pub(crate) name: &'a str,
    pub(crate) token: Node<'a>,
    pub(crate) version: Option<&'a str>,
}

/// The entry that holds the libraries, and the map that it is in.
pub(crate) fn section(root: Node<'_>) -> Option<(Entry<'_>, Node<'_>)> {
    let other = root.get("libraries_and_dependencies").and_then(|outer| Some((outer.entry("external")?, outer)));
    // Under any other key, they are told by their versions.
    let is_versioned = |entry: &Entry<'_>| {
        let all = collect(entry.value);
        2 * all.iter().filter(|library| library.version.is_some_and(is_version)).count() > all.len()
    };
    let by_shape = || Some((root.entries().find(is_versioned)?, root));
    root.entry("libraries").map(|entry| (entry, root)).or(other).or_else(by_shape)
}

/// Whether an entry may say why there are no libraries: `note`, `libraries_notes`.
pub(crate) fn is_a_note(entry: &Entry<'_>) -> bool {
    entry.name().rsplit('_').next().is_some_and(|last| ["note", "reason"].contains(&last.trim_end_matches('s')))
}

/// `1.2`, `^3` or `>=2.0`.
fn is_version(text: &str) -> bool {
    let number = text.trim_start_matches(['^', '~', '>', '=', 'v', ' ']);
    number.starts_with(|c: char| c.is_ascii_digit()) && (number.contains('.') || number.len() < text.len())
}

pub(crate) fn libraries(root: Node<'_>) -> Vec<Library<'_>> {
    section(root).map(|(entry, _)| collect(entry.value)).unwrap_or_default()
}

fn collect(node: Node<'_>) -> Vec<Library<'_>> {
    let listed = node.items().filter(|item| !item.is_null()).flat_map(|item| match item.text() {
        Some(text) => vec![from_text(item, text)],
        None if item.entry_of(&["name", "package", "library", "version"]).is_some()
            && item.entry_of(&GROUPS).is_none() =>
        {
            let name =
                item.entry_of(&["name", "package", "library"]).and_then(|entry| entry.value.text()).unwrap_or_default();
            let (token, key) = (token_of(item), item.entries().find(|entry| entry.name().contains("version")));
            vec![key.map_or_else(
                || from_text(token, name),
                |key| Library { name, token, version: key.value.filled_text() },
            )]
        }
        None => collect(item),
    });
    let is_package = node.entry_of(&GROUPS).is_some();
    let mapped = node
        .entries()
        .filter(|entry| !is_a_note(entry) && (!is_package || GROUPS.contains(&entry.name())))
        .flat_map(|entry| {
            let value = entry.value;
            let is_group = GROUPS.contains(&entry.name())
                || value.is_sequence()
                || value.entry_of(&GROUPS).is_some()
                || (value.is_mapping() && value.entry_of(&["version", "purpose", "rationale"]).is_none());
            if is_group {
                collect(value)
            } else {
                vec![Library {
                    name: entry.name(),
                    token: entry.key,
                    version: value.get("version").unwrap_or(value).filled_text(),
                }]
            }
        });
    listed.chain(mapped).collect()
}

/// `react@19`, `flask>=3` or `serde 1.0`.
fn from_text<'a>(node: Node<'a>, text: &'a str) -> Library<'a> {
    let end = text.char_indices().skip(1).find(|(_, c)| "@=<>~^ :".contains(*c)).map_or(text.len(), |(at, _)| at);
    let version = Some(text[end..].trim_start_matches(['@', ' ', ':']))
        .filter(|rest| rest.contains(|c: char| c.is_ascii_digit()) || text[end..].starts_with('@'));
    Library { name: &text[..end], token: node, version }
}
