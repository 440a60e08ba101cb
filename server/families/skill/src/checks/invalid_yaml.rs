use kleene_lint::front_matter::FaultKind;
use kleene_lint::{Sink, check};
use kleene_syntax::yaml::{Error, ErrorKind};

use crate::model::skill::Skill;

check! {
    /// Front matter that is not valid YAML, or that repeats a key.
    ///
    /// The usual cause is a colon in an unquoted description. Some hosts repair some such values and others
    /// drop the skill, so the finding says which. It sits on the character at fault, and the rest of the file
    /// is still checked. The safe fix quotes the value and keeps its text.
    ///
    /// The parsers of some hosts also stop at what cannot be seen: a control character, as text in the wrong encoding
    /// has, or a tab at the start of a blank line or a comment.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release. Use when: asked to ship.
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: "Publishes a release. Use when: asked to ship."
    /// ---
    /// ```
    code: "skill/invalid_yaml",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let faults = skill.faults().into_iter();
    for (fault, impact) in faults.filter(|it| !matches!(it.0.kind, FaultKind::Late | FaultKind::Unclosed)) {
        let finding = skill.report_fault(sink, &fault, impact);
        if let FaultKind::Yaml(&Error { kind: ErrorKind::DuplicateKey { first, .. }, .. }) = fault.kind {
            finding.related(first, "the first one");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, check, check_fix, fix_titles, with_fields};

    #[test]
    fn each_host_repairs_its_own_kinds_of_value() {
        for (marked, words) in [
            ("description: Use when: asked\n#                    ^ warning", "Copilot CLI does not load"),
            (
                "description: Does it.\n  Use when: asked\n#         ^ warning",
                "Claude Code has no description to pick it by",
            ),
            ("description: `a` b\n#            ^ warning", "backtick. OpenCode and Copilot CLI do not load"),
            ("description: x\npaths: **/*.rs\n#      ^ warning", "`*`. Codex, OpenCode and Copilot CLI do not load"),
            ("description: x\nmetadata:\n\tk: v\n#< warning", "tab. Codex and Copilot CLI do not load"),
            ("description: x\nmodel: a\nmodel: a\n#<^^^ warning", "The first is on line 4"),
        ] {
            check(&CHECK, &with_fields(&format!("{marked}: {words}\n")));
        }
    }

    #[test]
    fn every_broken_value_is_reported_and_quoted_in_place() {
        let broken = with_fields("description: Say \"a\": b\n  and c\nargument-hint: [a] [b]\n");
        assert_eq!(fix_titles(&CHECK, &broken).len(), 2);
        check_fix(
            &CHECK,
            "quotes",
            &broken,
            &with_fields("description: \"Say \\\"a\\\": b\n  and c\"\nargument-hint: [a] [b]\n"),
        );
    }

    #[test]
    fn a_list_is_closed_and_not_turned_into_text() {
        check_fix(
            &CHECK,
            "Close it",
            &with_fields("allowed-tools: [Read, Grep\n"),
            &with_fields("allowed-tools: [Read, Grep]\n"),
        );
    }

    #[test]
    fn fixes_keep_what_was_meant() {
        for (title, before, after) in [
            ("Indent the rest", "description: \"One.\n\nTwo: it.\"\n", "description: \"One.\n\n  Two: it.\"\n"),
            (
                "Indent with",
                "description: |\n  a\n  \tb\nmetadata:\n\tk: v\n",
                "description: |\n  a\n  \tb\nmetadata:\n  k: v\n",
            ),
            ("brackets", "allowed-tools: \"Read\", \"Grep\"\n", "allowed-tools: [\"Read\", \"Grep\"]\n"),
            ("the item", "allowed-tools:\n  - Bash(npm run: *)\n", "allowed-tools:\n  - \"Bash(npm run: *)\"\n"),
        ] {
            check_fix(&CHECK, title, &with_fields(before), &with_fields(after));
        }
    }

    #[test]
    fn a_collection_is_meant_for_the_hosts_that_its_repository_is_set_up_for() {
        for (configuration, severity) in [
            ("README.md", "warning"),
            ("CLAUDE.md", "info"),
            ("CLAUDE.md\n//- .github/copilot-instructions.md", "warning"),
        ] {
            let skill = with_fields(&format!("description: Use for: a\n#                   ^ {severity}: Copilot\n"));
            check(&CHECK, &format!("{skill}//- {configuration}\n"));
        }
    }

    #[test]
    fn a_quoted_value_that_goes_on_at_the_margin_is_one_warning() {
        check(&CHECK, &with_fields("description: \"One.\n#            ^ warning: not indented\nAnd two.\"\n"));
    }

    #[test]
    fn what_came_from_json_is_mended_as_json() {
        let with_note = |note: &str| with_fields(&format!("note: {note}\n"));
        check_fix(&CHECK, "character itself", &with_note(r#""a \ud83d\ude80""#), &with_note("\"a 🚀\""));
        check_fix(&CHECK, "Remove the comma", &with_note("\"a\","), &with_note("\"a\""));
        check_fix(&CHECK, "Indent", &with_note("{\n\"a\": 1\n}"), &with_note("{\n  \"a\": 1\n  }"));
    }

    #[test]
    fn a_tab_before_nothing_is_removed() {
        check_fix(&CHECK, "Remove the tab", &with_fields("\t# Note\n"), &with_fields("# Note\n"));
        check_fix(&CHECK, "Remove the tab", &with_fields("\t\nlicense: MIT\n"), &with_fields("\nlicense: MIT\n"));
    }

    #[test]
    fn nothing_is_mended_inside_a_merge_conflict() {
        let fixture = Fixture::new(&with_fields("<<<<<<< a\nlicense: MIT\n=======\nlicense: MIT\n>>>>>>> b\n"));
        let found = fixture.diagnostics("skills/a/SKILL.md");
        assert!(found.len() > 1 && found.iter().all(|it| it.fixes(&fixture.snapshot()).is_empty()));
    }
}
