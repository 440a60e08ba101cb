use kleene_lint::{Severity, Sink, check};
use kleene_project::paths::relative;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::{ComponentKind, Host};
use crate::model::plugin_paths::plugin_paths;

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
    let named = plugins.chain([root]).filter(|_| file.place.stem != "hooks.json");
    for nameless in named.filter(|entry| entry.get("name").and_then(Node::filled_text).is_none()) {
        sink.report(nameless.first_line(), "This has no `name`, so Claude Code does not load it. Add one.");
    }
    for missing in plugin_paths(component.snapshot, file).into_iter().filter(|it| it.written.target.is_none()) {
        sink.report(
            missing.node.span(),
            format!(
                "{} does not exist, so Claude Code cannot load it. Correct the path, or remove it.",
                code(relative(&missing.expected, &file.place.base))
            ),
        )
        .severity(Severity::Warning);
    }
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
