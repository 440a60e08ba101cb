//! A part of a plugin that its manifest lists under a key that Claude Code does not read.

use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink};
use kleene_project::hosts::plugin_shapes::{MARKETPLACE_ENTRY, PLUGIN};
use kleene_project::hosts::shape::Shape;
use kleene_project::manifests::source_folder;
use kleene_syntax::wording::{code, nearest};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};

use super::stray;
use crate::Component;
use crate::model::plugin_paths::{PATH_KEYS, is_found_anyway};

pub(super) fn check(component: &Component<'_>, root: Node<'_>, sink: &mut Sink<'_>) {
    let (snapshot, file) = (component.snapshot, component.file);
    match file.place.stem.as_str() {
        "plugin.json" => check_plugin(component, &PLUGIN, root, &file.place.base, sink),
        "marketplace.json" => {
            for entry in root.get("plugins").into_iter().flat_map(Node::items) {
                let folder = entry.get("source").and_then(|it| source_folder(snapshot, &file.path, root, it.text()?));
                check_plugin(component, &MARKETPLACE_ENTRY, entry, folder.as_ref().unwrap_or(&file.place.base), sink);
            }
        }
        _ => {}
    }
}

fn check_plugin(
    component: &Component<'_>,
    shape: &'static Shape,
    plugin: Node<'_>,
    folder: &Path,
    sink: &mut Sink<'_>,
) {
    for entry in plugin.entries().filter(|entry| shape.field(entry.name()).is_none()) {
        let Some(meant) = meant_key(shape, entry).filter(|meant| plugin.get(meant).is_none()) else {
            stray::check(component, plugin, entry, sink);
            continue;
        };
        let message =
            format!("Claude Code ignores {} in a manifest. Did you mean {}?", code(entry.name()), code(meant));
        let finding = sink.report(entry.key.span(), message);
        finding.data("hosts", vec!["claude-code"]);
        if entry.value.leaves().all(|value| is_found_anyway(component.snapshot, folder, value)) {
            finding.severity(Severity::Info);
        } else {
            // It is not preferred, since it may start a server or a hook.
            let rename = Fix::new(format!("Rename to {}", code(meant))).uncovering();
            finding.offer(Some(rename.edit(&component.file.path, [replace_text(entry.key, meant)])));
        }
    }
}

/// The key that this one misspells or cuts short, as `mcp` does. With another sort of value, it is the author's own.
fn meant_key(shape: &'static Shape, entry: Entry<'_>) -> Option<&'static str> {
    let is_cut_short =
        |known: &&str| known.strip_prefix(entry.name()).is_some_and(|it| it.starts_with(char::is_uppercase));
    let meant = nearest(entry.name(), PATH_KEYS).or_else(|| PATH_KEYS.into_iter().find(is_cut_short))?;
    shape.field(meant)?.takes(entry.value).then_some(meant)
}

#[cfg(test)]
mod tests {
    use super::super::CHECK;
    use crate::testing::{Fixture, check_fix};

    const PLUGIN: &str = ".claude-plugin/plugin.json";

    fn plugin(field: &str) -> String {
        format!("//- {PLUGIN}\n{{\"name\": \"kit\", {field}}}\n//- more/a.md\n")
    }

    #[test]
    fn a_key_counts_by_what_is_under_it() {
        for (field, expected) in [
            (r#""mcp": {"db": {"command": "db"}}"#, &["warning"][..]),
            (r#""mcp_servers": "./more/servers.json""#, &["warning"]),
            (r#""agent": "./more/a.md""#, &["warning"]),
            (r#""mcp": ["./.mcp.json"]"#, &["info"]),
            (r#""skill": "./skills/ship""#, &["info"]),
            (r#""mcp": true"#, &[]),
            (r#""command": "npx""#, &[]),
            (r#""mine": "./more""#, &[]),
        ] {
            let found = Fixture::new(&plugin(field)).diagnostics(PLUGIN);
            assert_eq!(found.iter().map(|it| it.severity().name()).collect::<Vec<_>>(), expected, "{field}");
        }
    }

    #[test]
    fn the_key_is_renamed() {
        check_fix(&CHECK, "Rename", &plugin(r#""command": "./more""#), &plugin(r#""commands": "./more""#));
    }
}
