use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};

use crate::model::members::Artifact;
use crate::model::set::{Set, token_of};
use crate::prose::is_among;

check! {
    /// A tech file without libraries, or a library without a version.
    ///
    /// Whoever implements it gets whatever is newest that day. Libraries may also be a map from a package
    /// to its `dependencies` and `devDependencies`, or `libraries_and_dependencies.external`. An empty list
    /// with a `note` that says why is a warning, and so is a version such as "latest".
    ///
    /// ```yaml bad
    /// //- tech.yaml
    /// libraries: [{ name: serde }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- tech.yaml
    /// libraries: [{ name: serde, version: "1.0" }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    code: "design/V4",
    severity: Error,
    reads: Set,
}

const GROUPS: [&str; 4] = ["dependencies", "devDependencies", "dev_dependencies", "peerDependencies"];
const NOTES: [&str; 5] = ["note", "notes", "reason", "libraries_note", "libraries_notes"];

pub(super) struct Library<'a> {
    pub(super) name: &'a str,
    pub(super) token: Node<'a>,
    version: Option<&'a str>,
}

/// The entry that holds the libraries, and the map that it is in.
fn section(root: Node<'_>) -> Option<(Entry<'_>, Node<'_>)> {
    let other = root.get("libraries_and_dependencies").and_then(|outer| Some((outer.entry("external")?, outer)));
    root.entry("libraries").map(|entry| (entry, root)).or(other)
}

pub(super) fn libraries(root: Node<'_>) -> Vec<Library<'_>> {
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
            vec![Library { name, token: token_of(item), version: item.get("version").and_then(Node::filled_text) }]
        }
        None => collect(item),
    });
    let is_package = node.entry_of(&GROUPS).is_some();
    let mapped = node
        .entries()
        .filter(|entry| !NOTES.contains(&entry.name()) && (!is_package || GROUPS.contains(&entry.name())))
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

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(root) = set.root(Artifact::Tech) else { return };
    let Some((entry, outer)) = section(root) else {
        let token = root.entries().next().map_or(root, |entry| entry.key);
        set.report(sink, token, "This tech file has no `libraries`, so no version is settled. List them, or write an empty list with a `note` that says why.");
        return;
    };
    let all = collect(entry.value);
    if all.is_empty() {
        let has_note = [outer, entry.value]
            .iter()
            .any(|map| map.entry_of(&NOTES).is_some_and(|note| note.value.filled_text().is_some()))
            && !set.settings.is_strict();
        let (severity, advice) = if has_note {
            (Severity::Warning, "Check that the note's reason still holds.")
        } else {
            (Severity::Error, "List them, or add a `note` that says why there are none.")
        };
        set.report(sink, entry.key, format!("No library is listed, so no version is settled. {advice}"))
            .severity(severity);
    } else if entry.name() != "libraries" || !entry.value.is_sequence() {
        set.report_dialect(sink, Some(entry.key), "libraries: [{name, version}]");
    }
    for Library { name, token, version } in all {
        let (severity, fault) = match version.map(str::trim) {
            None => (Severity::Error, "has no version".to_owned()),
            Some(version) if is_among(version, "latest * any tbd todo ?") || version.starts_with('{') => {
                (Severity::Warning, format!("has the version {}", code(version)))
            }
            Some(_) => continue,
        };
        set.report(
            sink,
            token,
            format!(
                "The library {} {fault}, so a build gets whichever is newest. Give it a version or a range.",
                code(name)
            ),
        )
        .severity(severity)
        .data("library", name);
    }
}
