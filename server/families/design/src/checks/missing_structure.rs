use kleene_lint::{Sink, check};
use kleene_syntax::yaml::{Entry, Node};

use super::ReportRow;
use crate::model::is_filled;
use crate::model::members::Artifact;
use crate::model::set::{Set, token_of};

check! {
    /// A tech file without a project structure, with an entry there that has no path, or with no component that lists
    /// its files.
    ///
    /// Whoever implements it does not know where the code goes. Besides `directories` and `key_files`, the
    /// structure may have `packages`, `root_files`, `relevant_directories`, `create` or `modify`, and a component
    /// `files` or a `path`. Where `create` or `modify` list the files, the components need not repeat them.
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

const TEMPLATE_LISTS: [&str; 2] = ["directories", "key_files"];
const OTHER_LISTS: [&str; 5] = ["packages", "root_files", "relevant_directories", "create", "modify"];

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(root) = set.root(Artifact::Tech) else { return };
    let key_of = |section: &str| root.entry(section).or(root.entries().next()).map_or(root, |entry| entry.key);

    let sections = root.get("project_structure").into_iter().flat_map(Node::entries);
    let lists: Vec<Entry<'_>> = sections
        .filter(|list| is_list_of_paths(list) && (is_filled(list.value) || list.value.entries().len() > 0))
        .collect();
    if lists.is_empty() {
        set.report(sink, key_of("project_structure"), "`project_structure` lists no directory or file, so nobody knows where the code goes. Add `directories` or `key_files`.");
    } else if !lists.iter().any(|list| TEMPLATE_LISTS.contains(&list.name())) {
        set.report_dialect(sink, Some(lists[0].key), "directories` or `key_files");
    }
    lists.iter().for_each(|list| check_paths(set, sink, list.value));

    let components = root.get("components");
    let all = || components.into_iter().flat_map(|all| all.items().chain(all.entries().map(|entry| entry.value)));
    let files = |keys: &[&str]| {
        all().find_map(|component| {
            component.entries().find(|entry| keys.contains(&entry.name()) && is_filled(entry.value))
        })
    };
    let is_listed_by_change = lists.iter().any(|list| ["create", "modify"].contains(&list.name()));
    match (files(&["key_files"]), files(&["files", "path"])) {
        (Some(_), _) => {}
        (None, Some(other)) => set.report_dialect(sink, Some(other.key), "key_files"),
        (None, None) if is_listed_by_change && !set.settings.is_strict() => {}
        (None, None) => {
            _ = set.report(
                sink,
                key_of("components"),
                "No component lists its files, so nobody knows which code is whose. Give the components `key_files`.",
            )
        }
    }
}

fn is_list_of_paths(entry: &Entry<'_>) -> bool {
    TEMPLATE_LISTS.contains(&entry.name()) || OTHER_LISTS.contains(&entry.name())
}

fn check_paths(set: &Set<'_>, sink: &mut Sink<'_>, list: Node<'_>) {
    for item in list.items().chain(
        list.entries().map(|entry| entry.value).filter(|value| value.entries().any(|inner| is_list_of_paths(&inner))),
    ) {
        // A package may hold lists of its own in place of a path.
        let nested: Vec<Entry<'_>> = item.entries().filter(is_list_of_paths).collect();
        nested.iter().for_each(|inner| check_paths(set, sink, inner.value));
        let path = item.entry("path");
        // `- src/: the code` is a path with its purpose.
        let is_keyed_by_path =
            item.entries().len() == 1 && item.entries().any(|entry| entry.name().contains(['/', '.']));
        let has_path = path.map_or(item.filled_text().is_some() || !nested.is_empty() || is_keyed_by_path, |path| {
            is_filled(path.value)
        });
        if !has_path {
            set.report(
                sink,
                path.map_or(token_of(item), |path| path.key),
                "This entry has no `path`, so it points nowhere. Add the path.",
            );
        }
    }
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
