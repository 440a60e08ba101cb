use kleene_lint::Severity;

use crate::testing::{Fixture, check_all, hover_text};

/// A skill `a` with these lines in its front matter, after a sound name.
pub(crate) fn with_fields(lines: &str) -> String {
    format!("//- skills/a/SKILL.md\n---\nname: a\n{lines}---\n")
}

/// A sound skill `a` with this body, and whatever files follow it.
pub(crate) fn with_body(body: &str) -> String {
    with_fields("description: Does a thing.\n") + body.strip_prefix('\n').unwrap_or(body)
}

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
fn a_key_says_what_it_does_its_limits_and_who_reads_it() {
    let description = hover_text(&with_fields(&format!("$0description: {}\nwhen_to_use: Often.\n", "é".repeat(1030))));
    for part in [
        "1030 of the 1024 characters that the specification allows: 6 too many.",
        "1036 of the 1536",
        "Read by Claude Code 2.1.358, Codex",
    ] {
        assert!(description.contains(part), "{description}");
    }
    let effort = hover_text(&with_fields("effort: $0low\n"));
    assert!(effort.contains("`xhigh` or `max`") && effort.contains("does nothing in Codex and OpenCode"), "{effort}");
    assert!(hover_text(&with_fields("$0mine: 1\n")).contains("No host"));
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
