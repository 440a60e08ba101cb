//! What holds for the family as a whole.

use kleene_lint::Severity;

use crate::testing::{Fixture, check_all, with_body, with_fields};

#[test]
fn correct_files_are_silent_however_they_are_written() {
    check_all(&with_fields("description:\n  Wrapped by a formatter\n  over lines, with C# and a#b.\nallowed-tools: [Read, FutureTool, mcp__x__y]\n").replace('\n', "\r\n"));
    check_all(&with_fields(
        "description: >-\n  Use when: asked #1.\nallowed-tools: Bash(git add *) Read,Grep\nmetadata: { author: me }\n",
    ));
    check_all(
        "//- skills/café/SKILL.md\n---\nname: café\ndescription: x\n---\n//- docs/skill.md\n# On skills\n[gone](gone.md)\n",
    );
}

#[test]
fn broken_yaml_does_not_hide_the_other_findings() {
    check_all(
        r#"
//- skills/a/SKILL.md
---
description: Use when: asked
#                    ^ warning invalid_yaml: colon
name: b
#     ^ warning name_mismatch: `a`
---
See [this](gone.md).
#          ^^^^^^^ warning broken_link: gone.md
"#,
    );
}

#[test]
fn the_hosts_in_force_come_from_the_settings_or_the_location() {
    let no_name = |path: &str, other_files: &str| {
        let found = Fixture::new(&format!("//- {path}\n---\ndescription: x\n---\n{other_files}")).diagnostics(path);
        (found[0].severity(), found[0].data()["hosts"].to_string())
    };
    let on_opencode = |severity| (severity, r#"["opencode"]"#.to_owned());
    assert_eq!(no_name("skills/a/SKILL.md", ""), on_opencode(Severity::Error));
    assert_eq!(
        no_name(".opencode/skills/a/SKILL.md", "//- .claude-plugin/plugin.json\n"),
        on_opencode(Severity::Error)
    );
    assert_eq!(no_name(".claude/skills/a/SKILL.md", ""), on_opencode(Severity::Warning));
    assert_eq!(no_name(".codex/skills/a/SKILL.md", ""), on_opencode(Severity::Warning));
    assert_eq!(no_name("p/skills/a/SKILL.md", "//- p/.claude-plugin/plugin.json\n"), on_opencode(Severity::Warning));
    assert_eq!(
        no_name(".claude/skills/a/SKILL.md", "//- .kleene.yaml\nskill: { hosts: opencode }\n"),
        on_opencode(Severity::Error)
    );
    assert_eq!(no_name(".github/skills/a/SKILL.md", ""), (Severity::Error, r#"["opencode","copilot"]"#.to_owned()));
}

#[test]
fn a_template_that_a_skill_bundles_gets_only_advice() {
    let path = "skills/a/templates/basic/SKILL.md";
    let found = Fixture::new(&with_body(&format!(
        "[b](templates/basic/)\n//- {path}\n---\nname: {{{{name}}}}\n---\n[a](references/a.md)\n"
    )))
    .diagnostics(path);
    assert!(!found.is_empty() && found.iter().all(|finding| finding.severity() == Severity::Info));
}
