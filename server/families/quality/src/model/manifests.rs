//! The versions that the workspace's manifests require.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::paths::{extension, folder_of};
use kleene_project::root::root_of;
use kleene_syntax::yaml::Node;
use kleene_syntax::{json, pattern};

pub(crate) fn package_key(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

/// Whether a version cannot be what a requirement such as `^4.6.0` means. Only `exactly` minds a compatible difference.
pub(crate) fn conflicts(version: &str, requirement: &str, exactly: bool) -> bool {
    let numbers = |text: &str| -> Vec<u64> {
        let found = pattern!(r"\d+(\.\d+)*").find(text).map_or("", |found| found.as_str());
        found.split('.').map_while(|number| number.parse().ok()).collect()
    };
    let (ours, theirs) = (numbers(version), numbers(requirement));
    let requirement = requirement.trim();
    let breaking = if theirs.first() == Some(&0) { 2 } else { 1 };
    let compared = if exactly && !requirement.starts_with(['^', '~', '>']) { usize::MAX } else { breaking }
        .min(ours.len())
        .min(theirs.len());
    match requirement {
        _ if requirement.contains("||") || requirement.starts_with(['<', '!']) || requirement.contains([':', '/']) => {
            false
        }
        _ if requirement.starts_with('>') => ours[..compared] < theirs[..compared],
        _ => ours[..compared] != theirs[..compared],
    }
}

/// What the nearest manifest that has one of `packages` requires of it.
pub(crate) fn required(snapshot: &Snapshot, document: &Path, packages: &[String]) -> Option<(PathBuf, String, String)> {
    let root = root_of(snapshot, document);
    let folders = folder_of(document).ancestors().take_while(|folder| folder.starts_with(&root));
    let names = ["package.json", "Cargo.toml", "pyproject.toml", "requirements.txt", "go.mod"];
    folders.flat_map(|folder| names.map(|name| (folder.join(name), name))).find_map(|(path, name)| {
        let is_ours = |package: &str| {
            let last =
                package.rsplit('/').find(|segment| !pattern!(r"^v\d+$").is_match(segment)).filter(|_| name == "go.mod");
            [Some(package), last].into_iter().flatten().any(|name| packages.contains(&package_key(name)))
        };
        let (package, requirement) = dependencies(snapshot, &path).into_iter().find(|(package, _)| is_ours(package))?;
        Some((path, package, requirement))
    })
}

fn dependencies(snapshot: &Snapshot, manifest: &Path) -> Vec<(String, String)> {
    let mut found = Vec::new();
    let Some(text) = snapshot.text(manifest) else { return found };
    let tree: Option<serde_json::Value> = match extension(manifest) {
        "json" => snapshot.sound_json(manifest).map(|document| strings_of(document.root())),
        "toml" => toml::from_str(&text).ok(),
        _ => return text.lines().filter_map(requirement_line).collect(),
    };
    let mut tables: Vec<(bool, &serde_json::Value)> = tree.iter().map(|tree| (false, tree)).collect();
    while let Some((lists_dependencies, table)) = tables.pop() {
        found.extend(
            table
                .as_array()
                .filter(|_| lists_dependencies)
                .into_iter()
                .flatten()
                .filter_map(|item| requirement_line(item.as_str()?)),
        );
        for (key, value) in table.as_object().into_iter().flatten() {
            match value.get("version").unwrap_or(value).as_str() {
                Some(requirement) if lists_dependencies => found.push((key.clone(), requirement.to_owned())),
                _ => tables.push((lists_dependencies || key.to_lowercase().contains("dependenc"), value)),
            }
        }
    }
    found
}

/// JSON in the form that TOML is read into. What is no string is null.
fn strings_of(node: Node<'_>) -> serde_json::Value {
    if node.is_mapping() {
        node.entries().map(|entry| (entry.name(), strings_of(entry.value))).collect()
    } else if node.is_sequence() {
        node.items().map(strings_of).collect()
    } else {
        json::string(node).into()
    }
}

/// `redis[hiredis]>=5.0` in Python's files, or `example.com/redis/v9 v9.5.1` in Go's.
fn requirement_line(line: &str) -> Option<(String, String)> {
    let found =
        pattern!(r"^\s*(?:require\s+)?([\w./-]+)(?:\[.*\])?\s*([=<>~!]+\s*\d[^\s;]*|\sv\d\S*)").captures(line)?;
    Some((found[1].to_owned(), found[2].trim().to_owned()))
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn every_kind_of_manifest_is_read() {
        for (manifest, text, requirement) in [
            ("package.json", r#"{"name": "a", "devDependencies": {"redis": "^4.6.0"}}"#, "^4.6.0"),
            (
                "Cargo.toml",
                "[package]\nversion = \"1\"\n[workspace.dependencies]\nredis = { version = \"0.25\" }",
                "0.25",
            ),
            ("pyproject.toml", "[project]\ndependencies = [\"redis[hiredis]>=5.0\"]", ">=5.0"),
            ("pyproject.toml", "[tool.poetry.dependencies]\nredis = \"^5\"", "^5"),
            ("requirements.txt", "# pinned\nredis==5.0.1 ; python_version > '3'", "==5.0.1"),
            ("go.mod", "module a\nrequire (\n\tredis v9.5.1\n)", "v9.5.1"),
        ] {
            let snapshot = Fixture::new(&format!("//- {manifest}\n{text}")).snapshot();
            assert_eq!(
                super::dependencies(&snapshot, &Fixture::path(manifest)),
                [("redis".to_owned(), requirement.to_owned())]
            );
        }
    }

    #[test]
    fn only_a_breaking_difference_conflicts_with_a_manifest() {
        for (version, requirement, conflicts) in [
            ("3.x", "^4.6.0", true),
            ("4.7.1", "^4.6.0", false),
            ("0.24", "0.25", true),
            ("6.0", ">=5.0", false),
            ("4.0", ">=5.0", true),
            ("4", "*", false),
        ] {
            assert_eq!(super::conflicts(version, requirement, false), conflicts, "{version} {requirement}");
        }
    }
}
