use kleene_lint::{Severity, Sink, check};
use kleene_syntax::english::is_undecided;
use kleene_syntax::wording::code;

use super::ReportRow;
use crate::model::libraries::{Library, is_a_note, libraries, section};
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::prose::is_among;

check! {
    /// A tech file without libraries, or a library without a version.
    ///
    /// Whoever implements it gets whatever is newest that day. Libraries may also be a map from a package
    /// to its `dependencies` and `devDependencies`, or any section of names with versions. An empty list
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
    traits: Some(ReportRow::new("Libraries have versions", &[Artifact::Tech])),
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(root) = set.root(Artifact::Tech) else { return };
    let Some((entry, outer)) = section(root) else {
        let token = root.entries().next().map_or(root, |entry| entry.key);
        set.report(sink, token, "This tech file has no `libraries`, so no version is settled. List them, or write an empty list with a `note` that says why.");
        return;
    };
    let all = libraries(root);
    if all.is_empty() {
        let has_note = [outer, entry.value]
            .iter()
            .any(|map| map.entries().any(|note| is_a_note(&note) && note.value.filled_text().is_some()))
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
            Some(version) if is_open(version) => (Severity::Warning, format!("has the version {}", code(version))),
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

/// A wildcard, a word for one, or a gap to be filled in.
fn is_open(version: &str) -> bool {
    !version.contains(char::is_alphanumeric)
        || version.starts_with('{')
        || is_among(version, "latest any")
        || is_undecided(version)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_only_finding, edited, summary};

    #[test]
    fn there_must_be_libraries_and_each_needs_a_version() {
        let faults = [
            ((Tech, "    version: \"0.8\"\n", ""), "axum"),
            ((Tech, "\"2.1\"", "\" \""), "shelfmark"),
            ((Tech, "libraries:…components:", "libraries: []\n"), "libraries"),
            ((Tech, "libraries:…components:", ""), "slug"),
            ((Tech, "libraries:…components:", "libraries: { web: { dependencies: { vue: } } }\n"), "vue"),
        ];
        check_faults(&CHECK, &[], &faults);
        assert_eq!(
            summary(&edited(&[(
                Tech,
                "libraries:…components:",
                "libraries_and_dependencies: { external: [], note: Only prose. }\n"
            )])),
            ["V4 warning external"]
        );
    }

    #[test]
    fn libraries_are_told_by_their_versions_under_any_key() {
        let with = |section| summary(&edited(&[(Tech, "libraries:…components:", section)]));
        assert_eq!(with("dependencies: { axum: '0.8', serde: ^1 }\n"), [""; 0]);
        assert_eq!(with("libraries: [{ name: axum@0.8 }, { name: serde, min_version: 1 }]\n"), [""; 0]);
        assert_eq!(with("crates: [axum 0.8, serde 1.0, rand]\n"), ["V4 error rand"]);
    }

    #[test]
    fn a_package_needs_a_version_too_and_a_placeholder_is_none() {
        check_only_finding((Tech, "name: axum\n    version: \"0.8\"", "package: axum"), "V4 error package");
        check_only_finding((Tech, "0.8", "{version}"), "V4 warning axum");
    }
}
