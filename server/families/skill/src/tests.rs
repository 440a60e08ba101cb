//! What holds for the family as a whole.

use fastrand::Rng;
use kleene_lint::{Severity, Unit};

use crate::checks::OF_CONTENT;
use crate::model::content::Content;
use crate::testing::{Fixture, check_all, with_body, with_fields};

#[test]
fn correct_files_are_silent_however_they_are_written() {
    check_all(&with_fields("description:\n  Wrapped by a formatter\n  over lines, with C# and a#b.\nallowed-tools: [Read, FutureTool, mcp__x__y]\n").replace('\n', "\r\n"));
    check_all(&with_fields(
        "description: >-\n  Use when: asked #1.\nallowed-tools: Bash(git add *) Read,Grep\nmetadata: { author: me }\n",
    ));
    check_all(
        "//- .codex/skills/café/SKILL.md\n---\nname: café\ndescription: x\n---\n//- docs/skill.md\n# On skills\n[gone](gone.md)\n",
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
#     ^ info name_mismatch: `a`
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
    for (path, other_files, severity, hosts) in [
        ("skills", "", Severity::Warning, r#"["opencode","gemini"]"#),
        ("skills", "//- README.md\nCopy them to ~/.claude.\n", Severity::Info, r#"["opencode","gemini"]"#),
        ("skills", "//- CLAUDE.md\n//- README.md\nAlso for OpenCode.\n", Severity::Warning, r#"["opencode","gemini"]"#),
        ("skills", "//- app/skill_loader.py\nopen('SKILL.md')\n", Severity::Info, r#"["opencode","gemini"]"#),
        (
            "app/skills",
            "//- README.md\nFor OpenCode.\n//- app/skills/loader.py\nSKILL.md\n",
            Severity::Info,
            r#"["opencode","gemini"]"#,
        ),
        (
            "skills",
            "//- README.md\nFor OpenCode.\n//- app/skills/loader.py\nSKILL.md\n",
            Severity::Warning,
            r#"["opencode","gemini"]"#,
        ),
        (".cursor/skills", "", Severity::Info, r#"["opencode","gemini"]"#),
        (
            "site/.opencode/skills",
            "//- .git\n//- .opencode/skills/a/SKILL.md\n---\ndescription: x\n---\n",
            Severity::Info,
            r#"["opencode"]"#,
        ),
        (".opencode/skills", "//- .claude-plugin/plugin.json\n", Severity::Error, r#"["opencode"]"#),
        (".claude/skills", "", Severity::Info, r#"["opencode"]"#),
        (".claude/skills", "//- opencode.json\n", Severity::Error, r#"["opencode"]"#),
        (".claude/skills", "//- .kleene.yaml\nskill: { hosts: gemini }\n", Severity::Error, r#"["opencode","gemini"]"#),
        (".codex/skills", "", Severity::Info, "[]"),
        ("p/skills", "//- p/.claude-plugin/plugin.json\n", Severity::Info, "[]"),
    ] {
        assert_eq!(no_name(&format!("{path}/a/SKILL.md"), other_files), (severity, hosts.to_owned()), "{path}");
    }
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

#[test]
fn a_blank_makes_a_template_of_a_skill_that_no_host_finds() {
    let is_advice = |path: &str| {
        let found = Fixture::new(&format!("//- {path}\n---\ndescription: {{{{what}}}}\n---\n")).diagnostics(path);
        found.iter().all(|finding| finding.severity() == Severity::Info)
    };
    assert!(is_advice("starter/SKILL.md") && !is_advice(".claude/skills/a/SKILL.md"));
}

#[test]
fn a_file_without_front_matter_is_a_skill_only_where_skills_lie() {
    for (path, other, is_skill) in [
        (".claude/SKILL.md", "README.md", false),
        ("SKILL.md", "skills/b/SKILL.md", false),
        ("docs/overlay/a/SKILL.md", "skills/b/SKILL.md", false),
        ("SKILL.md", "README.md", true),
        ("tools/a/SKILL.md", "tools/b/SKILL.md", true),
        ("writing/a/SKILL.md", "coding/b/SKILL.md", true),
        ("skills/group/a/SKILL.md", "more/b/SKILL.md", true),
        (".claude/a/SKILL.md", "more/b/SKILL.md", true),
    ] {
        let found = Fixture::new(&format!("//- {path}\nText.\n//- {other}\nOther.\n")).diagnostics(path);
        assert_eq!(found.iter().any(|finding| finding.severity() == Severity::Error), is_skill, "{path}");
    }
}

#[test]
fn a_template_of_a_plugin_gets_only_advice_unless_the_marketplace_lists_it() {
    let is_advice = |plugins: &str| {
        let marketplace = format!("//- .claude-plugin/marketplace.json\n{{\"plugins\": [{plugins}]}}\n");
        let path = "plugin-template/skills/a/SKILL.md";
        let files = format!("{marketplace}//- plugin-template/.claude-plugin/plugin.json\n{{}}\n//- {path}\nText.\n");
        Fixture::new(&files).diagnostics(path).iter().all(|finding| finding.severity() == Severity::Info)
    };
    assert!(is_advice("") && !is_advice(r#"{"name": "a", "source": "./plugin-template"}"#));
}

/// For each check of content, whether its `when` lets it run on a file of a skill, and whether it finds something if made to.
fn runs_and_finds(text: &str) -> Vec<(bool, bool)> {
    let (fixture, path) = (Fixture::new(&with_body("")), Fixture::path("skills/a/notes.md"));
    fixture.write("skills/a/notes.md", text.as_bytes());
    let snapshot = fixture.snapshot();
    let content = Content::read(&snapshot, &path).unwrap();
    let outcomes = OF_CONTENT.iter().map(|check| {
        let mut forced = Unit::default();
        forced.run_one(&snapshot, &path, check, &|sink| (check.run)(&content, sink));
        assert!(!forced.is_partial, "{} crashes on {text:?}", check.code);
        ((check.when)(&content), !forced.findings.is_empty())
    });
    outcomes.collect()
}

#[test]
fn a_check_that_is_skipped_would_have_found_nothing() {
    const SEEDS: usize = 10_000;
    #[rustfmt::skip]
    const PARTS: &[&str] = &[
        "\n", "\n", "\n\n", "\r", "\r\n", "a ", "  ", "- ", "> ", "# ", "\\", "---\n", "<div>", "<b>\n", "<!--", "-->",
        "```\n", "```sh\n", "```", "~~~\n", "`", "``", "scripts/b.py", "`scripts/b.py`", "`c.md`", " in this folder",
        "[a]", "[", "]", ": ", "[^n]: ", "(b.md)", "[a](#c)", "[a](b.md)", "[a]: b.md\n", "[a]: #c\n", "(https://a.example)",
    ];
    let mut counts = vec![(0, 0); OF_CONTENT.len()];
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed as u64);
        let text: String = (0..rng.usize(..12)).map(|_| PARTS[rng.usize(..PARTS.len())]).collect();
        for ((check, (runs, finds)), (skipped, found)) in OF_CONTENT.iter().zip(runs_and_finds(&text)).zip(&mut counts)
        {
            assert!(runs || !finds, "{} is skipped, but finds something in {text:?}", check.code);
            *skipped += usize::from(!runs);
            *found += usize::from(finds);
        }
    }
    for (check, (skipped, found)) in OF_CONTENT.iter().zip(counts) {
        assert!(skipped > SEEDS / 4 && found > SEEDS / 50, "{}: {skipped} skipped, {found} found", check.code);
    }
}

#[test]
fn faults_that_a_quick_look_can_miss_are_looked_for() {
    for text in [
        "[a]\n\n[^n]: [a]: gone.md\n",
        "[a\\[b]\n\n[a\\[b]: gone.md\n",
        "```scripts/gone.py```\n",
        "---\n```\n---\n```\n",
    ] {
        let outcomes = runs_and_finds(text);
        assert!(outcomes.contains(&(true, true)) && !outcomes.contains(&(false, true)), "{text:?}: {outcomes:?}");
    }
}

#[test]
fn an_ordinary_page_needs_no_parse() {
    let page = "# Title\n\nSee [this](https://a.example), `a.b` and `c/d`. Note [1]: e.\n\n```sh\nscripts/f.sh\n```\n";
    assert_eq!(runs_and_finds(page), vec![(false, false); OF_CONTENT.len()]);
}

#[test]
fn a_collection_with_no_front_matter_is_for_a_host_only_where_one_is_in_sight() {
    for (readme, is_fault) in [("Prompts for our bot.", false), ("Skills for Claude.", true)] {
        let files = format!("//- README.md\n{readme}\n//- skills/a/SKILL.md\nText.\n//- skills/b/SKILL.md\nOther.\n");
        let found = Fixture::new(&files).diagnostics("skills/a/SKILL.md");
        assert_eq!(found.iter().any(|finding| finding.severity() == Severity::Error), is_fault, "{readme}");
    }
}

#[test]
fn a_program_keeps_prompts_of_its_own_at_its_top() {
    for (skills, is_fault) in [("skills", false), ("public/skills", true)] {
        let files = format!(
            "//- package.json\n//- CLAUDE.md\n//- {skills}/a/SKILL.md\nText.\n//- {skills}/b/SKILL.md\nOther.\n"
        );
        let found = Fixture::new(&files).diagnostics(&format!("{skills}/a/SKILL.md"));
        assert_eq!(found.iter().any(|finding| finding.severity() == Severity::Error), is_fault, "{skills}");
    }
}
