//! The generated parts of `docs/` are up to date. `KLEENE_UPDATE=1 cargo test generated` writes them.

use std::collections::BTreeMap;
use std::fs;

use kleene_analysis::{checks, family_names};

use crate::harness::{Workspace, repository};
use crate::support::files_in;

const NOTICE: &str = "<!-- Generated from the checks' doc comments. To change it, see docs/adding-a-check.md. -->";

fn pages() -> BTreeMap<String, String> {
    let mut index = format!(
        "{NOTICE}\n\n# Checks\n\n`kleene explain CODE` prints the same pages. In an example, a line `//- path` starts a file, and text before the first is `intent-mapping.yaml`.\n"
    );
    let mut pages = BTreeMap::new();
    for family in family_names() {
        index += &format!("\n## {family}\n\n| Check | Severity | Finds |\n|---|---|---|\n");
        for check in checks().filter(|check| check.family() == family) {
            index += &format!(
                "| [{}]({}.md) | {} | {} |\n",
                check.name(),
                check.code,
                check.level(),
                check.summary().replace('|', "\\|")
            );
            pages.insert(format!("{}.md", check.code), format!("{NOTICE}\n\n# {}", check.page()));
        }
    }
    pages.insert("README.md".to_owned(), index);
    pages
}

#[test]
fn no_page_is_stale() {
    let (folder, schema) = (repository().join("docs/checks"), repository().join("docs/kleene.schema.json"));
    let (pages, fresh_schema) = (pages(), Workspace::new(&[]).run(&["schema"]).stdout);
    if std::env::var_os("KLEENE_UPDATE").is_some() {
        _ = fs::remove_dir_all(&folder);
        for (path, text) in
            pages.iter().map(|(name, text)| (folder.join(name), text)).chain([(schema.clone(), &fresh_schema)])
        {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap().replace("\r\n", "\n");
    let stored: BTreeMap<String, String> =
        files_in(&folder).into_iter().map(|(name, bytes)| (name, text(bytes))).collect();
    let stale: Vec<&String> =
        pages.keys().chain(stored.keys()).filter(|name| pages.get(*name) != stored.get(*name)).collect();
    assert!(
        stale.is_empty() && text(fs::read(schema).unwrap()) == fresh_schema,
        "run `KLEENE_UPDATE=1 cargo test generated`: {stale:?}"
    );
}

#[test]
#[ignore = "needs check-jsonschema"]
fn the_schema_and_the_reader_accept_the_same_files() {
    for (text, is_sound) in [
        ("# Nothing yet.\n", true),
        (
            "version: 1\nchecks: { design/V1: off, skill: info }\nexclude: vendor/\nskill: { hosts: codex, files: [a] }\n",
            true,
        ),
        (
            "overrides: [{ files: [a], reason: b, design: { include_locked: true }, component: { thresholds: { agent: 3 } } }]\n",
            true,
        ),
        ("profil: strict\n", false),
        ("intent: { engine: best }\n", false),
        ("checks: { skill/none: off }\n", false),
        ("overrides: [{ profile: strict }]\n", false),
    ] {
        let workspace = Workspace::new(&[(".kleene.yaml", text)]);
        let mut validator = std::process::Command::new("check-jsonschema");
        validator
            .arg("--schemafile")
            .arg(repository().join("docs/kleene.schema.json"))
            .arg(workspace.path(".kleene.yaml"));
        let is_valid = validator.output().expect("check-jsonschema is on PATH").status.success();
        assert_eq!((is_valid, workspace.run(&["check"]).status == 0), (is_sound, is_sound), "{text}");
    }
}
