use kleene_lint::finding::DoesNotParse;
use kleene_lint::{Severity, Sink, check};
use kleene_project::paths::relative;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{ColumnUnit, Position};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::{ComponentHost, ComponentKind};
use crate::model::plugin_paths::plugin_paths;

check! {
    /// A JSON file of a plugin or of OpenCode is invalid, has no name, or names a local path that does not exist.
    ///
    /// The host may not load the plugin or the config, or may load it without what the path was to add.
    ///
    /// This covers `plugin.json`, `marketplace.json` and `hooks/hooks.json`, the syntax of `opencode.json`, and that
    /// of a preset's schemas. A missing path is a warning, since a build may make it. OpenCode takes comments and
    /// trailing commas in its config, and Claude Code takes neither.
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
    when: |component| component.file.json.is_some(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(document) = &file.json else { return };
    if let Some(error) = document.error(file.dialect()) {
        let Position { line, column } = file.text.position(error.offset, ColumnUnit::Char);
        let cause = format!("{} at line {} column {}", error.fault, line + 1, column + 1);
        let message = format!("This is not valid JSON, so the whole file is lost: {cause}. Mend the syntax.");
        sink.report(file.text.trim(file.text.line(line)), message).detail(DoesNotParse);
    }
    if !file.has_broken_json()
        && component.kind() == ComponentKind::Manifest
        && file.place.host != ComponentHost::OpenCode
    {
        check_names_and_paths(component, document.root(), sink);
    }
}

fn check_names_and_paths(component: &Component<'_>, root: Node<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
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

    const PLUGIN: &str = ".claude-plugin/plugin.json";

    fn messages(files: &str) -> Vec<String> {
        Fixture::new(files).all_diagnostics().iter().map(|found| found.message().to_owned()).collect()
    }

    #[test]
    fn a_path_is_what_its_escapes_stand_for() {
        let files = format!("//- {PLUGIN}\n{}\n//- 🚀/a.txt\n", r#"{"name": "\ud83d", "commands": ".\/\ud83d\ude80"}"#);
        assert_eq!(messages(&files), [""; 0]);
        assert!(messages(&files.replace("ude80", "ude81"))[0].starts_with("`🚁` does not exist"));
    }

    #[test]
    fn only_opencode_takes_comments_and_trailing_commas() {
        for (text, cause) in [
            ("// Ours\n{\"name\": \"kit\"}", "a comment is not allowed at line 1 column 1"),
            ("{\"name\": \"é\",\n}", "trailing comma at line 2 column 1"),
        ] {
            let expected = format!("This is not valid JSON, so the whole file is lost: {cause}. Mend the syntax.");
            assert_eq!(messages(&format!("//- {PLUGIN}\n{text}")), [expected]);
            assert_eq!(messages(&format!("//- opencode.json\n{text}")), [""; 0]);
        }
    }

    #[test]
    fn a_slip_in_a_config_is_one_finding_and_its_agents_are_still_known() {
        let files = "//- opencode.json\n{\"model\": \"a\n\"agent\": {\"scout\": {\"mode\": \"al\"\n//- .opencode/command/a.md\n---\nagent: scout\n---\n";
        assert_eq!(codes(files), ["manifest"]);
    }

    #[test]
    fn a_comment_may_be_a_directive() {
        let config = "//- opencode.jsonc\n{\"agent\": {\"a\": {\n// kleene: ignore[component/invalid_value]\n\"mode\": \"any\"}}}\n";
        assert_eq!(codes(config), [""; 0]);
        assert_eq!(codes(&config.replace("kleene:", "note:")), ["invalid_value"]);
        assert_eq!(codes(&format!("//- {PLUGIN}\n# kleene: ignore-file[component/manifest]\n{{}}\n")), [""; 0]);
    }
}
