//! What holds for the family as a whole.

use crate::testing::{Fixture, SAMPLES, after, codes};

#[test]
fn sound_components_are_silent_however_they_are_saved() {
    for file in SAMPLES {
        for saved in
            [file.1.to_owned(), file.1.replace('\n', "\r\n"), file.1.replace('\n', "\r"), format!("\u{feff}{}", file.1)]
        {
            let found = after(file, file.1, &saved, file.0);
            assert_eq!(found.iter().map(|it| it.message()).collect::<Vec<_>>(), [""; 0], "{saved:?}");
        }
    }
}

#[test]
fn ordinary_projects_are_silent() {
    for files in [
        "//- .claude/agents/README.md\n# Our agents\n\n---\n\nText.\n",
        "//- .claude/commands/a.md\n---\nargument-hint: [file] [line]\n---\nSee @src/a.ts, @acme-corp/kit and /other:plugin.\n",
        "//- .claude/commands/kit/a.md\n### /kit:step\nRun /kit:step, /kit:a, /kit:{name} or /kit:*.\n",
        "//- src/agents/helper.md\n---\nmode: any\n---\n//- src/tools/a.ts\nconsole.log(1)\n//- docs/commands/a.md\n---\na: [\n---\n",
        "//- opencode.jsonc\n{\n\t// Ours\n\t\"agent\": {\"scout\": {\"mode\": \"all\"},},\n\t\"permission\": {\"bash\": \"ask\"}\n}\n//- .opencode/command/a.md\n---\nagent: scout\n---\n\
         //- .opencode/agent/b.md\n---\npermission: {bash: {'ls *': allow}}\n---\n",
        "//- .kleene.yaml\ncomponent: {preset: none}\n//- src/agents/idumb-a.md\nAlone.\n",
        "//- .claude-plugin/plugin.json\n{\"description\": \"\\ud83d\\ude80\", \"name\": \"kit\"}\n",
        "//- .claude-plugin/plugin.json\n{\"name\": \"kit\", \"hooks\": {\"command\": \"touch ${CLAUDE_PLUGIN_ROOT}/ran\"}}\n",
        "//- .claude/commands/db/a.md\n---\nagent: other-plugin:scout\n---\ndocker run -v $(pwd)/db:ro -v ~/db:rw\n",
        "//- .claude/commands/a.md\n---\n\nNote: be brief\n\nGo.\n//- .claude/agents/b.md\n---\nname: b\ndescription: B.\nskills: [a]\n---\n",
        "//- opencode.json\n{\"mode\": {\"docs\": {}}, \"agent\": {\"plan\": {\"permission\": {\"edit\": {\"*.md\": \"allow\"}}}}}\n\
         //- .opencode/command/a.md\n---\nagent: docs\n---\n//- .opencode/agent/b.md\n---\npermission: {edit: {'**': allow}}\n---\n",
    ] {
        assert_eq!(codes(files), [""; 0], "{files}");
    }
}

#[test]
fn one_broken_description_is_one_finding() {
    assert_eq!(
        codes(
            "//- .claude/agents/a.md\n---\nname: a\ndescription: Use: now\n\n<example>\nContext: a\n</example>\n<example>\nContext: b\n</example>\n---\n"
        ),
        ["front_matter"]
    );
}

#[test]
fn a_directive_in_a_tool_silences_the_family() {
    let tool =
        "//- src/agents/idumb-a.md\n//- src/tools/idumb-b.ts\n// kleene: ignore-file[component]\nconsole.log(1)\n";
    assert!(Fixture::new(tool).diagnostics("src/tools/idumb-b.ts").is_empty());
}

#[test]
fn broken_permissions_are_one_finding() {
    let files = "//- .opencode/agent/a.md\n---\npermission:\n  bash:\n    *: deny\n    git *: allow\n---\n";
    assert_eq!(codes(files), ["front_matter"]);
}
