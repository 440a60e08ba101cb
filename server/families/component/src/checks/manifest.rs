use std::path::{Path, PathBuf};

use kleene_lint::{Severity, Sink, check};
use kleene_project::paths::{normalize, relative};
use kleene_syntax::pattern;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::{ComponentKind, Host};

check! {
    /// A JSON file of a plugin or of OpenCode is invalid, has no name, or names a local path that does not exist.
    ///
    /// The host may not load the plugin or the config, or may load it without what the path was to add.
    ///
    /// This covers `plugin.json`, `marketplace.json` and `hooks/hooks.json`, the syntax of `opencode.json`, and that
    /// of a preset's schemas. A missing path is a warning, since a build may make it.
    ///
    /// ```text bad
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit", "commands": "./comands"}
    /// ```
    ///
    /// ```text good
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit", "mcpServers": {"a": {"command": "npx"}}}
    /// ```
    code: "component/manifest",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Critical, mender: Mender::Agent },
}

const PATH_KEYS: [&str; 7] = ["commands", "agents", "skills", "hooks", "mcpServers", "outputStyles", "lspServers"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    if let Some(Err(error)) = &file.json {
        let line = file.text.trim(file.text.line(error.line().saturating_sub(1).min(file.text.line_count() - 1)));
        sink.report(line, format!("This is not valid JSON, so the whole file is lost: {error}. Mend the syntax."));
    }
    let Some(root) = file
        .data
        .as_ref()
        .map(|data| data.root())
        .filter(|_| component.kind() == ComponentKind::Manifest && file.place.host != Host::OpenCode)
    else {
        return;
    };
    let plugins =
        root.get("plugins").into_iter().flat_map(Node::items).filter(|_| file.place.stem == "marketplace.json");
    let named = plugins.clone().chain([root]).filter(|_| file.place.stem != "hooks.json");
    for nameless in named.filter(|entry| entry.get("name").and_then(Node::filled_text).is_none()) {
        sink.report(nameless.first_line(), "This has no `name`, so Claude Code does not load it. Add one.");
    }
    let base = &file.place.base;
    let mut paths: Vec<(Node<'_>, PathBuf)> = Vec::new();
    if file.place.stem == "plugin.json" {
        paths.extend(local_paths(root, base));
    }
    let plugin_root = root.get("metadata").and_then(|metadata| metadata.get("pluginRoot")?.text()).unwrap_or(".");
    for (plugin, source, text) in plugins.filter_map(|plugin| {
        Some((plugin, plugin.get("source")?, plugin.get("source")?.text().filter(|text| !text.contains(':'))?))
    }) {
        let folder = [base.join(plugin_root).join(text), base.join(text)]
            .map(|folder| normalize(&folder))
            .into_iter()
            .find(|folder| component.snapshot.is_folder(folder));
        paths.extend(folder.map_or_else(|| vec![(source, base.join(text))], |folder| local_paths(plugin, &folder)));
    }
    for command in root.get("hooks").into_iter().flat_map(Node::leaves) {
        // Only a program or its script: other arguments may name what is yet to be made.
        let program = pattern!(r#"^(?:(?:(?:ba|z)?sh|python[\d.]*|node|bun|deno|uv|tsx|ruby|perl|pwsh|source|exec|cat) (?:run )?(?:-[ux] )?)?"?\$\{?CLAUDE_PLUGIN_ROOT\}?"?/([\w./-]+)("|\s|$)"#)
            .captures(command.text().unwrap_or_default());
        paths.extend(program.map(|found| (command, base.join(&found[1]))));
    }
    for (node, path) in paths
        .into_iter()
        .map(|(node, path)| (node, normalize(&path)))
        .filter(|(_, path)| component.snapshot.kind(path).is_none())
    {
        sink.report(
            node.span(),
            format!(
                "{} does not exist, so Claude Code cannot load it. Correct the path, or remove it.",
                code(relative(&path, base))
            ),
        )
        .severity(Severity::Warning);
    }
}

fn local_paths<'a>(plugin: Node<'a>, folder: &Path) -> Vec<(Node<'a>, PathBuf)> {
    let values = PATH_KEYS.into_iter().filter_map(|key| plugin.get(key)).flat_map(|value| value.items().chain([value]));
    values
        .filter_map(|value| {
            Some((value, folder.join(value.filled_text().filter(|text| !text.contains(['$', '*', ':']))?)))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, SCHEMA, check_changes, codes};

    #[test]
    fn the_syntax_of_a_schema_is_checked() {
        check_changes(&CHECK, &[(SCHEMA, "[],", "[]", "not valid JSON")]);
    }

    #[test]
    fn an_empty_opencode_config_is_sound() {
        let fixture = Fixture::new("//- README.md\n");
        fixture.write("opencode.json", b"");
        assert!(fixture.diagnostics("opencode.json").is_empty());
    }

    #[test]
    fn a_missing_path_is_one_finding() {
        let files = "//- .claude-plugin/plugin.json\n{\"name\": \"\\ud83d\\ude80\", \"agents\": \"./gone\"}\n";
        assert_eq!(codes(files), ["manifest"]);
    }
}
