use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};

use super::ReportRow;
use crate::model::is_filled;
use crate::model::members::Artifact;
use crate::model::set::{Set, token_of};

check! {
    /// A tech file without a project structure, with an entry there that has no path, or with no component that lists
    /// its files.
    ///
    /// Whoever implements it does not know where the code goes. Paths are told by their shape, so the structure may
    /// have other keys than `directories` and `key_files`, or be a tree. Where it has, and lists files, the components
    /// need not repeat them. An entry with only a `name`, and paths in a section of another name, are infos.
    ///
    /// ```yaml bad
    /// //- tech.yaml
    /// project_structure: { directories: [{ purpose: Request handlers }] }
    /// components: [{ name: api, key_files: [src/api.rs] }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- tech.yaml
    /// project_structure: { directories: [{ path: src/ }] }
    /// components: [{ name: api, key_files: [src/api.rs] }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    code: "design/V3",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("The tech file has a project structure with paths", &[Artifact::Tech])),
}

const KEY_FILES: &str = "key_files";
const TEMPLATE_LISTS: [&str; 2] = ["directories", KEY_FILES];

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(root) = set.root(Artifact::Tech) else { return };
    let key_of = |section: &str| root.entry(section).or(root.entries().next()).map_or(root, |entry| entry.key);
    let structure = root.get("project_structure");
    let lists = || structure.into_iter().flat_map(Node::entries);
    let is_as_template = lists().any(|list| TEMPLATE_LISTS.contains(&list.name()) && is_written(list.value));
    let other = root.entries().find(|section| structure.is_none() && is_layout(section));
    match (structure.filter(|&structure| is_as_template || has_path(structure)), other) {
        (Some(structure), _) => {
            let key = lists().next().map_or(key_of("project_structure"), |list| list.key);
            set.report_dialect(sink, Some(key).filter(|_| !is_as_template), "directories` or `key_files");
            check_paths(set, sink, structure, false);
        }
        (None, Some(other)) if !set.settings.is_strict() => {
            let message =
                format!("There is no `project_structure`, but {} may be it. If so, rename it.", code(other.name()));
            set.report(sink, other.key, message).severity(Severity::Info);
        }
        (None, _) => {
            set.report(sink, key_of("project_structure"), "`project_structure` lists no directory or file, so nobody knows where the code goes. Add `directories` or `key_files`.");
        }
    }

    let components = root.get("components").into_iter();
    let all = components.flat_map(|all| all.items().chain(all.entries().map(|entry| entry.value)));
    let lists_files = |entry: &Entry<'_>| {
        has_path(entry.value)
            || is_a_given_path(entry)
            || (["key_files", "files"].contains(&entry.name()) && is_filled(entry.value))
    };
    let files = all.flat_map(Node::entries).filter(lists_files).min_by_key(|entry| entry.name() != KEY_FILES);
    let is_listed_above = !is_as_template && structure.or(other.map(|it| it.value)).is_some_and(has_path);
    match files {
        Some(files) => set.report_dialect(sink, Some(files.key).filter(|_| files.name() != KEY_FILES), KEY_FILES),
        None if is_listed_above && !set.settings.is_strict() => {}
        None => {
            let message =
                "No component lists its files, so nobody knows which code is whose. Give the components `key_files`.";
            set.report(sink, key_of("components"), message);
        }
    }
}

fn is_written(node: Node<'_>) -> bool {
    is_filled(node) || node.entries().len() > 0
}

/// A word with a slash or a file's ending. A route such as `/books` and a version such as `1.2` are none.
fn is_path(word: &str) -> bool {
    let has_ending =
        word.rsplit_once('.').is_some_and(|(_, end)| !end.is_empty() && end.chars().all(|c| c.is_ascii_lowercase()));
    (word.contains('/') || has_ending) && !word.starts_with(['/', '@']) && !word.contains("://")
}

/// Whether a key or a value at or below a node is a path, or has one at the start of a line.
fn has_path(node: Node<'_>) -> bool {
    let starts_with_path =
        |line: &str| line.split_whitespace().find(|word| word.contains(char::is_alphanumeric)).is_some_and(is_path);
    node.text().is_some_and(|text| text.lines().any(starts_with_path))
        || (!node.is_alias() && node.items().any(has_path))
        || node.entries().any(|entry| {
            is_path(entry.name()) || is_a_given_path(&entry) || (!node.is_alias() && has_path(entry.value))
        })
}

/// Under this key, even a bare name such as `src` is one.
fn is_a_given_path(entry: &Entry<'_>) -> bool {
    entry.name() == "path" && is_filled(entry.value)
}

/// Whether a section is made of paths, and has no other job.
fn is_layout(section: &Entry<'_>) -> bool {
    let has_other_job =
        ["components", "libraries", "feature_mapping"].contains(&section.name()) || section.name().ends_with("_ref");
    !has_other_job && has_path(section.value)
}

/// Each item of a list of paths needs one. `is_for_paths` if the list's key says so; otherwise its other items do.
fn check_paths(set: &Set<'_>, sink: &mut Sink<'_>, node: Node<'_>, is_for_paths: bool) {
    if node.is_alias() {
        return;
    }
    let is_for_paths = is_for_paths || node.items().any(|item| item.entry("path").is_some());
    for item in node.items() {
        let path = item.entry("path");
        let is_pathless = path.map_or(item.filled_text().is_none() && !has_path(item), |path| !is_filled(path.value));
        if is_pathless && is_for_paths {
            // A folder's name, such as `src`, does not look like a path.
            let is_named =
                path.is_none() && item.leaves().filter_map(Node::filled_text).any(|text| !text.contains(' '));
            let message = "This entry has no `path`, so it points nowhere. Add the path.";
            let finding = set.report(sink, path.map_or(token_of(item), |path| path.key), message);
            finding.severity(if is_named && item.entries().len() > 1 { Severity::Info } else { Severity::Error });
        }
        check_paths(set, sink, item, false);
    }
    node.entries().for_each(|entry| check_paths(set, sink, entry.value, TEMPLATE_LISTS.contains(&entry.name())));
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_all, check_faults, edited, summary};

    #[test]
    fn the_structure_and_the_components_need_paths() {
        let faults = [
            ((Tech, "project_structure:…libraries:", "project_structure: {}\n"), "project_structure"),
            ((Tech, "path: src/main.rs", "path: ''"), "path"),
            ((Tech, "- path: src/\n      purpose", "- purpose"), "purpose"),
            ((Tech, "[src/desk.rs]", "[]"), "components"),
        ];
        check_faults(&CHECK, &[], &faults);
    }

    #[test]
    fn paths_are_told_by_their_shape() {
        let with = |structure| summary(&edited(&[(Tech, "project_structure:…libraries:", structure)]));
        for structure in [
            "project_structure: { packages: [{ name: web, new_files: [{ path: src/a.py }] }] }\n",
            "project_structure: { apps: { web: { sources: [src/a.py] } }, conventions: [{ rule: Keep it flat }] }\n",
            "project_structure: [{ dir: src/, purpose: The code }]\n",
            "project_structure: { src/: { main.rs: Starts it } }\n",
            "project_structure: |\n  shop\n  └── src/  the code\n",
        ] {
            assert_eq!(with(structure), [""; 0], "{structure}");
        }
        assert_eq!(with("layout: [src/a.py]\n"), ["V3 info layout"]);
        assert_eq!(with("project_structure: { directories: [{ name: src, purpose: The code }] }\n"), ["V3 info src"]);
        assert_eq!(with("project_structure: { notes: The usual layout }\n"), ["V3 error project_structure"]);
        assert_eq!(with("project_structure: { new: [{ path: a.rs }, { purpose: The rest }] }\n"), ["V3 error purpose"]);
    }

    #[test]
    fn files_to_create_or_modify_stand_for_the_components_files() {
        for structure in
            ["project_structure: { create: [{ path: a.rs }] }\n", "project_structure: { modify: [a.rs] }\n"]
        {
            let files = edited(&[(Tech, "project_structure:…libraries:", structure), (Tech, "[src/desk.rs]", "[]")]);
            check_all(&files);
            assert!(summary(&(files + "//- .kleene.yaml\nprofile: strict\n")).contains(&"V3 error components".into()));
        }
    }
}
