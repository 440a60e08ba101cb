use kleene_lint::front_matter::{Fault, FaultKind, yaml_faults};
use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::Text;
use kleene_syntax::yaml::{Error, ErrorKind};

use crate::model::hosts::{Loss, REPEATED_KEY, TAB, UNREAD_FRONT_MATTER, repairs};
use crate::model::skill::Skill;

check! {
    /// Front matter that is not valid YAML, or that repeats a key.
    ///
    /// The usual cause is a colon in an unquoted description. Some hosts repair some such values and others
    /// drop the skill, so the finding says which. It sits on the character at fault, and the rest of the file
    /// is still checked. The safe fix quotes the value and keeps its text.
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

const REPAIRED: &str = "Claude Code, Codex and OpenCode repair this, but a strict reader drops the skill.";

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let Some(front_matter) = &skill.front_matter else { return };
    for fault in yaml_faults(front_matter) {
        let mut impact = skill.hosts.impact_of(&losses(skill.text(), &fault));
        if impact.failing.is_empty() && matches!(fault.kind, FaultKind::Yaml(_)) {
            impact.consequence = REPAIRED.to_owned();
        }
        let finding = skill.report_front_matter(sink, &fault, &impact);
        if let FaultKind::Yaml(&Error { kind: ErrorKind::DuplicateKey { first, .. }, .. }) = fault.kind {
            finding.related(first, "the first one");
        }
    }
}

fn losses(text: &Text, fault: &Fault<'_>) -> Vec<(Host, Loss)> {
    let error = match fault.kind {
        FaultKind::Yaml(error) => error,
        // YAML forbids this, but common readers accept it, so no host is known to fail.
        FaultKind::Unindented { .. } => return Vec::new(),
        _ => return UNREAD_FRONT_MATTER.to_vec(),
    };
    match error.kind {
        ErrorKind::Tab => TAB.to_vec(),
        ErrorKind::DuplicateKey { .. } => REPEATED_KEY.to_vec(),
        // Hosts repair line by line, so only a value that is wholly on its key's line.
        ErrorKind::Value { value, .. }
            if text.before_on_line(value.start()).contains(':') && text.line_at(value.start()).contains(value) =>
        {
            let key = fault.key();
            UNREAD_FRONT_MATTER.iter().copied().filter(|(host, _)| !repairs(*host, key, &text[value])).collect()
        }
        _ => UNREAD_FRONT_MATTER.to_vec(),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, fix_titles, with_fields};

    #[test]
    fn each_host_repairs_its_own_kinds_of_value() {
        for (marked, words) in [
            ("description: Use when: asked\n#                    ^ warning", "repair this"),
            (
                "description: Does it.\n  Use when: asked\n#         ^ error",
                "Claude Code has no description to pick it by; Codex and OpenCode do not load",
            ),
            (
                "description: `a` b\n#            ^ error",
                "YAML: an unquoted value cannot start with a backtick. OpenCode does not load",
            ),
            ("paths: **/*.rs\n#      ^ error", "`*`. Codex and OpenCode do not load"),
            ("metadata:\n\tk: v\n#< error", "tab. Codex does not load"),
            ("model: a\nmodel: a\n#<^^^ error", "The first is on line 3"),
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
    fn a_quoted_value_that_goes_on_at_the_margin_is_one_warning() {
        check(&CHECK, &with_fields("description: \"One.\n#            ^ warning: not indented\nAnd two.\"\n"));
    }
}
