use kleene_syntax::{TextEdit, edit};

use crate::completions;
use crate::testing::at_cursor;

/// The cursor's line after taking the completion with this label.
fn completed(files: &str, label: &str) -> Option<String> {
    let (fixture, path, offset) = at_cursor(files);
    let (snapshot, found) = (fixture.snapshot(), completions(&fixture.snapshot(), &path, offset));
    let found = found.iter().find(|found| found.label == label)?;
    let text = snapshot.text(&path).unwrap();
    edit::apply(&text, &[TextEdit::replace(found.span, &found.text)])
        .lines()
        .nth(text.line_of(offset))
        .map(str::to_owned)
}

/// Each case is a line with a cursor, which takes the place of `@@`, a label, and the line that results.
#[track_caller]
fn check(files: &str, cases: &[(&str, &str, &str)]) {
    for (typed, label, result) in cases {
        assert_eq!(completed(&files.replace("@@", typed), label).unwrap_or_default(), *result, "{typed}");
    }
}

const SKILL: &str = "//- skills/ship/SKILL.md\n---\nname: ship\n";

#[test]
fn in_a_half_typed_mapping() {
    let files = format!(
        "rules:\n  - name: a\n@@\n  - name: b\nintent_flags:\n  has_a: {{ keywords: [a] }}\n  has_b: {{}}\n{SKILL}---\n"
    );
    check(
        &files,
        &[
            ("    act$0", "action", "    action: "),
            ("    $0", "name", ""),
            ("    conditions:\n      has_a: T\n      ha$0", "has_b", "      has_b: "),
            ("    conditions:\n      has_a: T\n      ha$0", "has_a", ""),
            ("    conditions:\n      ha$0s_x: T", "has_a", "      has_a: T"),
            ("    conditions: { has_a: T, $0", "has_b", "    conditions: { has_a: T, has_b: "),
            ("    conditions: { has_a:$0 }", "F", "    conditions: { has_a: F }"),
            ("    action: \"sh$0", "ship", "    action: \"ship"),
            ("    action: $0", "show_menu", "    action: show_menu"),
            ("    description: $0", "ship", ""),
            ("    # expect: \"x\" -> $0", "b", "    # expect: \"x\" -> b"),
            ("    # kleene: ignore[intent/sh$0]", "intent/shadowed_rule", "    # kleene: ignore[intent/shadowed_rule]"),
            ("# kleene: engine=$0", "first-match", "# kleene: engine=first-match"),
        ],
    );
}

#[test]
fn only_actions_with_a_branch_are_offered() {
    let workflow =
        "//- workflow.yaml\nnodes:\n  route: { if: matched_action == 'go', then: run, else: stop }\n  run: {}\n";
    check(
        &format!("rules:\n  - name: a\n@@\n{workflow}{SKILL}---\n"),
        &[
            ("    action: $0", "go", "    action: go"),
            ("    action: $0", "run", ""),
            ("    action: $0", "ship", ""),
            ("    action: $0", "show_help", ""),
            ("actions: { go: { skill: $0", "ship", "actions: { go: { skill: ship"),
        ],
    );
}

#[test]
fn in_a_skill() {
    check(
        &format!("{SKILL}@@\n---\n"),
        &[
            ("desc$0", "description", "description: "),
            ("allowed-tools: Read, Gr$0", "Grep", "allowed-tools: Read, Grep"),
            ("allowed-tools:\n  - $0", "Bash", "  - Bash"),
            ("effort: $0", "high", "effort: high"),
        ],
    );
    check(
        &format!("{SKILL}---\n@@\n//- skills/ship/references/a b.md\n# First steps\n"),
        &[
            ("[a](ref$0", "references/", "[a](references/"),
            ("[a](references/$0)", "a b.md", "[a](references/a%20b.md)"),
            ("[a](references/a%20b.md#$0", "first-steps", "[a](references/a%20b.md#first-steps"),
            ("Read `references/$0", "a b.md", "Read `references/a b.md"),
            ("desc$0", "description", ""),
        ],
    );
}

#[test]
fn in_a_design_set() {
    let set = "//- features.yaml\nfeatures: [{ id: F1, name: Loans }]\n//- scenarios.yaml\nscenarios: [{ id: SC-1, feature_ref: F1 }]\n\
        //- plan.yaml\nexecution_order:\n  - sequence: 1\n@@\n";
    check(
        set,
        &[
            ("    feature_ref: $0", "F1", "    feature_ref: F1"),
            ("    scenario_gate:\n      scenario_ids: [SC-$0", "SC-1", "      scenario_ids: [SC-1"),
            ("    exit$0", "exit_gate", "    exit_gate: "),
            ("features_ref: f$0", "features.yaml", "features_ref: features.yaml"),
        ],
    );
}

#[test]
fn in_agents_and_commands() {
    check(
        "//- .opencode/agent/critic.md\n//- .opencode/command/go.md\n//- .opencode/agent/lead.md\n---\n@@\n---\n",
        &[
            ("mode: $0", "subagent", "mode: subagent"),
            ("permission:\n  task:\n    cr$0", "critic", "    critic: "),
            ("permission:\n  bash:\n    \"git *\": $0", "deny", "    \"git *\": deny"),
            ("---\nAsk @$0", "critic", "Ask @critic"),
            ("---\nRun /$0", "go", "Run /go"),
        ],
    );
    check(
        &format!("{SKILL}---\n//- .claude/agents/a.md\n---\n@@\n---\n"),
        &[("skills: [$0", "ship", "skills: [ship"), ("tools: Read, $0", "Edit", "tools: Read, Edit")],
    );
}

#[test]
fn in_a_state_map_and_in_the_settings() {
    check(
        "//- src/a.py\n//- map/S-002-b.md\n# State: S-002 — B\n//- map/S-001-a.md\n# State: S-001\n@@\n",
        &[
            ("- S$0", "S-002", "- [S-002 — B](./S-002-b.md)"),
            ("As in S-$0", "S-002", "As in S-002"),
            ("**Intent status:** $0", "PREDICTED", "**Intent status:** PREDICTED"),
            ("File: `src/$0", "a.py", "File: `src/a.py"),
        ],
    );
    check(
        "//- .kleene.yaml\n@@\n",
        &[
            ("int$0", "intent", "intent: "),
            ("intent:\n  engine: $0", "ranked", "  engine: ranked"),
            ("checks:\n  skill/bo$0", "skill/bom", "  skill/bom: "),
            ("overrides:\n  - checks: { design: $0", "off", "  - checks: { design: off"),
        ],
    );
}
