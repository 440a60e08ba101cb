use std::path::PathBuf;

use kleene_lint::complaint::Complaint;
use kleene_lint::finding::DoesNotParse;
use kleene_lint::{Severity, Sink, check};
use kleene_project::ignored::is_not_versioned;
use kleene_project::manifests::{Marketplace, marketplace_manifest, plugin_manifest};
use kleene_project::paths::{folder_of, relative};
use kleene_project::resolve::follow;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{ColumnUnit, Position};
use rustc_hash::FxHashSet;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::manifest_faults::{ManifestFault, manifest_faults};
use crate::model::place::ComponentKind;
use crate::model::plugin_paths::{PluginPath, plugin_paths};

check! {
    /// A JSON file of a plugin or of OpenCode is invalid, or has a field or a path that Claude Code refuses.
    ///
    /// One field of the wrong type can cost the whole plugin or marketplace. Each path must start with `./`, stay
    /// inside the plugin and be no pattern. `agents` takes files, and `skills` takes folders. A marketplace needs a
    /// `name`, an `owner` and its `plugins`. Its name and those of its entries are in ASCII, and each local `source` is
    /// the folder of a plugin. No two entries may have one name, and a plugin's manifest counts only in `.claude-plugin`.
    /// A `plugin.json` at the top of a plugin loads nothing, but an invalid one keeps the plugin from being installed.
    /// The `version` of a manifest wins over that of its entry, which is a warning if the entry's is higher.
    /// An option in `userConfig` needs a `type`, a `title`, a `description` and a name that a
    /// variable could have. Options, `monitors` and `channels` take no keys but their own.
    ///
    /// A field that Claude Code only drops, such as an `author` as text in `plugin.json`, is info, and so is
    /// `./skills/*`, since those skills are found anyway. A path that leads nowhere is a warning, since a build may
    /// make it, and info if git ignores it. So is `"commands": "./commands"` or its like in a plugin that has no such
    /// folder anywhere, since nothing is lost. This also covers the programs of `hooks/hooks.json`, the syntax of
    /// `opencode.json`, and that of a preset's schemas. OpenCode takes comments and trailing commas in its
    /// configuration, and Claude Code takes neither.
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

const MOST_RELATED: usize = 20;

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(document) = &file.json else { return };
    if let Some(error) = document.error(file.dialect()) {
        let Position { line, column } = file.text.position(error.offset, ColumnUnit::Char);
        let cause = format!("{} at line {} column {}", error.fault, line + 1, column + 1);
        let message = format!("This is not valid JSON, so the whole file is lost: {cause}. Mend the syntax.");
        sink.report(file.text.trim(file.text.line(line)), message).detail(DoesNotParse);
    }
    if !file.has_broken_json() && component.kind() == ComponentKind::Manifest && file.place.host.is_claude() {
        check_fields_and_paths(component, document.root(), sink);
    }
}

fn check_fields_and_paths(component: &Component<'_>, root: Node<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let mut reported = FxHashSet::default();
    for ManifestFault { complaint, consequence, severity, repeats, .. } in
        manifest_faults(component.snapshot, file, root)
    {
        let Complaint { span, fault, advice, fix } = complaint;
        let more =
            if repeats.is_empty() { String::new() } else { format!(" The same goes for {} more.", repeats.len()) };
        let finding = sink.report(span, format!("{fault} {consequence} {advice}{more}"));
        finding.severity(severity).data("hosts", vec!["claude-code"]).offer(fix);
        repeats.iter().take(MOST_RELATED).for_each(|&repeat| _ = finding.related(repeat, "the same fault"));
        reported.extend(repeats.into_iter().chain([span]));
    }
    let is_missing = |path: &PluginPath<'_>| path.written.target.is_none() && !reported.contains(&path.node.span());
    for missing in plugin_paths(component.snapshot, file).into_iter().filter(is_missing) {
        let is_minor = is_passed_over(component)
            || is_only_the_default(component, &missing)
            || is_not_versioned(component.snapshot, &file.path, &missing.expected);
        let path = relative(&missing.expected, &file.place.base);
        let absence = follow(component.snapshot, &file.place.base, &path).absence();
        let message =
            format!("{} {absence}, so Claude Code cannot load it. Correct the path, or remove it.", code(&path));
        sink.report(missing.node.span(), message).severity(if is_minor { Severity::Info } else { Severity::Warning });
    }
}

/// Whether it names the folder in which the host would look anyway, in a plugin that has no such folder anywhere.
fn is_only_the_default(component: &Component<'_>, path: &PluginPath<'_>) -> bool {
    let plugin = folder_of(&path.expected);
    let is_in_one = |file: &PathBuf| relative(file, plugin).split('/').any(|step| step.eq_ignore_ascii_case(path.key));
    path.node.text().is_some_and(|written| written.trim_start_matches("./").trim_end_matches('/') == path.key)
        && !component.snapshot.walk(plugin).unwrap_or_default().iter().any(is_in_one)
}

/// Whether it is a plugin's manifest beside a marketplace that installs other plugins, and not this one.
fn is_passed_over(component: &Component<'_>) -> bool {
    let (snapshot, folder) = (component.snapshot, &component.file.place.base);
    let offered = snapshot.get::<Marketplace>(&marketplace_manifest(folder));
    component.file.path == plugin_manifest(folder) && !offered.0.is_empty() && !offered.0.contains_key(folder)
}

#[cfg(test)]
mod tests {
    use super::{CHECK, Severity};
    use crate::testing::{Fixture, SCHEMA, check_changes, check_fix, codes};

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

    #[test]
    fn a_missing_path_costs_nothing_in_a_plugin_that_its_marketplace_does_not_install() {
        for (source, severity) in [("./", Severity::Warning), ("./other", Severity::Info)] {
            let plugins = format!(r#""plugins": [{{"name": "kit", "source": "{source}"}}]"#);
            let fixture = Fixture::new(&format!(
                "//- other/README.md\n//- .claude-plugin/marketplace.json\n{{\"name\": \"shop\", {plugins}}}\n\
                 //- {PLUGIN}\n{{\"name\": \"kit\", \"commands\": \"./gone\"}}\n"
            ));
            assert_eq!(fixture.diagnostics(PLUGIN).iter().map(|it| it.severity()).collect::<Vec<_>>(), [severity]);
        }
    }

    const PLUGIN: &str = ".claude-plugin/plugin.json";

    #[test]
    fn a_path_in_a_wrong_form_is_mended_if_it_leads_to_something() {
        let plugin = |field: &str| {
            format!(
                "//- {PLUGIN}\n{{\"name\": \"kit\", {field}}}\n//- agents/a.md\n//- agents/b.md\n//- skills/s/SKILL.md\n"
            )
        };
        for (before, after) in [
            (r#""skills": "skills""#, r#""skills": "./skills""#),
            (r#""skills": ["${CLAUDE_PLUGIN_ROOT}/skills/s"]"#, r#""skills": ["./skills/s"]"#),
            (r#""skills": ["./skills/s/SKILL.md"]"#, r#""skills": ["./skills/s/"]"#),
            (r#""agents": "./agents/""#, r#""agents": ["./agents/a.md", "./agents/b.md"]"#),
            (r#""agents": ["./agents/*.md"]"#, r#""agents": ["./agents/a.md", "./agents/b.md"]"#),
            (r#""agents": ["agents/a.md", "agents/b.md"]"#, r#""agents": ["./agents/a.md", "./agents/b.md"]"#),
            (r#""version": 1.0"#, r#""version": "1.0""#),
        ] {
            check_fix(&CHECK, "", &plugin(before), &plugin(after));
            assert_eq!(codes(&plugin(after)), [""; 0], "{after}");
        }
    }

    fn messages(files: &str) -> Vec<String> {
        Fixture::new(files).all_diagnostics().iter().map(|found| found.message().to_owned()).collect()
    }

    #[test]
    fn options_with_one_fault_are_one_finding() {
        let option = r#"{"type": "string", "description": "d"}"#;
        let found = messages(&format!(
            r#"//- {PLUGIN}{}{{"name": "kit", "userConfig": {{"a": {option}, "b-c": {option}}}}}"#,
            '\n'
        ));
        assert_eq!(found.len(), 2);
        assert!(found.iter().any(|it| it.contains("has no `title`") && it.ends_with("for 1 more.")));
        assert!(found.iter().any(|it| it.starts_with("The option `b-c` has a name")));
    }

    #[test]
    fn a_pattern_costs_only_the_skills_that_are_not_found_anyway() {
        for (pattern, skill, severity) in
            [("*", "a", Severity::Info), ("**", "a", Severity::Info), ("**", "a/b", Severity::Error)]
        {
            let manifest = format!(r#"{{"name": "kit", "skills": ["./skills/{pattern}"]}}"#);
            let fixture = Fixture::new(&format!("//- {PLUGIN}\n{manifest}\n//- skills/{skill}/SKILL.md\n"));
            assert_eq!(fixture.diagnostics(PLUGIN)[0].severity(), severity);
        }
    }

    #[test]
    fn a_source_that_misses_its_plugin_is_led_there() {
        let marketplace = |source: &str| {
            let plugins = format!(r#""plugins": [{{"name": "kit", "source": "{source}"}}]"#);
            format!(
                "//- .claude-plugin/marketplace.json\n{{\"name\": \"a\", \"owner\": {{\"name\": \"A\"}}, {plugins}}}\n\
                 //- plugins/kit/{PLUGIN}\n{{\"name\": \"kit\"}}\n"
            )
        };
        for source in ["./", "./plugins", "./plugins/kit/.claude-plugin", "./plugins/kit/.claude-plugin/plugin.json"] {
            check_fix(&CHECK, "", &marketplace(source), &marketplace("./plugins/kit"));
        }
        assert_eq!(codes(&format!("{}//- .mcp.json\n{{}}\n", marketplace("./"))), [""; 0]);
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
            ("// Ours\n{\"model\": \"a/b\"}", "a comment is not allowed at line 1 column 1"),
            ("{\"model\": \"é/b\",\n}", "trailing comma at line 2 column 1"),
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

    #[test]
    fn what_git_ignores_is_left_to_a_build() {
        let manifest = "//- .claude-plugin/plugin.json\n{\"name\": \"kit\", \"commands\": \"./dist/a.md\"}\n#                           ^^^^^^^^^^^^^ info: not exist\n";
        crate::testing::check(&CHECK, &format!("{manifest}//- .gitignore\ndist/\n"));
    }

    #[test]
    fn the_usual_folder_is_missed_only_if_it_lies_elsewhere() {
        for (path, more, severity) in [
            ("./commands/", "", Severity::Info),
            ("./commands/", "//- src/Commands/a.md\n", Severity::Warning),
            ("./src/commands", "", Severity::Warning),
        ] {
            let files =
                format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\", \"commands\": \"{path}\"}}\n{more}");
            let found = Fixture::new(&files).diagnostics(".claude-plugin/plugin.json");
            assert_eq!(found[0].severity(), severity);
        }
    }

    #[test]
    fn a_marketplace_that_came_along_with_a_projects_skill_is_info() {
        let path = ".github/skills/a/.claude-plugin/marketplace.json";
        let marketplace = r#"{"name": "a", "owner": {"name": "a"}, "plugins": [{"name": "a", "source": "./gone"}]}"#;
        let files = format!("//- .git\n//- .github/skills/a/SKILL.md\n//- {path}\n{marketplace}\n");
        assert_eq!(Fixture::new(&files).diagnostics(path)[0].severity(), Severity::Info);
    }

    #[test]
    fn the_source_of_a_named_command_is_a_path_too() {
        let plugin = format!("//- {PLUGIN}\n{}\n", r#"{"name": "kit", "commands": {"go": {"source": "./go.md"}}}"#);
        assert_eq!(codes(&plugin), ["manifest"]);
        assert!(Fixture::new(&format!("{plugin}//- go.md\nGo.\n")).diagnostics(PLUGIN).is_empty());
    }

    #[test]
    fn an_entry_that_is_ahead_of_its_plugin_is_a_warning() {
        const SHELF: &str = ".claude-plugin/marketplace.json";
        for (listed, own, expected) in [
            ("v1.10.0", "v1.9.0", Severity::Warning),
            ("1.0.1", "1.0", Severity::Warning),
            ("1.0.0", "1.0.0-beta", Severity::Warning),
            ("1.0.0", "1.2.0", Severity::Info),
        ] {
            let entry = format!(r#"{{"name": "kit", "source": "./kit", "version": "{listed}"}}"#);
            let shelf = format!(r#"{{"name": "shelf", "owner": {{"name": "A"}}, "plugins": [{entry}]}}"#);
            let plugin = format!(r#"{{"name": "kit", "version": "{own}"}}"#);
            let files = format!("//- {SHELF}\n{shelf}\n//- kit/.claude-plugin/plugin.json\n{plugin}\n");
            let found: Vec<_> = Fixture::new(&files).diagnostics(SHELF).iter().map(|it| it.severity()).collect();
            assert_eq!(found, [expected], "{listed}");
        }
    }

    #[test]
    fn a_commit_is_named_by_its_whole_hash() {
        for (sha, expected) in [("abc1234".to_owned(), &["manifest"][..]), ("a".repeat(40), &[])] {
            let entry =
                format!(r#"{{"name": "kit", "source": {{"source": "github", "repo": "a/b", "sha": "{sha}"}}}}"#);
            let shelf = format!(r#"{{"name": "shelf", "owner": {{"name": "A"}}, "plugins": [{entry}]}}"#);
            assert_eq!(codes(&format!("//- .claude-plugin/marketplace.json\n{shelf}\n")), expected);
        }
    }
}
